//! Which problems a save affects.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::files;
use crate::workspace::{CONFIG_FILE, Code, Problem, Workspace, cases};

/// An editor's save is several events in a row.
const QUIET: Duration = Duration::from_millis(30);

#[derive(Clone, Debug, Default)]
pub struct Affected {
    everything: bool,
    problems: BTreeSet<String>,
}

impl Affected {
    pub fn everything() -> Self {
        Self { everything: true, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        !self.everything && self.problems.is_empty()
    }

    pub fn includes(&self, problem: &str) -> bool {
        self.everything || self.problems.contains(problem)
    }

    pub fn and(mut self, other: Self) -> Self {
        self.everything |= other.everything;
        self.problems.extend(other.problems);
        self
    }
}

/// Watches folders, never files, since an editor that saves by rename replaces the file.
pub struct Watcher {
    backend: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    watched: HashSet<(PathBuf, bool)>,
    root: PathBuf,
    /// Set where the problems are a workspace's own.
    problems_folder: Option<PathBuf>,
    /// As the judge itself left it.
    manifest: Option<Vec<u8>>,
    /// The problems that each file, or each folder with all that is in it, bears on.
    owners: HashMap<PathBuf, BTreeSet<String>>,
    case_folders: HashSet<PathBuf>,
}

impl Watcher {
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let backend = notify::recommended_watcher(sender).context("cannot watch for changes")?;
        let (watched, owners, case_folders) = Default::default();
        let root = workspace.root.clone();
        Ok(Self {
            backend,
            events,
            watched,
            root,
            problems_folder: None,
            manifest: None,
            owners,
            case_folders,
        })
    }

    /// Takes in `problems` as they are now, with problems/Cargo.toml brought into step already.
    pub fn follow(&mut self, workspace: &Workspace, problems: &[Problem]) -> Result<()> {
        self.watch(&workspace.root, false)?;
        for problem in problems {
            if problem.folder.parent() == Some(&workspace.problems_folder()) {
                self.problems_folder = Some(workspace.problems_folder());
                self.own(&problem.name, &problem.folder);
                self.watch(&problem.folder, true)?;
            }
            self.own(&problem.name, &problem.cases);
            self.case_folders.insert(problem.cases.clone());
            self.watch(problem.cases.parent().unwrap_or(&problem.cases), false)?;
            self.watch(&problem.cases, true)?;
            let commands = problem.solutions.iter().filter_map(|solution| match &solution.code {
                Code::Command(command) => shlex::split(command),
                Code::File(_) => None,
            });
            let named = commands
                .flatten()
                .filter_map(|word| std::path::absolute(word).ok())
                .filter(|path| path.is_file());
            self.follow_files(
                &problem.name,
                problem.sources().map(|(_, path)| path.to_owned()).chain(named),
            )?;
        }
        if let Some(folder) = self.problems_folder.clone() {
            self.manifest = std::fs::read(folder.join("Cargo.toml")).ok();
            self.watch(&folder, false)?;
            self.watch(&folder.join("lib"), true)?;
        }
        Ok(())
    }

    /// For when the problems cannot be read, so that the save which mends that is seen.
    pub fn follow_every_problem(&mut self) -> Result<()> {
        let folders = self.problems_folder.as_deref().map_or(Ok(Vec::new()), files::entries)?;
        for folder in folders.iter().filter(|folder| !folder.ends_with("lib") && !folder.ends_with("target"))
        {
            self.own(&files::name(folder), folder);
            self.watch(folder, false)?;
        }
        Ok(())
    }

    /// Takes in the headers and modules that a problem's programs turned out to be built from.
    pub fn follow_files(&mut self, problem: &str, paths: impl Iterator<Item = PathBuf>) -> Result<()> {
        for path in paths.filter(|path| !path.starts_with("/usr")).filter_map(|path| path.canonicalize().ok())
        {
            self.own(problem, &path);
            self.watch(path.parent().unwrap_or(&path), false)?;
        }
        Ok(())
    }

    fn own(&mut self, problem: &str, path: &Path) {
        self.owners.entry(path.into()).or_default().insert(problem.into());
    }

    fn watch(&mut self, folder: &Path, deep: bool) -> Result<()> {
        // A shallow watch would replace a deep one that covers the same folder.
        let is_covered = folder.ancestors().any(|above| self.watched.contains(&(above.into(), true)));
        if !is_covered && folder.is_dir() && self.watched.insert((folder.into(), deep)) {
            let mode = if deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            self.backend
                .watch(folder, mode)
                .with_context(|| format!("cannot watch {}", files::shown(folder)))?;
        }
        Ok(())
    }

    /// What changed, if anything does within a moment.
    pub fn poll(&mut self) -> Affected {
        let (mut affected, mut deadline) = (Affected::default(), std::time::Instant::now() + QUIET);
        while let Ok(event) =
            self.events.recv_timeout(deadline.saturating_duration_since(std::time::Instant::now()))
        {
            let Ok(event) = event else { continue };
            affected.everything |= event.need_rescan();
            if matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))) {
                continue;
            }
            for path in &event.paths {
                // A folder that is made anew has to be watched anew.
                self.watched.retain(|(folder, _)| !folder.starts_with(path));
                let change = self.affected_by(path);
                if !change.is_empty() {
                    deadline = std::time::Instant::now() + QUIET;
                }
                affected = affected.and(change);
            }
        }
        affected
    }

    fn affected_by(&self, path: &Path) -> Affected {
        let (name, extension) = (files::name(path), files::extension(path));
        let is_litter =
            name.starts_with(['.', '#']) || name.ends_with('~') || name == "4913" || name == "Cargo.lock";
        if is_litter
            || ["swp", "tmp", "bak", "pyc", "md"].contains(&extension.as_str())
            || name == "__pycache__"
        {
            return Affected::default();
        }
        let is_case_like = cases::is_case_file(path) || !path.is_file();
        let bears = |above: &&Path| is_case_like || !self.case_folders.contains(*above);
        let problems: BTreeSet<String> = path
            .ancestors()
            .filter(bears)
            .filter_map(|above| self.owners.get(above))
            .flatten()
            .cloned()
            .collect();
        let shared = self.problems_folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
        match shared {
            _ if path == self.root.join(CONFIG_FILE) => Affected::everything(),
            Some(_) if name == "Cargo.toml" => {
                Affected { everything: std::fs::read(path).ok() != self.manifest, problems }
            }
            // Library code that no build has named yet may be what a broken build lacks.
            Some(inner) if inner.starts_with("lib") => Affected { everything: problems.is_empty(), problems },
            Some(inner) if inner == Path::new(&name) && name != "target" && problems.is_empty() => {
                Affected { everything: false, problems: BTreeSet::from([name]) }
            }
            _ => Affected { everything: false, problems },
        }
    }
}
