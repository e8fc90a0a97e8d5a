//! The examples in the text of a statement.

use serde::de::IgnoredAny;

use super::answer::{self, Rest};

/// Each text ends with a newline.
#[derive(Debug, PartialEq)]
pub struct Example {
    pub input: String,
    pub output: String,
    pub rest: Rest,
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Input,
    Output,
    /// Whatever else ends an input or an output.
    Other,
}

const HEADINGS: [(Heading, &str); 5] = [
    (Heading::Input, "sample input,example input,input,输入样例,样例输入,输入,入力例"),
    (Heading::Output, "sample output,example output,output,输出样例,样例输出,输出,出力例"),
    (Heading::Other, "examples,example,samples,sample,示例"),
    (Heading::Other, "explanation,constraints,notes,note,follow-up,follow up,解释,提示,说明,进阶"),
    (Heading::Other, "sample explanation,hints,hint,source,样例解释,样例说明,数据范围"),
];

/// Whether `statement` has a heading for its examples, as no input of a program is likely to.
pub fn has_examples(statement: &str) -> bool {
    statement.lines().any(is_sample)
}

fn is_sample(line: &str) -> bool {
    heading(line).is_some()
        && ["ample", "例"]
            .iter()
            .any(|sign| line.split([':', '：']).next().is_some_and(|name| name.contains(sign)))
}

/// `is_json` says that an output is one JSON value, so that prose after it is no part of it.
pub fn examples(statement: &str, is_json: bool) -> Vec<Example> {
    let statement = statement.replace('\u{a0}', " ").replace(['\u{200b}', '\u{feff}'], "");
    // Before the examples, "Input" and "Output" head the description of the formats.
    let first = statement.lines().position(is_sample).filter(|_| !is_json).unwrap_or(0);
    let lines: Vec<&str> = statement.lines().map(str::trim_end).collect();
    let description = lines[..first].join("\n");
    let example = |pair: &[Section]| {
        let [given, wanted] = pair else { return None };
        if (given.heading, wanted.heading) != (Heading::Input, Heading::Output) {
            return None;
        }
        let [input, output] = [given, wanted].map(|section| section.lines.join("\n"));
        let [mut input, output] = [&input, &output].map(|text| text.trim_matches('\n'));
        let (output, rest) = if is_json {
            input = input.trim().trim_matches('`');
            (leading_value(output.trim().trim_start_matches('`')).into(), Rest::Nothing)
        } else if wanted.is_fenced {
            (output.into(), Rest::Nothing)
        } else {
            answer::split(output, &description)
        };
        (!output.is_empty()).then(|| Example {
            input: format!("{input}\n"),
            output: format!("{output}\n"),
            rest,
        })
    };
    sections(&lines[first..]).windows(2).filter_map(example).collect()
}

/// A heading, with the lines below it.
struct Section<'a> {
    heading: Heading,
    lines: Vec<&'a str>,
    /// Whether the lines are those of one Markdown code block, which leaves no doubt where they end.
    is_fenced: bool,
}

fn sections<'a>(lines: &[&'a str]) -> Vec<Section<'a>> {
    let is_fence = |line: &str| line.starts_with("```");
    let mut sections: Vec<Section> = Vec::new();
    // A block that holds headings, as LeetCode's examples do, is read as any other text.
    let mut is_in_block = false;
    let mut lines = lines.iter().copied();
    while let Some(line) = lines.next() {
        let open = sections.last_mut().filter(|section| !section.is_fenced);
        let is_blank = |section: &Section| section.lines.iter().all(|line| line.is_empty());
        match (heading(line), open) {
            (_, Some(open))
                if is_fence(line) && !is_in_block && open.heading != Heading::Other && is_blank(open) =>
            {
                open.lines = lines.by_ref().take_while(|line| !is_fence(line)).collect();
                open.is_fenced = true;
            }
            _ if is_fence(line) => is_in_block = !is_in_block,
            (Some((heading, rest)), _) => {
                sections.push(Section { heading, lines: vec![rest], is_fenced: false })
            }
            (None, Some(open)) if line != "Copy" || !is_blank(open) => open.lines.push(line),
            _ => {}
        }
    }
    sections
}

/// The first paragraph of `text`, unless it starts with a JSON value that ends its line.
fn leading_value(text: &str) -> &str {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let value = values.next().and_then(Result::ok).and_then(|_| text.split_at_checked(values.byte_offset()));
    let ends_line = |rest: &str| rest.lines().next().unwrap_or_default().trim_matches(['`', ' ']).is_empty();
    let paragraph = text.split("\n\n").next().unwrap_or_default().trim_end_matches('`');
    value.filter(|(_, rest)| ends_line(rest)).map_or(paragraph, |(value, _)| value)
}

/// With what follows it on its line. A heading ends in a colon or is alone, but for a number and Markdown's marks.
fn heading(line: &str) -> Option<(Heading, &str)> {
    let line = line.trim_start_matches([' ', '\t', '#', '*', '>']);
    let mut names =
        HEADINGS.iter().flat_map(|&(heading, names)| names.split(',').map(move |name| (heading, name)));
    names.find_map(|(heading, name)| {
        let (_, rest) =
            line.split_at_checked(name.len()).filter(|(start, _)| start.eq_ignore_ascii_case(name))?;
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || " *#".contains(c));
        let text = rest.strip_prefix([':', '：']).or(["", "Copy"].contains(&rest).then_some(""))?;
        Some((heading, text.strip_prefix("**").unwrap_or(text).trim_start()))
    })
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
