//! Decides what a save, a received problem or an order of the page starts, and what it stops.

mod running;

use std::sync::Arc;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_engine::import::Listener;
use judge_engine::import::companion::Receiver;
use judge_engine::operations::bundle::Choice;
use judge_engine::operations::import::add_setting;
use judge_engine::pipeline::Request;
use judge_engine::search::Subject;
use judge_engine::session::Session;
use judge_engine::watch::{Affected, Watcher};
use judge_engine::workspace::Workspace;
use judge_engine::workspace::scaffold::Template;
use judge_toolchain::Profile;
use serde::Deserialize;

use super::jobs::{self, Ready};
use super::open_problem::{Layout, OpenProblem};
use super::state::Shared;
use super::view::overview::Listed;
use crate::report::{Remark, received};
pub use running::Kind;
use running::Running;

/// An order is about the problem that is open.
#[derive(Deserialize)]
#[serde(tag = "order", rename_all = "kebab-case")]
pub enum Order {
    Open {
        problem: String,
        solution: Option<String>,
    },
    Run {
        case: Option<String>,
        debug: bool,
    },
    Probe,
    Stress,
    /// `url` is the problem's address, where the user has just given it.
    Plan {
        force: bool,
        url: Option<String>,
    },
    /// The id is that of the submission which the user has seen.
    Send {
        id: u64,
    },
    Withdraw,
    Stop,
}

pub struct Controller<'a> {
    session: &'a Session,
    /// Waiting for a site's verdict must not hold up the next problem, so sending has a session of its own.
    sender: Session,
    shared: &'a Shared,
    /// The workspace is read again for each change, since judge.toml may be among them.
    workspace: Arc<Workspace>,
    watcher: Watcher<'a>,
    listener: Option<Listener>,
    receiver: Receiver<'a>,
    /// Of a contest that is arriving, only the first problem opens.
    is_amid_contest: bool,
    running: Vec<Running>,
    ready: Option<Box<Ready>>,
}

impl<'a> Controller<'a> {
    pub fn new(
        workspace: &'a Workspace,
        template: &'a Template,
        session: &'a Session,
        shared: &'a Shared,
    ) -> Result<Self> {
        let warn = |error: &anyhow::Error| shared.change(|state| state.say("warning", format!("{error:#}")));
        let mut controller = Self {
            session,
            sender: Session::new(Some(1), session.stop.clone())?,
            shared,
            workspace: Workspace::find()?.into(),
            watcher: Watcher::new(workspace, None),
            listener: Listener::start(None).inspect_err(warn).ok(),
            receiver: Receiver::new(workspace, template),
            is_amid_contest: false,
            running: Vec::new(),
            ready: None,
        };
        let names = workspace.problem_names()?;
        if let Some(name) = workspace.current_problem().or(controller.watcher.newest(&names).cloned()) {
            controller.visit(name, None);
        }
        controller.list(&Affected::everything());
        shared.change(|state| {
            state.companion_port = controller.listener.as_ref().map(Listener::port);
            state.is_ready = true;
        });
        Ok(controller)
    }

    /// A turn lasts as long as the watcher waits for a save, which is a moment.
    pub fn take_turn(&mut self, orders: &mpsc::Receiver<Order>) {
        let mut affected = self.watcher.poll();
        affected.add(self.follow_jobs());
        if !affected.is_empty() {
            self.on_change(&affected);
        }
        self.receive();
        for order in orders.try_iter() {
            if let Err(error) = self.obey(order) {
                self.shared.change(|state| state.say("error", format!("{error:#}")));
            }
        }
    }

    fn on_change(&mut self, affected: &Affected) {
        let mut shown = self.shown().filter(|(name, _)| affected.includes(name));
        if let Some(path) = &affected.saved {
            if self.abandon_long_jobs(affected) {
                self.shared.change(|state| state.say("note", "a save stopped the work on the earlier text"));
            }
            self.withdraw();
            if let Some(name) = self.workspace.problem_holding(path) {
                let problem = self.workspace.problem(&name).ok();
                let mut solutions = problem.iter().flat_map(|problem| &problem.solutions);
                let saved = solutions.find(|one| one.file() == Some(path) && one.name != "brute");
                let earlier = shown.filter(|(earlier, _)| *earlier == name).map(|(_, solution)| solution);
                shown = Some((name, saved.map(|one| one.name.clone()).or(earlier).unwrap_or("main".into())));
            }
        }
        if let Some((name, solution)) = shown {
            self.open(name, solution);
            self.test(None, Profile::Normal, true);
        }
        if affected.saved.is_some() {
            self.shared.change(|state| state.searches.retain(|name, _| !affected.includes(name)));
        }
        self.list(affected);
    }

    fn receive(&mut self) {
        let Some(listener) = &self.listener else { return };
        let mut remarks = Vec::from_iter(listener.warnings().map(|warning| Remark::new("warning", warning)));
        for mut task in Vec::from_iter(std::iter::from_fn(|| listener.next(Duration::ZERO))) {
            match self.receiver.receive(&mut task) {
                Ok(one) => {
                    remarks.push(Remark::new("done", received::summary(&task, &one)));
                    remarks.extend(received::advice(&task, &one));
                    self.watcher.skip_changes(&one.problem);
                    self.list(&Affected::only([one.problem.name.clone()]));
                    if !self.is_amid_contest {
                        self.visit(one.problem.name, None);
                    }
                }
                Err(error) => remarks.push(Remark::new("error", format!("{error:#}"))),
            }
            self.is_amid_contest = !self.receiver.is_complete(&task);
        }
        remarks.into_iter().for_each(|remark| self.shared.change(|state| state.tell(remark)));
    }

    fn obey(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Open { problem, solution } => {
                self.visit(problem.clone(), solution);
                self.list(&Affected::only([problem]));
            }
            Order::Run { case, debug } => {
                self.stop(Kind::is_long);
                let (name, solution) = self.shown().context("no problem is open")?;
                if case.is_none() {
                    self.open(name, solution);
                }
                self.test(case.as_deref(), if debug { Profile::Checked } else { Profile::Normal }, false);
            }
            Order::Probe | Order::Stress => {
                self.stop(Kind::is_long);
                let (subject, layout) = self.subject()?;
                let name = subject.problem.name.clone();
                match order {
                    Order::Probe => self
                        .start(Kind::Probe, &name, move |pipeline| jobs::probe(pipeline, &subject, &layout)),
                    _ => self.start(Kind::Stress, &name, move |pipeline| {
                        jobs::stress(pipeline, &subject, &layout)
                    }),
                }
                self.shared.change(|state| state.searches.remove(&name));
            }
            Order::Plan { force, url } => {
                self.stop(Kind::is_long);
                self.withdraw();
                url.iter().try_for_each(|url| self.set_url(url.trim()))?;
                let (Subject { problem, solution, .. }, layout) = self.subject()?;
                let name = problem.name.clone();
                let choice = Choice::new(&self.workspace, problem, &solution, None)?;
                self.start(Kind::Plan, &name, move |pipeline| jobs::plan(pipeline, choice, &layout, force));
            }
            Order::Send { id } => {
                let is_seen = self.shared.read().submission.as_ref().is_some_and(|shown| shown.id == id);
                let ready =
                    self.ready.take_if(|_| is_seen).context("nothing was submitted: it has changed since")?;
                self.withdraw();
                let name = ready.bundled.choice.problem.name.clone();
                self.start(Kind::Send, &name, move |pipeline| jobs::send(pipeline, *ready));
            }
            Order::Withdraw => self.withdraw(),
            // The wait for a verdict ends only where nothing else is left to stop.
            Order::Stop => _ = self.stop(|kind| kind != Kind::Send) || self.stop(|_| true),
        }
        Ok(())
    }

    /// Returns the names of the problem and the solution that are open.
    fn shown(&self) -> Option<(String, String)> {
        self.shared.read().open.as_ref().map(|open| (open.name.clone(), open.solution.clone()))
    }

    fn subject(&self) -> Result<(Subject, Layout)> {
        let state = self.shared.read();
        let open = state.open.as_ref().context("no problem is open")?;
        let problem = open.problem()?.clone();
        let subject =
            Subject { problem, solution: open.solution.clone(), profile: Profile::Normal, bundle: None };
        Ok((subject, open.layout.clone()))
    }

    /// Opens and judges a problem. A heuristic contest keeps every run, so a mere look at one starts none.
    fn visit(&mut self, name: String, solution: Option<String>) {
        self.open(name, solution.unwrap_or("main".into()));
        if self.subject().is_ok_and(|(subject, _)| subject.problem.settings.objective.is_none()) {
            self.test(None, Profile::Normal, true);
        }
    }

    fn open(&mut self, name: String, solution: String) {
        self.stop(|kind| kind == Kind::Test);
        let workspace = Workspace::find();
        let revision = self.shared.change(|state| state.version);
        let mut open = OpenProblem::read(&workspace, name, solution, revision);
        if let Ok(workspace) = workspace {
            self.workspace = workspace.into();
        }
        open.problem.iter().for_each(|problem| self.watcher.follow(problem));
        self.shared.change(|state| {
            // The pictures stay until the run has read the spec again.
            let earlier = state.open.take().filter(|earlier| earlier.name == open.name);
            open.layout = earlier.map(|earlier| earlier.layout).unwrap_or_default();
            state.open = Some(open);
        });
    }

    /// `is_unasked` says that no order is behind the run, which then spares a solver that is still the template.
    fn test(&mut self, only: Option<&str>, profile: Profile, is_unasked: bool) {
        self.stop(|kind| kind == Kind::Test);
        let wanted = self.shared.change(|state| {
            let open = state.open.as_mut()?;
            let problem = open.problem.clone().ok()?;
            open.is_template &= is_unasked;
            open.profile = profile;
            match open.request(only) {
                Ok(request) => {
                    Some((problem, Some(Request { profile, ..request }).filter(|_| !open.is_template)))
                }
                Err(error) => {
                    open.remark(Remark::new("error", format!("{error:#}")));
                    None
                }
            }
        });
        if let Some((problem, request)) = wanted {
            self.start(Kind::Test, &problem.name.clone(), move |pipeline| {
                jobs::test(pipeline, &problem, request)
            });
        }
    }

    fn set_url(&mut self, url: &str) -> Result<()> {
        ensure!(
            self.workspace.config.sites()?.serving(url).is_some(),
            "`{url}` is no address of a known site"
        );
        let (Subject { problem, solution, .. }, _) = self.subject()?;
        add_setting(&problem, &format!("url = {}", toml_edit::Value::from(url)))?;
        self.watcher.skip_changes(&problem);
        self.visit(problem.name, Some(solution));
        Ok(())
    }

    fn withdraw(&mut self) {
        self.ready = None;
        self.shared.change(|state| state.submission = None);
    }

    /// Lists the problems anew, and reads only those that are new or `affected`.
    fn list(&self, affected: &Affected) {
        let earlier = self.shared.read().problems.clone();
        let entry = |name: String| {
            let known =
                earlier.iter().find(|listed| listed.name == name).filter(|_| !affected.includes(&name));
            known.cloned().unwrap_or_else(|| Listed::read(&self.workspace, name))
        };
        let problems = self.workspace.problem_names().unwrap_or_default().into_iter().map(entry).collect();
        self.shared.change(|state| state.problems = problems);
    }
}
