//! This module tells whether the files that a build depends on have changed. Contents decide, never a date.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use judge_base::file_system::{self, change_time, is_system};
use judge_base::files::Stamp;

use super::search::SearchPath;

/// A fingerprint is the state of a build's inputs at one moment.
pub struct Fingerprint {
    /// The value is `None` if an input is gone.
    pub value: Option<u64>,
    paths: Vec<PathBuf>,
}

impl Fingerprint {
    /// Covers `recipe`, `inputs`, and each file on `search` that a new build could read in place of one.
    pub fn of(recipe: impl Hash, inputs: &[PathBuf], search: &SearchPath) -> Self {
        let mut hasher = DefaultHasher::new();
        let mut all_exist = true;
        let search = search.with_folders_of(inputs);
        let mut alternatives = search.with_names_of(inputs);
        for path in inputs {
            path.hash(&mut hasher);
            // The system's headers are hundreds, and only an upgrade changes them.
            if is_system(path) {
                all_exist &= identity(path).inspect(|identity| identity.hash(&mut hasher)).is_some();
            } else if let Ok(text) = fs::read(path) {
                text.hash(&mut hasher);
                variables_in(&text).for_each(|name| std::env::var_os(name).hash(&mut hasher));
                alternatives.extend(search.headers_named_in(&text).filter(|header| header.exists()));
            } else {
                all_exist = false;
            }
        }
        (recipe, &alternatives).hash(&mut hasher);
        Self { value: all_exist.then(|| hasher.finish()), paths: [inputs, &alternatives].concat() }
    }

    /// Says whether a file was saved or moved since `started`, so that the compiler may have read either version.
    pub fn changed_since(&self, started: SystemTime) -> bool {
        let during = started..=SystemTime::now();
        let has_changed = |path: &Path| {
            fs::symlink_metadata(path).is_ok_and(|metadata| {
                // A folder that was moved has only this time changed; one that gained a file has both.
                let gained_a_file =
                    metadata.is_dir() && metadata.modified().ok() == Some(change_time(&metadata));
                !gained_a_file && during.contains(&change_time(&metadata))
            })
        };
        let own = self.paths.iter().filter(|path| !is_system(path));
        own.flat_map(|path| [Some(path.clone()), file_system::real_path(path).ok()])
            .flatten()
            .any(|path| path.ancestors().any(has_changed))
    }
}

/// Returns `None` if the file is gone.
pub fn identity(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().map(|metadata| Stamp::of(&metadata))
}

/// Returns the variables that Rust's `env!` and `option_env!` read.
fn variables_in(text: &[u8]) -> impl Iterator<Item = &str> {
    let name =
        |at: usize| text[at..].split(|&byte| byte == b'"').nth(1).and_then(|name| str::from_utf8(name).ok());
    memchr::memmem::find_iter(text, b"env!(").filter_map(name)
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Returns a file name that stands for `value`.
pub fn digest(value: impl Hash) -> String {
    format!("{:016x}", hash(value))
}
