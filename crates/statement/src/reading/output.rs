//! The lines of a spec on what the solver prints. A wrong one would blame a right solver, so only the plainest are made.

use crate::{Block, Sample, Sections};

/// Each modulus has its ways to be written, once spaces and the marks of TeX are gone.
const MODULI: [(&str, &[&str]); 3] = [
    ("998244353", &["998244353"]),
    ("10^9+7", &["1000000007", "109+7"]),
    ("10^9+9", &["1000000009", "109+9"]),
];
const ASKING: [&str; 9] =
    ["print", "output", "find", "count", "compute", "calculate", "return", "输出", "求"];
const REDUCING: [&str; 3] = ["modulo", "取模", "取余"];
/// With one of these, the output may have a second kind of value.
const SEVERAL: [&str; 8] = [" and ", "two ", "second", "otherwise", "if ", "第二", "两", "否则"];
const VERDICTS: [[&str; 2]; 2] = [["Yes", "No"], ["YES", "NO"]];

pub fn rule(sections: &Sections, samples: &[Sample]) -> Option<String> {
    let lines: Vec<&str> = samples.iter().flat_map(|sample| sample.output.lines()).map(str::trim).collect();
    let text = |blocks: &[Block]| blocks.iter().flat_map(Block::texts).collect::<Vec<_>>().join(". ");
    let asked = text(&sections.output);
    (!lines.is_empty()).then_some(())?;
    verdicts(&asked, &lines).or_else(|| remainder(&text(&sections.legend), &asked.to_lowercase(), &lines))
}

/// Reads "print Yes or No", where the samples have both and nothing else.
fn verdicts(asked: &str, lines: &[&str]) -> Option<String> {
    let is_shown = |words: &[&str; 2]| {
        lines.iter().all(|line| words.contains(line)) && words.iter().all(|word| lines.contains(word))
    };
    let [yes, no] = VERDICTS.into_iter().find(is_shown)?;
    let is_verdict = |word: &str| word.eq_ignore_ascii_case(yes) || word.eq_ignore_ascii_case(no);
    let mut quoted = asked.split('`').skip(1).step_by(2).map(|word| word.trim_matches(['"', '\'']));
    (asked.contains(yes) && quoted.all(is_verdict)).then(|| format!("output in \"{yes}\" \"{no}\""))
}

/// Reads "print it modulo 998244353", where each line of the samples is one such number.
fn remainder(legend: &str, asked: &str, lines: &[&str]) -> Option<String> {
    let has_any = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let text = format!("{}. {asked}", legend.to_lowercase());
    let sentence = text.split(['.', '。']).rfind(|one| has_any(one, &REDUCING) && has_any(one, &ASKING))?;
    let bare = sentence.replace([' ', ',', '\\', '{', '}', '^', '~'], "");
    let (modulus, spellings) = MODULI.into_iter().find(|(_, spellings)| has_any(&bare, spellings))?;
    let most: u64 = spellings[0].parse().ok()?;
    let are_reduced = lines.iter().all(|line| line.parse::<u64>().is_ok_and(|value| value < most));
    let may_differ = has_any(asked, &SEVERAL) || has_any(&text, &["-1", "−1", "not modulo"]);
    (are_reduced && !may_differ).then(|| format!("0 <= output < {modulus}"))
}
