//! This module shortens a library whose bundle is over its site's limit.

use super::tokens::{self, RustToken, TokenKind, closing};

/// Returns `code` without comments, indentation, empty lines and most optional spaces. Its tokens stay the same.
pub fn compact(code: &str) -> String {
    let Ok(stream) = code.parse() else { return code.to_owned() };
    let tokens = tokens::flatten(stream, code);
    let mut output = String::new();
    let mut macro_end = 0;
    for (at, token) in tokens.iter().enumerate() {
        if let Some(before) = at.checked_sub(1).map(|before| &tokens[before]) {
            let gap = &code[before.end()..token.start];
            // `stringify!` shows the spaces between the tokens that a macro gets.
            let keeps_space = at <= macro_end || !may_touch(before, token);
            output += if gap.contains('\n') {
                "\n"
            } else if keeps_space && !gap.is_empty() {
                " "
            } else {
                ""
            };
        }
        let follows = |distance, text| at.checked_sub(distance).is_some_and(|at| tokens[at].text == text);
        if token.kind == TokenKind::Open && (follows(1, "!") || follows(3, "macro_rules")) {
            macro_end = macro_end.max(closing(&tokens, at));
        }
        output += token.text;
    }
    output
}

fn may_touch(left: &RustToken, right: &RustToken) -> bool {
    let is_delimiter =
        |token: &RustToken| matches!(token.kind, TokenKind::Open | TokenKind::Close) || token.text == ",";
    // After a word, `#` and a lifetime would make it a reserved prefix.
    let is_operator =
        |token: &RustToken| token.kind == TokenKind::Punctuation && !token.text.starts_with(['#', '\'']);
    is_delimiter(left)
        || is_delimiter(right)
        || (left.kind == TokenKind::Word && is_operator(right))
        || (is_operator(left) && right.kind == TokenKind::Word)
}
