//! The workspace is what is on disk: the root, its problems, their settings and their cases.

pub mod case_writer;
pub mod cases;
mod config;
pub mod hints;
mod history;
mod links;
mod manifest;
mod moving;
mod naming;
mod problem;
pub mod scaffold;
pub mod scores;
mod settings;
mod subtasks;
mod targets;
mod task;
mod tools;
mod undo;

pub use cases::CaseFiles;
pub use config::Config;
pub use history::{History, Sources, Submitted};
pub use manifest::Bins;
pub use moving::Move;
pub use problem::{Code, Helper, Problem, SPEC_FILE, STATEMENT_FILE};
pub use settings::{Epsilon, Settings};
pub use subtasks::Subtasks;
pub use task::{Expected, FileName};
pub use undo::Undone;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use judge_base::file_system;
use judge_base::files::{self, About};
use judge_toolchain::{Builder, digest};

pub const CONFIG_FILE: &str = "judge.toml";

/// These folders under problems/ are no problems.
const NOT_PROBLEMS: [&str; 2] = ["lib", "target"];

pub struct Workspace {
    /// `root` is the folder with judge.toml, or the current one where there is none.
    pub root: PathBuf,
    pub config: Config,
    has_config: bool,
}

impl Workspace {
    /// Returns the workspace that the current folder is in.
    pub fn find() -> Result<Self> {
        let workspace = Self::find_or_bare()?;
        if !workspace.has_config {
            bail!(
                "there is no {CONFIG_FILE} in this folder or above it\n\
                 `judge init` makes a workspace here; `judge test FILE --cases DIR` needs none"
            );
        }
        Ok(workspace)
    }

    /// Works as [`Self::find`], making do with the defaults outside any workspace.
    pub fn find_or_bare() -> Result<Self> {
        Self::find_outside(&[])
    }

    /// Works as [`Self::find_or_bare`], from above any of the `untrusted` folders. A judge.toml in one could turn the
    /// sandbox off, and a rust-toolchain.toml could name a program to run outside it.
    pub fn find_outside(untrusted: &[PathBuf]) -> Result<Self> {
        let mut here = file_system::current_folder().context("cannot read the current folder")?;
        let untrusted: Vec<PathBuf> = untrusted.iter().flat_map(file_system::real_path).collect();
        while untrusted.iter().any(|folder| here.starts_with(folder)) && here.pop() {}
        Ok(match here.ancestors().find(|folder| folder.join(CONFIG_FILE).is_file()) {
            Some(root) => {
                Self { config: Config::read(&root.join(CONFIG_FILE))?, root: root.into(), has_config: true }
            }
            None => Self { config: Config::standard()?, root: here, has_config: false },
        })
    }

    pub fn problems_folder(&self) -> PathBuf {
        self.root.join("problems")
    }

    /// Keeps other judges from making or moving a problem for as long as the result lives.
    pub fn lock_problems(&self) -> Result<File> {
        let folder = self.problems_folder();
        fs::create_dir_all(&folder).and_then(|()| file_system::lock(&folder)).writing(&folder)
    }

    pub fn cases_folder(&self) -> PathBuf {
        self.root.join("cases")
    }

    /// Returns where builds and other things that can be made again are kept.
    pub fn cache(&self) -> PathBuf {
        let own = self.root.join(".judge");
        let is_writable = || file_system::is_writable(if own.exists() { &own } else { &self.root });
        // Neither cargo nor Java can work in a path that reads as a list of paths.
        if self.has_config && is_writable() && !own.to_string_lossy().contains(file_system::LIST_SEPARATOR) {
            return own;
        }
        let shared = files::user_cache().unwrap_or_else(|| self.root.join(".cache")).join("judge");
        if self.has_config { shared.join(digest(&self.root)) } else { shared }
    }

    /// Makes git ignore the cache, whatever the user's own .gitignore says.
    pub fn keep_cache_from_git(&self) -> Result<()> {
        files::create(&self.cache().join(".gitignore"), "*\n").map(drop)
    }

    /// Records that the judge wrote a file with `text`, so that it can later tell whether the user has edited it.
    pub fn remember_writing(&self, text: &str) {
        // With no record, the file counts as the user's, which loses nothing.
        let _ = files::create(&self.record_of_writing(text), "");
    }

    pub fn has_written(&self, text: &str) -> bool {
        self.record_of_writing(text).exists()
    }

    fn record_of_writing(&self, text: &str) -> PathBuf {
        self.cache().join("written").join(digest(text))
    }

    /// Tells whether `path` is one of the workspace's programs, cases or settings.
    pub fn relies_on(&self, path: &Path) -> bool {
        let Ok(path) = file_system::real_path(path) else { return false };
        let problem = self.problem_holding(&path).and_then(|name| self.problem(&name).ok());
        problem.is_some_and(|problem| {
            problem.sources().any(|(_, source)| source == path)
                || problem.graders.iter().any(|(grader, _)| *grader == path)
        }) || [self.cases_folder(), self.problems_folder().join("lib")]
            .iter()
            .any(|folder| path.starts_with(folder))
            || [CONFIG_FILE, SPEC_FILE, "problem.toml", "Cargo.toml"].contains(&files::name(&path).as_str())
    }

    /// Returns a folder under cases/ that is no problem's, as renaming a problem leaves one.
    pub fn orphaned_cases(&self) -> Option<PathBuf> {
        let folders = files::entries(&self.cases_folder()).ok()?;
        folders
            .into_iter()
            .find(|folder| folder.is_dir() && !self.problems_folder().join(files::name(folder)).is_dir())
    }

    /// Brings problems/Cargo.toml into step with `problems`, describing each change to `tell`.
    pub fn sync_manifest<'p>(
        &self,
        problems: impl IntoIterator<Item = &'p Problem>,
        tell: &dyn Fn(&str),
    ) -> Result<Bins> {
        if !self.has_config {
            return Ok(Bins::new());
        }
        // A cache that cannot be written shows soon enough.
        let _ = self.keep_cache_from_git();
        let problems = Vec::from_iter(problems);
        let mut bins = manifest::sync(self, problems.iter().copied(), tell)?;
        for problem in problems {
            bins.extend(tools::bins(self, problem)?);
        }
        Ok(bins)
    }

    pub fn builder(&self) -> Builder<'_> {
        Builder { languages: &self.config.languages, root: self.root.clone(), cache: self.cache() }
    }
}
