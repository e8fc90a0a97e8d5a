//! Tells which files have changed. Their stamps decide; the system's events only say where to look first, since some
//! file systems send none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use judge_base::files::{self, Stamp};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::WalkDir;

use crate::workspace::scores;

/// An editor's save is several events in a row.
const QUIET: Duration = Duration::from_millis(30);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(500);

pub struct Scanner {
    /// `roots` holds files and folders, which need not exist.
    roots: BTreeSet<PathBuf>,
    stamps: BTreeMap<PathBuf, Stamp>,
    next_full_scan: Instant,
    backend: Option<RecommendedWatcher>,
    /// `watched` holds folders and never files, since an editor that saves by rename replaces the file.
    watched: BTreeSet<PathBuf>,
    /// The sender is kept so that waiting takes its time where there is no backend.
    events: (Sender<notify::Result<notify::Event>>, Receiver<notify::Result<notify::Event>>),
}

impl Scanner {
    pub fn new() -> Self {
        let events = mpsc::channel();
        let backend = notify::recommended_watcher(events.0.clone()).ok();
        Self {
            roots: BTreeSet::new(),
            stamps: Default::default(),
            next_full_scan: Instant::now() + SHORTEST_INTERVAL,
            backend,
            watched: BTreeSet::new(),
            events,
        }
    }

    /// Takes `root` as it is now, and says whether anything in it has changed since `since`.
    pub fn add(&mut self, root: &Path, since: SystemTime) -> bool {
        if root.ancestors().any(|above| self.roots.contains(above)) {
            return false;
        }
        self.roots.insert(root.into());
        self.watch(root.parent().unwrap_or(root));
        self.scan(root);
        self.last_change_in(root).is_some_and(|changed| (since..SystemTime::now()).contains(&changed))
    }

    pub fn last_change_in(&self, folder: &Path) -> Option<SystemTime> {
        self.stamps_in(folder).map(|(_, stamp)| stamp.changed).max()
    }

    fn stamps_in<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Stamp)> {
        self.stamps.range(folder.to_owned()..).take_while(move |(path, _)| path.starts_with(folder))
    }

    /// Returns the files that were written, made or removed, if any are within a moment.
    pub fn poll(&mut self) -> Vec<PathBuf> {
        let mut places = BTreeSet::new();
        let started = Instant::now();
        let mut deadline = started + QUIET;
        while let Some(Ok(event)) =
            deadline.checked_duration_since(Instant::now()).map(|wait| self.events.1.recv_timeout(wait))
        {
            for path in
                event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths)
            {
                let is_followed =
                    path.ancestors().any(|above| self.roots.contains(above)) && !is_ignored(&path);
                if is_followed {
                    deadline = (Instant::now() + QUIET).min(started + SHORTEST_INTERVAL);
                    // A folder that is made anew has to be watched anew.
                    self.watched.retain(|folder| !folder.starts_with(&path));
                    places.insert(path);
                }
            }
        }
        let started = Instant::now();
        let is_full = self.next_full_scan <= Instant::now();
        places.extend(self.roots.iter().filter(|_| is_full).cloned());
        let changed = places.iter().flat_map(|place| self.scan(place)).collect();
        if is_full {
            // At most a fiftieth of a core.
            self.next_full_scan = Instant::now() + SHORTEST_INTERVAL.max(50 * started.elapsed());
        }
        changed
    }

    /// Returns the files in `place` that differ from when it was last scanned.
    pub fn scan(&mut self, place: &Path) -> Vec<PathBuf> {
        let mut gone: BTreeSet<PathBuf> = self.stamps_in(place).map(|(path, _)| path.clone()).collect();
        let mut changed = Vec::new();
        let entries = WalkDir::new(place).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.path())).flatten() {
            if entry.file_type().is_dir() {
                self.watch(entry.path());
            } else if let Ok(stamp) = entry.metadata().map(|metadata| Stamp::of(&metadata)) {
                gone.remove(entry.path());
                if self.stamps.insert(entry.path().into(), stamp) != Some(stamp) {
                    changed.push(entry.into_path());
                }
            }
        }
        changed.extend(gone.into_iter().inspect(|path| _ = self.stamps.remove(path)));
        changed
    }

    fn watch(&mut self, folder: &Path) {
        if let Some(backend) = self.backend.as_mut().filter(|_| self.watched.insert(folder.into())) {
            // Where this fails, the next full scan finds the change.
            let _ = backend.watch(folder, RecursiveMode::NonRecursive);
        }
    }
}

/// Tells whether a file is one that editors, build tools or the judge leave behind.
fn is_ignored(path: &Path) -> bool {
    let name = files::name(path);
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || ["4913", "Cargo.lock", "__pycache__"].contains(&name.as_str())
        || ["swp", "tmp", "bak", "pyc", "md"].contains(&files::extension(path).as_str())
        || path.ends_with("problems/target")
        || path.ends_with("tools/target")
        || (name == scores::FOLDER && path.with_file_name("problem.toml").exists())
}
