//! Which cases of one folder failed when they were last judged, for `--failed`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;

pub struct Failures {
    path: PathBuf,
    /// Case names by solution.
    cases: BTreeMap<String, BTreeSet<String>>,
    changed: bool,
}

impl Failures {
    pub fn load(cache: &Path, cases_folder: &Path) -> Self {
        let path = cache.join("failed").join(crate::build::digest(cases_folder));
        let cases = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { path, cases: cases.unwrap_or_default(), changed: false }
    }

    pub fn contains(&self, solution: &str, case: &str) -> bool {
        self.cases.get(solution).is_some_and(|cases| cases.contains(case))
    }

    pub fn record(&mut self, solution: &str, case: &str, failed: bool) {
        if failed != self.contains(solution, case) {
            let cases = self.cases.entry(solution.to_owned()).or_default();
            self.changed |= if failed { cases.insert(case.to_owned()) } else { cases.remove(case) };
        }
    }

    pub fn save(&self) -> Result<()> {
        if self.changed { files::replace(&self.path, serde_json::to_vec(&self.cases)?) } else { Ok(()) }
    }
}
