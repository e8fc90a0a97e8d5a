//! A source is a spec as it is written, before its names are resolved. The drafter and the statement reader both make
//! one.

use std::fmt;

use super::model::Spec;
use crate::leetcode::Signature;

/// `GUESS` ends each line of a draft that only the statement can confirm.
pub const GUESS: &str = "# guess";

/// `UNREAD` starts a line that quotes a promise of the statement which the spec does not hold.
pub const UNREAD: &str = "# unread:";

/// `Source` prints as the text of input.spec.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// `heading` is a comment for the first line.
    pub heading: Option<String>,
    /// LeetCode's form has no layout, since the signature gives it.
    pub layout: Vec<Item>,
    /// `is_layout_guessed` says whether the layout was drafted from inputs, so that only the statement can confirm it.
    pub is_layout_guessed: bool,
    pub constraints: Vec<Constraint>,
    /// `unread` holds the promises that no constraint holds, in the statement's words.
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Line(Vec<Field>),
    /// A block follows the expression that says how often it stands.
    Repeat(String, Vec<Item>),
    /// The input has one of these lines. Each starts with a `Field::Word`.
    Either(Vec<Vec<Field>>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Value(String),
    /// An array has a name, and the expression for its length.
    Array(String, String),
    /// A word is a token that stands in the input as it is.
    Word(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    pub text: String,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Statement,
    /// The statement gives the constraint, in a formula that copying has damaged. The note says what was repaired.
    Repaired(String),
    /// Only the inputs suggest the constraint.
    Guess,
}

/// `SourceError` says why a source makes no spec.
#[derive(Debug)]
pub struct SourceError {
    /// `constraint` is the index of the constraint at fault, if it is one.
    pub constraint: Option<usize>,
    pub message: String,
}

impl Source {
    /// Adds each of `guesses` that is not among the constraints yet.
    pub fn with_guesses(mut self, guesses: impl IntoIterator<Item = String>) -> Self {
        for text in guesses {
            if self.constraints.iter().all(|constraint| constraint.text != text) {
                self.constraints.push(Constraint { text, origin: Origin::Guess });
            }
        }
        self
    }

    pub fn guesses(&self) -> impl Iterator<Item = &str> {
        self.constraints.iter().filter(|one| one.origin == Origin::Guess).map(|one| one.text.as_str())
    }

    pub fn compile(&self, signature: Option<&Signature>) -> Result<Spec, SourceError> {
        self.compile_with(|text| Spec::parse_for(text, signature))
    }

    /// Compiles to a spec that can check inputs but not make any, so that names need no bounds.
    pub fn compile_unbounded(&self, signature: Option<&Signature>) -> Result<Spec, SourceError> {
        self.compile_with(|text| Spec::parse_unbounded(text, signature))
    }

    fn compile_with(
        &self,
        parse: impl Fn(&str) -> Result<Spec, super::model::Mistake>,
    ) -> Result<Spec, SourceError> {
        let lines_before = self.head().lines().count();
        parse(&self.to_string()).map_err(|mistake| SourceError {
            constraint: (mistake.at.line.checked_sub(lines_before + 1))
                .filter(|&index| index < self.constraints.len()),
            message: mistake.message,
        })
    }

    /// Returns all the text above the constraints.
    fn head(&self) -> String {
        let mut text: String = self.heading.iter().map(|heading| format!("# {heading}\n")).collect();
        let mut lines = Vec::new();
        write_items(&self.layout, 0, &mut lines);
        if let Some(first) = lines.first_mut().filter(|_| self.is_layout_guessed) {
            *first += &format!("  {GUESS}");
        }
        if !lines.is_empty() {
            text += &(lines.join("\n") + "\n\n");
        }
        text
    }
}

fn write_items(items: &[Item], depth: usize, lines: &mut Vec<String>) {
    let line = |depth: usize, text: &str| "    ".repeat(depth) + text;
    let joined = |fields: &[Field]| fields.iter().map(Field::to_string).collect::<Vec<_>>().join(" ");
    for item in items {
        match item {
            Item::Line(fields) => lines.push(line(depth, &joined(fields))),
            Item::Repeat(count, body) => {
                lines.push(line(depth, &format!("repeat {count}:")));
                write_items(body, depth + 1, lines);
            }
            Item::Either(branches) => {
                lines.push(line(depth, "either:"));
                lines.extend(branches.iter().map(|fields| line(depth + 1, &joined(fields))));
            }
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value(name) => write!(formatter, "{name}"),
            Self::Array(name, length) => write!(formatter, "{name}[{length}]"),
            Self::Word(word) if word.bytes().all(|byte| byte.is_ascii_digit()) => write!(formatter, "{word}"),
            Self::Word(word) => write!(formatter, "\"{word}\""),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.head())?;
        let width = self.guesses().map(str::len).max().unwrap_or(0);
        for Constraint { text, origin } in &self.constraints {
            match origin {
                Origin::Statement => writeln!(formatter, "{text}")?,
                Origin::Repaired(note) => writeln!(formatter, "{text}  # repaired: {}", one_line(note))?,
                Origin::Guess => writeln!(formatter, "{text:width$}  {GUESS}")?,
            }
        }
        self.unread.iter().try_for_each(|sentence| writeln!(formatter, "{UNREAD} {}", one_line(sentence)))
    }
}

/// Keeps a statement's words inside their comment.
fn one_line(text: &str) -> String {
    judge_base::text::visible(text.split_whitespace().collect::<Vec<_>>().join(" "))
}
