//! The judge's side of a fork server: an interpreter that has started once, and forks a script for each run.
//!
//! A server runs under a launcher of its own, which holds it and its forks to the limit on memory. Its stdin is a socket
//! with the framing of `wire`. A request is the run's arguments as lists of bytes, with the three streams attached. The
//! reply is `[CPU seconds, ru_maxrss]`. After a run that fails or leaves a file behind, the server ends with no reply.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use judge_base::cancel::Cancel;

use super::{Launcher, NULL_DEVICE, Stream, Watch, stream, table, wait, wire};
use crate::watchdog::TICK;
use crate::{Budget, Command, Launch, Usage};

pub struct ForkServer {
    socket: UnixStream,
    /// Dropping the launcher ends the server and all that it has started.
    _launcher: Launcher,
}

impl ForkServer {
    pub fn start(command: Command, budget: Budget, env: &[(&str, &str)]) -> Result<Self> {
        let mut launcher = Launcher::spawn(env)?;
        let (socket, theirs) = UnixStream::pair()?;
        let null = File::options().write(true).open(NULL_DEVICE)?;
        let budget = Some(Budget { cpu: Duration::MAX, idle: Duration::MAX, ..budget });
        launcher.start(Launch { command, budget }, [stream(&theirs), stream(&null), stream(&null)])?.leave();
        Ok(Self { socket, _launcher: launcher })
    }

    /// Runs the script once. After an error, the server is of no more use.
    pub fn run(
        &mut self,
        args: &[OsString],
        streams: [Stream; 3],
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Usage> {
        let started = Instant::now();
        let args: Vec<&[u8]> = args.iter().map(|word| word.as_encoded_bytes()).collect();
        wire::send(&self.socket, &args, &streams)?;
        loop {
            cancel.check()?;
            let mut watched = [Watch::readable(&self.socket)];
            wait(&mut watched, TICK)?;
            ensure!(started.elapsed() < timeout, "the fork took too long");
            if watched[0].is_ready() {
                let ((cpu, memory), _) = wire::receive::<(f64, u64)>(&self.socket)?;
                let cpu = Duration::try_from_secs_f64(cpu)?;
                return Ok(Usage { cpu, wall: started.elapsed(), memory: memory * table::MAXRSS_UNIT });
            }
        }
    }
}
