//! Finds the preprocessor's directives among comments and strings.

use std::iter::from_fn;
use std::ops::Range;

/// Those that the inliner acts on.
const NAMES: &str =
    "define elif elifdef elifndef else embed endif if ifdef ifndef import include include_next pragma undef";

/// `#name argument`.
pub struct Directive {
    /// Empty unless it is one of [`NAMES`].
    pub name: &'static str,
    /// The rest of the line, without comments and line continuations.
    pub argument: String,
    /// Its whole lines.
    pub range: Range<usize>,
}

impl Directive {
    /// The first word of the argument: the macro, in a `#define` or an `#ifdef`.
    pub fn word(&self) -> &str {
        &self.argument[..word_length(&self.argument)]
    }

    /// The condition as `#if` would have it, where this starts a branch.
    pub fn condition(&self) -> Option<String> {
        match self.name {
            "if" | "elif" => Some(self.argument.clone()),
            "ifdef" | "elifdef" => Some(format!("defined({})", self.word())),
            "ifndef" | "elifndef" => Some(format!("!defined({})", self.word())),
            "else" => Some("1".to_owned()),
            _ => None,
        }
    }

    /// Whether this and `next` are `#ifndef NAME` and `#define NAME`.
    pub fn is_guard(&self, next: &Directive) -> bool {
        let tests_for_it = |condition: String| {
            condition.replace([' ', '\t', '(', ')'], "") == format!("!defined{}", next.word())
        };
        self.name.starts_with("if")
            && next.name == "define"
            && matches!(next.argument[next.word().len()..].trim(), "" | "1")
            && self.condition().is_some_and(tests_for_it)
    }
}

pub fn find(text: &str) -> Vec<Directive> {
    let mut found = Vec::new();
    let mut tokens = tokens(text);
    let mut starts_line = true;
    while let Some((at, token)) = tokens.next() {
        if token != "#" || !starts_line {
            starts_line = token == "\n" || (starts_line && is_blank(token));
            continue;
        }
        let mut line = String::new();
        let mut end = text.len();
        for (at, token) in tokens.by_ref() {
            match token {
                "\n" => {
                    end = at + 1;
                    break;
                }
                "\\\n" => {}
                _ if is_blank(token) => line.push(' '),
                _ => line += token,
            }
        }
        let (name, argument) = line.trim_start().split_at(word_length(line.trim_start()));
        let name = NAMES.split(' ').find(|known| *known == name).unwrap_or_default();
        let start = text[..at].trim_end_matches([' ', '\t']).len();
        found.push(Directive { name, argument: argument.trim().to_owned(), range: start..end });
    }
    found
}

/// The macro whose definition leaves nothing of the file but comments.
pub fn whole_file_guard<'a>(text: &str, directives: &'a [Directive]) -> Option<&'a str> {
    let [test, define, .., last] = directives else { return None };
    let mut depth = 0;
    let end = directives.iter().position(|directive| {
        depth += i32::from(directive.name.starts_with("if")) - i32::from(directive.name == "endif");
        depth == 0 || (depth == 1 && directive.name.starts_with("el"))
    })?;
    let mut outside = tokens(&text[..test.range.start]).chain(tokens(&text[last.range.end..]));
    (test.is_guard(define) && end + 1 == directives.len() && outside.all(|(_, token)| is_blank(token)))
        .then(|| define.word())
}

/// Every piece of the text, blanks and comments too, each with its offset.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    from_fn(move || {
        let start = end;
        end += token_length(&text[start..], text[start..].chars().next()?);
        Some((start, &text[start..end]))
    })
}

pub fn is_blank(token: &str) -> bool {
    token.trim().is_empty() || token == "\\\n" || token.starts_with("/*") || token.starts_with("//")
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn token_length(rest: &str, first: char) -> usize {
    let through =
        |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    let word = word_length(rest);
    if rest.starts_with("/*") {
        through(2, "*/")
    } else if rest.starts_with("//") {
        let mut ends = rest.match_indices('\n').map(|(at, _)| at);
        ends.find(|&at| !rest[..at].ends_with('\\')).unwrap_or(rest.len())
    } else if rest.starts_with("\\\n") {
        2
    } else if first == '"' || first == '\'' {
        quoted_length(rest, first)
    } else if first.is_ascii_digit() {
        // The quote in `1'000` opens no literal.
        rest.find(|c: char| !c.is_alphanumeric() && c != '\'').unwrap_or(rest.len())
    } else if matches!(&rest[..word], "R" | "LR" | "uR" | "UR" | "u8R") && rest[word..].starts_with('"') {
        let body = through(word, "(");
        through(body, &format!("){}\"", rest[word + 1..body].trim_end_matches('(')))
    } else {
        word.max(first.len_utf8())
    }
}

/// An open quote ends with its line, as in `#error don't`.
fn quoted_length(rest: &str, quote: char) -> usize {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' => return at,
            _ if character == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}
