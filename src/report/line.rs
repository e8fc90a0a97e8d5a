//! Shows one aligned line for a solution, and with `-v` one for each of its cases.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use judge_base::limits::{Size, Time};
use judge_base::text::{self, visible};
use judge_base::verdict::Verdict;
use judge_engine::run::{Row, Solution, Standing, Suite};

use super::Verbosity;
use super::terminal::{self, BOLD, DIM, GREEN, RED, YELLOW, badge, pad, paint, width_of};

const BAR_CELLS: usize = 10;
const WIDEST_NAME: usize = 40;

pub struct Columns {
    name: usize,
    count: usize,
}

/// Returns `maze`, or `maze/brute` for another solution than the main one.
pub fn label(suite: &Suite, solution: &Solution) -> String {
    match solution.name.as_str() {
        "main" => visible(&suite.problem),
        name => visible(format!("{}/{name}", suite.problem)),
    }
}

impl Columns {
    pub fn fitting(suites: &[Arc<Suite>], verbosity: Verbosity) -> Self {
        let labels =
            suites.iter().flat_map(|suite| suite.solutions.iter().map(|one| width_of(&label(suite, one))));
        let cases = suites.iter().filter(|_| verbosity == Verbosity::Verbose).flat_map(|suite| &suite.cases);
        let name = labels.chain(cases.map(|case| 2 + width_of(&visible(&case.name)))).max().unwrap_or(0);
        let most_cases = suites.iter().map(|suite| suite.cases.len()).max().unwrap_or(0);
        Self { name: name.min(WIDEST_NAME), count: 2 * most_cases.to_string().len() + 1 }
    }

    pub fn render(&self, row: Row, verbosity: Verbosity) -> String {
        let Some(verdict) = row.verdict() else { return String::new() };
        let name = paint(BOLD, label(row.suite, row.solution));
        let (Some(slowest), Some(memory), Some(first)) =
            (row.slowest(), row.peak_memory(), row.suite.cases.first())
        else {
            return self.line(verdict, &name, "", &remark(row));
        };
        let limit = first.rules.limits.time;
        let passed = row.results().filter(|(_, outcome)| outcome.verdict == Verdict::Accepted).count();
        let count = format!("{passed}/{}", row.suite.cases.len());
        let mut lines = self.line(
            verdict,
            &name,
            &count,
            &format!("{}  {}", gauges(slowest, limit, memory), remark(row)),
        );
        if verbosity == Verbosity::Verbose {
            let skipped = row.skipped();
            for (place, (case, outcome)) in row.suite.cases.iter().zip(row.outcomes).enumerate() {
                let name = format!("  {}", visible(&case.name));
                let Some(outcome) = outcome else {
                    let line = || {
                        paint(
                            DIM,
                            format!(
                                "{}  {}  {:3$}  skipped",
                                pad("", 3),
                                pad(&name, self.name),
                                "",
                                self.count
                            ),
                        )
                    };
                    lines.extend(skipped.binary_search(&place).map(|_| line() + "\n"));
                    continue;
                };
                let score = outcome.score.map(|score| format!("  score {}", text::number(score)));
                let usage =
                    gauges(outcome.usage().cpu, limit, outcome.usage().memory) + &score.unwrap_or_default();
                let room = terminal::width()
                    .saturating_sub(width_of(&self.line(outcome.verdict, &name, "", &usage)) + 3);
                let message = visible(
                    outcome.message.as_deref().and_then(|message| message.lines().next()).unwrap_or(""),
                );
                let message =
                    if message.is_empty() { message } else { paint(DIM, text::shortened(&message, room)) };
                lines += &self.line(outcome.verdict, &name, "", &format!("{usage}  {message}"));
            }
        }
        lines
    }

    fn line(&self, verdict: Verdict, name: &str, count: &str, rest: &str) -> String {
        // The long code would push every line of the table aside.
        let code =
            if verdict == Verdict::Unchecked { paint(terminal::CYAN.bold(), "?") } else { badge(verdict) };
        let line = format!(
            "{}  {}  {count:>width$}  {rest}",
            pad(&code, 3),
            pad(name, self.name),
            width = self.count
        );
        format!("{}\n", line.trim_end())
    }
}

/// Shows the time as a bar against the limit, then the figures.
fn gauges(time: Duration, limit: Duration, memory: u64) -> String {
    let share = time.as_secs_f64() / limit.as_secs_f64();
    let full = ((share * BAR_CELLS as f64).round() as usize).min(BAR_CELLS);
    let colour = match share {
        ..=0.5 => GREEN,
        ..=1.0 => YELLOW,
        _ => RED,
    };
    let bar = paint(colour, "━".repeat(full)) + &paint(DIM, "─".repeat(BAR_CELLS - full));
    format!("{bar} {:>7} {} {:>9}", Time(time), paint(DIM, format!("/ {:<6}", Time(limit))), Size(memory))
}

/// Says what went other than AC, and whether it was meant to.
fn remark(row: Row) -> String {
    let mut counts: BTreeMap<Verdict, usize> = BTreeMap::new();
    for (_, outcome) in
        row.results().filter(|(case, outcome)| case.is_some() && outcome.verdict != Verdict::Accepted)
    {
        *counts.entry(outcome.verdict).or_default() += 1;
    }
    let mut parts: Vec<String> = counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
    parts.extend(super::score::total(row));
    parts.extend(against_expectation(row));
    parts.join(", ")
}

/// Says whether a solution that is meant to fail did so.
pub fn against_expectation(row: Row) -> Option<String> {
    let meant = row.solution.expectation.verdicts();
    match row.standing() {
        Standing::Failed if row.solution.expectation.scores().next().is_some() => {
            Some(paint(RED, "not as expected"))
        }
        Standing::AsExpected if row.verdict()?.is_failure() => Some(paint(GREEN, "as expected")),
        Standing::Failed if !row.solution.expectation.is_to_pass() => {
            Some(paint(RED, format!("expected {}", either(&meant))))
        }
        _ => None,
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}
