//! The store keeps precompiled headers in the user's cache folder, for all workspaces.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_base::files;
use judge_base::limits::GIB;

use super::COMPILED;
use crate::cache;

/// The store has room for seven or eight of g++'s headers.
const MOST_BYTES: u64 = GIB;
/// Headers that failed take no room, so the folders are counted too.
const MOST_FOLDERS: usize = 64;
const LEAST_FREE_BYTES: u64 = GIB;
const RETRY_AFTER: Duration = Duration::from_secs(3600);
const FAILED: &str = "failed";

fn user_cache() -> PathBuf {
    // With no home there is no cache: nothing can be made below /dev/null.
    files::user_cache().unwrap_or("/dev/null".into())
}

pub fn folder() -> PathBuf {
    user_cache().join("judge").join("headers")
}

/// Opens one of the store's own files, to append to or to lock.
pub fn open(name: &str) -> io::Result<File> {
    fs::create_dir_all(folder())?;
    File::options().create(true).read(true).append(true).open(folder().join(name))
}

/// A process holds a claim for as long as it has undertaken to make a header.
pub struct HeaderClaim {
    name: String,
    _lock: File,
}

impl HeaderClaim {
    /// Returns `None` if another process has the claim on the header `key`.
    pub fn take(key: &str) -> Option<Self> {
        let name = format!(".claim-{key}");
        let lock = open(&name).ok().filter(|lock| lock.try_lock().is_ok())?;
        Some(Self { name, _lock: lock })
    }
}

impl Drop for HeaderClaim {
    fn drop(&mut self) {
        let _ = fs::remove_file(folder().join(&self.name));
    }
}

pub fn has_room() -> bool {
    judge_process::free_space(&folder()).is_ok_and(|bytes| bytes >= LEAST_FREE_BYTES)
}

/// The date of a header's folder is that of its last use.
pub fn mark_used(header: &Path) {
    // A file that comes and goes sets it on every system.
    let _ = tempfile::NamedTempFile::new_in(header);
}

pub fn mark_failed(header: &Path, reason: &str) {
    let _ = fs::remove_dir_all(header);
    let _ = fs::create_dir(header).and_then(|()| fs::write(header.join(FAILED), reason));
}

pub fn reason_of_failure(header: &Path) -> Option<String> {
    fs::read_to_string(header.join(FAILED)).ok().filter(|reason| !reason.is_empty())
}

pub fn failed_lately(header: &Path) -> bool {
    let failed = fs::metadata(header.join(FAILED)).and_then(|mark| mark.modified());
    failed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < RETRY_AFTER))
}

/// Removes what a kill left half made, and the headers longest unused. The caller holds the store's lock.
pub fn trim() {
    trim_to(&folder(), MOST_BYTES);
}

fn trim_to(store: &Path, most_bytes: u64) {
    let mut headers = files::entries(store).unwrap_or_default();
    headers.sort_by_cached_key(|header| Reverse(fs::metadata(header).and_then(|one| one.modified()).ok()));
    let mut total = 0;
    for (index, header) in headers.iter().enumerate() {
        total += fs::metadata(header.join(COMPILED)).map_or(0, |compiled| compiled.len());
        let is_finished = [cache::STAMP, FAILED].iter().any(|name| header.join(name).exists());
        if !is_finished || total > most_bytes || index >= MOST_FOLDERS {
            let _ = fs::remove_dir_all(header);
        }
    }
}

#[test]
fn the_half_made_and_the_longest_unused_go() {
    let store = tempfile::tempdir().unwrap();
    for (name, is_finished) in [("a", true), ("b", true), ("c", true), ("d", false)] {
        let header = store.path().join(name);
        fs::create_dir(&header).unwrap();
        fs::write(header.join(if is_finished { COMPILED } else { "draft" }), [0; 10]).unwrap();
        cache::stamp(&header, is_finished.then_some(1)).unwrap();
    }
    for name in ["b", "a", "c", "d"] {
        std::thread::sleep(Duration::from_millis(30));
        mark_used(&store.path().join(name));
    }
    trim_to(store.path(), 25);
    assert_eq!(files::entries(store.path()).unwrap(), ["a", "c"].map(|name| store.path().join(name)));
}
