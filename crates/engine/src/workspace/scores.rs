//! Keeps a heuristic contest's bests, outputs and runs, in the problem's `scores` folder.
//!
//! Scores are keyed by the contents of the input. Every file is replaced in one step, under a lock.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context as _, Result};
use judge_base::file_system;
use judge_base::files::{self, About};
use ring::digest::{Context, SHA256};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Problem;
use crate::check::Objective;

pub const FOLDER: &str = "scores";

/// `ByInput` holds scores by the key of an input. `None` is a case that failed.
pub type ByInput = BTreeMap<String, Option<f64>>;

#[derive(Serialize, Deserialize)]
pub struct PastRun {
    pub solution: String,
    /// The time is in seconds since 1970.
    pub time: u64,
    pub scores: ByInput,
}

/// `Entry` is what a solution came to on one case.
pub struct Entry<'a> {
    pub case: &'a str,
    pub key: &'a str,
    pub score: Option<f64>,
    pub output: Option<&'a Path>,
}

pub struct Scores {
    pub folder: PathBuf,
    pub objective: Objective,
}

/// Returns a key that stays the same on every system and in every release, and for any line ends.
pub fn key_of(input: &Path) -> Result<String> {
    struct Hasher(Context);

    impl Write for Hasher {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut hasher = Hasher(Context::new(&SHA256));
    File::open(input).and_then(|file| files::copy_clean(file, &mut hasher)).reading(input)?;
    Ok(hasher.0.finish().as_ref()[..8].iter().map(|byte| format!("{byte:02x}")).collect())
}

impl Scores {
    /// Returns `None` unless `problem` has an objective.
    pub fn of(problem: &Problem) -> Option<Self> {
        Some(Self { folder: problem.folder.join(FOLDER), objective: problem.settings.objective? })
    }

    fn best_path(&self) -> PathBuf {
        self.folder.join(format!("best-{}.json", self.objective.name()))
    }

    fn last_path(&self, solution: &str) -> PathBuf {
        self.folder.join("last").join(format!("{solution}.json"))
    }

    pub fn best(&self) -> Result<BTreeMap<String, f64>> {
        let remedy = "the bests are damaged; restore the file, or delete it to start them afresh";
        Ok(read(&self.best_path()).context(remedy)?.unwrap_or_default())
    }

    /// The file only repeats what the runs hold, so one that is damaged is made from them again.
    pub fn last(&self, solution: &str) -> Result<ByInput> {
        if let Ok(last) = read(&self.last_path(solution)) {
            return Ok(last.unwrap_or_default());
        }
        let own = self.runs()?.flatten().filter(|(_, run)| run.solution == solution);
        Ok(own.flat_map(|(_, run)| run.scores).collect())
    }

    /// Returns the runs, the oldest first, each with its number.
    pub fn runs(&self) -> Result<impl Iterator<Item = Result<(u64, PastRun)>>> {
        let numbered = self.run_files()?.into_iter();
        Ok(numbered.filter_map(|(number, path)| Some(read(&path).transpose()?.map(|run| (number, run)))))
    }

    fn run_files(&self) -> Result<Vec<(u64, PathBuf)>> {
        let paths = files::entries(&self.folder.join("runs"))?.into_iter();
        Ok(paths.filter_map(|path| Some((files::stem(&path).parse().ok()?, path))).collect())
    }

    /// Adds a run, on top of whatever another judge has added meanwhile.
    pub fn record(&self, solution: &str, entries: &[Entry]) -> Result<()> {
        fs::create_dir_all(&self.folder).writing(&self.folder)?;
        let _lock = file_system::lock(&self.folder).writing(&self.folder)?;
        files::create(&self.folder.join(".gitignore"), "/.*\n/best/\n/last/\n/runs/\n!/.gitignore\n")?;

        let mut best = self.best()?;
        let mut last = self.last(solution)?;
        for &Entry { case, key, score, output } in entries {
            let keep = |folder: &Path| {
                let Some(output) = output else { return Ok(()) };
                files::replace_from(&folder.join(format!("{case}.out")), File::open(output).reading(output)?)
            };
            keep(&self.folder.join("last").join(solution))?;
            let Some(score) = score else { continue };
            // A best from a copy of the problem, or from a case of another name, has no output here yet.
            let is_kept = self.folder.join("best").join(format!("{case}.out")).exists();
            let known = best.get(key).copied();
            if known
                .is_none_or(|known| self.objective.is_better(score, known) || (!is_kept && score == known))
            {
                keep(&self.folder.join("best"))?;
                best.insert(key.into(), score);
            }
        }
        let scores: ByInput = entries.iter().map(|entry| (entry.key.into(), entry.score)).collect();
        last.extend(scores.clone());
        let time = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs());
        let number = self.run_files()?.last().map_or(1, |(number, _)| number + 1);
        files::replace(&self.best_path(), serde_json::to_vec_pretty(&best)?)?;
        files::replace(&self.last_path(solution), serde_json::to_vec(&last)?)?;
        let run = serde_json::to_vec(&PastRun { solution: solution.into(), time, scores })?;
        files::replace(&self.folder.join(format!("runs/{number}.json")), run)
    }
}

/// A file that is damaged is an error, so that it is never written over.
fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    path.exists().then(|| serde_json::from_str(&files::read_text(path)?).reading(path)).transpose()
}
