//! Runs `judge list`.

use anyhow::Result;
use judge_base::text::visible;
use judge_engine::workspace::{History, Workspace, cases};

use super::{Status, complain};
use crate::report::list::{self, Entry};
use crate::report::terminal;

const EXAMPLES: &str = "\
Examples:
  judge list
  judge list cf-1999 --unsolved";

/// List the problems with their last verdicts
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Problems by name, glob, prefix, folder or letter [default: all]
    #[arg(value_name = "PROBLEM")]
    targets: Vec<String>,
    /// Leave out those that a site has accepted, or that pass here and no site has rejected
    #[arg(long)]
    unsolved: bool,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
    Names,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Workspace::find()?;
    let names = if args.targets.is_empty() {
        workspace.problem_names()?
    } else {
        workspace.resolve_all(&args.targets)?
    };
    // Completions wait for this.
    if args.format == Format::Names && !args.unsolved {
        return print_names(names.iter()).map(|()| Status::Passed);
    }
    let mut entries = Vec::new();
    let mut status = Status::Passed;
    for name in &names {
        entries.extend(entry(&workspace, name).inspect_err(|error| status = complain(error)));
    }
    if let Err(error) = workspace.sync_manifest(entries.iter().map(|entry| &entry.problem), &terminal::note) {
        terminal::warn(&format!("{error:#}"));
    }
    entries.retain(|entry| !args.unsolved || !entry.is_solved());
    match args.format {
        Format::Json => list::print_json(&entries)?,
        Format::Names => print_names(entries.iter().map(|entry| &entry.problem.name))?,
        Format::Human if names.is_empty() => {
            terminal::note("there are no problems yet; `judge new NAME` makes one")
        }
        Format::Human if entries.is_empty() && status == Status::Passed => terminal::note("all are solved"),
        Format::Human => terminal::print(&list::table(&entries))?,
    }
    Ok(status)
}

fn entry(workspace: &Workspace, name: &str) -> Result<Entry> {
    let problem = workspace.problem(name)?;
    let cases = cases::find(&problem.cases, &terminal::warn)?.len();
    let history = History::load(workspace, &problem);
    Ok(Entry {
        cases,
        verdict: history.verdict(workspace, &problem),
        submitted: history.submitted(),
        problem,
    })
}

fn print_names<'a>(names: impl Iterator<Item = &'a String>) -> Result<()> {
    Ok(terminal::print(&names.map(|name| visible(name) + "\n").collect::<String>())?)
}
