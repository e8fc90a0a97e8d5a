//! Collects outcomes in any order, and releases whole suites in their own.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use judge_base::verdict::Verdict;

use super::schedule::{JudgeTask, Schedule, StopWhen};
use super::{Event, Events, Outcome, Results, Row};

/// Evidence is kept for a limited number of outcomes: per solution, per run, and in events.
const EVIDENCE_PER_SOLUTION: usize = 20;
const EVIDENCE_PER_RUN: usize = 100;
const EVIDENCE_IN_EVENTS: usize = 1000;

/// Evidence is kept in this order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Unexpected,
    Unchecked,
    Passed,
}

pub struct Collector<'a> {
    events: &'a Events,
    /// The suites that are not released yet, by their indices.
    open: BTreeMap<usize, Results>,
    released: Vec<Arc<Results>>,
    /// The cases that have evidence, by suite and solution.
    with_evidence: HashMap<(usize, usize), BTreeSet<(Interest, usize)>>,
    /// The released suites hold this much evidence: of unexpected results, and of all others.
    held: [usize; 2],
    /// The events have held this much evidence: of passes, and of all others.
    sent_with_evidence: [usize; 2],
    stop_when: StopWhen,
    /// Where cases are skipped, a result waits for the earlier ones. This counts the cases that no longer wait, by
    /// suite and solution.
    sent: HashMap<(usize, usize), usize>,
    last_recorded: Option<JudgeTask>,
}

impl<'a> Collector<'a> {
    pub fn new(plan: Vec<Results>, stop_when: StopWhen, events: &'a Events) -> Self {
        events.send(Event::Running(plan.iter().map(|results| results.suite.clone()).collect()));
        plan.iter().for_each(|results| send_known(results, stop_when, events));
        let open = plan.into_iter().enumerate().collect();
        let with_evidence = HashMap::new();
        Self {
            events,
            open,
            released: Vec::new(),
            with_evidence,
            held: [0; 2],
            sent_with_evidence: [0; 2],
            stop_when,
            sent: HashMap::new(),
            last_recorded: None,
        }
    }

    /// Stores the outcome of `task`, and returns the row that it belongs to.
    pub fn record(&mut self, task: JudgeTask, outcome: Option<Outcome>) -> Option<Row<'_>> {
        let results = self.open.get_mut(&task.suite)?;
        let JudgeTask { solution, case, .. } = task;
        self.last_recorded = Some(task);
        if let Some(mut outcome) = outcome {
            if !self.stop_when.skips_in(&results.suite) {
                let mut sent = outcome.clone();
                let count = &mut self.sent_with_evidence[usize::from(sent.verdict != Verdict::Accepted)];
                *count += usize::from(sent.evidence.is_some());
                sent.evidence.take_if(|_| *count > EVIDENCE_IN_EVENTS);
                self.events.send(Event::Result {
                    suite: results.suite.clone(),
                    solution,
                    case: Some(case),
                    outcome: sent,
                });
            }
            let interest = match outcome.verdict {
                verdict if !results.suite.solutions[solution].expectation.permits(Some(case), verdict) => {
                    Some(Interest::Unexpected)
                }
                Verdict::Unchecked => Some(Interest::Unchecked),
                Verdict::Accepted => Some(Interest::Passed),
                _ => None,
            };
            let has_room = |&interest: &Interest| {
                self.held[usize::from(interest != Interest::Unexpected)] < EVIDENCE_PER_RUN
            };
            let kept = self.with_evidence.entry((task.suite, solution)).or_default();
            match interest.filter(has_room).filter(|_| outcome.evidence.is_some()) {
                Some(interest) => drop(kept.insert((interest, case))),
                None => outcome.evidence = None,
            }
            let row = &mut results.outcomes[solution];
            row[case] = Some(outcome);
            if kept.len() > EVIDENCE_PER_SOLUTION
                && let Some(outcome) = kept.pop_last().and_then(|(_, last)| row[last].as_mut())
            {
                outcome.evidence = None;
            }
        }
        results.rows().nth(solution)
    }

    /// Releases each finished suite that has no unfinished one before it. With `even_unfinished`, releases all that
    /// are left.
    pub fn release(&mut self, schedule: &Schedule, even_unfinished: bool) {
        if let Some(JudgeTask { suite, solution, .. }) = self.last_recorded.take() {
            self.send_waiting((suite, solution), schedule, false);
        }
        while let Some((&suite, results)) =
            self.open.first_key_value().filter(|(suite, _)| even_unfinished || schedule.is_finished(**suite))
        {
            (0..results.outcomes.len())
                .for_each(|solution| self.send_waiting((suite, solution), schedule, true));
            let Some(mut results) = self.open.remove(&suite) else { break };
            for (solution, row) in results.outcomes.iter_mut().enumerate() {
                // What else was running when a solution was settled depends on timing, so it does not count.
                for (case, outcome) in row.iter_mut().enumerate() {
                    outcome.take_if(|_| !schedule.is_needed(JudgeTask { suite, solution, case }));
                }
                for (interest, _) in self.with_evidence.remove(&(suite, solution)).unwrap_or_default() {
                    self.held[usize::from(interest != Interest::Unexpected)] += 1;
                }
            }
            let results = Arc::new(results);
            self.events.send(Event::SuiteFinished(results.clone()));
            self.released.push(results);
        }
    }

    /// Sends a solution's results in order, up to the first case that is still to come unless `is_over`.
    fn send_waiting(&mut self, (suite, solution): (usize, usize), schedule: &Schedule, is_over: bool) {
        let Some(results) = self.open.get(&suite).filter(|one| self.stop_when.skips_in(&one.suite)) else {
            return;
        };
        let sent = self.sent.entry((suite, solution)).or_default();
        for (case, outcome) in results.outcomes[solution].iter().enumerate().skip(*sent) {
            match (outcome.clone(), schedule.is_needed(JudgeTask { suite, solution, case })) {
                (None, true) if !is_over => break,
                (Some(outcome), true) => {
                    self.events.send(Event::Result {
                        suite: results.suite.clone(),
                        solution,
                        case: Some(case),
                        outcome,
                    });
                }
                _ => {}
            }
            *sent = case + 1;
        }
    }

    pub fn into_released(self) -> Vec<Arc<Results>> {
        self.released
    }
}

/// Sends the results that are known before anything runs, except those that have to wait their turn.
fn send_known(results: &Results, stop_when: StopWhen, events: &Events) {
    for (solution, row) in results.rows().enumerate() {
        for (case, outcome) in
            row.results().filter(|(case, _)| case.is_none() || !stop_when.skips_in(row.suite))
        {
            events.send(Event::Result {
                suite: results.suite.clone(),
                solution,
                case,
                outcome: outcome.clone(),
            });
        }
    }
}
