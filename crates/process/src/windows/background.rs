//! Runs work that nobody waits for, and that gives way to the programs being measured.

use std::env::ArgsOs;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::ptr::null_mut;
use std::time::Duration;

use anyhow::{Result, ensure};
use judge_base::cancel::Cancel;
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, GetCurrentProcess, IDLE_PRIORITY_CLASS, SetPriorityClass,
};

use super::account::weigh;
use super::checked;
use super::job::Job;
use crate::Budget;

const POLL: Duration = Duration::from_millis(5);

/// Puts `command` out of Ctrl-C's reach, and that of the console's closing.
pub fn detach(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW)
}

/// Turns a process's name into an option that no command has, since Windows knows a process only by its file.
fn as_option(name: &str) -> String {
    format!("--as-{name}")
}

/// Starts this executable again under `name`, holding none of the judge's streams.
pub fn start_detached(name: &str, arguments: &[String]) -> io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    // A folder that a process is in cannot be moved.
    detach(&mut command).arg(as_option(name)).args(arguments).current_dir(std::env::temp_dir());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)
}

/// Returns this process's arguments, if [`start_detached`] started it under `name`.
pub fn started_as(name: &str) -> Option<ArgsOs> {
    let mut arguments = std::env::args_os();
    (arguments.nth(1)? == *as_option(name)).then_some(arguments)
}

/// Returns the number of free bytes on the disk of `folder`.
pub fn free_space(folder: &Path) -> io::Result<u64> {
    let path = Vec::from_iter(folder.as_os_str().encode_wide().chain([0]));
    let mut free = 0;
    // SAFETY: the path ends in a zero, and the last two pointers may be null.
    checked(unsafe { GetDiskFreeSpaceExW(path.as_ptr(), &mut free, null_mut(), null_mut()) }).map(|()| free)
}

/// Gives the lowest priority to this process, and to those that it starts.
pub fn lower_priority() -> io::Result<()> {
    // SAFETY: the handle always stands for this process.
    checked(unsafe { SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS) })
}

/// Runs `command` within `budget`, and keeps it and its children stopped while `should_pause`.
pub fn run_pausable(
    mut command: Command,
    budget: Budget,
    cancel: &Cancel,
    should_pause: &dyn Fn() -> bool,
) -> Result<ExitStatus> {
    let wait_for_turn = || {
        while should_pause() && !cancel.is_set() {
            std::thread::sleep(POLL);
        }
        cancel.check()
    };
    wait_for_turn()?;
    command.stdin(Stdio::null());
    let mut job = Job::start(command)?;
    loop {
        if let Some(status) = job.root.try_wait()? {
            return Ok(status);
        }
        ensure!(job.cpu() <= budget.cpu && weigh(&job.memory()) <= budget.memory, "it went past its limits");
        let paused = should_pause().then(|| job.pause());
        wait_for_turn()?;
        drop(paused);
        std::thread::sleep(POLL);
    }
}
