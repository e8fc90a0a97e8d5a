//! Runs `judge verify`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use judge_base::limits::Time;
use judge_engine::operations::verify::{self, Options};
use judge_engine::package::{self, Plan};
use judge_engine::run::StopWhen;
use judge_engine::workspace::Workspace;

use super::options::{Jobs, Output, SandboxFlags};
use super::{Status, complain};
use crate::report::{self, Style, terminal};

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
    let workspace = Arc::new(Workspace::find_outside(&packages)?);
    let options =
        Options { packages, time_limit: args.time_limit.map(|time| time.0), sandbox: args.sandbox.choice() };
    let session = args.jobs.session()?;
    let planning = session.start(&workspace, move |pipeline| verify::plan(pipeline, &options));
    let mut status = Status::Passed;
    let plans = report::follow(planning, style.verbosity, &mut [])?.into_iter();
    let plans: Arc<[Plan]> =
        plans.flat_map(|plan| plan.inspect_err(|error| status = complain(error))).collect();

    let style = Style { side_by_side: true, packages: Some(&plans), ..style };
    let stop_when = if args.all_cases { StopWhen::AllHaveRun } else { StopWhen::Settled };
    let running = session.start(&workspace, {
        let plans = plans.clone();
        move |pipeline| verify::run(pipeline, &plans, stop_when)
    });
    let run = report::follow(running, style.verbosity, &mut [&mut *style.subscriber()])?;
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
