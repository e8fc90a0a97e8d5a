//! Runs `judge stress`.

use std::sync::Arc;

use anyhow::Result;
use judge_base::limits::Time;
use judge_base::text::visible;
use judge_base::verdict::Fault;
use judge_engine::operations::case;
use judge_engine::run::Outcome;
use judge_engine::search::stress::{
    self, Found, Options, Start, USUAL_DURATION, USUAL_LARGEST_SIZE, USUAL_SHRINK_TIME,
};
use judge_engine::search::{Saved, Subject};
use judge_engine::workspace::{Problem, Workspace};

use super::Status;
use super::options::{Against, Invocation, Jobs, Overrides};
use super::probe::command_to_add;
use crate::report::{self, failure, terminal};

const EXAMPLES: &str = "\
Examples:
  judge stress maze
  judge stress maze --case large/winding
  judge stress maze --against accepted.cpp
  judge stress word-ladder --solution pairwise --max-size 5000 --duration 2m";

/// Find a small input on which the solver fails, and save it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A problem with an input.spec or a generator, and a brute, a checker or an interactor
    /// [default: the one whose folder you are in]
    problem: Option<String>,
    /// Test this solution
    #[arg(long, value_name = "NAME", default_value = "main")]
    solution: String,
    #[command(flatten)]
    against: Against,
    /// Shrink this case, in place of searching
    #[arg(long, value_name = "NAME", conflicts_with_all = ["seed", "runs", "duration", "max_size"])]
    case: Option<String>,
    /// The first seed; the same one gives the same finding [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop after this long [default: 30s, unless --runs is given]
    #[arg(long, value_name = "TIME")]
    duration: Option<Time>,
    /// The largest SIZE that the generator gets
    #[arg(long, value_name = "N", default_value_t = USUAL_LARGEST_SIZE, value_parser = clap::value_parser!(u64).range(1..))]
    max_size: u64,
    /// Spend at most this long on shrinking
    #[arg(long, value_name = "TIME", default_value_t = Time(USUAL_SHRINK_TIME))]
    shrink_time: Time,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args, invocation: &Invocation) -> Result<Status> {
    let workspace = Arc::new(Workspace::find()?);
    let subject =
        args.overrides.subject(workspace.problem_or_current(args.problem.as_deref())?, &args.solution)?;
    let subject = args.against.apply(subject)?;
    let problem = &subject.problem;
    let options = Options { start: args.start(problem)?, shrink_time: args.shrink_time.0 };
    let session = args.jobs.session()?;
    let job = session.start(&workspace, {
        let subject = subject.clone();
        let options = options.clone();
        move |pipeline| stress::run(pipeline, &subject, &options)
    });
    let report = match report::with_progress(job)? {
        Ok(report) => report,
        Err(fault) => return cannot_run(problem, fault),
    };
    let Some(found) = report.found else {
        terminal::print(&report::stress::passed(&report, &options.start))?;
        return Ok(Status::Passed);
    };
    let commands = commands(&found, &subject, &options.start, invocation);
    terminal::print(&report::stress::failed(&found, &problem.name, report.brute_cases, &commands))?;
    found.saved?;
    session.stop.check()?;
    if !found.is_finished {
        let time = args.shrink_time;
        terminal::note(&format!("shrinking was cut short after {time}; --shrink-time gives it longer"));
    }
    Ok(Status::Failed)
}

impl Args {
    fn start(&self, problem: &Problem) -> Result<Start> {
        if let Some(name) = &self.case {
            return case::select_one(problem, Some(name), &terminal::warn).map(Start::Case);
        }
        Ok(Start::Random {
            seed: self.seed.unwrap_or_else(stress::random_seed),
            runs: self.runs.map(|runs| runs as usize),
            duration: self.duration.map(|time| time.0).or(self.runs.is_none().then_some(USUAL_DURATION)),
            largest_size: self.max_size,
        })
    }
}

/// Returns the commands that run the saved case, and that find it again.
fn commands(found: &Found, subject: &Subject, start: &Start, invocation: &Invocation) -> String {
    let problem = &*subject.problem.name;
    let mut lines = String::new();
    match &found.saved {
        Ok(Saved::Case { name, .. }) => {
            let own_flags = ["case", "seed", "runs", "duration", "max-size", "shrink-time"];
            let rerun = invocation.test(&[problem], &subject.solution, Some(name), &own_flags);
            lines += &failure::command_hint("rerun ", &rerun);
        }
        Ok(Saved::Aside { input, answer }) => {
            lines += &failure::command_hint("keep  ", &command_to_add(problem, input, answer))
        }
        Err(_) => {}
    }
    if let (Start::Random { seed, .. }, Some(run)) = (start, found.run) {
        let words = ["stress", problem, "--seed", &seed.to_string(), "--runs", &run.to_string()];
        let repeat = invocation.again(&words, &["seed", "runs", "duration", "jobs", "color"]);
        lines += &failure::command_hint("repeat", &repeat);
    }
    lines
}

/// Shows why the solver cannot run.
pub(super) fn cannot_run(problem: &Problem, fault: Fault) -> Result<Status> {
    let status = Status::of_fault(&fault);
    terminal::print(&failure::render(&visible(&problem.name), &Outcome::new(fault), ""))?;
    Ok(status)
}
