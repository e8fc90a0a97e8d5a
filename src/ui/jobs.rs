//! The operations that the page starts. Each ends in a report for the controller.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use judge_engine::operations::bundle::{self, Choice};
use judge_engine::operations::submit::{self, Connection, Order};
use judge_engine::pipeline::{self, Pipeline, Request, TestOptions};
use judge_engine::run::{Standing, StopWhen};
use judge_engine::search::stress::{self, Start};
use judge_engine::search::{Subject, probe};
use judge_engine::workspace::Problem;
use judge_inputs::spec::Spec;

use super::open_problem::Layout;
use super::view::search::Search;
use super::view::submission::Submission;

/// With more cases than this, only the outputs that fail are kept, since each may fill its limit on the disk.
const MOST_OUTPUTS_KEPT: usize = 32;

pub enum Report {
    Tested(Layout),
    Searched(Box<Search>),
    /// A submission comes with what sends it, unless it is held back.
    Planned(Box<Submission>, Option<Box<Ready>>),
    Sent(submit::Report, Arc<bundle::Report>),
}

pub struct Ready {
    pub order: Order<Connection>,
    pub bundled: Arc<bundle::Report>,
}

/// With no `request`, it only reads the problem's layout.
pub fn test(pipeline: Pipeline, problem: &Problem, request: Option<Request>) -> Result<Report> {
    if let Some(mut request) = request {
        if request.cases.len() <= MOST_OUTPUTS_KEPT {
            request.rules.keeps_outputs = Some(pipeline.engine.scratch()?.into());
        }
        pipeline.test(vec![request], TestOptions { stop_when: StopWhen::Scored, diagnose: true })?;
    }
    pipeline::warm_up(pipeline.workspace, [problem]);
    let signature = pipeline.signature(problem).ok().flatten();
    let spec = problem.spec.as_ref().and_then(|path| Spec::load(path, signature.as_ref()).ok());
    Ok(Report::Tested(Layout { spec: spec.map(Arc::new), signature }))
}

pub fn probe(pipeline: Pipeline, subject: &Subject, layout: &Layout) -> Result<Report> {
    let search = match probe::run(pipeline, subject, &probe::Options::USUAL)? {
        Ok(report) => Search::of_probe(&report, &subject.problem, layout),
        Err(fault) => Search::of_fault(fault),
    };
    Ok(Report::Searched(search.into()))
}

pub fn stress(pipeline: Pipeline, subject: &Subject, layout: &Layout) -> Result<Report> {
    let start = Start::Random {
        seed: stress::random_seed(),
        runs: None,
        duration: Some(stress::USUAL_DURATION),
        largest_size: stress::USUAL_LARGEST_SIZE,
    };
    let options = stress::Options { start, shrink_time: stress::USUAL_SHRINK_TIME };
    let search = match stress::run(pipeline, subject, &options)? {
        Ok(report) => Search::of_stress(&report, &options.start, &subject.problem, layout),
        Err(fault) => Search::of_fault(fault),
    };
    Ok(Report::Searched(search.into()))
}

/// Bundles, proves, probes and logs in, as `judge submit` does before it asks.
pub fn plan(pipeline: Pipeline, choice: Choice, layout: &Layout, force: bool) -> Result<Report> {
    let bundled =
        bundle::run(pipeline, choice, true)?.map_err(|refusal| anyhow!("cannot bundle {refusal}"))?;
    let mut submission = Submission::of(&bundled, layout);
    let mut ready = None;
    if force || bundled.standing() == Standing::AsExpected {
        let plan = submit::plan(pipeline, &bundled, force)?;
        plan.probe.iter().for_each(|probe| submission.add_probe(probe, &bundled, layout));
        match plan.order.and_then(|order| submit::connect(pipeline, order)) {
            Ok(order) => {
                submission.add_order(&bundled, &order.details);
                ready = Some(Ready { order, bundled: bundled.into() }.into());
            }
            Err(_) if submission.lacks_site => {}
            Err(error) => submission.add_error(&error),
        }
    }
    pipeline.cancel.check()?;
    Ok(Report::Planned(submission.into(), ready))
}

pub fn send(pipeline: Pipeline, Ready { order, bundled }: Ready) -> Result<Report> {
    Ok(Report::Sent(submit::send(pipeline, order)?, bundled))
}
