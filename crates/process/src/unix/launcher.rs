//! The judge's side of a launcher.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};
use judge_base::files::{self, About};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::tree::KILL_TIMEOUT;
use super::wire::{self, Instruction, LAUNCHER_NAME, LAUNCHER_VARIABLE, RunReport};
use super::{Stream, Watch, os, snapshot};
use crate::{Facts, Launch, Policy, SCRATCH_PREFIX};

pub struct Launcher {
    socket: UnixStream,
    process: Child,
    scratch: TempDir,
    /// This is false from sending an instruction until a good report of it has come.
    sound: bool,
    fast_start: bool,
    /// The policy that was last sent to the launcher.
    policy: Option<Arc<Policy>>,
}

impl Launcher {
    pub fn spawn(env: &[(&str, &str)]) -> Result<Self> {
        let temporary = std::path::absolute(std::env::temp_dir())?;
        let scratch = TempDir::with_prefix_in(SCRATCH_PREFIX, &temporary).writing(&temporary)?;
        let (socket, theirs) = UnixStream::pair().context("cannot start a launcher")?;
        let process = Command::new(os::own_executable())
            .arg0(LAUNCHER_NAME)
            .envs(env.iter().copied())
            .env(LAUNCHER_VARIABLE, scratch.path())
            .current_dir(scratch.path())
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a launcher")?;
        Ok(Self { socket, process, scratch, sound: true, fast_start: false, policy: None })
    }

    /// Returns the launcher's folder, which is removed when the judge ends, however it ends.
    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    pub fn is_sound(&self) -> bool {
        self.sound
    }

    pub fn set_fast_start(&mut self, fast_start: bool) {
        self.fast_start = fast_start;
    }

    pub fn dismiss(&self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
    }

    /// Ends what a launcher that was killed has left running.
    fn kill_orphans(&self) {
        let variable = format!("{LAUNCHER_VARIABLE}={}", self.scratch.path().display());
        let started = Instant::now();
        while let orphans @ [_, ..] = &os::orphans(self.pid(), &variable)[..]
            && started.elapsed() < KILL_TIMEOUT
        {
            for pid in orphans.iter().copied().filter_map(Pid::from_raw) {
                let _ = kill_process(pid, Signal::KILL);
            }
        }
    }

    fn pid(&self) -> i32 {
        self.process.id() as i32
    }

    pub fn start(&mut self, launch: Launch, streams: [Stream; 3]) -> Result<Running<'_>> {
        let executable = launch.command.executable.clone().into();
        self.sound = false;
        let is_new =
            |policy: &&Arc<Policy>| !self.policy.as_ref().is_some_and(|sent| Arc::ptr_eq(sent, policy));
        let policy = launch.command.policy.as_ref().filter(is_new).map(|policy| Policy::clone(policy));
        self.policy = launch.command.policy.clone();
        wire::send(
            &self.socket,
            &Instruction::Run { launch: launch.into(), fast_start: self.fast_start, policy },
            &streams,
        )
        .context("a launcher has ended unexpectedly")?;
        Ok(Running { launcher: self, executable, reported: false })
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.dismiss();
        let _ = self.process.wait();
    }
}

/// A program that is under way. Dropping this ends it.
pub struct Running<'a> {
    launcher: &'a mut Launcher,
    executable: PathBuf,
    reported: bool,
}

impl Running<'_> {
    /// Returns a watch that is ready once the program has ended.
    pub fn watch(&self) -> Watch<'_> {
        Watch::readable(&self.launcher.socket)
    }

    /// Returns whether any of the program's processes is running or queued for a core.
    pub fn is_busy(&self) -> bool {
        snapshot::is_busy(self.launcher.pid())
    }

    /// Lets the program run until its launcher is dropped.
    pub(super) fn leave(mut self) {
        self.reported = true;
    }

    pub fn stop(&self) {
        // A launcher that cannot be reached shows in `finish`.
        let _ = wire::send(&self.launcher.socket, &Instruction::Stop, &[]);
    }

    /// Waits until the whole tree is gone.
    pub fn finish(&mut self) -> Result<Facts> {
        self.reported = true;
        let Ok((report, _)) = wire::receive::<RunReport>(&self.launcher.socket) else {
            self.launcher.kill_orphans();
            bail!("the launcher of {} was killed", files::shown(&self.executable));
        };
        self.launcher.sound = report.is_ok();
        report.map_err(|reason| anyhow!("cannot run {}: {reason}", files::shown(Path::new(&self.executable))))
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if !self.reported {
            self.stop();
            let _ = self.finish();
        }
    }
}
