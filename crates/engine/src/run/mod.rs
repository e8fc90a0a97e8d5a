//! The one engine that every command judges with.

mod adapter;
mod attempt;
mod baseline;
mod event;
mod expectation;
mod groups;
mod helpers;
mod open_case;
mod order;
mod outcome;
mod overlap;
mod rerun;
mod results;
mod schedule;
mod scratch;
mod second_run;
mod stage;
mod suite;
#[cfg(test)]
pub mod tests;
mod transcript;

pub use baseline::{Baseline, Ranking};
pub use event::{Activity, Event, Events};
pub use expectation::{Expectation, Promise, ScorePromise};
pub use groups::{Aggregation, Grade, Grader, Group, Member, OnFailure, Scorecard};
pub use helpers::{VALIDATOR_APPROVALS, produce};
pub use outcome::{Evidence, Kept, Outcome};
pub use results::{Diagnosis, Hotspot, Results, Row, Run, SlowLine, Standing, SubTest};
pub use schedule::StopWhen;
pub use suite::{Case, Extras, Jury, Rules, Solution, Suite};
pub use transcript::Transcript;

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use judge_base::cancel::{Cancel, Cancelled};
use judge_base::limits::Limits;
use judge_base::verdict::{Ruling, Verdict};
use judge_process::{Budget, Launchers, Side, Stdin};
use judge_toolchain::{Build, Builder, Program, Source, pause_warm_up};
use rayon::ThreadPool;

use crate::check::fault_of_run;
use crate::workspace::case_writer::CaseText;
pub(crate) use adapter::Adapter;
use attempt::Attempt;
use order::Collector;
use overlap::Overlap;
use rerun::Reruns;
use schedule::Schedule;
use scratch::SpareFiles;
use stage::Stage;

pub struct Engine {
    pub pool: ThreadPool,
    pub launchers: Arc<Launchers>,
    spare_files: Mutex<SpareFiles>,
    overlap: Overlap,
}

impl Engine {
    /// Starts an engine with `jobs` workers, by default one for each core.
    pub fn new(jobs: Option<usize>) -> Result<Self> {
        let jobs = jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(judge_process::most_jobs()));
        let env = vec![
            // With PYTHONUNBUFFERED set, a missing flush would pass here and fail on a site.
            ("PYTHONUNBUFFERED", ""),
            ("RUST_BACKTRACE", "0"),
            ("ONLINE_JUDGE", "1"),
            // Otherwise .NET maps a file of 2 TiB, and does not start under a limit on the size of files.
            ("DOTNET_EnableWriteXorExecute", "0"),
        ];
        Ok(Self {
            pool: pool.build().context("cannot start threads; try a lower -j")?,
            launchers: Launchers::new(env).into(),
            spare_files: Mutex::default(),
            overlap: Overlap::default(),
        })
    }

    /// Says how many runs are coming. Past a few hundred, starting them quickly matters more than
    /// telling 1 MiB of memory from 5.
    pub fn expect_runs(&self, count: usize) {
        self.launchers.set_fast_start(count > 250);
    }

    /// Returns a folder that is removed when the judge ends.
    pub fn scratch(&self) -> Result<&Path> {
        self.launchers.scratch()
    }

    /// Runs `work` once for each worker. Unlike a broadcast, it does not wait for a worker that is busy otherwise.
    pub fn on_workers(&self, work: impl Fn() + Sync) {
        self.pool.scope(|scope| (0..self.pool.current_num_threads()).for_each(|_| scope.spawn(|_| work())));
    }

    pub fn build<K: Sync>(
        &self,
        builder: &Builder,
        sources: &[(K, Source)],
        cancel: &Cancel,
        done: &(dyn Fn(&K, Build) + Sync),
    ) {
        self.pool.install(|| builder.build(sources, &self.launchers, cancel, done));
    }

    /// Fills in the outcomes that `plan` lacks, on all workers.
    pub fn run(
        &self,
        plan: Vec<Results>,
        stop_when: StopWhen,
        events: &Events,
        cancel: &Cancel,
    ) -> Result<Vec<Arc<Results>>, Cancelled> {
        let _pause = pause_warm_up();
        let suites: Vec<Arc<Suite>> = plan.iter().map(|results| results.suite.clone()).collect();
        let reruns: Vec<Vec<Reruns>> =
            suites.iter().map(|suite| suite.solutions.iter().map(|_| Reruns::default()).collect()).collect();
        let schedule = Schedule::new(&plan, stop_when, cancel);
        let mut collector = Collector::new(plan, stop_when, events);
        self.expect_runs(schedule.queued());
        collector.release(&schedule, false);
        let shared = Mutex::new((schedule, collector));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        self.on_workers(|| {
            for (task, cancel) in std::iter::from_fn(|| lock().0.start_next()) {
                let suite = &suites[task.suite];
                let solver = suite.solutions[task.solution].program.as_ref().ok();
                let shares_reruns = matches!(stop_when, StopWhen::AllHaveRun | StopWhen::Scored)
                    && self.pool.current_num_threads().min(suite.cases.len()) > 1
                    && suite.is_pass_or_fail();
                let reruns = shares_reruns.then(|| &reruns[task.suite][task.solution]);
                let outcome = solver.and_then(|solver| {
                    self.judge_with(reruns, solver, &suite.cases[task.case], &cancel).ok()
                });
                let (schedule, collector) = &mut *lock();
                collector.record(task, outcome).into_iter().for_each(|row| schedule.finish(task, row));
                collector.release(schedule, false);
            }
        });
        cancel.check()?;
        let (schedule, mut collector) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        collector.release(&schedule, true);
        Ok(collector.into_released())
    }

    /// Judges one case. A TLE that the other cases could have caused is tried again alone.
    pub fn judge(&self, solver: &Program, case: &Case, cancel: &Cancel) -> Result<Outcome, Cancelled> {
        self.judge_with(None, solver, case, cancel)
    }

    /// Judges one case. `reruns` has what the solution's other cases have shown, which may spare this one a rerun.
    fn judge_with(
        &self,
        reruns: Option<&Reruns>,
        solver: &Program,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<Outcome, Cancelled> {
        let attempt = |overtime| self.attempt((solver, case), overtime, &mut |_, _| {}, cancel);
        let (first, overlap) = self.overlap.shared(|| attempt(reruns.map_or(1.0, |_| rerun::OVERTIME)));
        match first? {
            (doubtful, Some(to_blame)) if overlap > to_blame => {
                let rerun = || Ok(self.overlap.exclusive(|| attempt(1.0))?.0);
                reruns.unwrap_or(&Reruns::default()).settle(doubtful, &case.rules.limits, rerun)
            }
            (outcome, _) => Ok(outcome),
        }
    }

    /// Judges one case once, sending each message of an interaction as it is written.
    pub fn judge_live(
        &self,
        solver: &Program,
        case: &Case,
        events: &Events,
        cancel: &Cancel,
    ) -> Result<Outcome, Cancelled> {
        let mut on_message = |side, bytes: &[u8]| events.send(Event::Message(side, bytes.into()));
        Ok(self.attempt((solver, case), 1.0, &mut on_message, cancel)?.0)
    }

    /// Returns the ruling of the checker, or of the comparison, on the file `output`.
    pub fn judge_file(&self, case: &Case, output: &Path, cancel: &Cancel) -> Result<Ruling> {
        let solver = &case.rules.jury.checker.clone().unwrap_or_default();
        Attempt { launchers: &self.launchers, solver, case, overtime: 1.0, cancel }.judge_file(output)
    }

    /// Judges the case once. For a TLE, also returns the overlap with other cases that could explain it.
    fn attempt(
        &self,
        (solver, case): (&Program, &Case),
        overtime: f64,
        on_message: &mut dyn FnMut(Side, &[u8]),
        cancel: &Cancel,
    ) -> Result<(Outcome, Option<Duration>), Cancelled> {
        cancel.check()?;
        let solver = &solver.clone().with_args(&case.rules.extras.args).with_files(&case.rules.extras.files);
        Attempt { launchers: &self.launchers, solver, case, overtime, cancel }.make(on_message).or_else(
            |error| {
                cancel.check()?;
                Ok((Outcome::new(Verdict::JudgeError.because(format!("{error:#}"))), None))
            },
        )
    }

    /// Runs `solver` on the judge's own streams, or with `input` as stdin. It may wait for them as long as it likes.
    pub fn run_on(
        &self,
        solver: &Program,
        limits: &Limits,
        input: Option<&File>,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let adapter = match input {
            Some(mut case) => Adapter::new(solver, &mut case),
            None => Adapter::new(solver, &mut Stdin(cancel)),
        };
        cancel.check()?;
        let adapter = adapter?;
        let input = adapter.input().or(input);
        let budget = Budget { idle: Duration::MAX, ..limits.into() };
        let mut launcher = self.launchers.lease(&solver.command)?;
        // No answer is at hand to size the output limit by, so only a runaway is stopped.
        let limits = &Limits { output: Limits::JURY.output, ..*limits };
        let stage = Stage::new(solver, &launcher, limits.output_given(0))?;
        let reads_file = solver.files.as_ref().is_some_and(|files| files.input.is_some());
        let is_taken = match input {
            Some(mut file) => stage.take_input(&mut file)?,
            None if reads_file => {
                let typed = CaseText::read(Stdin(cancel));
                cancel.check()?;
                stage.take_input(&mut typed?.file()?)?
            }
            None => false,
        };
        let empty = is_taken.then(tempfile::tempfile).transpose()?;
        let mut ended = launcher.run_on(&stage.program.command, budget, empty.as_ref().or(input), cancel)?;
        let missing = stage.give_output(&mut ended, (&mut io::stdout(), u64::MAX))?.err();
        let ruling =
            fault_of_run(solver, &ended, limits).or(missing).map_or(Verdict::Unchecked.into(), Ruling::from);
        Ok(Outcome { usage: Some(ended.facts.usage), ..Outcome::new(ruling) })
    }
}
