//! Cargo takes a source for unchanged unless it is newer than the last build, which a file put
//! there by `mv`, `cp -p` or unpacking is not. The ledger notices such a swap.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files;

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    last_run: Option<SystemTime>,
    /// When each was modified, its size and its inode.
    sources: BTreeMap<String, (SystemTime, u64, u64)>,
}

impl Ledger {
    pub fn load(path: &Path) -> Self {
        fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::rewrite(path, &serde_json::to_vec(self)?).map(drop)
    }

    fn look_at(path: impl AsRef<Path>) -> Option<(SystemTime, u64, u64)> {
        let metadata = fs::metadata(path).ok()?;
        Some((metadata.modified().ok()?, metadata.len(), metadata.ino()))
    }

    /// Brings every entry up to `now`, and says whether one had changed unseen by cargo.
    pub fn turn_page(&mut self, now: SystemTime) -> bool {
        let last_run = self.last_run.replace(now);
        let mut swapped = false;
        for (path, known) in &mut self.sources {
            if let Some(found) = Self::look_at(path).filter(|found| found != known) {
                // File times lag the clock by a tick, which must not make a quick edit look old.
                swapped |= Some(found.0 + Duration::from_millis(10)) < last_run;
                *known = found;
            }
        }
        swapped
    }

    pub fn enter(&mut self, sources: impl Iterator<Item = PathBuf>) {
        for path in sources {
            if let Entry::Vacant(entry) = self.sources.entry(path.to_string_lossy().into_owned())
                && let Some(found) = Self::look_at(&path)
            {
                entry.insert(found);
            }
        }
    }
}
