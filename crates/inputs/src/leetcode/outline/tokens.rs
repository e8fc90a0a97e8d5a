//! A source as words and signs, grouped by their brackets, without comments or the text of literals.

use super::Syntax;

/// Deeper brackets stay ungrouped, so that no walk overflows the stack.
const DEEPEST: usize = 200;
/// Stands for every string and character.
const LITERAL: &str = "\"\"";

#[derive(Debug, Default)]
pub struct Token<'a> {
    /// Of a group, its opening bracket.
    pub text: &'a str,
    pub inner: Vec<Token<'a>>,
    /// Set where it is the first on its line.
    pub indent: Option<usize>,
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(is_letter)
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Those outside brackets.
pub fn texts<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    tokens.iter().map(|token| token.text).collect()
}

/// All of them, with the closing brackets.
pub fn flat<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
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

/// Also says whether every bracket has its partner.
pub fn parse(source: &str, syntax: Syntax) -> (Vec<Token<'_>>, bool) {
    let mut top = Vec::new();
    let mut open = Vec::<Token>::new();
    let mut is_balanced = true;
    let mut rest = source;
    let mut indent = Some(0);
    while !rest.is_empty() {
        let (length, text) = next(rest, syntax);
        let (piece, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        rest = after;
        let Some(text) = text else {
            indent = if piece == "\n" { Some(0) } else { indent.map(|indent| indent + piece.len()) };
            continue;
        };
        let mut token = Token { text, inner: Vec::new(), indent: indent.take() };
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

/// The length of what `rest` starts with, and its token unless it is a blank or a comment.
fn next(rest: &str, syntax: Syntax) -> (usize, Option<&str>) {
    let up_to = |end: &str| rest.find(end).unwrap_or(rest.len());
    let first = rest.chars().next().unwrap_or(' ');
    let word = rest.split(|c| !is_letter(c)).next().unwrap_or_default();
    let after_word = &rest[word.len()..];
    let literal = |length| (length, Some(LITERAL));
    match syntax {
        _ if first.is_whitespace() => (first.len_utf8(), None),
        _ if rest.starts_with("\\\n") => (2, None),
        Syntax::Python if first == '#' => (up_to("\n"), None),
        Syntax::Cpp if first == '#' => {
            let mut ends = rest.match_indices('\n').map(|(at, _)| at);
            (ends.find(|&at| !rest[..at].ends_with('\\')).unwrap_or(rest.len()), None)
        }
        Syntax::Cpp | Syntax::Java | Syntax::Rust if rest.starts_with("//") => (up_to("\n"), None),
        Syntax::Cpp | Syntax::Java | Syntax::Rust if rest.starts_with("/*") => (comment(rest, syntax), None),
        Syntax::Cpp if word.ends_with('R') && after_word.starts_with('"') => {
            let end = format!("){}\"", after_word[1..].split('(').next().unwrap_or_default());
            literal(up_to(&end) + end.len())
        }
        Syntax::Rust
            if ["r", "br"].contains(&word) && after_word.trim_start_matches('#').starts_with('"') =>
        {
            let start = up_to("\"") + 1;
            let end = format!("\"{}", &rest[word.len()..up_to("\"")]);
            literal(rest[start..].find(&end).map_or(rest.len(), |at| start + at + end.len()))
        }
        // 1'000'000
        Syntax::Cpp if first.is_ascii_digit() => {
            let number = rest.split(|c| !is_letter(c) && c != '\'').next().unwrap_or(word);
            (number.len(), Some(number))
        }
        _ if !word.is_empty() => (word.len(), Some(word)),
        // A lifetime.
        Syntax::Rust if first == '\'' && !rest.starts_with("'\\") && rest.chars().nth(2) != Some('\'') => {
            (1, Some("'"))
        }
        Syntax::Python | Syntax::Java if rest.starts_with("\"\"\"") || rest.starts_with("'''") => {
            literal(quoted(rest, 3))
        }
        _ if first == '"' || first == '\'' => literal(quoted(rest, 1)),
        _ if ["->", "::", "=="].iter().any(|sign| rest.starts_with(sign)) => (2, rest.get(..2)),
        _ => (first.len_utf8(), rest.get(..first.len_utf8())),
    }
}

/// Only Rust's comments nest.
fn comment(rest: &str, syntax: Syntax) -> usize {
    let mut at = 2;
    let mut depth = 1;
    while depth > 0 && at < rest.len() {
        (at, depth) = match rest.as_bytes()[at..] {
            [b'*', b'/', ..] => (at + 2, depth - 1),
            [b'/', b'*', ..] if syntax == Syntax::Rust => (at + 2, depth + 1),
            _ => (at + 1, depth),
        };
    }
    at
}

fn quoted(rest: &str, quotes: usize) -> usize {
    let bytes = rest.as_bytes();
    let mut at = quotes;
    while bytes.get(at..).is_some_and(|left| !left.is_empty() && !left.starts_with(&bytes[..quotes])) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + quotes
}

/// Splits at the commas that are in no `<...>`.
pub fn split_commas<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut angles = 0;
    let is_separator = move |token: &Token| {
        angles += i32::from(token.text == "<") - i32::from(token.text == ">");
        token.text == "," && angles <= 0
    };
    tokens.split(is_separator).filter(|part| !part.is_empty())
}

/// Declarations, each up to its `;` or through its braces.
pub fn items<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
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
