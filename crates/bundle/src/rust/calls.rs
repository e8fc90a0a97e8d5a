//! This module finds the macro calls in an item, and the part of each that is only a diagnostic.

use std::ops::Range;

use super::tokens::{RustToken, TokenKind, closing};

pub struct MacroCall {
    pub name: String,
    pub arguments: Range<usize>,
    /// The message is the arguments that go to stderr or into a panic.
    pub message: Option<Range<usize>>,
}

pub fn find(tokens: &[RustToken]) -> Vec<MacroCall> {
    let call = |(at, three): (usize, &[RustToken])| {
        let [name, bang, open] = three else { return None };
        if (name.kind, bang.text, open.kind) != (TokenKind::Word, "!", TokenKind::Open) {
            return None;
        }
        let close = closing(tokens, at + 2);
        let inside = tokens.get(at + 3..close)?;
        Some(MacroCall {
            name: name.name(),
            arguments: open.end()..tokens[close].start,
            message: message_start(name.text, inside).map(|start| start..tokens[close].start),
        })
    };
    tokens.windows(3).enumerate().filter_map(call).collect()
}

fn message_start(name: &str, arguments: &[RustToken]) -> Option<usize> {
    let mut commas = match name.trim_start_matches("debug_") {
        "eprint" | "eprintln" | "panic" | "todo" | "unimplemented" | "unreachable" => 0,
        "assert" => 1,
        "assert_eq" | "assert_ne" => 2,
        _ => return None,
    };
    let mut at = 0;
    while commas > 0 {
        commas -= usize::from(arguments.get(at)?.text == ",");
        at = closing(arguments, at) + 1;
    }
    Some(arguments.get(at)?.start)
}
