//! Starts a program in a job, with a thread that holds it to its budget.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use judge_base::files::{self, About};
use windows_sys::Win32::System::Threading::SetEvent;

use super::account::{self, Account};
use super::job::Job;
use super::scratch::Scratch;
use super::table::Table;
use super::{Stream, Watch, exceptions, new_event, wait_for_any};
use crate::quota::QuotaWatch;
use crate::watchdog::Watchdog;
use crate::work_folder::WorkFolder;
use crate::{Facts, Launch, Stop, Usage};

pub struct Launcher {
    env: Vec<(String, String)>,
    work: WorkFolder,
    scratch: Scratch,
}

impl Launcher {
    pub fn spawn(env: &[(&str, &str)]) -> Result<Self> {
        let scratch = Scratch::new()?;
        // Python would use the system's code page, where a site's uses UTF-8.
        let env = env.iter().chain(&[("PYTHONUTF8", "1")]).map(|&(name, value)| (name.into(), value.into()));
        Ok(Self {
            env: env.collect(),
            work: WorkFolder::new(scratch.path()).writing(scratch.path())?,
            scratch,
        })
    }

    /// Returns the launcher's folder. It is removed when the judge ends or, after a kill, when the next judge starts.
    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    pub fn is_sound(&self) -> bool {
        true
    }

    pub fn set_fast_start(&mut self, _: bool) {}

    pub fn dismiss(&self) {}

    pub fn start(
        &mut self,
        Launch { mut command, budget }: Launch,
        streams: [Stream; 3],
    ) -> Result<Running<'_>> {
        ensure!(command.policy.is_none(), "Windows has no sandbox");
        command.env.splice(0..0, self.env.iter().cloned());
        let mut start = || -> io::Result<_> {
            self.work.tidy()?;
            let mut child = command.to_std();
            let [stdin, stdout, stderr] = streams.map(|one| one.try_clone_to_owned());
            child.current_dir(command.folder.as_ref().map_or(self.work.path.as_path(), Path::new));
            child.stdin(stdin?).stdout(stdout?).stderr(stderr?);
            let shared = Arc::new(Shared { stop: new_event()?, is_busy: true.into() });
            let job = Job::start(child)?;
            let theirs = shared.clone();
            let quota = command.quota.as_ref().map(|quota| QuotaWatch::new(quota, &self.work.path));
            let watchdog = budget.map(|budget| Watchdog::new(budget, quota));
            Ok((shared, std::thread::Builder::new().spawn(move || supervise(job, watchdog, &theirs))?))
        };
        let (shared, thread) =
            start().with_context(|| format!("cannot run {}", files::shown(command.executable.as_ref())))?;
        Ok(Running { _launcher: self, shared, thread: Some(thread) })
    }
}

/// The state that a run shares with its thread.
struct Shared {
    stop: OwnedHandle,
    is_busy: AtomicBool,
}

/// A program that is under way. Dropping this ends it.
pub struct Running<'a> {
    _launcher: &'a mut Launcher,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<io::Result<Facts>>>,
}

impl Running<'_> {
    /// Returns a watch that is ready once the program has ended.
    pub fn watch(&self) -> Watch<'_> {
        Watch::end_of(self.thread.as_ref())
    }

    /// Returns whether any of the program's processes was running or queued for a core at the last look.
    pub fn is_busy(&self) -> bool {
        self.shared.is_busy.load(Ordering::Relaxed)
    }

    pub fn stop(&self) {
        // SAFETY: the handle is open.
        unsafe { SetEvent(self.shared.stop.as_raw_handle()) };
    }

    /// Waits until the whole tree is gone.
    pub fn finish(&mut self) -> Result<Facts> {
        let facts = self.thread.take().and_then(|thread| thread.join().ok());
        self.shared.is_busy.store(false, Ordering::Relaxed);
        Ok(facts.context("a program's watchdog has failed")??)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.stop();
        let _ = self.finish();
    }
}

fn supervise(mut job: Job, mut watchdog: Option<Watchdog>, shared: &Shared) -> io::Result<Facts> {
    let started = Instant::now();
    let mut account = Account::new(started);
    let mut table = Table::default();
    let stop = loop {
        let timeout = watchdog.as_ref().map_or(Duration::MAX, Watchdog::until_next_look);
        match wait_for_any(&[job.root.as_raw_handle(), shared.stop.as_raw_handle()], timeout) {
            Some(0) => break None,
            Some(_) => break Some(Stop::Asked),
            None => {}
        }
        let memory = job.memory();
        let sample = account.sample(Instant::now(), (job.cpu(), &memory), || table.activity(&job.pids()));
        shared.is_busy.store(sample.is_busy, Ordering::Relaxed);
        if let Some(stop) =
            watchdog.as_mut().and_then(|one| one.look(sample, || job.deepest_stack(&mut table)))
        {
            break Some(stop);
        }
    };
    let wall = started.elapsed();
    let memory = account::weigh(&job.memory());
    job.kill_all();
    let code = job.root.try_wait()?.and_then(|status| status.code());
    let (seen_cpu, seen_memory) = watchdog.map(|one| (one.cpu, one.memory)).unwrap_or_default();
    Ok(Facts {
        exit: exceptions::exit_of(code.map_or(exceptions::ENDED, |code| code as u32)),
        stop,
        usage: Usage { cpu: job.cpu().max(seen_cpu), wall, memory: memory.max(seen_memory) },
    })
}
