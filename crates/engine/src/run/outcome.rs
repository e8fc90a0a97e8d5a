//! An outcome is the result of one solution on one case.

use std::sync::Arc;

use judge_base::verdict::{Ruling, Verdict};
use judge_process::Usage;
use tempfile::TempPath;

use super::Transcript;
use crate::check::{Difference, Excerpt, Location};

/// The debug build has larger frames and its own allocator, so these crashes say nothing of the normal build.
const SHORTAGES: [&str; 6] = [
    "stack-overflow",
    "stack overflow",
    "overflowed its stack",
    "out-of-memory",
    "allocation-size-too-big",
    "StackOverflowError",
];

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub message: Option<Box<str>>,
    pub score: Option<f64>,
    /// The greatest usage of any pass, since the limits hold for each. There is none where the solver could not run.
    pub usage: Option<Usage>,
    /// The source line of a crash or a compile error.
    pub location: Option<Box<Location>>,
    /// Only the first few outcomes keep their evidence, since a report shows no more.
    pub evidence: Option<Arc<Evidence>>,
    pub kept: Option<Arc<Kept>>,
}

/// The things that the rules ask to have kept of a case.
#[derive(Debug, Default)]
pub struct Kept {
    pub output: Option<TempPath>,
    /// The sought texts that were found in judgemessage.txt.
    pub found: Vec<String>,
}

/// Evidence is what a person needs to see a fault. Its size does not grow with the case. For AC it has only stderr.
#[derive(Debug, Default)]
pub struct Evidence {
    pub input: Option<Excerpt>,
    /// This many passes came before the one that the evidence shows.
    pub earlier_passes: usize,
    pub difference: Option<Difference>,
    /// The start of the output, where there is no difference to show.
    pub output: Option<Excerpt>,
    pub transcript: Option<Transcript>,
    pub stderr: String,
    /// This is true where `stderr` also has what a LeetCode class printed.
    pub is_trace: bool,
}

impl Outcome {
    pub fn new(ruling: impl Into<Ruling>) -> Self {
        let Ruling { verdict, message, .. } = ruling.into();
        Self {
            verdict,
            message: message.map(Into::into),
            score: None,
            usage: None,
            location: None,
            evidence: None,
            kept: None,
        }
    }

    /// Tells whether this outcome of a debug build is a crash that speaks against the normal build too.
    pub fn is_fault_of_debug_build(&self) -> bool {
        let message = self.message.as_deref().unwrap_or_default();
        self.verdict == Verdict::RuntimeError && !SHORTAGES.iter().any(|sign| message.contains(sign))
    }

    pub fn usage(&self) -> Usage {
        self.usage.unwrap_or_default()
    }
}
