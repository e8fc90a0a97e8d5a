//! A folder of the cache, held by one judge at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::cancel::Cancel;
use crate::files::{self, About};

pub struct Slot {
    pub folder: PathBuf,
    _lock: File,
}

impl Slot {
    pub fn lock(folder: PathBuf, cancel: &Cancel) -> Result<Self> {
        let lock =
            fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(".lock"))).writing(&folder)?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(Self { folder, _lock: lock }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
                Err(TryLockError::Error(error)) => return Err(error).writing(&folder),
            }
            cancel.check()?;
        }
    }

    /// The folder of the newest build.
    pub fn latest(&self) -> Result<Option<PathBuf>> {
        Ok(files::entries(&self.folder)?.pop())
    }

    /// A folder for a new build. The one before stays, since another judge may be running it.
    pub fn fresh(&self) -> Result<PathBuf> {
        let mut builds = files::entries(&self.folder)?;
        let number = builds.pop().and_then(|latest| files::name(&latest).parse().ok()).unwrap_or(0u64) + 1;
        for old in builds {
            let _ = fs::remove_dir_all(old);
        }
        let folder = self.folder.join(number.to_string());
        fs::create_dir(&folder).writing(&folder)?;
        Ok(folder)
    }
}

/// Whether `stamp` was written for this very fingerprint.
pub fn is_stamped(stamp: &Path, fingerprint: Option<u64>) -> bool {
    fingerprint.is_some_and(|wanted| fs::read(stamp).is_ok_and(|found| found == wanted.to_le_bytes()))
}

pub fn stamp(stamp: &Path, fingerprint: Option<u64>) -> Result<()> {
    fingerprint.map_or(Ok(()), |value| files::rewrite(stamp, &value.to_le_bytes()).map(drop))
}
