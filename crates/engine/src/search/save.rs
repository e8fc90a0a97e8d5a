//! Keeps a finding: as a case where its input is surely legal, and otherwise aside.

use std::path::{Path, PathBuf};

use anyhow::Result;
use judge_base::files;
use judge_base::verdict::Verdict;

use super::{Finding, Search, script};
use crate::pipeline::Proposal;
use crate::workspace::case_writer::{self, CaseText, CaseWriter, Placed};
use crate::workspace::{CaseFiles, History, Sources, cases};

/// Codeforces takes a hack of more bytes than this only as a generator.
const LARGEST_HACK: usize = 256_000;

/// A doubt says why an input that input.spec allows may be illegal all the same.
#[derive(Clone)]
pub struct Doubt {
    pub has_guesses: bool,
    /// These promises of the statement are not in the spec.
    pub unread: Vec<String>,
}

/// This says where a finding is kept.
#[derive(Clone)]
pub enum Saved {
    Case {
        name: String,
        input: PathBuf,
    },
    /// An input that may be illegal is left in the cache, for the user to add.
    Aside {
        input: PathBuf,
        answer: Option<PathBuf>,
    },
}

impl Saved {
    pub fn case(&self) -> Option<&str> {
        match self {
            Self::Case { name, .. } => Some(name),
            Self::Aside { .. } => None,
        }
    }

    pub fn input(&self) -> &Path {
        let (Self::Case { input, .. } | Self::Aside { input, .. }) = self;
        input
    }
}

impl Search<'_> {
    /// Returns the doubt about what the spec makes or edits. A validator has the last word, and leaves none.
    pub(super) fn doubt_of_spec(&self) -> Option<Doubt> {
        let spec = self.inputs.spec.as_ref().filter(|_| self.inputs.validator.is_none())?;
        let is_doubtful = spec.has_guesses || !spec.unread.is_empty();
        is_doubtful.then(|| Doubt { has_guesses: spec.has_guesses, unread: spec.unread.clone() })
    }

    /// The generator's own inputs are legal, whatever the spec lacks.
    pub(super) fn doubt_of(&self, finding: &Finding) -> Option<Doubt> {
        self.doubt_of_spec()
            .filter(|_| !finding.input.origin.as_ref().is_some_and(Proposal::is_for_generator))
    }

    /// Leaves the finding in the cache, in place of an earlier one of the same `name`.
    pub(super) fn set_aside(&self, name: &str, finding: &Finding) -> Result<Saved> {
        let input = self.findings_folder().join(format!("{name}.in"));
        files::replace(&input, &finding.input.text)?;
        let write = |answer| {
            let path = input.with_extension("out");
            files::replace(&path, answer).map(|()| path)
        };
        let answer = finding.observation.answer.as_ref().map(write).transpose()?;
        Ok(Saved::Aside { input, answer })
    }

    /// Leaves a program that prints the input of a large finding in the cache, if there is a short one.
    pub(super) fn write_script(&self, name: &str, finding: &Finding) -> Option<PathBuf> {
        let text = Some(&finding.input.text).filter(|text| text.len() > LARGEST_HACK)?;
        let path = self.findings_folder().join(format!("{name}.py"));
        files::replace(&path, script::printing(text)?).ok().map(|()| path)
    }

    fn findings_folder(&self) -> PathBuf {
        self.pipeline.workspace.cache().join("findings").join(&self.problem.name)
    }

    /// Adds the finding under the next free number in `folder`, unless a case has its input already.
    pub(super) fn save(&self, folder: &str, finding: &Finding) -> Result<Saved> {
        let input = CaseText::read(&finding.input.text[..])?;
        let answer = finding.observation.answer.as_deref().map(CaseText::read).transpose()?;
        let mut writer = CaseWriter::open(&self.problem.cases)?;
        let (name, has_brutes_answer) =
            match writer.offer(case_writer::numbered(folder), &input, answer.as_ref())? {
                Placed::Added(name) => (name, answer.is_some()),
                Placed::AlreadyThere(name) => (name, false),
                Placed::Contradicts(name) => {
                    if !self.problem.has_jury() {
                        self.pipeline.events.warn(&format!(
                            "case {name} has this input, and another answer than the brute's"
                        ));
                    }
                    (name, false)
                }
            };
        if let Some(case) = cases::find(&self.problem.cases, &|_| {})?.iter().find(|case| case.name == name) {
            self.remember(case, finding, has_brutes_answer);
        }
        Ok(Saved::Case { input: writer.input_path(&name), name })
    }

    /// Tells `judge list` and `--failed` of the finding. The case stands whether or not they learn of it.
    fn remember(&self, case: &CaseFiles, finding: &Finding, has_brutes_answer: bool) {
        let workspace = self.pipeline.workspace;
        let mut history = History::load(workspace, self.problem);
        history.record_case(self.solution, &case.name, true);
        if has_brutes_answer {
            history.record_answer_source(&case.name, case.answer.as_deref(), &self.problem.reference);
        }
        if self.solution == "main" {
            // A bundle's files do not include the solver that it was made from.
            let solver = self.problem.sources().next().map(|(_, path)| path.to_owned());
            let files = self.prepared.sources_of_verdict(self.solution).chain(&solver);
            let sources = Sources::of(workspace, self.problem, files, self.prepared.started);
            let is_debug_crash =
                finding.observation.is_of_debug_build && finding.verdict() == Verdict::RuntimeError;
            history.record_debug_finding(&case.name, is_debug_crash);
            history.record_finding(self.problem, finding.verdict(), case, sources);
        }
        let _ = history.save();
    }
}
