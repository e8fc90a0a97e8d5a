//! Reads the state of processes from the system's table of them.

use std::collections::HashSet;
use std::time::Duration;

use super::{os, table};

pub struct Snapshot {
    pub pid: i32,
    /// The CPU time includes that of the children which the process has waited for.
    pub cpu: Duration,
    pub resident: u64,
    /// This is true where any thread is running or queued for a core.
    pub runnable: bool,
    /// This is true for a zombie.
    pub has_ended: bool,
    pub children: Vec<i32>,
}

/// Returns the processes in `pending` that are still there, and all their descendants, each once.
pub fn with_descendants(mut pending: Vec<i32>) -> Vec<Snapshot> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    while let Some(pid) = pending.pop() {
        if let Some(process) = seen.insert(pid).then(|| table::snapshot(pid)).flatten() {
            pending.extend(&process.children);
            found.push(process);
        }
    }
    found
}

/// Returns whether `launcher`, or anything below it, is running or queued for a core.
pub fn is_busy(launcher: i32) -> bool {
    // The launcher is read last, since it wakes when its program ends.
    os::descendants(launcher).into_iter().any(|process| process.runnable)
        || table::snapshot(launcher).is_some_and(|process| process.runnable)
}

/// Returns the session of a process, or a negative number where the process is gone.
pub fn session_of(pid: i32) -> i32 {
    // SAFETY: it takes a plain number. rustix's wrapper cannot return 0, the session of a kernel thread.
    unsafe { libc::getsid(pid) }
}
