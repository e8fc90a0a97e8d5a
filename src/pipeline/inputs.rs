//! Where a problem's inputs come from, and what makes one legal: input.spec, `gen.*` and `validator.*`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::{Pipeline, Prepared, Request};
use crate::cancel::Cancel;
use crate::files;
use crate::leetcode::Layout;
use crate::program::Program;
use crate::run::{Engine, Events, VALIDATOR_APPROVALS};
use crate::spec::Spec;
use crate::workspace::{Helper, Problem};

/// Once the validator has refused this many of the spec's inputs in a row, it is taken to refuse them all.
const MOST_DROPPED: u64 = 200;

/// Where a problem's spec has no signature to go by.
pub const NO_SOURCE: &str = "input.spec cannot be used, and there is no generator";

pub struct Inputs<'a> {
    pub engine: &'a Engine,
    pub spec: Option<Spec>,
    pub generator: Option<Program>,
    pub validator: Option<Program>,
}

impl Pipeline<'_> {
    /// `None` also where a class gives no signature, as when it does not compile.
    pub fn load_spec(&self, problem: &Problem) -> Result<Option<Spec>> {
        let Some(path) = &problem.spec else { return Ok(None) };
        let signature = self.signature(problem);
        self.cancel.check()?;
        let Ok(signature) = signature.inspect_err(|error| self.events.warn(&format!("{error:#}"))) else {
            return Ok(None);
        };
        Spec::load(path, signature.as_ref()).map(Some)
    }

    /// By the first of its LeetCode classes that has one. `None` where it has no class.
    pub fn signature(&self, problem: &Problem) -> Result<Option<Layout>> {
        let is_class = |(name, path): &(&str, &Path)| {
            problem.solution(name).is_ok() && problem.source(path).outline.is_some()
        };
        let (silent, mut failure) = (Events::default(), None);
        for (name, _) in problem.sources().filter(is_class) {
            let built = Pipeline { events: &silent, ..*self }
                .prepare(Request::new(problem, [name], &[])?)?
                .solution(name);
            let examples: Vec<_> =
                problem.small_inputs().iter().flat_map(|path| files::read_clean(path)).collect();
            let layout = built.map_err(|fault| anyhow!(fault.message)).and_then(|program| {
                program.interface.map(|interface| interface.layout(&examples)).transpose()
            });
            match layout
                .with_context(|| format!("input.spec takes its layout from the signature of `{name}`"))
            {
                Ok(layout) => return Ok(layout),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        failure.map_or(Ok(None), Err)
    }
}

impl<'a> Inputs<'a> {
    pub fn new(engine: &'a Engine, spec: Option<Spec>, prepared: &Prepared) -> Result<Self> {
        let (generator, validator) =
            (prepared.helper(Helper::Generator)?, prepared.helper(Helper::Validator)?);
        Ok(Self { engine, spec, generator, validator })
    }

    /// What makes the input of these arguments, as a message names it.
    pub fn origin(&self, seed: u64, size: u64) -> String {
        match self.generator {
            Some(_) => format!("`gen {seed} {size}`"),
            None => format!("seed {seed} at size {size} of input.spec"),
        }
    }

    /// From `gen.*`, which may be wrong, or else from the spec.
    pub fn generate(&self, seed: u64, size: u64, cancel: &Cancel) -> Result<Vec<u8>> {
        let Some(generator) = &self.generator else { return self.generate_by_spec(seed, size, cancel) };
        let printed =
            self.engine.generate(generator, seed, size, cancel)?.map_err(|fault| fault.of_helper("gen"))?;
        let mut clean = Vec::new();
        files::copy_clean(&printed[..], &mut clean)?;
        Ok(clean)
    }

    fn generate_by_spec(&self, seed: u64, size: u64, cancel: &Cancel) -> Result<Vec<u8>> {
        let (spec, mut reason) = (self.spec.as_ref().context(NO_SOURCE)?, String::new());
        for attempt in 0..MOST_DROPPED {
            cancel.check()?;
            // The validator may want more than the least sizes hold.
            let values = spec.random(seed ^ attempt << 48, size.saturating_add(attempt / 20), cancel);
            cancel.check()?;
            let input = spec.write(&values.map_err(|refusal| anyhow!(refusal.message))?);
            match self.ask_validator(&input, cancel)? {
                Ok(()) => return Ok(input),
                Err(refusal) => reason = refusal,
            }
        }
        bail!(
            "the validator rejects nearly all inputs of input.spec, {MOST_DROPPED} in a row; the last: {reason}"
        )
    }

    /// The inner error says who rejects `input`, and why. The guesses of a draft reject nothing.
    pub fn validate(&self, input: &[u8], cancel: &Cancel) -> Result<Result<(), String>> {
        if let Some(Err(violation)) =
            self.spec.as_ref().filter(|spec| !spec.has_guesses).map(|spec| spec.read(input))
        {
            return Ok(Err(format!("input.spec rejects the input: {violation}")));
        }
        Ok(self
            .ask_validator(input, cancel)?
            .map_err(|reason| format!("the validator rejects the input: {reason}")))
    }

    /// Passes anything where there is no validator.
    pub fn ask_validator(&self, input: &[u8], cancel: &Cancel) -> Result<Result<(), String>> {
        let Some(validator) = &self.validator else { return Ok(Ok(())) };
        let file = files::rewrite(&self.engine.worker_file("in")?, input)?;
        self.engine.validate(validator, &VALIDATOR_APPROVALS, &file, cancel)
    }
}
