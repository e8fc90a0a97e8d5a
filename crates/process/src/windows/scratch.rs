//! A launcher's folder. Nothing is left to remove it when the judge is killed, so the next judge does.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Once;
use std::time::Duration;

use anyhow::Result;
use judge_base::file_system::{self, real_path};
use judge_base::files::{self, About};
use tempfile::TempDir;

use crate::SCRATCH_PREFIX;

/// `file_system::lock` makes this file, which is deleted when its holder ends.
const LOCK: &str = ".judge-lock";
/// A folder that is younger than this may not have its lock yet.
const LEAST_AGE: Duration = Duration::from_secs(10);

pub struct Scratch {
    // The lock is dropped first, since an open file would keep the folder.
    _lock: File,
    folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        static SWEPT: Once = Once::new();
        // All launchers share one parent folder, since listing the temporary folder itself can take long.
        let all = std::env::temp_dir().join("judge-scratch");
        let make = || -> io::Result<Self> {
            fs::create_dir_all(&all)?;
            SWEPT.call_once(|| sweep(&all));
            let folder = TempDir::with_prefix_in(SCRATCH_PREFIX, real_path(&all)?)?;
            Ok(Self { _lock: file_system::lock(folder.path())?, folder })
        };
        make().writing(&all)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn sweep(all: &Path) {
    for folder in files::entries(all).unwrap_or_default() {
        let is_old = folder
            .metadata()
            .and_then(|it| it.created())
            .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LEAST_AGE));
        let is_unlocked = folder.join(LOCK).try_exists().is_ok_and(|exists| !exists);
        if is_old && is_unlocked && files::name(&folder).starts_with(SCRATCH_PREFIX) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}
