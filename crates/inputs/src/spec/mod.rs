//! input.spec: an input's layout and limits, and the validator, the generator and the shrinker that follow from them.
//!
//! `parse` makes a `Spec`, and `bounds` works out what each value may be. An input is `Values`, which `plain` reads
//! and writes as text, and `json` for LeetCode. `check`, `generate` and `shrink` know nothing of that: they are
//! visitors of one `walk`.

mod attainable;
mod bounds;
mod check;
mod constants;
mod draft;
mod expr;
mod format;
mod generate;
mod graph;
mod history;
mod json;
mod model;
mod mutate;
mod numeral;
mod output;
mod parse;
mod picture;
mod plain;
mod primes;
mod reach;
mod rule;
mod rule_bounds;
mod shape;
mod shrink;
mod sizes;
mod source;
mod stock;
#[cfg(test)]
mod tests;
mod walk;

pub use check::TOO_LARGE;
pub use constants::Constants;
pub use draft::{Fit, complete, draft, draft_layout, missing_kinds};
pub use model::Spec;
pub use output::OutputRule;
pub use picture::{Figure, Picture};
pub use reach::Reach;
pub use shape::{Shape, Variety};
pub use shrink::Edit;
pub use sizes::Scale;
pub use source::{Constraint, Field, GUESS, Item, Origin, Source, SourceError, UNREAD};
pub use walk::Values;

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use judge_base::{files, text};

use crate::leetcode::Signature;
use model::Mistake;

const LARGEST_SOURCE: usize = 32 << 10;

impl Spec {
    /// With a `signature`, the file has constraints only.
    pub fn load(path: &Path, signature: Option<&Signature>) -> Result<Self> {
        Self::from_text(&files::read_text(path)?, path, signature)
    }

    /// An error names `path` as the place of `source`.
    pub fn from_text(source: &str, path: &Path, signature: Option<&Signature>) -> Result<Self> {
        ensure!(source.len() <= LARGEST_SOURCE, "{} is over 32 KiB; is it a spec?", files::shown(path));
        let show = |Mistake { at, message }: &Mistake| {
            let Some(line) = source.lines().nth(at.line.saturating_sub(1)) else {
                return format!("{}: {message}", files::shown(path));
            };
            let line = line.replace('\t', " ");
            let indent = unicode_width::UnicodeWidthStr::width(&*text::visible(
                line.chars().take(at.column.saturating_sub(1)).collect::<String>(),
            ));
            let place = format!("{}:{}:{}", files::shown(path), at.line, at.column);
            format!(
                "{place}: {message}\n    {}\n    {:2$}^",
                text::shortened(&text::visible(&line), 200),
                "",
                indent.min(200)
            )
        };
        let spec = Self::parse_for(source, signature).map_err(|mistake| anyhow!(show(&mistake)))?;
        let has_guesses = source.lines().any(|line| line.trim_end().ends_with(GUESS));
        let unread = source.lines().filter_map(|line| line.trim().strip_prefix(UNREAD));
        Ok(Self { has_guesses, unread: unread.map(|sentence| sentence.trim().into()).collect(), ..spec })
    }

    /// Returns a spec that all of `inputs` meet.
    pub fn infer(inputs: &[&[u8]], signature: Option<&Signature>, fit: Fit) -> Option<Self> {
        draft(inputs, signature, fit)?.compile(signature).ok()
    }

    /// Only a layout for `input`, which is enough to find its sub-tests.
    pub fn infer_layout(input: &[u8]) -> Option<Self> {
        draft::layout_only(input)
    }

    /// The sub-tests of an input that fits the layout, if it has any.
    pub fn sub_tests<'a>(&self, input: &'a [u8]) -> Option<SubTests<'a>> {
        let reading = self.read_layout(input);
        (reading.stop.is_none() && reading.borders.len() > 1)
            .then_some(SubTests { input, borders: reading.borders })
    }
}

pub struct SubTests<'a> {
    input: &'a [u8],
    borders: Vec<usize>,
}

impl SubTests<'_> {
    pub fn count(&self) -> usize {
        self.borders.len() - 1
    }

    /// An input with only these, counted from 0.
    pub fn only(&self, chosen: Range<usize>) -> Vec<u8> {
        let text = self.input[self.borders[chosen.start]..self.borders[chosen.end]].trim_ascii();
        [format!("{}\n", chosen.len()).as_bytes(), text, b"\n"].concat()
    }

    /// The line on which one starts, from 1.
    pub fn line(&self, index: usize) -> usize {
        let start = self.input.len() - self.input[self.borders[index]..].trim_ascii_start().len();
        1 + memchr::memchr_iter(b'\n', &self.input[..start]).count()
    }
}
