//! Events are what the judge tells its subscribers. Sending never waits, so no subscriber can delay a case.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use judge_base::limits::Size;
use judge_base::verdict::Verdict;
use judge_process::Side;
use judge_remote::api::Receipt;
use judge_toolchain::Build;

use super::{Outcome, Results, Run, Suite};

pub enum Event {
    Started {
        problems: Vec<String>,
    },
    /// This many programs are about to be built.
    Building(usize),
    /// A build has ended. `program` is the name of a solution, or of a role.
    Built {
        problem: String,
        program: String,
        build: Build,
    },
    /// These suites are about to run.
    Running(Vec<Arc<Suite>>),
    /// A result is in. `solution` and `case` are indices into `suite`. With no case, the result is about the whole
    /// solution.
    Result {
        suite: Arc<Suite>,
        solution: usize,
        case: Option<usize>,
        outcome: Outcome,
    },
    /// A suite has all its results. Suites finish in their order.
    SuiteFinished(Arc<Results>),
    Finished(Arc<Run>),
    /// One side of an interaction has written these bytes.
    Message(Side, Vec<u8>),
    Busy(Activity),
    /// A site has taken the submission.
    Submitted(Receipt),
    Note(String),
    Warning(String),
}

/// Says what the judge is busy with, where that is neither building nor running a suite.
pub enum Activity {
    Generating {
        number: usize,
        count: usize,
    },
    /// A crash is being run again in a debug build.
    Diagnosing {
        problem: String,
        case: String,
    },
    /// A solver that was too slow is being run again, to find where its time goes.
    Sampling,
    FindingSubTest {
        case: String,
    },
    CheckingBrute,
    FindingLargestSize,
    Judging {
        case: String,
    },
    /// A search is trying an input. `sizes` are words such as `n = 200000`.
    Trying {
        number: usize,
        shape: String,
        sizes: String,
    },
    Shrinking {
        verdict: Verdict,
        length: Size,
    },
    MeasuringGrowth {
        name: String,
        size: u64,
    },
    CheckingPackage {
        problem: String,
    },
    Fetching,
    LoggingIn,
    /// A submission is being sent. `history` is the page that lists the user's submissions.
    Sending {
        history: String,
    },
    /// `status` is what the site says of the submission, if it has said anything.
    AwaitingVerdict {
        status: Option<String>,
    },
    AwaitingExtension,
}

/// Sends events to a job's subscribers. The default value has none, and drops all events.
#[derive(Default)]
pub struct Events(Option<Sender<Event>>);

impl Events {
    pub fn channel() -> (Self, Receiver<Event>) {
        let (sender, receiver) = mpsc::channel();
        (Self(Some(sender)), receiver)
    }

    pub fn send(&self, event: Event) {
        if let Some(sender) = &self.0 {
            let _ = sender.send(event);
        }
    }

    pub fn busy(&self, activity: Activity) {
        self.send(Event::Busy(activity));
    }

    pub fn note(&self, message: &str) {
        self.send(Event::Note(message.into()));
    }

    pub fn warn(&self, message: &str) {
        self.send(Event::Warning(message.into()));
    }
}
