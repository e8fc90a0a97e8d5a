//! Runs one program to its end, and keeps what it writes in bounded memory.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use judge_base::cancel::Cancel;

use super::backend::{self, Pipe, stream, wait};
use super::watchdog::TICK;
use super::{Budget, Facts, Launch, Launcher, Stop};
use crate::Command;

pub struct Ended {
    pub facts: Facts,
    /// The program's stderr. Of a long one, only the start and the end are kept.
    pub stderr: String,
    /// This is true where the program wrote more than its output limit, or than its quota.
    pub flooded: bool,
}

impl Ended {
    pub(super) fn new(facts: Facts, stderr: String, has_flooded_stdout: bool) -> Self {
        Self { facts, stderr, flooded: has_flooded_stdout || matches!(facts.stop, Some(Stop::Files { .. })) }
    }
}

impl Launcher {
    /// Returns a path for the holder of this launcher to use. The file is removed with the launcher.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// Runs `command`, copying up to `output_limit` bytes of its stdout to `output`.
    pub fn run(
        &mut self,
        command: &Command,
        budget: Option<Budget>,
        input: Option<&File>,
        (output, output_limit): (&mut dyn Write, u64),
        cancel: &Cancel,
    ) -> Result<Ended> {
        let input = private_stdin(input)?;
        let (mut stdout, their_stdout) = Pipe::open()?;
        let (mut stderr, their_stderr) = Pipe::open()?;
        let launch = Launch { command: command.clone(), budget };
        let mut running =
            self.start(launch, [stream(&input), stream(&their_stdout), stream(&their_stderr)])?;
        // Our copies of the writing ends stay open, so that a pipe's closing wakes nobody.

        // Most runs are over at once and fit the pipes, and then need only this one wake-up.
        wait(&mut [running.watch()], Duration::from_millis(2))?;
        let mut errors = Clipped::default();
        let mut written = 0;
        let mut facts = None;
        loop {
            cancel.check()?;
            let mut watched = [stdout.watch(), stderr.watch(), running.watch()];
            wait(&mut watched, if facts.is_some() { Duration::ZERO } else { TICK })?;
            let [has_output, has_errors, has_ended] = watched.map(|one| one.is_ready());
            if has_output {
                let chunk = stdout.read()?.unwrap_or_default();
                let was_within = written <= output_limit;
                written += chunk.len() as u64;
                if written <= output_limit {
                    output.write_all(chunk).context("cannot store the output")?;
                } else if was_within {
                    running.stop();
                }
            }
            if has_errors {
                errors.push(stderr.read()?.unwrap_or_default());
            }
            match facts {
                None if has_ended => facts = Some(running.finish()?),
                Some(facts) if !has_output && !has_errors || written > output_limit => {
                    output.write_all(stdout.held_back()).context("cannot store the output")?;
                    return Ok(Ended::new(facts, errors.into_text(), written > output_limit));
                }
                _ => {}
            }
        }
    }

    /// Runs `command` on the judge's own streams, or with `input` as stdin.
    pub fn run_on(
        &mut self,
        command: &Command,
        budget: Budget,
        input: Option<&File>,
        cancel: &Cancel,
    ) -> Result<Ended> {
        let mut stdin = match input {
            Some(file) => file.try_clone()?,
            None => File::from(stream(&io::stdin()).try_clone_to_owned()?),
        };
        if backend::is_regular_file(&stdin)? {
            stdin = private_copy(&stdin)?;
        }
        let stdout = io::stdout();
        let stderr = io::stderr();
        let streams = [stream(&stdin), stream(&stdout), stream(&stderr)];
        let mut running = self.start(Launch { command: command.clone(), budget: Some(budget) }, streams)?;
        loop {
            cancel.check()?;
            let mut watched = [running.watch()];
            wait(&mut watched, TICK)?;
            if watched[0].is_ready() {
                return Ok(Ended::new(running.finish()?, String::new(), false));
            }
        }
    }
}

/// Returns the stdin for a run: its own copy of `input`, or else an empty one.
pub(super) fn private_stdin(input: Option<&File>) -> Result<File> {
    input.map_or_else(|| Ok(File::open(backend::NULL_DEVICE)?), private_copy)
}

/// Copies what is left to read of `file`. A program that has the file itself can open it again for writing, as
/// /dev/stdin. A pipe would not do for programs that seek in their input or map it.
fn private_copy(mut file: &File) -> Result<File> {
    let mut copy = || {
        let mut copy = backend::anonymous_file()?;
        io::copy(&mut file, &mut copy)?;
        copy.rewind().map(|()| copy)
    };
    copy().context("cannot copy the input")
}

/// Keeps the start and the end of a stream.
#[derive(Default)]
pub struct Clipped {
    bytes: Vec<u8>,
    dropped: u64,
}

impl Clipped {
    const KEPT_AT_EACH_END: usize = 16 << 10;

    pub fn push(&mut self, chunk: &[u8]) {
        self.bytes.extend_from_slice(chunk);
        if let Some(excess) = self.bytes.len().checked_sub(2 * Self::KEPT_AT_EACH_END) {
            self.bytes.drain(Self::KEPT_AT_EACH_END..Self::KEPT_AT_EACH_END + excess);
            self.dropped += excess as u64;
        }
    }

    pub fn into_text(self) -> String {
        if self.dropped == 0 {
            return String::from_utf8_lossy(&self.bytes).into_owned();
        }
        let (start, end) = self.bytes.split_at(Self::KEPT_AT_EACH_END);
        format!("{}\n…\n{}", String::from_utf8_lossy(start), String::from_utf8_lossy(end))
    }
}

impl Write for Clipped {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        self.push(chunk);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
