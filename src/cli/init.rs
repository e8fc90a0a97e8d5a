//! Runs `judge init`.

use std::path::PathBuf;

use anyhow::Result;
use judge_base::files::{self, About};
use judge_engine::workspace::scaffold;

use super::Status;
use crate::report::terminal;

/// Make a workspace, or add what one lacks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge init contests --lang cpp && cd contests")]
pub struct Args {
    /// Where the workspace goes
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The language of new solvers: rust, cpp, c, python, pypy, java, kotlin or go [default: rust]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let created = scaffold::init(&std::path::absolute(&args.dir).writing(&args.dir)?, args.lang.as_deref())?;
    let lines: String = created.iter().map(|path| format!("created {}\n", files::shown(path))).collect();
    terminal::print(if created.is_empty() { "the workspace is complete already\n" } else { &lines })?;
    terminal::note(
        "in that folder, `judge ui` opens a page to paste a problem into; `judge import`, `listen` and `new` make one in the terminal",
    );
    Ok(Status::Passed)
}
