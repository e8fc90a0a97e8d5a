//! Files that hold an input or an answer for one run.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use judge_base::files;

use super::Engine;

/// Making and removing a file for each run is slow, so the paths are used again.
#[derive(Default)]
pub struct SpareFiles {
    paths: Vec<PathBuf>,
    made: usize,
}

/// A file that is its holder's alone until it is dropped.
pub struct ScratchFile<'a> {
    pub path: PathBuf,
    /// The file, open at its start.
    pub file: File,
    spare: &'a Mutex<SpareFiles>,
}

impl Engine {
    pub fn scratch_file(&self, contents: &[u8]) -> Result<ScratchFile<'_>> {
        let folder = self.scratch()?;
        let mut spare = lock(&self.spare_files);
        let path = spare.paths.pop().unwrap_or_else(|| {
            spare.made += 1;
            folder.join(format!("{}.txt", spare.made))
        });
        drop(spare);
        Ok(ScratchFile { file: files::rewrite(&path, contents)?, path, spare: &self.spare_files })
    }
}

impl Drop for ScratchFile<'_> {
    fn drop(&mut self) {
        lock(self.spare).paths.push(std::mem::take(&mut self.path));
    }
}

fn lock(spare: &Mutex<SpareFiles>) -> MutexGuard<'_, SpareFiles> {
    spare.lock().unwrap_or_else(PoisonError::into_inner)
}
