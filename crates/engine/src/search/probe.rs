//! `judge probe` tries the least input, small ones, and the largest of each shape, with no brute needed.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use judge_base::limits::Size;
use judge_base::verdict::{Fault, Verdict};
use judge_toolchain::{Profile, digest};
use rayon::prelude::*;

use super::explore::Explorer;
use super::offers::{Coverage, MOST_OFFERED};
use super::parallel::first_hit;
use super::shrink::Shrinking;
use super::strategies::{Shapes, Strategy};
use super::{Doubt, Finding, Growth, Offer, Saved, Search, SearchPolicy, Subject, Tally};
use crate::pipeline::{Candidate, Pipeline};
use crate::run::{Activity, Hotspot, Outcome};
use crate::workspace::hints;

const POLICY: SearchPolicy = SearchPolicy {
    is_strict: false,
    needs_no_brute: true,
    skips_repeats: true,
    brute_time: Some(Duration::from_secs(1)),
};
const SHRINKING: Shrinking = Shrinking {
    time: Duration::from_secs(2),
    tries_other_seeds: false,
    may_guess: false,
    largest_edited: 64 << 10,
};
const TIME_FOR_SMALL: Duration = Duration::from_millis(800);
/// In each round, tiny inputs and mutants are each traced for this long.
const TIME_FOR_TRACING: Duration = Duration::from_millis(200);
const TIME_FOR_MIDDLING: Duration = Duration::from_secs(1);
const TIME_FOR_DIAGNOSIS: Duration = Duration::from_secs(1);
/// The largest inputs are made this many at a time. They run one by one, and then side by side in the debug build.
const BATCH: usize = 3;

#[derive(Clone)]
pub struct Options {
    /// After this long, no further input is started.
    pub duration: Duration,
    /// `largest_size` is the largest size, in place of the limit that the spec or the generator has.
    pub largest_size: Option<u64>,
    /// A brief probe measures no growth, names no slow line and offers nothing to check.
    pub is_brief: bool,
}

impl Options {
    pub const USUAL: Self = Self { duration: Duration::from_secs(15), largest_size: None, is_brief: false };
}

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Reported>,
    /// `doubts` are signs of a mistake that prove none, each in a line.
    pub doubts: Vec<String>,
    /// `offers` are inputs for the user to check by hand. The `offers_doubt` is that they may be illegal.
    pub offers: Vec<Offer>,
    pub offers_doubt: Option<Doubt>,
    pub growth: Option<Growth>,
    pub tally: Tally,
    /// `brute_cases` is the number of cases that the brute passed, if its answers were used.
    pub brute_cases: Option<usize>,
    /// `shapes` holds the shapes that passed at the largest size.
    pub shapes: Vec<String>,
    /// `shapes_left_out` is the number of shapes for which the time did not last.
    pub shapes_left_out: usize,
    /// `greatest` holds the greatest sizes that were tried, such as `n = 200000`.
    pub greatest: String,
    /// `unreached` holds the bounds of the spec that no input reached, such as `k = 1`.
    pub unreached: Vec<String>,
    /// `elapsed` is the time after the builds.
    pub elapsed: Duration,
}

/// `Reported` is a finding with what is known about it.
pub struct Reported {
    pub finding: Finding,
    pub shape: String,
    /// `sizes` describes the input, as in `n = 200000`.
    pub sizes: String,
    /// `diagnosis` is the crash that the debug build makes of it, where the normal build names no line.
    pub diagnosis: Option<Outcome>,
    pub hotspot: Option<Hotspot>,
    /// `script` is a short program that prints a large input.
    pub script: Option<PathBuf>,
    pub doubt: Option<Doubt>,
    /// This is `None` where the input could not be written.
    pub saved: Option<Saved>,
}

/// The inner error is why the solver cannot run. An interrupt or a later error keeps what has been found.
pub fn run(pipeline: Pipeline, subject: &Subject, options: &Options) -> Result<Result<Report, Fault>> {
    ensure!(subject.problem.can_generate(), hints::missing_generator(&subject.problem));
    ensure!(!subject.problem.lacks_interactor(), hints::missing_interactor(&subject.problem));
    let search = match Search::new(pipeline, subject, POLICY)? {
        Ok(search) => search,
        Err(fault) => return Ok(Err(fault)),
    };
    search.check_spec()?;
    let started = Instant::now();
    let largest_size = match (&search.inputs.spec, options.largest_size) {
        (Some(spec), chosen) => spec.scale().largest.min(chosen.unwrap_or(u64::MAX)),
        (None, Some(chosen)) => chosen,
        (None, None) => search.generator_limit(options.duration / 4)?,
    };
    if search.inputs.spec.as_ref().is_some_and(|spec| spec.has_guesses) {
        pipeline.events.warn(
            "input.spec has limits that are marked as guesses; \
             with the statement's, the inputs are as large as the hidden tests",
        );
    }
    let mut probe = Probe {
        search: &search,
        options,
        shapes: Shapes::new(&search.inputs, largest_size),
        deadline: started + options.duration,
        explorer: Explorer::new(&search, largest_size),
        report: Report::default(),
    };
    match probe.search() {
        Err(error) if probe.report.findings.is_empty() => return Err(error),
        Err(error) if !pipeline.cancel.is_set() => pipeline.events.warn(&format!("{error:#}")),
        _ => {}
    }
    Ok(Ok(Report { elapsed: started.elapsed(), ..probe.conclude()? }))
}

struct Probe<'a> {
    search: &'a Search<'a>,
    options: &'a Options,
    shapes: Shapes<'a>,
    deadline: Instant,
    explorer: Explorer<'a>,
    report: Report,
}

impl Probe<'_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    fn has_found(&self) -> bool {
        !self.report.findings.is_empty()
    }

    fn search(&mut self) -> Result<()> {
        let time_for_small = TIME_FOR_SMALL.min(self.options.duration / 6);
        let mut found = self.try_for(self.shapes.small(), time_for_small)?;
        if found.is_none() {
            found =
                self.explorer.try_small(time_for_small.div_duration_f64(TIME_FOR_SMALL), self.deadline)?;
        }
        // A fault on a small input leaves the question of time open, so the largest one still runs.
        let leaves_time_open = found.as_ref().is_none_or(|finding| is_fault(finding.verdict()));
        self.record(found);
        if !leaves_time_open {
            return Ok(());
        }
        let started = Instant::now();
        if let Some(full) = self.try_largest()?.filter(|_| !self.options.is_brief) {
            let stopped = self.report.findings.last().map(|last| &last.finding.observation.outcome);
            self.report.growth = self.growth(&full, stopped)?;
        }
        if let Some(brute) = self.search.brute.as_ref().filter(|_| !self.has_found()) {
            let in_reach = self.shapes.middling().take_while(|proposal| !brute.has_failed_by(proposal.size));
            self.record(self.try_for(in_reach, TIME_FOR_MIDDLING)?);
        }
        if self.has_found() { Ok(()) } else { self.explore(started.elapsed() / 2) }
    }

    /// Measures the growth towards `full`. The cause of a TLE takes seconds to find, so its verdict is told at once,
    /// and the build that will name its line is made meanwhile.
    fn growth(&self, full: &Candidate, stopped: Option<&Outcome>) -> Result<Option<Growth>> {
        let search = self.search;
        let pipeline = search.pipeline;
        let measure = || search.measure_growth(&self.shapes.least, full, stopped);
        if stopped.is_none_or(|outcome| outcome.verdict != Verdict::TimeLimit) {
            return measure();
        }
        let (shape, sizes) = search.describe(full);
        pipeline.events.note(&format!("TLE on {shape}, {sizes}; looking for its cause"));
        let build = || drop(pipeline.tracer(&search.prepared.request, search.solution, Profile::Sampled));
        pipeline.engine.pool.install(|| rayon::join(measure, build)).0
    }

    /// Goes through rounds of random inputs, until the time is used or a round brings no new one.
    fn explore(&mut self, mut time_on_large: Duration) -> Result<()> {
        let search = self.search;
        let has_offers = search.solver.keeps_output && search.tally().checked == 0 && !self.options.is_brief;
        let mut coverage = None;
        let mut time_on_small = Duration::ZERO;
        for round in 0.. {
            let tried = search.tally().inputs;
            let round_started = Instant::now();
            let mut found = self.explorer.try_small(1.0, self.deadline)?;
            let started = Instant::now();
            time_on_small += started - round_started;
            // One large input may take seconds, so these wait until the small ones have had as long.
            if found.is_none() && (time_on_large <= time_on_small || search.tally().inputs == tried) {
                found = self.explorer.try_large(self.deadline)?;
                time_on_large += started.elapsed();
            }
            if found.is_some() {
                self.record(found);
                return Ok(());
            }
            // The first round has found most of what there is, so only now is another build worth its time.
            if round == 0 && has_offers {
                coverage = Coverage::new(search)?;
            }
            if let Some(coverage) = &mut coverage {
                let novel = coverage.try_until(self.explorer.tiny(), Instant::now() + TIME_FOR_TRACING)?;
                self.explorer.add_parents(novel);
                let novel = coverage.try_until(self.explorer.mutants(), Instant::now() + TIME_FOR_TRACING)?;
                self.explorer.add_parents(novel);
            }
            if !self.has_time() || search.tally().inputs == tried {
                break;
            }
        }
        let disagreement = search.tally().signs.disagreement.clone();
        let offers = &mut self.report.offers;
        offers.extend(disagreement.map(|one| Offer {
            input: one.input,
            output: one.output,
            lines: Vec::new(),
        }));
        let others = coverage.map(|coverage| coverage.offers(MOST_OFFERED - offers.len()));
        offers.extend(others.unwrap_or_default());
        Ok(())
    }

    fn try_for(&self, proposals: impl Strategy, time: Duration) -> Result<Option<Finding>> {
        if !self.has_time() && self.search.tally().inputs > 0 {
            return Ok(None);
        }
        let deadline = self.deadline.min(Instant::now() + time);
        Ok(self.search.first_finding(proposals, Some(deadline))?.map(|(_, finding)| finding))
    }

    /// Returns the input whose growth is worth measuring: the one that broke a limit, or else the slowest.
    fn try_largest(&mut self) -> Result<Option<Candidate>> {
        let search = self.search;
        let engine = search.pipeline.engine;
        let mut proposals = self.shapes.largest.clone();
        proposals.truncate(if self.has_found() { 1 } else { usize::MAX });
        let mut slowest: Option<(Duration, Candidate)> = None;
        let mut seen = HashSet::new();
        self.report.shapes_left_out = proposals.len();
        for batch in proposals.chunks(BATCH) {
            let make = |proposal| search.make(proposal, Some(self.deadline));
            let made: Vec<_> = engine.pool.install(|| batch.par_iter().map(make).collect::<Result<_>>())?;
            let mut passed = Vec::new();
            for input in made {
                // One of the largest inputs runs however late it is.
                if !self.has_time() && (input.is_none() || !seen.is_empty()) {
                    continue;
                }
                self.report.shapes_left_out -= 1;
                let Some(input) = input.filter(|input| seen.insert(digest(&input.text))) else { continue };
                search.announce(&input);
                let observation = search.observe(&input, None)?;
                let verdict = observation.outcome.verdict;
                if verdict.is_failure() {
                    let broke_a_limit = [Verdict::TimeLimit, Verdict::MemoryLimit].contains(&verdict);
                    let full = broke_a_limit.then(|| input.clone());
                    self.record(Some(Finding { input, observation }));
                    return Ok(full);
                }
                self.count_largest(&input);
                passed.push((observation, input));
            }
            let unchecked = passed.iter().filter(|_| !self.has_found());
            self.record(first_hit(engine, unchecked, |(seen, input)| {
                let failure = search.look_closer(input, seen)?;
                Ok(failure.map(|observation| Finding { input: input.clone(), observation }))
            })?);
            if self.has_found() || !self.has_time() {
                return Ok(None);
            }
            // The first shape is the plainest, and gives way only to one that is clearly slower.
            let margin = search.solver.rules.limits.time / 20;
            for (seen, input) in passed {
                let cpu = seen.outcome.usage().cpu;
                if slowest.as_ref().is_none_or(|(most, _)| cpu > *most * 3 / 2 + margin) {
                    slowest = Some((cpu, input));
                }
            }
        }
        Ok(slowest.map(|(_, input)| input))
    }

    fn count_largest(&mut self, input: &Candidate) {
        let (shape, _) = self.search.describe(input);
        if !self.report.shapes.contains(&shape) {
            self.report.shapes.push(shape);
        }
    }

    /// Shrinks a fault, unless one is known already. A broken limit stays at its full size.
    fn record(&mut self, found: Option<Finding>) {
        let search = self.search;
        let Some(mut finding) = found.filter(|finding| !(is_fault(finding.verdict()) && self.has_found()))
        else {
            return;
        };
        let verdict = finding.verdict();
        let (shape, mut sizes) = search.describe(&finding.input);
        search
            .pipeline
            .events
            .busy(Activity::Shrinking { verdict, length: Size(finding.input.text.len() as u64) });
        if is_fault(verdict) {
            let length = finding.input.text.len();
            finding = search.shrink(finding, &SHRINKING).legal;
            if finding.input.text.len() < length {
                sizes = format!("shrunk from {sizes}");
            }
            if finding.observation.answer.is_none() {
                finding.observation.answer =
                    search.answer(&finding.input, search.pipeline.cancel).ok().flatten();
            }
        }
        let doubt = search.doubt_of(&finding);
        self.report.findings.push(Reported {
            finding,
            shape,
            sizes,
            diagnosis: None,
            hotspot: None,
            script: None,
            doubt,
            saved: None,
        });
    }

    fn conclude(mut self) -> Result<Report> {
        let search = self.search;
        let tally = search.tally().clone();
        if !self.has_found() && self.report.shapes.is_empty() {
            ensure!(
                self.report.shapes_left_out == 0,
                "the time ran out before an input of the largest size was made"
            );
            bail!(
                "no input of the largest size was legal; --max-size sets a lower one. Of the last, {}",
                tally.refusal
            );
        }
        search.warn_of_dropped();
        if self.has_found() {
            self.report.shapes_left_out = 0;
        }
        let forecast = self.report.growth.as_ref().and_then(|growth| growth.fit).map(|fit| fit.forecast);
        let is_time_out_foretold = forecast.is_some_and(|time| time > search.solver.rules.limits.time);
        for (Reported { finding, diagnosis, hotspot, script, doubt, saved, .. }, number) in
            self.report.findings.iter_mut().zip(1..)
        {
            // A bad index or an overflow can end in any verdict.
            let is_explained = finding.observation.is_of_debug_build
                || finding.observation.is_contradiction()
                || finding.observation.outcome.location.is_some()
                || (is_time_out_foretold && finding.verdict() == Verdict::TimeLimit);
            if !is_explained {
                let cancel = search.pipeline.cancel.within(TIME_FOR_DIAGNOSIS);
                let seen = search.in_debug_build(&finding.input, &cancel).ok().flatten();
                *diagnosis = seen.map(|seen| seen.outcome).filter(|outcome| outcome.verdict.is_failure());
            }
            if finding.verdict() == Verdict::TimeLimit && diagnosis.is_none() && !self.options.is_brief {
                let input = search.pipeline.engine.scratch_file(&finding.input.text)?;
                let request = &search.prepared.request;
                *hotspot = search.pipeline.hotspot(request, search.solution, &input.file).ok().flatten();
            }
            *script = search.write_script(&format!("probe-{number}"), finding);
            let warn = |error: &anyhow::Error| search.pipeline.events.warn(&format!("{error:#}"));
            let kept = match doubt {
                Some(_) => search.set_aside(&format!("probe-{number}"), finding),
                None => search.save("probe/", finding),
            };
            *saved = kept.inspect_err(warn).ok();
        }
        let verdicts: Vec<Verdict> = self.report.findings.iter().map(|one| one.finding.verdict()).collect();
        if verdicts == [Verdict::TimeLimit] && search.solution == "main" {
            search.pipeline.keep_as_predecessor(search.problem, &search.solver.program);
        }
        let doubts = if verdicts.is_empty() { search.doubts(self.options.is_brief) } else { Vec::new() };
        let brute_cases = search.brute.as_ref().map(|brute| brute.checked.cases_passed);
        let (greatest, unreached) = match &search.inputs.spec {
            Some(spec) => (spec.describe_reach(&tally.reach), spec.unreached(&tally.reach)),
            None => (format!("size {}", tally.largest_size), Vec::new()),
        };
        Ok(Report {
            doubts,
            offers_doubt: search.doubt_of_spec(),
            tally,
            brute_cases,
            greatest,
            unreached,
            ..self.report
        })
    }
}

/// Tells whether a verdict is about what the solver does, and not about how much it takes.
fn is_fault(verdict: Verdict) -> bool {
    [Verdict::WrongAnswer, Verdict::RuntimeError].contains(&verdict)
}
