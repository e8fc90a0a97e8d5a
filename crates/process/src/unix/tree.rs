//! Accounts for a launcher's program and all that it starts, up to the last `wait`.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};

use super::{os, signals, table};
use crate::Exit;

/// Killing gives up after this long, since a process that changed its user may be out of reach.
pub const KILL_TIMEOUT: Duration = Duration::from_secs(5);

pub struct ProcessTree {
    pub root: Pid,
    /// The way in which the program's first process ended.
    pub exit: Option<Exit>,
    /// The CPU time of all processes that have ended.
    pub cpu: Duration,
    /// The peak memory of the largest process that has ended.
    pub memory: u64,
}

impl ProcessTree {
    pub fn of(root: Pid) -> Self {
        Self { root, exit: None, cpu: Duration::ZERO, memory: 0 }
    }

    /// Accounts for every process that has ended, and says whether any is left.
    pub fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: `rusage` is plain integers, for which zero is valid.
            let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
            // SAFETY: both pointers are to live locals. No safe wrapper returns one child's usage.
            let pid = unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage) };
            if pid <= 0 {
                return pid == 0;
            }
            for time in [usage.ru_utime, usage.ru_stime] {
                self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            self.memory = self.memory.max(usage.ru_maxrss as u64 * table::MAXRSS_UNIT);
            if pid == self.root.as_raw_pid() {
                self.exit = Some(if libc::WIFSIGNALED(status) {
                    signals::killed_by(libc::WTERMSIG(status))
                } else {
                    Exit::Code(libc::WEXITSTATUS(status))
                });
            }
        }
    }

    /// Ends whatever is left. It takes rounds, since a process may fork while the others are listed.
    pub fn kill_all(&mut self) {
        let started = Instant::now();
        while started.elapsed() < KILL_TIMEOUT {
            let has_children = self.reap();
            if !has_children && os::ADOPTS_ORPHANS {
                return;
            }
            // All are listed before any is killed, since some can be found only through their parents.
            let mut left = os::descendants(getpid().as_raw_pid());
            left.retain(|process| !process.has_ended);
            if !has_children && left.is_empty() {
                return;
            }
            let _ = kill_process_group(self.root, Signal::KILL);
            for pid in left.iter().filter_map(|process| Pid::from_raw(process.pid)) {
                let _ = kill_process(pid, Signal::KILL);
            }
            std::thread::sleep(Duration::from_micros(500));
        }
    }
}
