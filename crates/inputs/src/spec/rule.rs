//! Rules are the constraints that make no plain bound: those with `or`, with subscripts that pick values, or on text.
//!
//! A rule belongs to one variable, and is tested at each of its values or letters. It finds the other values that it
//! names in the `History`, and does not apply where one of them has not been read.

use super::expr::{Expr, Range};
use super::model::{Comparison, LARGEST, Spec, Step};

pub const MOST_ELEMENTS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// The rule applies only at the positions where all of these hold.
    pub guards: Vec<Comparison>,
    /// Expressions find the value of each element in a slot: see `Spec::element_slot`.
    pub elements: Vec<Element>,
    /// One of the alternatives has to hold.
    pub alternatives: Vec<Alternative>,
    pub is_of_letters: bool,
    /// A derived rule follows from that of a later variable, so only the generator heeds it.
    pub is_derived: bool,
    pub line: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alternative {
    pub comparisons: Vec<Comparison>,
    /// The conditions are the comparisons that do not depend on the rule's variable.
    pub conditions: Vec<Comparison>,
    /// The other comparisons give the variable these bounds and this step.
    pub lower: Vec<Expr>,
    pub upper: Vec<Expr>,
    pub step: Option<Step>,
}

/// An element is a value that subscripts pick, or a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub var: usize,
    /// These are the positions, from 1, in up to two of the innermost blocks. With none, the latest value is meant.
    pub rounds: Vec<Expr>,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// The slot holds the value, or the length of a text.
    Number,
    /// The slot holds the letter at this position.
    Letter(Expr),
    /// The slots of two texts hold the same number just where the texts are equal.
    Text,
    /// This text stands in the spec, so the element's variable does not matter.
    Quoted(Vec<u8>),
}

impl Spec {
    /// The slots follow the variables among the current values. The first holds the position of a letter.
    pub(super) fn letter_slot(&self) -> usize {
        self.vars.len()
    }

    pub(super) fn element_slot(&self, element: usize) -> usize {
        self.letter_slot() + 1 + element
    }

    pub(super) fn slot_count(&self) -> usize {
        self.element_slot(MOST_ELEMENTS)
    }
}

impl Rule {
    /// Lists the variables and the slots that the rule depends on, with repeats.
    pub fn vars(&self) -> Vec<usize> {
        let comparisons = self.alternatives.iter().flat_map(|one| &one.comparisons).chain(&self.guards);
        comparisons.flat_map(Comparison::vars).chain(self.elements.iter().flat_map(Element::vars)).collect()
    }
}

impl Element {
    /// Lists the variables and the slots in the subscripts.
    pub fn vars(&self) -> Vec<usize> {
        let letter = if let Part::Letter(position) = &self.part { Some(position) } else { None };
        self.rounds.iter().chain(letter).flat_map(Expr::vars).collect()
    }
}

impl Alternative {
    /// Returns what the alternative leaves of `range`, if anything, and how far apart those values are.
    pub fn narrow(&self, (least, most): Range, current: &[i128]) -> Option<(Range, i128)> {
        let value = |bound: &Expr| Some(bound.value(current)?.clamp(-LARGEST - 1, LARGEST + 1));
        let least = self.lower.iter().filter_map(value).fold(least, i128::max);
        let most = self.upper.iter().filter_map(value).fold(most, i128::min);
        let (range, step) = match &self.step {
            Some(step) => step.narrow((least, most), current)?,
            None => ((least, most), 1),
        };
        (range.0 <= range.1 && self.conditions.iter().all(|one| one.holds(current))).then_some((range, step))
    }
}
