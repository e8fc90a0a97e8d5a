//! This module sets up a bundle to be built here as its site would build it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use judge_base::files;
use judge_base::verdict::Verdict;
use judge_inputs::leetcode::Outline;
use judge_toolchain::{
    Built, CargoBin, Languages, Profile, Program, SiteBuild, Source, digest, wrap_for_cargo,
};

use super::{Bundle, Refusal, c, package};

/// The setup is what a site has beside the file that it is sent.
#[derive(Default)]
pub struct SiteSetup {
    pub build: SiteBuild,
    pub edition: Option<u16>,
    pub external: c::External,
    /// The completed text is the bundle with what the site adds to it, if it adds anything.
    pub completed: Option<String>,
    /// A LeetCode class has an outline, and is built with a driver.
    pub outline: Option<Arc<Outline>>,
    pub crates: Vec<package::Dependency>,
    /// The site has these files itself: the grader, if there is one, and then its headers.
    pub supplied: Vec<PathBuf>,
}

impl Bundle {
    /// Writes what the site would build, and returns its source.
    /// The bundle itself is in the file `saved`, and `lock` is the workspace's Cargo.lock.
    pub fn source_on_site(&self, saved: &Path, lock: Option<&Path>, memory: u64) -> Result<Source> {
        let SiteSetup { completed, crates, supplied, outline, .. } = &self.on_site;
        let mut path = saved.to_owned();
        if completed.is_some() || !crates.is_empty() || !supplied.is_empty() {
            path = saved.with_file_name("build").join(&self.upload.file_name);
            files::update(&path, completed.as_ref().unwrap_or(&self.upload.text))?;
        }
        let copy =
            |own: &PathBuf| files::update(&path.with_file_name(files::name(own)), &files::read_text(own)?);
        let grader = supplied.iter().map(copy).collect::<Result<Vec<_>>>()?.into_iter().next();
        Ok(Source {
            language: Some(self.upload.language.clone()),
            bin: self.write_package(&path, lock)?,
            outline: outline.clone(),
            on_site: Some(self.site_build()?),
            ..Source::new(path, memory).with_grader(grader)
        })
    }

    /// Only cargo can fetch and build crates. It gets the versions that the workspace has locked.
    fn write_package(&self, source: &Path, lock: Option<&Path>) -> Result<Option<CargoBin>> {
        let SiteSetup { edition, crates, outline, .. } = &self.on_site;
        let Some(edition) = edition.filter(|_| !crates.is_empty()) else { return Ok(None) };
        let name = format!("bundle-{}", digest(source));
        let wrap = |outline: &Arc<_>| wrap_for_cargo(outline, source, &source.with_file_name(""));
        let root = outline.as_ref().map_or(Ok(source.to_owned()), wrap)?;
        let text = package::manifest_for(&name, &root, edition, crates)?;
        let manifest = files::update(&source.with_file_name("Cargo.toml"), &text)?;
        if let Some(lock) = lock {
            files::replace(&source.with_file_name("Cargo.lock"), files::read_text(lock)?)?;
        }
        Ok(Some(CargoBin { manifest, name }))
    }

    fn site_build(&self) -> Result<SiteBuild> {
        let mut build = self.on_site.build.clone();
        build.standard = self.on_site.edition.map(|edition| edition.to_string()).or(build.standard);
        for folder in &self.on_site.external.folders {
            let built_in = Languages::new(Default::default())?
                .named(&self.upload.language)
                .map(|row| row.flags(Profile::Normal));
            let flags = build.flags.get_or_insert(built_in.unwrap_or_default());
            flags.0.extend(["-isystem".to_owned(), folder.to_string_lossy().into_owned()]);
        }
        Ok(build)
    }

    /// Refuses a program that was built with a header which the site is not known to have.
    pub fn check_headers(&self, program: Program) -> Built {
        let Some((name, path, refusal)) = self.on_site.external.unavailable(&program.inputs) else {
            return Ok(program);
        };
        let folder = path.ancestors().nth(name.split('/').count()).unwrap_or(path);
        let reason = format!(
            "`{name}` is installed on this machine, and the site is not known to have it.\n\
             To leave it out, include it under `#ifdef LOCAL`.\n\
             To inline it, add `-I {}` to `flags` under [languages.{}] in judge.toml.\n\
             If the site has it, list it in `headers` under the site's table there.",
            files::shown(folder),
            self.upload.language,
        );
        Err(Verdict::CompileError.because(Refusal { reason, ..refusal.clone() }.to_string()))
    }
}
