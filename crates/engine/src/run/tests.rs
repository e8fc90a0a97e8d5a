//! Tests scheduling and ordering, with made-up outcomes in place of programs.

use std::sync::Arc;

use judge_base::verdict::Verdict::{Accepted, CompileError, RuntimeError, TimeLimit, WrongAnswer};

use super::order::Collector;
use super::schedule::{JudgeTask, Schedule};
use super::*;
use crate::check::Comparison;
use crate::workspace::CaseFiles;

/// Returns a suite of one solution that is meant to get `meant`.
pub fn suite(problem: &str, cases: usize, meant: Verdict) -> Suite {
    let rules = Arc::new(Rules::plain(Limits::DEFAULT, Comparison::default()));
    let case = |number: usize| {
        Case::new(CaseFiles { name: number.to_string(), input: "".into(), answer: None }, rules.clone())
    };
    let program = Ok(Program::default());
    let expectation = Expectation::to_get(meant, true);
    let solution = Solution { name: "main".into(), program, warnings: String::new(), expectation };
    Suite {
        problem: problem.into(),
        solutions: vec![solution],
        cases: (0..cases).map(case).collect(),
        ..Suite::default()
    }
}

struct Workers<'a> {
    schedule: Schedule,
    collector: Collector<'a>,
}

impl<'a> Workers<'a> {
    fn new(suites: Vec<Suite>, stop_when: StopWhen, events: &'a Events) -> Self {
        let plan: Vec<_> = suites.into_iter().map(|suite| Results::blank(suite.into())).collect();
        let schedule = Schedule::new(&plan, stop_when, &Cancel::default());
        Self { schedule, collector: Collector::new(plan, stop_when, events) }
    }

    fn start(&mut self, count: usize) -> Vec<(JudgeTask, Cancel)> {
        std::iter::from_fn(|| self.schedule.start_next()).take(count).collect()
    }

    fn finish(&mut self, task: JudgeTask, verdict: Option<Verdict>) {
        let outcome =
            verdict.map(|verdict| Outcome { evidence: Some(Arc::default()), ..Outcome::new(verdict) });
        self.schedule.finish(task, self.collector.record(task, outcome).unwrap());
        self.collector.release(&self.schedule, false);
    }
}

#[test]
fn urgent_cases_start_first_and_suites_end_in_order() {
    let (events, received) = Events::channel();
    let mut second = suite("b", 2, Accepted);
    second.cases[1].urgent = true;
    let mut workers = Workers::new(vec![suite("a", 1, Accepted), second], StopWhen::AllHaveRun, &events);
    let tasks: Vec<JudgeTask> = workers.start(9).into_iter().map(|(task, _)| task).collect();
    assert_eq!(
        tasks.iter().map(|task| (task.suite, task.case)).collect::<Vec<_>>(),
        [(1, 1), (0, 0), (1, 0)]
    );
    [0, 2, 1].into_iter().for_each(|index| workers.finish(tasks[index], Some(Accepted)));
    let told = received.try_iter().filter_map(|event| match event {
        Event::Result { suite, .. } => Some(suite.problem.clone()),
        Event::SuiteFinished(results) => Some(results.suite.problem.to_uppercase()),
        _ => None,
    });
    assert_eq!(told.collect::<String>(), "bbaAB");
}

#[test]
fn only_an_unexpected_verdict_stops_a_run_that_fails_fast() {
    let events = Events::default();
    let mut workers = Workers::new(vec![suite("a", 9, TimeLimit)], StopWhen::OneFails, &events);
    let started = workers.start(3);
    workers.finish(started[0].0, Some(TimeLimit));
    assert!(!started[2].1.is_set());
    workers.finish(started[1].0, Some(WrongAnswer));
    assert!(started[2].1.is_set() && workers.start(1).is_empty());

    let mut broken = suite("a", 1, Accepted);
    broken.solutions[0].program = Err(Outcome::new(CompileError));
    assert!(
        Workers::new(vec![suite("b", 1, Accepted), broken], StopWhen::OneFails, &events).start(1).is_empty()
    );
}

#[test]
fn a_settled_solution_has_the_same_results_whatever_finishes_first() {
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2]] {
        let events = Events::default();
        let mut workers = Workers::new(vec![suite("a", 5, Accepted)], StopWhen::Settled, &events);
        let started = workers.start(3);
        for index in order {
            let (task, cancel) = &started[index];
            workers.finish(
                *task,
                Some([Accepted, WrongAnswer, RuntimeError][index]).filter(|_| !cancel.is_set()),
            );
        }
        assert!(workers.start(1).is_empty());
        workers.collector.release(&workers.schedule, false);
        let results = workers.collector.into_released().remove(0);
        let verdicts: Vec<_> = results.outcomes[0].iter().flatten().map(|outcome| outcome.verdict).collect();
        assert_eq!(verdicts, [Accepted, WrongAnswer], "{order:?}");
    }
}

#[test]
fn evidence_is_kept_for_the_first_failures() {
    let events = Events::default();
    let mut workers = Workers::new(vec![suite("a", 60, Accepted)], StopWhen::AllHaveRun, &events);
    for (task, _) in workers.start(60).into_iter().rev() {
        workers.finish(task, Some(if task.case < 30 { Accepted } else { WrongAnswer }));
    }
    let results = workers.collector.into_released().remove(0);
    let kept = (0..60).filter(|&case| results.outcomes[0][case].as_ref().unwrap().evidence.is_some());
    assert_eq!(kept.collect::<Vec<_>>(), Vec::from_iter(30..50));
}

#[test]
fn a_row_stands_as_its_promise_is_kept() {
    for (meant, verdicts, standing) in [
        (Accepted, [Accepted, Verdict::Unchecked], Standing::AsExpected),
        (Accepted, [Verdict::Unchecked, Verdict::Unchecked], Standing::Unknown),
        (Accepted, [WrongAnswer, Verdict::JudgeError], Standing::JudgeError),
        (TimeLimit, [Accepted, TimeLimit], Standing::AsExpected),
        (TimeLimit, [Accepted, Accepted], Standing::Failed),
        (TimeLimit, [WrongAnswer, TimeLimit], Standing::Failed),
    ] {
        let outcomes = vec![verdicts.map(|verdict| Some(Outcome::new(verdict))).into()];
        let results = Results { suite: suite("a", 2, meant).into(), outcomes };
        assert_eq!(results.rows().next().unwrap().standing(), standing, "{verdicts:?}");
    }
}
