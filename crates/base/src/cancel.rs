//! Calls off work that is under way.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// A flag that is also set when any of its ancestors is.
#[derive(Clone, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
    deadline: Option<Instant>,
}

impl Cancel {
    /// Returns the flag itself, without its ancestors, for a signal handler to set.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.own.clone()
    }

    pub fn child(&self) -> Self {
        Self { parent: Some(Arc::new(self.clone())), ..Self::default() }
    }

    /// Returns a child that sets itself after `time`.
    pub fn within(&self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..self.child() }
    }

    pub fn set(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    /// Clears this flag, and leaves its ancestors as they are.
    pub fn clear(&self) {
        self.own.store(false, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.own.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| deadline < Instant::now())
            || self.parent.as_ref().is_some_and(|parent| parent.is_set())
    }

    /// Waits for `work`, such as reading a silent keyboard. If this flag is set first, the work is left to its
    /// thread.
    pub fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Cancelled> {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(work()).is_ok());
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Err(mpsc::RecvTimeoutError::Timeout) => self.check()?,
                result => return result.or(Err(Cancelled)),
            }
        }
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_set() { Err(Cancelled) } else { Ok(()) }
    }
}

#[derive(Debug)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("interrupted")
    }
}

impl std::error::Error for Cancelled {}
