//! Shows a live line on stderr, where that is a terminal. It vanishes when dropped.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use judge_base::text;
use judge_engine::run::{Activity, Event, Suite};

use super::{Verbosity, terminal};

const SPINNER: &str = "{spinner} {wide_msg} {elapsed}";

pub struct Progress {
    is_wanted: bool,
    bar: Option<ProgressBar>,
    failures: usize,
}

impl Progress {
    pub(super) fn new(verbosity: Verbosity) -> Self {
        Self { is_wanted: verbosity > Verbosity::Quiet && io::stderr().is_terminal(), bar: None, failures: 0 }
    }

    pub(super) fn on_event(&mut self, event: &Event) {
        match event {
            Event::Building(..=1) => self.start("{spinner} building {elapsed}", 1),
            Event::Building(count) => self.start("{spinner} building {pos}/{len} {elapsed}", *count),
            Event::Built { .. } => self.bar.iter().for_each(|bar| bar.inc(1)),
            Event::Running(suites) => {
                let runs = |suite: &Suite| {
                    suite
                        .solutions
                        .iter()
                        .map(|one| one.program.as_ref().map_or(1, |_| suite.cases.len()))
                        .sum::<usize>()
                };
                self.start(
                    "{spinner} {bar:24} {pos}/{len}  {wide_msg}",
                    suites.iter().map(|suite| runs(suite)).sum(),
                );
            }
            Event::Result { suite, solution, case, outcome } => {
                self.failures +=
                    usize::from(!suite.solutions[*solution].expectation.permits(*case, outcome.verdict));
                self.say(|| match self.failures {
                    0 => suite.problem.clone(),
                    failures => format!("{}, {failures} failed so far", suite.problem),
                });
                self.bar.iter().for_each(|bar| bar.inc(1));
            }
            Event::Busy(activity) => {
                if self.bar.as_ref().is_none_or(|bar| bar.length() != Some(0)) {
                    self.start(SPINNER, 0);
                }
                self.say(|| describe(activity));
            }
            Event::Submitted(receipt) => {
                let line = text::visible(format!("submission {}: {}", receipt.id, receipt.page));
                self.suspend(|| terminal::eprint(&(line + "\n")));
            }
            Event::Note(message) => self.suspend(|| terminal::note(message)),
            Event::Warning(message) => self.suspend(|| terminal::warn(message)),
            Event::Finished(_) | Event::Message(..) => self.clear(),
            Event::Started { .. } | Event::SuiteFinished(_) => {}
        }
    }

    fn start(&mut self, template: &str, total: usize) {
        self.clear();
        self.bar = ProgressStyle::with_template(template).ok().filter(|_| self.is_wanted).map(|style| {
            let bar = ProgressBar::new(total as u64).with_style(style.progress_chars("━╸─"));
            bar.enable_steady_tick(Duration::from_millis(80));
            bar
        });
    }

    fn clear(&mut self) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }

    fn say(&self, message: impl FnOnce() -> String) {
        if let Some(bar) = &self.bar {
            bar.set_message(text::visible(message()));
        }
    }

    /// Takes the line away while `print` writes.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

pub fn describe(activity: &Activity) -> String {
    match activity {
        Activity::Generating { number, count } => format!("generating {number} of {count}"),
        Activity::Sampling => "finding where the time goes".into(),
        Activity::Diagnosing { problem, case } => format!("running {problem} {case} again in a debug build"),
        Activity::FindingSubTest { case } => format!("looking for the sub-test of {case} that fails"),
        Activity::CheckingBrute => "holding the brute against the cases".into(),
        Activity::FindingLargestSize => "looking for the generator's largest size".into(),
        Activity::Judging { case } => format!("judging {case}"),
        Activity::Trying { number, shape, sizes } => format!("input {number}: {shape}, {sizes}"),
        Activity::Shrinking { verdict, length } => format!("{verdict} on an input of {length}; shrinking it"),
        Activity::MeasuringGrowth { name, size } => format!("measuring growth, {name} = {size}"),
        Activity::CheckingPackage { problem } => format!("validating and timing {problem}"),
        Activity::Fetching => "fetching the page".into(),
        Activity::LoggingIn => "logging in".into(),
        Activity::Sending { history } => format!("sending; if you interrupt this, look at {history}"),
        Activity::AwaitingVerdict { status } => status.as_deref().unwrap_or("waiting").into(),
        Activity::AwaitingExtension => "waiting for cph-submit".into(),
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
