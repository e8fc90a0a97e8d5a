//! Makes one input, from the spec or by the generator, and tries again where it comes out illegal.

use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result};
use judge_base::cancel::Cancel;
use judge_base::files;
use judge_inputs::spec::{Constants, Scale, Shape, Values, Variety};

use super::{Inputs, NO_SOURCE};

/// A shape that is refused this often will always be.
const ATTEMPTS: u64 = 4;
/// Random inputs differ more from each other, so the validator may refuse many more of them.
const RANDOM_ATTEMPTS: u64 = 200;

/// Says how to make an input. The same proposal always makes the same one.
#[derive(Clone)]
pub struct Proposal {
    pub maker: Maker,
    pub seed: u64,
    pub size: u64,
}

#[derive(Clone)]
pub enum Maker {
    /// The problem's `gen.*`.
    Generator,
    /// The spec, in a shape that the seed chooses.
    Random,
    /// The spec, in this shape. Its sizes keep the proportions of `scale`.
    Shape { name: String, shape: Shape, scale: Scale },
    /// The spec, with a style for each variable that the seed chooses.
    Varied { variety: Variety, constants: Arc<Constants> },
    /// The spec, by changing a few values of another input. The size means nothing here.
    Mutant { parent: Arc<Values>, constants: Arc<Constants> },
}

/// An input to try a solver on.
#[derive(Clone)]
pub struct Candidate {
    pub text: Vec<u8>,
    /// The input as the spec reads it, if there is a spec that does.
    pub values: Option<Values>,
    /// The proposal that made this input, or the one that it was shrunk from. A stored case has none.
    pub origin: Option<Proposal>,
}

impl Proposal {
    /// Returns the kind of input, in plain words.
    pub fn shape_name(&self) -> &str {
        match &self.maker {
            Maker::Generator => "an input from the generator",
            Maker::Random => "small random values",
            Maker::Shape { name, .. } => name,
            Maker::Varied { variety: Variety::Packed(_), .. } => "many tiny sub-tests",
            Maker::Varied { .. } => "random values, each on its own scale",
            Maker::Mutant { .. } => "a case with a few values changed",
        }
    }

    pub fn is_pack(&self) -> bool {
        matches!(self.maker, Maker::Varied { variety: Variety::Packed(_), .. })
    }

    pub fn is_for_generator(&self) -> bool {
        matches!(self.maker, Maker::Generator)
    }
}

impl fmt::Display for Proposal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { seed, size, .. } = self;
        match self.maker {
            Maker::Generator => write!(formatter, "`gen {seed} {size}`"),
            _ => write!(formatter, "seed {seed} at size {size} of input.spec"),
        }
    }
}

impl Inputs<'_> {
    /// Proposes a random input: the generator's if there is one, and otherwise the spec's.
    pub fn random(&self, seed: u64, size: u64) -> Proposal {
        let maker = if self.generator.is_some() { Maker::Generator } else { Maker::Random };
        Proposal { maker, seed, size }
    }

    /// Makes a legal input, with other seeds if need be. The inner error says why the last one was refused.
    /// An input that would be past the judge's own limit is made smaller, which its origin then shows.
    pub fn make(&self, proposal: &Proposal, cancel: &Cancel) -> Result<Result<Candidate, String>> {
        let is_random = matches!(proposal.maker, Maker::Random);
        let mut next = proposal.clone();
        let mut attempts = 0;
        loop {
            cancel.check()?;
            let (reason, most_attempts) = match self.make_unvalidated(&next, cancel)? {
                Ok(candidate) => match self.validate_candidate(&candidate, cancel)? {
                    Ok(()) => return Ok(Ok(candidate)),
                    Err(reason) => (reason, if is_random { RANDOM_ATTEMPTS } else { ATTEMPTS }),
                },
                Err(reason) => (reason, ATTEMPTS),
            };
            attempts += 1;
            if attempts >= most_attempts {
                return Ok(Err(reason));
            }
            // A generator may read its seed as a 32-bit number.
            let step = if proposal.is_for_generator() { 1000 } else { 1 << 48 };
            next.seed = next.seed.wrapping_add(step);
            // The validator may want more than the least sizes hold.
            next.size = next.size.saturating_add(u64::from(attempts % 20 == 0));
        }
    }

    /// Makes one attempt, and asks no validator. The inner error says why the spec made nothing.
    pub fn make_unvalidated(
        &self,
        proposal: &Proposal,
        cancel: &Cancel,
    ) -> Result<Result<Candidate, String>> {
        let Proposal { seed, size, .. } = *proposal;
        let origin = Some(proposal.clone());
        let spec = self.spec.as_ref().context(NO_SOURCE);
        let (spec, made) = match &proposal.maker {
            Maker::Generator => {
                let text =
                    self.run_generator(seed, size, cancel).with_context(|| format!("on {proposal}"))?;
                return Ok(Ok(Candidate { origin, ..self.candidate(text) }));
            }
            Maker::Random => spec.map(|spec| (spec, spec.random(seed, size, cancel)))?,
            Maker::Varied { variety, constants } => {
                spec.map(|spec| (spec, spec.varied(*variety, seed, size, constants, cancel)))?
            }
            Maker::Mutant { parent, constants } => {
                let spec = spec?;
                let mutant =
                    spec.mutant(parent, seed, constants).ok_or("no change of a case was legal".into());
                return Ok(mutant.map(|values| Candidate {
                    text: spec.write(&values),
                    values: Some(values),
                    origin,
                }));
            }
            Maker::Shape { shape, scale, .. } => {
                spec.map(|spec| (spec, spec.generate(*shape, seed, size, scale, cancel)))?
            }
        };
        cancel.check()?;
        match made {
            Ok(values) => Ok(Ok(Candidate { text: spec.write(&values), values: Some(values), origin })),
            Err(refusal) if refusal.is_too_large && size > 1 => {
                self.make_unvalidated(&Proposal { size: size / 2, ..proposal.clone() }, cancel)
            }
            Err(refusal) => Ok(Err(refusal.message)),
        }
    }

    /// Takes an input that the spec did not make.
    pub fn candidate(&self, text: Vec<u8>) -> Candidate {
        let values = self.spec.as_ref().and_then(|spec| spec.read(&text).ok());
        Candidate { text, values, origin: None }
    }

    /// Validates as [`Self::validate`] does, but skips the spec for an input that has its values already.
    pub fn validate_candidate(&self, candidate: &Candidate, cancel: &Cancel) -> Result<Result<(), String>> {
        match candidate.values {
            Some(_) => self.ask_validator(&candidate.text, cancel),
            None => self.validate(&candidate.text, cancel),
        }
    }

    fn run_generator(&self, seed: u64, size: u64, cancel: &Cancel) -> Result<Vec<u8>> {
        let generator = self.generator.as_ref().context(NO_SOURCE)?;
        let printed = self.engine.generate(generator, seed, size, cancel)?;
        let mut clean = Vec::new();
        files::copy_clean(&printed.map_err(|fault| fault.of_helper("gen"))?[..], &mut clean)?;
        Ok(clean)
    }
}
