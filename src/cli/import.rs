//! `judge import`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use judge_base::{files, text};
use judge_engine::import;
use judge_engine::workspace::Workspace;

use super::Status;
use crate::report::{placed, terminal};

const EXAMPLES: &str = "\
Examples:
  judge import maze ~/Downloads/tests.zip
  judge import maze ../old/test";

const MOST_LISTED: usize = 10;

/// Add the cases in a folder or a zip
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_missing_positional = true)]
pub struct Args {
    /// The problem that gets them [default: the one whose folder you are in]
    problem: Option<String>,
    /// A folder or a zip, with at most 250,000 files and 4 GiB unpacked
    path: PathBuf,
}

pub fn run(args: &Args) -> Result<Status> {
    let problem = Workspace::find()?.problem_or_current(args.problem.as_deref())?;
    let imported = import::cases(&problem, &args.path, &terminal::warn)?;
    for (file, lack) in imported.unpaired.iter().take(MOST_LISTED) {
        terminal::warn(&format!("could not pair {file}: {lack}"));
    }
    if let more @ 1.. = imported.unpaired.len().saturating_sub(MOST_LISTED) {
        terminal::warn(&format!("could not pair {}", text::counted(more, "more file")));
    }
    ensure!(!imported.placed.is_empty(), "found no case in {}", files::shown(&args.path));
    terminal::print(&placed::render(&imported.placed))?;
    Ok(Status::Passed)
}
