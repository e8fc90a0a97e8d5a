//! Adds the examples of a statement as cases.

use std::io::Read;

use anyhow::{Result, bail, ensure};
use judge_base::limits::{MIB, Size};
use judge_base::text::shortened;
use judge_statement::examples::{self, Example, Rest};

use super::Options;
use crate::pipeline::Pipeline;
use crate::workspace::Problem;
use crate::workspace::case_writer::{self, CaseText, CaseWriter, Placed};

const LONGEST_STATEMENT: u64 = MIB;

/// Returns the examples in `text`. Unless the user says that it is a statement, it has to look like one.
pub fn find_examples(text: &CaseText, problem: &Problem, is_statement: bool) -> Result<Vec<Example>> {
    let mut bytes = Vec::new();
    let is_short = text.size <= LONGEST_STATEMENT;
    ensure!(is_short || !is_statement, "a statement can be at most {}", Size(LONGEST_STATEMENT));
    text.file()?.take(if is_short { text.size } else { 0 }).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let is_json = problem.is_leetcode();
    let is_likely = is_statement || is_json || examples::has_examples(&text);
    let found = if is_likely { examples::examples(&text, is_json) } else { Vec::new() };
    ensure!(
        !found.is_empty() || !is_statement,
        "the text has no example: a line that starts with `Input:`, and then one with `Output:`"
    );
    Ok(found)
}

/// Adds all the examples or, where one is unclear or illegal, none.
pub fn add(pipeline: Pipeline, options: &Options, examples: &[Example]) -> Result<Vec<Placed>> {
    for (example, number) in examples.iter().zip(1..) {
        match &example.rest {
            Rest::Nothing => {}
            Rest::Explanation(line) => {
                pipeline
                    .events
                    .note(&format!("example {number}: left out the explanation `{}`", shortened(line, 60)));
            }
            Rest::Unclear(line) => bail!(examples::doubt(number, line)),
        }
    }
    let texts = |example: &Example| {
        Ok((CaseText::read(example.input.as_bytes())?, CaseText::read(example.output.as_bytes())?))
    };
    let texts = examples.iter().map(texts).collect::<Result<Vec<_>>>()?;
    let helpers = options.helpers(pipeline, None, None)?;
    texts.iter().try_for_each(|(input, _)| helpers.validate(input))?;
    let mut writer = CaseWriter::open(&options.problem.cases)?;
    let prefix = format!("{}/", options.name.as_deref().unwrap_or("sample"));
    texts
        .iter()
        .map(|(input, answer)| writer.offer(case_writer::numbered(&prefix), input, Some(answer)))
        .collect()
}
