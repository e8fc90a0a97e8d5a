//! One line as tokens, with the spellings of statements (Unicode, TeX) brought down to plain ones.

use crate::spec::model::{At, Mistake};

const MOST_TOKENS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// As written: `12`, `0.5`, `1e9`.
    Number(String),
    /// With its subscript, if any, after a `_`.
    Name(String),
    Quoted(String),
    /// The text between the brackets after `in`, with its backslashes.
    Class(String),
    Symbol(&'static str),
}

pub type Tokens = Vec<(Token, At)>;

/// What is written, and the symbol that it stands for. Longer spellings come first.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("<=", "<="), (">=", ">="), ("!=", "!="), ("==", "="), ("**", "^"), ("...", "..."), ("{,}", ","),
    ("≤", "<="), ("≦", "<="), ("⩽", "<="), ("≥", ">="), ("≧", ">="), ("⩾", ">="), ("≠", "!="), ("＜", "<"), ("＞", ">"),
    ("−", "-"), ("–", "-"), ("·", "*"), ("⋅", "*"), ("∙", "*"), ("×", "*"), ("…", "..."), ("⋯", "..."), ("∣", "|"),
    ("<", "<"), (">", ">"), ("=", "="), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("^", "^"),
    ("(", "("), (")", ")"), ("{", "("), ("}", ")"), ("[", "["), ("]", "]"), ("\\{", "("), ("\\}", ")"),
    (",", ","), (";", ";"), (":", ":"), ("|", "|"), ("?", "?"), (".", "."), ("⌊", "⌊"), ("⌋", "⌋"),
    ("$", ""), ("`", ""), ("•", ""), ("~", ""), ("\u{200b}", ""), ("\\(", ""), ("\\)", ""), ("\\,", ""), ("\\;", ""), ("\\!", ""), ("\\ ", ""),
];

#[rustfmt::skip]
const COMMANDS: &[(&str, &str)] = &[
    ("le", "<="), ("leq", "<="), ("leqq", "<="), ("leqslant", "<="), ("lt", "<"),
    ("ge", ">="), ("geq", ">="), ("geqq", ">="), ("geqslant", ">="), ("gt", ">"), ("ne", "!="), ("neq", "!="),
    ("cdot", "*"), ("times", "*"), ("bmod", "%"), ("dots", "..."), ("ldots", "..."), ("cdots", "..."),
    ("lvert", "|"), ("rvert", "|"), ("vert", "|"), ("lfloor", "⌊"), ("rfloor", "⌋"), ("lbrace", "("), ("rbrace", ")"),
    ("left", ""), ("right", ""), ("quad", ""), ("displaystyle", ""), ("mathrm", ""), ("mathit", ""), ("text", ""),
];

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉ᵢⱼ";

/// Also returns the line without its comment.
pub fn tokens(text: &str, line: usize) -> Result<(Tokens, &str), Mistake> {
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    // A bullet of Markdown.
    if rest.starts_with("- $") || rest.starts_with("* ") {
        rest = rest[1..].trim_start();
    }
    while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
        let at = At { line, column: text[..text.len() - rest.len()].chars().count() + 1 };
        if found.len() > MOST_TOKENS {
            return Err(at.mistake(format!("a line may have {MOST_TOKENS} words and signs")));
        }
        let follows_in = matches!(found.last(), Some((Token::Name(name), _)) if name == "in");
        let token = match first {
            '0'..='9' => Token::Number(number(&mut rest).into()),
            '"' | '\'' => Token::Quoted(unescaped(enclosed(&mut rest, first, at)?, at)?),
            '(' if follows_in && is_interval(rest) => {
                return Err(at.mistake("write a range as `1 < x < 5`, and a choice of two as `x in {1, 5}`"));
            }
            '~' if matches!(found.last(), Some((Token::Number(_), _)))
                && rest[1..].trim_start().starts_with(|c| ('1'..='9').contains(&c)) =>
            {
                return Err(at.mistake("write a range as `1 <= x <= 100`, and one number without the `~`"));
            }
            '[' if follows_in || is_in_pattern(&found) => Token::Class(enclosed(&mut rest, ']', at)?.into()),
            '∈' | '∑' | 'Σ' => {
                rest = &rest[first.len_utf8()..];
                Token::Name(if first == '∈' { "in" } else { "sum" }.into())
            }
            _ if first.is_ascii_alphabetic() => Token::Name(name(&mut rest, at)?),
            _ if SUPERSCRIPTS.contains(first) => {
                found.push((Token::Symbol("^"), at));
                Token::Number(plain(take(&mut rest, |c| SUPERSCRIPTS.contains(c)), SUPERSCRIPTS))
            }
            _ => symbol(&mut rest).ok_or_else(|| at.mistake(format!("`{first}` has no meaning here")))?,
        };
        if token != Token::Symbol("") {
            found.push((token, at));
        }
        rest = rest.trim_start();
    }
    Ok((found, &text[..text.len() - rest.len()]))
}

/// Returns whether `tokens` end with a class of characters, and perhaps with how often that stands.
fn is_in_pattern(tokens: &[(Token, At)]) -> bool {
    let is_count =
        |token: &&Token| matches!(token, Token::Number(_) | Token::Symbol("?" | "*" | "+" | "(" | "," | ")"));
    matches!(
        tokens.iter().map(|(token, _)| token).rev().find(|token| !is_count(token)),
        Some(Token::Class(_))
    )
}

fn take<'a>(rest: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    taken
}

fn plain(script: &str, table: &str) -> String {
    script
        .chars()
        .filter_map(|c| "0123456789ij".chars().nth(table.chars().position(|one| one == c)?))
        .collect()
}

fn number<'a>(rest: &mut &'a str) -> &'a str {
    let whole = *rest;
    take(rest, |c| c.is_ascii_digit());
    for joint in [".", "e", "E", "e-", "e+"] {
        if let Some(after) =
            rest.strip_prefix(joint).filter(|after| after.starts_with(|c: char| c.is_ascii_digit()))
        {
            *rest = after;
            take(rest, |c| c.is_ascii_digit());
        }
    }
    &whole[..whole.len() - rest.len()]
}

fn name(rest: &mut &str, at: At) -> Result<String, Mistake> {
    let mut name = take(rest, |c| c.is_ascii_alphanumeric() || c == '_').to_owned();
    // Markdown escapes an underscore.
    if let Some(after) = rest.strip_prefix("\\_") {
        *rest = after;
        name += &format!("_{}", take(rest, |c| c.is_ascii_alphanumeric()));
    }
    if name.ends_with('_') && rest.starts_with('{') {
        name += &enclosed(rest, '}', at)?.replace(' ', "");
    }
    let subscript = take(rest, |c| SUBSCRIPTS.contains(c));
    Ok(if subscript.is_empty() { name } else { format!("{name}_{}", plain(subscript, SUBSCRIPTS)) })
}

/// Takes the text between the first character and `close`. A `close` after a backslash does not end it.
fn enclosed<'a>(rest: &mut &'a str, close: char, at: At) -> Result<&'a str, Mistake> {
    let whole = *rest;
    let mut chars = whole.char_indices().skip(1);
    while let Some((offset, c)) = chars.next() {
        if c == close {
            *rest = &whole[offset + 1..];
            return Ok(&whole[1..offset]);
        }
        if c == '\\' {
            chars.next();
        }
    }
    Err(at.mistake(format!("this is never closed; add `{close}`")))
}

/// A backslash makes a sign an ordinary character. Before a letter, as in `\d`, it would have to mean more.
pub fn unescaped(text: &str, at: At) -> Result<String, Mistake> {
    let mut plain = String::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match if c == '\\' { chars.next() } else { Some(c) } {
            Some(letter) if c == '\\' && letter.is_alphanumeric() => {
                return Err(at.mistake(format!(
                    "`\\{letter}` has no meaning here; list the characters, as in `[0-9]`, and write a backslash as `\\\\`"
                )));
            }
            next => plain.extend(next),
        }
    }
    Ok(plain)
}

/// Whether `text` starts like `(1, 5)`, which statements write for the numbers between the two.
fn is_interval(text: &str) -> bool {
    let inside = text[1..].split([')', ']']).next().unwrap_or_default();
    inside.matches(',').count() == 1 && !inside.contains(['"', '\''])
}

fn symbol(rest: &mut &str) -> Option<Token> {
    if let Some((written, symbol)) = SPELLINGS.iter().find(|(written, _)| rest.starts_with(written)) {
        *rest = &rest[written.len()..];
        return Some(Token::Symbol(symbol));
    }
    *rest = rest.strip_prefix('\\')?;
    let command = take(rest, |c| c.is_ascii_alphabetic());
    let symbol = COMMANDS.iter().find(|(name, _)| *name == command).map(|(_, symbol)| Token::Symbol(symbol));
    symbol.or_else(|| (!command.is_empty()).then(|| Token::Name(command.into())))
}

/// Makes one number of `200 000` and of `200,000`, and refuses digits that could as well be two numbers.
pub fn join_thousands(tokens: &[(Token, At)]) -> Result<Tokens, Mistake> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_relation = |token: Option<&(Token, At)>| {
        matches!(token, Some((Token::Symbol("<" | "<=" | ">" | ">=" | "=" | "!="), _)))
    };
    let mut joined: Tokens = Vec::new();
    for (index, (token, at)) in tokens.iter().enumerate() {
        let group = match token {
            Token::Number(digits) if digits.len() == 3 && is_digits(digits) => digits.as_str(),
            _ => "",
        };
        let is_only_a_group = group.starts_with('0');
        let start = match &joined[..] {
            _ if group.is_empty() => None,
            [.., (Token::Number(_), _)] => Some(joined.len() - 1),
            [.., (Token::Number(_), _), (Token::Symbol(","), comma)]
                if comma.column + 1 == at.column || is_only_a_group =>
            {
                Some(joined.len() - 2)
            }
            _ => None,
        };
        let Some((start, (Token::Number(head), head_at))) = start.map(|start| (start, joined[start].clone()))
        else {
            joined.push((token.clone(), *at));
            continue;
        };
        let before = &joined[..start];
        let could_part_chains =
            is_relation(tokens.get(index + 1)) && before.iter().any(|token| is_relation(Some(token)));
        let is_exponent = matches!(before.last(), Some((Token::Symbol("^"), _)));
        let could_be_two = !is_only_a_group && (could_part_chains || is_in_arguments(before));
        if could_be_two || is_exponent || head.starts_with('0') || !is_digits(&head) {
            return Err(head_at.mistake(format!(
                "is this one number or two? Write `{head}{group}`, `{head}.{group}` or `{head}, {group}`"
            )));
        }
        joined.truncate(start);
        joined.push((Token::Number(head + group), head_at));
    }
    Ok(joined)
}

/// Whether the innermost bracket that `tokens` leave open belongs to `min` or `max`.
fn is_in_arguments(tokens: &[(Token, At)]) -> bool {
    let is_extreme =
        |(token, _): &(Token, At)| matches!(token, Token::Name(name) if name == "min" || name == "max");
    open_bracket(tokens).is_some_and(|open| tokens[..open].last().is_some_and(is_extreme))
}

/// The index of the innermost bracket that `tokens` leave open.
pub fn open_bracket(tokens: &[(Token, At)]) -> Option<usize> {
    let mut depth = 1;
    tokens.iter().rposition(|(token, _)| {
        depth += i32::from(*token == Token::Symbol(")")) - i32::from(*token == Token::Symbol("("));
        depth == 0
    })
}
