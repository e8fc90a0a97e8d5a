//! With no brute, a solver is still wrong where it gives two answers to one question.

use anyhow::Result;
use judge_base::cancel::Cancel;
use judge_base::files;
use judge_base::text;
use judge_base::verdict::Verdict;
use judge_toolchain::Bundler;

use super::{Observation, Search};
use crate::pipeline::{Candidate, comparable};
use crate::run::Outcome;
use crate::workspace::cases;

/// Each of the two answers has to come this many more times, so that neither is the work of a clock or of chance.
const REPEATS: usize = 3;
/// A debug build that takes longer may have run out of a time that the solver gives itself.
const LONGEST_DEBUG_RUN: std::time::Duration = std::time::Duration::from_millis(150);
/// A case of more sub-tests is not split up.
const MOST_SUB_TESTS: usize = 30;
const MOST_CASES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Contradiction {
    /// The last sub-test gets another answer when it runs alone.
    SubTestAlone,
    /// The debug build, which fills fresh memory with a pattern, gives another answer.
    FreshMemory,
}

impl Search<'_> {
    /// Returns the contradictions that prove this solver wrong.
    pub(super) fn provable_contradictions(&self) -> Result<Vec<Contradiction>> {
        let rules = &self.solver.rules;
        if !self.solver.keeps_output || rules.has_several_answers || rules.any_order.is_some() {
            return Ok(Vec::new());
        }
        let languages = &self.pipeline.workspace.config.languages;
        let row = self.solver.program.inputs.first().and_then(|source| languages.of(source));
        let is_c = row.is_some_and(|(_, row)| matches!(row.bundler, Some(Bundler::C | Bundler::Cpp)));
        let alone = self.answers_sub_tests_apart()?.then_some(Contradiction::SubTestAlone);
        Ok(alone.into_iter().chain(is_c.then_some(Contradiction::FreshMemory)).collect())
    }

    /// A list of queries has the layout of sub-tests too, so the cases have to bear out that each stands alone.
    fn answers_sub_tests_apart(&self) -> Result<bool> {
        let Some(spec) = self.inputs.spec.as_ref().filter(|spec| spec.has_sub_tests()) else {
            return Ok(false);
        };
        let mut borne_out = 0;
        for case in cases::small(&self.problem.cases) {
            let input = files::read_clean(&case.input)?;
            let parts = spec.sub_tests(&input).filter(|parts| (2..=MOST_SUB_TESTS).contains(&parts.count()));
            let Some((parts, answer)) = parts.zip(case.answer).filter(|_| borne_out < MOST_CASES) else {
                continue;
            };
            let mut outputs = Vec::new();
            for index in 0..parts.count() {
                outputs.extend(
                    self.output_of(&parts.only(index..index + 1), self.pipeline.cancel)?.unwrap_or_default(),
                );
            }
            if !self.solver.rules.comparison.accepts(&comparable(&files::read_clean(&answer)?), &outputs) {
                return Ok(false);
            }
            borne_out += 1;
        }
        Ok(borne_out > 0)
    }

    /// Returns what the normal build prints, as whole lines.
    fn output_of(&self, input: &[u8], cancel: &Cancel) -> Result<Option<Vec<u8>>> {
        let output = self.solver.observe(input, None, cancel)?.output;
        Ok(output.map(|output| as_whole_lines(&output)))
    }

    /// Returns a WA if `seen`, a clean run on `input`, is contradicted. `in_debug_build` is that build's run, if known.
    pub(super) fn contradict(
        &self,
        kind: Contradiction,
        input: &Candidate,
        seen: &Observation,
        in_debug_build: Option<&Observation>,
        cancel: &Cancel,
    ) -> Result<Option<Observation>> {
        let Some(output) = &seen.output else { return Ok(None) };
        let message = match kind {
            Contradiction::SubTestAlone => self.last_sub_test_alone(input, output, cancel)?,
            Contradiction::FreshMemory => self.with_fresh_memory(input, output, in_debug_build, cancel)?,
        };
        Ok(message.map(|message| Observation {
            outcome: Outcome {
                verdict: Verdict::WrongAnswer,
                message: Some(message.into()),
                ..seen.outcome.clone()
            },
            contradiction: Some(kind),
            ..Observation::of(Outcome::new(Verdict::WrongAnswer))
        }))
    }

    fn last_sub_test_alone(
        &self,
        input: &Candidate,
        output: &[u8],
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let parts = self.inputs.spec.as_ref().and_then(|spec| spec.sub_tests(&input.text));
        let Some(parts) = parts.filter(|parts| parts.count() > 1) else { return Ok(None) };
        let last = parts.only(parts.count() - 1..parts.count());
        let Some(alone) = self.output_of(&last, cancel)? else { return Ok(None) };
        let all = as_whole_lines(output);
        let lines: Vec<&[u8]> = all.split_inclusive(|&byte| byte == b'\n').collect();
        let count = alone.iter().filter(|&&byte| byte == b'\n').count();
        let after_others = lines[lines.len().saturating_sub(count)..].concat();
        if self.solver.rules.comparison.accepts(&alone, &after_others) {
            return Ok(None);
        }
        for _ in 0..REPEATS {
            if self.output_of(&last, cancel)?.as_ref() != Some(&alone) {
                return Ok(None);
            }
        }
        let (here, alone) = first_difference(&after_others, &alone);
        Ok(Some(format!(
            "the last sub-test gets `{here}` here, and `{alone}` when it runs alone; \
             something is left over from an earlier one"
        )))
    }

    fn with_fresh_memory(
        &self,
        input: &Candidate,
        output: &[u8],
        known: Option<&Observation>,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let Some(debug_build) = &self.debug_build else { return Ok(None) };
        let quick_output =
            |seen: &Observation| seen.output.clone().filter(|_| seen.outcome.usage().cpu < LONGEST_DEBUG_RUN);
        let run = || anyhow::Ok(quick_output(&debug_build.observe(&input.text, None, cancel)?));
        let Some(filled) = known.map_or_else(run, |known| Ok(quick_output(known)))? else { return Ok(None) };
        let differs = |output: &[u8]| !self.solver.rules.comparison.accepts(&filled, output);
        // Two builds may round a real number differently.
        if !differs(output)
            || (output.contains(&b'.')
                && filled.contains(&b'.')
                && self.solver.rules.comparison.tolerance.is_none())
        {
            return Ok(None);
        }
        // The normal build's garbage may be another in each run.
        for _ in 0..REPEATS {
            let again = self.solver.observe(&input.text, None, cancel)?.output;
            if run()?.as_ref() != Some(&filled) || !again.is_some_and(|again| differs(&again)) {
                return Ok(None);
            }
        }
        let (usual, filled) = first_difference(output, &filled);
        Ok(Some(format!(
            "the answer has `{usual}`, and `{filled}` in the debug build, where fresh memory holds other bytes; \
             is a variable read before it is set?"
        )))
    }
}

/// Returns `output` in lines that compare wherever their sub-test stands.
fn as_whole_lines(output: &[u8]) -> Vec<u8> {
    comparable(&[output.trim_ascii_end(), b"\n"].concat())
}

/// Returns the first line in which two outputs differ, as each has it.
pub(super) fn first_difference(one: &[u8], other: &[u8]) -> (String, String) {
    let [one, other] = [one, other].map(String::from_utf8_lossy);
    let index = one.lines().zip(other.lines()).take_while(|(a, b)| a.trim_end() == b.trim_end()).count();
    let line = |output: &str| text::shortened(output.lines().nth(index).unwrap_or_default().trim_end(), 60);
    (line(&one), line(&other))
}
