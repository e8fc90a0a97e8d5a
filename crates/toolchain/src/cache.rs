//! One judge at a time holds a folder of the cache.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use judge_base::cancel::Cancel;
use judge_base::files::{self, About};

/// A build's folder holds the files and folders that are named here.
pub const EXECUTABLE: &str = if std::env::consts::EXE_SUFFIX.is_empty() { "program" } else { "program.exe" };
pub const DEPS: &str = "program.d";
/// This file lists the inputs of the precompiled header that the build used.
pub const HEADER_DEPS: &str = "header.d";
/// This folder has the headers that the judge supplies.
pub const HEADERS: &str = "include";
const WARNINGS: &str = "warnings";
pub const STAMP: &str = "stamp";

/// Earlier builds are kept, since another judge may still be running one.
const BUILDS_KEPT: usize = 8;

pub struct LockedFolder {
    pub folder: PathBuf,
    _lock: File,
}

impl LockedFolder {
    pub fn lock(folder: PathBuf, cancel: &Cancel) -> Result<Self> {
        let open = |()| File::options().write(true).create(true).truncate(false).open(folder.join(".lock"));
        let lock = fs::create_dir_all(&folder).and_then(open).writing(&folder)?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { folder, _lock: lock }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
                Err(TryLockError::Error(error)) => return Err(error).writing(&folder),
            }
            cancel.check()?;
        }
    }

    /// Returns the folder of the newest build.
    pub fn latest(&self) -> Result<Option<PathBuf>> {
        Ok(files::entries(&self.folder)?.pop())
    }

    /// Makes a folder for a new build.
    pub fn fresh(&self) -> Result<PathBuf> {
        let builds = files::entries(&self.folder)?;
        let number = builds.last().and_then(|latest| files::name(latest).parse().ok()).unwrap_or(0u64) + 1;
        for old in builds.iter().rev().skip(BUILDS_KEPT - 1) {
            let _ = fs::remove_dir_all(old);
        }
        let folder = self.folder.join(number.to_string());
        fs::create_dir(&folder).writing(&folder)?;
        Ok(folder)
    }
}

/// Says whether the build in `folder` was finished, and from this very fingerprint.
pub fn is_stamped(folder: &Path, fingerprint: Option<u64>) -> bool {
    fingerprint
        .is_some_and(|wanted| fs::read(folder.join(STAMP)).is_ok_and(|found| found == wanted.to_le_bytes()))
}

pub fn stamp(folder: &Path, fingerprint: Option<u64>) -> Result<()> {
    fingerprint.map_or(Ok(()), |value| fs::write(folder.join(STAMP), value.to_le_bytes()).writing(folder))
}

/// Warnings are kept with a build, so that they can be shown for as long as it is used.
pub fn save_warnings(folder: &Path, warnings: &str) -> Result<()> {
    if warnings.trim().is_empty() {
        Ok(())
    } else {
        fs::write(folder.join(WARNINGS), warnings).writing(folder)
    }
}

pub fn warnings(folder: &Path) -> String {
    super::with_short_paths(&fs::read_to_string(folder.join(WARNINGS)).unwrap_or_default())
}
