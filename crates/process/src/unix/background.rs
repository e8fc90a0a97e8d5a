//! Runs work that nobody waits for, and that gives way to the programs being measured.

use std::env::ArgsOs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{fs, io};

use anyhow::Result;
use judge_base::cancel::Cancel;
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process_group, setrlimit};

use super::os;
use crate::Budget;

const POLL: Duration = Duration::from_millis(5);

/// Puts `command` out of Ctrl-C's reach.
pub fn detach(command: &mut Command) -> &mut Command {
    // A session of its own would not do: Linux shares the CPU equally among sessions, whatever their priority.
    command.process_group(0)
}

/// Starts this executable again under `name`, holding none of the judge's streams.
pub fn start_detached(name: &str, arguments: &[String]) -> io::Result<()> {
    let mut command = Command::new(os::own_executable());
    detach(&mut command).arg0(name).args(arguments).current_dir("/");
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}

/// Returns this process's arguments, if [`start_detached`] started it under `name`.
pub fn started_as(name: &str) -> Option<ArgsOs> {
    let mut arguments = std::env::args_os();
    (arguments.next()? == name).then_some(arguments).inspect(|_| close_inherited())
}

/// Closes the descriptors that a new process has inherited. macOS marks a new pipe as not to be inherited in a second
/// step, so this one may hold an end of another thread's pipe, whose reader would then wait for ever.
pub(super) fn close_inherited() {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: nothing in this process owns a descriptor that has come through `exec`.
        unsafe {
            if libc::fcntl(descriptor, libc::F_GETFD) == 0 {
                libc::close(descriptor);
            }
        }
    }
}

/// Returns the number of free bytes on the disk of `folder`.
pub fn free_space(folder: &Path) -> io::Result<u64> {
    Ok(rustix::fs::statvfs(folder).map(|disk| disk.f_bavail * disk.f_frsize)?)
}

/// Gives the lowest priority to this process, and to those that it starts.
pub fn lower_priority() -> io::Result<()> {
    Ok(rustix::process::setpriority_process(None, 19)?)
}

/// Runs `command`, and keeps it and its children stopped while `should_pause`.
/// The kernel holds each to `budget`, so that they end even if this process is killed.
pub fn run_pausable(
    mut command: Command,
    budget: Budget,
    cancel: &Cancel,
    should_pause: &dyn Fn() -> bool,
) -> Result<ExitStatus> {
    // Any process on macOS has more address space than that.
    let space = cfg!(target_os = "linux").then_some((Resource::As, budget.memory));
    let limits = [Some((Resource::Cpu, budget.cpu.as_secs())), space, Some((Resource::Core, 0))];
    let set_limits = move || {
        for (resource, most) in limits.into_iter().flatten() {
            let most = Some(most.min(getrlimit(resource).current.unwrap_or(most)));
            setrlimit(resource, Rlimit { current: most, maximum: most })?;
        }
        Ok(())
    };
    // SAFETY: the hook only makes system calls.
    unsafe { command.pre_exec(set_limits) };
    while should_pause() {
        cancel.check()?;
        std::thread::sleep(POLL);
    }
    let mut child = command.stdin(Stdio::null()).process_group(0).spawn()?;
    let group = Pid::from_child(&child);
    let mut is_paused = false;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if cancel.is_set() {
            kill_process_group(group, Signal::KILL)?;
        } else if should_pause() != is_paused {
            is_paused = !is_paused;
            kill_process_group(group, if is_paused { Signal::STOP } else { Signal::CONT })?;
        }
        std::thread::sleep(POLL);
    }
}
