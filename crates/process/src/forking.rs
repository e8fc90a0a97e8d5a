//! Spares a search the start of an interpreter, which takes longer than a small input does.
//!
//! A fork counts only where it succeeds, well within its limits. In every other case the program is run again in the
//! ordinary way, so each crash and each broken limit is that of an ordinary run.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};
use judge_base::cancel::Cancel;

use super::backend::{self, ForkServer, stream};
use super::capture::private_stdin;
use super::{Budget, Clipped, Command, Ended, Exit, Facts, Launcher, Quota, Usage};

/// On a larger input, the start is a small part of a run.
const LARGEST_INPUT: u64 = 64 << 10;
/// A server is started after an ordinary run that was this quick.
const QUICK: Duration = Duration::from_millis(250);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(1);
/// All forks of a server hash strings alike, so it gives way to a new one after this many.
const RUNS_PER_SERVER: u32 = 64;
/// A fork prints to a file in memory, which its quota keeps small.
const QUOTA: u64 = 16 << 20;

/// Says how a command can be run by a fork server.
#[derive(Debug)]
pub struct Forkable {
    /// The server's arguments take the place of the command's first ones. The rest are sent with each run.
    pub replaced_args: Vec<OsString>,
    pub server: Command,
}

/// The fork servers of one search. Dropping them ends them.
#[derive(Default)]
pub struct ForkServers(Mutex<State>);

#[derive(Default)]
struct State {
    idle: Vec<Server>,
    /// The forks of these programs have failed where an ordinary run did not.
    refused: Vec<Arc<Forkable>>,
    forked: Vec<Arc<Forkable>>,
}

struct Server {
    server: ForkServer,
    forkable: Arc<Forkable>,
    /// The usage of an ordinary run, which stands for the start that a fork is spared.
    start: Usage,
    runs: u32,
}

/// The arguments of [`Launcher::run`], with the environment that a launcher is started in.
pub(super) struct Run<'a> {
    pub command: &'a Command,
    pub budget: Budget,
    pub input: Option<&'a File>,
    pub output_limit: u64,
    pub env: &'a [(&'a str, &'a str)],
    pub cancel: &'a Cancel,
}

impl ForkServers {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_forked(&self, command: &Command) -> bool {
        command.forkable.as_ref().is_some_and(|forkable| includes(&self.state().forked, forkable))
    }

    /// Does `run` by a fork where that works, and otherwise with `launcher`.
    pub(super) fn run(&self, run: &Run, launcher: &mut Launcher, output: &mut dyn Write) -> Result<Ended> {
        let Run { command, budget, input, output_limit, env, cancel } = *run;
        let Some((forkable, args)) = run.forkable() else {
            return launcher.run(command, Some(budget), input, (output, output_limit), cancel);
        };
        let mut has_failed = false;
        if let Some(mut server) = self.take(forkable) {
            if let Ok((ended, mut printed)) = server.run(run, args) {
                self.give_back(server);
                io::copy(&mut printed, output)?;
                return Ok(ended);
            }
            has_failed = true;
            input.map(|mut file| file.rewind()).transpose()?;
        }
        let ended = launcher.run(command, Some(budget), input, (output, output_limit), cancel)?;
        let start = ended.facts.usage;
        if !ended.facts.succeeded() || start.cpu > QUICK.min(budget.cpu / 4) {
            return Ok(ended);
        }
        let mut state = self.state();
        if has_failed {
            state.refused.push(forkable.clone());
        } else if !includes(&state.refused, forkable) {
            let Command { executable, args, .. } = forkable.server.clone();
            let quota = Some(Quota { output: None, others: QUOTA, folders: Vec::new() }.into());
            let server =
                ForkServer::start(Command { executable, args, quota, ..command.clone() }, budget, env);
            state.idle.extend(server.map(|server| Server {
                server,
                forkable: forkable.clone(),
                start,
                runs: 0,
            }));
        }
        Ok(ended)
    }

    fn take(&self, forkable: &Arc<Forkable>) -> Option<Server> {
        let idle = &mut self.state().idle;
        let index = idle.iter().position(|server| Arc::ptr_eq(&server.forkable, forkable))?;
        Some(idle.swap_remove(index))
    }

    fn give_back(&self, server: Server) {
        if !includes(&self.state().forked, &server.forkable) {
            self.state().forked.push(server.forkable.clone());
        }
        if server.runs < RUNS_PER_SERVER {
            self.state().idle.push(server);
        }
    }
}

fn includes(all: &[Arc<Forkable>], forkable: &Arc<Forkable>) -> bool {
    all.iter().any(|other| Arc::ptr_eq(other, forkable))
}

impl Run<'_> {
    /// Returns the command's way to a fork server and the arguments to send, if this run is one for a fork.
    fn forkable(&self) -> Option<(&Arc<Forkable>, &[OsString])> {
        let Command { forkable, executable, args, policy, folder, .. } = self.command;
        let forkable = forkable.as_ref().filter(|forkable| forkable.server.executable == *executable)?;
        let is_small = |file: &File| file.metadata().is_ok_and(|file| file.len() <= LARGEST_INPUT);
        let is_plain = policy.is_none() && folder.is_none() && self.input.is_none_or(is_small);
        Some((forkable, args.strip_prefix(&forkable.replaced_args[..]).filter(|_| is_plain)?))
    }
}

impl Server {
    /// Returns the end of a run that counts, and what it printed.
    fn run(&mut self, run: &Run, args: &[OsString]) -> Result<(Ended, impl Read + use<>)> {
        self.runs += 1;
        let input = private_stdin(run.input)?;
        let (mut stdout, mut stderr) = (backend::anonymous_file()?, backend::anonymous_file()?);
        let streams = [stream(&input), stream(&stdout), stream(&stderr)];
        let timeout = LONGEST_TIMEOUT.min(run.budget.cpu / 2);
        let own = self.server.run(args, streams, timeout, run.cancel)?;
        let usage = Usage { cpu: own.cpu + self.start.cpu, memory: own.memory.max(self.start.memory), ..own };
        let length = stdout.metadata()?.len();
        ensure!(
            own.memory < run.budget.memory / 2 && length <= run.output_limit,
            "the fork came near a limit"
        );
        let mut errors = Clipped::default();
        stderr.rewind().and_then(|()| io::copy(&mut stderr, &mut errors))?;
        stdout.rewind()?;
        let facts = Facts { exit: Exit::Code(0), stop: None, usage };
        Ok((Ended::new(facts, errors.into_text(), false), stdout.take(length)))
    }
}
