//! Runs `judge run`.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::Result;
use judge_base::limits::{Size, Time};
use judge_base::text;
use judge_base::verdict::Verdict;
use judge_engine::operations::{case, run};
use judge_engine::run::Outcome;
use judge_engine::workspace::Workspace;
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
    #[command(flatten)]
    solver: Solver,
}

/// `Solver` says which solution runs on the user's own streams, and how it is built.
#[derive(Default, clap::Args)]
pub struct Solver {
    /// Run this solution
    #[arg(long, value_name = "NAME", default_value = "main")]
    pub solution: String,
    /// Build C and C++ without ONLINE_JUDGE, so that debug macros print; freopen does nothing
    #[arg(long)]
    pub local: bool,
    #[command(flatten)]
    pub overrides: Overrides,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Arc::new(Workspace::find()?);
    let (problem, case) = workspace.problem_and(args.problem.as_deref(), args.case.as_deref())?;
    let subject = args.solver.overrides.subject(problem, &args.solver.solution)?;
    let case =
        case.map(|name| case::select_one(&subject.problem, Some(name), &terminal::warn)).transpose()?;
    let is_typed = case.is_none() && io::stdin().is_terminal();

    let session = Jobs::default().session()?;
    let is_local = args.solver.local;
    let building = session.start(&workspace, move |pipeline| run::build(pipeline, &subject, case, is_local));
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
