//! `judge run`.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Status;
use super::options::Overrides;
use crate::file_system;
use crate::files::OpenFile;
use crate::limits::{Size, Time};
use crate::pipeline::{Pipeline, Request};
use crate::process::desktop::END_OF_INPUT;
use crate::report::terminal::{self, DIM, badge, paint};
use crate::report::{self, Live, Verbosity};
use crate::run::{Case, Engine, Outcome};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{CaseFiles, Helper, Problem, Workspace, cases};

const EXAMPLES: &str = "\
Examples:
  judge run maze                type the input, then Ctrl-D
  judge run maze < big.txt
  judge run maze sample/1       an interactive case shows the conversation live";

/// Run a solver on your input, and pass its output through
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem whose solver runs [default: the one whose folder you are in]
    problem: Option<String>,
    /// The case whose input it gets [default: stdin]
    case: Option<String>,
    /// Run this solution
    #[arg(long, value_name = "NAME", default_value = "main")]
    solution: String,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Workspace::find()?;
    let (mut problem, case) = workspace.problem_and(args.problem.as_deref(), args.case.as_deref())?;
    args.overrides.apply(&mut problem)?;
    let case = case.map(|name| find_case(&problem, name)).transpose()?;
    let is_interactive = case.is_some() && problem.helpers.contains_key(&Helper::Interactor);
    let helpers: &[Helper] = if is_interactive { &Helper::JURY } else { &[] };
    let request =
        Request { debug: args.overrides.debug, ..Request::new(&problem, [&*args.solution], helpers)? };

    let engine = Engine::new(None)?;
    let prepared =
        report::with_progress(|events| Pipeline::new(&workspace, &engine, events).prepare(request))?;
    let (solver, rules) =
        match prepared.solution(&args.solution).and_then(|solver| Ok((solver, prepared.rules()?))) {
            Ok(ready) => ready,
            Err(fault) => return Ok(conclude(&Outcome::new(fault))),
        };

    let outcome = match case {
        Some(case) if is_interactive => {
            let case = Case::new(case, Arc::new(rules));
            let mut live = Live::default();
            let outcome = report::follow(Verbosity::Normal, &mut [&mut live], |events| {
                Ok(engine.judge_live(&solver, &case, events)?)
            });
            live.end_line();
            outcome?
        }
        Some(case) => {
            let spare = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
            let input = OpenFile::clean(&case.input, spare.path())?;
            drop(spare);
            engine.run_on(&solver, &rules.limits, Some(&input.file))?
        }
        None => {
            if io::stdin().is_terminal() {
                terminal::note(&format!("type the input; {END_OF_INPUT} ends it"));
            }
            engine.run_on(&solver, &rules.limits, None)?
        }
    };
    Ok(conclude(&outcome))
}

pub(super) fn find_case(problem: &Problem, typed: &str) -> Result<CaseFiles> {
    let cases = cases::find(&problem.cases, &terminal::warn)?;
    let path = file_system::real_path(typed).ok();
    let found = cases.iter().find(|case| case.name == typed || Some(&case.input) == path.as_ref());
    found.cloned().with_context(|| {
        let suggestion = text::suggestion(typed, cases.iter().map(|case| case.name.as_str()));
        format!("{} has no case `{typed}`; {suggestion}", problem.name)
    })
}

fn conclude(outcome: &Outcome) -> Status {
    let stderr = outcome.evidence.as_ref().map_or("", |evidence| &evidence.stderr);
    let mut words = Vec::new();
    if outcome.verdict != Verdict::Unchecked {
        words.push(badge(outcome.verdict));
        words.extend(outcome.message.as_deref().map(text::visible_lines));
    }
    words.extend(outcome.score.map(|score| format!("score {}", text::number(score))));
    if outcome.usage().memory > 0 {
        words.push(paint(DIM, format!("{}, {}", Time(outcome.usage().cpu), Size(outcome.usage().memory))));
    }
    let stderr: String = text::visible_lines(stderr).lines().map(|line| format!("{line}\n")).collect();
    terminal::eprint(&format!("{stderr}{}\n", words.join("  ")));
    match outcome.verdict {
        Verdict::JudgeError => Status::Trouble,
        verdict if verdict.is_failure() => Status::Failed,
        _ => Status::Passed,
    }
}
