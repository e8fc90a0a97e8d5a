//! The judge's ends of a program's streams, and waiting for several at once.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;

use super::os;

const CHUNK: usize = 64 << 10;

pub const NULL_DEVICE: &str = "/dev/null";

pub type Stream<'a> = BorrowedFd<'a>;

pub fn stream(open: &impl AsFd) -> Stream<'_> {
    open.as_fd()
}

pub fn is_regular_file(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.is_file())
}

/// Copies a file that a program has written, as it would be on a site.
pub fn copy_written(mut file: File, to: &mut dyn Write) -> io::Result<()> {
    io::copy(&mut file, to).map(drop)
}

/// A watch is something to [`wait`] for.
#[repr(transparent)]
pub struct Watch<'a>(PollFd<'a>);

impl<'a> Watch<'a> {
    pub(super) fn readable(source: &'a impl AsFd) -> Self {
        Self(PollFd::new(source, PollFlags::IN))
    }

    pub fn is_ready(&self) -> bool {
        !self.0.revents().is_empty()
    }
}

/// Waits until one of `watched` is ready, a signal arrives or `timeout` passes.
pub fn wait(watched: &mut [Watch], timeout: Duration) -> io::Result<()> {
    // SAFETY: a `Watch` is a transparent `PollFd`.
    let watched = unsafe { &mut *(std::ptr::from_mut(watched) as *mut [PollFd]) };
    match rustix::event::poll(watched, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// The reading end of a program's stdout or stderr.
pub struct Pipe {
    pipe: PipeReader,
    buffer: Vec<u8>,
}

impl Pipe {
    pub fn open() -> Result<(Self, PipeWriter)> {
        let (pipe, writer) = io::pipe().context("cannot open a pipe")?;
        Ok((Self { pipe, buffer: Vec::new() }, writer))
    }

    pub fn watch(&self) -> Watch<'_> {
        Watch::readable(&self.pipe)
    }

    /// Reads what is in the pipe, once its watch is ready. Returns `None` at the end of the stream.
    pub fn read(&mut self) -> io::Result<Option<&[u8]>> {
        if self.buffer.len() == CHUNK {
            os::widen_pipe(&self.pipe);
            self.buffer.reserve(3 * CHUNK);
        }
        self.buffer.clear();
        self.buffer.reserve(CHUNK);
        let count = rustix::io::retry_on_intr(|| {
            rustix::io::read(&self.pipe, rustix::buffer::spare_capacity(&mut self.buffer))
        })?;
        Ok((count > 0).then_some(&self.buffer))
    }

    /// Returns the bytes that `read` has kept for the next time. On Unix there are none.
    pub fn held_back(&self) -> &[u8] {
        &[]
    }
}

/// The writing end of a program's stdin.
pub struct InputPipe(PipeWriter, os::Gauge);

impl InputPipe {
    pub fn open() -> Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe().context("cannot open a pipe")?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        Ok((Self(writer, os::Gauge::of(&reader)?), reader))
    }

    /// Returns a watch that is ready once the pipe has room.
    pub fn watch(&self) -> Watch<'_> {
        Watch(PollFd::new(&self.0, PollFlags::OUT))
    }

    /// Writes as much as the pipe has room for, or fails with `WouldBlock`.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    /// Returns whether the program has read all that was written.
    pub fn is_empty(&self) -> bool {
        self.1.unread(&self.0).is_ok_and(|unread| unread == 0)
    }
}
