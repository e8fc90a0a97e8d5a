//! Searches for a legal input on which a solver fails.
//!
//! A strategy lists proposals. The search makes a candidate of each, and `evaluate` observes the solver on it.
//! A failure is then shrunk and saved. `probe` and `stress` differ only in their strategies and their `SearchPolicy`.

mod brute;
mod contradiction;
mod doubts;
mod evaluate;
mod explore;
mod forks;
mod generator_limit;
mod growth;
mod infer;
mod jury;
mod offers;
mod parallel;
pub mod probe;
mod save;
mod script;
mod set_up;
mod shrink;
mod strategies;
pub mod stress;

pub use growth::{Growth, Point, Trend};
pub use offers::Offer;
pub use save::{Doubt, Saved};
pub use set_up::Subject;

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use judge_base::cancel::Cancelled;
use judge_base::verdict::Verdict;
use judge_inputs::spec::{Constants, Reach};
use judge_process::{ForkServers, Usage};
use judge_toolchain::{Pause, digest};

use crate::pipeline::{Candidate, Inputs, Maker, Pipeline, Prepared, Proposal};
use crate::run::{Activity, Outcome};
use crate::workspace::Problem;
use brute::{Brute, TooMuchForBrute};
use contradiction::Contradiction;
use doubts::Signs;
use evaluate::Solver;
use parallel::first_hit;
use strategies::Strategy;

/// An input that is begun just before a deadline still gets this long to be made.
const LEAST_TIME_TO_MAKE: Duration = Duration::from_secs(3);
/// A generator that is wrong is mostly wrong from the start, so a strict search validates only this many inputs
/// beforehand. An input that fails is always validated.
const VALIDATED_BEFOREHAND: usize = 40;

struct SearchPolicy {
    /// `is_strict` says whether a fault of the generator, the brute or the checker ends the search. Otherwise it costs
    /// one input.
    is_strict: bool,
    /// `needs_no_brute` says whether the search also uses the debug build, and all else that can tell against a solver
    /// where no answer is known.
    needs_no_brute: bool,
    /// `skips_repeats` says whether an input that comes up a second time is passed over.
    skips_repeats: bool,
    /// `brute_time` is the time that the brute gets for an input, in place of its usual limit.
    brute_time: Option<Duration>,
}

struct Search<'a> {
    pipeline: Pipeline<'a>,
    problem: &'a Problem,
    solution: &'a str,
    policy: SearchPolicy,
    prepared: Prepared,
    inputs: Inputs<'a>,
    solver: Solver<'a>,
    debug_build: Option<Solver<'a>>,
    brute: Option<Brute<'a>>,
    /// `predecessor` is the last solver that was only too slow, where there is no brute.
    predecessor: Option<Brute<'a>>,
    contradictions: Vec<Contradiction>,
    /// `constants` are those of the solver and the statement, and `markers` the numbers that only the solver has.
    constants: Arc<Constants>,
    markers: Vec<i128>,
    tally: Mutex<Tally>,
    /// `fork_servers` are given up once a fork has shown a failure that no ordinary run does.
    fork_servers: Mutex<Option<Arc<ForkServers>>>,
    _pause: Pause,
}

/// `Observation` is what the solver did with one input.
pub struct Observation {
    pub outcome: Outcome,
    /// `answer` is the brute's answer, if it was asked and had one.
    pub answer: Option<Vec<u8>>,
    pub is_of_debug_build: bool,
    /// `output` is what the solver printed, where it ran cleanly and nothing has checked that.
    output: Option<Vec<u8>>,
    contradiction: Option<Contradiction>,
}

impl Observation {
    fn of(outcome: Outcome) -> Self {
        Self { outcome, answer: None, is_of_debug_build: false, output: None, contradiction: None }
    }

    /// Tells whether the failure shows only beside a second run, so that `judge test` cannot repeat it.
    pub fn is_contradiction(&self) -> bool {
        self.contradiction.is_some()
    }
}

/// `Finding` is a legal input on which the solver fails.
pub struct Finding {
    pub input: Candidate,
    pub observation: Observation,
}

impl Finding {
    pub fn verdict(&self) -> Verdict {
        self.observation.outcome.verdict
    }
}

/// `Tally` is what a search has tried.
#[derive(Clone, Default)]
pub struct Tally {
    pub inputs: usize,
    /// `checked` counts the inputs on which a brute, a checker or an interactor judged the answer.
    pub checked: usize,
    /// `in_debug_build` counts the inputs that the debug build ran to their end.
    pub in_debug_build: usize,
    pub largest_size: u64,
    /// `reach` holds the least and the greatest value that each name of the spec has had.
    reach: Reach,
    /// `worst` holds the most time and memory that one run took.
    pub worst: Usage,
    /// `slowest` is the shape that took the most time.
    pub slowest: String,
    signs: Signs,
    /// `dropped` counts the proposals of which no legal input came, and `refusal` says why the last one did not.
    dropped: usize,
    refusal: String,
    /// `passed` holds the texts that have passed, by their digests, where repeats are skipped.
    passed: HashSet<String>,
    /// `warnings` holds the warnings that have been given, so that none is given twice.
    warnings: HashSet<&'static str>,
}

impl Tally {
    fn note_usage(&mut self, input: &Candidate, usage: Usage) {
        self.worst.memory = self.worst.memory.max(usage.memory);
        if let Some(origin) = input.origin.as_ref().filter(|_| usage.cpu > self.worst.cpu) {
            self.worst.cpu = usage.cpu;
            self.slowest = origin.shape_name().into();
        }
    }
}

/// `Hit` says why a run through proposals ended early.
enum Hit {
    Finding(Box<Finding>),
    TooMuchForBrute(TooMuchForBrute),
}

impl Search<'_> {
    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn warn_once(&self, subject: &'static str, message: &str) {
        if self.tally().warnings.insert(subject) {
            self.pipeline.events.warn(message);
        }
    }

    /// Tries `proposals` on all workers until the deadline, and the first of them in any case.
    /// Returns the earliest finding with its index, which does not depend on the number of workers.
    fn first_finding(
        &self,
        proposals: impl Strategy,
        deadline: Option<Instant>,
    ) -> Result<Option<(usize, Finding)>> {
        let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        let done = Mutex::new(HashSet::new());
        let done = || done.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let left = proposals.clone().enumerate().filter(|(index, _)| !done().contains(index));
            let in_time = left.take_while(|(index, _)| *index == 0 || has_time());
            let hit = self.with_forks(|| {
                first_hit(self.pipeline.engine, in_time, |(index, proposal)| {
                    let hit = self.try_proposal(&proposal, index, deadline)?;
                    done().extend(hit.is_none().then_some(index));
                    Ok(hit.map(|hit| (index, hit)))
                })
            })?;
            match hit {
                None => return Ok(None),
                Some((index, Hit::Finding(finding))) => match self.confirm(*finding, index)? {
                    Some(finding) => return Ok(Some((index, finding))),
                    None => drop(done().insert(index)),
                },
                // The ceiling moves only here, with all workers at rest, so that timing decides nothing.
                Some((_, Hit::TooMuchForBrute(too_much))) => self.lower_brute_ceiling(&too_much),
            }
        }
    }

    fn try_proposal(
        &self,
        proposal: &Proposal,
        index: usize,
        deadline: Option<Instant>,
    ) -> Result<Option<Hit>> {
        let Some(input) = self.make(proposal, deadline)? else { return Ok(None) };
        let key = self.policy.skips_repeats.then(|| digest(&input.text));
        if key.as_ref().is_some_and(|key| self.tally().passed.contains(key)) {
            return Ok(None);
        }
        self.announce(&input);
        let observed = self.evaluate(&input, index);
        let has_passed = observed.as_ref().is_ok_and(|seen| !seen.outcome.verdict.is_failure());
        if self.blames_generator(proposal)
            && (index < VALIDATED_BEFOREHAND || !has_passed)
            && let Err(reason) = self.validate(&input).with_context(|| format!("on {proposal}"))?
        {
            bail!("on {proposal}: the generator is at fault: {reason}");
        }
        match observed {
            Ok(_) if has_passed => {
                self.tally().passed.extend(key);
                Ok(None)
            }
            Ok(observation) => Ok(Some(Hit::Finding(Finding { input, observation }.into()))),
            Err(error) => match error.downcast() {
                Ok(too_much) => Ok(Some(Hit::TooMuchForBrute(too_much))),
                Err(error) => Err(error.context(format!("on {proposal}"))),
            },
        }
    }

    fn blames_generator(&self, proposal: &Proposal) -> bool {
        self.policy.is_strict && proposal.is_for_generator()
    }

    fn validate(&self, input: &Candidate) -> Result<Result<(), String>> {
        self.inputs.validate_candidate(input, self.pipeline.cancel)
    }

    /// Returns `None` where nothing legal comes of `proposal`, or the time runs out first.
    fn make(&self, proposal: &Proposal, deadline: Option<Instant>) -> Result<Option<Candidate>> {
        let left = deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
        let cancel = self.pipeline.cancel.within(left.max(LEAST_TIME_TO_MAKE));
        let made = if self.blames_generator(proposal) {
            self.inputs.make_unvalidated(proposal, &cancel)
        } else {
            self.inputs.make(proposal, &cancel)
        };
        self.pipeline.cancel.check()?;
        match made {
            Ok(Ok(input)) => {
                if let Some(cut) = input.origin.as_ref().filter(|origin| origin.size < proposal.size) {
                    let limit = judge_inputs::spec::TOO_LARGE;
                    let advice = "is a limit missing from input.spec?";
                    self.warn_once("cut", &format!("inputs are cut to size {}: {limit}; {advice}", cut.size));
                }
                Ok(Some(input))
            }
            // Many inputs allow no small change.
            Ok(Err(_)) if matches!(proposal.maker, Maker::Mutant { .. }) => Ok(None),
            Ok(Err(refusal)) => self.count_dropped(refusal).map(|()| None),
            Err(error) if error.is::<Cancelled>() => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn count_dropped(&self, refusal: String) -> Result<()> {
        let mut tally = self.tally();
        tally.dropped += 1;
        ensure!(
            !self.policy.is_strict || tally.dropped < 3 + 4 * tally.inputs,
            "nearly all inputs of input.spec are dropped; of the last, {refusal}"
        );
        tally.refusal = refusal;
        Ok(())
    }

    /// Says so where more than a few proposals came to nothing.
    fn warn_of_dropped(&self) {
        let Tally { inputs, dropped, refusal, .. } = &*self.tally();
        if *dropped > inputs / 4 {
            let all = inputs + dropped;
            self.pipeline
                .events
                .warn(&format!("{dropped} of {all} inputs were dropped; of the last, {refusal}"));
        }
    }

    fn announce(&self, input: &Candidate) {
        let number = self.tally().inputs + 1;
        let (shape, sizes) = self.describe(input);
        self.pipeline.events.busy(Activity::Trying { number, shape, sizes });
    }

    /// Returns the shape of a generated input, and its sizes, such as `n = 200000`.
    fn describe(&self, input: &Candidate) -> (String, String) {
        let Some(origin) = &input.origin else { return Default::default() };
        let sizes = match (&self.inputs.spec, &input.values) {
            (Some(spec), Some(values)) if !origin.is_for_generator() => spec.describe(values),
            _ => origin.to_string(),
        };
        (origin.shape_name().into(), sizes)
    }
}
