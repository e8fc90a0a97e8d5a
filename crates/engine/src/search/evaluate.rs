//! Runs the solver on one input, in the normal build and in the debug build.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use judge_base::cancel::Cancel;
use judge_base::files;
use judge_base::limits::MIB;
use judge_base::verdict::Verdict;
use judge_toolchain::Program;

use super::{Observation, Search, jury};
use crate::pipeline::Candidate;
use crate::run::{Case, Engine, Outcome, Rules};
use crate::workspace::CaseFiles;

/// An observation holds no larger output than this.
const LARGEST_OUTPUT: u64 = 16 * MIB;
/// Where answers are checked, one input in this many runs in the debug build too, which is ten times slower to start.
const INPUTS_PER_DEBUG_RUN: usize = 4;

/// `Solver` is one build of the solution, with the rules that it is judged by.
pub struct Solver<'a> {
    pub engine: &'a Engine,
    pub program: Program,
    pub rules: Arc<Rules>,
    /// `checker_reads_answer` says whether the checker is known to be of no use on an input that has no answer.
    pub checker_reads_answer: bool,
    /// `keeps_output` says whether an observation has the output that nothing checked.
    pub keeps_output: bool,
    is_debug_build: bool,
}

impl<'a> Solver<'a> {
    pub fn new(engine: &'a Engine, program: Program, rules: Rules) -> Self {
        Self {
            engine,
            program,
            rules: rules.into(),
            checker_reads_answer: false,
            keeps_output: false,
            is_debug_build: false,
        }
    }

    pub fn in_debug_build(&self, program: Program) -> Self {
        let mut rules = Rules { limits: self.rules.limits.for_debug_build(), ..(*self.rules).clone() };
        rules.jury.checker = None;
        rules.output_rule = None;
        Self {
            is_debug_build: true,
            keeps_output: self.keeps_output,
            ..Self::new(self.engine, program, rules)
        }
    }

    /// Runs the solver once. Only a crash is a failure of the debug build.
    pub fn observe(&self, input: &[u8], answer: Option<Vec<u8>>, cancel: &Cancel) -> Result<Observation> {
        let mut outcome = self.run(input, answer.as_deref(), cancel)?;
        if self.is_debug_build && outcome.verdict.is_failure() && !outcome.is_fault_of_debug_build() {
            outcome = Outcome::new(Verdict::Unchecked);
        }
        let kept = outcome.kept.take().filter(|_| outcome.verdict == Verdict::Unchecked && answer.is_none());
        let path = kept.as_ref().and_then(|kept| kept.output.as_deref());
        let is_small = |path: &&Path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_OUTPUT);
        let output = path.filter(is_small).map(files::read_clean).transpose()?;
        Ok(Observation { answer, output, is_of_debug_build: self.is_debug_build, ..Observation::of(outcome) })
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
    /// Runs the brute, the solver and the debug build, and returns the first failure or else the solver's pass. `index`
    /// is the place of the input among its kind.
    pub(super) fn evaluate(&self, input: &Candidate, index: usize) -> Result<Observation> {
        let observation = self.observe(input, self.answer(input, self.pipeline.cancel)?)?;
        let verdict = observation.outcome.verdict;
        if verdict.is_failure()
            || (verdict == Verdict::Accepted && !index.is_multiple_of(INPUTS_PER_DEBUG_RUN))
        {
            return Ok(observation);
        }
        Ok(self.look_closer(input, &observation)?.unwrap_or(observation))
    }

    /// Returns a failure on `input` that the normal build's run, `seen`, did not show by itself.
    pub(super) fn look_closer(&self, input: &Candidate, seen: &Observation) -> Result<Option<Observation>> {
        let cancel = self.pipeline.cancel;
        let in_debug_build = self.in_debug_build(input, cancel)?;
        if in_debug_build.as_ref().is_some_and(|other| other.outcome.verdict.is_failure()) {
            return Ok(in_debug_build);
        }
        for &kind in &self.contradictions {
            if let Some(wrong) = self.contradict(kind, input, seen, in_debug_build.as_ref(), cancel)? {
                return Ok(Some(wrong));
            }
        }
        seen.output.iter().for_each(|output| self.note_signs(input, output));
        Ok(None)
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
        if let (Verdict::Accepted, Some(answer)) = (outcome.verdict, &observation.answer) {
            tally.signs.note_answer(answer);
        }
        tally.note_usage(input, usage);
        if let (Some(spec), Some(values)) = (&self.inputs.spec, &input.values) {
            spec.note_reach(&mut tally.reach, values);
        }
        tally.largest_size = tally.largest_size.max(input.origin.as_ref().map_or(0, |origin| origin.size));
        Ok(observation)
    }

    /// A checker that has judged other inputs may fail on a large one, where the solver's time is still of use.
    fn allow_checker_failure(&self, outcome: &Outcome) -> Result<()> {
        let reason = outcome.message.as_deref().unwrap_or_default();
        let has_solver_run = outcome.usage.is_some() && self.solver.rules.jury.interactor.is_none();
        if self.policy.is_strict || !has_solver_run || self.tally().checked == 0 {
            bail!("{reason}");
        }
        self.warn_once("checker", &format!("some answers are not checked; {reason}"));
        Ok(())
    }

    pub(super) fn in_debug_build(&self, input: &Candidate, cancel: &Cancel) -> Result<Option<Observation>> {
        let Some(solver) = &self.debug_build else { return Ok(None) };
        let observation = solver.observe(&input.text, None, cancel)?;
        let outcome = &observation.outcome;
        if outcome.verdict == Verdict::JudgeError {
            let reason = outcome.message.as_deref().unwrap_or_default();
            self.warn_once(
                "debug build",
                &format!("overflow is not looked for, since the debug build fails: {reason}"),
            );
        } else if outcome.usage.is_some() {
            self.tally().in_debug_build += 1;
        }
        Ok(Some(observation))
    }
}
