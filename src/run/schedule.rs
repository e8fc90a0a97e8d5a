//! Running suites on all workers, and reporting them in order.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::{Engine, Outcome, Scores, Suite};
use crate::cancel::Cancel;
use crate::verdict::Verdict;

/// Evidence is kept for no more results than this, of one entrant and of a whole run.
const EVIDENCE_PER_ENTRANT: usize = 20;
const EVIDENCE_IN_ALL: usize = 100;

/// What may be left out.
#[derive(Clone, Copy, PartialEq)]
pub enum Haste {
    RunEverything,
    /// The first surprise ends the whole run.
    FailFast,
    /// An entrant stops once it has broken a promise, or has failed in all the ways it promised to.
    UntilSettled,
}

pub enum Event<'a> {
    Judged {
        problem: &'a str,
        surprising: bool,
    },
    /// Comes for each suite, in order.
    Finished(&'a Scores<'a>),
}

/// Places of a suite, an entrant and a trial.
#[derive(Clone, Copy)]
struct Slot(usize, usize, usize);

impl Engine {
    /// Once `cancel` is set, returns what was judged until then.
    pub fn run<'a>(
        &self,
        suites: &'a [Suite],
        haste: Haste,
        observe: &mut (dyn FnMut(Event) + Send),
        cancel: &Cancel,
    ) -> Vec<Scores<'a>> {
        let stop = cancel.child();
        let mut board = Board::new(suites, haste, observe);
        if haste == Haste::FailFast
            && board.scores.iter().flat_map(Scores::rows).any(|row| row.surprises().count() > 0)
        {
            stop.set();
        }
        self.expect_runs(board.queue.len());
        board.announce(false);
        let board = Mutex::new(board);
        let lock = || board.lock().unwrap_or_else(PoisonError::into_inner);
        rayon::broadcast(|_| {
            loop {
                let Some(slot @ Slot(suite, entrant, trial)) = lock().next_slot() else { break };
                let Ok(solver) = &suites[suite].entrants[entrant].program else { continue };
                let Ok(outcome) = self.judge(solver, &suites[suite].trials[trial], &stop) else { break };
                if lock().enter(slot, outcome) && haste == Haste::FailFast {
                    stop.set();
                }
            }
        });
        let mut board = board.into_inner().unwrap_or_else(PoisonError::into_inner);
        board.announce(!cancel.is_set());
        board.scores
    }
}

struct Board<'a, 'o> {
    scores: Vec<Scores<'a>>,
    haste: Haste,
    observe: &'o mut (dyn FnMut(Event) + Send),
    queue: std::vec::IntoIter<Slot>,
    /// By suite: how many slots have still to be dealt with.
    outstanding: Vec<usize>,
    /// By suite and entrant: the trials that have evidence, failures first.
    evidence: Vec<Vec<BTreeSet<(bool, usize)>>>,
    evidence_kept: usize,
    announced: usize,
}

impl<'a, 'o> Board<'a, 'o> {
    fn new(suites: &'a [Suite], haste: Haste, observe: &'o mut (dyn FnMut(Event) + Send)) -> Self {
        let (mut queue, mut outstanding) = (Vec::new(), Vec::new());
        for (place, suite) in suites.iter().enumerate() {
            let before = queue.len();
            for trial in 0..suite.trials.len() {
                let runnable =
                    (0..suite.entrants.len()).filter(|&entrant| suite.entrants[entrant].program.is_ok());
                queue.extend(runnable.map(|entrant| Slot(place, entrant, trial)));
            }
            outstanding.push(queue.len() - before);
        }
        queue.sort_by_key(|&Slot(suite, _, trial)| !suites[suite].trials[trial].urgent);
        let blank = |suite: &'a Suite| {
            let row = |_| suite.trials.iter().map(|_| None).collect();
            Scores { suite, outcomes: suite.entrants.iter().map(row).collect() }
        };
        Self {
            scores: suites.iter().map(blank).collect(),
            haste,
            observe,
            queue: queue.into_iter(),
            outstanding,
            evidence: suites.iter().map(|suite| vec![BTreeSet::new(); suite.entrants.len()]).collect(),
            evidence_kept: 0,
            announced: 0,
        }
    }

    fn next_slot(&mut self) -> Option<Slot> {
        loop {
            let slot @ Slot(suite, entrant, _) = self.queue.next()?;
            if self.haste != Haste::UntilSettled || self.settled_at(suite, entrant).is_none() {
                return Some(slot);
            }
            self.close(suite, false);
        }
    }

    /// The first trial after which the entrant need not go on.
    fn settled_at(&self, suite: usize, entrant: usize) -> Option<usize> {
        let row = self.scores[suite].rows().nth(entrant)?;
        let expectation = &row.entrant.expectation;
        let verdicts = row.results().map(|(trial, outcome)| (trial, outcome.verdict));
        let is_scoped = expectation.0.iter().any(|promise| promise.scope.is_some());
        let settles = |&(trial, verdict): &(Option<usize>, Verdict)| {
            let so_far = verdicts.clone().take_while(|(earlier, _)| *earlier <= trial);
            !expectation.permits(trial, verdict)
                || (verdict.is_failure() && !is_scoped && expectation.unmet(so_far).is_none())
        };
        verdicts.clone().find(settles)?.0
    }

    /// Returns whether the outcome was a surprise.
    fn enter(&mut self, Slot(suite, entrant, trial): Slot, mut outcome: Outcome) -> bool {
        let expectation = &self.scores[suite].suite.entrants[entrant].expectation;
        let surprising = !expectation.permits(Some(trial), outcome.verdict);
        let (row, kept) = (&mut self.scores[suite].outcomes[entrant], &mut self.evidence[suite][entrant]);
        if (surprising || outcome.verdict == Verdict::Unchecked) && self.evidence_kept < EVIDENCE_IN_ALL {
            kept.insert((!surprising, trial));
        } else {
            outcome.evidence = None;
        }
        row[trial] = Some(outcome);
        if kept.len() > EVIDENCE_PER_ENTRANT
            && let Some(outcome) = kept.pop_last().and_then(|(_, last)| row[last].as_mut())
        {
            outcome.evidence = None;
        }
        self.close(suite, surprising);
        surprising
    }

    fn close(&mut self, suite: usize, surprising: bool) {
        self.outstanding[suite] -= 1;
        (self.observe)(Event::Judged { problem: &self.scores[suite].suite.problem, surprising });
        self.announce(false);
    }

    fn announce(&mut self, even_unfinished: bool) {
        while self.outstanding.get(self.announced).is_some_and(|&left| left == 0 || even_unfinished) {
            let suite = self.announced;
            for entrant in 0..self.scores[suite].outcomes.len() {
                // What else was under way when it was settled depends on timing, so it does not count.
                if let Some(last) =
                    (self.haste == Haste::UntilSettled).then(|| self.settled_at(suite, entrant)).flatten()
                {
                    self.scores[suite].outcomes[entrant][last + 1..].fill_with(|| None);
                }
                self.evidence_kept +=
                    self.evidence[suite][entrant].iter().filter(|(unchecked, _)| !unchecked).count();
            }
            (self.observe)(Event::Finished(&self.scores[suite]));
            self.announced += 1;
        }
    }
}
