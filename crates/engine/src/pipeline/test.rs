//! Carries out `judge test`, and remembers how each problem fared.

use std::sync::Arc;

use anyhow::Result;
use judge_base::verdict::Verdict;
use judge_toolchain::Profile;

use super::records::Records;
use super::{Pipeline, Prepared, Request};
use crate::run::{Baseline, Event, Results, Run, StopWhen, Suite};
use crate::workspace::{History, Sources};

/// Diagnoses are few, since each costs a build.
const MOST_DIAGNOSES: usize = 3;

#[derive(Clone, Copy)]
pub struct TestOptions {
    pub stop_when: StopWhen,
    /// If this is set, the line of a crash or a TLE is looked for, and so is a failing sub-test.
    pub diagnose: bool,
}

impl Pipeline<'_> {
    pub fn test(&self, requests: Vec<Request>, options: TestOptions) -> Result<Arc<Run>> {
        self.events
            .send(Event::Started { problems: requests.iter().map(|request| request.name.clone()).collect() });
        let mut problems: Vec<_> = self
            .prepare_all(requests)?
            .into_iter()
            .map(|prepared| self.load_records(prepared))
            .collect::<Result<_>>()?;
        let plan = problems.iter_mut().map(|problem| self.plan(problem)).collect::<Result<_>>()?;
        let mut run = Run {
            suites: self.engine.run(plan, options.stop_when, self.events, self.cancel)?,
            ..Run::default()
        };
        let saved = problems
            .iter_mut()
            .zip(&run.suites)
            .try_for_each(|(problem, results)| self.save_history(problem, results));
        if let Err(error) = saved {
            self.events.warn(&format!("--failed and `judge list` will not know of this run: {error:#}"));
        }
        for (problem, results) in problems.iter().zip(&run.suites) {
            if let Some(Err(error)) = problem.records.as_ref().map(|records| records.add(results)) {
                self.events.warn(&format!("the scores of this run are not kept: {error:#}"));
            }
        }
        let rows = problems
            .iter()
            .zip(&run.suites)
            .flat_map(|(problem, results)| results.rows().map(move |row| (problem, row)));
        // An interrupt here ends only the diagnosis: the verdicts are in.
        let rows = rows.filter(|_| options.diagnose);
        let diagnoses = rows.clone().map_while(|(problem, row)| self.diagnose(&problem.prepared, row).ok());
        run.diagnoses = diagnoses.flatten().take(MOST_DIAGNOSES).collect();
        let slow_lines = rows.clone().map_while(|(problem, row)| self.slow_line(&problem.prepared, row).ok());
        run.slow_lines = slow_lines.flatten().take(MOST_DIAGNOSES).collect();
        let failures = rows.flat_map(|(problem, row)| {
            row.unexpected().take(MOST_DIAGNOSES).map(move |failure| (problem, row, failure))
        });
        run.sub_tests = failures
            .take(MOST_DIAGNOSES)
            .filter_map(|(problem, row, (case, outcome))| {
                self.failing_sub_test(&problem.prepared.request, row, case?, outcome)
            })
            .collect();
        let run = Arc::new(run);
        self.events.send(Event::Finished(run.clone()));
        self.cancel.check()?;
        Ok(run)
    }

    fn plan(&self, problem: &mut Tested) -> Result<Results> {
        let mut results = Results::blank(problem.take_suite().into());
        if let Some(history) = &mut problem.history {
            self.repeat_debug_findings(&problem.prepared, history, &mut results)?;
        }
        Ok(results)
    }

    fn load_records(&self, mut prepared: Prepared) -> Result<Tested> {
        let history = prepared.request.problem.as_ref().map(|problem| History::load(self.workspace, problem));
        let (records, baseline) = Records::open(&prepared.request)?.unzip();
        let records = records.filter(|_| Records::is_comparable(&prepared.request));
        if records.is_some() {
            prepared.request.rules.keeps_outputs = Some(self.engine.scratch()?.into());
        }
        Ok(Tested { prepared, history, records, baseline: baseline.map(Arc::new) })
    }

    fn save_history(&self, Tested { prepared, history, .. }: &mut Tested, results: &Results) -> Result<()> {
        let request = &prepared.request;
        let Some(problem) = &request.problem else { return Ok(()) };
        let Some(history) = history else { return Ok(()) };
        for row in results.rows() {
            for (case, outcome) in row.results() {
                let failed = !row.solution.expectation.permits(case, outcome.verdict);
                // What could not be built has failed on every case.
                let cases = case.map_or(&row.suite.cases[..], |index| &row.suite.cases[index..=index]);
                cases.iter().for_each(|case| history.record_case(&row.solution.name, &case.name, failed));
            }
            // A pass on some of the cases says nothing of the others.
            let is_complete = request.has_every_case && row.outcomes.iter().all(Option::is_some);
            let verdict = row.verdict().filter(|&verdict| {
                is_complete || ![Verdict::Accepted, Verdict::Unchecked].contains(&verdict)
            });
            let Some(verdict) = verdict.filter(|_| row.solution.name == "main") else { continue };
            let has = |wanted| row.results().any(|(_, outcome)| outcome.verdict == wanted);
            let is_only_slow = row.unexpected().all(|(_, outcome)| outcome.verdict == Verdict::TimeLimit)
                && has(Verdict::TimeLimit)
                && has(Verdict::Accepted);
            if let (true, Profile::Normal, Ok(program)) =
                (is_only_slow, request.profile, &row.solution.program)
            {
                self.keep_as_predecessor(problem, program);
            }
            let sources = || {
                Sources::of(self.workspace, problem, prepared.sources_of_verdict("main"), prepared.started)
            };
            let crash = row.unexpected().find(|(_, outcome)| outcome.verdict == Verdict::RuntimeError);
            if request.profile == Profile::Normal {
                history.record_verdict(problem, verdict, sources(), prepared.started);
            } else if let Some((Some(case), outcome)) = crash {
                history.record_finding(problem, outcome.verdict, &row.suite.cases[case].files(), sources());
            }
        }
        history.save()
    }
}

struct Tested {
    prepared: Prepared,
    history: Option<History>,
    records: Option<Records>,
    baseline: Option<Arc<Baseline>>,
}

impl Tested {
    /// Returns the suite, in which the cases that failed last time run first.
    fn take_suite(&mut self) -> Suite {
        let mut suite = Suite { baseline: self.baseline.clone(), ..self.prepared.take_suite() };
        let Some(history) = &self.history else { return suite };
        for case in &mut suite.cases {
            case.urgent = suite.solutions.iter().any(|one| history.has_failed(&one.name, &case.name));
            case.answer_source = history.answer_source(&case.name, case.answer.as_deref()).map(Into::into);
        }
        suite
    }
}
