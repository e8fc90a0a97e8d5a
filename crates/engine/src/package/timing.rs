//! Derives the time limit that a package's submissions call for, and how much room it leaves.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use judge_base::limits::Limits;
use judge_base::verdict::Verdict;
use judge_process::Budget;

use super::metadata::Metadata;
use super::promises::Terms;
use crate::pipeline::Pipeline;
use crate::run::{Events, Expectation, Outcome, Results, Row, Solution, StopWhen, Suite};

/// A submission may take this long on a case while there is no limit yet.
pub const OPEN_LIMIT: Duration = Duration::from_secs(60);

pub type TermsByName<'a> = HashMap<&'a str, &'a Terms>;

/// Runs the submissions that bound the limit from below. Returns the limit, unless none of them ran,
/// and the outcomes, which hold under that limit too.
pub fn derive(
    pipeline: Pipeline,
    open: Arc<Suite>,
    terms: &TermsByName,
    metadata: &Metadata,
) -> Result<(Option<Duration>, Results)> {
    let bounding_cases = |solution: &Solution| terms[&*solution.name].lower_bound.iter().copied();
    let alone = |solution: &Solution| {
        // A submission stops where it breaks a promise, so that a slow one costs the open limit only once.
        let mut expectation = Expectation::to_pass();
        let is_permitted =
            |&verdict: &Verdict| verdict != Verdict::TimeLimit && solution.expectation.permits(None, verdict);
        expectation.0[0].permitted.extend(Verdict::FAILURES.into_iter().filter(is_permitted));
        let cases = bounding_cases(solution).map(|case| open.cases[case].clone()).collect();
        Suite {
            problem: open.problem.clone(),
            solutions: vec![Solution { expectation, ..solution.clone() }],
            cases,
            ..Suite::default()
        }
    };
    let runs = Pipeline { events: &Events::default(), ..pipeline }
        .run(open.solutions.iter().map(alone), StopWhen::Settled)?;

    let mut outcomes = Results::blank(open.clone()).outcomes;
    let mut timed = Vec::new();
    for (index, (solution, results)) in open.solutions.iter().zip(runs).enumerate() {
        for (case, outcome) in bounding_cases(solution).zip(results.outcomes.concat()) {
            let counts = |one: &&Outcome| ![Verdict::TimeLimit, Verdict::JudgeError].contains(&one.verdict);
            timed.extend(outcome.as_ref().filter(counts).map(|outcome| (outcome.usage().cpu, index, case)));
            outcomes[index][case] = outcome;
        }
    }
    // Other runs slow a run down, so each that would raise the limit is timed again alone.
    let limit_for = |slowest| rounded_limit(slowest, metadata.accepted_factor, metadata.resolution);
    timed.sort_unstable();
    let mut limit = timed.first().map(|_| limit_for(Duration::ZERO));
    while let Some((_, index, case)) = timed.pop().filter(|&(time, ..)| Some(limit_for(time)) > limit) {
        let Ok(program) = &open.solutions[index].program else { continue };
        let outcome = pipeline.engine.judge(program, &open.cases[case], pipeline.cancel)?;
        limit = limit.max(Some(limit_for(outcome.usage().cpu)));
        outcomes[index][case] = Some(outcome);
    }
    // The open limit was as generous with idleness, so a run that waited long has to be judged again.
    let patience = Budget::from(&Limits { time: limit.unwrap_or_default(), ..Limits::DEFAULT }).idle;
    for outcome in outcomes.iter_mut().flatten() {
        outcome.take_if(|one| {
            one.verdict != Verdict::TimeLimit && one.usage().wall.saturating_sub(one.usage().cpu) > patience
        });
    }
    Ok((limit, Results { suite: open, outcomes }))
}

fn rounded_limit(slowest: Duration, factor: f64, resolution: f64) -> Duration {
    Duration::from_secs_f64(
        (slowest.as_secs_f64() * factor.max(1.0) / resolution).ceil().max(1.0) * resolution,
    )
}

pub struct Timing {
    pub limit: Duration,
    /// The name of the flag or the file that the limit comes from.
    pub source: &'static str,
    pub accepted_factor: f64,
    pub too_slow_factor: f64,
    pub must_time_out: HashSet<String>,
}

/// The longest time of a submission, and its name.
pub type Mark<'a> = (Duration, &'a str);

impl Timing {
    pub fn slowest_accepted<'a>(&self, results: &'a Results) -> Option<Mark<'a>> {
        results.rows().filter(|row| row.solution.expectation.is_to_pass()).filter_map(mark).max()
    }

    pub fn fastest_too_slow<'a>(&self, results: &'a Results) -> Option<Mark<'a>> {
        let too_slow = results.rows().filter(|row| self.must_time_out.contains(&row.solution.name));
        // One that was stopped for idleness says nothing about speed.
        let is_busy =
            |row: &Row| row.verdict() != Some(Verdict::TimeLimit) || row.slowest() > Some(self.limit);
        too_slow.filter(is_busy).filter_map(mark).min()
    }
}

fn mark(row: Row) -> Option<Mark> {
    Some((row.slowest()?, &row.solution.name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_process::Usage;

    #[test]
    fn a_limit_is_rounded_up_to_the_resolution() {
        for (slowest, factor, resolution, limit) in
            [(0, 2.0, 1.0, 1000), (501, 2.0, 1.0, 2000), (300, 5.0, 0.25, 1500), (900, 0.5, 0.5, 1000)]
        {
            assert_eq!(
                rounded_limit(Duration::from_millis(slowest), factor, resolution),
                Duration::from_millis(limit)
            );
        }
    }

    #[test]
    fn a_submission_that_was_stopped_for_idleness_sets_no_margin() {
        let limit = Duration::from_secs(2);
        let must_time_out = ["main".to_owned()].into();
        let timing = Timing { limit, source: "", accepted_factor: 2.0, too_slow_factor: 1.5, must_time_out };
        for (cpu, counts) in [(Duration::from_secs(3), true), (Duration::from_millis(5), false)] {
            let outcome = Outcome {
                usage: Some(Usage { cpu, ..Usage::default() }),
                ..Outcome::new(Verdict::TimeLimit)
            };
            let results = Results {
                suite: crate::run::tests::suite("p", 1, Verdict::TimeLimit).into(),
                outcomes: vec![vec![Some(outcome)]],
            };
            assert_eq!(timing.fastest_too_slow(&results), counts.then_some((cpu, "main")));
            assert_eq!(timing.slowest_accepted(&results), None);
        }
    }
}
