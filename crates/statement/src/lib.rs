//! Reads a problem's statement: its samples, its limits and its input.spec. Nothing here touches a file or a socket.

mod answer;
mod chrome;
pub mod display;
pub mod examples;
mod forms;
mod header;
mod heading;
mod inline;
mod outline;
mod reading;
mod rules;
mod sections;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Result, ensure};
use judge_base::limits::{KIB, MIB, Size};
use judge_inputs::leetcode::{Signature, Type};
use judge_inputs::spec::Source;

use header::Header;
use heading::Role;
use outline::MOST_HEADINGS;

/// The most bytes that a statement, or the page around it, may have.
pub const LARGEST: u64 = 4 * MIB;
/// The most bytes that a statement may have without the markup of its page.
const LONGEST_TEXT: u64 = 256 * KIB;

#[derive(Debug, Default, PartialEq)]
pub struct Statement {
    pub title: Option<String>,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub samples: Vec<Sample>,
    /// Why each sample that `samples` lacks was left out, in words for the user.
    pub doubts: Vec<String>,
    /// The absolute or relative error that an answer may have.
    pub tolerance: Option<f64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub is_interactive: bool,
    pub has_several_answers: bool,
    pub ignores_case: bool,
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
#[derive(Debug, Default, PartialEq)]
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
        ensure!(text.len() as u64 <= LARGEST, "a statement can be at most {}", Size(LARGEST));
        let text = forms::as_text(text)?;
        ensure!(
            text.len() as u64 <= LONGEST_TEXT,
            "the text of a statement can be at most {}",
            Size(LONGEST_TEXT)
        );
        let (header, body) = Header::split(&text);
        let is_markdown = forms::is_markdown(&body);
        let body = if is_markdown { body.join("\n") } else { forms::repaired(body.join("\n")) };
        let body = body.trim_start_matches('\n').trim_end();
        let lines: Vec<&str> = body.lines().collect();
        let mut outline = outline::sections(&lines);
        ensure!(outline.len() <= MOST_HEADINGS, "a statement can have at most {MOST_HEADINGS} headings");
        let is_leetcode = outline::is_leetcode(&outline);
        outline::mark_examples(&mut outline, is_leetcode);
        let (samples, doubts) = examples::samples(&mut outline, is_leetcode, is_markdown);
        let has = |role| outline.iter().any(|section| section.role == role);
        ensure!(
            !samples.is_empty() || !doubts.is_empty() || has(Role::Input) || has(Role::Interaction),
            "this is no statement: it has neither a sample nor a section on the input"
        );

        let sections = Sections::sort(&outline, is_markdown)?;
        let rules = rules::read(&sections);
        Ok(Self {
            markdown: format!("{header}{body}\n"),
            title: header.title,
            time_limit: header.time_limit,
            memory_limit: header.memory_limit,
            input_file: header.input_file,
            output_file: header.output_file,
            samples,
            doubts,
            tolerance: rules.tolerance,
            is_interactive: rules.is_interactive || has(Role::Interaction),
            has_several_answers: rules.has_several_answers,
            ignores_case: rules.ignores_case,
            is_leetcode,
            sections,
        })
    }

    /// Returns a spec that compiles and accepts the samples, if the statement or the samples yield one.
    pub fn spec(&self, signature: Option<&Signature>) -> Option<Source> {
        let inferred = self.signature();
        let signature = signature.or(inferred.as_ref());
        if self.is_leetcode && signature.is_none() {
            return None;
        }
        reading::spec(self, signature)
    }

    /// Returns the signature that LeetCode's examples show.
    pub fn signature(&self) -> Option<Signature> {
        let mentions = |text: &str| self.markdown.contains(text);
        let nodes = |name: &str| {
            let is_list = mentions(&format!("{name}[")) || mentions(&format!("{name}.length"));
            let has_nodes = mentions("ode.val") || mentions("number of nodes in");
            let is_linked = mentions("linked list") && !name.starts_with("root");
            (has_nodes && !is_list).then_some(if is_linked { Type::LinkedList } else { Type::Tree })
        };
        Signature::infer(&self.inputs(), nodes).filter(|_| self.is_leetcode)
    }

    fn inputs(&self) -> Vec<&[u8]> {
        self.samples.iter().map(|sample| sample.input.as_bytes()).collect()
    }
}
