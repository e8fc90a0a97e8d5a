//! A card is one case, opened.

use std::path::Path;

use anyhow::{Context, Result};
use judge_base::files::{self, About, OpenFile};
use judge_base::limits::KIB;
use judge_engine::check::Excerpt;
use judge_engine::workspace::CaseFiles;
use serde::{Deserialize, Serialize};

use super::details::Details;
use super::text::Text;
use crate::ui::open_problem::OpenCase;
use crate::ui::state::Shared;

/// A larger file is left to the user's editor.
const LARGEST_EDITED: u64 = 256 * KIB;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    #[serde(flatten)]
    details: Details,
    path: String,
    /// `texts` is there where the case can be edited in the page.
    texts: Option<Texts>,
    can_accept: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Texts {
    pub input: String,
    pub answer: Option<String>,
}

impl Texts {
    /// Returns `None` for a case that is large, or that a browser's text field would change.
    pub fn read(case: &CaseFiles) -> Option<Self> {
        let text = |path: &Path| {
            path.metadata().ok().filter(|file| file.len() <= LARGEST_EDITED)?;
            files::read_text(path).ok().filter(|text| !text.contains(['\r', '\0']))
        };
        let answer = case.answer.as_deref().map_or(Some(None), |path| text(path).map(Some))?;
        Some(Self { input: text(&case.input)?, answer })
    }
}

/// Returns `None` where there is no such case.
pub fn of(shared: &Shared, problem: &str, name: &str) -> Result<Option<Card>> {
    let (case, layout, is_interactive) = {
        let state = shared.read();
        let open = state.open_named(problem)?;
        (open.case(name).cloned(), open.layout.clone(), open.problem()?.is_interactive())
    };
    let Some(OpenCase { files, outcome, output, explanation, can_accept, .. }) =
        case.filter(|case| case.files.input.exists())
    else {
        return Ok(None);
    };
    let mut details =
        outcome.as_ref().map_or_else(Details::default, |outcome| Details::of(outcome, explanation));
    let evidence = outcome.as_ref().and_then(|outcome| outcome.evidence.as_ref());
    // A later pass has an input of its own.
    if evidence.is_none_or(|evidence| evidence.earlier_passes == 0) {
        details.input = Some(start_of(&files.input)?);
    }
    if details.answer.is_none() {
        details.answer = files.answer.as_deref().map(start_of).transpose()?;
        details.output =
            output.filter(|_| !is_interactive).map(|output| Text::of(&output)).or(details.output);
    }
    let texts = Texts::read(&files);
    Ok(Some(Card {
        can_accept: can_accept && details.output.is_some(),
        details: details.with_pictures(texts.as_ref().map_or(&[], |texts| texts.input.as_bytes()), &layout),
        path: files::shown(&files.input),
        texts,
    }))
}

fn start_of(path: &Path) -> Result<Text> {
    let spare = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
    let mut clean = OpenFile::clean(path, spare.path())?.file;
    Ok(Text::of(&Excerpt::long_start(&mut clean).reading(path)?))
}
