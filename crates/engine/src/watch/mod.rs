//! Tells which problems a save affects.

mod scanner;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use judge_base::file_system::{self, is_system};
use judge_base::files;
use toml_edit::DocumentMut;

use crate::workspace::{CONFIG_FILE, Code, Problem, Workspace, cases};
use scanner::Scanner;

#[derive(Clone, Debug, Default)]
pub struct Affected {
    everything: bool,
    problems: BTreeSet<String>,
    /// `saved` is a changed file that is no case, if there is one.
    pub saved: Option<PathBuf>,
}

impl Affected {
    pub fn everything() -> Self {
        Self { everything: true, ..Self::default() }
    }

    pub fn only(problems: impl IntoIterator<Item = String>) -> Self {
        Self { problems: problems.into_iter().collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        !self.everything && self.problems.is_empty()
    }

    pub fn includes(&self, problem: &str) -> bool {
        self.everything || self.problems.contains(problem)
    }

    pub fn add(&mut self, other: Self) {
        self.everything |= other.everything;
        self.problems.extend(other.problems);
        self.saved = other.saved.or(self.saved.take());
    }
}

pub struct Watcher<'a> {
    workspace: &'a Workspace,
    scanner: Scanner,
    /// `manifest` is problems/Cargo.toml without its list of binaries, which the judge itself writes.
    manifest: Option<String>,
    /// `users` holds the problems that each file bears on, wherever it lies.
    users: HashMap<PathBuf, BTreeSet<String>>,
    /// `loose` holds the name and the folder of cases of a problem that `--cases` has made.
    loose: Option<(String, PathBuf)>,
}

impl<'a> Watcher<'a> {
    pub fn new(workspace: &'a Workspace, loose: Option<&Problem>) -> Self {
        let mut scanner = Scanner::new();
        let own = [workspace.problems_folder(), workspace.cases_folder()];
        let folders = match loose {
            Some(problem) if !workspace.has_problem(&problem.name) => vec![problem.cases.clone()],
            _ => own.into_iter().chain(loose.map(|problem| problem.cases.clone())).collect(),
        };
        for root in folders.into_iter().chain([workspace.root.join(CONFIG_FILE)]) {
            scanner.add(&root, SystemTime::now());
        }
        let loose = loose.map(|problem| (problem.name.clone(), problem.cases.clone()));
        Self { workspace, scanner, manifest: read_manifest(workspace), users: HashMap::new(), loose }
    }

    /// Takes in the sources of `problem`, and the files that its command names.
    pub fn follow(&mut self, problem: &Problem) {
        let words = problem.solutions.iter().filter_map(|solution| match &solution.code {
            Code::Command(command) => judge_base::text::split_command(command),
            Code::File(_) => None,
        });
        let named =
            words.flatten().filter_map(|word| std::path::absolute(word).ok()).filter(|path| path.is_file());
        let paths: Vec<PathBuf> = problem.sources().map(|(_, path)| path.to_owned()).chain(named).collect();
        self.follow_inputs(&problem.name, &paths, SystemTime::now());
    }

    /// Takes in the files that a build read or missed. One that is new here may have changed since it `started`.
    pub fn follow_inputs(&mut self, problem: &str, inputs: &[PathBuf], started: SystemTime) -> Affected {
        let mut has_changed = false;
        for path in
            inputs.iter().filter(|path| !is_system(path) && !path.is_dir()).map(|path| real_path(path))
        {
            if !path.starts_with(self.workspace.cache()) && !path.ends_with("Cargo.lock") {
                has_changed |= self.scanner.add(&path, started);
                self.users.entry(path).or_default().insert(problem.into());
            }
        }
        Affected::only(has_changed.then(|| problem.into()))
    }

    /// Takes the files of `problem` as they are now, so that what the judge wrote there is no save.
    pub fn skip_changes(&mut self, problem: &Problem) {
        self.scanner.scan(&problem.folder);
        self.scanner.scan(&problem.cases);
    }

    /// Returns the one of `names` that was saved last.
    pub fn newest<'n>(&self, names: &'n [String]) -> Option<&'n String> {
        names
            .iter()
            .max_by_key(|name| self.scanner.last_change_in(&self.workspace.problems_folder().join(name)))
    }

    /// Returns what is affected, if anything is saved within a moment.
    pub fn poll(&mut self) -> Affected {
        let mut affected = Affected::default();
        for path in self.scanner.poll() {
            let by_path = self.affected_by(&path);
            let saved = Some(path).filter(|path| !by_path.is_empty() && !cases::is_case_file(path));
            affected.add(Affected { saved, ..by_path });
        }
        affected
    }

    fn affected_by(&mut self, path: &Path) -> Affected {
        let workspace = self.workspace;
        let problems = self.workspace.problems_folder();
        let mut affected = Affected::only(self.users.get(path).cloned().unwrap_or_default());
        if path == workspace.root.join(CONFIG_FILE) {
            return Affected::everything();
        } else if path == problems.join("Cargo.toml") {
            let before = std::mem::replace(&mut self.manifest, read_manifest(workspace));
            return if before.is_none() || before == self.manifest {
                Affected::default()
            } else {
                Affected::everything()
            };
        }
        // Library code that no build has named yet may be what a broken build lacks.
        affected.everything = path.starts_with(problems.join("lib")) && affected.is_empty();
        if cases::is_case_file(path) {
            affected.problems.extend(
                self.loose.iter().filter(|(_, cases)| path.starts_with(cases)).map(|(name, _)| name.clone()),
            );
        }
        if cases::is_case_file(path) || path.starts_with(&problems) {
            affected.problems.extend(workspace.problem_holding(path));
        }
        affected
    }
}

/// Returns `path` without `..` and links, also for a file that is missing.
fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(file_system::real_path(path.parent()?).ok()?.join(path.file_name()?));
    file_system::real_path(path).ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}

fn read_manifest(workspace: &Workspace) -> Option<String> {
    let text = files::read_text(&workspace.problems_folder().join("Cargo.toml")).ok()?;
    let Ok(mut document) = text.parse::<DocumentMut>() else { return Some(text) };
    document.remove("bin");
    Some(document.to_string().trim_end().into())
}
