//! `judge stress` holds the solver against a brute on many random inputs, and finds the smallest that fails.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use judge_base::files;
use judge_base::verdict::{Fault, Verdict};

use super::brute::TooMuchForBrute;
use super::shrink::{Shrinking, Shrunk};
use super::{Doubt, Finding, Saved, Search, SearchPolicy, Subject, Tally, strategies};
use crate::pipeline::{LARGEST_HELD, Pipeline, read_held};
use crate::run::Activity;
use crate::workspace::{CaseFiles, Problem, hints};

const POLICY: SearchPolicy =
    SearchPolicy { is_strict: true, needs_no_brute: false, skips_repeats: false, brute_time: None };
pub const USUAL_DURATION: Duration = Duration::from_secs(30);
pub const USUAL_SHRINK_TIME: Duration = Duration::from_secs(20);
pub const USUAL_LARGEST_SIZE: u64 = 1000;
/// Where no answer has been checked after this many inputs, none will be.
const TRIAL_RUNS: usize = 20;

#[derive(Clone)]
pub struct Options {
    pub start: Start,
    pub shrink_time: Duration,
}

/// `Start` says where the failing input is to come from.
#[derive(Clone)]
pub enum Start {
    Random { seed: u64, runs: Option<usize>, duration: Option<Duration>, largest_size: u64 },
    Case(CaseFiles),
}

pub struct Report {
    pub found: Option<Found>,
    pub tally: Tally,
    /// `brute_cases` is the number of cases that the brute passed, if there is one.
    pub brute_cases: Option<usize>,
    /// `elapsed` is the time of the search, without the builds and the shrinking.
    pub elapsed: Duration,
}

pub struct Found {
    /// This is the smallest failing input that is known to be legal, unless there is a `doubt`.
    pub finding: Finding,
    pub doubt: Option<Doubt>,
    pub saved: Result<Saved>,
    pub guess: Option<Guess>,
    /// `run` is the number of the run that failed, where there was a search.
    pub run: Option<usize>,
    /// `origin` says where the input came from before it was shrunk, and `first_length` how long it was then.
    pub origin: String,
    pub first_length: usize,
    /// `is_finished` says whether the shrinking ran to its end.
    pub is_finished: bool,
}

/// A guess is a smaller failing input that may be illegal.
pub struct Guess {
    pub finding: Finding,
    pub path: PathBuf,
    /// This is `None` where the problem has no spec at all.
    pub doubt: Option<Doubt>,
}

/// The inner error is why the solver cannot run. An interrupt during the shrinking keeps the best so far.
pub fn run(pipeline: Pipeline, subject: &Subject, options: &Options) -> Result<Result<Report, Fault>> {
    let problem = &subject.problem;
    problem.solution(&subject.solution)?;
    if let Start::Random { .. } = options.start {
        ensure!(problem.can_generate(), hints::missing_generator(problem));
        ensure!(!problem.lacks_checker(), hints::missing_checker(&problem.name));
        ensure!(subject.has_brute() || problem.has_jury(), lack_of_brute(subject));
    }
    let search = match Search::new(pipeline, subject, POLICY)? {
        Ok(search) => search,
        Err(fault) => return Ok(Err(fault)),
    };
    let started = Instant::now();
    let first = match &options.start {
        Start::Case(case) => search.try_case(case, subject)?.map(|finding| (None, finding)),
        &Start::Random { seed, runs, duration, largest_size } => {
            let proposals = strategies::random(&search.inputs, seed, largest_size);
            let found = search.try_random(proposals.take(runs.unwrap_or(usize::MAX)), duration)?;
            found.map(|(index, finding)| (Some(index + 1), finding))
        }
    };
    let elapsed = started.elapsed();
    let found = first.map(|(run, finding)| search.follow_up(finding, run, options)).transpose()?;
    let brute_cases = search.brute.as_ref().map(|brute| brute.checked.cases_passed);
    let tally = search.tally().clone();
    Ok(Ok(Report { found, tally, brute_cases, elapsed }))
}

pub fn random_seed() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(1, |since| since.subsec_micros().into())
}

fn lack_of_brute(subject: &Subject) -> String {
    match subject.solution.as_str() {
        "brute" => "the brute cannot be held against itself, and there is no checker or interactor".into(),
        _ => hints::missing_brute(&subject.problem),
    }
}

fn checker_needs_brute(problem: &Problem) -> String {
    let starter = hints::starter(&problem.name, "brute");
    format!("the checker reads ANSWER, so it takes a brute to judge a new input; {starter}")
}

impl Search<'_> {
    fn try_random(
        &self,
        proposals: impl strategies::Strategy,
        duration: Option<Duration>,
    ) -> Result<Option<(usize, Finding)>> {
        if self.inputs.generator.is_none() {
            self.check_spec()?;
        }
        let lacks_answers = || checker_needs_brute(self.problem);
        ensure!(self.brute.is_some() || !self.solver.checker_reads_answer, lacks_answers());
        self.pipeline.engine.expect_runs(usize::MAX);
        let is_of_use = || {
            let tally = self.tally();
            tally.checked > 0 || tally.inputs < TRIAL_RUNS
        };
        let deadline = duration.map(|duration| Instant::now() + duration);
        let found = self.first_finding(proposals.take_while(|_| is_of_use()), deadline)?;
        self.warn_of_dropped();
        if found.is_none() {
            self.doubt_of_answers().iter().for_each(|doubt| self.pipeline.events.warn(doubt));
            let tally = self.tally();
            ensure!(tally.inputs > 0, "no input could be made");
            ensure!(tally.checked > 0, lacks_answers());
        }
        Ok(found)
    }

    /// With no brute and no jury, only a crash or a broken limit can be shrunk.
    fn try_case(&self, case: &CaseFiles, subject: &Subject) -> Result<Option<Finding>> {
        let name = &case.name;
        self.pipeline.events.busy(Activity::Judging { case: name.clone() });
        let too_large =
            || format!("case `{name}` is over {LARGEST_HELD}, which is the most that can be shrunk");
        let input = self.inputs.candidate(read_held(case)?.with_context(too_large)?);
        let is_held = |path: &&Path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_HELD.0);
        ensure!(case.answer.as_deref().is_none_or(|path| is_held(&path)), too_large());
        let stored = case.answer.as_deref().map(files::read_clean).transpose()?;
        if let Err(reason) = self.validate(&input)? {
            bail!("case `{name}` is not legal: {reason}");
        }
        let answer = match self.answer(&input, self.pipeline.cancel) {
            Err(error) if error.is::<TooMuchForBrute>() => stored.clone(),
            answer => answer?,
        };
        let observation = self.observe(&input, answer)?;
        if observation.outcome.verdict.is_failure() {
            return Ok(Some(Finding { input, observation }));
        }
        ensure!(!self.problem.lacks_checker(), hints::missing_checker(&self.problem.name));
        ensure!(subject.has_brute() || self.problem.has_jury(), lack_of_brute(subject));
        if self.observe(&input, stored)?.outcome.verdict.is_failure() {
            ensure!(subject.has_brute(), checker_needs_brute(self.problem));
            bail!(
                "the solver agrees with the brute on `{name}`, and not with its expected output; one of those is wrong"
            );
        }
        Ok(None)
    }

    /// Shrinks the finding, runs it again and saves it.
    fn follow_up(&self, first: Finding, run: Option<usize>, options: &Options) -> Result<Found> {
        let first_length = first.input.text.len();
        let origin = match &options.start {
            Start::Case(case) => format!("case {}", case.name),
            Start::Random { .. } => first.input.origin.iter().map(ToString::to_string).collect(),
        };
        let shrinking = Shrinking {
            time: options.shrink_time,
            tries_other_seeds: true,
            may_guess: true,
            largest_edited: usize::MAX,
        };
        let Shrunk { legal, guess, is_finished } = self.shrink(first, &shrinking);
        self.warn_if_unsteady(&legal);
        if legal.observation.answer.as_ref().is_some_and(|answer| answer.trim_ascii().is_empty()) {
            let doubt =
                "the brute printed nothing on this input; if it should have, the fault is the brute's";
            self.pipeline.events.warn(doubt);
        }
        // A case is legal as it stands, and an edit of it that is in doubt is the guess.
        let doubt = self.doubt_of(&legal).filter(|_| run.is_some());
        let saved = match doubt {
            Some(_) => self.set_aside("stress", &legal),
            None => self.save("stress/", &legal),
        };
        let path = self.pipeline.workspace.cache().join("shrunk.in");
        let guess = guess.filter(|guess| files::replace(&path, &guess.input.text).is_ok());
        let guess = guess.map(|finding| Guess { finding, path, doubt: self.doubt_of_spec() });
        Ok(Found { finding: legal, doubt, saved, guess, run, origin, first_length, is_finished })
    }

    fn warn_if_unsteady(&self, finding: &Finding) {
        // A TLE costs the whole limit each time.
        let reruns = if finding.verdict() == Verdict::TimeLimit { 2 } else { 10 };
        let rerun = |_| {
            self.solver.observe(&finding.input.text, finding.observation.answer.clone(), self.pipeline.cancel)
        };
        let is_pass = |verdict| [Verdict::Accepted, Verdict::Unchecked].contains(&verdict);
        let passes = (0..reruns).flat_map(rerun).filter(|seen| is_pass(seen.outcome.verdict)).count();
        if passes > 0 {
            self.pipeline.events.warn(&format!(
                "the failure does not always repeat: the solver passed this input in {passes} of {reruns} more runs. \
                 Look for uninitialised memory, random numbers, a hash order, or a time close to the limit"
            ));
        }
    }
}
