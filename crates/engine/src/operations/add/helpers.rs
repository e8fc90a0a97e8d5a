//! Runs the generator, the validator and the solution that take part in adding cases.

use std::fmt;
use std::io::{Read, Seek};

use anyhow::{Context, Result, anyhow, ensure};
use judge_toolchain::Program;

use crate::pipeline::{Candidate, Inputs, LARGEST_HELD, Pipeline, Proposal, Request};
use crate::run::Activity;
use crate::workspace::case_writer::{CaseText, CaseWriter, Placed};
use crate::workspace::{Helper, History, Problem};

/// A generator with few different inputs is given up on after this many repeats in a row.
const MOST_REPEATS: usize = 200;

/// `Illegal` is the error for an input that the spec or the validator rejects.
#[derive(Debug)]
pub struct Illegal(pub String);

impl fmt::Display for Illegal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}\n--no-validate adds it all the same", self.0)
    }
}

impl std::error::Error for Illegal {}

pub struct Helpers<'a> {
    pipeline: Pipeline<'a>,
    problem: &'a Problem,
    inputs: Inputs<'a>,
    validates: bool,
    reference: Option<(&'a str, Program)>,
}

impl<'a> Helpers<'a> {
    /// `reference` names the solution that gives the answers.
    pub fn build(
        pipeline: Pipeline<'a>,
        problem: &'a Problem,
        reference: Option<&'a str>,
        helpers: &[Helper],
    ) -> Result<Self> {
        let spec = if helpers.is_empty() { None } else { pipeline.load_spec(problem)? };
        // Many answers at once are not read by anyone, so a brute has to prove itself first, under the checker.
        let checks_brute = reference == Some("brute") && helpers.contains(&Helper::Generator);
        let roles = [helpers, if checks_brute { &Helper::JURY } else { &[] }].concat();
        let prepared = pipeline.prepare(Request::new(problem, reference, &roles)?)?;
        if checks_brute {
            pipeline.check_brute(problem, &prepared)?.map_err(anyhow::Error::msg)?;
        }
        let built = |name| {
            prepared.solution(name).map(|program| (name, program)).map_err(|fault| fault.of_helper(name))
        };
        let inputs = Inputs::new(pipeline.engine, spec, &prepared)?;
        let validates = helpers.contains(&Helper::Validator);
        Ok(Self { pipeline, problem, reference: reference.map(built).transpose()?, inputs, validates })
    }

    pub fn validate(&self, input: &CaseText) -> Result<()> {
        if !self.validates {
            return Ok(());
        }
        let verdict = if input.size <= LARGEST_HELD.0 && self.inputs.spec.is_some() {
            let mut text = Vec::new();
            input.file()?.read_to_end(&mut text)?;
            self.inputs.validate(&text, self.pipeline.cancel)?
        } else {
            if self.inputs.spec.is_some() {
                self.pipeline
                    .events
                    .warn(&format!("the input is over {LARGEST_HELD}, so input.spec does not check it"));
            }
            self.inputs.ask_validator_about(input.file()?, self.pipeline.cancel)?
        };
        verdict.map_err(|reason| Illegal(reason).into())
    }

    pub fn answer(&self, input: &CaseText) -> Result<Option<CaseText>> {
        let Some((name, program)) = &self.reference else { return Ok(None) };
        let mut output = tempfile::tempfile().context("cannot make a temporary file")?;
        let limits = self.problem.settings.limits().for_reference();
        let streams = (Some(input.file()?), &mut output as _);
        self.pipeline
            .engine
            .produce(program, &limits, streams, self.pipeline.cancel)?
            .map_err(|fault| fault.of_helper(name))?;
        output.rewind()?;
        CaseText::read(output).map(Some)
    }

    /// Each case is named after its seed.
    pub fn generate(&self, folder: &str, count: usize, size: u64) -> Result<Vec<Placed>> {
        let mut writer = CaseWriter::open(&self.problem.cases)?;
        let mut placed = Vec::new();
        let mut repeats = 0;
        // AtCoder's seeds start at 0.
        for seed in u64::from(!self.problem.is_official(Helper::Generator)).. {
            let name = format!("{folder}/{seed}");
            if placed.len() == count || repeats == MOST_REPEATS {
                break;
            }
            if !writer.is_free(&name, None) {
                continue;
            }
            self.pipeline.events.busy(Activity::Generating { number: placed.len() + 1, count });
            let proposal = self.inputs.random(seed, size);
            let mut add = || {
                let input = CaseText::read(&self.make(&proposal)?.text[..])?;
                if writer.has_input(&input) {
                    return Ok(false);
                }
                self.validate(&input).with_context(|| format!("on {proposal}"))?;
                let answer = self.answer(&input).with_context(|| format!("on {proposal}"))?;
                writer.put(&name, &input, answer.as_ref()).map(|()| true)
            };
            let is_new = add().with_context(|| format!("with {} added", placed.len()))?;
            repeats = if is_new { 0 } else { repeats + 1 };
            placed.extend(is_new.then_some(Placed::Added(name)));
        }
        ensure!(!placed.is_empty(), "the generator makes no new input at size {size}; try a larger --size");
        if placed.len() < count {
            self.pipeline
                .events
                .warn(&format!("the generator made only {} new inputs at size {size}", placed.len()));
        }
        if self.reference.is_none() && !self.problem.has_jury() {
            self.pipeline.events.note("they have no expected output: there is no brute, and no --from");
        }
        self.remember_answer_source(&placed);
        Ok(placed)
    }

    /// An illegal input of the generator's is its fault, which `validate` reports. The spec just tries again.
    fn make(&self, proposal: &Proposal) -> Result<Candidate> {
        let made = if proposal.is_for_generator() {
            self.inputs.make_unvalidated(proposal, self.pipeline.cancel)
        } else {
            self.inputs.make(proposal, self.pipeline.cancel)
        };
        made?.map_err(|reason| anyhow!("nearly all inputs of input.spec are dropped; of the last, {reason}"))
    }

    /// Lets a later failure on these cases say whose answer it expects.
    pub fn remember_answer_source(&self, placed: &[Placed]) {
        let Some((solution, _)) = self.reference else { return };
        let mut history = History::load(self.pipeline.workspace, self.problem);
        for placed in placed {
            if let Placed::Added(name) = placed {
                history.record_answer_source(
                    name,
                    Some(&self.problem.cases.join(format!("{name}.out"))),
                    solution,
                );
            }
        }
        // The cases stand whether or not the history can be written.
        let _ = history.save();
    }
}
