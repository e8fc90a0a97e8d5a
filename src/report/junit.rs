//! `--format junit` prints a test suite for each solution, and a test case for each case.

use std::io::{self, BufWriter, Write};

use judge_base::text::{visible, visible_lines};
use judge_base::verdict::Verdict;
use judge_engine::run::{self, Outcome, Row};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::line::label;
use super::{failure, terminal};

pub fn print(event: &run::Event) -> io::Result<()> {
    let run::Event::Finished(run) = event else { return Ok(()) };
    let mut xml = Writer::new_with_indent(BufWriter::new(io::stdout().lock()), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .with_attribute(("name", "judge"))
        .write_inner_content(|xml| run.rows().try_for_each(|row| suite(xml, row)))?;
    let mut stdout = xml.into_inner();
    stdout.write_all(b"\n")?;
    stdout.flush()
}

/// Returns the child element that marks a test case as other than passed.
fn mark(row: Row, case: Option<usize>, outcome: &Outcome) -> Option<&'static str> {
    match outcome.verdict {
        Verdict::JudgeError => Some("error"),
        Verdict::Unchecked => Some("skipped"),
        verdict => (!row.solution.expectation.permits(case, verdict)).then_some("failure"),
    }
}

fn suite(xml: &mut Writer<impl Write>, row: Row) -> io::Result<()> {
    let unscored = row.scorecard().and_then(|card| card.error);
    let broken = unscored.or(row.broken_promise().map(|breach| format!("meant to {breach}")));
    let name = label(row.suite, row.solution);
    let marked =
        |wanted| row.results().filter(|&(case, outcome)| mark(row, case, outcome) == Some(wanted)).count();
    let counts = [
        ("tests", row.results().count() + broken.iter().count()),
        ("failures", marked("failure") + broken.iter().count()),
        ("errors", marked("error")),
        ("skipped", marked("skipped")),
    ]
    .map(|(key, count)| (key, count.to_string()));
    let counts = counts.iter().map(|(key, count)| (*key, count.as_str()));
    xml.create_element("testsuite")
        .with_attribute(("name", name.as_str()))
        .with_attributes(counts)
        .write_inner_content(|xml| {
            for (case, outcome) in row.results() {
                let case_name = case.map_or("(build)", |index| &row.suite.cases[index].name);
                test_case(xml, &name, &visible(case_name), outcome, mark(row, case, outcome))?;
            }
            broken.map_or(Ok(()), |message| {
                let fault = Verdict::Accepted.because(message);
                test_case(xml, &name, "(expectation)", &Outcome::new(fault), Some("failure"))
            })
        })?;
    Ok(())
}

fn test_case(
    xml: &mut Writer<impl Write>,
    suite: &str,
    name: &str,
    outcome: &Outcome,
    mark: Option<&str>,
) -> io::Result<()> {
    let seconds = format!("{:.6}", outcome.usage().cpu.as_secs_f64());
    let element = xml.create_element("testcase").with_attributes([
        ("classname", suite),
        ("name", name),
        ("time", &seconds),
    ]);
    let Some(mark) = mark else { return element.write_empty().map(drop) };
    let message = visible_lines(outcome.message.as_deref().unwrap_or_default());
    let details = terminal::without_colours(&failure::render(name, outcome, ""));
    let attributes =
        [("type", outcome.verdict.code()), ("message", message.lines().next().unwrap_or_default())];
    element.write_inner_content(|xml| {
        xml.create_element(mark)
            .with_attributes(attributes)
            .write_text_content(BytesText::new(&details))
            .map(drop)
    })?;
    Ok(())
}
