//! Looks at a problem's cases and changes them. Every change can be undone.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use judge_base::files::{self, About};
use judge_base::{file_system, text};

use super::add::Helpers;
use crate::pipeline::{Pipeline, Request};
use crate::run::{Activity, Outcome};
use crate::workspace::case_writer::{self, CaseText, CaseWriter, Placed};
use crate::workspace::cases::{self, CasePattern};
use crate::workspace::{CaseFiles, Helper, History, Problem, Workspace};

/// Returns the case that `typed` is the name or the input file of, or else those that it matches as a folder or a glob.
/// With nothing typed, it returns all.
pub fn select(problem: &Problem, typed: Option<&str>, warn: &dyn Fn(&str)) -> Result<Vec<CaseFiles>> {
    let mut all = cases::find(&problem.cases, warn)?;
    ensure!(!all.is_empty(), "{} has no cases; `judge add` adds one", problem.name);
    let Some(typed) = typed else { return Ok(all) };
    let path = file_system::real_path(typed).ok();
    if let Some(case) = all.iter().find(|case| case.name == typed || Some(&case.input) == path.as_ref()) {
        return Ok(vec![case.clone()]);
    }
    let suggestion = text::suggestion(typed, all.iter().map(|case| case.name.as_str()));
    let pattern = CasePattern::new(typed);
    all.retain(|case| pattern.matches(&case.name));
    ensure!(!all.is_empty(), "{} has no case `{typed}`; {suggestion}", problem.name);
    Ok(all)
}

pub fn select_one(problem: &Problem, typed: Option<&str>, warn: &dyn Fn(&str)) -> Result<CaseFiles> {
    match &select(problem, typed, warn)?[..] {
        [case] => Ok(case.clone()),
        several => bail!("name one of these cases: {}", listed(several)),
    }
}

fn listed(cases: &[CaseFiles]) -> String {
    text::shortened(&Vec::from_iter(cases.iter().map(|case| case.name.as_str())).join(", "), 200)
}

/// Judges `cases` one by one as `judge test` would, and keeps each output whole. A solver that cannot run has that as
/// the outcome of every case.
pub fn judge<'a>(
    pipeline: Pipeline<'a>,
    problem: &Problem,
    solution: &str,
    cases: Vec<CaseFiles>,
) -> Result<impl Iterator<Item = Result<Outcome>> + use<'a>> {
    let mut request = Request::new(problem, [solution], &Helper::JURY)?.on(cases, false);
    request.rules.keeps_outputs = Some(pipeline.engine.scratch()?.into());
    let mut suite = pipeline.prepare(request)?.take_suite();
    let solver = suite.solutions.pop().context("nothing was built")?.program;
    Ok(suite.cases.into_iter().map(move |case| {
        pipeline.events.busy(Activity::Judging { case: case.name.clone() });
        match &solver {
            Ok(solver) => Ok(pipeline.engine.judge(solver, &case, pipeline.cancel)?),
            Err(outcome) => Ok(outcome.clone()),
        }
    }))
}

#[derive(Clone)]
pub struct Acceptance {
    pub problem: Problem,
    /// With no `pattern`, the cases are those that have no answer.
    pub pattern: Option<String>,
    pub solution: String,
    pub replaces: bool,
}

/// Takes a solution's output as the answer, and returns the names of the cases.
pub fn accept(pipeline: Pipeline, options: &Acceptance) -> Result<Vec<String>> {
    let Acceptance { problem, pattern, solution, replaces } = options;
    ensure!(!problem.is_interactive(), "a solution of an interactive problem writes no answer");
    let helpers = Helpers::build(pipeline, problem, Some(solution), &[])?;
    let mut writer = CaseWriter::open(&problem.cases)?;
    let selected = select(problem, pattern.as_deref(), &|oddity| pipeline.events.warn(oddity))?;
    let (answered, mut chosen): (Vec<_>, Vec<_>) =
        selected.into_iter().partition(|case| case.answer.is_some());
    if pattern.is_some() {
        ensure!(
            *replaces || answered.is_empty(),
            "there is an answer already for {}; --force replaces it",
            listed(&answered)
        );
        chosen.extend(answered);
    }
    ensure!(!chosen.is_empty(), "every case has an answer; name a case, with --force, to replace its answer");
    let mut accepted = Vec::new();
    let done = chosen.iter().try_for_each(|case| {
        pipeline.events.busy(Activity::Judging { case: case.name.clone() });
        let answer = helpers.answer(&CaseText::open(&case.input)?).with_context(|| match accepted.len() {
            0 => format!("on case {}", case.name),
            count => format!("on case {}, with {count} accepted", case.name),
        })?;
        writer.set_answer(case, &answer.context("the solution gave no answer")?)?;
        accepted.push(case.name.clone());
        Ok(())
    });
    helpers.remember_answer_source(&Vec::from_iter(accepted.iter().cloned().map(Placed::Added)));
    done.map(|()| accepted)
}

pub fn remove(problem: &Problem, pattern: &str) -> Result<Vec<String>> {
    let mut writer = CaseWriter::open(&problem.cases)?;
    let remove = |case: CaseFiles| writer.remove(&case).map(|()| case.name);
    select(problem, Some(pattern), &|_| {})?.into_iter().map(remove).collect()
}

/// Gives one case the name `new`. Several, or one where `new` ends in a slash, move into that folder.
/// Returns the new names.
pub fn rename(workspace: &Workspace, problem: &Problem, pattern: &str, new: &str) -> Result<Vec<String>> {
    let mut writer = CaseWriter::open(&problem.cases)?;
    let cases = select(problem, Some(pattern), &|_| {})?;
    let is_folder = new.ends_with('/') || cases.len() > 1 || pattern.contains(['*', '?']);
    let new_name = |case: &CaseFiles| match is_folder {
        true => format!("{}/{}", new.trim_end_matches('/'), files::stem(&case.input)),
        false => new.strip_suffix(".in").unwrap_or(new).to_owned(),
    };
    let names = Vec::from_iter(cases.iter().map(new_name));
    let mut taken = std::collections::HashSet::new();
    for name in &names {
        case_writer::check_name(name)?;
        ensure!(writer.is_free(name, None), "{} has a case `{name}` already", problem.name);
        ensure!(taken.insert(name.to_lowercase()), "two of the cases would be called `{name}`");
    }
    let mut history = History::load(workspace, problem);
    for (case, name) in cases.iter().zip(&names) {
        let source = history.answer_source(&case.name, case.answer.as_deref()).map(String::from);
        writer.rename(case, name)?;
        if let Some(solution) = source {
            history.record_answer_source(name, Some(&problem.cases.join(format!("{name}.out"))), &solution);
        }
    }
    // The cases stand whether or not the history can be written.
    let _ = history.save();
    Ok(names)
}

/// Lets `open` change the case's input and then its answer, and says whether it changed anything.
pub fn edit(problem: &Problem, case: &CaseFiles, open: impl Fn(&Path) -> Result<()>) -> Result<bool> {
    let answer = case.answer.clone().unwrap_or_else(|| case.input.with_extension("out"));
    let stamps = || [&case.input, &answer].map(|path| Some(files::Stamp::of(&path.metadata().ok()?)));
    let before = stamps();
    // The folder is not held while the user types, since other judges would wait for it. The copy stays even if
    // nothing has changed, since some editors return before the save.
    CaseWriter::open(&problem.cases)?.keep_copy(case)?;
    let edited = open(&case.input).and_then(|()| open(&answer));
    if case.answer.is_none() && answer.metadata().is_ok_and(|file| file.len() == 0) {
        fs::remove_file(&answer).writing(&answer)?;
    }
    edited.map(|()| stamps() != before)
}
