//! Holds the files that a running program writes against its quota.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use walkdir::WalkDir;

use super::Stop;
use crate::Quota;

/// An empty file takes room too.
const BYTES_PER_ENTRY: u64 = 4096;

/// Measuring many files is slow, so each measurement is followed by a pause this many times as long.
const PAUSE_FACTOR: u32 = 4;

pub struct QuotaWatch {
    quota: Quota,
    folders: Vec<PathBuf>,
    /// The size at the first look, which includes the files that the program was given.
    first_size: Option<u64>,
    next_look: Instant,
}

impl QuotaWatch {
    /// `work` is the launcher's own folder for programs.
    pub fn new(quota: &Quota, work: &Path) -> Self {
        let mut folders: Vec<PathBuf> = quota.folders.iter().map(Into::into).chain([work.into()]).collect();
        folders.sort();
        folders.dedup_by(|inner, outer| inner.starts_with(outer));
        Self { quota: quota.clone(), folders, first_size: None, next_look: Instant::now() }
    }

    pub fn look(&mut self) -> Option<Stop> {
        if let Some((path, limit)) = &self.quota.output
            && size_of(path.as_ref()) > *limit
        {
            return Some(Stop::Files { most: *limit });
        }
        let started = Instant::now();
        if started < self.next_look {
            return None;
        }
        let output = self.quota.output.as_ref().map(|(path, _)| Path::new(path));
        let entries = self.folders.iter().flat_map(WalkDir::new).flatten();
        let size = entries
            .filter(|entry| Some(entry.path()) != output)
            .fold(0u64, |size, entry| size.saturating_add(size_of(entry.path()) + BYTES_PER_ENTRY));
        self.next_look = Instant::now() + PAUSE_FACTOR * started.elapsed();
        let growth = size.saturating_sub(*self.first_size.get_or_insert(size));
        (growth > self.quota.others).then_some(Stop::Files { most: self.quota.others })
    }
}

/// Reads a file's size by its path, since Windows lists an old size for a file that is open.
fn size_of(path: &Path) -> u64 {
    fs::symlink_metadata(path).map_or(0, |metadata| metadata.len())
}
