//! Edits change parts of a file's text, and leave the rest as it was.

use std::cmp::Reverse;
use std::ops::Range;

use judge_base::lexer::{LexemeKind, Syntax, lex};

use super::tree::RustFile;

const BLANKS: [char; 2] = [' ', '\t'];
pub const INDENT: &str = "    ";

#[derive(Default, Clone)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Removes `range`, with its lines when it has them to itself.
    pub fn remove(&mut self, file: &RustFile, range: &Range<usize>) {
        self.replace(whole_lines(&file.source.text, range), "");
    }

    /// Removes an item, with the comments that lead up to it.
    pub fn remove_item(&mut self, file: &RustFile, range: &Range<usize>) {
        let text = &file.source.text;
        let Range { mut start, end } = whole_lines(text, range);
        let earlier_tokens = file.token_ends.partition_point(|&end| end <= range.start);
        let code_end = earlier_tokens.checked_sub(1).map_or(0, |last| file.token_ends[last]);
        for line in text[code_end.min(start)..start].split_inclusive('\n').rev() {
            let starts_line = line_start(text, start - line.len()) == start - line.len();
            if !starts_line || !line.trim_start().starts_with("//") || line.contains("*/") {
                break;
            }
            start -= line.len();
        }
        self.replace(start..end, "");
    }

    /// Undoes the edits that start in `range`.
    pub fn undo(&mut self, range: &Range<usize>) {
        self.0.retain(|(edited, _)| !range.contains(&edited.start));
    }

    /// An edit inside the range of another is dropped.
    pub fn apply(mut self, text: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, !range.is_empty(), Reverse(range.end)));
        self.0.dedup();
        let mut output = String::new();
        let mut copied = 0;
        for (range, replacement) in &self.0 {
            if range.start >= copied {
                output += &text[copied..range.start];
                output += replacement;
                copied = range.end;
            } else if replacement.is_empty() {
                copied = copied.max(range.end);
            }
        }
        output + &text[copied..]
    }
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn whole_lines(text: &str, range: &Range<usize>) -> Range<usize> {
    let before = text[..range.start].trim_end_matches(BLANKS);
    let after = text[range.end..].trim_start_matches(BLANKS);
    let is_comment = after.starts_with("//") && !after.starts_with("///") && !after.starts_with("//!");
    match after.find('\n').filter(|&at| at == 0 || is_comment) {
        Some(newline) if before.is_empty() || before.ends_with('\n') => {
            before.len()..text.len() - after.len() + newline + 1
        }
        _ => range.start..text.len() - after.len(),
    }
}

/// Returns the blanks that start the line on which `at` lies.
pub fn margin(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// Returns `{ body }` for a line that starts with `margin`.
pub fn block(body: &str, margin: &str) -> String {
    match reindent(body, &format!("{margin}{INDENT}")) {
        body if body.is_empty() => "{}".to_owned(),
        body => format!("{{\n{body}{margin}}}"),
    }
}

/// Indents code and closes the gaps that removed items left, but never inside a string or a comment.
pub fn reindent(code: &str, margin: &str) -> String {
    let is_verbatim = |kind| matches!(kind, LexemeKind::Comment | LexemeKind::Literal);
    let mut verbatim = lex(code, Syntax::Rust).filter(|lexeme| is_verbatim(lexeme.kind)).peekable();
    let mut output = String::new();
    let mut start = 0;
    let mut wants_gap = false;
    let mut opens_block = true;
    for line in code.split_inclusive('\n') {
        while verbatim.next_if(|lexeme| lexeme.end() <= start).is_some() {}
        if verbatim.peek().is_some_and(|lexeme| lexeme.start < start) {
            output += line;
        } else if line.trim().is_empty() {
            wants_gap = true;
        } else {
            if std::mem::take(&mut wants_gap) && !opens_block && line.trim() != "}" {
                output.push('\n');
            }
            output.extend([margin, line]);
            opens_block = line.trim_end().ends_with('{');
        }
        start += line.len();
    }
    if !output.is_empty() && !output.ends_with('\n') {
        output.push('\n');
    }
    output
}
