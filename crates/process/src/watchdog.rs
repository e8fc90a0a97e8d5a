//! Holds a running tree against its budget.

use std::time::{Duration, Instant};

use judge_base::limits::MIB;

use super::quota::QuotaWatch;
use super::{Budget, Stop};

pub const TICK: Duration = Duration::from_millis(10);

/// The helpers around a tree's largest process, such as a wrapper script, are not charged while they hold less than
/// this.
pub const NEGLIGIBLE: u64 = 8 * MIB;

/// The state of a process tree at one moment.
pub struct Sample {
    /// The CPU time includes that of the processes that have ended.
    pub cpu: Duration,
    pub memory: u64,
    /// This is false where the time since the last sample counts as idle.
    pub is_busy: bool,
}

pub struct Watchdog {
    budget: Budget,
    quota: Option<QuotaWatch>,
    last_look: Instant,
    last_busy: Instant,
    idle: Duration,
    /// `cpu` and `memory` are the most that was seen. The kernel's own figures miss processes that nobody waits for,
    /// and the memory that several hold together.
    pub cpu: Duration,
    pub memory: u64,
}

impl Watchdog {
    pub fn new(budget: Budget, quota: Option<QuotaWatch>) -> Self {
        let now = Instant::now();
        let zero = Duration::ZERO;
        Self { budget, quota, last_look: now, last_busy: now, idle: zero, cpu: zero, memory: 0 }
    }

    /// A program with minutes to spend, such as a compiler, is looked at less often, since a look costs CPU too.
    pub fn until_next_look(&self) -> Duration {
        (self.budget.cpu / 3000).clamp(TICK, 4 * TICK).saturating_sub(self.last_look.elapsed())
    }

    /// Takes a sample, and returns any reason to stop. `largest_stack` is called only when the tree holds too much
    /// memory.
    pub fn look(&mut self, sample: Sample, largest_stack: impl FnOnce() -> Option<u64>) -> Option<Stop> {
        self.cpu = self.cpu.max(sample.cpu);
        self.memory = self.memory.max(sample.memory);
        let now = Instant::now();
        if sample.is_busy {
            self.last_busy = now;
        } else {
            // A late look, after a suspend for one, says nothing about the time before it.
            self.idle += (now - self.last_look).min(5 * TICK);
        }
        self.last_look = now;

        if self.memory > self.budget.memory {
            Some(Stop::Memory { mostly_stack: largest_stack() > Some(self.memory / 2) })
        } else if self.cpu > self.budget.cpu {
            Some(Stop::Cpu)
        } else if self.idle > self.budget.idle {
            Some(Stop::Idle { stuck: now - self.last_busy > self.budget.idle / 2 })
        } else {
            self.quota.as_mut()?.look()
        }
    }
}
