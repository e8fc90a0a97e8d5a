//! `--format ndjson` prints a JSON object for each event, as it happens. Fields may join, and none may change.

use std::io;

use judge_base::text::{visible, visible_lines};
use judge_base::verdict::Verdict;
use judge_engine::check::Excerpt;
use judge_engine::package::Plan;
use judge_engine::run::{Event, Evidence, Standing};
use judge_process::Side;
use serde::Serialize;

use super::Progress;
use super::json::{CaseResult, Totals, print_line};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Line<'a> {
    Started {
        version: u32,
        problems: &'a [String],
    },
    Built {
        problem: &'a str,
        program: &'a str,
        ok: bool,
        message: Option<String>,
    },
    Result {
        #[serde(flatten)]
        result: CaseResult<'a>,
        #[serde(flatten)]
        details: Option<Box<Details>>,
    },
    Finished {
        ok: bool,
        #[serde(flatten)]
        totals: Totals<'a>,
    },
}

#[derive(Serialize)]
struct Details {
    input: Option<Text>,
    expected: Option<Text>,
    output: Option<Text>,
    difference: Option<Difference>,
    conversation: Option<Vec<Message>>,
    stderr: String,
}

/// `Text` is a part of a file or an output.
#[derive(Serialize)]
struct Text {
    first_line: u64,
    text: String,
    /// `lines` counts the lines of the whole file or output.
    lines: u64,
    bytes: u64,
}

/// `Difference` holds the lines on which the two first differ.
#[derive(Serialize)]
struct Difference {
    expected_line: u64,
    output_line: u64,
}

#[derive(Serialize)]
struct Message {
    from: &'static str,
    text: String,
}

impl Text {
    fn of(excerpt: &Excerpt) -> Self {
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        let lines = excerpt.brief().iter().filter(|line| line.exists());
        let lines = lines
            .map(|line| format!("{}{}{}\n", cut(line.cut_before), visible(&line.bytes), cut(line.cut_after)));
        Self {
            first_line: excerpt.brief()[0].number,
            text: lines.collect(),
            lines: excerpt.line_count,
            bytes: excerpt.size,
        }
    }
}

impl Details {
    fn of(Evidence { input, difference, output, transcript, stderr, .. }: &Evidence) -> Self {
        let message = |(side, line): &(Side, Vec<u8>)| Message {
            from: if *side == Side::Solver { "solver" } else { "interactor" },
            text: visible(line.strip_suffix(b"\n").unwrap_or(line)),
        };
        let difference = difference.as_ref();
        Self {
            input: input.as_ref().map(Text::of),
            expected: difference.map(|one| Text::of(&one.expected)),
            output: difference.map(|one| &one.output).or(output.as_ref()).map(Text::of),
            difference: difference.map(|one| Difference {
                expected_line: one.expected.focus_line_number(),
                output_line: one.output.focus_line_number(),
            }),
            conversation: transcript
                .as_ref()
                .map(|transcript| transcript.lines.iter().map(message).collect()),
            stderr: visible_lines(stderr),
        }
    }
}

pub fn print(event: &Event, packages: Option<&[Plan]>, progress: &Progress) -> io::Result<()> {
    let line = match event {
        Event::Started { problems } => Line::Started { version: 1, problems },
        Event::Built { problem, program, build } => {
            let said = build.program.as_ref().err().map_or(&build.warnings, |fault| &fault.message);
            Line::Built {
                problem,
                program,
                ok: build.program.is_ok(),
                message: (!said.is_empty()).then(|| visible_lines(said)),
            }
        }
        Event::Result { suite, solution, case, outcome } => Line::Result {
            result: CaseResult::of(suite, *solution, *case, outcome),
            details: (outcome.evidence.as_deref().filter(|_| outcome.verdict != Verdict::Accepted))
                .map(|evidence| Details::of(evidence).into()),
        },
        Event::Finished(run) => {
            Line::Finished { ok: run.standing() == Standing::AsExpected, totals: Totals::of(run, packages) }
        }
        _ => return Ok(()),
    };
    progress.suspend(|| print_line(&line))
}
