//! Samples a launcher's running tree for its watchdog.

use std::os::unix::process::parent_id;
use std::time::Duration;

use super::snapshot::Snapshot;
use super::{os, table};
use crate::Stop;
use crate::watchdog::{NEGLIGIBLE, Sample, Watchdog};

/// A program in the sandbox may have this many processes at once.
const MOST_PROCESSES: usize = 64;

pub struct Monitor {
    pub watchdog: Watchdog,
    last_total: u64,
    caps_processes: bool,
}

impl Monitor {
    pub fn new(watchdog: Watchdog, caps_processes: bool) -> Self {
        Self { watchdog, last_total: 0, caps_processes }
    }

    /// Takes a sample, and returns any reason to stop. `ended_cpu` is the time of the processes that the launcher has
    /// reaped.
    pub fn look(&mut self, ended_cpu: Duration) -> Option<Stop> {
        let tree = os::descendants(std::process::id() as i32);
        if self.caps_processes && tree.len() > MOST_PROCESSES {
            return Some(Stop::Processes { most: MOST_PROCESSES });
        }
        let sample = Sample {
            cpu: ended_cpu + tree.iter().map(|process| process.cpu).sum(),
            memory: self.weigh(&tree),
            // A suspended judge empties no pipe, which is not the program's fault.
            is_busy: tree.iter().any(|process| process.runnable) || table::is_suspended(parent_id() as i32),
        };
        self.watchdog.look(sample, || tree.iter().filter_map(|process| table::stack_size(process.pid)).max())
    }

    fn weigh(&mut self, tree: &[Snapshot]) -> u64 {
        let largest = tree.iter().map(|process| process.resident).max().unwrap_or(0);
        let mut total: u64 = tree.iter().map(|process| process.resident).sum();
        if total > self.watchdog.memory + NEGLIGIBLE && total > largest + NEGLIGIBLE {
            total = tree.iter().filter_map(|process| table::fair_share_of_memory(process.pid)).sum();
        } else {
            total = largest;
        }
        // Between vfork and exec two processes show the same pages, so a total counts when seen twice.
        largest.max(total.min(std::mem::replace(&mut self.last_total, total)))
    }
}
