//! Decides when a TLE is run again alone. Cases that run at once slow each other, and that must not fail a solution.

use std::sync::{Mutex, PoisonError};

use judge_base::cancel::Cancelled;
use judge_base::limits::Limits;
use judge_base::verdict::Verdict;

use super::Outcome;

/// Beside other cases, a solver may run this many times its time limit.
pub const OVERTIME: f64 = 1.35;

/// Remembers what running alone has shown of one solution's TLEs.
#[derive(Default)]
pub struct Reruns(Mutex<Findings>);

#[derive(Clone, Copy, Default, PartialEq)]
enum Findings {
    #[default]
    NoRerunYet,
    /// Each rerun was a TLE again.
    AllConfirmed,
    OneOverturned,
}

impl Reruns {
    /// Runs a `doubtful` TLE again, unless it used all its overtime and the solution is known to be too slow anyway.
    pub fn settle(
        &self,
        mut doubtful: Outcome,
        limits: &Limits,
        rerun: impl FnOnce() -> Result<Outcome, Cancelled>,
    ) -> Result<Outcome, Cancelled> {
        // The lock is held during the rerun, so that other workers wait for what it shows.
        let mut findings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *findings == Findings::AllConfirmed && doubtful.usage().cpu >= limits.time.mul_f64(OVERTIME) {
            let message = doubtful.message.unwrap_or_default();
            doubtful.message = Some(format!("{message}; timed beside other cases").into());
            return Ok(doubtful);
        }
        let outcome = rerun()?;
        let is_confirmed = outcome.verdict == Verdict::TimeLimit && *findings != Findings::OneOverturned;
        *findings = if is_confirmed { Findings::AllConfirmed } else { Findings::OneOverturned };
        Ok(outcome)
    }
}
