//! Shows failures in full: the reason, the evidence, and how to run each again.

use judge_base::text::{self, counted, visible};
use judge_base::verdict::Verdict;
use judge_engine::run::{Case, Outcome, Row, Run, SubTest};

use super::diff::Gutter;
use super::line::label;
use super::terminal::{self, BOLD, CYAN, DIM, badge, heading, paint, width_of};
use super::{Remark, Rerun, evidence, remark, several_answers};

/// `ShownOutcome` is one outcome, with the place of its row in the run and of its case in the suite.
struct ShownOutcome<'a> {
    place: usize,
    row: Row<'a>,
    case: Option<usize>,
    outcome: &'a Outcome,
}

/// Shows at most `most` cases, spread over the solutions. Solutions that could not be run come first.
pub(super) fn first_few(run: &Run, most: usize, rerun: Option<Rerun>, accept: Option<Rerun>) -> String {
    let mut ranked = Vec::new();
    let mut blocks = Vec::new();
    for (place, row) in run.rows().enumerate() {
        let unchecked = row.results().filter(|(_, outcome)| outcome.verdict == Verdict::Unchecked);
        for (rank, (case, outcome)) in row.unexpected().take(most).chain(unchecked.take(most)).enumerate() {
            ranked.push((
                (outcome.verdict == Verdict::Unchecked, case.is_some(), rank),
                ShownOutcome { place, row, case, outcome },
            ));
        }
        let name = paint(BOLD, label(row.suite, row.solution));
        blocks.extend(row.broken_promise().map(|breach| format!("{name} is meant to {}\n", visible(breach))));
        let error = row.scorecard().and_then(|card| card.error);
        blocks
            .extend(error.map(|error| format!("{name} cannot be scored: {}\n", text::visible_lines(&error))));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut shown: Vec<ShownOutcome> = ranked.into_iter().map(|(_, failure)| failure).collect();
    // A broken library or checker gives many solutions the same message.
    shown.dedup_by(|a, b| a.case.is_none() && b.case.is_none() && a.outcome.message == b.outcome.message);
    shown.truncate(most);
    shown.sort_by_key(|failure| (failure.place, failure.case));

    for of_one_row in shown.chunk_by(|a, b| a.place == b.place) {
        for (index, failure) in of_one_row.iter().enumerate() {
            let brief = accept.and_then(|accept| in_brief(failure, accept));
            blocks.push(brief.unwrap_or_else(|| in_full(failure, run, index == 0, rerun)));
        }
    }
    let unexpected = run.rows().map(|row| row.unexpected().count()).sum::<usize>();
    if let more @ 1.. =
        unexpected - shown.iter().filter(|one| one.outcome.verdict != Verdict::Unchecked).count()
    {
        blocks.push(
            paint(DIM, format!("… and {} (-v lists every case)", counted(more, "more failure"))) + "\n",
        );
    }
    if blocks.is_empty() { String::new() } else { format!("\n{}\n", blocks.join("\n")) }
}

/// Shows a case that only lacks an answer in two lines. One with something on stderr is being debugged, and is not brief.
fn in_brief(&ShownOutcome { row, case, outcome, .. }: &ShownOutcome, accept: Rerun) -> Option<String> {
    let case = Some(&row.suite.cases[case?])
        .filter(|case| case.answer.is_none() && case.rules.jury.checker.is_none())?;
    let evidence = outcome.evidence.as_ref().filter(|evidence| evidence.stderr.is_empty())?;
    let output = evidence.output.as_ref().filter(|_| outcome.verdict == Verdict::Unchecked)?;
    let lines = output.lines.iter().filter(|line| line.exists()).map(|line| visible(&line.bytes));
    let printed = text::shortened(&Vec::from_iter(lines).join(" / "), 40);
    let extent = match output.line_count as usize {
        0 | 1 => String::new(),
        count => paint(DIM, format!("  ({}; -v shows them)", counted(count, "line"))),
    };
    let start =
        format!("{}  {}  printed `{printed}`{extent}\n", badge(outcome.verdict), title(row, Some(case)));
    Some(start + &command_hint("if that is right", &accept(row, Some(case))))
}

/// What holds for a whole solution is shown with the first of its failures.
fn in_full(
    &ShownOutcome { row, case, outcome, .. }: &ShownOutcome,
    run: &Run,
    is_first: bool,
    rerun: Option<Rerun>,
) -> String {
    let case = case.map(|index| &row.suite.cases[index]);
    let input = case.map(|case| judge_base::files::shown(&case.input)).unwrap_or_default();
    let names = (&row.suite.problem, &row.solution.name, case.map(|case| &case.name));
    let sub_test = run.sub_tests.iter().find(|one| (&one.problem, &one.solution, Some(&one.case)) == names);
    let mut block = render_with(&title(row, case), outcome, &input, sub_test);
    if let Some(diagnosis) =
        run.diagnoses.iter().find(|one| (&one.problem, &one.solution, Some(&one.case)) == names)
    {
        block += &in_debug_build(&diagnosis.outcome);
    }
    let slow_line = run.slow_lines.iter().find(|one| (&one.problem, &one.solution, Some(&one.case)) == names);
    block.extend(slow_line.map(|one| evidence::hotspot(&one.hotspot)));
    block += &remark::render(case.and_then(|case| answer_source(case, outcome)));
    if is_first {
        block += &warnings(row);
        block.extend(
            rerun
                .and(several_answers::hint(row, outcome))
                .map(|hint| format!("{}  {hint}\n", paint(BOLD, "hint"))),
        );
    }
    block.extend(rerun.map(|rerun| command_hint("rerun", &rerun(row, case))));
    block
}

pub fn answer_source(case: &Case, outcome: &Outcome) -> Option<Remark> {
    let source = case.answer_source.as_ref().filter(|_| outcome.verdict == Verdict::WrongAnswer)?;
    Some(Remark::new("answer", format!("printed by `{source}`, and not from the statement")))
}

pub(super) fn in_debug_build(outcome: &Outcome) -> String {
    format!("{}  {}\n", paint(BOLD, "debug build"), diagnosis(outcome))
        + &outcome.location.as_deref().map(evidence::source_line).unwrap_or_default()
}

/// Says what the debug build made of a failure.
pub fn diagnosis(outcome: &Outcome) -> String {
    match outcome.verdict {
        // That status is the sanitizer's, and the place has a line of its own.
        Verdict::RuntimeError => {
            let message =
                outcome.message.as_deref().unwrap_or_default().trim_start_matches("exit status 1: ");
            text::visible_lines(message.rsplit_once(", at ").map_or(message, |(reason, _)| reason))
        }
        Verdict::JudgeError => text::visible_lines(outcome.message.as_deref().unwrap_or_default()),
        verdict => format!("{verdict}, and no crash; is a variable uninitialised, or a `return` missing?"),
    }
}

fn warnings(row: Row) -> String {
    evidence::quoted("compiler warnings", &row.solution.warnings, &Gutter::fitting(None))
}

/// Shows, for `-v`, the stderr of up to `most` cases that passed, and the warnings that no failure will show.
pub(super) fn of_passes(run: &Run, most: usize) -> String {
    let mut blocks = Vec::new();
    for row in run.rows().filter(|row| row.unexpected().next().is_none() && !row.solution.warnings.is_empty())
    {
        blocks.push(heading(&label(row.suite, row.solution), "") + &warnings(row));
    }
    let passes = run.rows().flat_map(|row| row.results().map(move |(case, outcome)| (row, case, outcome)));
    for (row, case, outcome) in
        passes.filter(|(.., one)| one.verdict == Verdict::Accepted && one.evidence.is_some()).take(most)
    {
        blocks.push(render(&title(row, case.map(|index| &row.suite.cases[index])), outcome, ""));
    }
    blocks.iter().map(|block| format!("\n{block}")).collect()
}

fn title(row: Row, case: Option<&Case>) -> String {
    label(row.suite, row.solution) + &case.map_or(String::new(), |case| format!("  {}", visible(&case.name)))
}

pub fn command_hint(verb: &str, command: &str) -> String {
    format!("{}  {}\n", paint(BOLD, verb), paint(CYAN, visible(command)))
}

/// `title` and `input_name` are safe to show already.
pub fn render(title: &str, outcome: &Outcome, input_name: &str) -> String {
    render_with(title, outcome, input_name, None)
}

fn render_with(title: &str, outcome: &Outcome, input_name: &str, sub_test: Option<&SubTest>) -> String {
    let heading = format!("{} {}  {} ", paint(DIM, "──"), badge(outcome.verdict), paint(BOLD, title));
    let rule = paint(DIM, "─".repeat(terminal::width().min(80).saturating_sub(width_of(&heading))));
    let message = text::visible_lines(outcome.message.as_deref().unwrap_or_default());
    let mut block = format!("{heading}{rule}\n");
    block += &one_screen(&message);
    block.extend(outcome.location.as_deref().filter(|_| outcome.usage.is_some()).map(evidence::source_line));
    block.extend(outcome.evidence.as_ref().map(|shown| evidence::render(shown, input_name, sub_test)));
    block
}

/// Returns the start of `message`, and its first error wherever that stands, without scrolling off the screen.
fn one_screen(message: &str) -> String {
    let width = terminal::width();
    let mut rows_left = terminal::height().saturating_sub(8).clamp(8, 40);
    let mut lines = message.lines().map(|line| text::shortened(line, 4 * width) + "\n").peekable();
    let mut shown = String::new();
    while let Some(line) = lines.next_if(|_| rows_left > 0) {
        rows_left = rows_left.saturating_sub(width_of(&line).div_ceil(width).max(1));
        shown += &line;
    }
    if lines.peek().is_some() {
        let error = lines.find(|line| line.contains("error")).filter(|_| !shown.contains("error"));
        shown.extend(["…\n".to_owned()].into_iter().chain(error));
    }
    shown
}
