//! One side of a conversation: a running program, and the judge's ends of its pipes.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result};

use super::backend::{self, InputPipe, Pipe, Running, stream};
use super::capture::Clipped;
use super::{Budget, Ended, Facts, Launch, Launcher, Stop};
use crate::Command;

/// Once a party has this many bytes unread, the other side has to wait.
const LARGEST_BACKLOG: usize = 1 << 20;

/// Says which of a party's stdout, stderr and launcher have something to read.
pub type Readiness = [bool; 3];

pub fn wait(parties: [&Party; 2], timeout: Duration) -> io::Result<[Readiness; 2]> {
    let mut watched = Vec::with_capacity(8);
    let mut places = Vec::with_capacity(6);
    for (index, party) in parties.iter().enumerate() {
        let may_speak = !parties[1 - index].is_full();
        let sources = [
            party.stdout.as_ref().filter(|_| may_speak).map(Pipe::watch),
            party.stderr.as_ref().map(Pipe::watch),
            party.facts.is_none().then(|| party.running.watch()),
        ];
        for (source, watch) in sources.into_iter().enumerate() {
            places.extend(watch.as_ref().map(|_| (index, source)));
            watched.extend(watch);
        }
    }
    let blocked =
        parties.iter().filter(|party| !party.backlog.is_empty()).filter_map(|party| party.stdin.as_ref());
    watched.extend(blocked.map(InputPipe::watch));
    backend::wait(&mut watched, timeout)?;
    let mut ready = [Readiness::default(); 2];
    for ((index, source), one) in places.into_iter().zip(watched) {
        ready[index][source] = one.is_ready();
    }
    Ok(ready)
}

pub struct Party<'a> {
    running: Running<'a>,
    stdin: Option<InputPipe>,
    /// The bytes that the party has been sent, and that its pipe has had no room for.
    backlog: Vec<u8>,
    stdout: Option<Pipe>,
    /// The party has written this many bytes to stdout.
    pub written: u64,
    stderr: Option<Pipe>,
    errors: Clipped,
    pub facts: Option<Facts>,
    /// The reason why the judge has asked for the party's end.
    stop: Option<Stop>,
}

impl<'a> Party<'a> {
    pub fn start(launcher: &'a mut Launcher, (command, budget): (&Command, Budget)) -> Result<Self> {
        let (stdin, their_stdin) = InputPipe::open()?;
        let (stdout, their_stdout) = Pipe::open()?;
        let (stderr, their_stderr) = Pipe::open()?;
        // Only the relay can tell waiting for the other side from idling.
        let launch =
            Launch { command: command.clone(), budget: Some(Budget { idle: Duration::MAX, ..budget }) };
        Ok(Self {
            running: launcher
                .start(launch, [stream(&their_stdin), stream(&their_stdout), stream(&their_stderr)])?,
            stdin: Some(stdin),
            backlog: Vec::new(),
            stdout: Some(stdout),
            written: 0,
            stderr: Some(stderr),
            errors: Clipped::default(),
            facts: None,
            stop: None,
        })
    }

    /// Takes what is `ready`, and passes its output on to `other`.
    pub fn relay(
        &mut self,
        ready: Readiness,
        other: &mut Party,
        on_message: &mut dyn FnMut(&[u8]),
    ) -> Result<()> {
        let [has_output, has_errors, has_ended] = ready;
        if has_output && let Some(stdout) = &mut self.stdout {
            match stdout.read()? {
                None => self.stdout = None,
                Some(message) => {
                    self.written += message.len() as u64;
                    other.backlog.extend_from_slice(message);
                    on_message(message);
                }
            }
        }
        other.deliver();
        if has_errors && let Some(stderr) = &mut self.stderr {
            match stderr.read()? {
                None => self.stderr = None,
                Some(errors) => self.errors.push(errors),
            }
        }
        if has_ended {
            let facts = self.running.finish()?;
            let stop = if facts.stop == Some(Stop::Asked) { self.stop } else { facts.stop };
            self.facts = Some(Facts { stop, ..facts });
        }
        Ok(())
    }

    /// What is sent to a party that no longer reads is dropped, so that the sender gets no SIGPIPE.
    fn deliver(&mut self) {
        if self.backlog.is_empty() {
            return;
        }
        match self.stdin.as_mut().filter(|_| self.facts.is_none()).map(|stdin| stdin.write(&self.backlog)) {
            Some(Ok(count)) => drop(self.backlog.drain(..count)),
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.backlog.clear(),
        }
    }

    /// Writes one more newline to the party's stdin, and says whether the pipe took it.
    pub fn send_newline(&mut self) -> bool {
        self.stdin.as_mut().is_some_and(|stdin| stdin.write(b"\n").is_ok())
    }

    /// Closes the party's stdin, unless some of what it was sent is not in its pipe yet.
    pub fn close_stdin(&mut self) {
        self.stdin.take_if(|_| self.backlog.is_empty());
    }

    pub fn stop(&mut self, reason: Stop) {
        if self.stop.is_none() && self.facts.is_none() {
            self.stop = Some(reason);
            self.running.stop();
        }
    }

    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.backlog.len() >= LARGEST_BACKLOG
    }

    pub fn has_read_everything(&self) -> bool {
        !self.has_backlog() && self.stdin.as_ref().is_some_and(InputPipe::is_empty)
    }

    pub fn has_closed_stdout(&self) -> bool {
        self.stdout.is_none()
    }

    pub fn has_exited(&self) -> bool {
        self.facts.is_some_and(|facts| facts.stop.is_none())
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_busy()
    }

    pub fn is_over(&self) -> bool {
        self.facts.is_some() && self.stdout.is_none() && self.stderr.is_none()
    }

    pub fn into_ended(self, flooded: bool) -> Result<Ended> {
        Ok(Ended::new(self.facts.context("no report came")?, self.errors.into_text(), flooded))
    }
}
