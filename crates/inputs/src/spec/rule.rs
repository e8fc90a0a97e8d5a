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

/// A candidate is the value that is being read or tried, and is not in the history yet.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub var: usize,
    pub number: i128,
    /// The generator settles the length of a text before it has any letters.
    pub letters: Option<&'a [u8]>,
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

    pub(super) fn is_recalled(&self, var: usize) -> bool {
        self.vars.iter().flat_map(|own| &own.rules).flat_map(|rule| &rule.elements).any(|one| one.var == var)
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

/// The history keeps the values so far of each variable that a rule recalls.
pub struct History<'a> {
    spec: &'a Spec,
    columns: Vec<Option<Past>>,
}

#[derive(Default)]
struct Past {
    numbers: Vec<i128>,
    texts: Vec<Vec<u8>>,
    /// Each run of the variable's block, within the latest run of the block around that, starts at one of these.
    runs: Vec<usize>,
}

impl<'a> History<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        Self {
            spec,
            columns: (0..spec.vars.len()).map(|var| spec.is_recalled(var).then(Past::default)).collect(),
        }
    }

    pub fn start_block(&mut self, block: usize) {
        for var in self.spec.blocks[block].position..self.spec.blocks[block].end {
            match &mut self.columns[var] {
                Some(past) if self.spec.vars[var].block == Some(block) => past.runs.push(past.numbers.len()),
                Some(past) => past.runs.clear(),
                None => {}
            }
        }
    }

    #[inline]
    pub fn push(&mut self, var: usize, number: i128, letters: &[u8]) {
        if let Some(past) = &mut self.columns[var] {
            past.numbers.push(number);
            past.texts.extend(self.spec.vars[var].is_text().then(|| letters.to_vec()));
        }
    }

    /// Finds the number and the letters of the value that `element` picks, if it has been read.
    fn find<'b>(
        &'b self,
        element: &Element,
        candidate: Option<Candidate<'b>>,
        current: &[i128],
    ) -> Option<(i128, Option<&'b [u8]>)> {
        let past = self.columns[element.var].as_ref()?;
        let candidate = candidate.filter(|candidate| candidate.var == element.var);
        let index = match &element.rounds[..] {
            [] => past.numbers.len().checked_sub(candidate.is_none().into())?,
            [round] => past.runs.last()?.checked_add(offset(round, current)?)?,
            [row, round, ..] => {
                let row = offset(row, current)?;
                let index = past.runs.get(row)?.checked_add(offset(round, current)?)?;
                past.runs.get(row + 1).is_none_or(|&end| index < end).then_some(index)?
            }
        };
        match past.numbers.get(index) {
            Some(&number) => Some((number, past.texts.get(index).map(Vec::as_slice))),
            None => candidate.filter(|_| index == past.numbers.len()).map(|one| (one.number, one.letters)),
        }
    }

    /// Puts the elements of `rule` into their slots, and returns whether the rule applies.
    pub fn recall(&self, rule: &Rule, candidate: Option<Candidate>, current: &mut [i128]) -> bool {
        rule.guards.iter().all(|guard| guard.holds(current))
            && self.fill_slots(rule, candidate, current).is_some()
    }

    fn fill_slots(&self, rule: &Rule, candidate: Option<Candidate>, current: &mut [i128]) -> Option<()> {
        let mut texts: Vec<&[u8]> = Vec::new();
        let mut identify = |text| {
            texts.push(text);
            texts.iter().position(|other| *other == text).map(|first| first as i128)
        };
        for (index, element) in rule.elements.iter().enumerate() {
            let find = || self.find(element, candidate, current);
            current[self.spec.element_slot(index)] = match &element.part {
                Part::Number => find()?.0,
                Part::Letter(position) => (*find()?.1?.get(offset(position, current)?)?).into(),
                Part::Text => identify(find()?.1?)?,
                Part::Quoted(text) => identify(text)?,
            };
        }
        Some(())
    }

    /// Finds a rule that `candidate` breaks: as a whole, or with `of_letters` by the last of its letters.
    #[inline]
    pub fn broken(&self, candidate: Candidate, of_letters: bool, current: &mut [i128]) -> Option<&'a Rule> {
        current[self.spec.letter_slot()] = candidate.letters.map_or(0, <[u8]>::len) as i128;
        self.spec.vars[candidate.var].rules.iter().find(|rule| {
            rule.is_of_letters == of_letters
                && !rule.is_derived
                && self.recall(rule, Some(candidate), current)
                && !rule.alternatives.iter().any(|one| one.comparisons.iter().all(|one| one.holds(current)))
        })
    }
}

fn offset(position: &Expr, current: &[i128]) -> Option<usize> {
    usize::try_from(position.value(current)?).ok()?.checked_sub(1)
}
