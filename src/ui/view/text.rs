//! Shows an excerpt as numbered lines, with its differences marked.

use std::collections::HashMap;

use judge_base::limits::Size;
use judge_base::text::{counted, visible};
use judge_engine::check::{Difference, Excerpt, Line};
use serde::Serialize;

use crate::report::diff::{self, Entry};

/// A mark reaches at most this many bytes to each side of a difference.
const MARK_REACH: usize = 20;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Text {
    lines: Vec<TextLine>,
    lines_above: u64,
    lines_below: u64,
    extent: String,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct TextLine {
    number: u64,
    is_changed: bool,
    /// The second part is marked.
    parts: [String; 3],
}

/// The changed lines of one side, by their numbers. Each has the byte at which it leaves its counterpart, if it has one.
type Changes = HashMap<u64, Option<usize>>;

impl Text {
    pub fn of(excerpt: &Excerpt) -> Self {
        Self::with_changes(excerpt, &Changes::new())
    }

    /// Returns the answer and the output.
    pub fn of_difference(difference: &Difference) -> [Self; 2] {
        let mut expected = Changes::new();
        let mut output = Changes::new();
        for entry in diff::entries(difference) {
            match entry {
                Entry::Same(_) => {}
                Entry::Expected(line, mark) => _ = expected.insert(line.number, mark),
                Entry::Output(line, mark) => _ = output.insert(line.number, mark),
            }
        }
        [Self::with_changes(&difference.expected, &expected), Self::with_changes(&difference.output, &output)]
    }

    fn with_changes(excerpt: &Excerpt, changes: &Changes) -> Self {
        let shown = |line: &Line| TextLine {
            number: line.number,
            is_changed: changes.contains_key(&line.number),
            parts: parts(line, changes.get(&line.number).copied().flatten()),
        };
        let lines = Vec::from_iter(excerpt.lines.iter().filter(|line| line.exists()).map(shown));
        let lines_above = lines.first().map_or(0, |line| line.number - 1);
        Self {
            lines_below: excerpt.line_count.saturating_sub(lines_above + lines.len() as u64),
            lines_above,
            lines,
            extent: format!("{}, {}", counted(excerpt.line_count as usize, "line"), Size(excerpt.size)),
        }
    }

    /// A part of a case has the case's line numbers, and nothing of itself above it.
    pub fn of_part(excerpt: &Excerpt) -> Self {
        let text = Self::of(excerpt);
        Self {
            lines_above: 0,
            lines_below: excerpt.line_count.saturating_sub(text.lines.len() as u64),
            ..text
        }
    }
}

/// Cuts `line` around the token at `mark`. A blank or the end of the line gets a sign where it is the difference.
fn parts(line: &Line, mark: Option<usize>) -> [String; 3] {
    let bytes = &line.bytes[..];
    let at = mark.unwrap_or(usize::MAX).min(bytes.len());
    let is_in_token = |&(distance, byte): &(usize, &u8)| {
        !byte.is_ascii_whitespace() && (distance < MARK_REACH || !byte.is_ascii())
    };
    let after = bytes[at..].iter().enumerate().take_while(is_in_token).count();
    let before = bytes[..at].iter().rev().enumerate().take_while(is_in_token).count();
    let (start, end, marked) = match (mark, bytes.get(at)) {
        (None, _) => (at, at, String::new()),
        (_, None) if before == 0 => (at, at, "⏎".into()),
        (_, Some(b' ')) if before == 0 || bytes[at..].trim_ascii().is_empty() => (at, at + 1, "·".into()),
        _ if before + after == 0 => (at, at + 1, visible(&bytes[at..=at])),
        _ => (at - before, at + after, visible(&bytes[at - before..at + after])),
    };
    let cut = |is_cut| if is_cut { "…" } else { "" };
    [
        cut(line.cut_before).to_owned() + &visible(&bytes[..start]),
        marked,
        visible(&bytes[end..]) + cut(line.cut_after),
    ]
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use judge_engine::check::Comparison;

    use super::*;

    #[test]
    fn the_token_that_differs_is_marked_on_each_side() {
        for (answer, output, wanted) in [
            ("1\n20 31 5\n", "1\n20 32 5\n", ["1 / 20 [31] 5", "1 / 20 [32] 5"]),
            ("12\n", "123\n", ["[12]", "[123]"]),
            ("é ü\n", "é ö\n", ["é [ü]", "é [ö]"]),
            ("1 2\n", "1  2\n", ["1 [2]", "1 [·]2"]),
            ("1\n2\n", "1\n", ["1 / 2[]", "1"]),
        ] {
            let found =
                Difference::find(&Comparison::default(), &mut Cursor::new(answer), &mut Cursor::new(output));
            let shown = Text::of_difference(&found.unwrap().unwrap()).map(|text| {
                let line =
                    |TextLine { is_changed, parts: [before, marked, after], .. }: &TextLine| match is_changed
                    {
                        true => format!("{before}[{marked}]{after}"),
                        false => before.clone(),
                    };
                Vec::from_iter(text.lines.iter().map(line)).join(" / ")
            });
            assert_eq!(shown, wanted);
        }
    }
}
