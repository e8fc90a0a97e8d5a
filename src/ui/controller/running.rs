//! Follows the jobs that have been started, and puts their events and reports into the state.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use judge_base::cancel::Cancelled;
use judge_base::text::visible;
use judge_engine::operations::submit;
use judge_engine::pipeline::Pipeline;
use judge_engine::run::Event;
use judge_engine::session::Job;
use judge_engine::watch::Affected;
use judge_remote::api::JudgementType;
use serde::Serialize;

use super::Controller;
use crate::report::{self, Remark, progress};
use crate::ui::jobs::Report;
use crate::ui::state::State;
use crate::ui::view::overview::Progress;
use crate::ui::view::search::Search;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Test,
    Probe,
    Stress,
    Plan,
    Send,
}

impl Kind {
    /// A long job would hold up the next run, so a save or an order stops it.
    pub(super) fn is_long(self) -> bool {
        matches!(self, Self::Probe | Self::Stress | Self::Plan)
    }
}

pub struct Running {
    job: Job<Report>,
    progress: Progress,
    /// `revision` is that of the open problem when the job was started.
    revision: u64,
    started: SystemTime,
    /// A stopped search may still report, but not once its problem has been changed.
    is_outdated: bool,
}

impl Controller<'_> {
    pub(super) fn start(
        &mut self,
        kind: Kind,
        problem: &str,
        operation: impl FnOnce(Pipeline) -> Result<Report> + Send + 'static,
    ) {
        let revision = self.shared.read().open.as_ref().map_or(0, |open| open.revision);
        let session = if kind == Kind::Send { &self.sender } else { self.session };
        self.running.push(Running {
            job: session.start(&self.workspace, operation),
            progress: Progress {
                kind,
                problem: problem.into(),
                activity: "waiting".into(),
                done: 0,
                total: 0,
                remarks: Vec::new(),
            },
            revision,
            started: SystemTime::now(),
            is_outdated: false,
        });
        self.show_progress();
    }

    /// Stops the jobs of some kinds, and says whether there was one.
    pub(super) fn stop(&self, is_meant: impl Fn(Kind) -> bool) -> bool {
        let meant = self.running.iter().filter(|one| is_meant(one.progress.kind) && !one.job.stop.is_set());
        meant.map(|one| one.job.stop.set()).count() > 0
    }

    /// Stops the long jobs after a save, and says whether there was one.
    pub(super) fn abandon_long_jobs(&mut self, affected: &Affected) -> bool {
        for running in &mut self.running {
            running.is_outdated |= affected.includes(&running.progress.problem);
        }
        self.stop(Kind::is_long)
    }

    /// Returns the problems of which a file has changed while it was being built.
    pub(super) fn follow_jobs(&mut self) -> Affected {
        let mut affected = Affected::default();
        let mut has_news = false;
        let mut ended = Vec::new();
        for mut running in std::mem::take(&mut self.running) {
            let report = running.job.wait(Duration::ZERO);
            for event in Vec::from_iter(running.job.events.try_iter()) {
                if let Event::Built { problem, build, .. } = &event {
                    affected.add(self.watcher.follow_inputs(problem, &build.inputs, running.started));
                }
                self.shared.change(|state| running.apply(&event, state));
                has_news = true;
            }
            match report {
                Some(report) => ended.push((running, report)),
                None => self.running.push(running),
            }
        }
        let problems = Affected::only(ended.iter().map(|(running, _)| running.progress.problem.clone()));
        ended.into_iter().for_each(|(running, report)| self.finish(running, report));
        if has_news || !problems.is_empty() {
            self.show_progress();
        }
        if !problems.is_empty() {
            self.list(&problems);
        }
        affected
    }

    fn show_progress(&self) {
        self.shared
            .change(|state| state.jobs = self.running.iter().map(|one| one.progress.clone()).collect());
    }

    fn finish(&mut self, running: Running, report: Result<Report>) {
        let Running {
            job, progress: Progress { kind, problem, mut remarks, .. }, revision, is_outdated, ..
        } = running;
        self.shared.change(|state| {
            let id = state.version;
            let open = state.open.as_mut().filter(|open| open.revision == revision);
            let mut add_search = |mut search: Search| {
                // A finding says all that the notes on the way to it did.
                remarks.retain(|remark| remark.label != "note" || search.findings.is_empty());
                search.remarks.append(&mut remarks);
                state.searches.insert(problem.clone(), Search { id, ..search });
            };
            match report {
                Ok(Report::Tested(layout)) => {
                    open.into_iter().for_each(|open| open.set_layout(layout.clone(), id))
                }
                Ok(Report::Searched(_)) if is_outdated => {}
                Ok(Report::Searched(search)) => add_search(*search),
                // What was planned for an earlier text must not be sent.
                Ok(Report::Planned(..)) if job.stop.is_set() => {}
                Ok(Report::Planned(mut submission, ready)) => {
                    submission.id = id;
                    submission.remarks.append(&mut remarks);
                    state.submission = Some(*submission);
                    self.ready = ready;
                }
                Ok(Report::Sent(sent, bundled)) => {
                    let label = match &sent {
                        submit::Report::Judged(one) if one.kind == JudgementType::Accepted => "accepted",
                        submit::Report::Judged(_) => "error",
                        _ => "sent",
                    };
                    state.say(
                        label,
                        format!("{}: {}", visible(&problem), report::submit::outcome(&sent, &bundled.path)),
                    );
                }
                Err(error) if error.is::<Cancelled>() => {}
                Err(error) => {
                    let remark = Remark::new("error", format!("{error:#}"));
                    match kind {
                        Kind::Test => open.into_iter().for_each(|open| open.remark(remark.clone())),
                        Kind::Probe | Kind::Stress => add_search(Search::of_error(remark)),
                        Kind::Plan | Kind::Send => state.tell(remark),
                    }
                }
            }
        });
    }
}

impl Running {
    fn apply(&mut self, event: &Event, state: &mut State) {
        let Progress { kind, activity, done, total, remarks, .. } = &mut self.progress;
        match event {
            Event::Building(_) => *activity = "building".into(),
            Event::Running(suites) => {
                *activity = "running".into();
                *done = 0;
                *total = suites.iter().map(|suite| suite.cases.len()).sum();
            }
            Event::Result { .. } => *done += 1,
            Event::SuiteFinished(_) => *total = 0,
            Event::Busy(busy) => *activity = visible(progress::describe(busy)),
            _ => {}
        }
        let remark = Remark::of_event(event);
        match kind {
            Kind::Test => {
                if let Some(open) = state.open.as_mut().filter(|open| open.revision == self.revision) {
                    open.apply(event, state.version, self.started.elapsed().unwrap_or_default());
                }
            }
            Kind::Send => remark.into_iter().for_each(|remark| state.tell(remark)),
            Kind::Probe | Kind::Stress | Kind::Plan => remarks.extend(remark),
        }
    }
}
