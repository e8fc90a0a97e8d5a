//! The history lets the checker and the generator look back at the values before the current one.

use super::expr::Expr;
use super::format::Format;
use super::model::Spec;
use super::rule::{Element, Part, Rule};
use super::stock::Contents;

/// A candidate is the value that is being read or tried, and is not in the history yet.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub var: usize,
    pub number: i128,
    /// The generator settles the length of a text before it has any letters.
    pub letters: Option<&'a [u8]>,
}

impl Spec {
    /// Returns whether a rule, a stock or a long number looks back at `var`.
    pub(super) fn is_recalled(&self, var: usize) -> bool {
        let mut elements = self.vars.iter().flat_map(|own| &own.rules).flat_map(|rule| &rule.elements);
        elements.any(|element| element.var == var)
            || self.stocks.iter().flat_map(|stock| &stock.uses).any(|one| one.keys.contains(&var))
            || matches!(self.vars[var].format, Some((Format::Numeral(_), _)))
    }
}

/// The history keeps the values so far of each variable that a rule recalls.
pub struct History<'a> {
    spec: &'a Spec,
    columns: Vec<Option<Past>>,
    pub stocks: Vec<Contents>,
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
            stocks: spec.stocks.iter().map(|_| Contents::default()).collect(),
            columns: (0..spec.vars.len()).map(|var| spec.is_recalled(var).then(Past::default)).collect(),
        }
    }

    pub fn start_block(&mut self, block: usize) {
        for (_, contents) in
            self.spec.stocks.iter().zip(&mut self.stocks).filter(|(own, _)| own.block == block)
        {
            *contents = Contents::default();
        }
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

    /// Applies a round to the stocks of its block. An error has the line of a stock that lacks what was asked for.
    #[inline]
    pub fn end_round(&mut self, block: Option<usize>, current: &[i128]) -> Result<(), usize> {
        for (index, stock) in self.spec.stocks.iter().enumerate().filter(|(_, own)| Some(own.block) == block)
        {
            let Some((rank, own)) = stock.use_in(current[stock.tag]) else { continue };
            let item = own.keys.iter().map(|&key| (current[key], self.latest_text(key).to_vec())).collect();
            if !self.stocks[index].apply(rank, item, own.amount.map_or(1, |amount| current[amount])) {
                return Err(stock.line);
            }
        }
        Ok(())
    }

    pub fn latest_text(&self, var: usize) -> &[u8] {
        self.columns[var].as_ref().and_then(|past| past.texts.last()).map_or(&[], Vec::as_slice)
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
