//! What the sites with an interface for scripts have in common: send once, then follow the verdict.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::body::Body;
use super::http::{Client, Reply};
use crate::limits::Time;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
const MOST_FAILURES_IN_A_ROW: u32 = 5;

/// A logged-in session, with one submission ready to send.
pub trait Remote {
    /// The problem and the language as the site knows them, as (label, value).
    fn details(&self) -> Vec<(&'static str, String)>;
    /// The page that lists the user's submissions.
    fn history(&self) -> String;
    fn send(&self) -> Result<Receipt>;
    fn status(&self, receipt: &Receipt, timeout: Duration) -> Result<Status>;
}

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
    /// What the site's compiler said.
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

/// An error after which the site may or may not have the submission.
pub fn maybe_sent(error: &anyhow::Error, history: &str) -> anyhow::Error {
    anyhow!("{error:#}\nThe submission may have arrived. Look at {history} before you send it again.")
}

/// Asks for the verdict until it is there or `wait` is over. Asking again is harmless, so a failed request
/// is not the end.
pub fn follow(
    remote: &dyn Remote,
    receipt: &Receipt,
    wait: Duration,
    on_progress: &dyn Fn(&str),
) -> Result<Judgement> {
    let deadline = Instant::now() + wait;
    let time_left = || deadline.saturating_duration_since(Instant::now());
    let give_up =
        |why: String| anyhow!("{why}\nThe submission has arrived; its verdict will be at {}", receipt.page);
    let mut pause = FIRST_PAUSE;
    let mut failures = 0;
    loop {
        let mut trouble = String::new();
        match remote.status(receipt, time_left().max(LONGEST_PAUSE)) {
            Ok(Status::Judged(judgement)) => return Ok(judgement),
            Ok(Status::Pending(words)) => {
                failures = 0;
                on_progress(&words);
            }
            Err(error) => {
                failures += 1;
                trouble = format!(": {error:#}");
            }
        }
        if failures == MOST_FAILURES_IN_A_ROW {
            return Err(give_up(format!("cannot get the verdict{trouble}")));
        }
        if time_left().is_zero() {
            return Err(give_up(format!("no verdict after {}{trouble}", Time(wait))));
        }
        thread::sleep((pause * (1 + failures)).min(time_left()));
        pause = (pause * 5 / 4).min(LONGEST_PAUSE);
    }
}
