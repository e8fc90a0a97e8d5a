//! Adds cases to a problem.

mod examples;
mod helpers;

pub use examples::find_examples;
pub(super) use helpers::Helpers;
pub use helpers::Illegal;

use anyhow::{Result, bail, ensure};
use judge_statement::examples::Example;

use crate::pipeline::Pipeline;
use crate::workspace::case_writer::{self, CaseText, CaseWriter, Placed};
use crate::workspace::{Helper, Problem, hints};

#[derive(Clone)]
pub struct Options {
    pub problem: Problem,
    /// `name` is the name of one case, or the folder for several.
    pub name: Option<String>,
    /// `from` is the solution that gives the answers.
    pub from: Option<String>,
    /// `replaces` says whether a case of the same name is replaced.
    pub replaces: bool,
    pub validates: bool,
}

pub enum NewCases {
    One { input: CaseText, answer: Option<CaseText> },
    Examples(Vec<Example>),
    Generated { count: usize, size: u64 },
}

pub fn run(pipeline: Pipeline, options: &Options, cases: &NewCases) -> Result<Vec<Placed>> {
    options.check()?;
    let problem = &options.problem;
    match cases {
        NewCases::One { input, answer } => add_one(pipeline, options, input, answer.as_ref()),
        NewCases::Examples(examples) => examples::add(pipeline, options, examples),
        &NewCases::Generated { count, size } => {
            ensure!(problem.can_generate(), hints::missing_generator(problem));
            let reference = options.from.as_deref().or(problem.has_brute().then_some("brute"));
            let helpers = options.helpers(pipeline, reference, Some(Helper::Generator))?;
            helpers.generate(options.name.as_deref().unwrap_or("gen"), count, size)
        }
    }
}

impl Options {
    /// Refuses what would fail whatever the cases are, so that it can be asked before the user types any.
    pub fn check(&self) -> Result<()> {
        self.name.as_deref().map(case_writer::check_name).transpose()?;
        if let Some(from) = &self.from {
            ensure!(
                !self.problem.helpers.contains_key(&Helper::Interactor),
                "a solution of an interactive problem writes no answer; leave out --from"
            );
            self.problem.solution(from)?;
        }
        Ok(())
    }

    /// Locks the case folder, and refuses a name that is taken.
    pub fn open_for_one(&self) -> Result<CaseWriter> {
        let writer = CaseWriter::open(&self.problem.cases)?;
        if let Some(name) = self.name.as_ref().filter(|name| !self.replaces && !writer.is_free(name, None)) {
            bail!("{} has a case `{name}` already; --force replaces it", self.problem.name);
        }
        Ok(writer)
    }

    fn helpers<'a>(
        &'a self,
        pipeline: Pipeline<'a>,
        reference: Option<&'a str>,
        generator: Option<Helper>,
    ) -> Result<Helpers<'a>> {
        let wanted = Vec::from_iter(generator.into_iter().chain(self.validates.then_some(Helper::Validator)));
        Helpers::build(pipeline, &self.problem, reference, &wanted)
    }
}

fn add_one(
    pipeline: Pipeline,
    options: &Options,
    input: &CaseText,
    given: Option<&CaseText>,
) -> Result<Vec<Placed>> {
    let problem = &options.problem;
    let helpers = options.helpers(pipeline, options.from.as_deref(), None)?;
    helpers.validate(input)?;
    let computed = helpers.answer(input)?;
    let answer = computed.as_ref().or(given);
    let mut writer = options.open_for_one()?;
    let placed = match &options.name {
        Some(name) => writer.put(name, input, answer).map(|()| Placed::Added(name.clone()))?,
        None => writer.offer(case_writer::numbered(""), input, answer)?,
    };
    if let Placed::Contradicts(twin) = &placed {
        bail!(
            "case `{twin}` has this input with another answer; `judge add {} {twin} --force` replaces it",
            problem.name
        );
    }
    if answer.is_none() && !problem.has_jury() {
        pipeline.events.note("it has no expected output, so it will be run and shown, but not checked");
    }
    let placed = vec![placed];
    helpers.remember_answer_source(&placed);
    Ok(placed)
}
