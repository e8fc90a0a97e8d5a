//! Prints `--format json`. These types are the promise: fields may join, and none may change.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use judge_base::text;
use judge_engine::check::Location;
use judge_engine::package::Plan;
use judge_engine::run::{
    Diagnosis, Event, Expectation, Outcome, Results, Row, Run, Standing, SubTest, Suite,
};
use serde::{Serialize, Serializer};

use super::summary::Tally;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(serialize_with = "results")]
    results: &'a Run,
    #[serde(flatten)]
    totals: Totals<'a>,
}

#[derive(Serialize)]
pub struct Totals<'a> {
    #[serde(serialize_with = "summary")]
    summary: Tally,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnoses: Vec<CaseResult<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    slow_lines: Vec<SlowLine<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sub_tests: Vec<FailingSubTest<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scores: Vec<Score<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    submissions: Option<Vec<SubmissionResult<'a>>>,
}

#[derive(Serialize)]
pub struct CaseResult<'a> {
    problem: &'a str,
    solution: &'a str,
    case: Option<&'a str>,
    verdict: &'static str,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<SourceLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<f64>,
}

/// A `Score` is that of one solution. What the cases that ran leave open is null.
#[derive(Serialize)]
struct Score<'a> {
    problem: &'a str,
    solution: &'a str,
    total: Option<f64>,
    groups: Vec<GroupScore>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relative: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<f64>,
}

#[derive(Serialize)]
struct GroupScore {
    name: String,
    points: Option<f64>,
    of: Option<f64>,
}

impl<'a> Score<'a> {
    fn of(results: &'a Results, row: Row<'a>) -> Option<Self> {
        let card = row.scorecard();
        let ranking = results.ranking(row);
        let total = match (&card, &ranking) {
            (Some(card), _) => card.total.map(|grade| grade.score),
            (None, ranking) => Some(ranking.as_ref()?.total),
        };
        let groups = card.iter().flat_map(|card| card.listed()).map(|(group, grade)| GroupScore {
            name: group.name.clone(),
            points: grade.map(|grade| grade.score),
            of: group.full,
        });
        Some(Self {
            problem: &row.suite.problem,
            solution: &row.solution.name,
            total,
            groups: groups.collect(),
            skipped: row.skipped().into_iter().map(|case| &*row.suite.cases[case].name).collect(),
            relative: ranking.as_ref().map(|ranking| ranking.relative),
            change: ranking.and_then(|ranking| Some(ranking.change?.total)),
        })
    }
}

#[derive(Serialize)]
struct FailingSubTest<'a> {
    problem: &'a str,
    solution: &'a str,
    case: &'a str,
    number: usize,
    line: u64,
    fails_alone: bool,
}

#[derive(Serialize)]
pub struct SourceLine {
    file: String,
    line: usize,
}

impl SourceLine {
    pub fn of(location: &Location) -> Self {
        Self { file: location.file.to_string_lossy().into(), line: location.line }
    }
}

#[derive(Serialize)]
struct SlowLine<'a> {
    problem: &'a str,
    solution: &'a str,
    case: &'a str,
    location: SourceLine,
}

/// `SubmissionResult` is one of a package's submissions, held against its promise.
#[derive(Serialize)]
struct SubmissionResult<'a> {
    problem: &'a str,
    name: &'a str,
    expected: Vec<&'static str>,
    verdict: Option<&'static str>,
    ok: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<&'a String>,
}

impl<'a> CaseResult<'a> {
    pub fn of(suite: &'a Suite, solution: usize, case: Option<usize>, outcome: &Outcome) -> Self {
        let best =
            suite.baseline.as_ref().zip(case).and_then(|(known, case)| known.best_with(case, outcome.score));
        let case = case.map(|index| &suite.cases[index]);
        let result =
            Self::new(&suite.problem, &suite.solutions[solution].name, case.map(|case| &*case.name), outcome);
        Self { group: case.and_then(|case| case.group()), best, ..result }
    }

    fn new(problem: &'a str, solution: &'a str, case: Option<&'a str>, outcome: &Outcome) -> Self {
        let usage = outcome.usage();
        Self {
            problem,
            solution,
            case,
            verdict: outcome.verdict.code(),
            cpu_ms: milliseconds(usage.cpu),
            wall_ms: milliseconds(usage.wall),
            memory_kib: usage.memory / 1024,
            message: outcome.message.as_deref().map(text::visible_lines),
            location: outcome.location.as_deref().map(SourceLine::of),
            group: None,
            score: outcome.score,
            best: None,
        }
    }
}

impl<'a> Totals<'a> {
    pub fn of(run: &'a Run, packages: Option<&'a [Plan]>) -> Self {
        let diagnosis =
            |one: &'a Diagnosis| CaseResult::new(&one.problem, &one.solution, Some(&one.case), &one.outcome);
        let of_packages = |plans: &'a [Plan]| {
            plans.iter().zip(&run.suites).flat_map(|(plan, results)| submissions(plan, results)).collect()
        };
        Self {
            summary: Tally::of(run),
            diagnoses: run.diagnoses.iter().map(diagnosis).collect(),
            slow_lines: Vec::from_iter(run.slow_lines.iter().map(|one| SlowLine {
                problem: &one.problem,
                solution: &one.solution,
                case: &one.case,
                location: SourceLine::of(&one.hotspot.location),
            })),
            sub_tests: run
                .sub_tests
                .iter()
                .map(|SubTest { problem, solution, case, number, input, fails_alone, .. }| FailingSubTest {
                    problem,
                    solution,
                    case,
                    number: *number,
                    line: input.focus_line_number(),
                    fails_alone: *fails_alone,
                })
                .collect(),
            scores: Vec::from_iter(
                run.suites
                    .iter()
                    .flat_map(|results| results.rows().filter_map(|row| Score::of(results, row))),
            ),
            submissions: packages.map(of_packages),
        }
    }
}

fn submissions<'a>(plan: &'a Plan, results: &'a Results) -> Vec<SubmissionResult<'a>> {
    let entry = |name: &'a str, expectation: &Expectation, verdict, ok| {
        let expected = expectation.verdicts().into_iter().filter(|_| !expectation.0.is_empty());
        SubmissionResult {
            problem: &results.suite.problem,
            name,
            expected: expected.map(|one| one.code()).collect(),
            verdict,
            ok,
            tool: plan.tools.get(name),
        }
    };
    let judged = results.rows().map(|row| {
        let verdict = row.verdict().map(|verdict| verdict.code());
        let is_ok = row.standing() == Standing::AsExpected;
        entry(&row.solution.name, &row.solution.expectation, verdict, Some(is_ok))
    });
    let mut all: Vec<_> = judged
        .chain(plan.skipped.iter().map(|(name, expectation)| entry(name, expectation, None, None)))
        .collect();
    all.sort_by(|a, b| text::natural_order(a.name, b.name));
    all
}

pub fn print(event: &Event, packages: Option<&[Plan]>) -> io::Result<()> {
    let Event::Finished(run) = event else { return Ok(()) };
    print_line(&Document { version: 1, results: run, totals: Totals::of(run, packages) })
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

pub fn print_line(value: &impl Serialize) -> io::Result<()> {
    let mut stdout = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    serde_json::to_writer(&mut stdout, value)?;
    stdout.write_all(b"\n")?;
    stdout.flush()
}

fn results<S: Serializer>(run: &&Run, serializer: S) -> Result<S::Ok, S::Error> {
    let rows =
        run.suites.iter().flat_map(|results| results.rows().enumerate().map(move |row| (results, row)));
    serializer.collect_seq(rows.flat_map(|(results, (solution, row))| {
        row.results().map(move |(case, outcome)| CaseResult {
            best: case.and_then(|case| results.best(case)),
            ..CaseResult::of(row.suite, solution, case, outcome)
        })
    }))
}

fn summary<S: Serializer>(tally: &Tally, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(tally.verdicts.iter().map(|(verdict, count)| (verdict.code(), count)))
}
