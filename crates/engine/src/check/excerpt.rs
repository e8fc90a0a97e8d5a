//! Cuts a few lines around one position out of a text of any size.

use std::io::{self, BufRead, BufReader, Read, SeekFrom};

use judge_base::text;
use judge_compare::is_space;

use super::Stream;

/// An excerpt reads this many bytes on each side of its focus.
const REACH: u64 = 4 << 10;
/// It holds this many lines on each side, and a brief form has only a few of those before.
const LINES: usize = 24;
const BRIEF_LINES_BEFORE: usize = 2;

#[derive(Debug)]
pub struct Excerpt {
    /// There is always a line: past the end of the text stands an empty one with no newline.
    pub lines: Vec<Line>,
    /// The position of interest, as an index into `lines` and a byte offset in that line.
    pub focus: (usize, usize),
    pub line_count: u64,
    pub size: u64,
}

#[derive(Debug)]
pub struct Line {
    pub number: u64,
    /// The line's text, without its newline.
    pub bytes: Vec<u8>,
    /// This is true where the line starts before `bytes` does.
    pub cut_before: bool,
    /// This is true where the line goes on after `bytes`.
    pub cut_after: bool,
    pub has_newline: bool,
}

impl Line {
    /// Returns false for the empty line just past a text's last newline.
    pub fn exists(&self) -> bool {
        self.has_newline || !self.bytes.is_empty()
    }
}

impl Excerpt {
    pub fn around(source: &mut dyn Stream, offset: u64) -> io::Result<Self> {
        Self::cut(source, offset, REACH, LINES)
    }

    /// Returns as much of the start of `source` as a reader would scroll through.
    pub fn long_start(source: &mut dyn Stream) -> io::Result<Self> {
        Self::cut(source, 0, 8 * REACH, 20 * LINES)
    }

    fn cut(source: &mut dyn Stream, offset: u64, reach: u64, most_lines: usize) -> io::Result<Self> {
        let start = offset.saturating_sub(reach);
        source.rewind()?;
        let (newlines_before, last_before) = count_newlines(&mut source.take(start))?;
        let mut window = Vec::new();
        source.take(offset - start + reach).read_to_end(&mut window)?;
        source.seek(SeekFrom::Start(start))?;
        let (newlines_after, last) = count_newlines(source)?;
        let size = source.stream_position()?;

        let place = ((offset - start) as usize).min(window.len());
        let focus_line = memchr::memchr_iter(b'\n', &window[..place]).count();
        let column = place - memchr::memrchr(b'\n', &window[..place]).map_or(0, |newline| newline + 1);
        let last_line = memchr::memchr_iter(b'\n', &window).count();
        let first_line = focus_line.saturating_sub(most_lines);
        let lines = window.split(|&byte| byte == b'\n').enumerate().take(focus_line + 1 + most_lines);
        let lines = lines.skip(first_line).map(|(index, bytes)| Line {
            number: newlines_before + index as u64 + 1,
            bytes: bytes.to_vec(),
            cut_before: index == 0 && last_before.is_some_and(|byte| byte != b'\n'),
            cut_after: index == last_line && start + (window.len() as u64) < size,
            has_newline: index < last_line,
        });
        Ok(Self {
            lines: lines.collect(),
            focus: (focus_line - first_line, column),
            line_count: newlines_before + newlines_after + u64::from(last.is_some_and(|byte| byte != b'\n')),
            size,
        })
    }

    /// Returns the lines from just before the focus on.
    pub fn brief(&self) -> &[Line] {
        &self.lines[self.focus.0.saturating_sub(BRIEF_LINES_BEFORE)..]
    }

    pub fn focus_line_number(&self) -> u64 {
        self.lines[self.focus.0].number
    }

    /// Describes what stands at the focus, as a part of a sentence.
    pub fn describe_focus(&self) -> String {
        const BEFORE: usize = 20;
        let line = &self.lines[self.focus.0];
        let column = self.focus.1;
        match line.bytes.get(column) {
            None if line.has_newline => "the end of the line".to_owned(),
            None => "the end of the output".to_owned(),
            Some(b' ') => "a space".to_owned(),
            Some(&byte) if is_space(byte) => format!("`{}`", text::visible([byte])),
            Some(_) => {
                let start =
                    line.bytes[..column].iter().rposition(|&byte| is_space(byte)).map_or(0, |at| at + 1);
                let mut shown_from = start.max(column.saturating_sub(BEFORE));
                while shown_from > start && line.bytes[shown_from] & 0xc0 == 0x80 {
                    shown_from -= 1;
                }
                let token = line.bytes[shown_from..].split(|&byte| is_space(byte)).next().unwrap_or_default();
                let cut = if shown_from > start { "…" } else { "" };
                format!("`{cut}{}`", text::shortened(&text::visible(token), 2 * BEFORE))
            }
        }
    }
}

/// Returns the number of newlines in `source`, and its last byte.
fn count_newlines(source: &mut dyn Read) -> io::Result<(u64, Option<u8>)> {
    let mut reader = BufReader::with_capacity(32 << 10, source);
    let mut count = 0;
    let mut last = None;
    while let chunk @ [.., end] = reader.fill_buf()? {
        count += memchr::memchr_iter(b'\n', chunk).count() as u64;
        last = Some(*end);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok((count, last))
}
