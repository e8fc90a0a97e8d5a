//! A solver and an interactor talking through the judge.
//!
//! Because the judge carries every byte, it decides when each side learns that the other has gone.
//! It holds that news back until the listener has dealt with all that was said, so which side
//! failed first does not depend on a race between two exits.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::Instant;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};

use super::capture::{Clipped, Tap, readable};
use super::launcher::Running;
use super::watchdog::{TICK, is_busy};
use super::wire::{self, Job};
use super::{Budget, Ended, Exit, Facts, Launcher, Stop};
use crate::cancel::Cancel;
use crate::program::Program;

/// Beyond this much unread, a speaker has to wait.
const LARGEST_BACKLOG: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Solver,
    Interactor,
}

pub struct Conversation<'a> {
    pub solver: (&'a Program, Budget),
    pub interactor: (&'a Program, Budget),
    /// On what the solver says.
    pub output_limit: u64,
    /// How the interactor exits when it is content.
    pub approval: Exit,
}

pub struct Talk {
    pub solver: Ended,
    pub interactor: Ended,
    /// Whether the interactor was still listening when the solver had no more to say.
    pub solver_left_first: bool,
    /// Whether the solver left so much unread that the interactor had to wait.
    pub solver_was_deaf: bool,
}

impl Conversation<'_> {
    pub fn hold(
        &self,
        [ours, theirs]: [&mut Launcher; 2],
        overhear: &mut dyn FnMut(Side, &[u8]),
        cancel: &Cancel,
    ) -> Result<Talk> {
        let pids = [ours.pid(), theirs.pid()];
        let mut solver = Party::start(ours, self.solver, pids[1])?;
        let mut interactor = Party::start(theirs, self.interactor, pids[0])?;
        let (mut solver_left_first, mut solver_was_deaf) = (false, false);
        while !(solver.is_over() && interactor.is_over()) {
            cancel.check()?;
            let ready = wait([&solver, &interactor])?;
            solver.attend(ready[0], &mut interactor, &mut |said| overhear(Side::Solver, said))?;
            interactor.attend(ready[1], &mut solver, &mut |said| overhear(Side::Interactor, said))?;

            solver_was_deaf |= solver.backlog.len() >= LARGEST_BACKLOG;
            let disapproved = interactor.facts.is_some_and(|facts| facts.exit != self.approval);
            if disapproved || solver.said > self.output_limit {
                solver.stop();
            }
            // A flood is not worth hearing out once its source has failed.
            if (solver_was_deaf || solver.said > self.output_limit)
                && solver.has_failed()
                && interactor.facts.is_none()
            {
                solver_left_first = true;
                interactor.stop();
            }
            if solver.is_done_with(&interactor, self.approval) {
                solver.stdin = None;
            }
            if interactor.is_done_with(&solver, Exit::Code(0)) && interactor.facts.is_none() {
                solver_left_first = true;
                interactor.stdin = None;
                // After an idle solver, how the interactor takes the end shows whether it was the one that hung.
                if solver
                    .facts
                    .is_some_and(|end| !end.succeeded() && !matches!(end.stop, Some(Stop::Idle { .. })))
                {
                    interactor.stop();
                }
            }
        }
        let flooded = solver.said > self.output_limit;
        Ok(Talk {
            solver: solver.ended(flooded)?,
            interactor: interactor.ended(false)?,
            solver_left_first,
            solver_was_deaf,
        })
    }
}

/// Which of a party's stdout, stderr and launcher have something to read.
type Ready = [bool; 3];

fn wait(parties: [&Party; 2]) -> io::Result<[Ready; 2]> {
    let (mut watched, mut places) = (Vec::with_capacity(8), Vec::with_capacity(6));
    for (index, party) in parties.iter().enumerate() {
        let may_speak = parties[1 - index].backlog.len() < LARGEST_BACKLOG;
        let sources = [
            party.stdout.as_ref().filter(|_| may_speak).map(Tap::as_fd),
            party.stderr.as_ref().map(Tap::as_fd),
            party.facts.is_none().then(|| party.running.as_fd()),
        ];
        for (source, descriptor) in sources.into_iter().enumerate() {
            places.extend(descriptor.map(|_| (index, source)));
            watched.extend(descriptor.map(readable));
        }
    }
    let blocked =
        parties.iter().filter(|party| !party.backlog.is_empty()).filter_map(|party| party.stdin.as_ref());
    watched.extend(blocked.map(|stdin| PollFd::new(stdin, PollFlags::OUT)));
    wire::wait(&mut watched, TICK)?;
    let mut ready = [Ready::default(); 2];
    for ((index, source), one) in places.into_iter().zip(watched) {
        ready[index][source] = !one.revents().is_empty();
    }
    Ok(ready)
}

struct Party<'a> {
    running: Running<'a>,
    launcher: i32,
    stdin: Option<PipeWriter>,
    /// What it has been told and its pipe has had no room for.
    backlog: Vec<u8>,
    stdout: Option<Tap>,
    said: u64,
    stderr: Option<Tap>,
    errors: Clipped,
    facts: Option<Facts>,
    stopped: bool,
    quiet_since: Option<Instant>,
}

impl<'a> Party<'a> {
    fn start(
        launcher: &'a mut Launcher,
        (program, budget): (&Program, Budget),
        partner: i32,
    ) -> Result<Self> {
        let (their_stdin, stdin): (PipeReader, _) = io::pipe().context("cannot open a pipe")?;
        rustix::io::ioctl_fionbio(&stdin, true)?;
        let ((stdout, their_stdout), (stderr, their_stderr)) = (Tap::open()?, Tap::open()?);
        let job = Job { program: program.clone(), budget: Some(budget), partner: Some(partner) };
        Ok(Self {
            launcher: launcher.pid(),
            running: launcher
                .start(job, [their_stdin.as_fd(), their_stdout.as_fd(), their_stderr.as_fd()])?,
            stdin: Some(stdin),
            backlog: Vec::new(),
            stdout: Some(stdout),
            said: 0,
            stderr: Some(stderr),
            errors: Clipped::default(),
            facts: None,
            stopped: false,
            quiet_since: None,
        })
    }

    fn attend(&mut self, ready: Ready, other: &mut Party, overhear: &mut dyn FnMut(&[u8])) -> Result<()> {
        let [spoke, complained, ended] = ready;
        if spoke && let Some(stdout) = &mut self.stdout {
            match stdout.read()? {
                [] => self.stdout = None,
                said => {
                    self.said += said.len() as u64;
                    other.backlog.extend_from_slice(said);
                    overhear(said);
                }
            }
        }
        other.deliver();
        if complained && let Some(stderr) = &mut self.stderr {
            match stderr.read()? {
                [] => self.stderr = None,
                complaint => self.errors.push(complaint),
            }
        }
        if ended {
            self.facts = Some(self.running.finish()?);
        }
        Ok(())
    }

    /// What is said to a party that no longer listens is dropped, so that the speaker gets no SIGPIPE.
    fn deliver(&mut self) {
        if self.backlog.is_empty() {
            return;
        }
        match self.stdin.as_mut().map(|stdin| stdin.write(&self.backlog)) {
            Some(Ok(count)) => drop(self.backlog.drain(..count)),
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.backlog.clear(),
        }
    }

    /// Whether it is time to tell this party that `speaker` has no more to say.
    fn is_done_with(&mut self, speaker: &Party, good_exit: Exit) -> bool {
        if self.stdin.is_none() || speaker.stdout.is_some() {
            return false;
        }
        if speaker.facts.is_some_and(|facts| facts.exit == good_exit) {
            return self.backlog.is_empty();
        }
        if is_busy(self.launcher) {
            self.quiet_since = None;
            return false;
        }
        self.quiet_since.get_or_insert_with(Instant::now).elapsed() > 3 * TICK && self.backlog.is_empty()
    }

    fn stop(&mut self) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.running.stop();
        }
    }

    fn has_failed(&self) -> bool {
        self.facts.is_some_and(|facts| !facts.succeeded())
    }

    fn is_over(&self) -> bool {
        self.facts.is_some() && self.stdout.is_none() && self.stderr.is_none()
    }

    fn ended(self, flooded: bool) -> Result<Ended> {
        Ok(Ended { facts: self.facts.context("no report came")?, stderr: self.errors.into_text(), flooded })
    }
}
