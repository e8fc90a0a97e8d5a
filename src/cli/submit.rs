//! `judge submit`.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::bundle::Choice;
use super::{Status, probe};
use crate::files;
use crate::process::{desktop, on_interrupt};
use crate::report::terminal::{self, BOLD, DIM, GREEN, RED, YELLOW, paint};
use crate::report::{Progress, Table, Verbosity};
use crate::sites::Url;
use crate::submit::cph::{self, Delivery};
use crate::submit::remote::{self, JudgementType, Remote};
use crate::submit::{Destination, Submission};
use crate::text::{visible, visible_lines};
use crate::workspace::{History, Submitted};

const VERDICT_WAIT: Duration = Duration::from_secs(300);

const EXAMPLES: &str = "\
Examples:
  judge submit maze                        to the site in its problem.toml
  judge submit hello --site kattis --yes
  judge submit b --site domjudge --dry-run

Exit status: 0 accepted or handed to the browser, 1 failed here or rejected
there, 2 no verdict.";

/// Bundle, judge and probe a solver, and send it to its site
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Do not ask before sending
    #[arg(short, long)]
    yes: bool,
    /// Send it even if it fails here, and do not probe it
    #[arg(long)]
    force: bool,
    /// Show what would go where, and send nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let chosen = args.choice.load()?;
    let site = chosen.site.as_ref().with_context(|| {
        let settings = files::shown(&chosen.problem.folder.join("problem.toml"));
        format!("{settings} has no `url` of a known site; set one, or give --site")
    })?;
    let Some(bundle) = chosen.bundle()? else { return Ok(Status::Failed) };
    let saved = bundle.save()?;
    match chosen.prove(&bundle)? {
        Status::Passed => {}
        _ if args.force => terminal::warn("going on without proof, as --force asks"),
        status => {
            terminal::note("nothing was submitted; --force sends it all the same");
            return Ok(status);
        }
    }
    let fails = !args.force && probe::briefly(&chosen.workspace, &chosen.problem, chosen.solution)?;
    if fails && (args.yes || args.dry_run || !io::stdin().is_terminal()) {
        terminal::note("nothing was submitted; --force sends it all the same");
        return Ok(Status::Failed);
    }
    let question =
        (!args.yes).then_some(if fails { "It fails on that input. Submit all the same?" } else { "Submit?" });
    // From here on nothing is left to clean up, and a prompt or a server must not hold up Ctrl-C.
    on_interrupt(Arc::new(true.into()))?;

    let settings = &chosen.problem.settings;
    let sites = chosen.workspace.config.sites()?;
    // With --site, the address may be of another site, and then says nothing about this one.
    let url = settings
        .url
        .as_deref()
        .filter(|url| site.matched_host(url).is_some() || sites.serving(url).is_none());
    let submission = Submission {
        site,
        problem: chosen.problem.name.rsplit('/').next().unwrap_or_default(),
        title: settings.title.as_deref(),
        url: url.and_then(Url::parse),
        bundle: &bundle,
    };
    let destination = Destination::of(&submission)?;
    let plan = |details: Vec<(&str, String)>| {
        let send =
            format!("{} as {} ({})", files::shown(&bundle.solver), files::shown(&saved), bundle.size());
        let rows = [("send", send)].into_iter().chain(details);
        Table(rows.map(|(label, value)| vec![paint(DIM, label), visible(value)]).collect()).render()
    };
    let details = destination.details(&submission)?;
    if args.dry_run {
        terminal::print(&plan(details))?;
        terminal::note("nothing was submitted: this is a dry run");
        return Ok(Status::Passed);
    }
    ensure!(
        args.yes || io::stdin().is_terminal(),
        "nothing was submitted: with no terminal to ask on, give --yes"
    );
    let record = |submitted| {
        let mut history = History::load(&chosen.workspace, &chosen.problem);
        history.record_submission(submitted);
        // The submission stands, whether or not `judge list` learns of it.
        let _ = history.save();
    };
    match &destination {
        Destination::Server(server) => {
            let session = with_spinner("logging in", || server.log_in(&submission))?;
            confirm(&plan(session.details()), question)?;
            send(&*session, site.settings.wait.map_or(VERDICT_WAIT, |wait| wait.0), record)
        }
        Destination::Browser { page, for_cph } => {
            confirm(&plan(details), question)?;
            let deliver = |order| with_spinner("waiting for cph-submit", || cph::deliver(&submission, order));
            match for_cph.as_ref().map(deliver).transpose()? {
                Some(Delivery::Taken) => {
                    record(Submitted::Sent);
                    terminal::print("cph-submit has taken it; the verdict will be in your browser\n")?;
                    return Ok(Status::Passed);
                }
                Some(Delivery::Missed(why)) => terminal::note(&why),
                None => {}
            }
            record(Submitted::Sent);
            open_in_browser(&bundle.text, &saved, page)
        }
    }
}

fn with_spinner<T>(message: &str, work: impl FnOnce() -> T) -> T {
    let _spinner = Progress::spinner(message, Verbosity::Normal);
    work()
}

fn confirm(plan: &str, question: Option<&str>) -> Result<()> {
    terminal::eprint(plan);
    if let Some(question) = question {
        terminal::eprint(&paint(BOLD, format!("{question} [y/N] ")));
        let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
        ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "nothing was submitted");
    }
    Ok(())
}

fn send(session: &dyn Remote, wait: Duration, record: impl Fn(Submitted)) -> Result<Status> {
    let sending = format!("sending; if you interrupt this, look at {}", session.history());
    let receipt = with_spinner(&sending, || session.send())?;
    record(Submitted::Sent);
    terminal::eprint(&format!("{}\n", visible(format!("submission {}: {}", receipt.id, receipt.page))));
    let progress = Progress::spinner("waiting", Verbosity::Normal);
    let judgement = remote::follow(session, &receipt, wait, &|words| progress.say(|| words.to_owned()))?;
    drop(progress);
    let (colour, status, submitted) = match judgement.kind {
        JudgementType::Accepted => (GREEN, Status::Passed, Submitted::Accepted),
        JudgementType::Rejected => (RED, Status::Failed, Submitted::Rejected),
        JudgementType::JudgeError => (YELLOW, Status::Trouble, Submitted::Sent),
    };
    record(submitted);
    let feedback =
        judgement.feedback.map(|feedback| visible_lines(feedback.trim()) + "\n").unwrap_or_default();
    terminal::print(&format!("{}\n{feedback}", paint(colour.bold(), visible(&judgement.text))))?;
    Ok(status)
}

/// The path and the address are printed in any case: some sites take a file, and a tab can get lost.
fn open_in_browser(source: &str, saved: &Path, page: &str) -> Result<Status> {
    let copied = if desktop::copy(source) { "on the clipboard, and in" } else { "in" };
    let opened = if desktop::open(page) { "on the page that has opened:" } else { "at" };
    let saved = visible(saved.as_os_str().as_encoded_bytes());
    let page = visible(page);
    terminal::print(&format!("The source is {copied} {saved}\nSubmit it {opened} {page}\n"))?;
    Ok(Status::Passed)
}
