//! A solution as the one file that a site takes, and the proof of that file.

mod c;
mod crates;
#[cfg(test)]
mod fuzz;
mod java;
mod metadata;
mod package;
mod proof;
mod python;
mod rust;
mod site_build;
mod source;
mod tool;

pub use source::Refusal;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::build::{Bundler, Classes, Language, SiteBuild, grader_headers};
use crate::files;
use crate::leetcode::Outline;
use crate::limits::Size;
use crate::sites::{Form, Site, SiteSettings};
use crate::workspace::{Problem, Workspace};
use crates::Crates;
use source::{Reader, identity};

#[derive(Default)]
pub struct Bundle {
    /// What is sent.
    pub text: String,
    pub file_name: String,
    /// Where [`Self::save`] puts it.
    pub path: PathBuf,
    pub solver: PathBuf,
    /// The judge's name for its language.
    pub language: String,
    pub main_class: Option<String>,
    pub edition: Option<u16>,
    /// How the site builds it.
    build: SiteBuild,
    external: c::External,
    /// What the user should know before sending it.
    pub warnings: Vec<String>,
    /// How to make it shorter.
    size_advice: Option<String>,
    /// `text` with what the site adds to it, where the site adds anything.
    completed: Option<String>,
    /// Set where it is a LeetCode class, which is proved through a driver.
    outline: Option<Arc<Outline>>,
    /// The dependencies that it is built with.
    crates: Vec<package::Dependency>,
    sources: Vec<PathBuf>,
    /// What the site has of its own: the grader, if there is one, and then its headers.
    supplied: Vec<PathBuf>,
}

impl Bundle {
    /// The inner error is the solution's fault.
    pub fn of(
        problem: &Problem,
        solution: &str,
        site: Option<&Site>,
        workspace: &Workspace,
    ) -> Result<Result<Self, Refusal>> {
        let source =
            problem.source(problem.solution(solution)?.file().context("a command cannot be bundled")?);
        let solver = &source.path;
        let known = workspace.config.languages.of_source(&source);
        let (name, language) =
            known.with_context(|| format!("{} is in no known language", files::shown(solver)))?;
        let unknown = SiteSettings::default();
        let settings = site.map_or(&unknown, |site| &site.settings);
        let build = settings.build.get(name).cloned().unwrap_or_default();
        let mut reader = Reader::default();
        let whole = |text| Self { text, ..Self::default() };
        let mut supplied = Vec::from_iter(source.grader.clone());
        supplied.extend(source.grader.iter().flat_map(|grader| grader_headers(grader)));
        let made = match (language.bundler, &settings.java_class) {
            (Some(Bundler::Rust | Bundler::Java), _) if source.grader.is_some() => {
                reader.source(solver).map(|source| whole(source.text))
            }
            (Some(Bundler::Rust), _) => Crates::resolve(language, site, workspace)?.bundle(
                solver,
                source.outline.is_some(),
                &mut reader,
            ),
            (Some(kind @ (Bundler::C | Bundler::Cpp)), _) => {
                let variable = if kind == Bundler::C { "C_INCLUDE_PATH" } else { "CPLUS_INCLUDE_PATH" };
                let site_flags = build.flags.clone().unwrap_or_default();
                let options = c::Options::new(language, variable, &site_flags.0, &workspace.root);
                let inlined = c::inline(solver, &options.with_supplied(&supplied), settings, &mut reader);
                inlined.map(|c::Inlined { text, external, size_advice }| Self {
                    external,
                    size_advice,
                    ..whole(text)
                })
            }
            (Some(Bundler::Java), Some(class)) if source.outline.is_none() => {
                reader.source(solver).and_then(|source| java::fit(&source, class)).map(whole)
            }
            // A row whose commands name their own interpreter offers none to ask about imports.
            (Some(Bundler::Python), _) if language.tool.is_some() => match reader.source(solver) {
                Ok(source) => python::Scan::of(solver, language, &workspace.root, &supplied)?.bundle(
                    source,
                    name,
                    site,
                    &mut reader,
                ),
                Err(refusal) => Err(refusal),
            },
            _ => reader.source(solver).map(|source| whole(source.text)),
        };
        Ok(made.map(|bundle| {
            let mut bundle = Self {
                language: name.to_owned(),
                build,
                sources: reader.paths,
                supplied,
                outline: source.outline.clone(),
                ..bundle
            };
            bundle.set_names(language);
            let suffix = site.map(|site| format!("@{}", site.name.replace('/', "_"))).unwrap_or_default();
            let folder =
                workspace.cache().join("bundles").join(&problem.name).join(solution.to_owned() + &suffix);
            bundle.solver = solver.clone();
            bundle.path = folder.join(&bundle.file_name);
            bundle.add_warnings(site);
            if bundle.supplied.is_empty() && !problem.settings.grader.0.is_empty() {
                bundle
                    .warnings
                    .push(format!("there is no grader for {name}, so the bundle is a whole program"));
            }
            bundle
        }))
    }

    fn set_names(&mut self, language: &Language) {
        let extension = language.extensions().next().unwrap_or_default();
        self.file_name = format!("main.{extension}");
        if language.bundler == Some(Bundler::Java) {
            let classes = Classes::of(&self.text, "Main");
            self.file_name = format!("{}.{extension}", classes.public);
            self.main_class = Some(classes.main);
        } else if language.bundler == Some(Bundler::Kotlin) {
            self.main_class = Some(Classes::kotlin_main(&self.text));
        }
    }

    fn add_warnings(&mut self, site: Option<&Site>) {
        let name = site.map_or("the site", |site| &site.name);
        match (site.map(|site| site.settings.form.unwrap_or_default()), &self.outline) {
            (Some(Form::Leetcode), None) if self.completed.is_none() => {
                self.warnings.push(format!("{name} wants no `main`, and only a Rust solver's is taken out"));
            }
            (Some(Form::Program), Some(_)) => {
                self.warnings.push(format!("{name} wants a `main`, and the bundle has none"))
            }
            _ => {}
        }
        if self.build.flags.is_none() && self.text.contains("ONLINE_JUDGE") {
            self.warnings
                .push(format!("the bundle tests ONLINE_JUDGE, and whether {name} defines it is not known"));
        }
    }

    pub fn size(&self) -> Size {
        Size(self.text.len() as u64)
    }

    /// Why it is too long for `site`, if it is.
    pub fn excess(&self, site: &Site) -> Option<String> {
        let Size(size) = self.size();
        let Size(limit) = site.settings.source_limit?;
        let advice = self.size_advice.as_ref().map(|advice| format!(".\n{advice}")).unwrap_or_default();
        (size > limit)
            .then(|| format!("the bundle has {size} bytes, and {} takes at most {limit}{advice}", site.name))
    }

    pub fn is_made_from(&self, file: &Path) -> bool {
        self.sources.iter().chain(&self.supplied).any(|source| identity(source) == identity(file))
    }
}
