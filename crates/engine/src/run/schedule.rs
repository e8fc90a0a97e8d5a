//! Decides which case runs next, and which are no longer needed.

use std::collections::{HashMap, VecDeque};

use judge_base::cancel::Cancel;

use super::{Results, Row, Suite};

#[derive(Clone, Copy, PartialEq)]
pub enum StopWhen {
    AllHaveRun,
    /// Cases that can no longer change a score are skipped, here and with the choices below.
    Scored,
    /// The first unexpected verdict ends the whole run.
    OneFails,
    /// A solution stops once it is clear whether it keeps its promises.
    Settled,
}

impl StopWhen {
    /// Returns whether a result in `suite` can be made needless by a case that comes before it and ends later.
    pub(super) fn skips_in(self, suite: &Suite) -> bool {
        self == Self::Settled || (self != Self::AllHaveRun && suite.groups.is_some())
    }
}

/// One solution on one case, given by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JudgeTask {
    pub suite: usize,
    pub solution: usize,
    pub case: usize,
}

pub struct Schedule {
    stop_when: StopWhen,
    stop: Cancel,
    queue: VecDeque<JudgeTask>,
    /// The running tasks, each with the flag that cancels it.
    running: Vec<(JudgeTask, Cancel)>,
    /// The case that settled each solution, by suite and solution.
    settled_by: HashMap<(usize, usize), usize>,
    /// The state of each solution whose cases are in groups, by suite and solution.
    scored: HashMap<(usize, usize), Scored>,
    /// The number of each suite's tasks that are queued or running.
    pending: HashMap<usize, usize>,
}

struct Scored {
    /// Says for each case whether it can no longer change the score.
    can_skip: Vec<bool>,
    /// This is true where the solution's promises need no case that its score does not.
    follows_score: bool,
}

impl Schedule {
    /// Queues a task for each outcome that `plan` lacks: the urgent cases first, and otherwise in order.
    pub fn new(plan: &[Results], stop_when: StopWhen, cancel: &Cancel) -> Self {
        let mut schedule = Self {
            stop_when,
            stop: cancel.child(),
            queue: VecDeque::new(),
            running: Vec::new(),
            settled_by: HashMap::new(),
            scored: HashMap::new(),
            pending: HashMap::new(),
        };
        for (suite, results) in plan.iter().enumerate() {
            for (solution, row) in results.rows().enumerate() {
                let lacking = (0..row.outcomes.len())
                    .filter(|&case| row.solution.program.is_ok() && row.outcomes[case].is_none());
                schedule.queue.extend(lacking.map(|case| JudgeTask { suite, solution, case }));
                row.results().for_each(|(case, _)| schedule.consider((suite, solution), case, row));
                schedule.rescore((suite, solution), row);
            }
        }
        let is_urgent = |task: &JudgeTask| plan[task.suite].suite.cases[task.case].urgent;
        schedule
            .queue
            .make_contiguous()
            .sort_by_key(|task| (!is_urgent(task), task.suite, task.case, task.solution));
        schedule.queue.iter().for_each(|task| *schedule.pending.entry(task.suite).or_default() += 1);
        schedule
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    /// Takes the next task that is needed, and returns it with the flag that cancels it.
    pub fn start_next(&mut self) -> Option<(JudgeTask, Cancel)> {
        while !self.stop.is_set() {
            let task = self.queue.pop_front()?;
            if self.is_needed(task) {
                self.running.push((task, self.stop.child()));
                return self.running.last().cloned();
            }
            self.pending.entry(task.suite).and_modify(|count| *count -= 1);
        }
        None
    }

    /// Ends `task`, and cancels the running tasks that it makes needless. `row` has its outcome, unless it was
    /// cancelled.
    pub fn finish(&mut self, task: JudgeTask, row: Row) {
        self.running.retain(|(other, _)| *other != task);
        if row.outcomes[task.case].is_some() {
            self.consider((task.suite, task.solution), Some(task.case), row);
            self.rescore((task.suite, task.solution), row);
        } else if self.stop.is_set() {
            return;
        }
        self.pending.entry(task.suite).and_modify(|count| *count -= 1);
        self.running.iter().filter(|(other, _)| !self.is_needed(*other)).for_each(|(_, cancel)| cancel.set());
    }

    fn consider(&mut self, key: (usize, usize), case: Option<usize>, row: Row) {
        let outcome = case.map_or(row.solution.program.as_ref().err(), |case| row.outcomes[case].as_ref());
        match (self.stop_when, case, outcome) {
            (StopWhen::OneFails, _, Some(outcome))
                if !row.solution.expectation.permits(case, outcome.verdict) =>
            {
                self.stop.set();
            }
            (StopWhen::Settled, Some(case), _) if row.is_settled_by(case) => {
                self.settled_by
                    .entry(key)
                    .and_modify(|earliest| *earliest = case.min(*earliest))
                    .or_insert(case);
            }
            _ => {}
        }
    }

    fn rescore(&mut self, key: (usize, usize), row: Row) {
        if self.stop_when != StopWhen::AllHaveRun
            && let Some(can_skip) = row.can_skip()
        {
            self.scored
                .insert(key, Scored { can_skip, follows_score: row.solution.expectation.follows_score() });
        }
    }

    pub fn is_needed(&self, task: JudgeTask) -> bool {
        let key = (task.suite, task.solution);
        let is_unsettled = self.settled_by.get(&key).is_none_or(|&last| task.case <= last);
        self.scored.get(&key).map_or(is_unsettled, |scored| {
            !scored.can_skip[task.case] || (is_unsettled && !scored.follows_score)
        })
    }

    pub fn is_finished(&self, suite: usize) -> bool {
        self.pending.get(&suite).is_none_or(|&count| count == 0)
    }
}
