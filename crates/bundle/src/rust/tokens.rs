//! This module makes one flat list of a file's tokens, each with its offset in the text.

use std::ops::Range;

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::parse::Parse;

use crate::source::{Refusal, SourceFile};

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    Literal,
    Open,
    Close,
    DocComment,
    /// Punctuation is one character, or `::`, `..`, `->`, `=>`, or a lifetime.
    Punctuation,
}

#[derive(Clone, Copy)]
pub struct RustToken<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl RustToken<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn name(&self) -> String {
        self.text.trim_start_matches("r#").to_owned()
    }
}

/// `text` is the text of `source`.
pub fn parse<'a, T: Parse>(source: &SourceFile, text: &'a str) -> Result<(T, Vec<RustToken<'a>>), Refusal> {
    let stream: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
        source
            .refuse(error.span().byte_range().start, "a bracket, string or comment here is malformed or open")
    })?;
    let tokens = flatten(stream.clone(), text);
    if let Some(at) = too_deep(&tokens) {
        return Err(source.refuse(at, "the code here nests too deeply"));
    }
    let syntax = syn::parse2(stream).map_err(|error| {
        let range = error.span().byte_range();
        source.refuse(if range.end == 0 { text.trim_end().len() } else { range.start }, error.to_string())
    })?;
    Ok((syntax, tokens))
}

/// `stream` was lexed from `text`.
pub fn flatten(stream: TokenStream, text: &str) -> Vec<RustToken<'_>> {
    let token = |kind, range: Range<usize>| RustToken { kind, start: range.start, text: &text[range] };
    let mut tokens: Vec<RustToken> = Vec::new();
    let mut groups = vec![(stream.into_iter(), None)];
    let mut joint = false;
    while let Some((trees, _)) = groups.last_mut() {
        let Some(tree) = trees.next() else {
            tokens.extend(groups.pop().and_then(|(_, close)| close));
            joint = false;
            continue;
        };
        let range = tree.span().byte_range();
        let joined = std::mem::take(&mut joint);
        if let Some(last) = tokens.last_mut() {
            // A doc comment is lexed as the tokens of `#[doc = "..."]`, all in the one place.
            if range.start < last.end() {
                continue;
            }
            let both = &text[last.start..range.end];
            if joined && (last.text == "'" || matches!(both, "::" | ".." | "->" | "=>")) {
                last.text = both;
                continue;
            }
        }
        tokens.push(match tree {
            TokenTree::Ident(_) => token(TokenKind::Word, range),
            TokenTree::Literal(_) => token(TokenKind::Literal, range),
            TokenTree::Punct(_) if range.len() > 1 => token(TokenKind::DocComment, range),
            TokenTree::Punct(punct) => {
                joint = punct.spacing() == Spacing::Joint;
                token(TokenKind::Punctuation, range)
            }
            TokenTree::Group(group) => {
                let close = token(TokenKind::Close, range.end - 1..range.end);
                groups.push((group.stream().into_iter(), Some(close)));
                token(TokenKind::Open, range.start..range.start + 1)
            }
        });
    }
    tokens
}

/// Returns the index of the token that closes the group opened at `open`.
pub fn closing(tokens: &[RustToken], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &RustToken| {
        depth += i32::from(token.kind == TokenKind::Open) - i32::from(token.kind == TokenKind::Close);
        depth == 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len() - 1, |offset| open + offset)
}

/// Returns the offset at which the code gets so deep that parsing it could exhaust the stack.
///
/// Brackets nest, and so does each link of a chain such as `- - - x` or `a + b + c`.
fn too_deep(tokens: &[RustToken]) -> Option<usize> {
    const MAX_CHAIN: usize = 20_000;
    const BRACKET: usize = MAX_CHAIN / 500;
    let mut outer = Vec::new();
    let mut base = 0;
    let mut depth = 0;
    for token in tokens {
        match (token.kind, token.text) {
            (TokenKind::Open, _) => {
                outer.push((base, depth));
                base = depth + BRACKET;
                depth = base;
            }
            (TokenKind::Close, text) => {
                (base, depth) = outer.pop().unwrap_or_default();
                depth = if text == "}" { base } else { depth + 1 };
            }
            (_, ";" | ",") => depth = base,
            (TokenKind::DocComment, _) => {}
            _ => depth += 1,
        }
        if depth > MAX_CHAIN {
            return Some(token.start);
        }
    }
    None
}
