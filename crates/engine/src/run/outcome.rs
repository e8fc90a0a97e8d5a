//! What one solution came to on one case.

use std::sync::Arc;

use judge_base::verdict::{Ruling, Verdict};
use judge_process::Usage;
use tempfile::TempPath;

use super::Transcript;
use crate::check::{Difference, Excerpt, Location};

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub message: Option<Box<str>>,
    pub score: Option<f64>,
    /// What each run of the solver on the case took. There is none where it could not run.
    pub passes: Box<[Usage]>,
    /// Of a crash or a compile error.
    pub location: Option<Box<Location>>,
    /// Dropped from all but the first few, which are all that a report shows.
    pub evidence: Option<Arc<Evidence>>,
    pub kept: Option<Arc<Kept>>,
}

/// What the rules ask to have kept of a case.
#[derive(Debug, Default)]
pub struct Kept {
    pub output: Option<TempPath>,
    /// Those of the sought texts that were found.
    pub found: Vec<String>,
}

/// What a person needs to see the fault. Its size does not grow with the case. Of AC there is only stderr.
#[derive(Debug, Default)]
pub struct Evidence {
    pub input: Option<Excerpt>,
    /// How many passes came before the one that this is of.
    pub earlier_passes: usize,
    pub difference: Option<Difference>,
    /// The start of the output, where there is no difference to show.
    pub output: Option<Excerpt>,
    pub transcript: Option<Transcript>,
    pub stderr: String,
    /// Whether `stderr` also has what a LeetCode class printed.
    pub is_trace: bool,
}

impl Outcome {
    pub fn new(ruling: impl Into<Ruling>) -> Self {
        let Ruling { verdict, message, .. } = ruling.into();
        Self {
            verdict,
            message: message.map(Into::into),
            score: None,
            passes: [].into(),
            location: None,
            evidence: None,
            kept: None,
        }
    }

    /// The most of any pass, since the limits hold for each.
    pub fn usage(&self) -> Usage {
        self.passes.iter().fold(Usage::default(), |most, pass| Usage {
            cpu: most.cpu.max(pass.cpu),
            wall: most.wall.max(pass.wall),
            memory: most.memory.max(pass.memory),
        })
    }
}
