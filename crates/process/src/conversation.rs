//! Relays between a solver and an interactor, and logs the steps that decide who is to blame.
//!
//! When a solver fails, the interactor may be about to reject what it wrote, or be waiting for more.
//! The order of the two exits does not tell which. So once the interactor has read all that the solver
//! wrote, it is sent one more newline: if it reads that too, it was waiting.

use std::time::{Duration, Instant};

use anyhow::Result;
use judge_base::cancel::Cancel;

use super::party::{self, Party, Readiness};
use super::watchdog::TICK;
use super::{Budget, Ended, Exit, Launcher, Stop};
use crate::Command;

/// While messages pass, a wait counts for this fraction of its length, so that even such a conversation ends.
const PROGRESS_DISCOUNT: u32 = 10;

const QUICK_REPLY: Duration = Duration::from_micros(100);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Solver,
    Interactor,
}

/// A step of an interaction, which is logged at most once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// This side ended by itself, and not by being stopped.
    Exited(Side),
    /// This side was stopped, since both sides had slept for too long.
    Stalled(Side),
    /// The interactor wanted more than the solver had written.
    InteractorStarved,
    /// The solver had left a whole pipe of replies unread when it stalled.
    RepliesUnread,
}

pub struct Conversation<'a> {
    pub solver: (&'a Command, Budget),
    pub interactor: (&'a Command, Budget),
    /// The solver may write this many bytes.
    pub output_limit: u64,
    /// The exit statuses with which the interactor accepts.
    pub approvals: &'a [i32],
}

pub struct Interaction {
    pub solver: Ended,
    pub interactor: Ended,
    pub log: Vec<Step>,
}

impl Conversation<'_> {
    pub fn run(
        &self,
        [ours, theirs]: [&mut Launcher; 2],
        on_message: &mut dyn FnMut(Side, &[u8]),
        cancel: &Cancel,
    ) -> Result<Interaction> {
        let solver = Party::start(ours, self.solver)?;
        let interactor = Party::start(theirs, self.interactor)?;
        let mut relay = Relay {
            rules: self,
            solver,
            interactor,
            log: Vec::new(),
            is_newline_sent: false,
            is_quick: false,
        };
        let mut clock = IdleClock {
            last_look: Instant::now(),
            written: 0,
            idle: Duration::ZERO,
            idle_after_close: Duration::ZERO,
        };
        while !(relay.solver.is_over() && relay.interactor.is_over()) {
            cancel.check()?;
            let ready = relay.wait(TICK.saturating_sub(clock.last_look.elapsed()))?;
            relay.pass_on(ready, on_message)?;
            if clock.last_look.elapsed() >= TICK {
                clock.look(&relay.solver, &relay.interactor)?;
            }
            relay.wind_down(&clock);
        }
        let flooded = relay.solver.written > self.output_limit;
        Ok(Interaction {
            solver: relay.solver.into_ended(flooded)?,
            interactor: relay.interactor.into_ended(false)?,
            log: relay.log,
        })
    }
}

struct Relay<'a> {
    rules: &'a Conversation<'a>,
    solver: Party<'a>,
    interactor: Party<'a>,
    log: Vec<Step>,
    is_newline_sent: bool,
    /// This is true where the last wait was no longer than [`QUICK_REPLY`].
    is_quick: bool,
}

impl Relay<'_> {
    /// In a quick exchange the judge stays awake, since waking it takes longer than a reply does.
    fn wait(&mut self, timeout: Duration) -> Result<[Readiness; 2]> {
        let started = Instant::now();
        loop {
            let is_awake = self.is_quick && started.elapsed() < QUICK_REPLY;
            let ready = party::wait(
                [&self.solver, &self.interactor],
                if is_awake { Duration::ZERO } else { timeout },
            )?;
            if !is_awake || ready != [Readiness::default(); 2] {
                self.is_quick = started.elapsed() < QUICK_REPLY;
                return Ok(ready);
            }
            std::thread::yield_now();
        }
    }

    fn record(&mut self, step: Step, has_happened: bool) {
        if has_happened && !self.log.contains(&step) {
            self.log.push(step);
        }
    }

    fn pass_on(&mut self, ready: [Readiness; 2], on_message: &mut dyn FnMut(Side, &[u8])) -> Result<()> {
        self.solver.relay(ready[0], &mut self.interactor, &mut |bytes| on_message(Side::Solver, bytes))?;
        self.interactor
            .relay(ready[1], &mut self.solver, &mut |bytes| on_message(Side::Interactor, bytes))?;
        self.record(Step::Exited(Side::Solver), self.solver.has_exited());
        // Starving is logged before the exit, which reading the newline may have brought about.
        self.record(Step::InteractorStarved, self.is_newline_sent && self.interactor.has_read_everything());
        self.record(Step::Exited(Side::Interactor), self.interactor.has_exited());
        Ok(())
    }

    /// Tells each side when the other has no more to say, and stops one that has nothing left to do.
    fn wind_down(&mut self, clock: &IdleClock) {
        let is_starved = self.log.contains(&Step::InteractorStarved);
        let is_flooded = self.solver.written > self.rules.output_limit;
        let is_rejected = self.interactor.facts.is_some_and(
            |facts| !matches!(facts.exit, Exit::Code(code) if self.rules.approvals.contains(&code)),
        );
        if is_flooded || (is_rejected && !is_starved) {
            self.solver.stop(Stop::Asked);
        }
        if self.interactor.has_closed_stdout() {
            self.solver.close_stdin();
        }

        let (side, party, budget) = match self.solver.facts {
            None => (Side::Solver, &mut self.solver, self.rules.solver.1),
            Some(_) => (Side::Interactor, &mut self.interactor, self.rules.interactor.1),
        };
        if clock.idle > budget.idle && party.facts.is_none() {
            party.stop(Stop::Idle { stuck: true });
            self.record(Step::Stalled(side), true);
            self.record(Step::RepliesUnread, self.solver.has_backlog());
        }

        let is_outrun = self.interactor.has_backlog() && !self.solver.has_exited();
        let is_silent = self.solver.has_closed_stdout();
        match self.solver.facts.filter(|_| self.interactor.facts.is_none()).map(|facts| facts.succeeded()) {
            // A flood is not worth reading to its end.
            Some(false)
                if is_starved || is_flooded || is_outrun || self.log.contains(&Step::RepliesUnread) =>
            {
                self.interactor.stop(Stop::Asked);
            }
            Some(false) if is_silent && !self.is_newline_sent && self.interactor.has_read_everything() => {
                self.is_newline_sent = self.interactor.send_newline();
            }
            Some(true) if is_silent => self.interactor.close_stdin(),
            // A solver that closes its stdout and lives on may be waiting for the interactor's end.
            None if clock.idle_after_close > 3 * TICK && self.interactor.has_read_everything() => {
                self.interactor.close_stdin();
                self.record(Step::InteractorStarved, self.interactor.facts.is_none());
            }
            _ => {}
        }
    }
}

/// Counts the time in which both sides sleep and no message is under way.
struct IdleClock {
    last_look: Instant,
    /// The bytes that both sides had written at the last look.
    written: u64,
    idle: Duration,
    /// The part of `idle` that has passed since the solver closed its stdout.
    idle_after_close: Duration,
}

impl IdleClock {
    /// Nothing is relayed during a look, so a side that fell asleep meanwhile has left its message in a pipe.
    fn look(&mut self, solver: &Party, interactor: &Party) -> Result<()> {
        let is_asleep = !solver.is_busy()
            && !interactor.is_busy()
            && party::wait([solver, interactor], Duration::ZERO)?
                .iter()
                .all(|[output, _, ended]| !output && !ended);
        // A late look, after a suspend for one, says nothing about the time before it.
        let passed = std::mem::replace(&mut self.last_look, Instant::now()).elapsed().min(5 * TICK);
        let written = solver.written + interactor.written;
        let has_progressed = std::mem::replace(&mut self.written, written) < written && !solver.has_backlog();
        if is_asleep {
            self.idle += if has_progressed { passed / PROGRESS_DISCOUNT } else { passed };
            self.idle_after_close += if solver.has_closed_stdout() { passed } else { Duration::ZERO };
        }
        Ok(())
    }
}
