//! Sorts the blocks of a statement by what they speak of.

use anyhow::Result;

use crate::heading::Role;
use crate::inline::{self, Kind};
use crate::outline::Section;
use crate::{Block, Sections, forms};

/// A hint that has one of these states a limit or a promise.
const SIGNS_OF_LIMITS: &str =
    "\\le,\\ge,\\lt,\\gt,\\in,≤,≥,⩽,<,>,＜,不超过,不大于,不小于,不会超过,小于,保证,范围,%";
/// These words tell the limits from the explanation of a sample, which they may follow with no heading.
const ABOUT_ALL_TESTS: &str = "的数据,%数据,所有数据,全部数据,测试数据,测试点,数据保证,数据范围,数据规模";

impl Sections {
    /// The samples must have been taken out of `outline`.
    pub(crate) fn sort(outline: &[Section], is_markdown: bool) -> Result<Self> {
        let mut sections = Self::default();
        let first_input =
            outline.iter().position(|section| matches!(section.role, Role::Input | Role::SampleInput));
        for (place, section) in outline.iter().enumerate() {
            let blocks = forms::blocks(&section.lines, is_markdown)?;
            let is_early = first_input.is_none_or(|input| place < input);
            match section.role {
                Role::Legend => sections.legend.extend(blocks),
                // Some archives repeat a section.
                Role::Input if sections.input == blocks => {}
                Role::Output if sections.output == blocks => {}
                Role::Input => sections.input.extend(blocks),
                Role::Output | Role::Interaction => sections.output.extend(blocks),
                Role::Constraints => sections.constraints.extend(blocks),
                _ if is_early => sections.legend.extend(blocks),
                Role::Hints => sections.add_hints(blocks, SIGNS_OF_LIMITS),
                _ => sections.add_hints(blocks, ABOUT_ALL_TESTS),
            }
        }
        let has_formula = |text: &str| inline::spans(text).iter().any(|span| span.kind == Kind::Formula);
        let has_marks = |text: &str| has_formula(text) || is_markdown && text.contains(['`', '^']);
        let is_copied = !sections.all().flat_map(Block::texts).any(has_marks);
        Ok(Self { is_copied, ..sections })
    }

    fn add_hints(&mut self, blocks: Vec<Block>, signs: &str) {
        let has = |block: &Block, signs: &str| {
            block.texts().iter().any(|text| signs.split(',').any(|sign| text.contains(sign)))
        };
        let mut is_limit = false;
        for block in blocks {
            // A list or a table goes with the paragraph that introduces it.
            let goes_on = is_limit && (!matches!(block, Block::Paragraph(_)) || has(&block, SIGNS_OF_LIMITS));
            is_limit = goes_on || has(&block, ABOUT_ALL_TESTS) || has(&block, signs) && !has(&block, "样例");
            if is_limit { self.constraints.push(block) } else { self.notes.push(block) }
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Block> {
        [&self.legend, &self.input, &self.constraints, &self.output, &self.notes].into_iter().flatten()
    }
}

impl Block {
    pub(crate) fn texts(&self) -> Vec<&str> {
        match self {
            Self::Paragraph(text) | Self::Item(_, text) => vec![text],
            Self::Lines(lines) => lines.iter().map(String::as_str).collect(),
            Self::Table(rows) => rows.iter().flatten().map(String::as_str).collect(),
        }
    }
}
