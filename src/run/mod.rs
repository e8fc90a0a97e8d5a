//! The one engine that every command judges with.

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
mod stage;
mod suite;
#[cfg(test)]
pub mod tests;
mod transcript;

pub use baseline::{Baseline, Ranking};
pub use event::{Event, Events};
pub use expectation::{Expectation, Promise, ScorePromise};
pub use groups::{Aggregation, Grade, Grader, Group, Member, OnFailure, Scorecard};
pub use helpers::{VALIDATOR_APPROVALS, produce};
pub use outcome::{Evidence, Kept, Outcome};
pub use results::{Diagnosis, Results, Row, Run, Standing, SubTest};
pub use schedule::StopWhen;
pub use suite::{Case, Rules, Solution, Suite};
pub use transcript::Transcript;

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use rayon::ThreadPool;

use crate::build::{Build, Builder, Source, pause_warm_up};
use crate::cancel::{Cancel, Cancelled};
use crate::check::fault_of_run;
use crate::limits::Limits;
use crate::process::{self, Budget, Launchers, Side};
use crate::program::Program;
use crate::verdict::{Ruling, Verdict};
use crate::workspace::case_writer::CaseText;
use attempt::Attempt;
use order::Collector;
use overlap::Overlap;
use rerun::Reruns;
use schedule::Schedule;
use stage::Stage;

pub struct Engine {
    /// Set by Ctrl-C.
    pub interrupt: Cancel,
    pub pool: ThreadPool,
    launchers: Launchers,
    overlap: Overlap,
}

impl Engine {
    /// `jobs` is the number of cores unless given.
    pub fn new(jobs: Option<usize>) -> Result<Self> {
        let jobs = jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(process::most_jobs()));
        let env = vec![
            // With this set, a missing flush would pass here and fail on a site.
            ("PYTHONUNBUFFERED", ""),
            ("RUST_BACKTRACE", "0"),
            ("ONLINE_JUDGE", "1"),
            // Otherwise .NET maps a file of 2 TiB, and does not start under a limit on the size of files.
            ("DOTNET_EnableWriteXorExecute", "0"),
        ];
        Ok(Self {
            interrupt: process::cancel_on_interrupt()?,
            pool: pool.build().context("cannot start threads; try a lower -j")?,
            launchers: Launchers::new(env),
            overlap: Overlap::default(),
        })
    }

    /// Says how many runs are coming. Past a few hundred, starting them quickly matters more than
    /// telling 1 MiB of memory from 5.
    pub fn expect_runs(&self, count: usize) {
        self.launchers.set_fast_start(count > 250);
    }

    /// A folder that goes when the judge does.
    pub fn scratch(&self) -> Result<&Path> {
        self.launchers.scratch()
    }

    /// A file in it that is the calling thread's own.
    pub fn worker_file(&self, extension: &str) -> Result<std::path::PathBuf> {
        let worker = self.pool.current_thread_index().unwrap_or(usize::MAX);
        Ok(self.scratch()?.join(format!("{worker}.{extension}")))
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
        self.pool.broadcast(|_| {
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

    /// `reruns` are those of the solution's other cases, which may spare this one its own.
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
    pub fn judge_live(&self, solver: &Program, case: &Case, events: &Events) -> Result<Outcome, Cancelled> {
        let mut on_message = |side, bytes: &[u8]| events.send(Event::Message(side, bytes.into()));
        Ok(self.attempt((solver, case), 1.0, &mut on_message, &self.interrupt)?.0)
    }

    /// What the checker, or the comparison, makes of the file `output` on `case`.
    pub fn judge_file(&self, case: &Case, output: &Path, cancel: &Cancel) -> Result<Ruling> {
        let solver = &case.rules.checker.clone().unwrap_or_default();
        Attempt { launchers: &self.launchers, solver, case, overtime: 1.0, cancel }.judge_file(output)
    }

    /// With a TLE comes how long other cases must have run beside it to possibly be its cause.
    fn attempt(
        &self,
        (solver, case): (&Program, &Case),
        overtime: f64,
        on_message: &mut dyn FnMut(Side, &[u8]),
        cancel: &Cancel,
    ) -> Result<(Outcome, Option<Duration>), Cancelled> {
        cancel.check()?;
        let solver = &solver.clone().with_args(&case.rules.solver_args).with_files(&case.rules.solver_files);
        Attempt { launchers: &self.launchers, solver, case, overtime, cancel }.make(on_message).or_else(
            |error| {
                cancel.check()?;
                Ok((Outcome::new(Verdict::JudgeError.because(format!("{error:#}"))), None))
            },
        )
    }

    /// Runs `solver` on the judge's own streams, or with `input` as stdin. It may wait for them as long as it likes.
    pub fn run_on(&self, solver: &Program, limits: &Limits, input: Option<&File>) -> Result<Outcome> {
        let calls = match (input, solver.interface.clone()) {
            (Some(mut case), _) => solver.calls(&mut case)?,
            (None, Some(interface)) => {
                Some(self.interrupt.wait_for(move || interface.calls(&mut std::io::stdin()))??)
            }
            (None, None) => None,
        };
        let input = calls.as_ref().map(|calls| &calls.file).or(input);
        let budget = Budget { idle: Duration::MAX, ..limits.into() };
        let mut launcher = self.launchers.lease(solver)?;
        // No answer is at hand to size the output limit by, so only a runaway is stopped.
        let limits = &Limits { output: Limits::JURY.output, ..*limits };
        let stage = Stage::new(solver, &launcher, limits.output_given(0))?;
        let reads_file = solver.files.as_ref().is_some_and(|files| files.input.is_some());
        let is_taken = match input {
            Some(mut file) => stage.take_input(&mut file)?,
            None if reads_file => {
                let typed = self.interrupt.wait_for(|| CaseText::read(io::stdin()))??;
                stage.take_input(&mut typed.file()?)?
            }
            None => false,
        };
        let empty = is_taken.then(tempfile::tempfile).transpose()?;
        let mut ended = launcher.run_on(&stage.program, budget, empty.as_ref().or(input), &self.interrupt)?;
        let missing = stage.give_output(&mut ended, (&mut io::stdout(), u64::MAX))?.err();
        let ruling =
            fault_of_run(solver, &ended, limits).or(missing).map_or(Verdict::Unchecked.into(), Ruling::from);
        Ok(Outcome { passes: [ended.facts.usage].into(), ..Outcome::new(ruling) })
    }
}
