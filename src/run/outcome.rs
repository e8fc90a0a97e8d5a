//! What one solution came to on one case.

use std::time::Duration;

use super::Transcript;
use crate::check::{Difference, Excerpt};
use crate::process::Usage;
use crate::verdict::{Fault, Verdict};

#[derive(Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub usage: Usage,
    pub message: Option<Box<str>>,
    /// For anything but AC, until the scheduler drops what will not be shown.
    pub evidence: Option<Box<Evidence>>,
    /// For a TLE: how long other cases must have run beside it to possibly be its cause.
    pub(super) crowding_needed: Option<Duration>,
}

/// What a person needs to see the fault. Its size does not grow with the case.
#[derive(Debug)]
pub struct Evidence {
    pub input: Excerpt,
    pub difference: Option<Difference>,
    /// The start of the output, where there is no difference to show.
    pub output: Option<Excerpt>,
    pub transcript: Option<Transcript>,
    pub stderr: String,
}

impl Outcome {
    pub fn of(verdict: Verdict) -> Self {
        Self { verdict, usage: Usage::default(), message: None, evidence: None, crowding_needed: None }
    }
}

impl From<Fault> for Outcome {
    fn from(fault: Fault) -> Self {
        Self { message: Some(fault.message.into()), ..Self::of(fault.verdict) }
    }
}
