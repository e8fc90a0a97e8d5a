//! Holds the values of some inputs, and tells whether they meet a constraint.

use super::Fit;
use crate::leetcode::Signature;
use crate::spec::model::Spec;
use crate::spec::source::Source;
use crate::spec::walk::Values;

pub struct Evidence<'a> {
    /// The source has what is settled so far, which is at least the layout and the kinds.
    pub source: Source,
    pub spec: Spec,
    pub fit: Fit,
    inputs: &'a [&'a [u8]],
    signature: Option<&'a Signature>,
    values: Vec<Values>,
}

impl<'a> Evidence<'a> {
    pub fn new(
        source: Source,
        inputs: &'a [&'a [u8]],
        signature: Option<&'a Signature>,
        fit: Fit,
    ) -> Option<Self> {
        let spec = source.compile_unbounded(signature).ok()?;
        let values = super::read_unchecked(&spec, inputs)?;
        Some(Self { source, spec, fit, inputs, signature, values })
    }

    /// Settles one more guess.
    pub fn with(self, guess: String) -> Option<Self> {
        Self::new(self.source.with_guesses([guess]), self.inputs, self.signature, self.fit)
    }

    /// Tells whether every input meets `constraints` as well.
    pub fn shows(&self, constraints: &[&str]) -> bool {
        let source = self.source.clone().with_guesses(constraints.iter().map(|&text| text.into()));
        source.compile_unbounded(self.signature).is_ok_and(|spec| match self.signature {
            // An equality of lengths changes the variables of a signature, so the inputs are read again.
            Some(_) => self.inputs.iter().all(|input| spec.read(input).is_ok()),
            None => self.values.iter().all(|values| spec.check(values).is_ok()),
        })
    }

    /// Returns the numbers of all variables that share the name of `var`, since a constraint holds for them all.
    pub fn seen(&self, var: usize) -> impl Iterator<Item = i128> {
        let columns = self.values.iter().flat_map(|values| self.spec.vars.iter().zip(&values.0));
        columns
            .filter(move |(other, _)| other.name == self.spec.vars[var].name)
            .flat_map(|(_, column)| column.numbers.iter().copied())
    }
}
