//! Counts of values, remainders of sums, and stocks are met by construction here.

use super::Generator;
use crate::spec::expr::Range;
use crate::spec::model::Total;
use crate::spec::shape::Pattern;
use crate::spec::walk::State;

/// Values with a step of their own move by at most this many steps in all, to give their sum its remainder.
const MOST_STEPS: i128 = 100_000;

impl Generator<'_> {
    /// Returns `wanted`, or a value that a `count` still needs. Such values are spread over the rounds that are left.
    pub(super) fn follow_counts(
        &mut self,
        var: usize,
        wanted: i128,
        (least, most): Range,
        state: &mut State,
    ) -> i128 {
        let role = &self.roles[var];
        let mut needed = Vec::new();
        for &index in &role.counts {
            let total = &self.spec.totals[index];
            let missing = total.limits(&state.current)[0].unwrap_or(0).saturating_sub(self.tallies[index]);
            let value = self.random.choice(&total.counted).and_then(|value| value.value(&state.current));
            if missing > 0 && total.counts(wanted, &state.current) && role.counts.len() == 1 {
                return wanted;
            }
            needed.extend(value.filter(|_| missing > 0).map(|value| (value, missing, total)));
        }
        needed.sort_by_key(|(value, ..)| *value);
        let Some(&(lowest, _, total)) = needed.first() else { return wanted };
        let left = self.values_left(var, total, state);
        let missing = needed.iter().fold(0, |all: i128, (_, missing, _)| all.saturating_add(*missing));
        let value = if role.is_sorted {
            (wanted >= lowest || missing >= left).then_some(lowest)
        } else {
            let mut draw = self.random.i128(0..left);
            let is_drawn = |(_, missing, _): &&(i128, i128, &Total)| {
                draw = draw.saturating_sub(*missing);
                draw < 0
            };
            needed.iter().find(is_drawn).map(|(value, ..)| *value)
        };
        let Some(value) = value
            .filter(|&value| (least..=most).contains(&value) && self.fits(var, value, &mut state.current))
        else {
            return wanted;
        };
        // A plan of distinct values may have this one further on.
        if role.is_distinct || role.is_permutation {
            let later = self.plans[var].iter_mut().find(|planned| **planned == value && !role.is_sorted);
            later.into_iter().for_each(|planned| *planned = wanted);
        }
        value
    }

    /// Estimates how many values `var` still has in `total`, the current one included.
    fn values_left(&self, var: usize, total: &Total, state: &State) -> i128 {
        let mut left: i128 = 1;
        let mut per_round: i128 = 1;
        for block in self.spec.enclosing(self.spec.vars[var].block).take_while(|&id| Some(id) != total.scope)
        {
            let (round, count) = state.round(self.spec, Some(block));
            left = left.saturating_add(per_round.saturating_mul((count - round - 1) as i128));
            per_round = per_round.saturating_mul(count as i128);
        }
        left
    }

    /// Returns whether `value` keeps within each `count`, and does not choose a line that needs an empty stock.
    #[inline]
    pub(super) fn is_available(&self, var: usize, value: i128, current: &[i128]) -> bool {
        let is_used_up = |&index: &usize| {
            let total = &self.spec.totals[index];
            total.counts(value, current)
                && total.limits(current)[1].is_some_and(|most| self.tallies[index] >= most)
        };
        !self.roles[var].counts.iter().any(is_used_up)
            && self.spec.stocks.iter().zip(&self.history.stocks).all(|(stock, contents)| {
                stock.tag != var
                    || !contents.items.is_empty()
                    || stock.use_in(value).is_none_or(|(rank, _)| rank == 0)
            })
    }

    /// Notes the value that `var` has got. Where that chooses a line which needs an item, it also picks the item.
    #[inline]
    pub(super) fn tally(&mut self, var: usize, current: &[i128]) {
        for &index in &self.roles[var].counts {
            self.tallies[index] += i128::from(self.spec.totals[index].counts(current[var], current));
        }
        for (index, stock) in self.spec.stocks.iter().enumerate().filter(|(_, stock)| stock.tag == var) {
            let items = &self.history.stocks[index].items;
            let item = match self.shape.values {
                Pattern::Least | Pattern::Sorted => items.first(),
                Pattern::Greatest | Pattern::Reversed => items.last(),
                _ => self.random.choice(items),
            };
            self.picked[index] =
                item.filter(|_| stock.use_in(current[var]).is_some_and(|(rank, _)| rank > 0)).cloned();
        }
    }

    /// Finds the number and the letters that a picked item gives the key `var`.
    #[inline]
    pub(super) fn picked_key(&self, var: usize) -> Option<(i128, Vec<u8>)> {
        self.spec.stocks.iter().zip(&self.picked).find_map(|(stock, picked)| {
            let index = stock.uses.iter().find_map(|one| one.keys.iter().position(|&key| key == var))?;
            Some(picked.as_ref()?.0[index].clone())
        })
    }

    /// Finds how much there is of the picked items that `var` is the amount of.
    #[inline]
    pub(super) fn picked_amount(&self, var: usize) -> Option<i128> {
        let stocks = self.spec.stocks.iter().zip(&self.picked);
        let limited = stocks.filter(|(stock, _)| stock.uses.iter().any(|one| one.amount == Some(var)));
        limited.filter_map(|(_, picked)| Some(picked.as_ref()?.1)).min()
    }

    /// Moves some values of the sum `index`, which has just ended, until it has its remainder. The greatest rise
    /// first, or the least fall first, so that sorted and distinct values stay so.
    pub(super) fn settle_remainder(&mut self, index: usize, state: &State) -> Option<()> {
        let total = &self.spec.totals[index];
        let modulus = total.modulus.as_ref()?.value(&state.current).filter(|&modulus| modulus > 0)?;
        let [(var, term)] = &total.terms[..] else { return None };
        let own = Some(&self.spec.vars[*var]).filter(|own| !own.is_size && term.node_count() == 1)?;
        let column = &mut self.values.0[*var].numbers;
        let start = std::mem::replace(&mut self.counted_from[index], column.len());
        let values = &mut column[start..];
        let sum = values.iter().fold(0, |sum, value| (sum + value) % modulus);
        let [lowest, highest] = total.limits(&state.current);
        let wanted = lowest.unwrap_or(0).max(0)..=highest.unwrap_or(modulus);
        let ((least, most), step) = own.stepped(own.bounds(&state.current, false), &state.current);
        let role = &self.roles[*var];
        let apart = if role.is_distinct { step } else { 0 };
        let is_counted =
            |value| role.counts.iter().any(|&count| self.spec.totals[count].counts(value, &state.current));
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by_key(|&index| values[index]);
        let signs = if self.random.bool() { [1, -1] } else { [-1, 1] };
        signs.into_iter().find_map(|sign: i128| {
            let exact = (sign * (wanted.start() - sum)).rem_euclid(modulus);
            let mut distances = [0].into_iter().chain((exact % step == 0).then_some(exact));
            let is_enough = |distance: &i128| wanted.contains(&(sum + sign * distance).rem_euclid(modulus));
            let mut distance = distances.find(is_enough).or_else(|| {
                (1..modulus.min(MOST_STEPS)).map_while(|steps| step.checked_mul(steps)).find(is_enough)
            })?;
            let mut limit = if sign > 0 { most } else { least };
            let mut moves = Vec::new();
            for rank in 0..order.len() {
                let index = order[if sign > 0 { order.len() - 1 - rank } else { rank }];
                let room = if is_counted(values[index]) { 0 } else { sign * (limit - values[index]) };
                let moved = distance.min(room.max(0));
                moves.extend((moved > 0).then_some((index, sign * moved)));
                distance -= moved;
                if role.is_sorted || role.is_distinct {
                    limit = values[index] + sign * (moved - apart);
                }
            }
            (distance == 0).then(|| moves.into_iter().for_each(|(index, change)| values[index] += change))
        })
    }
}
