//! Runs the solver on one input, in the normal build and in the debug build.

use std::sync::Arc;

use anyhow::{Result, bail};
use judge_base::cancel::Cancel;
use judge_base::verdict::Verdict;
use judge_toolchain::Program;

use super::{Observation, Search, jury};
use crate::pipeline::Candidate;
use crate::run::{Case, Engine, Outcome, Rules};
use crate::workspace::CaseFiles;

/// The debug build has larger frames and its own allocator, so these crashes say nothing of the normal build.
const SHORTAGES: [&str; 6] = [
    "stack-overflow",
    "stack overflow",
    "overflowed its stack",
    "out-of-memory",
    "allocation-size-too-big",
    "StackOverflowError",
];

/// `Solver` is one build of the solution, with the rules that it is judged by.
pub struct Solver<'a> {
    pub engine: &'a Engine,
    pub program: Program,
    pub rules: Arc<Rules>,
    /// `checker_reads_answer` says whether the checker is known to be of no use on an input that has no answer.
    pub checker_reads_answer: bool,
    is_debug_build: bool,
}

impl<'a> Solver<'a> {
    pub fn new(engine: &'a Engine, program: Program, rules: Rules) -> Self {
        Self { engine, program, rules: rules.into(), checker_reads_answer: false, is_debug_build: false }
    }

    pub fn in_debug_build(&self, program: Program) -> Self {
        let mut rules = Rules { limits: self.rules.limits.for_debug_build(), ..(*self.rules).clone() };
        rules.jury.checker = None;
        Self { is_debug_build: true, ..Self::new(self.engine, program, rules) }
    }

    /// Runs the solver once. Only a crash is a failure of the debug build.
    pub fn observe(&self, input: &[u8], answer: Option<Vec<u8>>, cancel: &Cancel) -> Result<Observation> {
        let mut outcome = self.run(input, answer.as_deref(), cancel)?;
        let message = outcome.message.as_deref().unwrap_or_default();
        let is_crash =
            outcome.verdict == Verdict::RuntimeError && !SHORTAGES.iter().any(|sign| message.contains(sign));
        if self.is_debug_build && outcome.verdict.is_failure() && !is_crash {
            outcome = Outcome::new(Verdict::Unchecked);
        }
        Ok(Observation { outcome, answer, is_of_debug_build: self.is_debug_build })
    }

    fn run(&self, input: &[u8], answer: Option<&[u8]>, cancel: &Cancel) -> Result<Outcome> {
        let input = self.engine.scratch_file(input)?;
        let answer = answer.map(|answer| self.engine.scratch_file(answer)).transpose()?;
        let answer_path = answer.as_ref().map(|answer| answer.path.clone());
        let files = CaseFiles { name: String::new(), input: input.path.clone(), answer: answer_path };
        let case = Case::new(files, self.rules.clone());
        match case.answer {
            Some(_) => Ok(self.engine.judge(&self.program, &case, cancel)?),
            None => jury::judge_without_answer(self, case, cancel),
        }
    }
}

impl Search<'_> {
    /// Runs the brute, the solver and the debug build, and returns the first failure or else the solver's pass.
    pub(super) fn evaluate(&self, input: &Candidate) -> Result<Observation> {
        let observation = self.observe(input, self.answer(input, self.pipeline.cancel)?)?;
        if observation.outcome.verdict.is_failure() {
            return Ok(observation);
        }
        Ok(self.crash_in_debug_build(input, self.pipeline.cancel)?.unwrap_or(observation))
    }

    /// Runs the normal build, and counts the input as tried.
    pub(super) fn observe(&self, input: &Candidate, answer: Option<Vec<u8>>) -> Result<Observation> {
        let observation = self.solver.observe(&input.text, answer, self.pipeline.cancel)?;
        let outcome = &observation.outcome;
        if outcome.verdict == Verdict::JudgeError {
            self.allow_checker_failure(outcome)?;
        }
        let usage = outcome.usage();
        let mut tally = self.tally();
        tally.inputs += 1;
        tally.checked += usize::from([Verdict::Accepted, Verdict::WrongAnswer].contains(&outcome.verdict));
        tally.worst.memory = tally.worst.memory.max(usage.memory);
        if let (Some(spec), Some(values)) = (&self.inputs.spec, &input.values) {
            spec.note_reach(&mut tally.reach, values);
        }
        if let Some(origin) = &input.origin {
            tally.largest_size = tally.largest_size.max(origin.size);
            if usage.cpu > tally.worst.cpu {
                tally.worst.cpu = usage.cpu;
                tally.slowest = origin.shape_name().into();
            }
        }
        Ok(observation)
    }

    /// A checker that has judged other inputs may fail on a large one, where the solver's time is still of use.
    fn allow_checker_failure(&self, outcome: &Outcome) -> Result<()> {
        let reason = outcome.message.as_deref().unwrap_or_default();
        let has_solver_run = !outcome.passes.is_empty() && self.solver.rules.jury.interactor.is_none();
        if self.policy.is_strict || !has_solver_run || self.tally().checked == 0 {
            bail!("{reason}");
        }
        self.warn_once("checker", &format!("some answers are not checked; {reason}"));
        Ok(())
    }

    pub(super) fn crash_in_debug_build(
        &self,
        input: &Candidate,
        cancel: &Cancel,
    ) -> Result<Option<Observation>> {
        let Some(solver) = &self.debug_build else { return Ok(None) };
        let observation = solver.observe(&input.text, None, cancel)?;
        let outcome = &observation.outcome;
        if outcome.verdict == Verdict::JudgeError {
            let reason = outcome.message.as_deref().unwrap_or_default();
            self.warn_once(
                "debug build",
                &format!("overflow is not looked for, since the debug build fails: {reason}"),
            );
        } else if !outcome.passes.is_empty() {
            self.tally().in_debug_build += 1;
        }
        Ok(Some(observation).filter(|observation| observation.outcome.verdict.is_failure()))
    }
}
