//! Builds the programs of a search, and finds out which of them can be relied on.

use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail};
use judge_base::files;
use judge_base::verdict::Fault;
use judge_toolchain::{Profile, pause_warm_up};
use rayon::prelude::*;

use super::brute::Brute;
use super::evaluate::Solver;
use super::{Search, SearchPolicy, jury};
use crate::pipeline::{Inputs, Pipeline, Request, read_held};
use crate::workspace::{Helper, Problem, cases};

/// `Subject` is the solution that a search is about.
#[derive(Clone)]
pub struct Subject {
    pub problem: Problem,
    pub solution: String,
    pub profile: Profile,
}

impl Subject {
    /// A brute that is itself the subject has nothing to be held against.
    pub(super) fn has_brute(&self) -> bool {
        self.problem.has_brute() && self.solution != "brute"
    }
}

impl<'a> Search<'a> {
    /// The inner error is why the solver itself cannot run.
    pub(super) fn new(
        pipeline: Pipeline<'a>,
        subject: &'a Subject,
        policy: SearchPolicy,
    ) -> Result<Result<Self, Fault>> {
        let problem = &subject.problem;
        let solution = subject.solution.as_str();
        let spec = pipeline.load_spec(problem)?;
        let solutions = [solution].into_iter().chain(subject.has_brute().then_some("brute"));
        let request = Request { profile: subject.profile, ..Request::new(problem, solutions, &Helper::ALL)? };
        let in_debug_build = pipeline.in_debug_build(&request, solution).filter(|_| policy.uses_debug_build);
        let mut builds =
            pipeline.prepare_all([request].into_iter().chain(in_debug_build).collect())?.into_iter();
        let prepared = builds.next().context("nothing was built")?;
        let inputs = Inputs::new(pipeline.engine, spec, &prepared)?;
        let rules = prepared.rules()?;
        let mut solver = match prepared.solution(solution) {
            Ok(program) => Solver::new(pipeline.engine, program, rules),
            Err(fault) => return Ok(Err(fault)),
        };
        solver.checker_reads_answer = jury::reads_answer(&solver, problem, pipeline.cancel)?;

        let debug_build = match builds.next().map(|build| build.solution(solution)) {
            Some(Ok(program)) => Some(solver.in_debug_build(program)),
            Some(Err(fault)) => {
                pipeline
                    .events
                    .warn(&format!("overflow is not looked for, since the debug build fails:\n{fault}"));
                None
            }
            None => None,
        };
        let brute = match subject.has_brute().then(|| pipeline.check_brute(problem, &prepared)).transpose()? {
            Some(Ok(brute)) => Some(Brute::new(pipeline.engine, brute, &solver.rules, policy.brute_time)),
            Some(Err(reason)) if policy.is_strict => bail!(reason),
            Some(Err(reason)) => {
                pipeline.events.warn(&format!("{reason}\nno answer of the brute's is used"));
                None
            }
            None => None,
        };
        Ok(Ok(Self {
            pipeline,
            problem,
            solution,
            policy,
            prepared,
            inputs,
            solver,
            debug_build,
            brute,
            tally: Mutex::default(),
            _pause: pause_warm_up(),
        }))
    }

    /// Refuses a spec that rejects one of the problem's cases, since its inputs would be unlike the hidden tests.
    pub(super) fn check_spec(&self) -> Result<()> {
        let Some(spec) = &self.inputs.spec else { return Ok(()) };
        let cases = cases::find(&self.problem.cases, &|_| {})?;
        let check = |case: &cases::CaseFiles| {
            self.pipeline.cancel.check()?;
            let rejection = |violation| {
                let path = files::shown(&case.input);
                anyhow!(
                    "input.spec rejects {path}: {violation}\nmend the spec, or remove the case if it is not legal"
                )
            };
            read_held(case)?.map_or(Ok(()), |input| spec.read(&input).map(drop).map_err(rejection))
        };
        let first =
            self.pipeline.engine.pool.install(|| cases.par_iter().find_map_first(|case| check(case).err()));
        first.map_or(Ok(()), Err)
    }
}
