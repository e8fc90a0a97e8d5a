//! Shows solutions side by side: a column for each, and a row for each case.

use std::cmp::Reverse;
use std::collections::HashMap;

use judge_base::limits::{Size, Time};
use judge_base::text::{counted, visible};
use judge_base::verdict::Verdict;
use judge_engine::run::{Outcome, Results, Row};

use super::line::against_expectation;
use super::terminal::{BOLD, DIM, PLAIN, badge, colour_of, pad, paint};
use super::{Table, Verbosity};

const MOST_ROWS: usize = 30;

pub fn render(results: &Results, verbosity: Verbosity) -> String {
    let rows: Vec<Row> = results.rows().collect();
    if rows.is_empty() {
        return String::new();
    }
    let across = |head: String, cell: &dyn Fn(Row) -> Option<String>| -> Vec<String> {
        std::iter::once(head).chain(rows.iter().map(|&row| cell(row).unwrap_or_default())).collect()
    };
    let mut table = Table::default();
    let title = paint(BOLD, visible(&results.suite.problem));
    // A package's submissions are `folder/name`, which takes less room as two lines.
    if rows.iter().any(|row| row.solution.name.contains('/')) {
        table.0.push(across(String::new(), &|row| {
            Some(paint(DIM, visible(row.solution.name.split_once('/')?.0)))
        }));
    }
    table.0.push(across(title, &|row| Some(paint(BOLD, visible(row.solution.name.rsplit('/').next()?)))));

    let shown = cases_to_show(&rows, results.suite.cases.len(), verbosity);
    let skipped: HashMap<_, _> = rows.iter().map(|row| (&row.solution.name, row.skipped())).collect();
    for &case in &shown {
        let accepted = rows
            .iter()
            .filter_map(|row| row.outcomes[case].as_ref())
            .filter(|one| one.verdict == Verdict::Accepted);
        let fastest = accepted.map(|outcome| outcome.usage().cpu).min();
        let cell = |outcome: &Outcome| {
            let code = pad(&paint(colour_of(outcome.verdict), outcome.verdict), 3);
            let style = if Some(outcome.usage().cpu) == fastest { BOLD } else { PLAIN };
            format!("{code} {}", paint(style, format!("{:>7}", Time(outcome.usage().cpu))))
        };
        let name = format!("  {}", visible(&results.suite.cases[case].name));
        let blank = |row: Row| if skipped[&row.solution.name].contains(&case) { "skipped" } else { "·" };
        table.0.push(across(name, &|row| {
            Some(row.outcomes[case].as_ref().map_or(paint(DIM, blank(row)), cell))
        }));
    }
    if let hidden @ 1.. = results.suite.cases.len() - shown.len() {
        table.0.push(vec![paint(DIM, format!("  … {} (-v)", counted(hidden, "quicker case")))]);
    }

    table.0.push(across(paint(DIM, "  slowest"), &|row| Some(format!("{:>11}", Time(row.slowest()?)))));
    table
        .0
        .push(across(paint(DIM, "  peak memory"), &|row| Some(format!("{:>11}", Size(row.peak_memory()?)))));
    table.0.push(across(paint(DIM, "  verdict"), &|row| {
        Some(format!("{} {}", badge(row.verdict()?), against_expectation(row).unwrap_or_default()))
    }));
    table.render_in_parts() + "\n"
}

/// Chooses among too many cases: first those where something breaks, and then the slowest.
fn cases_to_show(rows: &[Row], count: usize, verbosity: Verbosity) -> Vec<usize> {
    let mut cases: Vec<usize> = (0..count).collect();
    if verbosity < Verbosity::Verbose {
        cases.sort_by_cached_key(|&case| {
            let interest = |row: &Row| {
                let outcome = row.outcomes[case].as_ref()?;
                let is_unexpected = !row.solution.expectation.permits(Some(case), outcome.verdict);
                Some((is_unexpected, outcome.verdict != Verdict::Accepted, outcome.usage().cpu))
            };
            Reverse(rows.iter().filter_map(interest).max())
        });
        cases.truncate(MOST_ROWS);
        cases.sort_unstable();
    }
    cases
}
