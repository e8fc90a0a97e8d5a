//! `judge list`.

use anyhow::Result;

use super::{Status, complain};
use crate::files;
use crate::limits::{Size, Time};
use crate::report::Table;
use crate::report::terminal::{self, BOLD, DIM, paint};
use crate::text::visible;
use crate::workspace::{Workspace, cases};

/// List the problems with their cases, limits and programs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge list")]
pub struct Args {}

pub fn run(_: &Args) -> Result<Status> {
    let workspace = Workspace::find()?;
    let (mut problems, mut status) = (Vec::new(), Status::Passed);
    for name in workspace.problem_names()? {
        problems.extend(workspace.problem(&name).inspect_err(|error| status = complain(error)));
    }
    if let Err(error) = workspace.sync_manifest(&problems, &terminal::note) {
        terminal::warn(&format!("{error:#}"));
    }
    if problems.is_empty() && status == Status::Passed {
        terminal::note("there are no problems yet; `judge new NAME` makes one");
        return Ok(status);
    }
    let mut table =
        Table(vec![["problem", "title", "cases", "limits", "programs"].map(|head| paint(DIM, head)).into()]);
    for problem in &problems {
        let limits = problem.settings.limits();
        let programs: Vec<String> = problem.sources().map(|(_, path)| visible(files::name(path))).collect();
        table.0.push(vec![
            paint(BOLD, visible(&problem.name)),
            crate::text::shortened(&visible(problem.settings.title.as_deref().unwrap_or_default()), 30),
            format!("{:>5}", cases::find(&problem.cases, &terminal::warn)?.len()),
            format!("{}, {}", Time(limits.time), Size(limits.memory)),
            programs.join(" "),
        ]);
    }
    terminal::print(&table.render())?;
    Ok(status)
}
