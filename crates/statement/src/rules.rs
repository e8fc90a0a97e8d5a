//! What a statement says about how an answer is judged.

use crate::{Block, Sections};

pub struct Rules {
    pub tolerance: Option<f64>,
    pub is_interactive: bool,
    pub has_several_answers: bool,
    pub ignores_case: bool,
}

/// A sentence fits a phrase if it has its parts in order. Bars divide the ways to put a part.
type Phrase = &'static [&'static str];

const INTERACTIVE: &[Phrase] = &[
    &["this is a|this problem is|this task is|the problem is", " interactive| reactive"],
    &["这是一道交互|本题是交互|本题为交互|本题是一道交互|这是一个交互|インタラクティブな問題"],
];

const SEVERAL_ANSWERS: &[Phrase] = &[
    &["print any|output any|return any|display any|print an arbitrary|output an arbitrary|return either"],
    &[MANY, "print |output |return |choose |find |pick ", " any | any,|arbitrar| whichever"],
    &[MANY, "any |either |whichever", "accepted|correct|will do|fine|allowed|acceptable|printed"],
    &["any ", "will be accepted|is accepted|would be accepted|is acceptable|judged as correct"],
    &["print |output |return |printed|returned", "in any order|in arbitrary order|in any arbitrary order"],
    &["输出任意|输出任一|任意输出|输出其中任意|输出任何一|返回任意|任选一组输出"],
    &["任意顺序", "输出|返回"],
    &["多组解|多解|多种方案|多个答案|不唯一", "任意|任一|任何一"],
];
const MANY: &str = "multiple|several|many|more than one|not unique";
/// A sentence with one of these is about something that the comparison of answers settles.
const ONE_ANSWER: &[Phrase] = &[&[
    "any case|either case|any register|any letter|each letter|any extra|anything| error|not print|n't print|not output",
]];
/// Luogu says so where a checker judges the answers, which may also be for a tolerance.
const CHECKER: &[Phrase] = &[&["special judge|spj"]];

const FREE_CASE: &str = "in any case|in any register|in either case|in arbitrary case";
const ANY_CASE: &[Phrase] = &[
    &["print |output |printed", FREE_CASE, "upper|lower|yes"],
    &["print |output ", "yes|letter", FREE_CASE],
    &["judge|checker|answer|output|yes", "case-insensitive|case insensitive"],
];

const TOLERANCE: &[Phrase] = &[
    &["absolute|relative", "error|precision|accuracy|tolerance"],
    &["error|differ|precision|accuracy", "at most|not exceed|n't exceed|less than|more than|within|at least"],
    &["answer", "within"],
    &["within", "actual|correct|accepted"],
    &["误差|誤差"],
];
/// Such a sentence is about the tests, and not about an answer.
const PROMISE: &[Phrase] = &[&["guaranteed|数据保证"]];

/// These replacements, in order, make a number one word.
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 12] = [
    ("10 -", "10-"), ("10- ", "10-"), ("\\%", "%"), (" %", "%"), ("\\cdot", "*"), ("\\times", "*"), ("⋅", "*"), ("·", "*"),
    ("×", "*"), (" *", "*"), ("* ", "*"), ("*10-", "e-"),
];

pub fn read(sections: &Sections) -> Rules {
    let about_output = sentences(&[&sections.output, &sections.legend, &sections.constraints]);
    let others = sentences(&[&sections.input, &sections.notes]);
    let all = || about_output.iter().chain(&others);
    let tolerance = all().find_map(|sentence| {
        let is_about_answer = |_: &f64| fits(sentence, TOLERANCE) && !fits(sentence, PROMISE);
        least_fraction(sentence).filter(is_about_answer)
    });
    let allows_several = |sentence: &String| fits(sentence, SEVERAL_ANSWERS) && !fits(sentence, ONE_ANSWER);
    Rules {
        tolerance,
        ignores_case: about_output.iter().any(|sentence| fits(sentence, ANY_CASE)),
        is_interactive: all().any(|sentence| fits(sentence, INTERACTIVE)),
        has_several_answers: all().any(allows_several)
            || tolerance.is_none() && all().any(|sentence| fits(sentence, CHECKER)),
    }
}

/// Returns the sentences in lower case, each with a space at its end.
fn sentences(sections: &[&Vec<Block>]) -> Vec<String> {
    let mut sentences = Vec::new();
    for text in sections.iter().copied().flatten().flat_map(Block::texts) {
        let text = text.trim_end_matches('.').to_lowercase();
        sentences.extend(text.split(". ").flat_map(|part| part.split('。')).map(|part| format!("{part} ")));
    }
    sentences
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

/// Returns the least number between 0 and 1, written as `10^{-6}`, `10−6`, `1e-6`, `5 \cdot 10^{-7}`, `0.001` or `1%`.
fn least_fraction(sentence: &str) -> Option<f64> {
    if !sentence.contains("10")
        && !sentence.contains("0.")
        && !sentence.contains(['%'])
        && !sentence.contains("e-")
    {
        return None;
    }
    let text = sentence.replace('−', "-").replace("\\,", "").replace(['{', '}', '^', '(', ')'], "");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = SPELLINGS.iter().fold(text, |text, (spelling, plain)| text.replace(spelling, plain));
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !".-%".contains(c));
    let numbers = words.filter_map(|word| {
        // A copy may have lost the space before a number.
        let word = word.trim_start_matches(char::is_alphabetic).trim_end_matches('.');
        let number = match (word.strip_prefix("10-"), word.strip_suffix('%')) {
            (Some(exponent), _) => format!("1e-{exponent}"),
            (_, Some(percent)) if percent.parse::<f64>().is_ok_and(|percent| percent <= 5.0) => {
                format!("{percent}e-2")
            }
            _ => word.into(),
        };
        number.parse().ok().filter(|number| (1e-18..1.0).contains(number))
    });
    numbers.reduce(f64::min)
}
