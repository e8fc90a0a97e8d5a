//! Keeps the launchers of one judge, and lends them out.

use std::fs::File;
use std::io::Write;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::Result;
use judge_base::cancel::Cancel;

use super::forking::Run;
use super::{Budget, Command, Ended, ForkServers, Launcher};

/// A launcher that has entered the sandbox cannot leave it, so each runs programs of one kind.
#[derive(Clone, Copy, PartialEq)]
enum Confinement {
    Unconfined,
    Confined { is_compiler: bool },
}

/// Launchers that are started when first needed and then kept.
pub struct Launchers {
    env: Vec<(&'static str, &'static str)>,
    idle: Mutex<Vec<(Confinement, Launcher)>>,
    fast_start: AtomicBool,
    fork_servers: Mutex<Option<Arc<ForkServers>>>,
    /// This launcher runs nothing, and only clears its folder away.
    keeper: OnceLock<Launcher>,
}

impl Launchers {
    /// Every program gets `env` on top of the judge's own environment.
    pub fn new(env: Vec<(&'static str, &'static str)>) -> Self {
        Self {
            env,
            idle: Mutex::default(),
            fast_start: AtomicBool::new(false),
            fork_servers: Mutex::default(),
            keeper: OnceLock::new(),
        }
    }

    /// Does `work`, during which a program that can be forked runs by `servers`.
    pub fn with_fork_servers<T>(&self, servers: Option<Arc<ForkServers>>, work: impl FnOnce() -> T) -> T {
        *self.fork_servers() = servers;
        let result = work();
        *self.fork_servers() = None;
        result
    }

    fn fork_servers(&self) -> MutexGuard<'_, Option<Arc<ForkServers>>> {
        self.fork_servers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Turns the fast start on or off. It saves 0.15 ms a run, but no peak of memory then reads below about 5 MiB.
    pub fn set_fast_start(&self, fast_start: bool) {
        self.fast_start.store(fast_start, Ordering::Relaxed);
    }

    /// Returns a folder that is removed when the judge ends, however it ends.
    pub fn scratch(&self) -> Result<&Path> {
        let keeper = match self.keeper.get() {
            Some(keeper) => keeper,
            None => Launcher::spawn(&[]).map(|keeper| self.keeper.get_or_init(|| keeper))?,
        };
        Ok(keeper.folder())
    }

    /// Lends out a launcher for `command`, and for other commands that are confined as it is.
    pub fn lease(&self, command: &Command) -> Result<Lease<'_>> {
        let confinement = command.policy.as_ref().map_or(Confinement::Unconfined, |policy| {
            Confinement::Confined { is_compiler: policy.is_compiler }
        });
        let mut all = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = all.iter().rposition(|(other, _)| *other == confinement).map(|index| all.remove(index).1);
        drop(all);
        let mut launcher = idle.map_or_else(|| Launcher::spawn(&self.env), Ok)?;
        launcher.set_fast_start(self.fast_start.load(Ordering::Relaxed));
        Ok(Lease { launcher: Some(launcher), confinement, owner: self })
    }
}

impl Drop for Launchers {
    /// Dismisses all launchers before waiting for any, so that they exit in parallel.
    fn drop(&mut self) {
        self.idle
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .for_each(|(_, launcher)| launcher.dismiss());
    }
}

/// A launcher in use, which returns to the pool when dropped.
pub struct Lease<'a> {
    launcher: Option<Launcher>,
    confinement: Confinement,
    owner: &'a Launchers,
}

impl Lease<'_> {
    /// Works as [`Launcher::run`] does, or by a fork server while those are in use.
    pub fn run_or_fork(
        &mut self,
        (command, budget): (&Command, Budget),
        input: Option<&File>,
        (output, output_limit): (&mut dyn Write, u64),
        cancel: &Cancel,
    ) -> Result<Ended> {
        let env = &self.owner.env;
        let servers = self.owner.fork_servers().clone();
        match servers {
            Some(servers) => {
                servers.run(&Run { command, budget, input, output_limit, env, cancel }, self, output)
            }
            None => self.run(command, Some(budget), input, (output, output_limit), cancel),
        }
    }
}

impl Deref for Lease<'_> {
    type Target = Launcher;

    fn deref(&self) -> &Launcher {
        self.launcher.as_ref().expect("it is taken only on drop")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Launcher {
        self.launcher.as_mut().expect("it is taken only on drop")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let sound =
            self.launcher.take().filter(Launcher::is_sound).map(|launcher| (self.confinement, launcher));
        self.owner.idle.lock().unwrap_or_else(PoisonError::into_inner).extend(sound);
    }
}
