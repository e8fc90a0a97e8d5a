//! Finds the largest SIZE of a generator, where no spec gives the problem's limits.

use std::time::Duration;

use anyhow::{Context, Result};
use judge_base::cancel::{Cancel, Cancelled};
use judge_toolchain::digest;

use super::Search;
use crate::pipeline::NO_SOURCE;
use crate::run::Activity;

/// A generator that shows no limit gets this SIZE. `stress` goes up to the same.
const USUAL_SIZE: u64 = 1000;
const LEAST_TIME: Duration = Duration::from_secs(2);
const LARGEST_INPUT: usize = 16 << 20;

/// `Sample` is what the generator makes of one size.
enum Sample {
    /// The text is the digest of the generator's inputs.
    Legal(String),
    Illegal,
    /// The inputs are too large, or there was no time to make them.
    Unknown,
}

impl Search<'_> {
    /// Returns the SIZE past which the generator prints nothing new, or nothing that the validator takes.
    pub(super) fn generator_limit(&self, time: Duration) -> Result<u64> {
        self.inputs.generator.as_ref().context(NO_SOURCE)?;
        self.pipeline.events.busy(Activity::FindingLargestSize);
        let cancel = self.pipeline.cancel.within(time.max(LEAST_TIME));
        let mut legal: Vec<(u64, String)> = Vec::new();
        for size in (0..=18).flat_map(|power| [1, 2, 3, 5].map(|digit| digit * 10u64.pow(power))) {
            match (self.sample(size, &cancel)?, &legal[..]) {
                (Sample::Unknown, _) => break,
                (Sample::Illegal, [.., (last, _)]) => return self.bisect(*last, size, &cancel),
                (Sample::Illegal, []) => {}
                // Many generators have a least size, below which they print the same too.
                (Sample::Legal(digest), [.., (first @ 10.., one), (_, other)])
                    if *one == digest && *other == digest =>
                {
                    return Ok(*first);
                }
                (Sample::Legal(digest), _) => legal.push((size, digest)),
            }
        }
        let reached = legal.last().map_or(USUAL_SIZE, |(size, _)| *size);
        // With no validator, nothing says that a larger input is legal.
        let size = if self.inputs.validator.is_some() { reached } else { USUAL_SIZE };
        self.warn_of_unknown_limit(size);
        Ok(size)
    }

    /// Limits are mostly round, so round sizes are tried first, each with the size just above it.
    fn bisect(&self, mut legal: u64, mut illegal: u64, cancel: &Cancel) -> Result<u64> {
        let mut may_be_limit = true;
        while legal + 1 < illegal {
            let size = if may_be_limit { legal + 1 } else { roundest_between(legal, illegal) };
            may_be_limit = match self.sample(size, cancel)? {
                Sample::Legal(_) => {
                    legal = size;
                    !may_be_limit
                }
                Sample::Illegal => {
                    illegal = size;
                    false
                }
                Sample::Unknown => {
                    self.warn_of_unknown_limit(legal);
                    break;
                }
            };
        }
        Ok(legal)
    }

    fn sample(&self, size: u64, cancel: &Cancel) -> Result<Sample> {
        let sample = || {
            let mut texts = Vec::new();
            for seed in 1..=2 {
                let made = self.inputs.make_unvalidated(&self.inputs.random(seed, size), cancel)?;
                let Some(input) = made.ok().filter(|input| input.text.len() <= LARGEST_INPUT) else {
                    return Ok(Sample::Unknown);
                };
                if self.inputs.validate_candidate(&input, cancel)?.is_err() {
                    return Ok(Sample::Illegal);
                }
                texts.push(input.text);
            }
            anyhow::Ok(Sample::Legal(digest(texts)))
        };
        let sample = sample();
        self.pipeline.cancel.check()?;
        // A generator may refuse a size itself. With no validator, it may as well have crashed far past the limit.
        let is_refusal = |error: &anyhow::Error| !error.is::<Cancelled>() && self.inputs.validator.is_some();
        Ok(sample.unwrap_or_else(|error| if is_refusal(&error) { Sample::Illegal } else { Sample::Unknown }))
    }

    fn warn_of_unknown_limit(&self, size: u64) {
        self.pipeline.events.warn(&format!(
            "the generator shows no largest SIZE, so it gets up to {size}; \
             --max-size or an input.spec gives the problem's limit"
        ));
    }
}

/// Returns the number with the most trailing zeros that lies strictly between the two, and near their middle.
fn roundest_between(low: u64, high: u64) -> u64 {
    let middle = low.midpoint(high);
    let units = (0..=high.ilog10()).rev().map(|power| 10u64.pow(power));
    let mut rounded = units.flat_map(|unit| [middle / unit * unit, middle.div_ceil(unit) * unit]);
    rounded.find(|&size| low < size && size < high).unwrap_or(middle)
}
