//! A live line on stderr, where that is a terminal. It vanishes when dropped.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::Verbosity;
use crate::text;

pub struct Progress {
    bar: Option<ProgressBar>,
    failures: usize,
}

impl Progress {
    pub fn spinner(message: &str, verbosity: Verbosity) -> Self {
        let progress = Self::start("{spinner} {wide_msg} {elapsed}", 0, verbosity);
        progress.say(|| message.to_owned());
        progress
    }

    pub fn bar(total: usize, verbosity: Verbosity) -> Self {
        Self::start("{spinner} {bar:24} {pos}/{len}  {wide_msg}", total, verbosity)
    }

    fn start(template: &str, total: usize, verbosity: Verbosity) -> Self {
        let is_wanted = verbosity > Verbosity::Quiet && io::stderr().is_terminal();
        let bar = ProgressStyle::with_template(template).ok().filter(|_| is_wanted).map(|style| {
            let bar = ProgressBar::new(total as u64).with_style(style.progress_chars("━╸─"));
            bar.enable_steady_tick(Duration::from_millis(80));
            bar
        });
        Self { bar, failures: 0 }
    }

    pub fn say(&self, message: impl FnOnce() -> String) {
        if let Some(bar) = &self.bar {
            bar.set_message(text::visible(message()));
        }
    }

    pub(super) fn advance(&mut self, problem: &str, failed: bool) {
        self.failures += usize::from(failed);
        self.say(|| match self.failures {
            0 => problem.to_owned(),
            failures => format!("{problem}, {failures} failed so far"),
        });
        self.bar.iter().for_each(|bar| bar.inc(1));
    }

    /// Takes the line away while `print` writes.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
