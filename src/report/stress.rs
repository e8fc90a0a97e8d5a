//! What a stress test found.

use judge_base::files;
use judge_base::limits::{Size, Time};
use judge_base::text::{counted, visible};
use judge_engine::search::Tally;
use judge_engine::search::stress::{Found, Report, Start};
use judge_engine::workspace::hints;

use super::failure;
use super::probe::{answer_source, labelled};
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
    let Found { finding, saved, guess, .. } = found;
    let name = saved.as_ref().map_or("", |saved| &saved.name);
    let path = saved.as_ref().map(|saved| files::shown(&saved.input)).unwrap_or_default();
    let mut text =
        failure::render(&visible(format!("{problem}  {name}")), &finding.observation.outcome, &path);
    text += &answer_source(finding, brute_cases);
    text += commands;
    if let Some((guess, path)) = guess {
        let title = visible(format!("{problem}  a smaller input"));
        text += &format!("\n{}", failure::render(&title, &guess.observation.outcome, &files::shown(path)));
        let doubt =
            "this one is not saved as a case, since no input.spec and no validator says that it is legal";
        text += &labelled("note", &format!("{doubt}; {}", hints::draft(problem)));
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
