//! Reads a problem's statement: its samples, its limits and its input.spec. Nothing here touches a file or a socket.

mod reading;

use std::time::Duration;

use anyhow::Result;
use judge_inputs::leetcode::Signature;
use judge_inputs::spec::Source;

#[derive(Debug, Default)]
pub struct Statement {
    pub title: Option<String>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub samples: Vec<Sample>,
    /// The absolute or relative error that an answer may have.
    pub tolerance: Option<f64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub is_interactive: bool,
    pub has_several_answers: bool,
    /// Whether the solution is a class with no `main`.
    pub is_leetcode: bool,
    /// The whole statement, as statement.md keeps it.
    pub markdown: String,
    sections: Sections,
}

/// Each text ends with a newline.
#[derive(Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// The parts of a statement that may say something about the input.
#[derive(Debug, Default)]
struct Sections {
    legend: Vec<Block>,
    input: Vec<Block>,
    constraints: Vec<Block>,
    output: Vec<Block>,
    notes: Vec<Block>,
    /// Whether the text was copied from a browser, which leaves formulas unmarked and flattened.
    is_copied: bool,
}

/// In a block's text, a formula is TeX between `$` signs, and code stands between backticks.
#[derive(Clone, Debug, PartialEq)]
enum Block {
    Paragraph(String),
    /// An item of a list, with its depth from 0.
    Item(usize, String),
    /// Preformatted lines, such as AtCoder's format of the input.
    Lines(Vec<String>),
    /// The rows of a table.
    Table(Vec<Vec<String>>),
}

impl Statement {
    pub fn read(text: &str) -> Result<Self> {
        Ok(Self { markdown: text.into(), ..Self::default() })
    }

    /// Returns a spec that compiles and accepts the samples, if the statement or the samples yield one.
    pub fn spec(&self, signature: Option<&Signature>) -> Option<Source> {
        reading::spec(self, signature)
    }
}
