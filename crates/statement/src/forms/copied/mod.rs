//! Text that was copied from a browser, which breaks a formula over lines or repeats it.

mod broken;
mod repeated;

use super::html::Part;

use crate::heading::Role;
use crate::inline::{self, Kind, Marked};
use crate::{Block, outline};

/// A repair takes one line of the statement from the start of a text, and returns it with the rest.
type Repair = fn(&str) -> (String, &str);

const REPAIRS: [Repair; 3] = [broken::katex_line, repeated::line, broken::mathjax_line];

/// KaTeX draws `≠` as a stroke over `=`.
const NOT_EQUAL: [&str; 4] = ["\n\u{e020}\n=", "\u{e020}\n=", "\u{e020}=", "=\u{338}"];

/// In bytes. A copy is a few pages long, and the search for its formulas is not quick.
const LONGEST: usize = 1 << 17;

/// Returns `text` with each formula once and in its place. The samples stay as they are.
pub fn repaired(text: String) -> String {
    if text.len() > LONGEST || inline::spans(&text).iter().any(|span| span.kind == Kind::Formula) {
        return text;
    }
    let joined = NOT_EQUAL.iter().fold(text.clone(), |text, sign| text.replace(sign, "≠"));
    let lines: Vec<&str> = joined.lines().collect();
    let mut sections = outline::sections(&lines);
    outline::mark_examples(&mut sections, false);
    let description = outline::description(&sections);
    let Some(repair) = REPAIRS.into_iter().find(|&repair| is_needed(repair, &description)) else {
        return text;
    };

    let mut repaired = String::new();
    for section in sections {
        let body = section.lines.join("\n") + "\n";
        let (kept, prose) = match section.role {
            Role::SampleInput => (&*body, ""),
            Role::SampleOutput => body.split_at(explanation_start(repair, &body)),
            _ => ("", &*body),
        };
        repaired.extend([section.heading, kept]);
        if section.role == Role::SampleOutput && !prose.is_empty() {
            repaired.push_str("\nExplanation\n");
        }
        repaired.extend(repaired_lines(repair, prose).map(|(line, _)| line + "\n"));
    }
    repaired
}

/// Returns each repaired line with its source.
fn repaired_lines(repair: Repair, mut text: &str) -> impl Iterator<Item = (String, &str)> {
    std::iter::from_fn(move || {
        let (line, rest) = (!text.is_empty()).then(|| repair(text))?;
        let source = &text[..text.len() - rest.len()];
        text = rest;
        Some((line, source))
    })
}

/// One change may be chance, as in `www` or in a line that starts with a bracket.
fn is_needed(repair: Repair, description: &str) -> bool {
    let changes =
        repaired_lines(repair, description).filter(|(line, source)| line.trim_end() != source.trim_end());
    let signs = changes.map(|(line, source)| {
        let is_telling =
            |span: &inline::Span| span.kind == Kind::Formula && span.inner.contains(['\\', '_', '^', '≤']);
        inline::spans(&line).iter().filter(|span| is_telling(span)).count() * 2
            + source.trim_end().matches('\n').count()
    });
    signs.sum::<usize>() >= 2
}

/// Returns where the first line with a formula starts, since AtCoder's explanation follows an answer at once.
fn explanation_start(repair: Repair, section: &str) -> usize {
    let mut start = 0;
    while start < section.len() {
        let (line, rest) = repair(&section[start..]);
        if is_explanation(&line) {
            break;
        }
        // The last line of what only looked like a formula may start a true one.
        let end = section.len() - rest.len();
        start = section[start..end].trim_end_matches('\n').rfind('\n').map_or(end, |last| start + last + 1);
    }
    start
}

/// An answer may repeat a number too, so a formula counts only with signs or beside words.
fn is_explanation(line: &str) -> bool {
    let spans = inline::spans(line);
    let is_telling = |span: &inline::Span| match span.kind {
        Kind::Formula => {
            !span.inner.is_ascii()
                || span.inner.contains(['\\', '^', '=', '+']) && line.contains(char::is_alphanumeric)
        }
        _ => !span.inner.is_ascii() || span.inner.split([' ', '-']).any(is_word) && line.contains(' '),
    };
    spans.iter().any(|span| span.kind == Kind::Formula) && spans.iter().any(is_telling)
}

fn is_word(text: &str) -> bool {
    let text = text.trim_end_matches(['.', ',', ':']);
    text.len() > 1
        && text.chars().skip(1).all(|c| c.is_ascii_lowercase())
        && text.starts_with(char::is_alphabetic)
}

/// Returns the first line of `text`, and what follows its end.
fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// Whether a renderer adds `c` to a formula, where it shows nothing.
fn is_invisible(c: char) -> bool {
    c.is_whitespace() || matches!(c, inline::ZERO_WIDTH_SPACE | '\u{2061}'..='\u{2064}' | '‾')
}

/// Returns the plain letter or digit for one of Unicode's mathematical alphabets.
fn upright(c: char) -> char {
    const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    match c as usize {
        0x210e => 'h',
        code @ 0x1d400..0x1d6a4 => LETTERS[(code - 0x1d400) % LETTERS.len()].into(),
        code @ 0x1d7ce..0x1d800 => b"0123456789"[(code - 0x1d7ce) % 10].into(),
        _ => c,
    }
}

pub(crate) fn blocks(lines: &[&str]) -> Vec<Block> {
    let block = |piece: &[&str]| match piece {
        [_, inside @ .., _] => Part::Preformatted(inside.join("\n")).into_block(),
        _ => Some(Marked::from(&without_footnote_marks(piece[0])))
            .filter(|text| !text.is_empty())
            .map(Block::Paragraph),
    };
    outline::pieces(lines).filter_map(block).collect()
}

/// The sign `∗` also multiplies, but not at the start of a line or at the end of a word.
fn without_footnote_marks(line: &str) -> String {
    let mut text = String::new();
    let mut chars = line.chars().map(upright).peekable();
    while let Some(c) = chars.next() {
        let ends_word = || text.bytes().rev().take(3).all(|byte| byte.is_ascii_alphabetic());
        let is_star = c == '∗'
            && ends_word()
            && (text.is_empty() || chars.peek().is_none_or(|next| " .,:".contains(*next)));
        if !is_star && !matches!(c, '†' | '‡' | '§' | '¶') {
            text.push(c);
        }
    }
    text
}
