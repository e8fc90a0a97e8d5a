//! Infers the structure of a failing input, where no spec gives it.

use judge_base::files;
use judge_inputs::spec::{Fit, Spec};
use rayon::prelude::*;

use super::Search;
use super::strategies::SMALL;
use crate::pipeline::Candidate;
use crate::workspace::{CaseFiles, cases};

/// This many small inputs from the generator show how low each value goes.
const GENERATED: u64 = 24;
const MOST_CASES: usize = 50;
const LARGEST_EXAMPLE: usize = 64 << 10;
const LARGEST_FINDING: usize = 16 << 20;

impl Search<'_> {
    /// Returns a spec that the finding, the problem's cases and small inputs of its generator all meet.
    pub(super) fn infer(&self, finding: &Candidate) -> Option<Spec> {
        (finding.text.len() <= LARGEST_FINDING).then_some(())?;
        let generate = |round| {
            let proposal = self.inputs.random(round, 1 + round * round * SMALL / GENERATED.pow(2));
            Some(self.inputs.make_unvalidated(&proposal, self.pipeline.cancel).ok()?.ok()?.text)
        };
        let mut examples: Vec<Vec<u8>> = self
            .pipeline
            .engine
            .pool
            .install(|| (0..GENERATED).into_par_iter().filter_map(generate).collect());
        let generated = examples.len();
        let is_small =
            |case: &CaseFiles| case.input.metadata().is_ok_and(|file| file.len() <= LARGEST_EXAMPLE as u64);
        let cases = cases::find(&self.problem.cases, &|_| {}).ok()?.into_iter().filter(is_small);
        examples.extend(cases.take(MOST_CASES).flat_map(|case| files::read_clean(&case.input)));
        let interface = self.solver.program.interface.as_ref();
        let signature = interface.map(|interface| interface.signature(&examples)).transpose().ok()?;
        let fit = if self.inputs.validator.is_some() { Fit::Loose } else { Fit::Tight };
        // A case in another form would leave no layout that fits all.
        [examples.len(), generated].into_iter().find_map(|count| {
            let small = examples[..count].iter().filter(|example| example.len() <= LARGEST_EXAMPLE);
            let all = Vec::from_iter([&finding.text].into_iter().chain(small).map(Vec::as_slice));
            Spec::infer(&all, signature.as_ref(), fit)
        })
    }
}
