//! Holds the submissions of problem packages against what their folders promise.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use judge_base::files;

use crate::package::Plan;
use crate::pipeline::Pipeline;
use crate::run::{Event, Run, StopWhen};

pub struct Options {
    pub packages: Vec<PathBuf>,
    /// `time_limit` takes the place of each package's own.
    pub time_limit: Option<Duration>,
    /// `sandbox` says whether programs run in the sandbox. They do unless this or judge.toml says otherwise.
    pub sandbox: Option<bool>,
}

/// Builds each package, and finds its time limit. A package that cannot be used does not stop the others.
pub fn plan(pipeline: Pipeline, options: &Options) -> Result<Vec<Result<Plan>>> {
    let is_confined = options.sandbox.or(pipeline.workspace.config.defaults.sandbox).unwrap_or(true);
    if is_confined && let Err(reason) = judge_process::check_sandbox() {
        bail!(
            "there is no sandbox here: {reason}\n\
             For a package that you trust, --no-sandbox runs its programs with all your rights"
        );
    }
    let plan = |package: &PathBuf| {
        let plan = Plan::new(package, options.time_limit, is_confined, pipeline);
        pipeline.cancel.check()?;
        Ok(plan.context(files::name(package)))
    };
    options.packages.iter().map(plan).collect()
}

pub fn run(
    Pipeline { engine, events, cancel, .. }: Pipeline,
    plans: &[Plan],
    stop_when: StopWhen,
) -> Result<Arc<Run>> {
    let problems = plans.iter().map(|plan| plan.results.suite.problem.clone()).collect();
    events.send(Event::Started { problems });
    let results = plans.iter().map(|plan| plan.results.clone()).collect();
    let run = Arc::new(Run { suites: engine.run(results, stop_when, events, cancel)?, ..Run::default() });
    events.send(Event::Finished(run.clone()));
    Ok(run)
}
