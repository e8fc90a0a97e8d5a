//! Turns a statement's samples into cases, and cases into samples for a statement that has none.

use std::path::PathBuf;

use anyhow::Result;
use judge_base::files;
use judge_inputs::leetcode::values_of_case;
use judge_statement::Sample;

use crate::workspace::case_writer::{self, CaseText, CaseWriter, Placed};
use crate::workspace::{Problem, cases};

/// The reader holds each of its readings against every sample, so it gets only the smallest cases.
const MOST_STORED: usize = 20;

pub fn add(problem: &Problem, samples: &[Sample]) -> Result<Vec<Placed>> {
    let known = small_cases(problem);
    let mut writer = CaseWriter::open(&problem.cases)?;
    let add = |sample: &Sample| {
        // Copies of one sample differ in their spacing, so a stored copy stands in for the statement's.
        let twin = known.iter().find(|case| is_alike(problem, &case.input, &sample.input));
        let same_answer = twin.filter(|twin| is_alike(problem, &twin.output, &sample.output));
        let input = CaseText::read(twin.unwrap_or(sample).input.as_bytes())?;
        let answer = CaseText::read(same_answer.unwrap_or(sample).output.as_bytes())?;
        writer.offer(case_writer::numbered("sample/"), &input, Some(&answer))
    };
    samples.iter().map(add).collect()
}

pub fn add_interactions(problem: &Problem, samples: &[Sample]) -> Result<Vec<PathBuf>> {
    let add = |(sample, number): (&Sample, _)| problem.add_interaction(number, &sample.input, &sample.output);
    samples.iter().zip(1..).map(add).collect()
}

/// Tells whether the problem has the input of any of `samples`.
pub fn has_any(problem: &Problem, samples: &[Sample]) -> bool {
    small_cases(problem)
        .iter()
        .any(|case| samples.iter().any(|sample| is_alike(problem, &case.input, &sample.input)))
}

/// Tells whether there are `samples`, and the problem has each with its answer.
pub fn has_all(problem: &Problem, samples: &[Sample]) -> bool {
    let known = small_cases(problem);
    let is_case = |sample: &Sample| {
        known.iter().any(|case| {
            is_alike(problem, &case.input, &sample.input) && is_alike(problem, &case.output, &sample.output)
        })
    };
    !samples.is_empty() && samples.iter().all(is_case)
}

pub fn stored(problem: &Problem) -> Vec<Sample> {
    let ended = |text: String| if text.ends_with('\n') { text } else { text + "\n" };
    let cases = small_cases(problem).into_iter().take(MOST_STORED);
    cases.map(|case| Sample { input: ended(case.input), output: ended(case.output) }).collect()
}

fn small_cases(problem: &Problem) -> Vec<Sample> {
    let read = |case: cases::CaseFiles| {
        let output = case.answer.and_then(|answer| files::read_text(&answer).ok()).unwrap_or_default();
        Some(Sample { input: files::read_text(&case.input).ok()?, output })
    };
    cases::small(&problem.cases).into_iter().filter_map(read).collect()
}

/// Tells whether two texts differ only in what ends their lines or, in LeetCode's form, in how JSON is written.
fn is_alike(problem: &Problem, one: &str, other: &str) -> bool {
    let values = |text: &str| values_of_case(text.as_bytes()).ok();
    one.trim_end().lines().map(str::trim_end).eq(other.trim_end().lines().map(str::trim_end))
        || (problem.is_leetcode() && values(one).is_some_and(|own| Some(own) == values(other)))
}
