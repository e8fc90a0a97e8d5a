//! Shows a problem's statement, its spec, and what a text of the spec would do.

use anyhow::Result;
use judge_base::files;
use judge_base::text::counted;
use judge_engine::operations::spec::{self, Preview};
use judge_engine::workspace::{Problem, STATEMENT_FILE};
use judge_inputs::spec::GUESS;
use judge_statement::display::{self, Passage};
use serde::Serialize;

use super::details::Details;
use crate::report::{Remark, probe};
use crate::ui::open_problem::Layout;
use crate::ui::state::Shared;

const MOST_REJECTIONS: usize = 3;

#[derive(Serialize)]
pub struct Statement {
    passages: Vec<Passage>,
    spec: String,
}

#[derive(Serialize)]
pub struct SpecPreview {
    remarks: Vec<Remark>,
    sample: Option<Details>,
}

pub fn of(shared: &Shared, name: &str) -> Result<Statement> {
    let problem = shared.read().open_named(name)?.problem()?.clone();
    let path = problem.file(STATEMENT_FILE)?;
    let text = if path.exists() { files::read_lossy(&path)? } else { String::new() };
    Ok(Statement { passages: display::passages(&text)?, spec: spec_text(&problem)? })
}

/// A problem with no spec has an empty one.
pub fn spec_text(problem: &Problem) -> Result<String> {
    problem.spec.as_deref().map_or(Ok(String::new()), files::read_text)
}

pub fn preview(shared: &Shared, name: &str, text: &str, seed: u64) -> Result<SpecPreview> {
    let (problem, signature) = {
        let state = shared.read();
        let open = state.open_named(name)?;
        (open.problem()?.clone(), open.layout.signature.clone())
    };
    if problem.is_leetcode() && signature.is_none() {
        let note =
            "the layout comes from the class, so the spec is checked once the solver has one that builds";
        return Ok(SpecPreview { remarks: vec![Remark::new("note", note)], sample: None });
    }
    let Preview { spec, sample, rejections } = spec::preview(&problem, text, signature.as_ref(), seed)?;
    let mut remarks = Vec::from_iter(sample.as_ref().err().map(|reason| Remark::new("error", reason)));
    let rejected = rejections.iter().map(|one| format!("it rejects {}: {}", one.case, one.reason));
    let more = rejections
        .len()
        .checked_sub(MOST_REJECTIONS + 1)
        .map(|more| format!("and {}", counted(more + 1, "more case")));
    remarks.extend(rejected.take(MOST_REJECTIONS).chain(more).map(|text| Remark::new("error", text)));
    remarks.extend(probe::unread(&spec.unread));
    if spec.has_guesses {
        let hint =
            format!("some lines are marked `{GUESS}`; put in the statement's limits, and remove the marks");
        remarks.push(Remark::new("warning", hint));
    }
    let layout = Layout { spec: Some(spec.into()), signature };
    Ok(SpecPreview {
        remarks,
        sample: sample.ok().map(|input| Details::default().with_input(&input, &layout)),
    })
}
