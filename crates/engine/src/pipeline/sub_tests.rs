//! Finds the failing sub-test of a case, by running the solver on prefixes of its sub-tests.

use std::io::Cursor;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use judge_base::cancel::Cancel;
use judge_base::files;
use judge_base::limits::MIB;
use judge_base::verdict::Verdict;
use judge_inputs::spec::{Spec, SubTests};
use judge_toolchain::Program;

use super::{Pipeline, Request};
use crate::check::Excerpt;
use crate::run::{Activity, Case, Engine, Outcome, Row, SubTest};

const LARGEST_FILE: u64 = 16 * MIB;
const MOST_TIME: Duration = Duration::from_secs(2);

impl Pipeline<'_> {
    /// Finds the sub-test of a crash or a differing line. Returns `None` where the case has no sub-tests, or the runs
    /// do not bear them out.
    pub(super) fn failing_sub_test(
        &self,
        request: &Request,
        row: Row,
        case: usize,
        outcome: &Outcome,
    ) -> Option<SubTest> {
        let case = &row.suite.cases[case];
        let evidence = outcome.evidence.as_ref()?;
        let start = evidence
            .input
            .as_ref()
            .filter(|input| input.size <= LARGEST_FILE && case.rules.jury.interactor.is_none())?;
        let count = str::from_utf8(start.lines[0].bytes.trim_ascii())
            .ok()?
            .parse::<usize>()
            .ok()
            .filter(|&count| count > 1)?;
        let wrong_line =
            evidence.difference.as_ref().map(|difference| difference.expected.focus_line_number() as usize);
        (wrong_line.is_some() || outcome.verdict == Verdict::RuntimeError).then_some(())?;
        // Each sub-test has an answer of its own, which a list of n things mostly has not.
        let is_small = |path: &&Path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_FILE);
        let stored = files::read_clean(case.answer.as_deref().filter(is_small)?).ok()?;
        let answer = comparable(&stored);
        (lines(&answer).count() >= count).then_some(())?;

        let input = files::read_clean(&case.input).ok()?;
        let written =
            request.problem.as_ref().and_then(|problem| Spec::load(problem.spec.as_ref()?, None).ok());
        let parts = written.or_else(|| Spec::infer_layout(&input))?.sub_tests(&input)?;
        self.events.busy(Activity::FindingSubTest { case: case.name.clone() });
        let solver = row.solution.program.as_ref().ok()?;
        let cancel = self.cancel.within(MOST_TIME);
        let bisection = Bisection { engine: self.engine, solver, case, parts, cancel };
        let (index, fails_alone) = match wrong_line {
            Some(line) => {
                let above = lines(&stored).take(line - 1).filter(|line| is_filled(line)).count();
                bisection.wrong_answer(above + 1, &answer)?
            }
            None => bisection.crash()?,
        };

        let alone = bisection.parts.only(index..index + 1);
        let mut shown = Excerpt::around(&mut Cursor::new(alone.strip_prefix(b"1\n")?), 0).ok()?;
        let lines_before = bisection.parts.line(index) as u64 - 1;
        shown.lines.iter_mut().for_each(|line| line.number += lines_before);
        let problem = row.suite.problem.clone();
        let solution = row.solution.name.clone();
        Some(SubTest {
            problem,
            solution,
            case: case.name.clone(),
            number: index + 1,
            count,
            input: shown,
            fails_alone,
        })
    }
}

struct Bisection<'a> {
    engine: &'a Engine,
    solver: &'a Program,
    case: &'a Case,
    parts: SubTests<'a>,
    cancel: Cancel,
}

/// `wrong_answer` and `crash` return the index of the failing sub-test, and whether it fails alone.
impl Bisection<'_> {
    fn wrong_answer(&self, line: usize, answer: &[u8]) -> Option<(usize, bool)> {
        let guess = (line - 1) * self.parts.count() / lines(answer).count();
        let index = self.first(guess, |output| Some(lines(&output?).count() >= line))?;
        let before = if index == 0 { Vec::new() } else { self.output(0..index)?? };
        // This says whether `output` is what the answer has after `skipped` lines, at least up to line `last`.
        let is_right = |output: &[u8], skipped: usize, last: usize| {
            let count = lines(output).count().max(last.saturating_sub(skipped));
            let wanted: Vec<&[u8]> = lines(answer).skip(skipped).take(count).collect();
            self.case.rules.comparison.accepts(&wanted.concat(), output)
        };
        // Counting lines says nothing where the solver breaks them otherwise than the answer does.
        (is_right(&before, 0, 0) && self.is_independent(index, &before)).then_some(())?;
        let alone = self.output(index..index + 1)?;
        let fails_alone = alone.is_none_or(|alone| !is_right(&alone, lines(&before).count(), line));
        (fails_alone || !is_right(&self.output(0..index + 1)??, 0, line)).then_some((index, fails_alone))
    }

    fn crash(&self) -> Option<(usize, bool)> {
        let index = self.first(0, |output| Some(output.is_none()))?;
        (index == 0 || self.is_independent(index, &self.output(0..index)??)).then_some(())?;
        Some((index, self.output(index..index + 1)?.is_none()))
    }

    /// Returns whether the sub-test before `index` gets the same answer alone, as a row of a table would not.
    fn is_independent(&self, index: usize, before: &[u8]) -> bool {
        index < 2 || self.output(index - 1..index).flatten().is_some_and(|alone| before.ends_with(&alone))
    }

    /// Finds the first sub-test that, run after all before it, gives what `is_reached` looks for. `guess` is tried
    /// first.
    fn first(&self, guess: usize, is_reached: impl Fn(Option<Vec<u8>>) -> Option<bool>) -> Option<usize> {
        let mut unknown = 0..self.parts.count();
        let mut guesses = [guess, guess.wrapping_sub(1)].into_iter();
        while !unknown.is_empty() {
            let index =
                guesses.find(|guess| unknown.contains(guess)).unwrap_or(unknown.start + unknown.len() / 2);
            unknown = if is_reached(self.output(0..index + 1)?)? {
                unknown.start..index
            } else {
                index + 1..unknown.end
            };
        }
        Some(unknown.start).filter(|&index| index < self.parts.count())
    }

    /// Runs the solver on the `chosen` sub-tests. The inner `None` is a run that did not end cleanly, and the outer
    /// one a run that could not be made.
    fn output(&self, chosen: Range<usize>) -> Option<Option<Vec<u8>>> {
        let input = self.engine.scratch_file(&self.parts.only(chosen)).ok()?;
        let mut output = Vec::new();
        let ended = self.engine.produce(
            self.solver,
            &self.case.rules.limits,
            (Some(&input.file), &mut output),
            &self.cancel,
        );
        self.cancel.check().ok()?;
        Some(ended.ok()?.ok().map(|()| comparable(&output)))
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn is_filled(line: &[u8]) -> bool {
    !line.trim_ascii().is_empty()
}

/// Returns `text` without empty lines, and without the number in `Case #7:`, which is 1 for any sub-test alone.
pub fn comparable(text: &[u8]) -> Vec<u8> {
    let rest = |line: &'_ [u8]| {
        let start = line
            .strip_prefix(b"Case ")
            .map(|rest| rest.iter().take_while(|byte| b"#0123456789".contains(byte)));
        start.map_or(0, |number| "Case ".len() + number.count())
    };
    lines(text).filter(|line| is_filled(line)).flat_map(|line| &line[rest(line)..]).copied().collect()
}
