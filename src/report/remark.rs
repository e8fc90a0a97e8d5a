//! A remark is a sentence with a label, which the terminal and the page each show in their own way.

use judge_base::text::visible;
use judge_engine::run::Event;
use serde::{Serialize, Serializer};

use super::terminal::{self, BOLD, paint};

#[derive(Clone, Serialize)]
pub struct Remark {
    pub label: &'static str,
    #[serde(serialize_with = "plain")]
    pub text: String,
}

impl Remark {
    pub fn new(label: &'static str, text: impl Into<String>) -> Self {
        Self { label, text: text.into() }
    }

    pub fn of_event(event: &Event) -> Option<Self> {
        match event {
            Event::Note(text) => Some(Self::new("note", text)),
            Event::Warning(text) => Some(Self::new("warning", text)),
            Event::Submitted(receipt) => {
                Some(Self::new("sent", format!("submission {}: {}", receipt.id, receipt.page)))
            }
            _ => None,
        }
    }

    /// Writes a note, a warning or an error to stderr.
    pub fn eprint(&self) {
        match self.label {
            "error" => terminal::error(&self.text),
            "warning" => terminal::warn(&self.text),
            _ => terminal::note(&self.text),
        }
    }

    /// Wraps the text to the terminal, indented past its label.
    pub fn render(&self) -> String {
        let indent = self.label.len() + 2;
        let mut lines = vec![String::new()];
        for word in visible(&self.text).split(' ') {
            match lines.last_mut() {
                Some(line) if indent + line.len() + word.len() < terminal::width().min(100) => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(format!(" {word}")),
            }
        }
        format!("{} {}\n", paint(BOLD, self.label), lines.join(&format!("\n{:1$}", "", indent - 1)))
    }
}

fn plain<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&terminal::plain(text))
}

pub fn render(remarks: impl IntoIterator<Item = Remark>) -> String {
    remarks.into_iter().map(|remark| remark.render()).collect()
}
