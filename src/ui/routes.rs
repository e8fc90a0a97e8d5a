//! Answers the page's requests. Every path starts with the secret, and every question is JSON in a POST.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use anyhow::{Context, Result, bail};
use judge_base::cancel::Cancel;
use judge_base::text::visible_lines;
use judge_engine::operations::add::Illegal;
use judge_remote::loopback::{Incoming, Reply};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::controller::Order;
use super::edit::{Conflict, Editor};
use super::state::Shared;
use super::view::{card, overview, statement};
use super::{address, upload};

/// The page may load only the judge's own files, and can turn no text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

/// Another program may take the port while the judge is stopped. So a page that comes back asks for
/// `/proof/CHALLENGE`, the one path that needs no secret, before it sends the secret again.
const PROOF: &str = "proof";

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

#[rustfmt::skip]
const FILES: &[(&str, &str)] = &files![
    "index.html", "style.css", "icon.svg", "api.js", "card.js", "cases.js", "commands.js", "details.js", "dialog.js",
    "dom.js", "drafts.js", "editor.js", "header.js", "intake.js", "keys.js", "layout.js", "main.js", "messages.js",
    "picture.js", "problems.js", "search.js", "spec.js", "statement.js", "store.js", "submission.js"
];

pub struct Routes {
    pub secret: String,
    /// The ticket leads to the secret, once.
    pub ticket: String,
    is_ticket_used: AtomicBool,
    pub shared: Shared,
    orders: Sender<Order>,
    stop: Cancel,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case")]
enum Question {
    /// The answer waits until the state has another version than `seen`.
    State {
        seen: u64,
        rows: usize,
    },
    Card {
        problem: String,
        case: String,
    },
    Statement {
        problem: String,
    },
    Preview {
        problem: String,
        text: String,
        seed: u64,
    },
}

impl Routes {
    pub fn new(secret: String, shared: Shared, orders: Sender<Order>, stop: Cancel) -> Result<Self> {
        Ok(Self {
            secret,
            ticket: address::new_secret()?,
            is_ticket_used: false.into(),
            shared,
            orders,
            stop,
        })
    }

    pub fn admits(&self, head: &Incoming) -> bool {
        let (key, _) = split(&head.path);
        let uses_ticket =
            || address::is_same(&self.ticket, key) && !self.is_ticket_used.swap(true, Ordering::Relaxed);
        head.is_from_own_page() && (key == PROOF || address::is_same(&self.secret, key) || uses_ticket())
    }

    pub fn answer(&self, request: &Incoming, reply: Reply) -> io::Result<()> {
        let (key, name) = split(&request.path);
        if key == PROOF {
            return send(reply, 200, "text/plain", &address::proof(&self.secret, name.unwrap_or_default()));
        }
        let Some(name) = name.filter(|_| key == self.secret) else {
            return reply.send_with(303, &[("Location", &format!("/{}/", self.secret))], "");
        };
        let name = if name.is_empty() { "index.html" } else { name };
        match (request.method.as_str(), FILES.iter().find(|(known, _)| *known == name)) {
            ("GET", Some((_, text))) => send(reply, 200, media_type(name), text),
            ("POST", None) => match self.post(name, &request.body) {
                Ok(answer) => send(reply, 200, "application/json", &answer),
                Err(error) => send(reply, 422, "application/json", &refusal(&error)),
            },
            _ => reply.send(404, "there is no such file"),
        }
    }

    fn post(&self, name: &str, body: &[u8]) -> Result<String> {
        let editor = || Editor::new(&self.shared, &self.orders, &self.stop);
        match name {
            "ask" => return self.ask(serde_json::from_slice(body)?),
            "order" => {
                self.orders.send(serde_json::from_slice(body)?).ok().context("the judge has stopped")?
            }
            "edit" => editor()?.carry_out(serde_json::from_slice(body)?)?,
            "upload" => upload::take(&editor()?, body)?,
            _ => bail!("there is no such request"),
        }
        Ok("null".into())
    }

    fn ask(&self, question: Question) -> Result<String> {
        fn to_json(answer: impl Serialize) -> Result<String> {
            Ok(serde_json::to_string(&answer)?)
        }
        let shared = &self.shared;
        match question {
            Question::State { seen, rows } => to_json(overview::of(&shared.after(seen), rows)),
            Question::Card { problem, case } => to_json(card::of(shared, &problem, &case)?),
            Question::Statement { problem } => to_json(statement::of(shared, &problem)?),
            Question::Preview { problem, text, seed } => {
                to_json(statement::preview(shared, &problem, &text, seed)?)
            }
        }
    }
}

/// Returns the first part of `path`, and what follows its slash.
fn split(path: &str) -> (&str, Option<&str>) {
    let path = path.split('?').next().unwrap_or_default().trim_start_matches('/');
    path.split_once('/').map_or((path, None), |(key, name)| (key, Some(name)))
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}

fn send(reply: Reply, status: u16, media_type: &str, body: &str) -> io::Result<()> {
    let headers = [
        ("Content-Type", media_type),
        ("Content-Security-Policy", POLICY),
        ("Referrer-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
        ("Cross-Origin-Resource-Policy", "same-origin"),
        ("Cache-Control", "no-store"),
    ];
    reply.send_with(status, &headers, body)
}

fn refusal(error: &anyhow::Error) -> String {
    let (kind, message) = match error.downcast_ref() {
        Some(Illegal(reason)) => ("illegal", reason.clone()),
        None if error.is::<Conflict>() => ("conflict", error.to_string()),
        None => ("other", format!("{error:#}")),
    };
    json!({ "kind": kind, "message": visible_lines(&message) }).to_string()
}
