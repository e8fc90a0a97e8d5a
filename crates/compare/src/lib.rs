//! Compares an output with the answer, in one pass and in fixed memory.
//!
//! Both are walked as gap, token, gap, token. Stretches that are the same bytes are skipped whole.
//! This is a crate of its own so that it is optimised in a debug build of the judge too.

mod scanner;
mod skim;
mod token;

use std::io::{self, Read};
use std::str::FromStr;

pub use scanner::is_space;
use scanner::{LONGEST_NUMBER, StreamScanner, is_blank, leading_token};
pub use token::{Dialect, Tolerance};

/// Says how much the whitespace between tokens matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum Spacing {
    /// Whitespace counts, except for blanks at the ends of lines and empty lines at the end.
    #[default]
    Lines,
    /// Whitespace only separates tokens.
    Tokens,
    Exact,
}

impl FromStr for Spacing {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_lowercase().as_str() {
            "lines" => Ok(Self::Lines),
            "tokens" => Ok(Self::Tokens),
            "exact" => Ok(Self::Exact),
            _ => Err(format!("`{text}` is not one of lines, tokens, exact")),
        }
    }
}

impl TryFrom<String> for Spacing {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    /// If this is set, ASCII letters match in either case.
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
    pub dialect: Dialect,
}

/// The byte offsets of the first difference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mismatch {
    pub expected_at: u64,
    pub output_at: u64,
}

/// Says what follows a pair of gaps.
enum Next {
    Tokens,
    End,
    Mismatch(Mismatch),
}

impl Comparison {
    pub fn first_mismatch(
        &self,
        expected: &mut dyn Read,
        output: &mut dyn Read,
    ) -> io::Result<Option<Mismatch>> {
        let expected = &mut StreamScanner::new(expected);
        let output = &mut StreamScanner::new(output);
        loop {
            match self.pass_gaps(expected, output)? {
                Next::Tokens => {}
                Next::End => return Ok(None),
                Next::Mismatch(mismatch) => return Ok(Some(mismatch)),
            }
            if let Some(mismatch) = self.pass_tokens(expected, output)? {
                return Ok(Some(mismatch));
            }
        }
    }

    pub fn accepts(&self, mut expected: &[u8], mut output: &[u8]) -> bool {
        matches!(self.first_mismatch(&mut expected, &mut output), Ok(None))
    }

    #[inline]
    fn pass_gaps(&self, expected: &mut StreamScanner, output: &mut StreamScanner) -> io::Result<Next> {
        let is_token = |next: Option<u8>| next.is_some_and(|byte| !is_space(byte));
        loop {
            let next = match self.spacing {
                Spacing::Tokens => (expected.skip(is_space)?, output.skip(is_space)?),
                Spacing::Lines if self.tolerance.is_some() => {
                    (expected.skip(is_blank)?, output.skip(is_blank)?)
                }
                Spacing::Lines | Spacing::Exact => (expected.peek()?, output.peek()?),
            };
            match next {
                (a, b) if is_token(a) && is_token(b) => return Ok(Next::Tokens),
                (None, None) => return Ok(Next::End),
                (a, b) if a == b => {
                    expected.advance(1);
                    output.advance(1);
                    continue;
                }
                _ => {}
            }
            let mismatch = Next::Mismatch(here(expected, output, 0));
            if self.spacing != Spacing::Lines {
                return Ok(mismatch);
            }
            match (expected.skip(is_blank)?, output.skip(is_blank)?) {
                (Some(b'\n'), Some(b'\n')) => {}
                (None, _) | (_, None) => {
                    let ended = expected.skip(is_space)?.is_none() & output.skip(is_space)?.is_none();
                    return Ok(if ended { Next::End } else { Next::Mismatch(here(expected, output, 0)) });
                }
                (a, b) if is_token(a) && is_token(b) => return Ok(mismatch),
                _ => return Ok(Next::Mismatch(here(expected, output, 0))),
            }
        }
    }

    /// Passes at least one pair of tokens, and stops inside none.
    #[inline]
    fn pass_tokens(
        &self,
        expected: &mut StreamScanner,
        output: &mut StreamScanner,
    ) -> io::Result<Option<Mismatch>> {
        let a = expected.window()?;
        let b = output.window()?;
        let lengths = match skim::equal_tokens(a, b, self.spacing) {
            Ok(lengths) => lengths,
            Err(same) => {
                let a = leading_token(a, same);
                let b = leading_token(b, same);
                if a.len().max(b.len()) > LONGEST_NUMBER {
                    return self.pass_long_tokens(expected, output);
                }
                if !self.tolerance.is_some_and(|near| near.admits(a, b, self.dialect))
                    && !self.same_text(a, b)
                {
                    // The offset stays inside both tokens, also where one is the start of the other.
                    let alike = self.alike_prefix(a, b).min(a.len().min(b.len()) - 1);
                    return Ok(Some(here(expected, output, alike)));
                }
                (a.len(), b.len())
            }
        };
        expected.advance(lengths.0);
        output.advance(lengths.1);
        Ok(None)
    }

    #[cold]
    fn pass_long_tokens(
        &self,
        expected: &mut StreamScanner,
        output: &mut StreamScanner,
    ) -> io::Result<Option<Mismatch>> {
        loop {
            let a = leading_token(expected.window()?, 0);
            let b = leading_token(output.window()?, 0);
            if a.is_empty() && b.is_empty() {
                return Ok(None);
            }
            if !self.same_text(a, b) {
                let alike = self.alike_prefix(a, b);
                return Ok(Some(here(expected, output, alike)));
            }
            let length = a.len();
            expected.advance(length);
            output.advance(length);
        }
    }

    fn same_text(&self, a: &[u8], b: &[u8]) -> bool {
        if self.ignore_case { a.eq_ignore_ascii_case(b) } else { a == b }
    }

    fn alike_prefix(&self, a: &[u8], b: &[u8]) -> usize {
        a.chunks(1).zip(b.chunks(1)).take_while(|(a, b)| self.same_text(a, b)).count()
    }
}

fn here(expected: &StreamScanner, output: &StreamScanner, ahead: usize) -> Mismatch {
    Mismatch { expected_at: expected.offset() + ahead as u64, output_at: output.offset() + ahead as u64 }
}

#[cfg(test)]
mod tests;
