//! Shows the lines around the first difference, with that difference marked and nothing left invisible.

use anstyle::Style;
use judge_base::text::{counted, visible};
use judge_engine::check::{Comparison, Difference, Excerpt, Line, Spacing};
use similar::{Algorithm, DiffTag};

use super::terminal::{self, BOLD, DIM, GREEN, PLAIN, RED, heading, paint, width_of};

const MOST_ROWS: usize = 10;
const TRAILING_CONTEXT: usize = 2;

/// `Gutter` holds the signs and line numbers to the left of quoted text.
pub struct Gutter {
    digits: usize,
}

impl Gutter {
    pub fn fitting(difference: Option<&Difference>) -> Self {
        let lines = difference.into_iter().flat_map(|one| one.expected.lines.iter().chain(&one.output.lines));
        Self { digits: lines.map(|line| line.number).max().unwrap_or(0).to_string().len().max(2) }
    }

    /// Returns a gutter that is wide enough for the line numbers of `excerpt` too.
    pub fn and(self, excerpt: Option<&Excerpt>) -> Self {
        let last = excerpt.and_then(|excerpt| excerpt.lines.last()).map_or(0, |line| line.number);
        Self { digits: self.digits.max(last.to_string().len()) }
    }

    /// Returns the columns left for the text.
    pub fn room(&self) -> usize {
        terminal::width().saturating_sub(self.digits + 7).max(20)
    }

    pub fn line(&self, sign: &str, number: Option<u64>, text: &str, style: Style) -> String {
        let number = number.map_or(String::new(), |number| number.to_string());
        let rule = paint(DIM, format!("{number:>digits$} │", digits = self.digits));
        format!("{} {rule} {}\n", paint(style, sign), paint(style, text))
    }

    pub fn context(&self, line: &Line) -> String {
        self.line(" ", Some(line.number), &Glyphs::of(line, false).fit(None, self.room(), PLAIN).0, PLAIN)
    }

    pub fn ellipsis(&self) -> String {
        self.line(" ", None, "…", DIM)
    }
}

/// `Entry` is a line of the diff. A changed one carries the byte at which it leaves its counterpart, if it has one.
pub enum Entry<'a> {
    Same(&'a Line),
    Expected(&'a Line, Option<usize>),
    Output(&'a Line, Option<usize>),
}

pub fn render(difference: &Difference, gutter: &Gutter) -> String {
    let Difference { expected, output, comparison, .. } = difference;
    let count = |excerpt: &Excerpt| match expected.line_count == output.line_count {
        true => String::new(),
        false => format!(" ({})", counted(excerpt.line_count as usize, "line")),
    };
    let mut block = heading("diff", &format!("- expected{}  + output{}", count(expected), count(output)));
    let before = output.brief().iter().take_while(|line| line.number < output.focus_line_number());
    block.extend(before.map(|line| gutter.context(line)));

    let entries = entries(difference);
    let last_change =
        entries.iter().take(MOST_ROWS).rposition(|entry| !matches!(entry, Entry::Same(_))).unwrap_or(0);
    let shown = entries.len().min(MOST_ROWS).min(last_change + 1 + TRAILING_CONTEXT);
    let mut has_caret = false;
    for entry in &entries[..shown] {
        let (sign, colour, line, mark) = match *entry {
            Entry::Same(line) => {
                block += &gutter.context(line);
                continue;
            }
            Entry::Expected(line, mark) => ("-", GREEN, line, mark),
            Entry::Output(line, mark) => ("+", RED, line, mark),
        };
        let (mut text, column) = Glyphs::of(line, true).fit(mark, gutter.room(), colour);
        if comparison.spacing == Spacing::Exact && !line.has_newline && !line.cut_after {
            text += &paint(DIM, "  (no newline)");
        }
        block += &gutter.line(sign, Some(line.number), &text, colour);
        if sign == "+" && mark.is_some() && !std::mem::replace(&mut has_caret, true) {
            block += &gutter.line(" ", None, &format!("{}^", " ".repeat(column)), BOLD);
        }
    }
    if shown < entries.len() {
        block += &gutter.ellipsis();
    }
    block
}

/// Returns the lines from the first difference on.
pub fn entries(difference: &Difference) -> Vec<Entry<'_>> {
    let Difference { expected, output, comparison, .. } = difference;
    fn from_focus(excerpt: &Excerpt) -> Vec<&Line> {
        excerpt.lines[excerpt.focus.0..].iter().filter(|line| line.exists()).collect()
    }
    let old = from_focus(expected);
    let new = from_focus(output);
    // Lines that the comparison lets pass as each other get the same key. The first two never do.
    let key = |line: &Line| old.iter().position(|known| comparison.accepts(&known.bytes, &line.bytes));
    let old_keys: Vec<_> = old.iter().map(|line| key(line)).collect();
    let mut new_keys: Vec<_> = new.iter().map(|line| key(line)).collect();
    if let Some(first) = new_keys.first_mut().filter(|first| old_keys.first() == Some(first)) {
        *first = None;
    }
    // With as many lines on each side, each answers its own question, and aligning them would mislead.
    let spans: Vec<_> = if expected.line_count == output.line_count {
        let tag =
            |index: usize| if old_keys[index] == new_keys[index] { DiffTag::Equal } else { DiffTag::Replace };
        (0..old.len().min(new.len())).map(|index| (tag(index), index..index + 1, index..index + 1)).collect()
    } else {
        similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys)
            .iter()
            .map(|op| op.as_tag_tuple())
            .collect()
    };

    let mut entries = Vec::new();
    for (tag, old_span, new_span) in spans {
        if tag == DiffTag::Equal {
            entries.extend(new[new_span].iter().map(|line| Entry::Same(line)));
            continue;
        }
        for step in 0..old_span.len().max(new_span.len()) {
            let was = old[old_span.clone()].get(step);
            let is = new[new_span.clone()].get(step);
            let marks = was.zip(is).map(|(was, is)| match entries.is_empty() {
                true => (expected.focus.1, output.focus.1),
                false => parting(comparison, was, is),
            });
            entries.extend(was.map(|line| Entry::Expected(line, marks.map(|marks| marks.0))));
            entries.extend(is.map(|line| Entry::Output(line, marks.map(|marks| marks.1))));
        }
    }
    entries
}

fn parting(comparison: &Comparison, expected: &Line, output: &Line) -> (usize, usize) {
    let mismatch = comparison.first_mismatch(&mut &expected.bytes[..], &mut &output.bytes[..]).ok().flatten();
    mismatch.map_or((0, 0), |mismatch| (mismatch.expected_at as usize, mismatch.output_at as usize))
}

/// `Glyphs` holds what is shown for each character of a line, with the byte at which that character ends.
struct Glyphs<'a> {
    line: &'a Line,
    glyphs: Vec<(usize, String)>,
}

impl<'a> Glyphs<'a> {
    fn of(line: &'a Line, is_changed: bool) -> Self {
        let last_visible = if line.cut_after { line.bytes.len() } else { line.bytes.trim_ascii_end().len() };
        let mut glyphs = Vec::new();
        let mut end = 0;
        for chunk in line.bytes.utf8_chunks() {
            for c in chunk.valid().chars() {
                end += c.len_utf8();
                glyphs.push((
                    end,
                    match c {
                        ' ' if is_changed && end > last_visible => "·".to_owned(),
                        '\t' => "→".to_owned(),
                        c => visible(c.to_string()),
                    },
                ));
            }
            end += chunk.invalid().len();
            glyphs.extend((!chunk.invalid().is_empty()).then(|| (end, visible(chunk.invalid()))));
        }
        if is_changed && glyphs.is_empty() {
            glyphs.push((1, "⏎".to_owned()));
        }
        Self { line, glyphs }
    }

    /// Returns the part that fits `room` and has byte `mark` in it, and the column at which that byte stands.
    fn fit(&self, mark: Option<usize>, room: usize, colour: Style) -> (String, usize) {
        let marked = mark.map(|mark| self.glyphs.partition_point(|(end, _)| *end <= mark));
        let before = &self.glyphs[..marked.unwrap_or(0)];
        let fitting = |room: usize| {
            let mut used = 0;
            before
                .iter()
                .rev()
                .take_while(|(_, glyph)| {
                    used += width_of(glyph);
                    used <= room
                })
                .count()
        };
        let start = if fitting(room * 3 / 4) == before.len() { 0 } else { before.len() - fitting(room / 2) };

        let mut text = String::from(if start > 0 || self.line.cut_before { "…" } else { "" });
        let mut used = width_of(&text);
        let column = used + before[start..].iter().map(|(_, glyph)| width_of(glyph)).sum::<usize>();
        let highlighted = marked.map_or(0..0, |from| {
            from..from
                + 1
                + self.glyphs.iter().skip(from + 1).take(20).take_while(|(_, glyph)| glyph != " ").count()
        });
        for (index, (_, glyph)) in self.glyphs.iter().enumerate().skip(start) {
            used += width_of(glyph);
            if used > room {
                return (text + "…", column);
            }
            text += &if highlighted.contains(&index) {
                format!("{}{colour}", paint(colour.invert(), glyph))
            } else {
                glyph.clone()
            };
        }
        (text + if self.line.cut_after { "…" } else { "" }, column)
    }
}
