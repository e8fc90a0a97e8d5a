//! The cph-submit browser extension, which polls this machine and fills in Codeforces' form itself.

use std::sync::mpsc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde_json::json;

use super::{Submission, remote};
use crate::bundle::web_address;
use crate::loopback;

const PORT: u16 = 27121;
/// It polls every three seconds.
const WAIT: Duration = Duration::from_secs(4);

pub enum Delivery {
    Taken,
    /// Certainly not sent, for this reason.
    Missed(String),
}

pub fn language_id(submission: &Submission) -> Result<u32> {
    let id = submission.language()?;
    id.parse().ok().with_context(|| format!("{} is `{id}`, and must be a number", submission.language_key()))
}

pub fn offer(submission: &Submission, url: &str) -> Result<Delivery> {
    let order = json!({
        "empty": false,
        "url": url,
        "problemName": problem_name(url),
        "sourceCode": submission.bundle.text,
        "languageId": language_id(submission)?,
    });
    // Whoever takes the order out of here decides its fate, so it cannot go two ways.
    let (sender, outcome) = mpsc::channel();
    let slot = Arc::new(Mutex::new(Some(order.to_string())));
    let take = move || slot.lock().ok().and_then(|mut order| order.take());
    let withdraw = take.clone();
    let port = submission.site.settings.port.unwrap_or(PORT);
    let served = loopback::serve(port, move |request, reply| {
        let is_poll = request.method == "GET"
            && request.path == "/getSubmit"
            && request.header("cph-submit") == Some("true");
        let _ = match is_poll.then(&take) {
            Some(Some(order)) => sender.send(reply.send(200, &order)).is_ok(),
            Some(None) => reply.send(200, r#"{"empty":true}"#).is_ok(),
            None => reply.send(404, "only cph-submit is served here").is_ok(),
        };
    });
    if let Err(error) = served {
        return Ok(Delivery::Missed(format!("cannot wait for cph-submit on port {port} ({error})")));
    }
    let sent = match outcome.recv_timeout(submission.site.settings.wait.map_or(WAIT, |wait| wait.0)) {
        Ok(sent) => sent,
        Err(_) if withdraw().is_some() => return Ok(Delivery::Missed("cph-submit is not polling".into())),
        Err(_) => outcome.recv()?,
    };
    sent.map_err(|_| {
        remote::unclear(&anyhow!("cph-submit dropped the connection"), "your submissions on the site")
    })?;
    Ok(Delivery::Taken)
}

/// `144C`: the contest's number and the problem's index.
fn problem_name(url: &str) -> String {
    let address = web_address(url).unwrap_or_default();
    let mut parts = address.path().rsplit('/').filter(|part| !part.is_empty());
    let index = parts.next().unwrap_or_default();
    let contest = parts.find(|part| part.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or_default();
    format!("{contest}{index}")
}
