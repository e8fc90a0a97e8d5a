//! The generator. Each value is chosen within bounds that leave room for the later ones, so sizes and sums hold by
//! construction. Only what makes neither a bound nor a step, such as `a != b`, is met by trying values nearby.

mod aims;
pub(super) mod attempts;
mod choice;
mod formats;
mod graphs;
mod patterns;
mod plans;
mod role;
mod rules;
mod styles;
mod sums;
mod text;
mod totals;

use std::collections::HashSet;

use fastrand::Rng;

use super::constants::Constants;
use super::history::History;
use super::model::{Property, Spec};
use super::shape::{Shape, Sizes};
use super::stock::Item;
use super::walk::{State, Stop, Values, Visitor};
use role::Role;
use styles::Style;
use sums::Sums;
use text::DistinctTexts;

pub(super) use styles::on_any_scale;
pub(super) use sums::last_passing;

struct Generator<'a> {
    spec: &'a Spec,
    shape: Shape,
    size: i128,
    /// Sizes are at least this, where they may be.
    floor: i128,
    with_soft: bool,
    random: Rng,
    salt: u64,
    values: Values,
    roles: Vec<Role>,
    /// Only a varied input has styles, one for each variable.
    styles: Vec<Style>,
    constants: &'a Constants,
    /// By block.
    edges: Vec<Option<(Vec<usize>, Vec<Property>)>>,
    sums: Sums<'a>,
    history: History<'a>,
    /// By variable, for the current run of its block.
    plans: Vec<Vec<i128>>,
    seen: Vec<HashSet<Vec<i128>>>,
    texts: Vec<DistinctTexts>,
    /// By variable: where the search for a value that has not been used goes on.
    cursors: Vec<i128>,
    /// The letters of each `count`, or the values of each sum with a remainder, start here in their column.
    counted_from: Vec<usize>,
    /// Each `count` of values has come so far.
    tallies: Vec<i128>,
    /// The current line needs this item of each stock, of which there is this much.
    picked: Vec<Option<(Item, i128)>>,
    latest: usize,
    /// How many values have been made, and how many more have been tried in place of one that did not fit.
    made: usize,
    tried: usize,
    /// After a failure: a size, and the most that it could have been without it.
    lower_cap: Option<(usize, i128)>,
}

impl<'a> Generator<'a> {
    fn new(
        spec: &'a Spec,
        shape: Shape,
        size: u64,
        caps: &[i128],
        constants: &'a Constants,
        attempt: usize,
        mut random: Rng,
    ) -> Self {
        let vars = spec.vars.len();
        Self {
            spec,
            shape,
            size: size.into(),
            floor: if attempt < 2 { 0 } else { 1 + attempt as i128 / 2 },
            // Without them come the inputs in which a block is empty, such as the tree of one vertex.
            with_soft: if attempt == 0 {
                shape.aim.is_some() || !matches!(shape.sizes, Sizes::Least | Sizes::Random)
            } else {
                attempt % 8 != 7
            },
            styles: styles::draw(shape.variety.map_or(0, |_| vars), &mut random),
            constants,
            salt: random.u64(..),
            random,
            values: Values::empty(spec),
            roles: caps.iter().enumerate().map(|(var, &cap)| Role::new(spec, var, cap)).collect(),
            edges: (0..spec.blocks.len()).map(|block| spec.edges_of(block)).collect(),
            sums: Sums::new(spec),
            history: History::new(spec),
            plans: vec![Vec::new(); vars],
            seen: vec![HashSet::new(); vars],
            texts: vec![DistinctTexts::default(); vars],
            cursors: vec![0; vars],
            counted_from: vec![0; spec.totals.len()],
            tallies: vec![0; spec.totals.len()],
            picked: vec![None; spec.stocks.len()],
            latest: 0,
            made: 0,
            tried: 0,
            lower_cap: None,
        }
    }

    /// Notes that `block` has room for only `rounds`, so that the next attempt gives it no more.
    fn note_room(&mut self, block: usize, rounds: i128, state: &State) {
        let count = &self.spec.blocks[block].count;
        let Some(var) = count.last_var() else { return };
        let mut current = state.current.clone();
        let range = (self.spec.vars[var].range.0.min(current[var]), current[var]);
        let cap = last_passing(range, |value| {
            current[var] = value;
            count.value(&current).is_some_and(|count| count <= rounds)
        });
        self.lower_cap = Some((var, cap));
    }

    #[inline]
    fn next_value(&mut self, var: usize, state: &mut State) -> Result<i128, Stop> {
        let own = &self.spec.vars[var];
        let role = &self.roles[var];
        let (round, count) = state.round(self.spec, own.block);
        let (mut least, mut most) = self.range(var, state);
        if let Some(present) = self.picked_amount(var) {
            most = most.min(present);
        }
        if role.is_sorted && round > 0 && !own.is_text() {
            let after =
                self.values.0[var].numbers.last().map_or(least, |last| last + i128::from(role.is_distinct));
            least = own.stepped((least.max(after), most), &state.current).0.0;
        }
        if least > most {
            return Err(Stop::Exhausted);
        }
        let capped = self.capped(var, (least, most), count, state);
        let is_plannable = || {
            role.is_sorted || role.is_permutation || own.trend.is_some() || !(own.is_size || role.is_single)
        };
        if round == 0 && own.is_number() && self.plans[var].is_empty() && is_plannable() {
            match &own.trend {
                Some(trend) => self.plan_trend(var, trend, (least, most), state)?,
                None if own.rules.is_empty() => self.plan_values(var, capped, count, state)?,
                None if role.is_sorted => {
                    let range = self.between_pins(var, 1, (least, most), count, state);
                    self.plan_values(var, self.capped(var, range, count, state), count, state)?;
                }
                None => {
                    self.plan_values(var, capped, count, state)?;
                    self.pin_plan(var, (least, most), state);
                }
            }
        }
        if self.roles[var].is_permutation && !self.plans[var].is_empty() {
            let fitting = (round..count)
                .take(50)
                .find(|&later| self.fits(var, self.plans[var][later], &mut state.current));
            self.plans[var].swap(round, fitting.ok_or(Stop::Exhausted)?);
        }
        let mut value = match self.plans[var].get(round) {
            Some(&planned) if self.roles[var].is_distinct_in_sum => planned,
            Some(&planned) => planned.clamp(least, most),
            None if own.is_size => self.choose_size(var, capped, state),
            None => self.choose_value(var, capped, state),
        };
        if !own.rules.is_empty() && !self.roles[var].is_permutation {
            value = self.follow_rules(var, value, (least, most), state);
        }
        if self.roles[var].is_prime {
            value = rules::nearest_prime(value, (least, most));
        }
        if !self.roles[var].counts.is_empty() {
            value = self.follow_counts(var, value, (least, most), state);
        }
        if !self.fits(var, value, &mut state.current) {
            value = self.nearest(var, value, (least, most), state).ok_or(Stop::Exhausted)?;
        }
        if own.is_text() {
            value = self.add_text(var, value, (least, most), state)?;
        } else {
            self.history.push(var, value, &[]);
        }
        state.current[var] = value;
        if !self.roles[var].unique_with.is_empty() && self.plans[var].is_empty() {
            let tuple = self.tuple(var, &state.current);
            self.seen[var].insert(tuple);
        }
        Ok(self.keep(var, value, state))
    }

    /// Adds `value` to the input, whose letters are there already if it is a text.
    #[inline]
    fn keep(&mut self, var: usize, value: i128, state: &mut State) -> i128 {
        state.current[var] = value;
        self.sums.add(var, &state.current);
        self.tally(var, &state.current);
        self.values.0[var].numbers.push(value);
        value
    }
}

impl Visitor for Generator<'_> {
    #[inline]
    fn value(&mut self, var: usize, state: &mut State) -> Result<i128, Stop> {
        self.latest = var;
        self.made += 1;
        if let Some((number, letters)) = self.picked_key(var) {
            self.history.push(var, number, &letters);
            self.values.0[var].letters.extend(letters);
            return Ok(self.keep(var, number, state));
        }
        self.next_value(var, state).inspect_err(|_| {
            let block = self.spec.vars[var].block;
            let (round, _) = state.round(self.spec, block);
            // A failure in the first few rounds says little about the room that there is.
            if let (Some(block), 16..) = (block, round) {
                self.note_room(block, round as i128, state);
            }
        })
    }

    fn more_values(&mut self, var: usize, count: usize, state: &mut State) -> usize {
        let own = &self.spec.vars[var];
        let role = &self.roles[var];
        let is_free = role.is_steady && !own.is_size && self.spec.predicates_of(var).next().is_none();
        let Some(block) = own.block.filter(|_| is_free && self.plans[var].is_empty()) else { return 0 };
        let range = self.capped(var, self.range(var, state), state.counts[block], state);
        self.values.0[var].numbers.reserve(count);
        for _ in 0..count {
            state.current[self.spec.blocks[block].position] += 1;
            let value = self.choose_value(var, range, state);
            self.values.0[var].numbers.push(value);
        }
        count
    }

    fn start_block(&mut self, block: usize, state: &mut State) -> Result<(), Stop> {
        for var in self.spec.blocks[block].position..self.spec.blocks[block].end {
            self.plans[var].clear();
            self.seen[var] = HashSet::new();
            self.texts[var] = DistinctTexts::default();
            self.cursors[var] = 0;
        }
        self.history.start_block(block);
        self.plan_edges(block, state)?;
        self.plan_tuples(block, state)
    }

    #[inline]
    fn end_round(&mut self, block: Option<usize>, state: &State) -> Result<(), Stop> {
        self.sums.end_round(block);
        if !self.styles.is_empty() && block == self.spec.sub_tests && self.spec.has_sub_tests() {
            self.styles = styles::draw(self.styles.len(), &mut self.random);
        }
        // The check of the whole input reports a stock that falls short.
        let _ = self.history.end_round(block, &state.current);
        let mut has_letters = false;
        for (index, total) in self.spec.totals.iter().enumerate().filter(|(_, total)| total.scope == block) {
            self.tallies[index] = 0;
            self.settle_remainder(index, state);
            has_letters |= !total.counted.is_empty();
        }
        if has_letters { self.place_counted(block, state) } else { Ok(()) }
    }

    fn end_block(&mut self, block: usize, state: &State) -> Result<(), Stop> {
        for predicate in
            self.spec.blocks[block].predicates.iter().filter(|one| one.property == Property::Sorted)
        {
            if self.spec.vars[predicate.vars[0]].is_text() {
                self.sort_texts(predicate.vars[0], state.counts[block]);
            }
        }
        for path in self.spec.blocks[block].predicates.iter().filter(|one| one.property == Property::Path) {
            self.open_path(path, state.counts[block], state);
        }
        Ok(())
    }
}
