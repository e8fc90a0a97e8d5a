//! `judge probe`, and the brief probe of `judge submit`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::options::{Invocation, Jobs, Overrides};
use super::{Status, stress};
use crate::files::{self, About};
use crate::limits::{KIB, Size, Time};
use crate::pipeline::Pipeline;
use crate::report::{self, failure, svg, terminal};
use crate::run::Engine;
use crate::search::Subject;
use crate::search::probe::{self, Options, Report, Reported};
use crate::text::visible;
use crate::workspace::hints;
use crate::workspace::{Expected, Problem, Workspace, cases};

const BRIEF: Duration = Duration::from_secs(3);
/// Cases that are all smaller than this say nothing about time.
const TINY_CASE: u64 = 2 * KIB;

const EXAMPLES: &str = "\
Examples:
  judge probe tree-depth
  judge probe word-ladder --solution pairwise --plot growth.svg

Exit status: 0 nothing found, 1 a finding, which is saved as the case probe/N.";

/// Find the TLE, overflow or crash that hidden tests would
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A problem with an input.spec or a generator [default: the one whose folder you are in]
    problem: Option<String>,
    /// Probe this solution
    #[arg(long, value_name = "NAME", default_value = "main")]
    solution: String,
    /// Start no further input after this long
    #[arg(long, value_name = "TIME", default_value = "30s")]
    duration: Time,
    /// The largest size [default: the limit of input.spec, or of the generator]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_size: Option<u64>,
    /// Draw time and memory against size into this SVG file
    #[arg(long, value_name = "FILE", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: Format,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

fn svg_path(typed: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(typed))
        .filter(|path| files::extension(path) == "svg")
        .ok_or("the name has to end in .svg")
}

pub fn run(args: &Args, invocation: &Invocation) -> Result<Status> {
    let workspace = Workspace::find()?;
    let mut problem = workspace.problem_or_current(args.problem.as_deref())?;
    args.overrides.apply(&mut problem)?;
    ensure!(problem.can_generate(), hints::missing_generator(&problem));
    ensure!(!problem.lacks_interactor(), hints::missing_interactor(&problem));
    let subject = Subject { problem: &problem, solution: &args.solution, debug: args.overrides.debug };
    let options = Options { duration: args.duration.0, largest_size: args.max_size, measures_growth: true };
    let engine = args.jobs.engine()?;
    let probed = report::with_progress(|events| {
        probe::run(Pipeline::new(&workspace, &engine, events), subject, &options)
    })?;
    let report = match (probed, args.format) {
        (Ok(report), _) => report,
        (Err(fault), Format::Human) => return stress::cannot_run(&problem, fault),
        (Err(fault), Format::Json) => {
            report::probe::print_fault_as_json(&fault)?;
            return Ok(Status::of_fault(&fault));
        }
    };
    match args.format {
        Format::Human => {
            let conclusion = report::probe::conclusion(&report, &problem.settings.limits());
            terminal::print(&(findings(&report, subject, invocation) + &conclusion))?
        }
        Format::Json => report::probe::print_json(&report)?,
    }
    match (&args.plot, &report.growth) {
        (Some(path), Some(growth)) => {
            files::replace(&std::path::absolute(path).writing(path)?, svg::render(growth, &label(subject)))?
        }
        (Some(path), None) => {
            terminal::note(&format!("{} is not written: no growth was measured", files::shown(path)))
        }
        (None, _) => {}
    }
    engine.interrupt.check()?;
    Ok(if report.findings.is_empty() { Status::Passed } else { Status::Failed })
}

/// On stderr. Returns whether the solver fails. What keeps the probe from working does not hold up a submission.
pub fn briefly(workspace: &Workspace, problem: &Problem, solution: &str) -> Result<bool> {
    // One that is meant to earn a part of the points is meant to fail the largest inputs.
    if let Some(&Expected::Points(points)) = problem.settings.expect.get(solution)
        && points < problem.settings.subtasks.total()
    {
        return Ok(false);
    }
    if !problem.can_generate() || problem.lacks_interactor() {
        let sizes = cases::find(&problem.cases, &|_| {})?
            .into_iter()
            .filter_map(|case| Some(case.input.metadata().ok()?.len()));
        if let Some(largest) = sizes.max().filter(|&size| size < TINY_CASE && !problem.can_generate()) {
            terminal::note(&format!(
                "only tiny cases ran, up to {}; {}, to probe the largest",
                Size(largest),
                hints::draft(&problem.name)
            ));
        }
        return Ok(false);
    }
    let subject = Subject { problem, solution, debug: false };
    let options = Options { duration: BRIEF, largest_size: None, measures_growth: false };
    let engine = Engine::new(None)?;
    let probed = report::with_progress(|events| {
        Ok(probe::run(Pipeline::new(workspace, &engine, events), subject, &options)??)
    });
    engine.interrupt.check()?;
    let Ok(report) =
        probed.inspect_err(|error| terminal::warn(&format!("the solver could not be probed: {error:#}")))
    else {
        return Ok(false);
    };
    terminal::eprint(&findings(&report, subject, &Invocation::default()));
    if report.findings.is_empty() {
        terminal::eprint(&report::probe::brief_conclusion(&report));
    }
    Ok(!report.findings.is_empty())
}

fn label(Subject { problem, solution, .. }: Subject) -> String {
    if solution == "main" { problem.name.clone() } else { format!("{}/{solution}", problem.name) }
}

/// Shows each finding, also one that could not be saved.
fn findings(report: &Report, subject: Subject, invocation: &Invocation) -> String {
    let show = |reported: &Reported| {
        let name = reported.saved.as_ref().map_or("", |saved| &saved.name);
        let title = visible(format!("{}  {name}", label(subject)));
        let mut block = report::probe::finding(reported, &title, report.brute_cases);
        let mut targets = vec![&*subject.problem.name];
        targets.extend(reported.finding.observation.is_of_debug_build.then_some("--debug"));
        let own_flags = ["duration", "max-size", "plot", "format"];
        let rerun = invocation.test(&targets, subject.solution, Some(name), &own_flags);
        block.extend(reported.saved.as_ref().map(|_| failure::command_hint("rerun", &rerun)));
        block + "\n"
    };
    report.findings.iter().map(show).collect()
}
