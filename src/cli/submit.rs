//! Runs `judge submit`.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::sync::Arc;

use anyhow::{Result, ensure};
use judge_base::cancel::Cancel;
use judge_engine::operations::bundle::Choice;
use judge_engine::operations::submit::{self, Plan, Report};
use judge_engine::session::Session;
use judge_engine::workspace::Workspace;
use judge_process::Stdin;
use judge_remote::api::JudgementType;

use super::bundle::{self, ChoiceArgs};
use super::options::{Invocation, Jobs};
use super::{Status, probe};
use crate::report;
use crate::report::terminal::{self, BOLD, paint};

const HELD_BACK: &str = "nothing was submitted; --force sends it all the same";

const EXAMPLES: &str = "\
Examples:
  judge submit maze                        to the site in its problem.toml
  judge submit hello --site kattis --yes
  judge submit b --site domjudge --dry-run

Exit status: 0 accepted or handed to the browser, 1 failed here or rejected
there, 2 no verdict.";

/// Bundle, judge and probe a solver, and send it to its site
#[derive(Default, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    choice: ChoiceArgs,
    /// Do not ask before sending
    #[arg(short, long)]
    yes: bool,
    /// Send it even if it fails here, and do not probe it
    #[arg(long)]
    force: bool,
    /// Show what would go where, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// The watch passes its own choice on.
    #[arg(skip)]
    sandbox: Option<bool>,
}

impl Args {
    pub fn for_solution(problem: String, solution: String, sandbox: Option<bool>) -> Self {
        let choice = ChoiceArgs { problem: Some(problem), solution, site: None };
        Self { choice, sandbox, ..Self::default() }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    run_in(&Jobs::default().session()?, args)
}

pub fn run_in(session: &Session, args: &Args) -> Result<Status> {
    let workspace = Arc::new(Workspace::find()?);
    let mut choice = args.choice.load(&workspace)?;
    choice.problem.settings.sandbox = args.sandbox.or(choice.problem.settings.sandbox);
    submit::site_of(&choice)?;
    let Some(bundled) = bundle::make(session, &workspace, choice, true)?.map(Arc::new) else {
        return Ok(Status::Failed);
    };
    match bundle::show_proof(&bundled) {
        Status::Passed => {}
        _ if args.force => terminal::warn("going on without proof, as --force asks"),
        status => {
            terminal::note(HELD_BACK);
            return Ok(status);
        }
    }
    let plan = report::with_progress(session.start(&workspace, {
        let bundled = bundled.clone();
        let force = args.force;
        move |pipeline| submit::plan(pipeline, &bundled, force)
    }))?;
    let fails = show_probe(&plan, &bundled.choice);
    if fails {
        report::proof::differences(&bundled).for_each(|remark| remark.eprint());
    }
    if fails && (args.yes || args.dry_run || !io::stdin().is_terminal()) {
        terminal::note(HELD_BACK);
        return Ok(Status::Failed);
    }
    let order = plan.order?;
    if args.dry_run {
        terminal::print(&report::submit::order(&bundled, &order.details))?;
        terminal::note("nothing was submitted: this is a dry run");
        return Ok(Status::Passed);
    }
    ensure!(
        args.yes || io::stdin().is_terminal(),
        "nothing was submitted: with no terminal to ask on, give --yes"
    );

    let order =
        report::with_progress(session.start(&workspace, |pipeline| submit::connect(pipeline, order)))?;
    terminal::eprint(&report::submit::order(&bundled, &order.details));
    if !args.yes {
        confirm(
            if fails { "It fails on that input. Submit all the same?" } else { "Submit?" },
            &session.stop,
        )?;
    }
    let sent = report::with_progress(session.start(&workspace, |pipeline| submit::send(pipeline, order)))?;
    terminal::print(&report::submit::outcome(&sent, &bundled.path))?;
    Ok(match sent {
        Report::Judged(judgement) if judgement.kind == JudgementType::Rejected => Status::Failed,
        Report::Judged(judgement) if judgement.kind == JudgementType::JudgeError => Status::Trouble,
        _ => Status::Passed,
    })
}

/// Returns whether the probe found a failure.
fn show_probe(plan: &Plan, Choice { problem, solution, .. }: &Choice) -> bool {
    let Some(report) = &plan.probe else { return false };
    terminal::eprint(&probe::findings(report, &problem.name, solution, &Invocation::default()));
    if report.findings.is_empty() {
        terminal::eprint(&report::probe::brief_conclusion(report));
    }
    !report.findings.is_empty()
}

fn confirm(question: &str, cancel: &Cancel) -> Result<()> {
    terminal::eprint(&paint(BOLD, format!("{question} [y/N] ")));
    let answer = BufReader::new(Stdin(cancel)).lines().next();
    cancel.check()?;
    let answer = answer.transpose()?.unwrap_or_default();
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "nothing was submitted");
    Ok(())
}
