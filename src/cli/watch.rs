//! Runs `judge test --watch` and `judge listen --watch`.

use std::io::{self, IsTerminal};
use std::sync::{Arc, mpsc};
use std::time::SystemTime;

use anyhow::Result;
use judge_base::cancel::Cancelled;
use judge_base::text::visible;
use judge_base::verdict::Verdict;
use judge_engine::operations::case::Acceptance;
use judge_engine::operations::import::add_setting;
use judge_engine::pipeline::{self, Request};
use judge_engine::run::{Event, Run};
use judge_engine::watch::{Affected, Watcher};
use judge_engine::workspace::{Problem, Workspace};
use judge_process::Keys;
use judge_toolchain::Profile;

use super::options::Invocation;
use super::test::{Args, Test};
use super::{Status, add, case, complain, debug, import, is_closed_pipe, probe, submit};
use crate::report::Format;
use crate::report::terminal::{self, BOLD, DIM, paint, width_of};

/// When more problems are affected at once, only the one that was saved last is judged.
const MOST_AT_ONCE: usize = 10;

/// This function makes the problems that have come since it was last called.
pub type Receive<'a> = &'a dyn Fn() -> Vec<Problem>;

pub fn run(args: &Args, invocation: &Invocation, receive: Option<Receive>) -> Result<Status> {
    let session = args.jobs.session()?;
    let workspace = args.selection.workspace()?;
    let mut watch = Watch {
        watcher: Watcher::new(&workspace, args.selection.loose_problem(&workspace)?.as_ref()),
        test: Test { args, invocation, session: &session, is_verbose: false },
        pending: if receive.is_some() { Affected::default() } else { Affected::everything() },
        current: args.selection.names(&workspace)?,
        profile: None,
        offers: Offers::default(),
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
    offers: Offers,
}

/// `Offers` says what the last round's hints proposed, so that a key can do it.
#[derive(Default)]
struct Offers {
    has_failure: bool,
    /// This case lacks an answer, and its output was shown.
    unanswered: Option<String>,
    /// This line of problem.toml would let a wrong answer pass.
    setting: Option<&'static str>,
}

impl Offers {
    fn of(run: &Run, problem: Option<&String>) -> Self {
        let rows = || run.rows().filter(|row| Some(&row.suite.problem) == problem);
        let outcomes = || rows().flat_map(|row| row.results()).map(|(_, outcome)| outcome);
        // Failures and other rows may crowd a case off the screen, and nobody is to accept an output unseen.
        let is_shown = run.rows().count() == 1 && rows().all(|row| row.unexpected().next().is_none());
        let unchecked = rows().find_map(|row| {
            let (case, _) = row.results().find(|(_, outcome)| outcome.verdict == Verdict::Unchecked)?;
            Some(&row.suite.cases[case?])
        });
        Self {
            has_failure: outcomes().any(|outcome| outcome.verdict.is_failure() && outcome.usage.is_some()),
            unanswered: unchecked
                .filter(|case| is_shown && case.answer.is_none())
                .map(|case| case.name.clone()),
            setting: outcomes().find_map(|outcome| outcome.evidence.as_ref()?.difference.as_ref()?.remedy),
        }
    }
}

impl Watch<'_> {
    /// Judges what is pending, unless a save comes first. Says whether it showed anything.
    fn round(&mut self) -> Result<bool> {
        let pending = std::mem::take(&mut self.pending);
        let profile = self.profile.take().unwrap_or(self.test.args.overrides.profile());
        self.offers = Offers::default();
        let shown = self.try_round(&pending, profile);
        self.test.is_verbose = false;
        match shown {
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
        self.current = names.clone();
        names.retain(|name| selection.is_loose() || !self.awaits_solver(&workspace, name));
        if has_problems && names.is_empty() {
            return Ok(true);
        }
        let mut requests = selection.requests(&workspace, &names, overrides)?;
        requests.iter_mut().for_each(|request| request.profile = profile);
        let problems: Vec<Problem> = requests.iter().filter_map(|request| request.problem.clone()).collect();
        problems.iter().for_each(|problem| self.watcher.follow(problem));
        let workspace = Arc::new(workspace);
        self.judge_until_saved(&workspace, requests, profile)?;
        pipeline::warm_up(&workspace, &problems);
        Ok(true)
    }

    /// A template that nobody has touched would only fail, so it gets a note in place of a verdict.
    fn awaits_solver(&mut self, workspace: &Workspace, name: &str) -> bool {
        let selection = &self.test.args.selection;
        let judges_main = selection.solution.is_none() && !selection.all_solutions;
        let untouched =
            workspace.problem(name).ok().filter(|problem| judges_main && workspace.is_untouched(problem));
        let Some(problem) = untouched else { return false };
        self.watcher.follow(&problem);
        pipeline::warm_up(workspace, [&problem]);
        terminal::note(&format!("{name} is still the template; a save judges it"));
        true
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
        let target = self.target().cloned();
        let mut offers = Offers::default();
        let on_event = |event: &Event| match event {
            Event::Built { problem, build, .. } => _ = sender.send((problem.clone(), build.inputs.clone())),
            Event::Finished(run) => offers = Offers::of(run, target.as_ref()),
            _ => {}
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
        })?;
        self.offers = offers;
        Ok(())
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
                Some(key @ ('r' | '\n' | 'd' | 'v')) => {
                    self.pending.add(Affected::only(self.current.clone()));
                    self.profile = (key == 'd').then_some(Profile::Checked);
                    self.test.is_verbose = key == 'v';
                }
                Some(key) if self.commands().iter().any(|(known, _)| *known == key) => {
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
        self.watcher.newest(&self.current).filter(|_| !self.test.args.selection.is_loose())
    }

    /// Returns the keys that run another command, each with what it does.
    fn commands(&self) -> Vec<(char, String)> {
        let import = ('i', "import".into());
        let Some(name) = self.target() else {
            return Vec::from_iter((!self.test.args.selection.is_loose()).then_some(import));
        };
        let Offers { has_failure, unanswered, setting } = &self.offers;
        let mut keys = vec![('a', "add a case".into()), import];
        keys.extend(unanswered.as_ref().map(|case| ('y', format!("accept {}", visible(case)))));
        keys.extend(setting.map(|setting| ('t', format!("set {setting}"))));
        keys.push(if *has_failure { ('g', "debugger".into()) } else { ('p', "probe".into()) });
        keys.push(('s', format!("submit {}", visible(name))));
        keys
    }

    fn prompt(&self, has_keys: bool) -> String {
        if !has_keys {
            return paint(DIM, "watching for changes; Ctrl-C ends it") + "\n";
        }
        let mut keys = vec![('r', "rerun".to_owned()), ('v', "verbose".into()), ('d', "debug".into())];
        keys.extend(self.commands());
        keys.push(('q', "quit".into()));
        let mut prompt = paint(DIM, "watching for changes");
        for (key, does) in keys {
            let entry = format!("  {} {}", paint(BOLD, key), paint(DIM, does));
            let line = prompt.lines().last().unwrap_or_default();
            if width_of(line) + width_of(&entry) > terminal::width() {
                prompt.push('\n');
            }
            prompt += &entry;
        }
        prompt + "\n"
    }

    /// Ctrl-C ends that command, and not the watch.
    fn run_command(&self, key: char) {
        let done = match key {
            'i' => Some(import::from_clipboard(self.test.session, self.target()).map(drop)),
            _ => self.target().map(|problem| self.try_command(key, problem.clone())),
        };
        self.test.session.stop.clear();
        if let Some(Err(error)) = done {
            complain(&error);
        }
    }

    fn try_command(&self, key: char, name: String) -> Result<()> {
        let Test { session, args, .. } = self.test;
        let solution = args.selection.solution.clone().unwrap_or("main".into());
        let overrides = args.overrides.clone();
        let sandbox = overrides.sandbox.choice();
        let workspace = Arc::new(Workspace::find()?);
        match key {
            'a' => add::run_in(session, &add::Args::for_problem(name, sandbox)).map(drop),
            'y' => {
                let problem = overrides.subject(workspace.problem(&name)?, &solution)?.problem;
                let pattern = self.offers.unanswered.clone();
                case::accept(session, &workspace, Acceptance { problem, pattern, solution, replaces: false })
            }
            't' => add_setting(&workspace.problem(&name)?, self.offers.setting.unwrap_or_default()),
            'g' => debug::run_in(session, &debug::Args::for_solution(name, solution, overrides)).map(drop),
            'p' => {
                let args = probe::Args::for_solution(name, solution, overrides);
                probe::run_in(session, &args, &Invocation::default()).map(drop)
            }
            _ => submit::run_in(session, &submit::Args::for_solution(name, solution, sandbox)).map(drop),
        }
    }

    fn clear_screen(&self) -> Result<()> {
        if io::stdout().is_terminal() && self.test.args.output.style().format == Format::Human {
            terminal::print_raw(b"\x1b[H\x1b[2J")?;
        }
        Ok(())
    }
}
