//! Serves the cph-submit browser extension, which polls this machine and fills in the site's form itself.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use judge_base::cancel::Cancel;
use judge_toolchain::sites::Url;
use serde::Serialize;

use super::{Submission, api};
use crate::loopback::{self, Incoming};

const PORT: u16 = 27121;
/// The extension polls every three seconds.
const WAIT: Duration = Duration::from_secs(4);

pub enum Delivery {
    Taken,
    /// The bundle was certainly not sent, for this reason.
    Missed(String),
}

/// `Order` is the reply to the extension's poll.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    empty: bool,
    pub url: String,
    /// `problem_name` is written like `144C`.
    problem_name: String,
    source_code: String,
    language_id: u32,
}

impl Order {
    pub fn new(submission: &Submission, url: &Url) -> Result<Self> {
        let site = &submission.site;
        let language = submission.language()?;
        let no_number = || format!("{} is `{language}`, and must be a number", submission.language_key());
        // The extension has no permission for the mirrors.
        let origin = if site.name == "codeforces" { "https://codeforces.com".into() } else { url.origin() };
        let name = site.identify(url).map(|id| id.contest.unwrap_or_default() + &id.index);
        Ok(Self {
            empty: false,
            url: origin + url.0.path().trim_end_matches('/'),
            problem_name: name.unwrap_or_default(),
            source_code: submission.upload.text.clone(),
            language_id: language.parse().ok().with_context(no_number)?,
        })
    }
}

/// Waits for the extension to poll, and gives it `order`.
pub fn deliver(submission: &Submission, order: &Order, cancel: &Cancel) -> Result<Delivery> {
    // Either a poll or the timeout empties the slot, so the order is never both sent and reported as missed.
    let (sender, outcome) = mpsc::channel();
    let slot = Arc::new(Mutex::new(Some(serde_json::to_string(order)?)));
    let take = move || slot.lock().ok().and_then(|mut order| order.take());
    let withdraw = take.clone();
    let port = submission.site.settings.port.unwrap_or(PORT);
    let served = loopback::serve(port, Incoming::is_from_extension, move |request, reply| {
        let is_poll = request.method == "GET"
            && request.path == "/getSubmit"
            && request.header("cph-submit") == Some("true");
        let _ = match is_poll.then(&take) {
            Some(Some(order)) => sender.send(reply.send(200, &order)).is_ok(),
            Some(None) => reply.send(200, r#"{"empty":true}"#).is_ok(),
            None => reply.send(404, "only cph-submit is served here").is_ok(),
        };
    });
    let _server = match served {
        Ok(server) => server,
        Err(error) => {
            return Ok(Delivery::Missed(format!("cannot wait for cph-submit on port {port} ({error})")));
        }
    };
    let waiting = cancel.within(submission.site.settings.wait.map_or(WAIT, |wait| wait.0));
    let sent = loop {
        if let Ok(sent) = outcome.recv_timeout(Duration::from_millis(20)) {
            break sent;
        }
        if waiting.is_set() && withdraw().is_some() {
            cancel.check()?;
            return Ok(Delivery::Missed("cph-submit is not polling".into()));
        }
    };
    sent.map_err(|_| {
        api::maybe_sent(&anyhow!("cph-submit dropped the connection"), "your submissions on the site")
    })?;
    Ok(Delivery::Taken)
}
