//! Shows what a stress test found.

use judge_base::files;
use judge_base::limits::{Size, Time};
use judge_base::text::{counted, visible};
use judge_engine::search::stress::{Found, Guess, Report, Start};
use judge_engine::search::{Saved, Tally};
use judge_engine::workspace::hints;

use super::failure;
use super::probe::{answer_source, doubt_lines, labelled};
use super::terminal::{GREEN, RED, paint};

pub fn passed(report: &Report, start: &Start) -> String {
    let Tally { inputs, checked, largest_size, .. } = report.tally;
    let what = match start {
        Start::Case(case) => {
            format!("case {} does not fail, so there is nothing to shrink", visible(&case.name))
        }
        Start::Random { seed, .. } => {
            let gap =
                if checked < inputs { format!(", {} not checked", inputs - checked) } else { String::new() };
            let runs = counted(inputs, "run");
            format!(
                "{runs} from seed {seed}, at sizes up to {largest_size}{gap}, in {}",
                Time(report.elapsed)
            )
        }
    };
    format!("{}: {what}\n", paint(GREEN.bold(), "passed"))
}

/// Shows the finding, also one that could not be saved. `commands` are lines that are safe to show already.
pub fn failed(found: &Found, problem: &str, brute_cases: Option<usize>, commands: &str) -> String {
    let Found { finding, doubt, saved, guess, .. } = found;
    let case = saved.as_ref().ok().and_then(Saved::case);
    let name = case.unwrap_or_default();
    let path = saved.as_ref().map(|saved| files::shown(saved.input())).unwrap_or_default();
    let mut text =
        failure::render(&visible(format!("{problem}  {name}")), &finding.observation.outcome, &path);
    text += &answer_source(finding, brute_cases);
    text.extend(doubt.as_ref().map(|doubt| doubt_lines(doubt, case.is_some())));
    text += commands;
    if let Some(Guess { finding, path, doubt }) = guess {
        let title = visible(format!("{problem}  a smaller input"));
        text += &format!("\n{}", failure::render(&title, &finding.observation.outcome, &files::shown(path)));
        let lack =
            "this one is not saved as a case, since no input.spec and no validator says that it is legal";
        text += &match doubt {
            Some(doubt) => doubt_lines(doubt, false),
            None => labelled("note", &format!("{lack}; {}", hints::draft(problem))),
        };
    }
    let run = found.run.map(|run| format!(" in run {run},")).unwrap_or_default();
    text += &format!(
        "\n{}: {}{run} on {}",
        paint(RED.bold(), "failed"),
        finding.verdict(),
        visible(&found.origin)
    );
    if finding.input.text.len() != found.first_length {
        let [from, to] = [found.first_length, finding.input.text.len()].map(|length| Size(length as u64));
        text += &format!(", shrunk from {from} to {to}");
    }
    text + "\n"
}
