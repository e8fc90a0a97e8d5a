//! `judge verify`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::options::{Jobs, Output, SandboxFlags};
use super::{Status, complain};
use crate::limits::Time;
use crate::package::{self, Plan};
use crate::pipeline::Pipeline;
use crate::report::{self, Style, terminal};
use crate::run::{Event, Run, StopWhen};
use crate::workspace::Workspace;
use crate::{files, process};

const AFTER_HELP: &str = "\
Examples:
  judge verify hello
  judge verify nwerc2024/ --format json

A package's programs run in the sandbox. A system that has none needs --no-sandbox.";

const MOST_FLAWS_SHOWN: usize = 5;

/// Check the verdicts of a Kattis/ICPC problem package
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// A package's folder, or a folder of packages
    #[arg(value_name = "PACKAGE", required = true)]
    paths: Vec<PathBuf>,
    /// In place of the package's own time limit
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Run every submission on every case, also once its outcome is settled
    #[arg(long)]
    all_cases: bool,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<Status> {
    let style = args.output.style();
    let packages = args.paths.iter().map(|path| package::find(path)).collect::<Result<Vec<_>>>()?.concat();
    let workspace = Workspace::find_outside(&packages)?;
    let engine = args.jobs.engine()?;
    let is_confined = args.sandbox.choice().or(workspace.config.defaults.sandbox).unwrap_or(true);
    if is_confined && let Err(reason) = process::check_sandbox() {
        bail!(
            "there is no sandbox here: {reason}\n\
             For a package that you trust, --no-sandbox runs its programs with all your rights"
        );
    }
    let mut status = Status::Passed;
    let mut plans = Vec::new();
    for package in &packages {
        let plan = report::follow(style.verbosity, &mut [], |events| {
            Plan::new(
                package,
                args.time_limit.map(|time| time.0),
                is_confined,
                Pipeline::new(&workspace, &engine, events),
            )
        });
        engine.interrupt.check()?;
        match plan.context(files::name(package)) {
            Ok(plan) => plans.push(plan),
            Err(error) => status = complain(&error),
        }
    }

    let style = Style { side_by_side: true, packages: Some(&plans), ..style };
    let stop_when = if args.all_cases { StopWhen::AllHaveRun } else { StopWhen::Settled };
    let run = report::follow(style.verbosity, &mut [&mut *style.subscriber()], |events| {
        events.send(Event::Started {
            problems: plans.iter().map(|plan| plan.results.suite.problem.clone()).collect(),
        });
        let results = plans.iter().map(|plan| plan.results.clone()).collect();
        let run = Arc::new(Run {
            suites: engine.run(results, stop_when, events, &engine.interrupt)?,
            ..Run::default()
        });
        events.send(Event::Finished(run.clone()));
        Ok(run)
    })?;
    for (plan, results) in plans.iter().zip(&run.suites) {
        for row in results.rows().filter(|row| plan.passes_in_verifyproblem(*row)) {
            terminal::note(&format!(
                "{}: {} breaks the legacy format's rule for its folder, but verifyproblem is less strict and would pass it",
                results.suite.problem, row.solution.name
            ));
        }
    }
    for plan in plans.iter().filter(|plan| !plan.flaws.is_empty()) {
        let more = plan
            .flaws
            .len()
            .checked_sub(MOST_FLAWS_SHOWN + 1)
            .map(|more| format!("and {} more cases", more + 1));
        for flaw in plan.flaws.iter().take(MOST_FLAWS_SHOWN).chain(&more) {
            terminal::error(&format!("{}: {flaw}", plan.results.suite.problem));
        }
        status = status.max(Status::Failed);
    }
    Ok(status.max(run.standing().into()))
}
