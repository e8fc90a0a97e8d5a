//! This module shortens the headers of a bundle that is over its site's limit.

use std::path::Path;

use judge_base::files;
use judge_base::lexer::{LexemeKind, Syntax, lex};
use judge_base::limits::Size;

/// Returns `text` without comments, indentation and empty lines. The preprocessor sees the same tokens and gaps.
pub fn compact(text: &str) -> String {
    let mut output = String::new();
    let mut has_gap = false;
    let mut starts_line = true;
    for lexeme in lex(text, Syntax::Cpp) {
        match lexeme.kind {
            LexemeKind::Newline if !starts_line => {
                output.push('\n');
                starts_line = true;
            }
            LexemeKind::Newline | LexemeKind::Continuation => {}
            LexemeKind::Blank | LexemeKind::Comment => has_gap = true,
            _ => {
                output.extend([if has_gap && !starts_line { " " } else { "" }, lexeme.text]);
                has_gap = false;
                starts_line = false;
            }
        }
    }
    output
}

/// Names the largest of the inlined `headers`.
pub fn advice<'a>(headers: impl Iterator<Item = (usize, &'a Path)>) -> Option<String> {
    let mut headers = Vec::from_iter(headers);
    headers.sort();
    let largest = headers.iter().rev().take(5);
    let listed =
        Vec::from_iter(largest.map(|(size, path)| format!("{} ({})", files::name(path), Size(*size as u64))));
    (!listed.is_empty()).then(|| {
        format!(
            "A header is inlined whole, so include only those that you use. The largest are {}.",
            listed.join(", ")
        )
    })
}
