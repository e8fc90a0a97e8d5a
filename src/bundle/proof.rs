//! The proof of a bundle: that very file, built with nothing beside it, on all the problem's cases.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{Bundle, package};
use crate::build::{CargoBin, Source, digest, wrap_for_cargo};
use crate::files::{self, About};
use crate::pipeline::{Pipeline, Request, Role};
use crate::run::{Expectation, Results, Row, StopWhen};
use crate::workspace::{Expected, Helper, Problem, Workspace, cases};

pub struct Proof {
    results: Arc<Results>,
    /// The standard or the edition that it was built in.
    pub standard: Option<String>,
}

impl Proof {
    pub fn row(&self) -> Option<Row<'_>> {
        self.results.rows().next()
    }
}

impl Bundle {
    /// Writes the bundle into a folder that is its alone: nothing there can lend it a module or a header.
    pub fn save(&self) -> Result<PathBuf> {
        let others = files::entries(&self.path.with_file_name(""))?;
        for other in others.iter().filter(|other| other.is_file() && **other != self.path) {
            fs::remove_file(other).writing(other)?;
        }
        files::update(&self.path, &self.text)
    }

    /// It has to pass, unless `[expect]` gives `solution` points: a part of the score is worth sending.
    pub fn prove(&self, problem: &Problem, solution: &str, pipeline: Pipeline) -> Result<Proof> {
        let saved = self.save()?;
        let path = match (&self.completed, self.crates.is_empty()) {
            (None, true) if self.supplied.is_empty() => saved,
            (completed, _) => {
                let path = saved.with_file_name("build").join(&self.file_name);
                files::update(&path, completed.as_ref().unwrap_or(&self.text))?
            }
        };
        let cases = cases::find(&problem.cases, &|oddity| pipeline.events.warn(oddity))?;
        let mut request = Request { cases, ..Request::new(problem, None, &Helper::JURY)? }.with_subtasks()?;
        if let Some(&Expected::Points(points)) = problem.settings.expect.get(solution) {
            request.expectations.insert(Role::bundle().name().into(), Expectation::to_score(points));
        }
        let language = Some(self.language.clone());
        let bin = self.package(&path, pipeline.workspace)?;
        let grader = self.copy_supplied(&path.with_file_name(""))?;
        let source = Source::new(path, request.rules.limits.memory).with_grader(grader);
        let source = Source { language, bin, outline: self.outline.clone(), ..source };
        let (prepared, standard) = self.build_as_site(source, &request, pipeline)?;
        Ok(Proof { results: pipeline.run([prepared.suite()], StopWhen::OneFails)?.remove(0), standard })
    }

    /// Puts the grader and its headers into `folder`, as a site does, and returns the grader.
    fn copy_supplied(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let copy = |path: &PathBuf| files::update(&folder.join(files::name(path)), &files::read_text(path)?);
        Ok(self.supplied.iter().map(copy).collect::<Result<Vec<_>>>()?.into_iter().next())
    }

    /// Only cargo can fetch and build crates. It gets the versions that the workspace has locked.
    fn package(&self, source: &Path, workspace: &Workspace) -> Result<Option<CargoBin>> {
        let Some(edition) = self.edition.filter(|_| !self.crates.is_empty()) else { return Ok(None) };
        let name = format!("bundle-{}", digest(source));
        let wrap = |outline: &Arc<_>| wrap_for_cargo(outline, source, &source.with_file_name(""));
        let root = self.outline.as_ref().map_or(Ok(source.to_owned()), wrap)?;
        let text = package::manifest_for(&name, &root, edition, &self.crates)?;
        let manifest = files::update(&source.with_file_name("Cargo.toml"), &text)?;
        let locks =
            [workspace.problems_folder(), workspace.root.clone()].map(|folder| folder.join("Cargo.lock"));
        if let Some(lock) = locks.iter().find(|lock| lock.exists()) {
            files::replace(&source.with_file_name("Cargo.lock"), files::read_text(lock)?)?;
        }
        Ok(Some(CargoBin { manifest, name }))
    }
}
