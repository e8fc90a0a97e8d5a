//! The backend for Windows.
//!
//! Each program runs in a job object, which counts its whole tree and ends it when the judge's handle closes,
//! however the judge ends. So a launcher is no process here: it is a folder, and a thread that watches the job.

mod account;
mod background;
mod console;
mod exceptions;
mod fork_server;
mod job;
mod launcher;
mod line_ends;
mod overlapped;
mod pipes;
mod scratch;
mod table;

pub use background::{detach, free_space, lower_priority, run_pausable, start_detached, started_as};
pub use console::{Keys, on_interrupt, read_stdin};
pub use exceptions::describe_crash;
pub use fork_server::ForkServer;
pub use launcher::{Launcher, Running};
pub use line_ends::copy_written;
pub use pipes::{InputPipe, NULL_DEVICE, Pipe, Stream, Watch, is_regular_file, stream, wait};
pub use tempfile::tempfile as anonymous_file;

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::ExitCode;
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    HANDLE, HANDLE_FLAG_INHERIT, INVALID_HANDLE_VALUE, SetHandleInformation,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{CreateEventW, INFINITE, WaitForMultipleObjects};
use windows_sys::core::BOOL;

/// The judge gets the stack of a main thread on Linux. Windows would give it an eighth of that.
const JUDGE_STACK: usize = 8 << 20;

/// Returns no limit, since a program's executable decides the size of its stack.
pub fn stack_ceiling() -> u64 {
    u64::MAX
}

/// An executable states its own stack here.
pub fn allow_stack(_: u64) {}

pub fn most_jobs() -> usize {
    1024
}

pub fn serve_if_launcher() -> Option<ExitCode> {
    None
}

/// Readies this process to be the judge, and runs `main`.
pub fn run_as_judge<T: Send>(main: impl FnOnce() -> T + Send) -> io::Result<T> {
    // SAFETY: these calls take plain numbers, and refuse a handle that is none.
    unsafe {
        // Programs inherit it, and so a crash or a missing DLL opens no dialog.
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        // Otherwise every program would hold the judge's streams open, whatever streams it is given.
        for own in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
            SetHandleInformation(own, HANDLE_FLAG_INHERIT, 0);
        }
    }
    if !(console::allow_colours(io::stdout()) & console::allow_colours(io::stderr())) {
        anstream::ColorChoice::Never.write_global();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .name("main".into())
            .stack_size(JUDGE_STACK)
            .spawn_scoped(scope, main)?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn checked(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` is what a call that opens one has just returned.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and nobody else has it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Makes an event that a successful wait resets.
fn new_event() -> io::Result<OwnedHandle> {
    // SAFETY: both pointers may be null.
    unsafe { owned(CreateEventW(std::ptr::null(), 0, 0, std::ptr::null())) }
}

/// Returns the index of the first of `handles` that is signalled, unless `timeout` passes before any is.
fn wait_for_any(handles: &[HANDLE], timeout: Duration) -> Option<usize> {
    let milliseconds = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(INFINITE);
    // SAFETY: the count is that of the slice.
    let result = unsafe { WaitForMultipleObjects(handles.len() as u32, handles.as_ptr(), 0, milliseconds) };
    Some(result as usize).filter(|&index| index < handles.len())
}
