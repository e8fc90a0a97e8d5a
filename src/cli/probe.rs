//! Runs `judge probe`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use judge_base::files::{self, About};
use judge_base::limits::Time;
use judge_base::text::visible;
use judge_engine::search::Saved;
use judge_engine::search::probe::{self, Options, Report, Reported};
use judge_engine::session::Session;
use judge_engine::workspace::Workspace;

use super::options::{Against, Invocation, Jobs, Overrides};
use super::{Status, offers, stress};
use crate::report::{self, failure, svg, terminal};

const EXAMPLES: &str = "\
Examples:
  judge probe tree-depth
  judge probe word-ladder --solution pairwise --plot growth.svg

Exit status: 0 nothing found, 1 a finding; a surely legal one is saved as probe/N.";

/// Find the wrong answer, TLE or crash that hidden tests would
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A problem with an input.spec or a generator [default: the one whose folder you are in]
    problem: Option<String>,
    /// Probe this solution
    #[arg(long, value_name = "NAME", default_value = "main")]
    solution: String,
    #[command(flatten)]
    against: Against,
    /// Search for this long, unless something is found
    #[arg(long, value_name = "TIME", default_value_t = Time(Options::USUAL.duration))]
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

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

fn svg_path(typed: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(typed))
        .filter(|path| files::extension(path) == "svg")
        .ok_or("the name has to end in .svg")
}

impl Args {
    pub fn for_solution(problem: String, solution: String, overrides: Overrides) -> Self {
        Self {
            problem: Some(problem),
            solution,
            against: Against::default(),
            duration: Time(Options::USUAL.duration),
            max_size: None,
            plot: None,
            format: Format::Human,
            jobs: Jobs::default(),
            overrides,
        }
    }
}

pub fn run(args: &Args, invocation: &Invocation) -> Result<Status> {
    run_in(&args.jobs.session()?, args, invocation)
}

pub fn run_in(session: &Session, args: &Args, invocation: &Invocation) -> Result<Status> {
    let workspace = Arc::new(Workspace::find()?);
    let subject =
        args.overrides.subject(workspace.problem_or_current(args.problem.as_deref())?, &args.solution)?;
    let subject = args.against.apply(subject)?;
    let problem = &subject.problem;
    let options = Options { duration: args.duration.0, largest_size: args.max_size, is_brief: false };
    let job = session.start(&workspace, {
        let subject = subject.clone();
        move |pipeline| probe::run(pipeline, &subject, &options)
    });
    let label = label(&problem.name, &subject.solution);
    let report = match (report::with_progress(job)?, args.format) {
        (Ok(report), _) => report,
        (Err(fault), Format::Human) => return stress::cannot_run(problem, fault),
        (Err(fault), Format::Json) => {
            report::probe::print_fault_as_json(&fault)?;
            return Ok(Status::of_fault(&fault));
        }
    };
    match args.format {
        Format::Human => {
            let conclusion = report::probe::conclusion(&report, &problem.settings.limits());
            terminal::print(&(findings(&report, &problem.name, &subject.solution, invocation) + &conclusion))?
        }
        Format::Json => report::probe::print_json(&report)?,
    }
    match (&args.plot, &report.growth) {
        (Some(path), Some(growth)) => {
            files::replace(&std::path::absolute(path).writing(path)?, svg::render(growth, &label))?
        }
        (Some(path), None) => {
            terminal::note(&format!("{} is not written: no growth was measured", files::shown(path)))
        }
        (None, _) => {}
    }
    session.stop.check()?;
    match (report.findings.is_empty(), args.format) {
        (true, Format::Human) => offers::check(&report, problem, session, &workspace),
        (true, Format::Json) => Ok(Status::Passed),
        (false, _) => Ok(Status::Failed),
    }
}

fn label(problem: &str, solution: &str) -> String {
    if solution == "main" { problem.into() } else { format!("{problem}/{solution}") }
}

/// Returns the command that makes a case of a finding that was set aside.
pub(super) fn command_to_add(problem: &str, input: &Path, answer: &Option<PathBuf>) -> String {
    let input = files::shown(input);
    let answer = answer.as_deref().map(files::shown);
    let mut words = vec!["add", problem, "--input", &input];
    words.extend(answer.iter().flat_map(|answer| ["--output", answer]));
    Invocation::default().again(&words, &[])
}

/// Shows each finding, also one that could not be saved.
pub(super) fn findings(report: &Report, problem: &str, solution: &str, invocation: &Invocation) -> String {
    let show = |reported: &Reported| {
        let name = reported.saved.as_ref().and_then(Saved::case).unwrap_or_default();
        let title = visible(format!("{}  {name}", label(problem, solution)));
        let mut block = report::probe::finding(reported, &title, report.brute_cases);
        let mut targets = vec![problem];
        targets.extend(reported.finding.observation.is_of_debug_build.then_some("--debug"));
        let own_flags = ["duration", "max-size", "plot", "format"];
        block.extend(reported.saved.as_ref().map(|saved| match saved {
            Saved::Case { .. } if reported.finding.observation.is_contradiction() => failure::command_hint(
                "rerun",
                &Invocation::default().again(&["probe", problem, "--solution", solution], &[]),
            ),
            Saved::Case { name, .. } => {
                failure::command_hint("rerun", &invocation.test(&targets, solution, Some(name), &own_flags))
            }
            Saved::Aside { input, answer } => {
                failure::command_hint("keep ", &command_to_add(problem, input, answer))
            }
        }));
        block + "\n"
    };
    report.findings.iter().map(show).collect()
}
