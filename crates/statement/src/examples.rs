//! The examples in the text of a statement.

use judge_base::text::shortened;
use serde::de::IgnoredAny;

use crate::answer;
pub use crate::answer::Rest;
use crate::heading::{Heading, Role};
use crate::outline::{self, Fence, Section};
use crate::{Sample, forms, inline};

/// Each text ends with a newline.
#[derive(Debug, PartialEq)]
pub struct Example {
    pub input: String,
    pub output: String,
    pub rest: Rest,
}

/// The labels of the buttons that a browser copies along with an example.
const BUTTONS: [&str; 4] = ["Copy", "复制", "运行", "复制运行"];

/// Whether `statement` has a heading for its examples, as no input of a program is likely to.
pub fn has_examples(statement: &str) -> bool {
    statement.lines().filter_map(Heading::read).any(|heading| heading.role.is_about_examples())
}

/// `is_json` says that an output is one JSON value, so that prose after it is no part of it.
pub fn examples(statement: &str, is_json: bool) -> Vec<Example> {
    let statement = forms::repaired(forms::cleaned(statement));
    let lines: Vec<&str> = statement.lines().collect();
    let mut sections = outline::sections(&lines);
    outline::mark_examples(&mut sections, is_json || !has_examples(&statement));
    take(&mut sections, is_json)
        .into_iter()
        .filter_map(|found| found.example)
        .filter(|example| example.output != "\n")
        .collect()
}

/// Returns what to tell the user about example `number`, whose answer may or may not go on with `line`.
pub fn doubt(number: usize, line: &str) -> String {
    format!(
        "cannot tell whether `{}` is a part of the answer of example {number}\n\
         If it is, put the answer between two lines of ```; if not, put a line `Explanation` before it",
        shortened(line, 60)
    )
}

/// Takes the examples out of `sections`. Returns those that are beyond doubt, and why each other one is not.
pub(crate) fn samples(
    sections: &mut [Section],
    is_json: bool,
    is_markdown: bool,
) -> (Vec<Sample>, Vec<String>) {
    // Outside a code block, Markdown may have changed the signs and the lines of a sample.
    let may_be_changed = |text: &str| {
        text.contains(['\\', '`', '$'])
            || text.contains("\n\n")
            || text.starts_with("    ")
            || text.contains("&#")
    };
    let mut samples = Vec::new();
    let mut doubts = Vec::new();
    for (Found { example, is_fenced }, number) in take(sections, is_json).into_iter().zip(1..) {
        match example {
            Some(Example { rest: Rest::Unclear(line), .. }) => doubts.push(doubt(number, &line)),
            Some(Example { input, output, .. })
                if is_fenced
                    || is_json
                    || !is_markdown
                    || !may_be_changed(&input) && !may_be_changed(&output) =>
            {
                samples.push(Sample { input, output });
            }
            _ => doubts.push(format!(
                "cannot tell the input and the answer of example {number}\n\
                 Put each below a heading of its own, between two lines of ```"
            )),
        }
    }
    (samples, doubts)
}

/// What stands at the heading of an example's input.
struct Found {
    /// There is none if the input has no answer.
    example: Option<Example>,
    is_fenced: bool,
}

/// Takes the examples out of `sections`, and leaves their explanations there.
fn take(sections: &mut [Section], is_json: bool) -> Vec<Found> {
    let description = outline::description(sections);
    let mut found = Vec::new();
    for (given, wanted) in pairs(sections) {
        let (input, is_input_fenced) = take_input(&mut sections[given].lines, is_json);
        let lines = wanted.map(|wanted| &mut sections[wanted].lines);
        let Some(lines) = lines else {
            found.push(Found { example: None, is_fenced: false });
            continue;
        };
        let block = take_block(lines);
        let is_fenced = is_input_fenced && block.is_some();
        let (output, rest) = match block {
            Some(block) => (block, Rest::Nothing),
            None => take_output(lines, is_json, &description),
        };
        let example = (is_fenced || !output.is_empty()).then(|| Example {
            input: input + "\n",
            output: output + "\n",
            rest,
        });
        found.push(Found { example, is_fenced });
    }
    found
}

/// Returns the place of each input with that of its output. Some sites list all inputs first, and number them.
fn pairs(sections: &[Section]) -> Vec<(usize, Option<usize>)> {
    let mut pairs: Vec<(usize, Option<usize>)> = Vec::new();
    for (place, section) in sections.iter().enumerate() {
        match section.role {
            Role::SampleInput => pairs.push((place, None)),
            Role::SampleOutput => {
                let waits = |&(given, wanted): &(usize, Option<usize>)| {
                    wanted.is_none() && section.number.is_some() && sections[given].number == section.number
                };
                let own = pairs
                    .iter()
                    .rposition(waits)
                    .or_else(|| pairs.iter().rposition(|pair| pair.0 + 1 == place));
                own.into_iter().for_each(|own| pairs[own].1 = Some(place));
            }
            _ => {}
        }
    }
    pairs
}

/// Returns the input, and whether it stood in a code block.
fn take_input(lines: &mut Vec<&str>, is_json: bool) -> (String, bool) {
    let block = take_block(lines);
    let is_fenced = block.is_some();
    let text = block.unwrap_or_else(|| joined(&std::mem::take(lines)));
    (if is_json { text.trim().trim_matches('`').into() } else { text }, is_fenced)
}

fn take_output(lines: &mut Vec<&str>, is_json: bool, description: &str) -> (String, Rest) {
    let text = joined(lines);
    let (output, rest) = if is_json {
        (leading_value(text.trim().trim_start_matches('`')).into(), Rest::Nothing)
    } else {
        answer::split(&text, description)
    };
    lines.drain(..output.lines().count().min(lines.len()));
    (output, rest)
}

/// Takes the Markdown code block that `lines` start with, which leaves no doubt where an example ends.
/// The buttons and the empty lines at the start go in any case.
fn take_block(lines: &mut Vec<&str>) -> Option<String> {
    let is_filler =
        |line: &str| line.trim().is_empty() || line.split_whitespace().all(|word| BUTTONS.contains(&word));
    lines.drain(..lines.iter().take_while(|line| is_filler(line)).count());
    let fence = Fence::open(lines.first()?)?;
    let length = fence.length(&lines[1..]);
    let block: Vec<&str> = lines[1..=length].iter().map(|line| fence.unindented(line)).collect();
    let end = block.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1);
    lines.drain(..lines.len().min(length + 2));
    Some(block[..end].join("\n").replace(inline::ZERO_WIDTH_SPACE, ""))
}

fn joined(lines: &[&str]) -> String {
    let lines: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    lines.join("\n").replace(inline::ZERO_WIDTH_SPACE, "").trim_end().into()
}

/// The first paragraph of `text`, unless it starts with a JSON value that ends its line.
fn leading_value(text: &str) -> &str {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let value = values.next().and_then(Result::ok).and_then(|_| text.split_at_checked(values.byte_offset()));
    let ends_line = |rest: &str| rest.lines().next().unwrap_or_default().trim_matches(['`', ' ']).is_empty();
    let paragraph = text.split("\n\n").next().unwrap_or_default().trim_end_matches('`');
    value.filter(|(_, rest)| ends_line(rest)).map_or(paragraph, |(value, _)| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(statement: &str, is_json: bool) -> Vec<String> {
        examples(statement, is_json)
            .iter()
            .map(|example| format!("{}=> {}", example.input, example.output))
            .collect()
    }

    #[test]
    fn each_pair_is_found_without_its_explanation() {
        let statement = "Input values are small.\nExample 1:\n\nInput:\u{a0}a = [1,\n 2]\nOutput: [[1],\n[2]]\nThis is why.\n\
            **Example 2:**\n**Input:** `a = []`\n\n**Output:** `3`\n\n**Explanation:**\nOutput: 4\n\
            Input\n[\"A\"]\n[[]]\n\nOutput\n[null]\n\nExplanation\n示例 4：\n输入：n = 1\n输出：2, a = [1,_]\n解释：x\nInput: 5";
        let wanted = [
            "a = [1,\n 2]\n=> [[1],\n[2]]\n",
            "a = []\n=> 3\n",
            "[\"A\"]\n[[]]\n=> [null]\n",
            "n = 1\n=> 2, a = [1,_]\n",
        ];
        assert_eq!(pairs(statement, true), wanted);
    }

    #[test]
    fn an_output_may_have_empty_lines() {
        let statement =
            "Sample Input\n3\nSample Output\nYES\n.#\n\nNO\n\nYES\n##\n-7\n\nIn case 1, it fits.\n\n1";
        assert_eq!(pairs(statement, false), ["3\n=> YES\n.#\n\nNO\n\nYES\n##\n-7\n"]);
    }

    #[test]
    fn a_code_block_is_taken_as_it_is() {
        let statement = "### Sample Input 1\n\n```text\n1\n```\nn is 1\n### Sample Output 1\n```\n3\n\nIt is so.\nNote\n```\n7";
        assert_eq!(pairs(statement, false), ["1\n=> 3\n\nIt is so.\nNote\n"]);
        assert_eq!(pairs("Example 1:\n```\nInput: n = 1\nOutput: 2\n```", true), ["n = 1\n=> 2\n"]);
    }

    #[test]
    fn the_formats_of_a_program_are_no_example() {
        let statement = "Input\nOne line has n.\nOutput\nPrint n.\nExamples\nInputCopy\n2\n\n#.\nOutput\nCopy\n3\n1 2\nNote\nEasy.";
        assert_eq!(pairs(statement, false), ["2\n\n#.\n=> 3\n1 2\n"]);
        let statement = "Input\nN\nOutput\nN\nSample Input 1\n1\nSample Output 1\n2\n\nIt doubles.\nSample Input 2\n3\nSample Output 2\n6";
        assert_eq!(pairs(statement, false), ["1\n=> 2\n", "3\n=> 6\n"]);
        assert!(has_examples(statement) && !has_examples("2\nInput\nOutput\n"));
    }
}
