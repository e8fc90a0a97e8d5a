//! Splits a text into words, numbers, quoted text and signs, both inside formulas and outside them.

use std::ops::Range;

use super::formula::Name;
use super::runs;
use super::spelling::closed;

const LONGEST_QUOTE: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    Number(String),
    /// A word of the prose is a name too, until the words around it decide.
    Name(Name),
    Quoted(String),
    Sign(char),
}

#[derive(Clone, Debug)]
pub struct Lexeme {
    pub atom: Atom,
    pub span: Range<usize>,
    /// Whether it stands between the marks of a formula.
    pub is_marked: bool,
    /// Whether it follows the one before it with no space.
    pub is_tight: bool,
}

/// What backticks enclose.
#[derive(Clone, Copy, PartialEq)]
pub enum Code {
    Characters,
    /// LeetCode sets its formulas as code.
    Formulas,
}

/// `text` is in the spelling of `spelling::plain`.
pub fn lex(text: &str, code: Code) -> Vec<Lexeme> {
    let mut lexemes: Vec<Lexeme> = Vec::new();
    let mut rest = text;
    let mut is_tex = false;
    let mut is_code = false;
    let mut is_tight = false;
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let after = &rest[first.len_utf8()..];
        let previous = lexemes.last().filter(|_| is_tight);
        let is_marked = is_tex || is_code;
        let skipped = match first {
            '$' => {
                is_tex = !is_tex;
                Some(after)
            }
            '`' if code == Code::Formulas => {
                is_code = !is_code;
                Some(after)
            }
            ' ' => Some(after),
            '~' if is_tex => Some(after),
            '-' if !is_marked && is_hyphen(previous, after) => Some(after),
            '\'' if !is_marked && previous.is_some() => after.strip_prefix("s "),
            _ => None,
        };
        if let Some(skipped) = skipped {
            is_tight &= "$`".contains(first);
            rest = skipped;
            continue;
        }
        let atom;
        (atom, rest) = next_atom(rest, first, is_tex);
        lexemes.push(Lexeme { atom, span: start..text.len() - rest.len(), is_marked, is_tight });
        is_tight = true;
    }
    runs::fold(lexemes)
}

/// Tells the hyphen of "non-empty" and "$i$-th" from the minus of "n-1".
fn is_hyphen(previous: Option<&Lexeme>, after: &str) -> bool {
    let Some(previous) = previous else { return false };
    let follows_word =
        !previous.is_marked && matches!(&previous.atom, Atom::Name(name) if name.stem.len() > 1);
    let letters = after.bytes().take_while(u8::is_ascii_alphabetic).count();
    let follows_operand = !matches!(previous.atom, Atom::Sign(sign) if sign != ')');
    (letters > 1 && follows_operand) || (follows_word && (letters > 0 || after.starts_with('$')))
}

fn next_atom(text: &str, first: char, is_tex: bool) -> (Atom, &str) {
    let after = &text[first.len_utf8()..];
    let found = match first {
        '0'..='9' => Some(number(text, is_tex)),
        '`' => after.split_once('`').map(|(inside, rest)| (Atom::Quoted(inside.into()), rest)),
        '"' | '\'' => quoted(after, first),
        '.' => after.strip_prefix('.').map(|rest| (Atom::Sign('…'), rest.trim_start_matches('.'))),
        '…' => Some((Atom::Sign('…'), after.trim_start_matches('…'))),
        '∑' => without_limits(after).map(|rest| (Atom::Sign('∑'), rest)),
        '—' if after.starts_with(|c: char| c.is_ascii_digit()) && !is_tex => Some((Atom::Sign('-'), after)),
        '−' => Some((Atom::Sign('-'), after)),
        '*' => Some((Atom::Sign('×'), after)),
        '\\' | '?' if after.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            let (mut name, rest) = name(after, is_tex);
            // A template of the phrases writes a pronoun as `?it`.
            if first == '?' {
                name.stem.insert(0, '?');
            }
            Some((Atom::Name(name), rest))
        }
        _ if first.is_ascii_alphabetic() => {
            Some(name(text, is_tex)).map(|(name, rest)| (Atom::Name(name), rest))
        }
        _ => None,
    };
    found.unwrap_or((Atom::Sign(first), after))
}

fn take(text: &str, is_wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !is_wanted(c)).unwrap_or(text.len()))
}

fn digits(text: &str) -> (&str, &str) {
    take(text, |c| c.is_ascii_digit())
}

/// Reads `12`, `0.5`, `1e9` and `200 000`. A group such as `,500` could be a number of its own, and is left.
fn number(text: &str, is_tex: bool) -> (Atom, &str) {
    let (whole, mut rest) = digits(text);
    let mut number = whole.to_owned();
    while let Some((group, after)) = rest
        .strip_prefix([',', ' ', '~'])
        .map(|after| digits(if rest.starts_with(',') { after } else { after.trim_start() }))
        && group.len() == 3
        && (group.starts_with('0') || number.len() > whole.len() || (is_tex && !rest.starts_with(',')))
    {
        number += group;
        rest = after;
    }
    for joint in ['.', 'e'] {
        if let Some((part, after)) = rest.strip_prefix(joint).map(digits).filter(|(part, _)| !part.is_empty())
        {
            number += &format!("{joint}{part}");
            rest = after;
        }
    }
    (Atom::Number(number), rest)
}

fn quoted(text: &str, quote: char) -> Option<(Atom, &str)> {
    let closes = |&(end, c): &(usize, char)| {
        let is_escaped = text[..end].ends_with('\\') && text[end + c.len_utf8()..].starts_with(quote);
        c == quote && end > 0 && !is_escaped
    };
    let (end, _) = text.char_indices().take(LONGEST_QUOTE).find(closes)?;
    let mut inside = &text[..end];
    for mark in ['$', '`', '"'] {
        inside = inside.strip_prefix(mark).and_then(|inner| inner.strip_suffix(mark)).unwrap_or(inside);
    }
    let inside = inside.strip_prefix('\\').filter(|sign| ["\\", "\"", "$"].contains(sign)).unwrap_or(inside);
    Some((Atom::Quoted(inside.into()), &text[end + 1..]))
}

/// Skips the `_{i=1}^n` of a sum. A sum that starts elsewhere is over only some of the values.
fn without_limits(text: &str) -> Option<&str> {
    let mut rest = text;
    for mark in ['_', '^', '_'] {
        if let Some(after) = rest.trim_start().strip_prefix(mark) {
            let limit;
            (limit, rest) = script(after.trim_start(), true)?;
            if mark == '_' && limit.len() > 1 && !limit.replace(' ', "").ends_with("=1") {
                return None;
            }
        }
    }
    Some(rest)
}

/// Reads what follows `_` or `^`. Without braces, TeX takes one character.
fn script(text: &str, is_tex: bool) -> Option<(&str, &str)> {
    match text.strip_prefix('{') {
        Some(inside) => closed(inside),
        None if is_tex => text.split_at_checked(1).filter(|(one, _)| one.chars().all(char::is_alphanumeric)),
        None => Some(take(text, |c| c.is_ascii_alphanumeric())).filter(|(word, _)| !word.is_empty()),
    }
}

fn name(text: &str, is_tex: bool) -> (Name, &str) {
    let (stem, mut rest) = take(text, |c| c.is_ascii_alphanumeric());
    let mut name = Name::plain(stem);
    loop {
        let spaced = if is_tex { rest.trim_start() } else { rest };
        let word = |mark: char| rest.strip_prefix(mark).map(|after| take(after, |c| c.is_ascii_alphabetic()));
        if let Some((word, after)) = word('_').filter(|(word, _)| !is_tex && word.len() > 2) {
            name.stem += &format!("_{word}");
            rest = after;
        } else if let Some((inside, after)) = (spaced.strip_prefix('_'))
            .and_then(|after| script(after.trim_start(), is_tex))
            .or_else(|| rest.strip_prefix('[').and_then(closed))
        {
            name.subscripts.extend(split_subscripts(inside));
            rest = after;
        } else if let Some((word, after)) = word('.').filter(|(word, _)| *word == "val") {
            name.stem += &format!(".{word}");
            rest = after;
        } else if let Some(after) = rest.strip_prefix('\'').filter(|_| is_tex) {
            name.stem.push('p');
            rest = after;
        } else if let Some((word, after)) =
            word('\'').filter(|(word, _)| ["s", "t", "ll", "re"].contains(word))
        {
            name.stem += word;
            rest = after;
        } else {
            return (name, rest);
        }
    }
}

/// Splits `i, K_{i,j}` at its outer commas.
fn split_subscripts(text: &str) -> Vec<String> {
    let mut depth = 0;
    let is_outer_comma = |c: char| {
        depth += i32::from("{[".contains(c)) - i32::from("}]".contains(c));
        c == ',' && depth == 0
    };
    let bare = |part: &str| {
        let part = part.replace([' ', '~'], "");
        part.strip_prefix('{')
            .and_then(closed)
            .filter(|(_, rest)| rest.is_empty())
            .map_or(&*part, |(inner, _)| inner)
            .into()
    };
    text.split(is_outer_comma).map(bare).collect()
}
