//! Measures how long programs run at the same time. Programs that share caches and cores each take more CPU time.

use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Overlap {
    turn: RwLock<()>,
    clock: Mutex<Clock>,
}

impl Overlap {
    /// Does `work` beside whatever else is running, and also returns how long the two overlapped.
    pub fn shared<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        let _shared = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        let count =
            |change| self.clock.lock().unwrap_or_else(PoisonError::into_inner).count(change, Instant::now());
        let before = count(1);
        let result = work();
        (result, count(-1) - before)
    }

    /// Does `work` once everything else has finished, and lets nothing start meanwhile.
    pub fn exclusive<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

/// This clock runs only while two or more programs do.
#[derive(Default)]
struct Clock {
    running: isize,
    since: Option<Instant>,
    total: Duration,
}

impl Clock {
    fn count(&mut self, change: isize, now: Instant) -> Duration {
        self.total += self.since.map_or(Duration::ZERO, |since| now - since);
        self.running += change;
        self.since = (self.running > 1).then_some(now);
        self.total
    }
}
