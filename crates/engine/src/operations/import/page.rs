//! Takes the text of a statement from a file, a stream or the web.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use judge_base::files::{self, About};
use judge_base::limits::Size;
use judge_remote::page::{self, COPY_THE_PAGE};
use judge_statement::{LARGEST, Statement};

use crate::pipeline::Pipeline;
use crate::run::Activity;

pub enum Page {
    /// `origin` names the file or the stream, for messages.
    Text { text: String, origin: String },
    /// A browser copies a page in both forms, and either may hold more of its formulas.
    Copy { html: String, text: String },
    /// The page is fetched when the operation runs.
    Url(String),
}

impl Page {
    /// Returns the page at `typed`, if that is a web address.
    pub fn at(typed: &str) -> Option<Self> {
        let is_url = ["http://", "https://"].iter().any(|start| typed.to_lowercase().starts_with(start));
        (is_url && !typed.contains('\n')).then(|| Self::Url(typed.into()))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::read(File::open(path).reading(path)?, &files::shown(path))
    }

    pub fn read(source: impl Read, origin: &str) -> Result<Self> {
        let mut source = source.take(LARGEST + 1);
        let mut bytes = Vec::new();
        files::copy_clean(&mut source, &mut bytes).with_context(|| format!("cannot read {origin}"))?;
        ensure!(source.limit() > 0, "{origin} is over {}, which no statement is", Size(LARGEST));
        let text =
            String::from_utf8(bytes).ok().filter(|text| !text.contains('\0') && !text.starts_with("%PDF"));
        let text =
            text.with_context(|| format!("{origin} is not UTF-8 text; save it so, or copy its text"))?;
        Ok(Self::Text { text, origin: origin.into() })
    }

    pub(super) fn url(&self) -> Option<&str> {
        match self {
            Self::Text { .. } | Self::Copy { .. } => None,
            Self::Url(url) => Some(url),
        }
    }

    pub(super) fn statement(&self, pipeline: Pipeline) -> Result<Statement> {
        match self {
            Self::Text { text, origin } => {
                Statement::read(text).with_context(|| format!("cannot import {origin}"))
            }
            Self::Copy { html, text } => {
                let of_text = Statement::read(text).context("cannot import the paste");
                match Statement::read(&format!("<!doctype html>{html}")) {
                    Ok(of_html) if !of_text.as_ref().is_ok_and(|other| is_better(other, &of_html)) => {
                        Ok(of_html)
                    }
                    _ => of_text,
                }
            }
            Self::Url(url) => {
                pipeline.events.busy(Activity::Fetching);
                let url = url.clone();
                let text = pipeline.cancel.wait_for(move || page::fetch(&url))??;
                Statement::read(&text).map_err(|error| {
                    anyhow!(
                        "{error:#}\nthe page may be a login or a bot check, or need scripts; {COPY_THE_PAGE}"
                    )
                })
            }
        }
    }
}

/// Markup shows best where a sample ends, so the text wins only where it has the same samples or the markup has none.
fn is_better(of_text: &Statement, of_html: &Statement) -> bool {
    let gaps = |statement: &Statement| {
        statement.spec(None).map_or(usize::MAX, |spec| spec.unread.len() + spec.guesses().count())
    };
    match of_text.samples == of_html.samples {
        true => gaps(of_text) < gaps(of_html),
        false => of_html.samples.is_empty(),
    }
}
