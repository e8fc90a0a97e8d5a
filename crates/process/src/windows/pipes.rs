//! The judge's ends of a program's streams, and waiting for several at once.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, GetFileType};

use super::line_ends::LineEnds;
use super::overlapped::End;
use super::wait_for_any;

const OUTPUT_ROOM: usize = 256 << 10;
/// A program's stdin holds as many bytes as a pipe on Linux.
const INPUT_ROOM: usize = 64 << 10;

pub const NULL_DEVICE: &str = "NUL";

pub type Stream<'a> = BorrowedHandle<'a>;

pub fn stream(open: &impl AsHandle) -> Stream<'_> {
    open.as_handle()
}

pub fn is_regular_file(file: &File) -> io::Result<bool> {
    // SAFETY: the handle is open.
    Ok(unsafe { GetFileType(file.as_raw_handle()) } == FILE_TYPE_DISK)
}

enum Source<'a> {
    Output(&'a Pipe),
    Input(&'a InputPipe),
    /// The handle is `None` where the thread has been joined.
    Thread(Option<BorrowedHandle<'a>>),
}

/// A watch is something to [`wait`] for.
pub struct Watch<'a> {
    source: Source<'a>,
    is_ready: bool,
}

impl<'a> Watch<'a> {
    fn new(source: Source<'a>) -> Self {
        Self { source, is_ready: false }
    }

    pub(super) fn end_of(thread: Option<&'a impl AsHandle>) -> Self {
        Self::new(Source::Thread(thread.map(AsHandle::as_handle)))
    }

    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// Unless the watch is ready, returns a handle that is signalled when it may have become so.
    fn poll(&mut self) -> Option<HANDLE> {
        let handle = match self.source {
            Source::Output(pipe) => pipe.poll(),
            Source::Input(pipe) => pipe.poll(),
            Source::Thread(thread) => thread
                .map(|one| one.as_raw_handle())
                .filter(|&one| wait_for_any(&[one], Duration::ZERO).is_none()),
        };
        self.is_ready = handle.is_none();
        handle
    }
}

/// Waits until one of `watched` may be ready, or `timeout` passes.
pub fn wait(watched: &mut [Watch], timeout: Duration) -> io::Result<()> {
    // The watches are polled backwards, since a program's end comes after its pipes: once it shows, so does all that was written.
    let mut poll = || -> Vec<HANDLE> { watched.iter_mut().rev().filter_map(Watch::poll).collect() };
    let handles = poll();
    if handles.len() == watched.len() && !timeout.is_zero() && wait_for_any(&handles, timeout).is_some() {
        watched.iter_mut().rev().for_each(|one| _ = one.poll());
    }
    Ok(())
}

/// The reading end of a program's stdout or stderr. It gives LF for the CRLF of a stream in text mode.
pub struct Pipe {
    end: RefCell<End>,
    line_ends: LineEnds,
    buffer: Vec<u8>,
}

impl Pipe {
    pub fn open() -> Result<(Self, File)> {
        let (end, writer) = End::open(false, OUTPUT_ROOM as u32).context("cannot open a pipe")?;
        Ok((Self { end: end.into(), line_ends: LineEnds::default(), buffer: Vec::new() }, writer))
    }

    pub fn watch(&self) -> Watch<'_> {
        Watch::new(Source::Output(self))
    }

    /// A read of no bytes ends when there are some, and leaves them in the pipe.
    fn poll(&self) -> Option<HANDLE> {
        let mut end = self.end.borrow_mut();
        end.take_finished();
        let is_empty = end.available().is_ok_and(|count| count == 0);
        (is_empty && (!end.is_idle() || end.begin(Vec::new()).is_ok())).then(|| end.event())
    }

    /// Reads what is in the pipe, once its watch is ready. Returns `None` at the end of the stream.
    pub fn read(&mut self) -> io::Result<Option<&[u8]>> {
        let end = self.end.get_mut();
        let count = match end.available() {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Ok(
                    Some(std::mem::take(&mut self.line_ends).held_back()).filter(|rest| !rest.is_empty())
                );
            }
            count => count?.min(OUTPUT_ROOM),
        };
        self.buffer.clear();
        if count > 0 {
            end.begin(vec![0; count])?;
            self.line_ends.convert(&end.finish()?, &mut self.buffer);
        }
        Ok(Some(&self.buffer))
    }

    /// Returns the bytes that `read` has kept for the next time.
    pub fn held_back(&self) -> &[u8] {
        self.line_ends.held_back()
    }
}

/// The writing end of a program's stdin.
///
/// Windows does not tell how much of a pipe is unread. So this one has no room of its own, and a write is
/// under way until the program has read it.
pub struct InputPipe(RefCell<Option<Writes>>);

struct Writes {
    end: End,
    /// This many bytes are unread. Bytes that the program left when it closed its end stay unread for good.
    unread: usize,
    is_broken: bool,
}

impl InputPipe {
    pub fn open() -> Result<(Self, File)> {
        let (end, reader) = End::open(true, 0).context("cannot open a pipe")?;
        Ok((Self(Some(Writes { end, unread: 0, is_broken: false }).into()), reader))
    }

    fn with_writes<T>(&self, action: impl FnOnce(&mut Writes) -> T) -> T {
        let mut writes = self.0.borrow_mut();
        let writes = writes.as_mut().expect("it is taken only on drop");
        while let Some(result) = writes.end.take_finished() {
            writes.is_broken |= result.is_err();
            writes.unread -= result.map_or(0, |bytes| bytes.len());
        }
        action(writes)
    }

    /// Returns a watch that is ready once the pipe has room.
    pub fn watch(&self) -> Watch<'_> {
        Watch::new(Source::Input(self))
    }

    fn poll(&self) -> Option<HANDLE> {
        self.with_writes(|writes| {
            (writes.unread == INPUT_ROOM && !writes.is_broken).then(|| writes.end.event())
        })
    }

    /// Writes as much as the pipe has room for, or fails with `WouldBlock`.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_writes(|writes| match bytes.len().min(INPUT_ROOM - writes.unread) {
            _ if writes.is_broken => Err(io::ErrorKind::BrokenPipe.into()),
            0 => Err(io::ErrorKind::WouldBlock.into()),
            count => {
                writes.end.begin(bytes[..count].to_vec())?;
                writes.unread += count;
                Ok(count)
            }
        })
    }

    /// Returns whether the program has read all that was written.
    pub fn is_empty(&self) -> bool {
        self.with_writes(|writes| writes.unread == 0)
    }
}

impl Drop for InputPipe {
    /// Closing would take back what is unread, so that waits until the program has read it, or has ended.
    fn drop(&mut self) {
        if !self.with_writes(|writes| writes.end.is_idle())
            && let Some(Writes { mut end, .. }) = self.0.take()
        {
            let _ = std::thread::Builder::new().spawn(move || end.finish());
        }
    }
}
