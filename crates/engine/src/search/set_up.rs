//! Builds the programs of a search, and finds out which of them can be relied on.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use judge_base::files;
use judge_base::lexer::{self, LexemeKind, Syntax};
use judge_base::verdict::Fault;
use judge_inputs::spec::Constants;
use judge_toolchain::{Profile, Program, Source, pause_warm_up};
use rayon::prelude::*;

use super::brute::Brute;
use super::evaluate::Solver;
use super::{Search, SearchPolicy, jury};
use crate::pipeline::{Inputs, PREDECESSOR, Pipeline, Recipe, Request, read_held};
use crate::workspace::{Helper, Problem, STATEMENT_FILE, cases};

/// The solver that was too slow gets this long for an input.
const PREDECESSOR_TIME: Duration = Duration::from_millis(300);

/// `Subject` is the solution that a search is about.
#[derive(Clone)]
pub struct Subject {
    pub problem: Problem,
    pub solution: String,
    pub profile: Profile,
    /// `bundle` is built in the place of the solution's own source.
    pub bundle: Option<Source>,
}

impl Subject {
    /// A brute that is itself the subject has nothing to be held against.
    pub(super) fn has_brute(&self) -> bool {
        self.problem.has_brute() && self.solution != self.problem.reference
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
        let solutions = [solution].into_iter().chain(subject.has_brute().then_some(&*problem.reference));
        let mut request =
            Request { profile: subject.profile, ..Request::new(problem, solutions, &Helper::ALL)? };
        if let (Some(bundle), Some((_, recipe))) = (&subject.bundle, request.programs.first_mut()) {
            *recipe = Recipe::Source(bundle.clone());
        }
        request.rules.output_rule = spec.as_ref().and_then(|spec| spec.output.clone()).map(Into::into);
        let in_debug_build =
            pipeline.in_profile(&request, solution, Profile::Checked).filter(|_| policy.needs_no_brute);
        let keeps_output = policy.needs_no_brute && !problem.has_jury();
        if keeps_output && !subject.has_brute() && !problem.lacks_checker() {
            pipeline.add_predecessor(&mut request, problem, solution);
        }
        let mut builds =
            pipeline.prepare_all([request].into_iter().chain(in_debug_build).collect())?.into_iter();
        let prepared = builds.next().context("nothing was built")?;
        let inputs = Inputs::new(pipeline.engine, spec, &prepared)?;
        let rules = prepared.rules()?;
        let mut solver = match prepared.solution(solution) {
            Ok(program) => Solver::new(pipeline.engine, program, rules),
            Err(fault) => return Ok(Err(fault)),
        };
        solver.keeps_output = keeps_output;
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
        let predecessor = prepared.solution(PREDECESSOR).ok();
        let predecessor =
            predecessor.map(|program| pipeline.check_reference(problem, &prepared, program)).transpose()?;
        let predecessor =
            predecessor.and_then(Result::ok).filter(|checked| checked.cases_passed > 0).map(|checked| {
                pipeline
                    .events
                    .note("the answers are compared with those of your last solver that was too slow");
                Brute::new(pipeline.engine, checked, &solver.rules, Some(PREDECESSOR_TIME))
            });
        let (constants, markers) = constants_of(problem, &solver.program);
        let mut search = Self {
            pipeline,
            problem,
            solution,
            policy,
            prepared,
            inputs,
            solver,
            debug_build,
            brute,
            predecessor,
            contradictions: Vec::new(),
            constants: constants.into(),
            markers,
            tally: Mutex::default(),
            fork_servers: Mutex::new(Some(Arc::default())),
            _pause: pause_warm_up(),
        };
        search.contradictions = search.provable_contradictions()?;
        Ok(Ok(search))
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
            if let Some((rule, answer)) = spec.output.as_ref().zip(case.answer.as_ref()) {
                let ignores_case = self.solver.rules.comparison.ignore_case;
                let spare = self.pipeline.engine.scratch_file(b"")?;
                let clean = files::OpenFile::clean(answer, &spare.path)?;
                if let Some(violation) = rule.violation(&clean.file, ignores_case)? {
                    bail!("input.spec rejects the answer {}: {violation}", files::shown(answer));
                }
            }
            read_held(case)?.map_or(Ok(()), |input| spec.read(&input).map(drop).map_err(rejection))
        };
        let first =
            self.pipeline.engine.pool.install(|| cases.par_iter().find_map_first(|case| check(case).err()));
        first.map_or(Ok(()), Err)
    }
}

/// Returns the constants of the solver's source and the statement, and the numbers that only the source has.
fn constants_of(problem: &Problem, solver: &Program) -> (Constants, Vec<i128>) {
    let mut constants = Constants::default();
    let statement = files::read_lossy(&problem.folder.join(STATEMENT_FILE)).unwrap_or_default();
    // The samples stand between fences, and their numbers mean nothing.
    constants.add(&statement.split("```").step_by(2).collect::<String>());
    let stated = constants.numbers.clone();
    let mut gives_up = false;
    if let Some(path) = solver.inputs.first() {
        let source = files::read_lossy(path).unwrap_or_default();
        let lexemes = lexer::lex(&source, Syntax::of(path).unwrap_or(Syntax::Cpp));
        let code = lexemes.filter(|lexeme| lexeme.kind != LexemeKind::Comment);
        let code: String = code.map(|lexeme| lexeme.text).collect();
        constants.add(&code);
        gives_up = code.contains("-1") && !statement.is_empty() && !mentions_negatives(&statement);
    }
    let own = constants.numbers.iter().copied().filter(|number| !stated.contains(number));
    let markers = own.chain(gives_up.then_some(-1)).collect();
    (constants, markers)
}

fn mentions_negatives(statement: &str) -> bool {
    let mut after_minus = statement.split(['-', '−']).skip(1);
    after_minus.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        || ["negative", "负", "負"].iter().any(|word| statement.contains(word))
}
