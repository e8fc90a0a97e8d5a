//! Runs `judge test --watch` and `judge listen --watch`.

use std::io::{self, IsTerminal};
use std::sync::{Arc, mpsc};
use std::time::SystemTime;

use anyhow::Result;
use judge_base::cancel::Cancelled;
use judge_base::text::visible;
use judge_engine::pipeline::{self, Request};
use judge_engine::run::Event;
use judge_engine::watch::{Affected, Watcher};
use judge_engine::workspace::{Problem, Workspace};
use judge_process::Keys;
use judge_toolchain::Profile;

use super::options::Invocation;
use super::test::{Args, Test};
use super::{Status, add, complain, import, is_closed_pipe, submit};
use crate::report::Format;
use crate::report::terminal::{self, BOLD, DIM, paint};

/// When more problems are affected at once, only the one that was saved last is judged.
const MOST_AT_ONCE: usize = 10;

/// This function makes the problems that have come since it was last called.
pub type Receive<'a> = &'a dyn Fn() -> Vec<Problem>;

pub fn run(args: &Args, invocation: &Invocation, receive: Option<Receive>) -> Result<Status> {
    let session = args.jobs.session()?;
    let workspace = args.selection.workspace()?;
    let mut watch = Watch {
        watcher: Watcher::new(&workspace, args.selection.loose_problem(&workspace)?.as_ref()),
        test: Test { args, invocation, session: &session },
        pending: if receive.is_some() { Affected::default() } else { Affected::everything() },
        current: args.selection.names(&workspace)?,
        profile: None,
        receive,
    };
    watch.current = watch.watcher.newest(&watch.current).cloned().into_iter().collect();
    if receive.is_some() && !watch.wait(true)? {
        return Ok(Status::Passed);
    }
    loop {
        let has_shown = watch.round()?;
        if watch.pending.is_empty() && !watch.wait(has_shown)? {
            return Ok(Status::Passed);
        }
    }
}

struct Watch<'a> {
    test: Test<'a>,
    watcher: Watcher<'a>,
    receive: Option<Receive<'a>>,
    /// `pending` is what is still to be judged.
    pending: Affected,
    /// `current` is what was judged last, which the keys act on.
    current: Vec<String>,
    /// `profile` is the profile of the next round alone, in place of that of the flags.
    profile: Option<Profile>,
}

impl Watch<'_> {
    /// Judges what is pending, unless a save comes first. Says whether it showed anything.
    fn round(&mut self) -> Result<bool> {
        let pending = std::mem::take(&mut self.pending);
        let profile = self.profile.take().unwrap_or(self.test.args.overrides.profile());
        match self.try_round(&pending, profile) {
            Err(error) if error.is::<Cancelled>() => {
                self.test.session.stop.check()?;
                self.pending.add(pending);
            }
            Err(error) if is_closed_pipe(&error) => return Err(error),
            Err(error) => _ = complain(&error),
            shown => return shown,
        }
        Ok(true)
    }

    fn try_round(&mut self, pending: &Affected, profile: Profile) -> Result<bool> {
        let Args { selection, overrides, .. } = self.test.args;
        let found = selection.workspace().and_then(|workspace| Ok((selection.names(&workspace)?, workspace)));
        let (mut names, workspace) = found.or_else(|error| self.clear_screen().and(Err(error)))?;
        let has_problems = !names.is_empty();
        names.retain(|name| pending.includes(name));
        if has_problems && names.is_empty() {
            return Ok(false);
        }
        self.clear_screen()?;
        if let Some(newest) = self.watcher.newest(&names).filter(|_| names.len() > MOST_AT_ONCE).cloned() {
            terminal::note(&format!(
                "of {} problems, this was saved last; a save judges any other",
                names.len()
            ));
            names = vec![newest];
        }
        self.current = names;
        let mut requests = selection.requests(&workspace, &self.current, overrides)?;
        requests.iter_mut().for_each(|request| request.profile = profile);
        let problems: Vec<Problem> = requests.iter().filter_map(|request| request.problem.clone()).collect();
        problems.iter().for_each(|problem| self.watcher.follow(problem));
        let workspace = Arc::new(workspace);
        self.judge_until_saved(&workspace, requests, profile)?;
        pipeline::warm_up(&workspace, &problems);
        Ok(true)
    }

    fn judge_until_saved(
        &mut self,
        workspace: &Arc<Workspace>,
        requests: Vec<Request>,
        profile: Profile,
    ) -> Result<()> {
        let started = SystemTime::now();
        let job = self.test.start(workspace, requests);
        let stop = job.stop.clone();
        let (sender, builds) = mpsc::channel();
        let on_event = |event: &Event| {
            if let Event::Built { problem, build, .. } = event {
                let _ = sender.send((problem.clone(), build.inputs.clone()));
            }
        };
        std::thread::scope(|scope| {
            let run = scope.spawn(|| self.test.follow(job, profile, on_event));
            let mut is_finished = false;
            while !is_finished {
                is_finished = run.is_finished();
                for (problem, inputs) in builds.try_iter() {
                    self.pending.add(self.watcher.follow_inputs(&problem, &inputs, started));
                }
                self.pending.add(self.watcher.poll());
                if !self.pending.is_empty() {
                    stop.set();
                }
            }
            run.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(drop)
        })
    }

    /// Waits until there is something to judge, and returns false if the user quits first.
    fn wait(&mut self, mut wants_prompt: bool) -> Result<bool> {
        let mut keys = Keys::open();
        while self.pending.is_empty() {
            if std::mem::take(&mut wants_prompt) {
                terminal::eprint(&self.prompt(keys.is_some()));
            }
            self.test.session.stop.check()?;
            for problem in self.receive.iter().flat_map(|receive| receive()) {
                self.watcher.skip_changes(&problem);
            }
            self.pending = self.watcher.poll();
            match keys.as_ref().and_then(Keys::pressed) {
                Some('q') => return Ok(false),
                Some(key @ ('r' | '\n' | 'd')) => {
                    self.pending.add(Affected::only(self.current.clone()));
                    self.profile = (key == 'd').then_some(Profile::Checked);
                }
                Some(key @ ('a' | 'i' | 's')) if self.target().is_some() => {
                    drop(keys);
                    self.run_command(key);
                    keys = Keys::open();
                    wants_prompt = true;
                }
                _ => {}
            }
        }
        Ok(true)
    }

    /// Returns the problem that the keys for other commands act on.
    fn target(&self) -> Option<&String> {
        self.watcher.newest(&self.current).filter(|_| self.test.args.selection.cases.is_none())
    }

    fn prompt(&self, has_keys: bool) -> String {
        if !has_keys {
            return paint(DIM, "watching for changes; Ctrl-C ends it") + "\n";
        }
        let mut keys = vec![('r', "rerun".to_owned()), ('d', "debug".into())];
        keys.extend(self.target().into_iter().flat_map(|name| {
            [('a', "add a case".into()), ('i', "import".into()), ('s', format!("submit {}", visible(name)))]
        }));
        keys.push(('q', "quit".into()));
        let keys: String =
            keys.iter().map(|(key, does)| format!("  {} {}", paint(BOLD, key), paint(DIM, does))).collect();
        format!("{}{keys}\n", paint(DIM, "watching for changes"))
    }

    /// Ctrl-C ends that command, and not the watch.
    fn run_command(&self, key: char) {
        let Test { session, args, .. } = self.test;
        let Some(problem) = self.target().cloned() else { return };
        let done = match key {
            'a' => add::run_in(session, &add::Args::for_problem(Some(problem))),
            'i' => import::from_clipboard(session, problem),
            _ => submit::run_in(
                session,
                &submit::Args::for_solution(Some(problem), args.selection.solution.as_deref()),
            ),
        };
        session.stop.clear();
        if let Err(error) = done {
            complain(&error);
        }
    }

    fn clear_screen(&self) -> Result<()> {
        if io::stdout().is_terminal() && self.test.args.output.style().format == Format::Human {
            terminal::print_raw(b"\x1b[H\x1b[2J")?;
        }
        Ok(())
    }
}
