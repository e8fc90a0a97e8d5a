//! The headings of a statement.

use crate::inline::ZERO_WIDTH_SPACE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Legend,
    Input,
    Output,
    Interaction,
    Constraints,
    /// The heading above one example, or above all.
    Examples,
    SampleInput,
    SampleOutput,
    Explanation,
    Notes,
    /// Chinese sites mix the limits and the explanations under one heading.
    Hints,
}

/// The names are in lower case, and have neither spaces nor numbers.
const NAMES: &[(Role, &str)] = &[
    (Role::Legend, "problemstatement,problemdescription,description,statement,problem,story,background"),
    (Role::Legend, "题目描述,题目背景,问题描述,問題文"),
    (Role::Input, "input,inputs,inputformat,inputspecification,输入,输入格式,输入描述,入力"),
    (Role::Output, "output,outputs,outputformat,outputspecification,输出,输出格式,输出描述,出力"),
    (Role::Interaction, "interaction,interactionprotocol,sampleinteraction,交互方式,交互格式"),
    (Role::Input, "inputandoutput,input/output,入出力"),
    (
        Role::Constraints,
        "constraints,constraint,constrains,制約,数据范围,数据规模,数据约定,数据限制,数据说明",
    ),
    (
        Role::Constraints,
        "数据规模与约定,数据规模和约定,数据规模及约定,数据范围与约定,数据范围和约定,数据范围及约定",
    ),
    (Role::Constraints, "数据范围与提示,数据规模与范围,限制与约定"),
    (
        Role::Examples,
        "examples,example,samples,sample,sampleinputandoutput,sampleinput/output,示例,样例,输入输出样例",
    ),
    (Role::SampleInput, "sampleinput,exampleinput,输入样例,样例输入,入力例"),
    // A copy of Kattis's table runs an input and its output together, so that this input has no answer.
    (Role::SampleInput, "sampleinputsampleoutput"),
    (Role::SampleOutput, "sampleoutput,exampleoutput,输出样例,样例输出,出力例"),
    (
        Role::Explanation,
        "explanation,sampleexplanation,解释,样例解释,样例说明,样例输入输出解释,输入输出样例解释",
    ),
    (Role::Explanation, "输入输出样例说明"),
    (Role::Notes, "notes,note,follow-up,followup,hints,hint,source,scoring,进阶,题目来源,注意"),
    (Role::Hints, "说明/提示,提示,说明"),
];

/// In bytes, with the marks around the name.
const LONGEST: usize = 64;

impl Role {
    pub fn is_about_examples(self) -> bool {
        matches!(self, Self::Examples | Self::SampleInput | Self::SampleOutput)
    }
}

pub struct Heading<'a> {
    pub role: Role,
    pub number: Option<u32>,
    /// What follows the heading on its line.
    pub rest: &'a str,
    /// Whether Markdown's marks make the line a heading, and not only its words.
    pub is_marked: bool,
}

impl<'a> Heading<'a> {
    /// A heading ends in a colon or is alone on its line, but for a number and Markdown's marks.
    pub fn read(line: &'a str) -> Option<Self> {
        let text = line.trim_start_matches([' ', '\t', '#', '*', '>', '【', ZERO_WIDTH_SPACE]);
        if !text.starts_with(char::is_alphabetic) {
            return None;
        }
        let (name, rest) = text.split_once([':', '：', '】']).unwrap_or((text, ""));
        let name =
            ["Copy", "复制"].iter().fold(name.trim_end(), |name, button| name.trim_end_matches(button));
        if name.len() > LONGEST {
            return None;
        }
        let mut numbers = name.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let number = numbers.next().and_then(|digits| digits.parse().ok());
        let name =
            name.replace(|c: char| c.is_ascii_digit() || " \t*#\u{200b}".contains(c), "").to_lowercase();
        let has_name = |names: &str| names.contains(&name) && names.split(',').any(|known| known == name);
        let &(role, _) = NAMES.iter().find(|(_, names)| has_name(names))?;
        let rest = rest.strip_prefix("**").unwrap_or(rest).trim_start_matches([':', '：']).trim_start();
        let is_marked = line.starts_with('#') || line.starts_with("**");
        // A lone word in lower case, such as "note", is more likely a line of a sample.
        let is_word = line.bytes().all(|byte| byte.is_ascii_lowercase())
            && !matches!(role, Role::Input | Role::Output | Role::Explanation);
        let has_one_number =
            numbers.all(|digits| digits.parse().ok() == number && name.len() > "output".len());
        (has_one_number && !is_word).then_some(Self { role, number, rest, is_marked })
    }

    pub fn is_output(line: &str) -> bool {
        Heading::read(line).is_some_and(|heading| matches!(heading.role, Role::Output | Role::SampleOutput))
    }
}
