//! The sites with an interface for scripts have this in common: the judge sends once, and then follows the verdict.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use judge_base::cancel::Cancel;
use judge_base::limits::Time;

use super::Details;
use super::body::Body;
use super::http::{Client, Reply};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
const MOST_FAILURES_IN_A_ROW: u32 = 5;

/// `Remote` is a logged-in session, with one submission ready to send.
pub trait Remote: Send + Sync {
    /// Returns the problem and the language as the site knows them, as (label, value).
    fn details(&self) -> Details;
    /// Returns the page that lists the user's submissions.
    fn history(&self) -> String;
    fn send(&self) -> Result<Receipt>;
    fn status(&self, receipt: &Receipt, timeout: Duration) -> Result<Status>;
}

#[derive(Clone)]
pub struct Receipt {
    pub id: String,
    pub page: String,
}

pub enum Status {
    Pending(String),
    Judged(Judgement),
}

pub struct Judgement {
    pub kind: JudgementType,
    pub text: String,
    /// `feedback` is what the site's compiler said.
    pub feedback: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum JudgementType {
    Accepted,
    Rejected,
    /// The site failed, or its reply leaves open whether the solver passed.
    JudgeError,
}

/// Posts a submission. Short of a clear refusal, the site may have it, so an error says where to look.
pub fn post_once(client: &Client, url: &str, body: Body, history: &str) -> Result<Reply> {
    let not_sent = |error: anyhow::Error| error.context("nothing was submitted");
    match client.post(url, body) {
        Ok(reply) if (400..500).contains(&reply.status) => client.success(reply).map_err(not_sent),
        Ok(reply) => client.success(reply).map_err(|error| maybe_sent(&error, history)),
        Err(failure) if failure.may_have_arrived => Err(maybe_sent(&failure.error, history)),
        Err(failure) => Err(not_sent(failure.error)),
    }
}

/// Returns an error after which the site may or may not have the submission.
pub fn maybe_sent(error: &anyhow::Error, history: &str) -> anyhow::Error {
    anyhow!("{error:#}\nThe submission may have arrived. Look at {history} before you send it again.")
}

/// `Follower` follows a submission that has arrived. Asking for its status is harmless, so a failed request is
/// repeated.
pub struct Follower {
    remote: Arc<dyn Remote>,
    receipt: Receipt,
    wait: Duration,
    started: Instant,
    /// `pause` is the pause before the next request. There is none before the first.
    pause: Option<Duration>,
}

impl Follower {
    /// The follower gives up after `wait`.
    pub fn new(remote: Arc<dyn Remote>, receipt: Receipt, wait: Duration) -> Self {
        Self { remote, receipt, wait, started: Instant::now(), pause: None }
    }

    pub fn next_status(&mut self, cancel: &Cancel) -> Result<Status> {
        let mut trouble = String::new();
        for failures in 0..MOST_FAILURES_IN_A_ROW {
            if let Some(pause) = self.pause {
                if self.time_left().is_zero() {
                    return Err(self.give_up(format!("no verdict after {}{trouble}", Time(self.wait))));
                }
                let pause = (pause * (1 + failures)).min(self.time_left());
                cancel.wait_for(move || std::thread::sleep(pause))?;
            }
            self.pause = Some(self.pause.map_or(FIRST_PAUSE, |pause| (pause * 5 / 4).min(LONGEST_PAUSE)));
            let remote = self.remote.clone();
            let receipt = self.receipt.clone();
            let timeout = self.time_left().max(LONGEST_PAUSE);
            match cancel.wait_for(move || remote.status(&receipt, timeout))? {
                Ok(status) => return Ok(status),
                Err(error) => trouble = format!(": {error:#}"),
            }
        }
        Err(self.give_up(format!("cannot get the verdict{trouble}")))
    }

    fn time_left(&self) -> Duration {
        self.wait.saturating_sub(self.started.elapsed())
    }

    fn give_up(&self, why: String) -> anyhow::Error {
        anyhow!("{why}\nThe submission has arrived; its verdict will be at {}", self.receipt.page)
    }
}
