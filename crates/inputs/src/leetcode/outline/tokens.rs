//! This module groups a source's words and signs by their brackets, without comments or the text of literals.

use judge_base::lexer::{LexemeKind, Syntax, lex};

/// Deeper brackets stay ungrouped, so that no walk overflows the stack.
const DEEPEST: usize = 200;
/// This text stands for every string and character.
const LITERAL: &str = "\"\"";

#[derive(Debug, Default)]
pub struct TokenTree<'a> {
    /// The text of a group is its opening bracket.
    pub text: &'a str,
    pub inner: Vec<TokenTree<'a>>,
    /// Only the first token on a line has an indent.
    pub indent: Option<usize>,
}

/// Returns the text of each token that is outside brackets.
pub fn texts<'a>(tokens: &[TokenTree<'a>]) -> Vec<&'a str> {
    tokens.iter().map(|token| token.text).collect()
}

/// Returns the text of all tokens at any depth, with the closing brackets.
pub fn flat<'a>(tokens: &[TokenTree<'a>]) -> Vec<&'a str> {
    let mut all = Vec::new();
    for token in tokens {
        all.push(token.text);
        all.extend(flat(&token.inner));
        all.extend(
            [("(", ")"), ("[", "]"), ("{", "}")].iter().find(|pair| pair.0 == token.text).map(|pair| pair.1),
        );
    }
    all
}

/// Returns the tokens, and whether every bracket has its partner.
pub fn parse(source: &str, syntax: Syntax) -> (Vec<TokenTree<'_>>, bool) {
    let mut top = Vec::new();
    let mut open = Vec::<TokenTree>::new();
    let mut is_balanced = true;
    let mut indent = Some(0);
    let mut is_directive = false;
    for lexeme in lex(source, syntax) {
        is_directive |= syntax == Syntax::Cpp && lexeme.text == "#";
        let text = match lexeme.kind {
            LexemeKind::Newline => {
                indent = Some(0);
                is_directive = false;
                continue;
            }
            _ if is_directive || !lexeme.is_code() => {
                indent = indent.map(|indent| indent + lexeme.text.len());
                continue;
            }
            LexemeKind::Literal => LITERAL,
            _ => lexeme.text,
        };
        let mut token = TokenTree { text, inner: Vec::new(), indent: indent.take() };
        match text {
            "(" | "[" | "{" if open.len() < DEEPEST => {
                open.push(token);
                continue;
            }
            ")" | "]" | "}" => match open.pop() {
                Some(group) => token = group,
                None => is_balanced = false,
            },
            _ => {}
        }
        open.last_mut().map_or(&mut top, |group| &mut group.inner).push(token);
    }
    is_balanced &= open.is_empty();
    while let Some(group) = open.pop() {
        open.last_mut().map_or(&mut top, |group| &mut group.inner).push(group);
    }
    (top, is_balanced)
}

/// Splits at the commas that are in no `<...>`.
pub fn split_commas<'t, 'a>(tokens: &'t [TokenTree<'a>]) -> impl Iterator<Item = &'t [TokenTree<'a>]> {
    let mut angles = 0;
    let is_separator = move |token: &TokenTree| {
        angles += i32::from(token.text == "<") - i32::from(token.text == ">");
        token.text == "," && angles <= 0
    };
    tokens.split(is_separator).filter(|part| !part.is_empty())
}

/// Splits into declarations, each up to its `;` or through its braces.
pub fn items<'t, 'a>(tokens: &'t [TokenTree<'a>]) -> Vec<&'t [TokenTree<'a>]> {
    let mut items = Vec::new();
    let mut start = 0;
    for (index, token) in tokens.iter().enumerate() {
        // Braces may be those of an initializer, as in `A() : a{1}, b{2} {}`.
        let goes_on = tokens.get(index + 1).is_some_and(|next| [",", "{"].contains(&next.text));
        if token.text == ";" || (token.text == "{" && !goes_on) {
            items.push(&tokens[start..=index]);
            start = index + 1;
        }
    }
    items
}
