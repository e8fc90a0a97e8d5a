//! After the fixed shapes, a probe tries random inputs of many kinds in turn, until its time is used.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use judge_base::files;
use judge_inputs::spec::{Values, Variety};

use super::strategies::{MANY_SUB_TESTS, SMALL, Strategy};
use super::{Finding, Search, Tally};
use crate::pipeline::{Maker, Proposal};
use crate::workspace::cases;

/// In a round, each kind of input gets one or a few of these.
const SLICE: Duration = Duration::from_millis(150);
/// A kind of input is proposed at most this often in a round, which ends the round early where few inputs exist.
const MOST_PER_SLICE: u64 = 2000;
const TINY_SIZES: [u64; 8] = [3, 5, 2, 8, 4, 6, 12, 4];
const MIDDLING_SIZES: [u64; 4] = [20, 300, 30, 60];
const PACKED_SIZES: [u64; 3] = [8, 5, 10];
/// The first pack of a round is small, for a brute that cannot take the others.
const FEW_SUB_TESTS: u32 = 100;
const MOST_PARENTS: usize = 40;

pub struct Explorer<'a> {
    search: &'a Search<'a>,
    largest_size: u64,
    /// Mutants are made of these inputs.
    parents: Vec<Arc<Values>>,
    /// No seed below this is used again.
    next_seed: u64,
}

impl<'a> Explorer<'a> {
    pub fn new(search: &'a Search<'a>, largest_size: u64) -> Self {
        let cases = cases::small(&search.problem.cases).into_iter().take(MOST_PARENTS);
        let read =
            cases.filter_map(|case| search.inputs.candidate(files::read_clean(&case.input).ok()?).values);
        Self { search, largest_size, parents: read.map(Arc::new).collect(), next_seed: 1000 }
    }

    /// Tries the cheap kinds of input. `scale` is the part of their usual time that they get.
    pub fn try_small(&mut self, scale: f64, deadline: Instant) -> Result<Option<Finding>> {
        let slice = SLICE.mul_f64(scale);
        let has_sub_tests = self.search.inputs.has_sub_tests();
        // A pack holds as much as a thousand tiny inputs, but with no answers only a crash can show in it.
        let (for_tiny, for_packs) = match (has_sub_tests, self.search.tally().checked > 0) {
            (false, _) => (4, 0),
            (true, false) => (3, 1),
            (true, true) => (1, 8),
        };
        let tiny = self.tiny();
        let mut found = self.try_for(tiny, for_tiny * slice, deadline)?;
        if found.is_none() && has_sub_tests {
            let packs = self.proposals(&PACKED_SIZES, |turn| {
                Variety::Packed(if turn == 0 { FEW_SUB_TESTS } else { MANY_SUB_TESTS })
            });
            found = self.try_for(packs, for_packs * slice, deadline)?;
        }
        if found.is_none() {
            let mutants = self.mutants();
            found = self.try_for(mutants, slice, deadline)?;
            self.grow(deadline)?;
        }
        if found.is_none() {
            let middling = self.proposals(&MIDDLING_SIZES, |_| Variety::AnySize);
            found = self.try_for(middling, 2 * slice, deadline)?;
        }
        Ok(found)
    }

    /// Tries inputs of any size up to the largest.
    pub fn try_large(&mut self, deadline: Instant) -> Result<Option<Finding>> {
        let largest = self.largest_size;
        let any = self
            .proposals(&[largest], |turn| if turn % 2 == 0 { Variety::AnySize } else { Variety::FullSize });
        self.try_for(any, 3 * SLICE, deadline)
    }

    fn try_for(
        &self,
        proposals: impl Strategy,
        time: Duration,
        deadline: Instant,
    ) -> Result<Option<Finding>> {
        if Instant::now() >= deadline {
            return Ok(None);
        }
        let found = self.search.first_finding(proposals, Some(deadline.min(Instant::now() + time)))?;
        Ok(found.map(|(_, finding)| finding))
    }

    fn seeds(&mut self) -> std::ops::Range<u64> {
        self.next_seed += MOST_PER_SLICE;
        self.next_seed - MOST_PER_SLICE..self.next_seed
    }

    /// Proposes inputs that a person could check.
    pub fn tiny(&mut self) -> impl Strategy + use<> {
        self.proposals(&TINY_SIZES, |_| Variety::AnySize)
    }

    /// Proposes inputs at each of `sizes` in turn. The generator makes every other one, where there is one.
    fn proposals(&mut self, sizes: &[u64], variety: fn(usize) -> Variety) -> impl Strategy + use<> {
        let inputs = &self.search.inputs;
        let has_generator = inputs.generator.is_some();
        let constants = inputs.spec.as_ref().map(|_| self.search.constants.clone());
        // With no sizes, the styles alone decide how large the numbers are.
        let is_sized = inputs.spec.as_ref().is_none_or(|spec| spec.has_sizes());
        let largest = self.largest_size;
        let sizes =
            Vec::from_iter(sizes.iter().map(|&size| if is_sized { size.min(largest) } else { largest }));
        let lengths = if is_sized { self.named_lengths() } else { Vec::new() };
        self.seeds().enumerate().map(move |(turn, seed)| {
            let size = sizes[(seed / 2) as usize % sizes.len()];
            let is_near = |length: &u64| (size / 8..=size.saturating_mul(2)).contains(length);
            let named = lengths.get((seed / 4) as usize % lengths.len().max(1)).copied().filter(is_near);
            let (size, variety) = match (variety(turn), named) {
                (Variety::AnySize, Some(length)) if seed % 4 == 0 => (length, Variety::FullSize),
                (variety, _) => (size, variety),
            };
            let maker = match constants.clone().filter(|_| !has_generator || seed % 2 == 0) {
                Some(constants) => Maker::Varied { variety, constants },
                None => Maker::Generator,
            };
            Proposal { maker, seed, size }
        })
    }

    /// Returns the constants that could be sizes, with their neighbours.
    fn named_lengths(&self) -> Vec<u64> {
        let numbers = self.search.constants.numbers.iter().flat_map(|&number| number - 1..=number + 1);
        numbers.flat_map(u64::try_from).filter(|&length| length <= self.largest_size).collect()
    }

    /// Proposes small changes to the cases, and to the inputs that were added as parents.
    pub fn mutants(&mut self) -> impl Strategy + use<> {
        let parents = self.parents.clone();
        let constants = self.search.constants.clone();
        self.seeds().filter_map(move |seed| {
            let parent = parents.get(seed as usize % parents.len().max(1))?.clone();
            Some(Proposal {
                maker: Maker::Mutant { parent, constants: constants.clone() },
                seed,
                size: SMALL,
            })
        })
    }

    /// Where the validator refuses most fresh inputs, mutants become parents, so that legal inputs get larger.
    fn grow(&mut self, deadline: Instant) -> Result<()> {
        let Tally { inputs, dropped, .. } = *self.search.tally();
        let end = deadline.min(Instant::now() + SLICE);
        let Some(mut parent) = self.parents.last().cloned().filter(|_| dropped > inputs / 8) else {
            return Ok(());
        };
        let mut length = 0;
        for seed in self.seeds().take_while(|_| Instant::now() < end) {
            let maker = Maker::Mutant { parent: parent.clone(), constants: self.search.constants.clone() };
            if let Some(child) = self.search.make(&Proposal { maker, seed, size: SMALL }, Some(end))?
                && let Some(values) = child.values.filter(|_| child.text.len() >= length)
            {
                length = child.text.len();
                parent = values.into();
            }
        }
        self.parents.push(parent);
        Ok(())
    }

    pub fn add_parents(&mut self, parents: impl IntoIterator<Item = Values>) {
        self.parents.extend(parents.into_iter().map(Arc::new));
    }
}
