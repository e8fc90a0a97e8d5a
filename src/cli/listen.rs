//! `judge listen`.

use std::collections::HashMap;
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::{Status, complain};
use crate::cancel::Cancel;
use crate::files;
use crate::import::companion::{PORTS, Task};
use crate::loopback::{self, Reply, Request};
use crate::report::placed;
use crate::report::terminal::{self, BOLD, paint};
use crate::text::{shortened, visible};
use crate::workspace::Workspace;
use crate::workspace::scaffold::Template;

const EXAMPLES: &str = "\
Examples:
  judge listen                    then click the extension's + on a problem or a contest
  judge listen --once --lang cpp";

/// A contest has no end marker, so `--once` stops waiting for the rest after this long.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Receive problems from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Listen on this port [default: the first free one that the extension posts to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Stop after one problem, or one contest
    #[arg(long)]
    once: bool,
    /// The language of new solvers [default: judge.toml's, or rust]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Workspace::find()?;
    let template = workspace.template(args.lang.as_deref())?;
    let interrupt = Cancel::on_interrupt()?;
    let (sender, tasks) = mpsc::sync_channel(16);
    let port = bind(args.port, &sender)?;
    terminal::note(&format!(
        "listening on port {port}; click Competitive Companion's + on a problem or a contest"
    ));

    let (mut status, mut batches, mut last) =
        (Status::Passed, HashMap::<String, usize>::new(), None::<Instant>);
    loop {
        interrupt.check()?;
        let Ok(task) = tasks.recv_timeout(Duration::from_millis(50)) else {
            if args.once && last.is_some_and(|last| last.elapsed() > LONGEST_PAUSE) {
                bail!("the rest of the contest did not come");
            }
            continue;
        };
        status = status.max(receive(&task, &workspace, &template).unwrap_or_else(|error| complain(&error)));
        last = Some(Instant::now());
        let is_complete = task.batch.is_none_or(|batch| {
            *batches.entry(batch.id).and_modify(|count| *count += 1).or_insert(1) >= batch.size
        });
        if args.once && is_complete {
            return Ok(status);
        }
    }
}

fn bind(port: Option<u16>, tasks: &SyncSender<Task>) -> Result<u16> {
    let serve = |port| {
        let tasks = tasks.clone();
        loopback::serve(port, move |request, reply| answer(&request, reply, &tasks))
    };
    match port {
        Some(port) => serve(port).with_context(|| format!("cannot listen on port {port}")),
        None => PORTS.into_iter().find_map(|port| serve(port).ok()).context(
            "every port that the extension posts to is taken; add one in its settings, and name it with --port",
        ),
    }
}

/// The extension waits only half a second, so the answer goes out before the work is done.
fn answer(request: &Request, reply: Reply, tasks: &SyncSender<Task>) {
    if request.method != "POST" {
        let _ = reply.send(405, "only POST is served");
        return;
    }
    match serde_json::from_slice(&request.body) {
        Ok(task) => {
            let _ = reply.send(200, "");
            let _ = tasks.send(task);
        }
        Err(error) => {
            let complaint = shortened(&format!("a request held no problem: {error}"), 200);
            let _ = reply.send(400, &complaint);
            terminal::warn(&complaint);
        }
    }
}

fn receive(task: &Task, workspace: &Workspace, template: &Template) -> Result<Status> {
    let received = task.receive(workspace, template)?;
    let (problem, solver) = (&received.problem, super::new::register(workspace, &received.problem)?);
    let samples: String =
        placed::render(&received.samples).lines().map(|line| format!("  {line}\n")).collect();
    terminal::print(&format!(
        "{}  {}\n  {} {solver}\n{samples}",
        paint(BOLD, visible(&problem.name)),
        shortened(&visible(&task.name), 80),
        if received.is_new { "created" } else { "kept" },
    ))?;
    let folder = files::shown(&problem.folder);
    if task.interactive == Some(true) {
        terminal::note(&format!(
            "it is interactive, so its samples are no cases; judging it takes an interactor in {folder}"
        ));
    } else if received.is_new && task.has_decimal_answers() {
        terminal::note(&format!(
            "the answers have decimals; if the statement allows an error, set `tolerance` in {folder}/problem.toml"
        ));
    }
    Ok(Status::Passed)
}
