//! Shows what a stress test found.

use judge_base::files;
use judge_base::limits::{Size, Time};
use judge_base::text::{counted, visible};
use judge_engine::search::stress::{Found, Guess, Report, Start};
use judge_engine::search::{Saved, Tally};
use judge_engine::workspace::hints;

use super::probe::{answer_source, reasons_for};
use super::terminal::{GREEN, RED, paint};
use super::{Remark, failure, remark};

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
    let name = saved.as_ref().ok().and_then(Saved::case).unwrap_or_default();
    let path = saved.as_ref().map(|saved| files::shown(saved.input())).unwrap_or_default();
    let mut text =
        failure::render(&visible(format!("{problem}  {name}")), &finding.observation.outcome, &path);
    text += &remark::render(remarks(found, brute_cases));
    text += commands;
    if let Some(guess @ Guess { finding, path, .. }) = guess {
        let title = visible(format!("{problem}  a smaller input"));
        text += &format!("\n{}", failure::render(&title, &finding.observation.outcome, &files::shown(path)));
        text += &remark::render(why_unsaved(guess, problem));
    }
    format!("{text}\n{}\n", headline(found))
}

pub fn remarks(Found { finding, doubt, saved, .. }: &Found, brute_cases: Option<usize>) -> Vec<Remark> {
    let is_saved = saved.as_ref().ok().and_then(Saved::case).is_some();
    let doubts = doubt.iter().flat_map(|doubt| reasons_for(doubt, is_saved));
    answer_source(finding, brute_cases).into_iter().chain(doubts).collect()
}

pub fn why_unsaved(guess: &Guess, problem: &str) -> Vec<Remark> {
    let lack = "this one is not saved as a case, since no input.spec and no validator says that it is legal";
    match &guess.doubt {
        Some(doubt) => reasons_for(doubt, false),
        None => vec![Remark::new("note", format!("{lack}; {}", hints::draft(problem)))],
    }
}

pub fn headline(found: &Found) -> String {
    let finding = &found.finding;
    let run = found.run.map(|run| format!(" in run {run},")).unwrap_or_default();
    let mut text =
        format!("{}: {}{run} on {}", paint(RED.bold(), "failed"), finding.verdict(), visible(&found.origin));
    if finding.input.text.len() != found.first_length {
        let [from, to] = [found.first_length, finding.input.text.len()].map(|length| Size(length as u64));
        text += &format!(", shrunk from {from} to {to}");
    }
    text
}
