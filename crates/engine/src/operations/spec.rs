//! Drafts a problem's input.spec, or holds its cases against the one that it has.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use judge_base::cancel::Cancel;
use judge_base::files;
use judge_base::limits::MIB;
use judge_inputs::leetcode::Signature;
use judge_inputs::spec::{self, Fit, Spec};
use rayon::prelude::*;

use crate::pipeline::{LARGEST_HELD, Pipeline, read_held};
use crate::workspace::{CaseFiles, Problem, SPEC_FILE, cases};

/// A draft is made from the smallest cases, up to this many bytes in all.
const MOST_DRAFTED_FROM: u64 = 8 * MIB;
const SAMPLE_SIZE: u64 = 7;
const TIME_FOR_SAMPLE: Duration = Duration::from_secs(1);
const MOST_PREVIEWED: usize = 50;

pub enum Report {
    Drafted { text: String, path: PathBuf, cases: usize },
    Checked { spec: Box<Spec>, cases: usize, rejections: Vec<Rejection> },
}

pub struct Rejection {
    pub case: String,
    pub reason: String,
}

pub fn run(pipeline: Pipeline, problem: &Problem) -> Result<Report> {
    let signature = pipeline.signature(problem)?;
    let cases = cases::find(&problem.cases, &|oddity| pipeline.events.warn(oddity))?;
    match &problem.spec {
        Some(path) => check(pipeline, Spec::load(path, signature.as_ref())?, &cases),
        None => draft(pipeline, problem, cases, signature.as_ref()),
    }
}

fn check(pipeline: Pipeline, spec: Spec, cases: &[CaseFiles]) -> Result<Report> {
    let read = |case: &CaseFiles| {
        pipeline.cancel.check()?;
        let Some(input) = read_held(case)? else {
            pipeline.events.warn(&format!("case {} is over {LARGEST_HELD}, and is not checked", case.name));
            return Ok(None);
        };
        let violation = spec.read(&input).err();
        Ok(Some(violation.map(|reason| Rejection { case: case.name.clone(), reason: reason.to_string() })))
    };
    let checked: Vec<Option<Rejection>> = pipeline
        .engine
        .pool
        .install(|| cases.par_iter().map(read).filter_map(Result::transpose).collect::<Result<_>>())?;
    // Constraints that each can hold may still not hold together.
    if checked.is_empty() {
        let made = spec.random(1, 10, pipeline.cancel);
        pipeline.cancel.check()?;
        made.map_err(|refusal| anyhow!(refusal.message))?;
    }
    Ok(Report::Checked {
        spec: spec.into(),
        cases: checked.len(),
        rejections: checked.into_iter().flatten().collect(),
    })
}

/// A preview shows what a spec would do, before it is saved.
pub struct Preview {
    pub spec: Spec,
    /// `sample` is a small input that the spec generates.
    pub sample: Result<Vec<u8>, String>,
    /// These are among the problem's small cases.
    pub rejections: Vec<Rejection>,
}

pub fn preview(problem: &Problem, text: &str, signature: Option<&Signature>, seed: u64) -> Result<Preview> {
    let spec = Spec::from_text(text, SPEC_FILE.as_ref(), signature)?;
    let made = spec.random(seed, SAMPLE_SIZE, &Cancel::default().within(TIME_FOR_SAMPLE));
    let rejection = |case: CaseFiles| {
        let violation = spec.read(&files::read_clean(&case.input).ok()?).err()?;
        Some(Rejection { case: case.name, reason: violation.to_string() })
    };
    let rejections =
        cases::small(&problem.cases).into_iter().take(MOST_PREVIEWED).filter_map(rejection).collect();
    Ok(Preview {
        sample: made.map(|values| spec.write(&values)).map_err(|refusal| refusal.message),
        rejections,
        spec,
    })
}

fn draft(
    pipeline: Pipeline,
    problem: &Problem,
    mut cases: Vec<CaseFiles>,
    signature: Option<&Signature>,
) -> Result<Report> {
    let path = problem.folder.join(SPEC_FILE);
    let by_hand = format!("write {} as `judge spec --help` shows", files::shown(&path));
    ensure!(!cases.is_empty(), "{} has no case to draft a spec from; add one, or {by_hand}", problem.name);
    let size = |case: &CaseFiles| case.input.metadata().map_or(0, |file| file.len());
    cases.sort_by_cached_key(size);
    let mut inputs = Vec::new();
    let mut total = 0;
    for case in &cases {
        total += size(case);
        if total <= MOST_DRAFTED_FROM {
            inputs.push(files::read_clean(&case.input)?);
        }
    }
    let text = spec::draft(&Vec::from_iter(inputs.iter().map(Vec::as_slice)), signature, Fit::Tight)
        .map(|source| source.to_string())
        .filter(|_| !inputs.is_empty());
    let text = text.with_context(|| format!("no usual layout fits the cases; {by_hand}"))?;
    ensure!(files::create(&path, &text)?, "{} is there already", files::shown(&path));
    pipeline.workspace.remember_writing(&text);
    Ok(Report::Drafted { text, path, cases: inputs.len() })
}
