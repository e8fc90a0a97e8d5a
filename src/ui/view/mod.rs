//! These are the values that the page gets, ready to be shown. page/types.d.ts declares the same.

pub mod card;
pub mod details;
pub mod overview;
pub mod search;
pub mod statement;
pub mod submission;
mod text;

use judge_engine::run::Standing;
use serde::Serialize;

use crate::report::terminal::plain;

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
