//! These are the subscribers to a run's events: the terminal, JSON, NDJSON and JUnit.

pub mod cases;
pub mod diff;
pub mod evidence;
pub mod failure;
mod human;
pub mod import;
mod json;
mod junit;
mod line;
pub mod list;
mod live;
mod margin;
mod matrix;
mod ndjson;
pub mod offers;
pub mod pager;
pub mod placed;
pub mod plot;
pub mod probe;
pub mod progress;
pub mod proof;
pub mod received;
pub mod remark;
pub mod score;
pub mod several_answers;
pub mod spec;
pub mod stress;
pub mod submit;
pub mod summary;
pub mod svg;
mod table;
pub mod terminal;

pub use live::Live;
pub use progress::Progress;
pub use remark::Remark;
pub use table::Table;

use std::io;
use std::time::{Duration, Instant};

use anyhow::Result;
use judge_engine::package::Plan;
use judge_engine::run::{Case, Event, Row};
use judge_engine::session::Job;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Ndjson,
    Junit,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

/// This function gives the command that runs one solution on one case again, or on all where there is no case.
pub type Rerun<'a> = &'a (dyn Fn(Row, Option<&Case>) -> String + Sync);

/// `Style` says how a run is shown.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub format: Format,
    pub verbosity: Verbosity,
    /// `side_by_side` asks for a matrix of solutions by cases, in place of a line for each solution.
    pub side_by_side: bool,
    /// `started` is when the user began to wait.
    pub started: Instant,
    pub rerun: Option<Rerun<'a>>,
    /// `accept` gives the command that takes an output as the answer. A case that has none is then shown briefly.
    pub accept: Option<Rerun<'a>>,
    /// `packages` is set where the suites are those of packages.
    pub packages: Option<&'a [Plan]>,
}

impl<'a> Style<'a> {
    pub fn subscriber(self) -> Box<dyn Subscriber + 'a> {
        match self.format {
            Format::Human => Box::new(human::Human::new(self)),
            Format::Json => Box::new(move |event: &Event, _: &Progress| json::print(event, self.packages)),
            Format::Ndjson => Box::new(move |event: &Event, progress: &Progress| {
                ndjson::print(event, self.packages, progress)
            }),
            Format::Junit => Box::new(|event: &Event, _: &Progress| junit::print(event)),
        }
    }
}

pub trait Subscriber {
    /// What it prints before `Finished` goes through `progress.suspend`.
    fn on_event(&mut self, event: &Event, progress: &Progress) -> io::Result<()>;
}

impl<F: FnMut(&Event, &Progress) -> io::Result<()>> Subscriber for F {
    fn on_event(&mut self, event: &Event, progress: &Progress) -> io::Result<()> {
        self(event, progress)
    }
}

/// Waits for `job`, showing its progress on stderr and passing its events to `subscribers`.
pub fn follow<T>(job: Job<T>, verbosity: Verbosity, subscribers: &mut [&mut dyn Subscriber]) -> Result<T> {
    let mut progress = Progress::new(verbosity);
    let mut written = Ok(());
    loop {
        // Waking for every event would take a core from the cases thousands of times a second.
        let report = job.wait(Duration::from_millis(5));
        for event in job.events.try_iter() {
            progress.on_event(&event);
            written = written
                .and_then(|()| subscribers.iter_mut().try_for_each(|one| one.on_event(&event, &progress)));
        }
        if let Some(report) = report {
            let report = report?;
            written?;
            return Ok(report);
        }
    }
}

/// Waits for `job`, showing only its progress, notes and warnings.
pub fn with_progress<T>(job: Job<T>) -> Result<T> {
    follow(job, Verbosity::Normal, &mut [])
}
