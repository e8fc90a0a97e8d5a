//! Runs `judge run`.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::{Context, Result};
use judge_base::limits::{Size, Time};
use judge_base::verdict::Verdict;
use judge_base::{file_system, text};
use judge_engine::operations::run;
use judge_engine::run::Outcome;
use judge_engine::workspace::{CaseFiles, Problem, Workspace, cases};
use judge_process::desktop::END_OF_INPUT;

use super::Status;
use super::options::{Jobs, Overrides};
use crate::report::terminal::{self, DIM, badge, paint};
use crate::report::{self, Live, Verbosity};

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
    let workspace = Arc::new(Workspace::find()?);
    let (problem, case) = workspace.problem_and(args.problem.as_deref(), args.case.as_deref())?;
    let subject = args.overrides.subject(problem, &args.solution)?;
    let case = case.map(|name| find_case(&subject.problem, name)).transpose()?;
    let is_typed = case.is_none() && io::stdin().is_terminal();

    let session = Jobs::default().session()?;
    let building = session.start(&workspace, move |pipeline| run::build(pipeline, &subject, case));
    let ready = match report::with_progress(building)? {
        Ok(ready) => ready,
        Err(fault) => return Ok(conclude(&Outcome::new(fault))),
    };
    if is_typed {
        terminal::note(&format!("type the input; {END_OF_INPUT} ends it"));
    }
    let running = session.start(&workspace, |pipeline| run::run(pipeline, ready));
    let mut live = Live::default();
    let outcome = report::follow(running, Verbosity::Normal, &mut [&mut live]);
    live.end_line();
    Ok(conclude(&outcome?))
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
