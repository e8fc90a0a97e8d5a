//! A session owns the engine, and the queue of the jobs that use it.
//!
//! Jobs run one at a time, in the order in which they were started, so that none disturbs another's timing.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use judge_base::cancel::Cancel;

use crate::pipeline::Pipeline;
use crate::run::{Engine, Event, Events};
use crate::workspace::Workspace;

/// Parsers recurse on what users write, so a job gets the stack of a main thread on Linux.
const STACK: usize = 8 << 20;

type Work = Box<dyn FnOnce(&Engine) + Send>;

/// Dropping a session waits for its jobs.
pub struct Session {
    /// `stop` stops every job, for as long as it is set.
    pub stop: Cancel,
    next_id: AtomicU64,
    /// `worker` holds the queue, and the thread that works through it.
    worker: Option<(Sender<Work>, JoinHandle<()>)>,
}

/// `Job` is an operation that is queued, running or finished.
pub struct Job<T> {
    pub id: u64,
    /// `stop` stops this job alone.
    pub stop: Cancel,
    /// All events have been sent by the time that the report is there.
    pub events: Receiver<Event>,
    report: Receiver<thread::Result<Result<T>>>,
}

impl Session {
    /// `workers` is the number of cases that run at once, by default the number of cores.
    pub fn new(workers: Option<usize>, stop: Cancel) -> Result<Self> {
        let engine = Engine::new(workers)?;
        let (queue, queued) = mpsc::channel::<Work>();
        let thread = thread::Builder::new()
            .stack_size(STACK)
            .spawn(move || queued.into_iter().for_each(|work| work(&engine)))
            .context("cannot start threads; try a lower -j")?;
        Ok(Self { stop, next_id: AtomicU64::new(1), worker: Some((queue, thread)) })
    }

    /// Queues `operation`, and returns at once. A job that is stopped before its turn does not begin.
    pub fn start<T: Send + 'static>(
        &self,
        workspace: &Arc<Workspace>,
        operation: impl FnOnce(Pipeline) -> Result<T> + Send + 'static,
    ) -> Job<T> {
        let (events, received) = Events::channel();
        let (reporter, report) = mpsc::channel();
        let stop = self.stop.child();
        let cancel = stop.clone();
        let workspace = workspace.clone();
        let work = move |engine: &Engine| {
            let result = panic::catch_unwind(AssertUnwindSafe(|| {
                cancel.check()?;
                operation(Pipeline { workspace: &workspace, engine, events: &events, cancel: &cancel })
            }));
            // Whoever started the job may have lost interest in it.
            let _ = reporter.send(result);
        };
        if let Some((queue, _)) = &self.worker {
            let _ = queue.send(Box::new(work));
        }
        Job { id: self.next_id.fetch_add(1, Ordering::Relaxed), stop, events: received, report }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.worker.take() {
            drop(queue);
            let _ = thread.join();
        }
    }
}

impl<T> Job<T> {
    /// Returns the report if it comes within `time`. It is returned only once.
    pub fn wait(&self, time: Duration) -> Option<Result<T>> {
        match self.report.recv_timeout(time) {
            Ok(result) => Some(result.unwrap_or_else(|panic| panic::resume_unwind(panic))),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(anyhow!("job {} has no report left", self.id))),
        }
    }
}

#[cfg(test)]
mod tests {
    use judge_base::cancel::Cancelled;

    use super::*;

    const LONG: Duration = Duration::from_secs(60);

    fn until_stopped(pipeline: Pipeline) -> Result<()> {
        pipeline.events.note("running");
        Ok(pipeline.cancel.wait_for(|| thread::sleep(LONG))?)
    }

    #[test]
    fn jobs_take_turns_and_each_has_its_own_stop() {
        let session = Session::new(Some(1), Cancel::default()).unwrap();
        let workspace = Arc::new(Workspace::find_or_bare().unwrap());
        let running = session.start(&workspace, until_stopped);
        let withdrawn = session.start(&workspace, until_stopped);
        let last = session.start(&workspace, |_| Ok(42));
        assert_eq!([running.id, withdrawn.id, last.id], [1, 2, 3]);

        running.events.recv_timeout(LONG).unwrap();
        withdrawn.stop.set();
        assert!(last.wait(Duration::from_millis(20)).is_none() && !running.stop.is_set());
        running.stop.set();
        assert_eq!(last.wait(LONG).unwrap().unwrap(), 42);
        for job in [running, withdrawn] {
            assert!(job.wait(LONG).unwrap().unwrap_err().is::<Cancelled>());
            assert!(job.events.try_recv().is_err());
        }
    }

    #[test]
    fn the_sessions_stop_ends_a_job_and_can_be_taken_back() {
        let session = Session::new(Some(1), Cancel::default()).unwrap();
        let workspace = Arc::new(Workspace::find_or_bare().unwrap());
        let job = session.start(&workspace, until_stopped);
        session.stop.set();
        assert!(job.wait(LONG).unwrap().is_err());
        session.stop.clear();
        assert!(session.start(&workspace, |_| Ok(())).wait(LONG).unwrap().is_ok());
    }
}
