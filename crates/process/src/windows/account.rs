//! Turns the figures that Windows gives for a job into a sample of its tree. Nothing here calls the system.

use std::time::{Duration, Instant};

use crate::CPU_STEP;
use crate::watchdog::{NEGLIGIBLE, Sample};

/// A job whose CPU time has stood still for less than this may be running.
const TWO_STEPS: Duration = CPU_STEP.saturating_mul(2);

/// Adds the user and kernel times that Windows gives, which are in units of 100 ns.
pub fn cpu_time(user: i64, kernel: i64) -> Duration {
    Duration::from_nanos(user.saturating_add(kernel).max(0) as u64) * 100
}

/// The memory of one process, in bytes.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    pub peak_resident: u64,
    pub resident: u64,
    /// The process's private memory, touched or not.
    pub committed: u64,
}

/// A job's living processes, as the table of all processes has them.
#[derive(Default)]
pub struct Activity {
    pub cpu: Duration,
    /// This is true where any thread is running or queued for a core.
    pub runnable: bool,
}

pub struct Account {
    cpu: Duration,
    /// The time at which `cpu` last grew, or a thread was seen to be runnable.
    last_progress: Instant,
    last_activity: Instant,
}

impl Account {
    pub fn new(now: Instant) -> Self {
        Self { cpu: Duration::ZERO, last_progress: now, last_activity: now }
    }

    /// `activity` takes milliseconds, so it is asked for only to tell a job that sleeps from one that waits for a core.
    pub fn sample(
        &mut self,
        now: Instant,
        (mut cpu, processes): (Duration, &[Memory]),
        activity: impl FnOnce() -> Activity,
    ) -> Sample {
        let mut runnable = false;
        if cpu <= self.cpu && now - self.last_progress.max(self.last_activity) >= TWO_STEPS {
            let activity = activity();
            cpu = cpu.max(activity.cpu);
            runnable = activity.runnable;
            self.last_activity = now;
        }
        if cpu > self.cpu || runnable {
            self.cpu = self.cpu.max(cpu);
            self.last_progress = now;
        }
        Sample { cpu: self.cpu, memory: weigh(processes), is_busy: now - self.last_progress < TWO_STEPS }
    }
}

/// Returns the peak memory of the largest process, or what all processes hold now.
pub fn weigh(processes: &[Memory]) -> u64 {
    let largest = processes.iter().map(|process| process.peak_resident).max().unwrap_or(0);
    // That leaves out most of the DLLs that they share.
    let total = processes.iter().map(|process| process.resident.min(process.committed)).sum();
    if total > largest + NEGLIGIBLE { total } else { largest }
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::limits::MIB;

    const STEP: i64 = 156_250;

    /// Looks every 10 ms for a second. Returns the last CPU time, the idle looks and the readings of the table.
    fn follow(steps_at: impl Fn(u32) -> i64, runnable: bool) -> (Duration, usize, usize) {
        let start = Instant::now();
        let mut asked = 0;
        let mut account = Account::new(start);
        let mut look = |ms: u32| {
            let activity = || {
                asked += 1;
                Activity { cpu: Duration::ZERO, runnable }
            };
            account.sample(
                start + Duration::from_millis(ms.into()),
                (cpu_time(steps_at(ms) * STEP, 0), &[]),
                activity,
            )
        };
        let samples: Vec<Sample> = (1..=100).map(|tick| look(10 * tick)).collect();
        (samples[99].cpu, samples.iter().filter(|sample| !sample.is_busy).count(), asked)
    }

    #[test]
    fn times_are_in_units_of_100_ns() {
        assert_eq!(cpu_time(64 * STEP, 2 * STEP), Duration::from_micros(1_031_250));
    }

    #[test]
    fn a_running_job_is_never_idle_between_two_steps_of_its_clock() {
        assert_eq!(follow(|ms| i64::from(ms) * 10_000 / STEP, false), (Duration::from_secs(1), 0, 0));
    }

    #[test]
    fn sleeping_is_idle_and_waiting_for_a_core_is_not() {
        assert_eq!(follow(|_| 0, false), (Duration::ZERO, 97, 25));
        assert_eq!(follow(|_| 0, true), (Duration::ZERO, 0, 25));
    }

    #[test]
    fn only_touched_memory_counts_and_a_small_wrapper_is_free() {
        let process = |peak, resident, committed| Memory {
            peak_resident: peak * MIB,
            resident: resident * MIB,
            committed: committed * MIB,
        };
        assert_eq!(weigh(&[process(4, 4, 900)]), 4 * MIB);
        assert_eq!(weigh(&[process(90, 0, 0)]), 90 * MIB);
        assert_eq!(weigh(&[process(5, 5, 2), process(50, 50, 48)]), 50 * MIB);
        assert_eq!(weigh(&[process(24, 24, 21); 3]), 63 * MIB);
    }
}
