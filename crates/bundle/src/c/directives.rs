//! This module finds the preprocessor's directives among comments and strings.

use std::ops::Range;

use judge_base::lexer::{LexemeKind, Syntax, lex};

/// The inliner acts on these directives.
const NAMES: &str =
    "define elif elifdef elifndef else embed endif if ifdef ifndef import include include_next pragma undef";

/// A directive has the form `#name argument`.
pub struct Directive {
    /// The name is empty unless it is one of [`NAMES`].
    pub name: &'static str,
    /// The argument is the rest of the line, without comments and line continuations.
    pub argument: String,
    /// The range covers the directive's whole lines.
    pub range: Range<usize>,
}

impl Directive {
    /// Returns the first word of the argument, which is the macro in a `#define` or an `#ifdef`.
    pub fn word(&self) -> &str {
        first_word(&self.argument)
    }

    /// Returns the condition as `#if` would have it, if the directive starts a branch.
    pub fn condition(&self) -> Option<String> {
        match self.name {
            "if" | "elif" => Some(self.argument.clone()),
            "ifdef" | "elifdef" => Some(format!("defined({})", self.word())),
            "ifndef" | "elifndef" => Some(format!("!defined({})", self.word())),
            "else" => Some("1".to_owned()),
            _ => None,
        }
    }

    /// Says whether this directive and `next` are `#ifndef NAME` and `#define NAME`.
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
    let mut lexemes = lex(text, Syntax::Cpp);
    let mut starts_line = true;
    while let Some(first) = lexemes.next() {
        if first.text != "#" || !starts_line {
            starts_line = first.kind == LexemeKind::Newline || (starts_line && !first.is_code());
            continue;
        }
        let mut line = String::new();
        let mut end = first.end();
        for lexeme in lexemes.by_ref() {
            end = lexeme.end();
            match lexeme.kind {
                LexemeKind::Newline => break,
                LexemeKind::Continuation => {}
                LexemeKind::Blank | LexemeKind::Comment => line.push(' '),
                _ => line += lexeme.text,
            }
        }
        let line = line.trim_start();
        let (name, argument) = line.split_at(first_word(line).len());
        let name = NAMES.split(' ').find(|known| *known == name).unwrap_or_default();
        let start = text[..first.start].trim_end_matches([' ', '\t']).len();
        found.push(Directive { name, argument: argument.trim().to_owned(), range: start..end });
    }
    found
}

/// Returns the macro whose definition leaves nothing of the file but comments.
pub fn whole_file_guard<'a>(text: &str, directives: &'a [Directive]) -> Option<&'a str> {
    let [test, define, .., last] = directives else { return None };
    let mut depth = 0;
    let end = directives.iter().position(|directive| {
        depth += i32::from(directive.name.starts_with("if")) - i32::from(directive.name == "endif");
        depth == 0 || (depth == 1 && directive.name.starts_with("el"))
    })?;
    let has_code = |part: &str| lex(part, Syntax::Cpp).any(|lexeme| lexeme.is_code());
    let is_whole = !has_code(&text[..test.range.start]) && !has_code(&text[last.range.end..]);
    (test.is_guard(define) && end + 1 == directives.len() && is_whole).then(|| define.word())
}

fn first_word(text: &str) -> &str {
    let first = lex(text, Syntax::Cpp).next();
    first.filter(|first| first.kind == LexemeKind::Word).map_or("", |word| word.text)
}
