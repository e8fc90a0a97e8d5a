//! Turns a package's folder into a suite for the engine.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use judge_base::files;
use judge_base::limits::Limits;
use judge_toolchain::{Program, Sandbox};

use super::data::{self, TestCase};
use super::grader::CustomGrader;
use super::groups::{self, Scoring};
use super::languages::Chooser;
use super::metadata::Metadata;
use super::programs::ProgramReader;
use super::promises::Terms;
use super::submissions::{self, ExampleSubmission};
use super::timing::{self, OPEN_LIMIT, Timing};
use super::{links, validators};
use crate::check::{Comparison, Protocol, Scale};
use crate::pipeline::{Pipeline, Request, Role};
use crate::run::{
    Activity, Case, Expectation, Extras, Jury, Results, Row, Rules, ScorePromise, Standing, Suite,
};
use crate::workspace::Helper;

pub struct Plan {
    /// The results start with the outcomes that finding the time limit has given already.
    pub results: Results,
    pub skipped: Vec<(String, Expectation)>,
    /// Each line names a case that the validators judge otherwise than the package says.
    pub flaws: Vec<String>,
    pub timing: Option<Timing>,
    /// The tool that builds or runs each submission, by the submission's name.
    pub tools: BTreeMap<String, String>,
    is_legacy: bool,
}

impl Plan {
    /// Reads and builds a package. A `time_limit` takes the place of the package's own.
    pub fn new(
        package: &Path,
        time_limit: Option<Duration>,
        is_confined: bool,
        pipeline: Pipeline,
    ) -> Result<Self> {
        let problem = files::name(package);
        let warn = |message: &str| pipeline.events.warn(&format!("{problem}: {message}"));
        links::check(package)?;
        let metadata = Metadata::read(package)?;
        let cases = data::read(package, &["sample", "secret"], &metadata, &warn)?;
        let submissions = submissions::find(package, &metadata, &cases, &warn)?;
        data::name_other_folders(package, &warn)?;
        let builder = &pipeline.workspace.builder();
        let reader = ProgramReader {
            package,
            metadata: &metadata,
            builder,
            pipeline,
            languages: Chooser::new(builder, pipeline),
        };
        let mut request = Request::named(&problem);
        request.sandbox =
            is_confined.then(|| Sandbox { root: package.into(), hidden: vec![package.into()] }.into());
        request.rules.limits.memory = metadata.memory;
        let mut scoring =
            groups::read(package, &metadata, &Vec::from_iter(cases.iter().map(|test| &*test.case.name)))?;

        let grader =
            scoring.as_ref().filter(|one| !one.custom.is_empty()).map(|_| validators::grader(&reader));
        let jury = [
            (Role::Helper(Helper::Checker), validators::of_output(&reader)?),
            (Role::Grader, grader.transpose()?),
        ];
        for (role, found) in jury {
            match found {
                Some(Ok(ready)) => ready.add_to(&mut request, role),
                Some(Err(reason)) => {
                    warn(&format!("skipped: {reason}"));
                    return Ok(Self::skipping(problem, submissions));
                }
                None => {}
            }
        }
        ensure!(!cases.is_empty(), "there are no cases in {}", files::shown(&package.join("data")));
        data::check_answers(&cases)?;

        let mut judged = timing::TermsByName::new();
        let mut skipped = Vec::new();
        let mut tools = BTreeMap::new();
        for ExampleSubmission { name, path, terms } in &submissions {
            check_score_promises(terms, scoring.as_ref()).context(name.clone())?;
            match reader.submission(path, terms)? {
                _ if terms.promises.is_empty() => {
                    warn(&format!("skipped {name}: its folder promises no verdict"))
                }
                Err(reason) => warn(&format!("skipped {name}: {reason}")),
                Ok(ready) => {
                    tools.insert(name.clone(), ready.tool.clone());
                    ready.add_to(&mut request, Role::Solution(name.clone()));
                    request.expectations.insert(name.clone(), terms.expectation());
                    judged.insert(name, terms);
                    continue;
                }
            }
            skipped.push((name.clone(), terms.expectation()));
        }
        let has_all = validators::add_of_input(&reader, &mut request, &warn)?;
        let prepared = pipeline.prepare(request)?;
        let built = |role: &Role, name| {
            let program = prepared.builds.get(role).map(|build| build.program.clone());
            program.transpose().map_err(|fault| fault.of_helper(name))
        };
        if let Some((scoring, grader)) = scoring.as_mut().zip(built(&Role::Grader, "grader")?) {
            CustomGrader::new(grader, pipeline).attach(&mut scoring.root, &scoring.custom);
        }
        let sought =
            judged.values().flat_map(|terms| &terms.promises).flat_map(|promise| promise.message.clone());
        let validator = built(&Role::Helper(Helper::Checker), "output validator")?;
        let common_rules = CommonRules { metadata: &metadata, validator, sought: sought.collect() };

        pipeline.events.busy(Activity::CheckingPackage { problem: problem.clone() });
        let mut outputs = data::read(package, &["invalid_output", "valid_output"], &metadata, &warn)?;
        if metadata.is_interactive && !std::mem::take(&mut outputs).is_empty() {
            warn("skipped data/invalid_output and data/valid_output: the problem is interactive");
        }
        let legal = Vec::from_iter(cases.iter().chain(&outputs));
        let mut flaws = validators::check_inputs(&reader, &prepared, has_all, &legal, &warn)?;
        flaws.extend(validators::check_outputs(pipeline, &common_rules.cases(&outputs, &[], None)?)?);

        let (groups, scales) = scoring.map(|scoring| (Arc::new(scoring.root), scoring.scales)).unzip();
        let suite_under = |time| {
            let cases = common_rules.cases(&cases, scales.as_deref().unwrap_or_default(), time)?;
            anyhow::Ok(Arc::new(Suite { cases, groups: groups.clone(), ..prepared.suite_on(Vec::new()) }))
        };
        let (results, limit, source) =
            match time_limit.map(|limit| (limit, "--time-limit")).or(metadata.time_limit) {
                Some((limit, source)) => (Results::blank(suite_under(Some(limit))?), limit, source),
                None => {
                    let (limit, open) = timing::derive(pipeline, suite_under(None)?, &judged, &metadata)?;
                    let limit = limit.map_or_else(|| no_limit(&open.suite), Ok)?;
                    (Results { suite: suite_under(Some(limit))?, ..open }, limit, "the submissions")
                }
            };
        if !results.suite.solutions.iter().any(|solution| solution.expectation.is_to_pass()) {
            warn("no accepted submission is judged");
        }
        let Metadata { accepted_factor, too_slow_factor, .. } = metadata;
        let must_time_out = judged
            .iter()
            .filter(|(_, terms)| terms.must_time_out)
            .map(|(name, _)| name.to_string())
            .collect();
        Ok(Self {
            results,
            skipped,
            flaws,
            timing: Some(Timing { limit, source, accepted_factor, too_slow_factor, must_time_out }),
            tools,
            is_legacy: metadata.is_legacy,
        })
    }

    fn skipping(problem: String, submissions: Vec<ExampleSubmission>) -> Self {
        let results = Results::blank(Suite { problem, ..Suite::default() }.into());
        let skipped = submissions.into_iter().map(|one| (one.name, one.terms.expectation())).collect();
        Self { results, skipped, flaws: Vec::new(), timing: None, tools: BTreeMap::new(), is_legacy: false }
    }

    /// Returns whether `row` breaks a legacy promise that verifyproblem, which asks only for the verdict in all, lets
    /// pass.
    pub fn passes_in_verifyproblem(&self, row: Row) -> bool {
        let first_failure =
            || row.results().map(|(_, outcome)| outcome.verdict).find(|verdict| verdict.is_failure());
        let overall = row.scorecard().map_or_else(first_failure, |card| Some(card.total?.verdict));
        self.is_legacy
            && row.standing() == Standing::Failed
            && overall.is_some_and(|verdict| row.solution.expectation.verdicts().contains(&verdict))
    }
}

/// Refuses a score that is promised of no group, since it would never be checked.
fn check_score_promises(terms: &Terms, scoring: Option<&Scoring>) -> Result<()> {
    for promise in terms.expectation().scores() {
        let root = &scoring.context("it is promised a score, and the problem is pass-fail")?.root;
        if let ScorePromise::Within { group: Some(name), .. } = promise {
            ensure!(
                root.find(name).is_some(),
                "it is promised a score in `{name}`, which is no scored group"
            );
        }
    }
    Ok(())
}

fn no_limit(suite: &Suite) -> Result<Duration> {
    let mut faults = suite
        .solutions
        .iter()
        .filter_map(|one| Some((&one.name, one.program.as_ref().err()?.message.as_ref()?)));
    let fault = faults.next().map(|(name, message)| format!("\n{name}: {message}")).unwrap_or_default();
    bail!(
        "it gives no time limit, and no accepted submission runs to derive one from; use --time-limit{fault}"
    )
}

/// The part of the rules that all of a package's cases share.
struct CommonRules<'a> {
    metadata: &'a Metadata,
    validator: Option<Program>,
    sought: Arc<[String]>,
}

impl CommonRules<'_> {
    /// Gives each case its rules. `scales` is empty where nothing is scored, and `time` is `None` while there is no
    /// limit yet.
    fn cases(&self, cases: &[TestCase], scales: &[Scale], time: Option<Duration>) -> Result<Vec<Case>> {
        let Self { metadata, validator, sought } = self;
        let limits = Limits {
            time: time.unwrap_or(OPEN_LIMIT),
            memory: metadata.memory,
            output: Some(metadata.output),
        };
        let case = |(index, test): (usize, &TestCase)| {
            let comparison = match validator {
                Some(_) => Comparison::default(),
                None => data::default_validator(&test.validator_flags, metadata)
                    .context(test.case.name.clone())?,
            };
            let jury = Jury {
                checker: validator.clone().filter(|_| !metadata.is_interactive),
                interactor: validator.clone().filter(|_| metadata.is_interactive),
                protocol: Protocol::Kattis,
                scale: scales.get(index).copied().unwrap_or(Scale::Ignored),
                passes: metadata.passes,
                sought: sought.clone(),
                limits: metadata.validation,
                args: test.validator_flags.clone(),
            };
            let rules = Rules {
                jury,
                extras: Extras { args: test.args.clone(), files: test.files.clone() },
                overtime: time.map_or(1.0, |_| metadata.too_slow_factor),
                verbatim: true,
                ..Rules::plain(limits, comparison)
            };
            Ok(Case::new(test.case.clone(), Arc::new(rules)))
        };
        cases.iter().enumerate().map(case).collect()
    }
}
