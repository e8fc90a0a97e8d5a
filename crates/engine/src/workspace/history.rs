//! The history says how a problem fared when it was last judged and submitted. It is kept in the cache.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use judge_base::file_system::is_system;
use judge_base::files::{self, Stamp};
use judge_base::verdict::Verdict;
use judge_toolchain::{digest, hash};
use serde::{Deserialize, Serialize};

use super::{CONFIG_FILE, CaseFiles, Problem, Workspace, cases};

pub struct History {
    path: PathBuf,
    record: Record,
    as_loaded: Record,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    /// `failed` holds the names of the cases that failed, by solution.
    failed: BTreeMap<String, BTreeSet<String>>,
    /// `last_run` is the main solution's verdict on its cases.
    last_run: Option<Judged>,
    /// `finding` is the solver's latest failure in a search or in a debug build, which an ordinary run of the case may
    /// not show.
    finding: Option<Judged>,
    /// `debug_findings` holds the names of the cases on which a search saw only the solver's debug build fail.
    debug_findings: BTreeSet<String>,
    /// `answer_sources` holds, for each case whose answer a solution gave, that solution and the digest of the answer's
    /// stamp.
    answer_sources: BTreeMap<String, (String, String)>,
    submitted: Option<Submitted>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Submitted {
    /// The submission was sent with no verdict that the judge could see.
    Sent,
    Accepted,
    Rejected,
}

/// `Judged` is a verdict, with all that it rests on. A digest is `None` where a file changed during the run.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Judged {
    verdict: String,
    sources: Sources,
    /// `case_files` holds the files of the one case that the verdict is about, from the case folder. With none, it is
    /// about all cases.
    case_files: Vec<PathBuf>,
    cases_digest: Option<String>,
}

/// `Sources` holds the programs and the settings that a verdict rests on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    /// Paths start at the problem's folder, where they are in it.
    files: BTreeSet<String>,
    digest: Option<String>,
}

impl Sources {
    pub fn of<'a>(
        workspace: &Workspace,
        problem: &Problem,
        files: impl Iterator<Item = &'a PathBuf>,
        started: SystemTime,
    ) -> Self {
        let relative =
            |path: &Path| path.strip_prefix(&problem.folder).unwrap_or(path).to_string_lossy().into_owned();
        let files: BTreeSet<_> = files.filter(|path| !is_system(path)).map(|path| relative(path)).collect();
        let paths =
            files.iter().map(|file| problem.folder.join(file)).chain([workspace.root.join(CONFIG_FILE)]);
        let programs: Vec<_> = problem
            .sources()
            .filter(|(name, _)| ["main", "checker", "interactor"].contains(name))
            .map(|(_, path)| files::name(path))
            .collect();
        let with_settings = |stamps| digest((stamps, programs, format!("{:?}", problem.settings)));
        Self { digest: digest_of_stamps(paths, started).map(with_settings), files }
    }
}

impl Judged {
    fn verdict(&self) -> Option<Verdict> {
        let others = [Verdict::Accepted, Verdict::JudgeError, Verdict::Unchecked];
        others.into_iter().chain(Verdict::FAILURES).find(|known| known.code() == self.verdict)
    }

    fn is_current(&self, workspace: &Workspace, problem: &Problem) -> bool {
        let now = SystemTime::now();
        let files: Vec<_> = self.sources.files.iter().map(|file| problem.folder.join(file)).collect();
        self.sources.digest.is_some()
            && self.sources == Sources::of(workspace, problem, files.iter(), now)
            && self.cases_digest.is_some()
            && self.cases_digest == digest_of_cases(problem, &self.case_files, now)
    }
}

/// With no `chosen` files, it is the digest of all cases.
fn digest_of_cases(problem: &Problem, chosen: &[PathBuf], started: SystemTime) -> Option<String> {
    if !chosen.is_empty() {
        return digest_of_stamps(chosen.iter().map(|file| problem.cases.join(file)), started);
    }
    digest_of_stamps(
        cases::walk(&problem.cases, &|_| {}).flatten().filter(|path| cases::is_case_file(path)),
        started,
    )
}

/// Returns `None` where a file has changed since `started`. The stamps are summed, so that none need be held or sorted.
fn digest_of_stamps(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    started: SystemTime,
) -> Option<String> {
    let mut sum = 0u64;
    for path in paths {
        let stamp = path.as_ref().metadata().ok().map(|metadata| Stamp::of(&metadata));
        if stamp.as_ref().is_some_and(|stamp| (started..SystemTime::now()).contains(&stamp.changed)) {
            return None;
        }
        sum = sum.wrapping_add(hash(stamp));
    }
    Some(digest(sum))
}

impl History {
    pub fn load(workspace: &Workspace, problem: &Problem) -> Self {
        let path = Self::path(workspace, &problem.name, &problem.cases);
        let record: Record = std::fs::read(&path)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default();
        Self { path, as_loaded: record.clone(), record }
    }

    fn path(workspace: &Workspace, name: &str, cases: &Path) -> PathBuf {
        let inner = cases.strip_prefix(&workspace.root).ok().filter(|_| workspace.has_config);
        workspace.cache().join("history").join(digest((name, inner.unwrap_or(cases))))
    }

    /// Moves the history of a problem that has been moved, if it has one.
    pub(super) fn rename(workspace: &Workspace, old: &str, new: &str) {
        let [old, new] =
            [old, new].map(|name| Self::path(workspace, name, &workspace.cases_folder().join(name)));
        let _ = std::fs::rename(old, new);
    }

    pub fn has_failed(&self, solution: &str, case: &str) -> bool {
        self.record.failed.get(solution).is_some_and(|cases| cases.contains(case))
    }

    pub fn record_case(&mut self, solution: &str, case: &str, failed: bool) {
        if failed != self.has_failed(solution, case) {
            let cases = self.record.failed.entry(solution.to_owned()).or_default();
            let _ = if failed { cases.insert(case.to_owned()) } else { cases.remove(case) };
        }
    }

    pub fn is_debug_finding(&self, case: &str) -> bool {
        self.record.debug_findings.contains(case)
    }

    pub fn record_debug_finding(&mut self, case: &str, still_fails: bool) {
        let cases = &mut self.record.debug_findings;
        let _ = if still_fails { cases.insert(case.to_owned()) } else { cases.remove(case) };
    }

    /// Returns the last verdict, and whether it is out of date. A finding stands until its solver or its case changes.
    pub fn verdict(&self, workspace: &Workspace, problem: &Problem) -> Option<(Verdict, bool)> {
        if let Some(finding) = self.record.finding.as_ref().filter(|one| one.is_current(workspace, problem)) {
            return Some((finding.verdict()?, false));
        }
        let last_run = self.record.last_run.as_ref()?;
        Some((last_run.verdict()?, !last_run.is_current(workspace, problem)))
    }

    pub fn record_verdict(
        &mut self,
        problem: &Problem,
        verdict: Verdict,
        sources: Sources,
        started: SystemTime,
    ) {
        let cases_digest = digest_of_cases(problem, &[], started);
        let verdict = verdict.code().into();
        self.record.last_run = Some(Judged { verdict, sources, case_files: Vec::new(), cases_digest });
    }

    pub fn record_finding(
        &mut self,
        problem: &Problem,
        verdict: Verdict,
        case: &CaseFiles,
        sources: Sources,
    ) {
        let relative = |path: &PathBuf| path.strip_prefix(&problem.cases).unwrap_or(path).to_owned();
        let case_files: Vec<_> = [&case.input].into_iter().chain(&case.answer).map(relative).collect();
        let cases_digest = digest_of_cases(problem, &case_files, SystemTime::now());
        self.record.finding =
            Some(Judged { verdict: verdict.code().into(), sources, case_files, cases_digest });
    }

    /// Returns the solution that printed the answer of `case`, unless that file has been changed since.
    pub fn answer_source(&self, case: &str, answer: Option<&Path>) -> Option<&str> {
        let (solution, stamp) = self.record.answer_sources.get(case)?;
        (*stamp == digest_of_stamps(answer, SystemTime::now())?).then_some(solution)
    }

    pub fn record_answer_source(&mut self, case: &str, answer: Option<&Path>, solution: &str) {
        if let Some(stamp) = digest_of_stamps(answer, SystemTime::now()) {
            self.record.answer_sources.insert(case.into(), (solution.into(), stamp));
        }
    }

    pub fn submitted(&self) -> Option<Submitted> {
        self.record.submitted
    }

    pub fn record_submission(&mut self, submitted: Submitted) {
        self.record.submitted = Some(submitted);
    }

    pub fn save(&self) -> Result<()> {
        if self.record == self.as_loaded {
            return Ok(());
        }
        // Half a record reads as none, so this need not pay for writing it in one step.
        std::fs::create_dir_all(self.path.with_file_name(""))?;
        files::rewrite(&self.path, &serde_json::to_vec(&self.record)?).map(drop)
    }
}
