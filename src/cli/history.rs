//! Runs `judge history`.

use std::time::SystemTime;

use anyhow::{Context, Result};
use judge_base::files;
use judge_base::text::{number, visible};
use judge_engine::workspace::Workspace;
use judge_engine::workspace::scores::{PastRun, Scores};

use super::Status;
use crate::report::terminal::{self, BOLD, paint};
use crate::report::{Table, score};

const EXAMPLES: &str = "\
Examples:
  judge history ahc001
  judge history | tail -5";

/// List the runs of a heuristic contest
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A problem with an `objective` [default: the one whose folder you are in]
    problem: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let problem = Workspace::find()?.problem_or_current(args.problem.as_deref())?;
    let scores = Scores::of(&problem).with_context(|| {
        format!("{} has no `objective` in its problem.toml, so its runs are not kept", problem.name)
    })?;
    let best = scores.best().inspect_err(|error| terminal::warn(&format!("{error:#}"))).ok();
    let now = SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    let heads = ["run", "when", "solution", "accepted", "total", "relative"];
    let mut table = Table(vec![heads.map(|head| paint(BOLD, head)).into()]);
    for run in scores.runs()? {
        let (count, PastRun { solution, time, scores: cases }) = match run {
            Ok(run) => run,
            Err(error) => {
                terminal::warn(&format!("a run is left out: {error:#}"));
                continue;
            }
        };
        let accepted = || cases.iter().filter_map(|(key, score)| Some((key, (*score)?)));
        let relative = best.as_ref().filter(|_| !cases.is_empty()).map(|best| {
            let share =
                |(key, score)| scores.objective.relative(score, best.get(key).copied().unwrap_or(score));
            accepted().map(share).fold(0.0, |sum, one| sum + one) / cases.len() as f64
        });
        table.0.push(vec![
            count.to_string(),
            ago(now.saturating_sub(time)),
            visible(solution),
            format!("{}/{}", accepted().count(), cases.len()),
            number(accepted().map(|(_, score)| score).sum()),
            relative.map_or("?".into(), score::percent),
        ]);
    }
    if table.0.len() == 1 {
        terminal::note("there is no run yet; `judge test` adds one");
    } else {
        terminal::print(&table.render())?;
        terminal::note(&format!("the last and the best outputs are in {}", files::shown(&scores.folder)));
    }
    Ok(Status::Passed)
}

fn ago(seconds: u64) -> String {
    match seconds {
        ..60 => format!("{seconds} s ago"),
        60..7200 => format!("{} min ago", seconds / 60),
        7200..172_800 => format!("{} h ago", seconds / 3600),
        _ => format!("{} days ago", seconds / 86_400),
    }
}
