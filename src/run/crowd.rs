//! Who else was running. Programs that share caches and cores each take more CPU time.

use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Crowd {
    floor: RwLock<()>,
    clock: Mutex<Clock>,
}

/// Runs only while two or more are at work.
#[derive(Default)]
struct Clock {
    present: usize,
    crowded_since: Option<Instant>,
    total: Duration,
}

impl Crowd {
    /// Does `work` beside whatever else is running, and also returns for how long something was.
    pub fn join<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        let _shared = self.floor.read().unwrap_or_else(PoisonError::into_inner);
        let before = self.count(|present| present + 1);
        let result = work();
        (result, self.count(|present| present - 1) - before)
    }

    /// Does `work` once everything else has finished, and lets nothing start meanwhile.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.floor.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    fn count(&self, change: fn(usize) -> usize) -> Duration {
        let mut clock = self.clock.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        clock.total = clock.total + clock.crowded_since.map_or(Duration::ZERO, |since| now - since);
        clock.present = change(clock.present);
        clock.crowded_since = (clock.present > 1).then_some(now);
        clock.total
    }
}
