//! `judge completions`.

use anyhow::Result;
use clap_complete::Shell;

use super::Status;
use crate::report::terminal;

const EXAMPLES: &str = "\
Examples:
  source <(judge completions bash)
  judge completions zsh > ~/.zfunc/_judge
  judge completions fish > ~/.config/fish/completions/judge.fish";

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that it is for
    shell: Shell,
}

pub fn run(args: &Args, mut definition: clap::Command) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut definition, "judge", &mut script);
    terminal::print_raw(&script)?;
    Ok(Status::Passed)
}
