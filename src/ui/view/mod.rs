//! These are the values that the page gets, ready to be shown. page/types.d.ts declares the same.

pub mod card;
pub mod details;
pub mod overview;
pub mod search;
pub mod statement;
pub mod submission;
mod text;

use judge_base::text::visible_lines;
use judge_engine::run::Standing;
use serde::Serialize;

use crate::report::terminal::{with_colours, without_colours};

#[derive(Clone, Serialize)]
pub struct Headline {
    tone: &'static str,
    text: String,
}

impl Headline {
    pub fn new(standing: Standing, text: &str) -> Self {
        let tone = match standing {
            Standing::AsExpected => "good",
            Standing::Failed | Standing::JudgeError => "bad",
            Standing::Unknown => "unsure",
        };
        Self { tone, text: plain(text) }
    }
}

/// Drops the colours of a terminal from `text`, and leaves nothing else in it invisible.
pub fn plain(text: &str) -> String {
    let line = |line| visible_lines(&without_colours(&with_colours(line, &mut String::new(), usize::MAX)));
    Vec::from_iter(text.trim_end().lines().map(line)).join("\n")
}
