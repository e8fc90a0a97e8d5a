//! Takes the text of a statement from a file, a stream or the web.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use judge_base::files::{self, About};
use judge_base::limits::Size;
use judge_remote::page::{self, COPY_THE_PAGE, LARGEST_PAGE};

use crate::pipeline::Pipeline;
use crate::run::Activity;

pub enum Page {
    /// `origin` names the file or the stream, for messages.
    Text { text: String, origin: String },
    /// The page is fetched when the operation runs.
    Url(String),
}

impl Page {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(File::open(path).reading(path)?, &files::shown(path))
    }

    pub fn read(source: impl Read, origin: &str) -> Result<Self> {
        let mut source = source.take(LARGEST_PAGE + 1);
        let mut bytes = Vec::new();
        files::copy_clean(&mut source, &mut bytes).with_context(|| format!("cannot read {origin}"))?;
        ensure!(source.limit() > 0, "{origin} is over {}, which no statement is", Size(LARGEST_PAGE));
        let text =
            String::from_utf8(bytes).ok().filter(|text| !text.contains('\0') && !text.starts_with("%PDF"));
        let text =
            text.with_context(|| format!("{origin} is not UTF-8 text; save it so, or copy its text"))?;
        Ok(Self::Text { text, origin: origin.into() })
    }

    pub(super) fn url(&self) -> Option<&str> {
        match self {
            Self::Text { .. } => None,
            Self::Url(url) => Some(url),
        }
    }

    pub(super) fn text(&self, pipeline: Pipeline) -> Result<String> {
        match self {
            Self::Text { text, .. } => Ok(text.clone()),
            Self::Url(url) => {
                pipeline.events.busy(Activity::Fetching);
                let url = url.clone();
                pipeline.cancel.wait_for(move || page::fetch(&url))?
            }
        }
    }

    pub(super) fn lack_of_statement(&self) -> String {
        match self {
            Self::Text { origin, .. } => {
                format!("{origin} holds no statement: it has no sample and no limit")
            }
            Self::Url(_) => format!(
                "the page holds no statement; it may be a login or a bot check, or need scripts\n{COPY_THE_PAGE}"
            ),
        }
    }
}
