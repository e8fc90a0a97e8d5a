//! A problem's inputs come from input.spec or `gen.*`. The spec and `validator.*` say which are legal.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use judge_base::cancel::Cancel;
use judge_base::files::{self, About};
use judge_base::limits::{MIB, Size};
use judge_inputs::leetcode::Signature;
use judge_inputs::spec::Spec;
use judge_toolchain::Program;

use super::{Pipeline, Prepared, Request};
use crate::run::{Engine, Events, VALIDATOR_APPROVALS};
use crate::workspace::{CaseFiles, Helper, Problem, cases};

/// This is the error where a problem's only source of inputs is a spec that has no signature to go by.
pub const NO_SOURCE: &str = "input.spec cannot be used, and there is no generator";

/// A spec and a search hold an input in memory, so they take none that is larger than this.
pub const LARGEST_HELD: Size = Size(64 * MIB);

/// Reads a case's input. Returns `None` if it is too large to hold.
pub fn read_held(case: &CaseFiles) -> Result<Option<Vec<u8>>> {
    let size = case.input.metadata().reading(&case.input)?.len();
    (size <= LARGEST_HELD.0).then(|| files::read_clean(&case.input)).transpose()
}

pub struct Inputs<'a> {
    pub engine: &'a Engine,
    pub spec: Option<Spec>,
    pub generator: Option<Program>,
    pub validator: Option<Program>,
}

impl Pipeline<'_> {
    /// Loads the problem's spec, if it has one. Returns `None` also where a class gives no signature, as when it does
    /// not compile.
    pub fn load_spec(&self, problem: &Problem) -> Result<Option<Spec>> {
        let Some(path) = &problem.spec else { return Ok(None) };
        let signature = self.signature(problem);
        self.cancel.check()?;
        let Ok(signature) = signature.inspect_err(|error| self.events.warn(&format!("{error:#}"))) else {
            return Ok(None);
        };
        Spec::load(path, signature.as_ref()).map(Some)
    }

    /// Returns the signature of the problem's first LeetCode class that has one, or `None` where there is no class.
    pub fn signature(&self, problem: &Problem) -> Result<Option<Signature>> {
        let is_class = |(name, path): &(&str, &Path)| {
            problem.solution(name).is_ok() && problem.source(path).outline.is_some()
        };
        let silent = Events::default();
        let mut failure = None;
        for (name, _) in problem.sources().filter(is_class) {
            let built = Pipeline { events: &silent, ..*self }
                .prepare(Request::new(problem, [name], &[])?)?
                .solution(name);
            let examples: Vec<_> =
                cases::small(&problem.cases).iter().flat_map(|case| files::read_clean(&case.input)).collect();
            let layout = built.map_err(|fault| anyhow!(fault.message)).and_then(|program| {
                program.interface.map(|interface| interface.signature(&examples)).transpose()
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
        let generator = prepared.helper(Helper::Generator)?;
        let validator = prepared.helper(Helper::Validator)?;
        Ok(Self { engine, spec, generator, validator })
    }

    pub fn has_sub_tests(&self) -> bool {
        self.spec.as_ref().is_some_and(Spec::has_sub_tests)
    }

    /// Holds `input` against the spec and the validator. The inner error says who rejects `input`, and why. The
    /// guesses of a draft reject nothing.
    pub fn validate(&self, input: &[u8], cancel: &Cancel) -> Result<Result<(), String>> {
        if let Some(Err(violation)) =
            self.spec.as_ref().filter(|spec| !spec.has_guesses).map(|spec| spec.read(input))
        {
            return Ok(Err(format!("input.spec rejects the input: {violation}")));
        }
        self.ask_validator(input, cancel)
    }

    /// Runs the validator on `input`. Where there is no validator, any input passes.
    pub(super) fn ask_validator(&self, input: &[u8], cancel: &Cancel) -> Result<Result<(), String>> {
        match self.validator {
            Some(_) => self.ask_validator_about(&self.engine.scratch_file(input)?.file, cancel),
            None => Ok(Ok(())),
        }
    }

    pub fn ask_validator_about(&self, input: &File, cancel: &Cancel) -> Result<Result<(), String>> {
        let Some(validator) = &self.validator else { return Ok(Ok(())) };
        let verdict = self.engine.validate(validator, &VALIDATOR_APPROVALS, input, cancel)?;
        Ok(verdict.map_err(|reason| format!("the validator rejects the input: {reason}")))
    }
}
