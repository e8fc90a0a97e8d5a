//! Prepares a solver and a case for a debugger.

mod debugger;

pub use debugger::Debugger;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use judge_base::files::{self, About, OpenFile};
use judge_base::verdict::Fault;
use judge_process::Command;
use judge_toolchain::{Profile, Program};

use super::case;
use crate::pipeline::{Pipeline, Request};
use crate::run::Adapter;
use crate::search::Subject;
use crate::workspace::{CaseFiles, History, Problem};

/// A launch is all that a debugger or an editor needs to start the solver on a case.
pub struct Launch {
    pub case: String,
    pub command: Command,
    /// The program runs in this folder, which has the same path each time.
    pub folder: PathBuf,
    /// The program's stdin is this file.
    pub input: PathBuf,
    pub source: PathBuf,
    /// It is `None` for a language that no known debugger takes.
    pub debugger: Option<Debugger>,
    stack: u64,
}

/// With no `case`, it takes the first that fails. The inner error is why the solver cannot run.
pub fn prepare(
    pipeline: Pipeline,
    Subject { problem, solution, .. }: &Subject,
    case: Option<&str>,
    is_local: bool,
) -> Result<Result<Launch, Fault>> {
    ensure!(
        !problem.is_interactive(),
        "an interactive solver has no input to be debugged on; `judge run` shows its conversation"
    );
    ensure!(
        problem.sandbox().is_none(),
        "a debugger runs the solver outside the sandbox; --no-sandbox allows that"
    );
    let case = match case {
        Some(_) => case::select_one(problem, case, &|oddity| pipeline.events.warn(oddity))?,
        None => first_failing(pipeline, problem, solution)?,
    };
    let mut request = Request { profile: Profile::Debugged, ..Request::new(problem, [&**solution], &[])? };
    if is_local {
        pipeline.make_local(&mut request)?;
    }
    let program = match pipeline.prepare(request)?.solution(solution) {
        Ok(program) => program,
        Err(fault) => return Ok(Err(fault)),
    };
    let source = problem.solution(solution)?.file().context("a command cannot be debugged")?;
    let languages = &pipeline.workspace.config.languages;
    let debugger = languages.of_source(&problem.source(source)).and_then(|(_, row)| Debugger::of(row));
    let folder = pipeline.workspace.cache().join("debug").join(&problem.name);
    let input = write_input(&folder, &case, &program)?;
    if debugger == Some(Debugger::Native) {
        // An editor's launch entry needs a path that stays, and each build has a new one.
        let copy = folder.join(format!("program{}", std::env::consts::EXE_SUFFIX));
        let _ = fs::remove_file(&copy);
        fs::copy(&program.command.executable, &copy).writing(&copy)?;
    }
    let mut command = program.command;
    command.env.push(("ONLINE_JUDGE".into(), "1".into()));
    let stack = problem.settings.limits().memory;
    Ok(Ok(Launch { case: case.name, command, folder, input, source: source.into(), debugger, stack }))
}

/// The cases that failed last time are tried first. Where none fails, the first one is taken.
fn first_failing(pipeline: Pipeline, problem: &Problem, solution: &str) -> Result<CaseFiles> {
    let history = History::load(pipeline.workspace, problem);
    let mut cases = case::select(problem, None, &|oddity| pipeline.events.warn(oddity))?;
    cases.sort_by_key(|case| !history.has_failed(solution, &case.name));
    if cases.len() > 1 {
        for (outcome, files) in case::judge(pipeline, problem, solution, cases.clone())?.zip(&cases) {
            if outcome?.verdict.is_failure() {
                return Ok(files.clone());
            }
        }
        pipeline.events.note("no case fails");
    }
    Ok(cases.swap_remove(0))
}

/// Writes what `program` reads for `case`, and returns the file that is to be its stdin.
fn write_input(folder: &Path, case: &CaseFiles, program: &Program) -> Result<PathBuf> {
    let spare = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
    let mut clean = OpenFile::clean(&case.input, spare.path())?.file;
    let adapter = Adapter::new(program, &mut clean)?;
    let input = folder.join("input");
    files::replace_from(&input, adapter.input().unwrap_or(&clean))?;
    if let Some(name) = program.files.as_ref().and_then(|files| files.input.as_ref()) {
        files::replace_from(&folder.join(name), File::open(&input).reading(&input)?)?;
    }
    Ok(input)
}
