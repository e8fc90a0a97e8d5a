//! Gives the hint that a problem may have several right answers.

use judge_base::text;
use judge_engine::check::Excerpt;
use judge_engine::run::{Outcome, Row};
use judge_engine::workspace::hints::{missing_checker, starter};
use judge_inputs::leetcode::KEPT_STATE;

/// Returns a hint where several answers are known to be right, or where the output looks like another right answer: it
/// is laid out like the expected one, and has a list or a string where that has another.
pub fn hint(row: Row, outcome: &Outcome) -> Option<String> {
    let evidence = outcome.evidence.as_ref()?;
    let difference = evidence.difference.as_ref()?;
    if row.is_undecided() {
        return Some(text::visible(missing_checker(&row.suite.problem)));
    }
    let tokens = |excerpt: &Excerpt| -> Vec<String> {
        String::from_utf8_lossy(&excerpt.lines[excerpt.focus.0].bytes)
            .split_whitespace()
            .map(str::to_lowercase)
            .collect()
    };
    let expected = tokens(&difference.expected);
    let output = tokens(&difference.output);
    let is_construction = match (&expected[..], &output[..]) {
        _ if evidence.is_trace => {
            let is_explained = difference.message.contains("any-order")
                || outcome.message.as_ref().is_some_and(|message| message.ends_with(KEPT_STATE));
            !is_explained && [&expected, &output].iter().all(|words| words.concat().starts_with(['[', '"']))
        }
        ([expected], [output]) => {
            expected.len() == output.len()
                && expected.len() > 3
                && !expected.contains(|c: char| c.is_ascii_digit())
        }
        _ => expected.len() > 1 && output.len() > 1,
    };
    let is_alike = difference.expected.line_count == difference.output.line_count && expected != output;
    (is_construction && is_alike).then(|| {
        text::visible(format!(
            "if several answers are right, a checker has to decide; {}",
            starter(&row.suite.problem, "checker")
        ))
    })
}
