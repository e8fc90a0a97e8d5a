//! Keeping a finding as a case.

use std::path::PathBuf;

use anyhow::Result;

use super::{Finding, Search};
use crate::workspace::case_writer::{self, CaseText, CaseWriter, Placed};
use crate::workspace::{CaseFiles, History, Sources, cases};

#[derive(Clone)]
pub struct SavedCase {
    pub name: String,
    pub input: PathBuf,
}

impl Search<'_> {
    /// Adds the finding under the next free number in `folder`, unless a case has its input already.
    pub(super) fn save(&self, folder: &str, finding: &Finding) -> Result<SavedCase> {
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
        let saved = SavedCase { input: writer.input_path(&name), name };
        if let Some(case) =
            cases::find(&self.problem.cases, &|_| {})?.iter().find(|case| case.name == saved.name)
        {
            self.remember(case, finding, has_brutes_answer);
        }
        Ok(saved)
    }

    /// Tells `judge list` and `--failed` of the finding. The case stands whether or not they learn of it.
    fn remember(&self, case: &CaseFiles, finding: &Finding, has_brutes_answer: bool) {
        let workspace = self.pipeline.workspace;
        let mut history = History::load(workspace, self.problem);
        history.record_case(self.solution, &case.name, true);
        if has_brutes_answer {
            history.record_answer_source(&case.name, case.answer.as_deref(), "brute");
        }
        if self.solution == "main" {
            let files = self.prepared.sources_of_verdict(self.solution);
            let sources = Sources::of(workspace, self.problem, files, self.prepared.started);
            history.record_finding(self.problem, finding.verdict(), case, sources);
        }
        let _ = history.save();
    }
}
