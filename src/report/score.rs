//! Shows scores: a line for each subtask, a table of solutions by subtasks, and a heuristic contest's figures.

use anstyle::Style;
use judge_base::text::{counted, number, visible};
use judge_engine::run::{Grade, Group, Ranking, Results, Row};

use super::Table;
use super::terminal::{BOLD, DIM, GREEN, PLAIN, RED, YELLOW, badge, paint, without_colours};

const MOST_LOSSES: usize = 5;
const INDENT: &str = "    ";

/// Returns a text such as `20/100`. What the cases that ran leave open is a question mark.
fn points(group: &Group, grade: Option<Grade>) -> String {
    let of = group.full.map(|full| format!("/{}", number(full))).unwrap_or_default();
    let colour = match grade {
        None => DIM,
        Some(grade) if group.is_full(grade.score) && !grade.verdict.is_failure() => GREEN,
        Some(Grade { score: 0.0, .. }) => RED,
        Some(_) => group.full.map_or(PLAIN, |_| YELLOW),
    };
    paint(colour, grade.map_or("?".to_owned(), |grade| number(grade.score)) + &of)
}

/// Returns a text such as `20/100 points`, with no colours.
pub fn total(row: Row) -> Option<String> {
    let text = points(row.suite.groups.as_ref()?, row.scorecard()?.total);
    Some(format!("{} points", without_colours(&text)))
}

pub fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// Returns what stands below a solution's line.
pub fn lines(results: &Results, row: Row) -> Table {
    let mut table = Table::default();
    let card = row.scorecard().filter(|_| row.solution.program.is_ok());
    let skipped = row.skipped();
    for (group, grade) in card.iter().flat_map(|card| card.listed()) {
        let cause = grade.and_then(|grade| grade.cause).and_then(|case| {
            Some(format!(
                "{} on {}",
                badge(row.outcomes[case].as_ref()?.verdict),
                visible(&row.suite.cases[case].name)
            ))
        });
        let count = group.cases().iter().filter(|case| skipped.binary_search(case).is_ok()).count();
        let skipped = (count > 0).then(|| paint(DIM, format!("{count} skipped")));
        let remark = Vec::from_iter(cause.into_iter().chain(skipped)).join(", ");
        table.0.push(vec![INDENT.into(), visible(&group.name), points(group, grade), remark]);
    }
    if let Some(ranking) = results.ranking(row) {
        let mut line = |head: &str, text: String| table.0.push(vec![INDENT.into(), paint(DIM, head), text]);
        line("total", paint(BOLD, number(ranking.total)));
        line("relative", relative(&ranking, " of the best"));
        change(&ranking).into_iter().for_each(|change| line("since last", change));
        for (place, loss) in losses(row, &ranking).lines().enumerate() {
            line(if place == 0 { "lost most" } else { "" }, loss.into());
        }
    }
    table
}

fn relative(ranking: &Ranking, unit: &str) -> String {
    let new = (ranking.new_bests > 0)
        .then(|| paint(GREEN, format!(", {}", counted(ranking.new_bests, "new best"))));
    paint(BOLD, percent(ranking.relative)) + unit + &new.unwrap_or_default()
}

fn change(ranking: &Ranking) -> Option<String> {
    let change = ranking.change.as_ref()?;
    if change.better + change.worse == 0 {
        return Some("the same".into());
    }
    let signed = |value: f64, text: String| if value < 0.0 { text } else { format!("+{text}") };
    let colour: Style = if change.relative < 0.0 { RED } else { GREEN };
    let total = signed(change.total, number(change.total));
    let relative = signed(change.relative, percent(change.relative));
    Some(format!(
        "{}: {} better, {} worse",
        paint(colour, format!("{total} ({relative})")),
        change.better,
        change.worse
    ))
}

fn losses(row: Row, ranking: &Ranking) -> String {
    let rows = ranking.losses.iter().take(MOST_LOSSES).map(|loss| {
        let last = loss.last.map(|last| format!("last {}", number(last))).unwrap_or_default();
        let name = visible(&row.suite.cases[loss.case].name);
        let best = format!("best {}", number(loss.best));
        vec![name, percent(loss.relative), number(loss.score), paint(DIM, best), paint(DIM, last)]
    });
    Table(rows.collect()).render()
}

/// Returns a table with a row for each solution.
pub(super) fn table(results: &Results) -> String {
    let mut table = Table::default();
    for row in results.rows() {
        let cells: Vec<(String, String)> = match (row.scorecard(), results.ranking(row)) {
            (Some(card), _) => {
                let short =
                    |group: &Group| visible(group.name.strip_prefix("secret/").unwrap_or(&group.name));
                let groups = card.listed().map(|(group, grade)| (short(group), points(group, grade)));
                groups
                    .chain(row.suite.groups.iter().map(|all| ("total".into(), points(all, card.total))))
                    .collect()
            }
            (None, Some(ranking)) => vec![
                ("total".into(), number(ranking.total)),
                ("relative".into(), relative(&ranking, "")),
                ("since last".into(), change(&ranking).unwrap_or_default()),
            ],
            (None, None) => continue,
        };
        let (heads, cells): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
        if table.0.is_empty() {
            table.0.push(
                ["scores".into()].into_iter().chain(heads).map(|head: String| paint(BOLD, head)).collect(),
            );
        }
        table.0.push([format!("  {}", visible(&row.solution.name))].into_iter().chain(cells).collect());
    }
    if table.0.is_empty() { String::new() } else { table.render_in_parts() + "\n" }
}
