//! `judge test --watch`.

use std::io::{self, IsTerminal};
use std::sync::mpsc;

use anyhow::Result;

use super::test::Test;
use super::{Status, complain};
use crate::cancel::Cancelled;
use crate::report::terminal::{self, DIM, paint};
use crate::run::Suite;
use crate::watch::{Affected, Watcher};
use crate::workspace::{Problem, Workspace};

pub fn run(test: &Test) -> Result<Status> {
    let mut watcher = Watcher::new(&test.load()?.0)?;
    let mut pending = Affected::everything();
    loop {
        pending = match load(test, &mut watcher, &pending) {
            Ok((_, problems)) if problems.is_empty() => next_change(test, &mut watcher)?,
            Ok((workspace, problems)) => round(test, &mut watcher, (&workspace, problems), pending)?,
            Err(error) => {
                clear_screen()?;
                complain(&error);
                pending.and(wait(test, &mut watcher)?)
            }
        };
    }
}

fn load(test: &Test, watcher: &mut Watcher, pending: &Affected) -> Result<(Workspace, Vec<Problem>)> {
    let (workspace, mut problems) =
        test.load().or_else(|error| watcher.follow_every_problem().and(Err(error)))?;
    // Before the watcher looks, so that it knows the judge's own change to the manifest for what it is.
    let synced = workspace.sync_manifest(&problems, &terminal::note);
    watcher.follow(&workspace, &problems)?;
    synced?;
    problems.retain(|problem| pending.includes(&problem.name));
    Ok((workspace, problems))
}

/// Judges until the next change, and returns what has to be judged then.
fn round(
    test: &Test,
    watcher: &mut Watcher,
    (workspace, problems): (&Workspace, Vec<Problem>),
    pending: Affected,
) -> Result<Affected> {
    clear_screen()?;
    let cancel = test.engine.interrupt.child();
    let (sender, built_from) = mpsc::channel();
    let (finished, change) = std::thread::scope(|scope| {
        let run = scope.spawn(|| {
            let tell = |suite: &Suite| drop(sender.send((suite.problem.clone(), suite.inputs())));
            match test.judge(workspace, problems, &tell, &cancel) {
                Err(error) if error.is::<Cancelled>() => return false,
                Err(error) => drop(complain(&error)),
                Ok(_) => {}
            }
            true
        });
        let mut change = Affected::default();
        while change.is_empty() && !run.is_finished() {
            change = watcher.poll();
        }
        cancel.set();
        (run.join().unwrap_or(true), change)
    });
    test.engine.interrupt.check()?;
    built_from
        .try_iter()
        .try_for_each(|(problem, inputs)| watcher.follow_files(&problem, inputs.into_iter()))?;
    Ok(match (finished, change.is_empty()) {
        (true, true) => wait(test, watcher)?,
        (true, false) => change,
        (false, _) => change.and(pending),
    })
}

fn wait(test: &Test, watcher: &mut Watcher) -> Result<Affected> {
    terminal::eprint(&format!("{}\n", paint(DIM, "watching for changes; Ctrl-C ends it")));
    next_change(test, watcher)
}

fn next_change(test: &Test, watcher: &mut Watcher) -> Result<Affected> {
    loop {
        test.engine.interrupt.check()?;
        let change = watcher.poll();
        if !change.is_empty() {
            return Ok(change);
        }
    }
}

fn clear_screen() -> io::Result<()> {
    if io::stdout().is_terminal() { terminal::print_raw(b"\x1b[H\x1b[2J") } else { Ok(()) }
}
