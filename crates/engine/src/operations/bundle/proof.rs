//! Proves a bundle: that very file, built as its site would build it, runs on all the problem's cases. The quickest of
//! them also run in the debug build, since a bad index or a variable that is never set may pass by luck.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use judge_base::limits::Time;
use judge_base::verdict::Verdict;
use judge_bundle::Bundle;
use judge_toolchain::{Program, Source};
use rayon::prelude::*;

use super::Choice;
use super::build::{Builds, build};
use super::relocation::Relocation;
use crate::pipeline::{Pipeline, Request, Role};
use crate::run::{Case, Expectation, Outcome, Results, Row, Rules, Standing, StopWhen};
use crate::workspace::{Expected, Helper, cases};

/// The debug build runs at most this many cases, which took the normal build at most this long in all.
const MOST_IN_DEBUG_BUILD: usize = 40;
const TIME_OF_DEBUG_CASES: Duration = Duration::from_millis(300);
const MOST_WARNINGS: usize = 5;

pub struct Proof {
    results: Arc<Results>,
    /// `standard` is the standard or the edition that the bundle was built in.
    pub standard: Option<String>,
    /// `source` is the bundle as it was built.
    pub source: Source,
    /// `failure` is the first one, with the user's own files and lines in place of the bundle's.
    pub failure: Option<Failure>,
    /// `differences` say how the site, and so the proof, differs from `judge test`.
    pub differences: Vec<String>,
}

pub struct Failure {
    /// With no case, the bundle could not run.
    pub case: Option<Case>,
    pub outcome: Outcome,
    pub is_of_debug_build: bool,
}

impl Proof {
    pub fn row(&self) -> Option<Row<'_>> {
        self.results.rows().next()
    }
}

/// The bundle has to pass, unless `[expect]` gives its solution points: a part of the score is worth sending.
pub fn prove(pipeline: Pipeline, choice: &Choice, bundle: &Bundle, saved: &Path) -> Result<Proof> {
    let Choice { problem, solution, .. } = choice;
    let cases = cases::find(&problem.cases, &|oddity| pipeline.events.warn(oddity))?;
    let mut request = Request { cases, ..Request::new(problem, None, &Helper::JURY)? }.with_subtasks()?;
    if let Some(&Expected::Points(points)) = problem.settings.expect.get(solution) {
        request.expectations.insert(Role::bundle().name().into(), Expectation::to_score(points));
    }
    let Builds { on_site, mut normal, in_debug_build } = build(pipeline, bundle, saved, &request)?;
    let results = pipeline.run([normal.take_suite()], StopWhen::OneFails)?.remove(0);
    let language = pipeline.workspace.config.languages.named(&bundle.upload.language);
    let relocation = Relocation::new(bundle, &on_site.source);
    let mut failure = None;
    if let Some(row) = results.rows().next() {
        let warnings = language.map(|row_of_language| row_of_language.faults_among(&row.solution.warnings));
        for warning in warnings.into_iter().flatten().take(MOST_WARNINGS) {
            pipeline.events.warn(&relocation.of_text(&warning.replacen(" warning:", "", 1)));
        }
        failure = row.unexpected().next().map(|(case, outcome)| Failure {
            case: case.map(|index| row.suite.cases[index].clone()),
            outcome: outcome.clone(),
            is_of_debug_build: false,
        });
        match in_debug_build.map(|build| build.program(&Role::bundle())) {
            _ if failure.is_some() || row.standing() == Standing::Failed => {}
            Some(Ok(program)) => failure = failure_in_debug_build(pipeline, &program, row)?,
            Some(Err(fault)) => {
                pipeline.events.warn(&format!("the debug build fails, and ran no case:\n{fault}"))
            }
            None => {}
        }
        if failure.is_none() {
            warn_of_time(pipeline, row, request.rules.limits.time);
        }
    }
    failure.iter_mut().for_each(|failure| relocation.apply(&mut failure.outcome));
    let standard = on_site.source.on_site.as_ref().and_then(|options| options.standard.clone());
    Ok(Proof {
        results,
        standard: standard.or(language.and_then(|row| row.standard.clone())),
        failure,
        differences: bundle.differences(&on_site),
        source: on_site.source,
    })
}

/// Runs the quickest cases that `row` has passed. A crash counts, and so does another answer.
fn failure_in_debug_build(pipeline: Pipeline, program: &Program, row: Row) -> Result<Option<Failure>> {
    let passed =
        row.results().filter(|(_, outcome)| !outcome.verdict.is_failure() && outcome.usage.is_some());
    let mut timed: Vec<_> = passed.filter_map(|(case, outcome)| Some((outcome.usage().cpu, case?))).collect();
    timed.sort();
    let mut spent = Duration::ZERO;
    let in_time = timed.iter().take(MOST_IN_DEBUG_BUILD).enumerate().take_while(|(place, (time, _))| {
        spent += *time;
        *place == 0 || spent <= TIME_OF_DEBUG_CASES
    });
    let mut chosen: Vec<usize> = in_time.map(|(_, (_, case))| *case).collect();
    chosen.sort_unstable();
    let run = |&index: &usize| {
        let case = &row.suite.cases[index];
        let rules = Arc::new(Rules { limits: case.rules.limits.for_debug_build(), ..(*case.rules).clone() });
        let outcome = pipeline.engine.judge(program, &Case { rules, ..case.clone() }, pipeline.cancel)?;
        let counts = outcome.is_fault_of_debug_build() || outcome.verdict == Verdict::WrongAnswer;
        anyhow::Ok(counts.then(|| Failure { case: Some(case.clone()), outcome, is_of_debug_build: true }))
    };
    pipeline
        .engine
        .pool
        .install(|| chosen.par_iter().find_map_first(|index| run(index).transpose()))
        .transpose()
}

/// Sites differ too much for any factor to be promised.
fn warn_of_time(pipeline: Pipeline, row: Row, limit: Duration) {
    if let Some(slowest) = row.slowest().filter(|slowest| *slowest > limit / 2) {
        let (slowest, limit) = (Time(slowest), Time(limit));
        pipeline
            .events
            .warn(&format!("a case took {slowest}, over half of {limit}, and the site may be slower"));
    }
}
