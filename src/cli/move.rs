//! Runs `judge move`.

use anyhow::Result;
use judge_base::text::visible;
use judge_engine::workspace::{Move, Workspace};

use super::Status;
use crate::report::terminal;

const EXAMPLES: &str = "\
Examples:
  judge move problem-2 tree-depth
  judge move cf-1999 old/     a whole contest, into problems/old and cases/old";

/// Move or rename problems with their cases
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_missing_positional = true)]
pub struct Args {
    /// A problem, or several by glob, prefix or folder [default: the one whose folder you are in]
    problem: Option<String>,
    /// The new name, or a folder with a slash at its end
    to: String,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Workspace::find()?;
    if let Some(plan) = workspace.unfinished_move()? {
        terminal::note("finishing a move that was cut short");
        carry_out(&workspace, &plan)?;
        if plan.command == (args.problem.clone(), args.to.clone()) {
            return Ok(Status::Passed);
        }
    }
    carry_out(&workspace, &workspace.plan_move(args.problem.as_deref(), &args.to)?)?;
    Ok(Status::Passed)
}

fn carry_out(workspace: &Workspace, plan: &Move) -> Result<()> {
    workspace.carry_out(plan)?;
    for (old, new) in &plan.folders {
        terminal::print(&format!("moved {} to {}\n", visible(old), visible(new)))?;
    }
    Ok(())
}
