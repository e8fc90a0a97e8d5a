//! The problem that the page shows, with what its latest run has told of each case.

use std::collections::HashMap;
use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use judge_base::verdict::Verdict;
use judge_engine::check::Excerpt;
use judge_engine::pipeline::Request;
use judge_engine::run::{Event, Outcome, Results, Run, Standing};
use judge_engine::workspace::{CaseFiles, Helper, Problem, Workspace, cases};
use judge_inputs::leetcode::Signature;
use judge_inputs::spec::Spec;
use judge_toolchain::Profile;

use super::view::Headline;
use super::view::details::Explanation;
use crate::report::summary::Tally;
use crate::report::{Remark, Table, failure, score, several_answers};

pub struct OpenProblem {
    pub name: String,
    pub solution: String,
    /// The error says why the problem cannot be read or judged.
    pub problem: Result<Problem, String>,
    /// Each reading of the problem has a new revision, and takes only the events of its own runs.
    pub revision: u64,
    pub is_template: bool,
    /// `profile` is that of the latest run.
    pub profile: Profile,
    pub cases: Vec<OpenCase>,
    places: HashMap<String, usize>,
    pub headline: Option<Headline>,
    /// `fault` is why the solver cannot run.
    pub fault: Option<Outcome>,
    pub warnings: String,
    pub scores: Table,
    /// The remarks are the notes and warnings of reading and judging the problem.
    pub remarks: Vec<Remark>,
    pub layout: Layout,
}

/// The layout says how the problem's inputs are read.
#[derive(Clone, Default)]
pub struct Layout {
    pub spec: Option<Arc<Spec>>,
    pub signature: Option<Signature>,
}

#[derive(Clone)]
pub struct OpenCase {
    pub files: CaseFiles,
    /// The version changes with all that the case's card shows.
    pub version: u64,
    pub outcome: Option<Outcome>,
    /// Accepting runs the normal build again, so a debug build's output cannot be accepted.
    pub can_accept: bool,
    /// `output` is there where the run kept outputs, and this one was not the answer byte for byte.
    pub output: Option<Arc<Excerpt>>,
    pub explanation: Explanation,
}

impl OpenProblem {
    pub fn read(workspace: &Result<Workspace>, name: String, solution: String, revision: u64) -> Self {
        let oddities = std::cell::RefCell::new(Vec::new());
        let read = || {
            let workspace = workspace.as_ref().map_err(|error| anyhow!("{error:#}"))?;
            let problem = problem_named(workspace, &name)?;
            let warn = |oddity: &str| oddities.borrow_mut().push(Remark::new("warning", oddity));
            let cases = cases::find(&problem.cases, &warn)?;
            anyhow::Ok((solution == "main" && workspace.is_untouched(&problem), problem, cases))
        };
        let (is_template, problem, cases) = match read() {
            Ok((is_template, problem, cases)) => (is_template, Ok(problem), cases),
            Err(error) => (false, Err(format!("{error:#}")), Vec::new()),
        };
        let unjudged = |files| OpenCase {
            files,
            version: revision,
            outcome: None,
            can_accept: false,
            output: None,
            explanation: Explanation::default(),
        };
        Self {
            name,
            solution,
            problem,
            revision,
            is_template,
            profile: Profile::Normal,
            places: cases.iter().map(|case| case.name.clone()).zip(0..).collect(),
            cases: cases.into_iter().map(unjudged).collect(),
            headline: None,
            fault: None,
            warnings: String::new(),
            scores: Table::default(),
            remarks: oddities.into_inner(),
            layout: Layout::default(),
        }
    }

    pub fn problem(&self) -> Result<&Problem> {
        self.problem.as_ref().map_err(|error| anyhow!("{error}"))
    }

    pub fn case(&self, name: &str) -> Option<&OpenCase> {
        self.cases.get(*self.places.get(name)?)
    }

    /// Returns the solution whose output on `case` can be accepted, if the card that showed it still has `version`.
    pub fn solution_seen(&self, case: &str, version: u64) -> Result<String> {
        let is_seen = self.case(case).is_some_and(|case| case.can_accept && case.version == version);
        ensure!(is_seen, "nothing was accepted: the case has run again since; look at its output first");
        Ok(self.solution.clone())
    }

    /// Returns the request for the case called `only`, or else for all.
    pub fn request(&self, only: Option<&str>) -> Result<Request> {
        let problem = self.problem()?;
        problem.check_expectations()?;
        let cases = self.cases.iter().map(|case| case.files.clone()).collect();
        let request = Request::new(problem, [&*self.solution], &Helper::JURY)?;
        let mut request = request.on(cases, only.is_none()).with_subtasks()?;
        request.cases.retain(|case| only.is_none_or(|name| name == case.name));
        Ok(request)
    }

    /// Takes in an event of a run that began `elapsed` ago. `version` is that of the state.
    pub fn apply(&mut self, event: &Event, version: u64, elapsed: Duration) {
        match event {
            Event::Result { case: None, outcome, .. } => self.fault = Some(outcome.clone()),
            Event::Result { suite, case: Some(index), outcome, .. } => {
                let judged = &suite.cases[*index];
                let kept = outcome.kept.as_ref().and_then(|kept| kept.output.as_ref());
                let output = kept.and_then(|path| Excerpt::long_start(&mut File::open(path).ok()?).ok());
                let is_open = [Verdict::Unchecked, Verdict::WrongAnswer].contains(&outcome.verdict);
                let can_accept = is_open && self.profile == Profile::Normal;
                self.update(&judged.name, version, |case| {
                    case.can_accept = can_accept;
                    case.outcome = Some(Outcome { kept: None, ..outcome.clone() });
                    case.output = output.map(Arc::new);
                    case.explanation = Explanation::default();
                    case.explanation.remarks.extend(failure::answer_source(judged, outcome));
                });
            }
            Event::SuiteFinished(results) => self.conclude(results, version, elapsed),
            Event::Finished(run) => self.explain(run, version),
            _ => Remark::of_event(event).into_iter().for_each(|remark| self.remark(remark)),
        }
    }

    pub fn remark(&mut self, remark: Remark) {
        if self.remarks.iter().all(|earlier| earlier.text != remark.text) {
            self.remarks.push(remark);
        }
    }

    /// The cards are shown again with their pictures.
    pub fn set_layout(&mut self, layout: Layout, version: u64) {
        self.layout = layout;
        self.cases.iter_mut().for_each(|case| case.version = version);
    }

    fn update(&mut self, name: &str, version: u64, change: impl FnOnce(&mut OpenCase)) {
        if let Some(&place) = self.places.get(name) {
            self.cases[place].version = version;
            change(&mut self.cases[place]);
        }
    }

    fn conclude(&mut self, results: &Arc<Results>, version: u64, elapsed: Duration) {
        let Some(row) = results.rows().next() else { return };
        let run = Run { suites: vec![results.clone()], ..Run::default() };
        let mut sentence = Tally::of(&run).sentence(elapsed);
        let mut standing = run.standing();
        match &row.suite.cases[..] {
            [only] if self.cases.len() > 1 => {
                sentence.insert_str(0, &format!("{} alone ", only.name));
                // One case that passes says nothing of the problem.
                let is_accepted = |case: &OpenCase| {
                    case.outcome.as_ref().is_some_and(|one| one.verdict == Verdict::Accepted)
                };
                if standing == Standing::AsExpected && !self.cases.iter().all(is_accepted) {
                    standing = Standing::Unknown;
                }
            }
            _ => self.scores = score::lines(results, row),
        }
        self.headline = Some(Headline::new(standing, &sentence));
        self.warnings = row.solution.warnings.clone();
        if let Some(breach) = row.broken_promise() {
            self.remark(Remark::new("error", format!("{} is meant to {breach}", self.solution)));
        }
        if let Some(error) = row.scorecard().and_then(|card| card.error) {
            self.remark(Remark::new("error", format!("it cannot be scored: {error}")));
        }
        let hinted =
            row.results().find_map(|(case, outcome)| Some((case?, several_answers::hint(row, outcome)?)));
        if let Some((case, hint)) = hinted {
            let name = &row.suite.cases[case].name;
            self.update(name, version, |case| case.explanation.remarks.push(Remark::new("hint", hint)));
        }
    }

    fn explain(&mut self, run: &Run, version: u64) {
        for one in &run.diagnoses {
            self.update(&one.case, version, |case| case.explanation.add_diagnosis(&one.outcome));
        }
        for one in &run.slow_lines {
            self.update(&one.case, version, |case| case.explanation.add_hotspot(&one.hotspot));
        }
        for one in &run.sub_tests {
            self.update(&one.case, version, |case| case.explanation.add_sub_test(one));
        }
    }
}

/// The page gives a whole name, and never a path or a pattern.
pub fn problem_named(workspace: &Workspace, name: &str) -> Result<Problem> {
    ensure!(workspace.has_problem(name), "there is no problem `{name}`");
    workspace.problem(name)
}
