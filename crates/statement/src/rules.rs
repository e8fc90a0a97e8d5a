//! What a statement says about how an answer is judged.

use crate::{Block, Sections};

pub struct Rules {
    pub tolerance: Option<f64>,
    pub is_interactive: bool,
    pub has_several_answers: bool,
}

/// A sentence fits a phrase if it has its parts in order. Bars divide the ways to put a part.
type Phrase = &'static [&'static str];

const INTERACTIVE: &[Phrase] = &[
    &["this is a|this problem is|this task is|the problem is", " interactive| reactive"],
    &["这是一道交互|本题是交互|本题为交互|本题是一道交互|这是一个交互|インタラクティブな問題"],
];

const SEVERAL_ANSWERS: &[Phrase] = &[
    &["print any|output any|return any|display any|print an arbitrary|output an arbitrary"],
    &["multiple|several|many|more than one", "print |output |return |choose |find ", " any"],
    &[
        "multiple|several|many|more than one",
        "any |either |whichever",
        "accepted|correct|will do|fine|allowed|acceptable|printed",
    ],
    &["any ", "will be accepted|is accepted|would be accepted|is acceptable"],
    &["print|output|return", "in any order|in arbitrary order"],
    &["输出任意|输出任一|任意输出|输出其中任意|输出任何一|返回任意|任意顺序|任选一组输出"],
    &["多组解|多解|多种方案|多个答案|不唯一", "任意|任一|任何一"],
];
/// A sentence with one of these is about something that the comparison of answers settles.
const ONE_ANSWER: &[Phrase] =
    &[&["any case|any register|upper|lower case|lowercase|letter|any extra|anything| error"]];

const TOLERANCE: &[Phrase] = &[
    &["absolute|relative", "error|difference|precision|accuracy|tolerance"],
    &["error|differ|precision|accuracy", "at most|not exceed|n't exceed|less than|more than|within|at least"],
    &["answer", "within"],
    &["within", "actual|correct|accepted"],
    &["误差|誤差"],
];

pub fn read(sections: &Sections) -> Rules {
    let about_output = [&sections.output, &sections.legend, &sections.constraints];
    let about_output: Vec<String> = about_output.into_iter().flat_map(|blocks| sentences(blocks)).collect();
    let others: Vec<String> =
        [&sections.input, &sections.notes].into_iter().flat_map(|blocks| sentences(blocks)).collect();
    let all = || about_output.iter().chain(&others);
    Rules {
        tolerance: all().find_map(|sentence| small_number(sentence).filter(|_| fits(sentence, TOLERANCE))),
        is_interactive: all().any(|sentence| fits(sentence, INTERACTIVE)),
        has_several_answers: about_output
            .iter()
            .any(|sentence| fits(sentence, SEVERAL_ANSWERS) && !fits(sentence, ONE_ANSWER)),
    }
}

/// Returns the sentences in lower case.
fn sentences(blocks: &[Block]) -> Vec<String> {
    let texts = blocks.iter().flat_map(Block::texts).map(str::to_lowercase);
    texts
        .flat_map(|text| {
            text.split(". ").flat_map(|part| part.split('。')).map(String::from).collect::<Vec<_>>()
        })
        .collect()
}

fn fits(sentence: &str, phrases: &[Phrase]) -> bool {
    fn after<'a>(text: &'a str, part: &&str) -> Option<&'a str> {
        let ends = part
            .split('|')
            .filter(|words| text.contains(words))
            .filter_map(|words| Some(text.find(words)? + words.len()));
        ends.min().map(|end| &text[end..])
    }
    phrases.iter().any(|phrase| phrase.iter().try_fold(sentence, after).is_some())
}

/// Returns the first number between 0 and 1, written as `10^{-6}`, `10−6`, `1e-6`, `5 \cdot 10^{-7}` or `0.001`.
fn small_number(sentence: &str) -> Option<f64> {
    if !sentence.contains(['-', '−', '.']) {
        return None;
    }
    let text = sentence.replace(['{', '}', '^', ' ', '$', '(', ')'], "").replace('−', "-");
    let text = ["\\cdot", "\\times", "⋅", "·", "×", "*"]
        .iter()
        .fold(text, |text, times| text.replace(&format!("{times}10-"), "e-"));
    let text = text.replace("10-", "1e-");
    let mut numbers = text.split(|c: char| !c.is_ascii_digit() && !".e-".contains(c));
    numbers.find_map(|number| {
        let number = number.trim_matches(['.', 'e', '-']).parse().ok()?;
        (1e-18..1.0).contains(&number).then_some(number)
    })
}
