//! Cargo takes a source for unchanged unless it is newer than the last build, which a file put there
//! by `mv`, `cp -p` or unpacking is not. These hashes say when cargo's word can be taken.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use judge_base::files;
use serde::{Deserialize, Serialize};

use super::fingerprint::hash;

#[derive(Default, Serialize, Deserialize)]
pub struct SourceHashes {
    /// The package's path is hashed, since cargo keeps its builds when a workspace moves.
    package: u64,
    /// Cargo last ended at this time. It is `None` while cargo runs, and where it is not known what cargo read.
    pub last_run: Option<SystemTime>,
    /// Each file that cargo has built from has the hash of its contents, or `None` if it is absent.
    files: BTreeMap<String, Option<u64>>,
}

impl SourceHashes {
    pub fn load(path: &Path, manifest: &Path) -> Self {
        let stored = fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let package = hash(manifest);
        stored.filter(|stored| stored.package == package).unwrap_or(Self { package, ..Self::default() })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::rewrite(path, &serde_json::to_vec(self)?).map(drop)
    }

    /// Brings the entries up to date for a run of cargo, and says whether cargo will see every change.
    pub fn begin_run(&mut self) -> bool {
        let last_run = self.last_run.take();
        let mut sees_changes = last_run.is_some();
        for (path, known) in &mut self.files {
            let found = fs::read(path).ok().map(hash);
            let is_newer = || fs::metadata(path).and_then(|metadata| metadata.modified()).ok() > last_run;
            sees_changes &= found.is_none() || found == *known || (known.is_some() && is_newer());
            *known = found;
        }
        sees_changes
    }

    pub fn add(&mut self, sources: &[PathBuf]) {
        // A module that is both a.rs and a/mod.rs is an error, which cargo does not look for.
        let twins = sources.iter().map(|path| match path.ends_with("mod.rs") {
            true => path.with_file_name("").with_extension("rs"),
            false => path.with_extension("").join("mod.rs"),
        });
        for path in sources.iter().cloned().chain(twins) {
            let entry = self.files.entry(path.to_string_lossy().into_owned());
            entry.or_insert_with(|| fs::read(path).ok().map(hash));
        }
    }
}
