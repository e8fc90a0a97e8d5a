//! Asks the brute for answers, on the inputs that are within its reach.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use judge_base::cancel::Cancel;
use judge_base::limits::Limits;
use judge_base::verdict::{Fault, Verdict};

use super::Search;
use super::strategies::SMALL;
use crate::pipeline::{Candidate, CheckedBrute, Proposal};
use crate::run::{Engine, Rules};

pub struct Brute<'a> {
    engine: &'a Engine,
    pub checked: CheckedBrute,
    limits: Limits,
    /// `ceiling` holds the inputs that were too much for the brute. It gets no other that is as large as one of these.
    ceiling: Mutex<Vec<Extent>>,
}

/// `Extent` says how large an input is. No measure does alone: few large numbers are short, and so are many small ones.
#[derive(Clone, Copy, Debug)]
struct Extent {
    size: u64,
    bytes: usize,
    longest_token: usize,
}

impl Extent {
    fn of(input: &Candidate) -> Self {
        let size = input.origin.as_ref().map_or(u64::MAX, |origin| origin.size);
        let longest_token = input.text.split(u8::is_ascii_whitespace).map(<[u8]>::len).max().unwrap_or(0);
        Self { size, bytes: input.text.len(), longest_token }
    }
}

/// `TooMuchForBrute` is the error of an evaluation that can be made again without the brute.
#[derive(Debug)]
pub struct TooMuchForBrute {
    extent: Extent,
    fault: Fault,
    is_pack: bool,
}

impl fmt::Display for TooMuchForBrute {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the input is too much for the brute: {}", self.fault)
    }
}

impl std::error::Error for TooMuchForBrute {}

impl<'a> Brute<'a> {
    pub fn new(engine: &'a Engine, checked: CheckedBrute, rules: &Rules, time: Option<Duration>) -> Self {
        let usual = rules.limits.for_reference();
        let limits = Limits { time: time.unwrap_or(usual.time), output: rules.limits.output, ..usual };
        Self { engine, checked, limits, ceiling: Mutex::default() }
    }

    fn ceiling(&self) -> MutexGuard<'_, Vec<Extent>> {
        self.ceiling.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells whether some input of this size or a smaller one was too much for it.
    pub fn has_failed_by(&self, size: u64) -> bool {
        self.ceiling().iter().any(|extent| extent.size <= size)
    }

    fn can_take(&self, input: Extent) -> bool {
        let is_below = |extent: &Extent| {
            input.size < extent.size
                || input.bytes < extent.bytes
                || input.longest_token < extent.longest_token
        };
        self.ceiling().iter().all(is_below)
    }

    /// Returns the answer, or `None` where there is none to be had. The ceiling then comes down at once.
    pub fn try_answer(&self, input: &Candidate, cancel: &Cancel) -> Option<Vec<u8>> {
        let extent = Some(Extent::of(input)).filter(|&extent| self.can_take(extent))?;
        self.run(&input.text, cancel).ok()?.inspect_err(|_| self.ceiling().push(extent)).ok()
    }

    fn run(&self, input: &[u8], cancel: &Cancel) -> Result<Result<Vec<u8>, Fault>> {
        let input = self.engine.scratch_file(input)?;
        let mut answer = Vec::new();
        let ended = self.engine.produce(
            &self.checked.program,
            &self.limits,
            (Some(&input.file), &mut answer),
            cancel,
        )?;
        Ok(ended.map(|()| answer))
    }
}

impl Search<'_> {
    /// Returns the brute's answer, or `None` where there is no brute or the input is above its ceiling.
    pub(super) fn answer(&self, input: &Candidate, cancel: &Cancel) -> Result<Option<Vec<u8>>> {
        let extent = Extent::of(input);
        let Some(brute) = self.brute.as_ref().filter(|brute| brute.can_take(extent)) else { return Ok(None) };
        brute.run(&input.text, cancel)?.map(Some).map_err(|fault| {
            let is_limit = [Verdict::TimeLimit, Verdict::MemoryLimit].contains(&fault.verdict);
            let is_pack = input.origin.as_ref().is_some_and(Proposal::is_pack);
            if self.policy.is_strict && !(is_limit && (extent.size > SMALL || is_pack)) {
                fault.of_helper(&self.problem.reference)
            } else {
                TooMuchForBrute { extent, fault, is_pack }.into()
            }
        })
    }

    pub(super) fn lower_brute_ceiling(&self, TooMuchForBrute { extent, fault, is_pack }: &TooMuchForBrute) {
        self.brute.iter().for_each(|brute| brute.ceiling().push(*extent));
        let size = extent.size;
        let rest = "from there on, answers are not checked";
        if fault.verdict == Verdict::RuntimeError {
            self.warn_once("brute", &format!("the brute crashes at size {size}: {fault}\n{rest}"));
        } else if self.policy.is_strict && *is_pack {
            self.warn_once(
                "packs",
                "the brute goes past its limits on many sub-tests at once; such inputs are not checked",
            );
        } else if self.policy.is_strict {
            self.warn_once("brute", &format!("the brute goes past its limits at size {size}; {rest}"));
        }
    }
}
