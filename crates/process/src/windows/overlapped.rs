//! The judge's end of a pipe, with reads and writes that go on while the judge does something else.
//! Only a named pipe can do that.

use std::collections::VecDeque;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{NonNull, null, null_mut};

use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, GENERIC_READ, GENERIC_WRITE, HANDLE,
};
use windows_sys::Win32::Storage::FileSystem::*;
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PeekNamedPipe};

use super::{checked, new_event, owned, wait_for_any};
use crate::watchdog::TICK;

/// The system writes to both fields until the transfer is over.
struct Transfer {
    state: OVERLAPPED,
    bytes: Vec<u8>,
}

pub struct End {
    pipe: OwnedHandle,
    /// This event is set when any transfer is over.
    event: OwnedHandle,
    is_writer: bool,
    /// The transfers under way, oldest first. Each is from `Box::leak`, and so stays where it is.
    transfers: VecDeque<NonNull<Transfer>>,
}

// SAFETY: it owns its transfers, and any thread may ask for their results.
unsafe impl Send for End {}

impl End {
    /// Opens a pipe, and returns the judge's end and the program's. A write that does not fit in `room` bytes goes on
    /// until it has been read.
    pub fn open(is_writer: bool, room: u32) -> io::Result<(Self, File)> {
        let name = format!(r"\\.\pipe\judge-{}-{:x}", std::process::id(), RandomState::new().hash_one(()));
        let wide: Vec<u16> = name.encode_utf16().chain([0]).collect();
        let (ours, theirs) = match is_writer {
            true => (PIPE_ACCESS_OUTBOUND, GENERIC_READ | FILE_WRITE_ATTRIBUTES),
            false => (PIPE_ACCESS_INBOUND, GENERIC_WRITE | FILE_READ_ATTRIBUTES),
        };
        let mode = ours | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        // SAFETY: the name ends in a zero.
        let pipe = unsafe {
            owned(CreateNamedPipeW(wide.as_ptr(), mode, PIPE_REJECT_REMOTE_CLIENTS, 1, room, room, 0, null()))
        }?;
        let theirs = File::options().access_mode(theirs).open(name)?;
        Ok((Self { pipe, event: new_event()?, is_writer, transfers: VecDeque::new() }, theirs))
    }

    pub fn event(&self) -> HANDLE {
        self.event.as_raw_handle()
    }

    /// Returns how many bytes can be read at once. It fails at the end of the stream.
    pub fn available(&self) -> io::Result<usize> {
        let mut count = 0;
        // SAFETY: `count` is a live local, and the other pointers may be null.
        checked(unsafe {
            PeekNamedPipe(self.pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut count, null_mut())
        })?;
        Ok(count as usize)
    }

    /// Starts to write `bytes`, or to read into them.
    pub fn begin(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        let state = OVERLAPPED { hEvent: self.event(), ..OVERLAPPED::default() };
        let transfer = NonNull::from(Box::leak(Box::new(Transfer { state, bytes })));
        // SAFETY: the transfer is freed only once it is over, or where it has not begun.
        unsafe {
            let pipe = self.pipe.as_raw_handle();
            let Transfer { state, bytes } = &mut *transfer.as_ptr();
            let begun = checked(match self.is_writer {
                true => WriteFile(pipe, bytes.as_ptr(), bytes.len() as u32, null_mut(), state),
                false => ReadFile(pipe, bytes.as_mut_ptr(), bytes.len() as u32, null_mut(), state),
            });
            if begun.as_ref().is_err_and(|error| error.raw_os_error() != Some(ERROR_IO_PENDING as i32)) {
                drop(Box::from_raw(transfer.as_ptr()));
                return begun;
            }
        }
        self.transfers.push_back(transfer);
        Ok(())
    }

    pub fn is_idle(&self) -> bool {
        self.transfers.is_empty()
    }

    /// Returns the bytes that the oldest transfer has moved, if it is over.
    pub fn take_finished(&mut self) -> Option<io::Result<Vec<u8>>> {
        let transfer = self.transfers.front()?.as_ptr();
        let mut count = 0;
        // SAFETY: the transfer is live.
        let result = checked(unsafe {
            GetOverlappedResult(self.pipe.as_raw_handle(), &raw const (*transfer).state, &mut count, 0)
        });
        if result.as_ref().is_err_and(|error| error.raw_os_error() == Some(ERROR_IO_INCOMPLETE as i32)) {
            return None;
        }
        self.transfers.pop_front();
        // SAFETY: the system has done with it.
        let mut bytes = unsafe { Box::from_raw(transfer) }.bytes;
        bytes.truncate(count as usize);
        Some(result.map(|()| bytes))
    }

    /// Waits for all transfers, and returns what the last one moved.
    pub fn finish(&mut self) -> io::Result<Vec<u8>> {
        let mut last = Ok(Vec::new());
        while !self.is_idle() {
            match self.take_finished() {
                Some(result) => last = result,
                None => _ = wait_for_any(&[self.event()], TICK),
            }
        }
        last
    }
}

impl Drop for End {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and null stands for all its transfers.
        unsafe { CancelIoEx(self.pipe.as_raw_handle(), null()) };
        let _ = self.finish();
    }
}
