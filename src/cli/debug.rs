//! Runs `judge debug`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::sync::Arc;

use anyhow::Result;
use judge_engine::operations::debug::{self, Debugger, Launch};
use judge_engine::session::Session;
use judge_engine::workspace::Workspace;

use super::options::{Jobs, Overrides};
use super::probe::Format;
use super::run::Solver;
use super::{Status, stress};
use crate::report::{self, terminal};

const EXAMPLES: &str = "\
Examples:
  judge debug maze                  on the first case that fails
  judge debug maze sample/1 --local
  judge debug maze --format json    what an editor needs to start it";

/// Start gdb, lldb, pdb or jdb on a case
#[derive(Default, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem whose solver runs [default: the one whose folder you are in]
    problem: Option<String>,
    /// The case whose input it gets [default: the first that fails]
    case: Option<String>,
    /// With json, print how the program is started, and start nothing
    #[arg(long, default_value = "human")]
    format: Format,
    #[command(flatten)]
    solver: Solver,
}

impl Args {
    pub fn for_solution(problem: String, solution: String, overrides: Overrides) -> Self {
        Self {
            problem: Some(problem),
            solver: Solver { solution, overrides, local: false },
            ..Self::default()
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    run_in(&Jobs::default().session()?, args)
}

pub fn run_in(session: &Session, args: &Args) -> Result<Status> {
    let workspace = Arc::new(Workspace::find()?);
    let (problem, case) = workspace.problem_and(args.problem.as_deref(), args.case.as_deref())?;
    let subject = args.solver.overrides.subject(problem.clone(), &args.solver.solution)?;
    let case = case.map(String::from);
    let is_local = args.solver.local;
    let job = session
        .start(&workspace, move |pipeline| debug::prepare(pipeline, &subject, case.as_deref(), is_local));
    match (report::with_progress(job)?, args.format) {
        (Ok(launch), Format::Human) => {
            terminal::note(&format!("the input is case {}{}", launch.case, first_steps(launch.debugger)));
            launch.start()?;
        }
        (Ok(launch), Format::Json) => terminal::print_raw(format!("{}\n", json(&launch)).as_bytes())?,
        (Err(fault), Format::Human) => return stress::cannot_run(&problem, fault),
        (Err(fault), Format::Json) => {
            terminal::error(&fault.message);
            return Ok(Status::of_fault(&fault));
        }
    }
    Ok(Status::Passed)
}

fn first_steps(debugger: Option<Debugger>) -> &'static str {
    match debugger {
        Some(Debugger::Native) => "; `b LINE` sets a breakpoint, and `run` starts",
        Some(Debugger::Pdb) => "; `b LINE` sets a breakpoint, and `c` goes on",
        Some(Debugger::Jdb) => "; `stop at CLASS:LINE` sets a breakpoint, and `cont` goes on",
        None => "",
    }
}

fn json(Launch { case, command, folder, input, source, .. }: &Launch) -> serde_json::Value {
    let text = |word: &OsStr| word.to_string_lossy().into_owned();
    serde_json::json!({
        "version": 1,
        "case": case,
        "program": text(&command.executable),
        "args": Vec::from_iter(command.args.iter().map(|word| text(word))),
        "env": BTreeMap::from_iter(command.env.iter().cloned()),
        "folder": text(folder.as_ref()),
        "input": text(input.as_ref()),
        "source": text(source.as_ref()),
    })
}
