//! Meeting rules by construction. A value moves into an alternative, and a plan looks ahead to pinned values.

use super::{Generator, patterns};
use crate::spec::expr::Range;
use crate::spec::history::Candidate;
use crate::spec::model::Relation;
use crate::spec::primes::is_prime;
use crate::spec::rule::Rule;
use crate::spec::rule_bounds::Trend;
use crate::spec::shape::{Pattern, Sizes};
use crate::spec::walk::{State, Stop};

/// Where each value is a multiple of the one before it, about this many are greater than that.
const MULTIPLICATIONS: usize = 12;

impl Rule {
    /// A pin is a rule for one position, such as `a_n = 0`, that recalls no other value.
    pub(super) fn is_pin(&self) -> bool {
        self.elements.is_empty() && self.guards.iter().any(|guard| guard.relation == Relation::Equal)
    }
}

impl Generator<'_> {
    /// Returns `wanted`, or a value near it in `range` that lies in an alternative of each rule of `var`.
    pub(super) fn follow_rules(
        &mut self,
        var: usize,
        wanted: i128,
        mut range: Range,
        state: &mut State,
    ) -> i128 {
        let own = &self.spec.vars[var];
        let (round, count) = state.round(self.spec, own.block);
        let is_random = match own.is_size {
            true => self.shape.sizes == Sizes::Random && count > 1,
            false => self.plans[var].is_empty() && self.pattern_of(var) == Pattern::Random,
        };
        let whole = range;
        let mut step = 1;
        for (rule, &multiplies) in own.rules.iter().zip(&self.roles[var].multiplies) {
            if multiplies && round == 0 && is_random {
                // The first value leaves room for its multiples.
                range.1 = range.0 + (range.1 - range.0).isqrt().isqrt();
            }
            let depends_on_value = || rule.elements.iter().any(|element| element.vars().contains(&var));
            if rule.is_of_letters
                || !self.history.recall(rule, None, &mut state.current)
                || depends_on_value()
            {
                continue;
            }
            let mut options: Vec<_> =
                rule.alternatives.iter().filter_map(|one| one.narrow(range, &state.current)).collect();
            if is_random {
                self.random.shuffle(&mut options);
            } else {
                options.sort_by_key(|&((least, most), _)| (wanted - wanted.clamp(least, most)).abs());
            }
            let Some(&(narrowed, own_step)) = options.first() else { continue };
            range = narrowed;
            step = step.max(own_step);
            if multiplies && is_random && range.0 > 0 {
                let factors = if self.random.usize(..count) < MULTIPLICATIONS { 3 } else { 0 };
                range.1 = range.1.min(range.0 + factors * step);
            }
        }
        let (least, most) =
            Some(own.stepped(range, &state.current).0).filter(|one| one.0 <= one.1).unwrap_or(range);
        let value = match is_random && range != whole {
            true => {
                let capped = self.capped(var, (least, most), count, state);
                self.choose_value(var, capped, state)
            }
            false => wanted.clamp(least, most),
        };
        value - (value - range.0) % step
    }

    /// Returns what the pins of `var` leave of `range` in one round, from 0, of its block.
    fn pinned(&self, var: usize, round: usize, mut range: Range, state: &mut State) -> Range {
        let own = &self.spec.vars[var];
        let Some(position) = own.block.map(|block| self.spec.blocks[block].position) else { return range };
        let now = std::mem::replace(&mut state.current[position], round as i128 + 1);
        for rule in own.rules.iter().filter(|rule| rule.is_pin()) {
            if self.history.recall(rule, None, &mut state.current) {
                let narrowed = rule.alternatives.iter().find_map(|one| one.narrow(range, &state.current));
                range = narrowed.map_or(range, |(narrowed, _)| narrowed);
            }
        }
        state.current[position] = now;
        range
    }

    /// Returns the part of `range` that a sequence can move in, given the pins at its two ends.
    pub(super) fn between_pins(
        &self,
        var: usize,
        sign: i128,
        range: Range,
        count: usize,
        state: &mut State,
    ) -> Range {
        let (lowest, highest) = if sign > 0 { (0, count - 1) } else { (count - 1, 0) };
        let least = self.pinned(var, lowest, range, state).0;
        (least, self.pinned(var, highest, range, state).1.max(least))
    }

    /// Gives each pinned round of a plan of distinct values one that fits, by a swap where the plan has such a value.
    pub(super) fn pin_plan(&mut self, var: usize, range: Range, state: &mut State) {
        let mut settled = Vec::new();
        for round in 0..self.plans[var].len() {
            let (least, most) = self.pinned(var, round, range, state);
            if (least, most) == range {
                continue;
            }
            let plan = &mut self.plans[var];
            let fits = |other: &usize| (least..=most).contains(&plan[*other]) && !settled.contains(other);
            match [round].into_iter().chain(0..plan.len()).find(fits) {
                Some(other) => plan.swap(round, other),
                None => plan[round] = plan[round].clamp(least, most),
            }
            settled.push(round);
        }
    }

    /// Plans a whole run of a trend, so that its early values leave room for the later ones.
    pub(super) fn plan_trend(
        &mut self,
        var: usize,
        trend: &Trend,
        range: Range,
        state: &mut State,
    ) -> Result<(), Stop> {
        let own = &self.spec.vars[var];
        let (_, count) = state.round(self.spec, own.block);
        let range = self.between_pins(var, trend.sign, range, count, state);
        let (range, step) = own.stepped(range, &state.current);
        let gap = trend.gap.value(&state.current).unwrap_or(0).clamp(0, (range.1 - range.0).max(0) + 1);
        let gap = (gap + step - 1) / step * step;
        let rise = gap.saturating_mul(count as i128 - 1);
        if rise > range.1 - range.0 {
            if let (Some(block), 1..) = (own.block, gap) {
                self.note_room(block, (range.1 - range.0) / gap + 1, state);
            }
            return Err(Stop::Exhausted);
        }
        let (least, most) = self.capped(var, (range.0, range.1 - rise), count, state);
        let members = 1 + usize::from(trend.second.is_some());
        let pattern = self.pattern_of(var);
        let total = count * members;
        let draw = |at| {
            patterns::number(pattern, (0, (most - least) / step), (at, total), 0, self.salt, &mut self.random)
        };
        let mut offsets: Vec<i128> = (0..total).map(draw).collect();
        offsets.sort_unstable();
        let start = if trend.sign > 0 { least } else { most + rise };
        let plan = |member: usize, lead: i128| -> Vec<i128> {
            let distance =
                |round: usize| round as i128 * gap + lead + offsets[round * members + member] * step;
            (0..count).map(|round| start + trend.sign * distance(round)).collect()
        };
        self.plans[var] = plan(0, 0);
        if let Some((second, lead)) = &trend.second {
            self.plans[*second] = plan(1, lead.value(&state.current).unwrap_or(0).clamp(0, gap));
        }
        Ok(())
    }

    /// Changes each letter of `text` that breaks a rule, from the first to the last.
    pub(super) fn mend_letters(
        &mut self,
        var: usize,
        text: &mut [u8],
        alphabet: &[u8],
        state: &mut State,
    ) -> Result<(), Stop> {
        let number = text.len() as i128;
        let free = &self.roles[var].letters;
        for index in 0..text.len() {
            if index % 4096 == 0 && state.cancel.is_set() {
                return Err(Stop::Cancelled);
            }
            let (before, after) = free.split_at(self.random.usize(..free.len()));
            let wanted = text[index];
            let mut choices = [&wanted].into_iter().chain(after).chain(before).chain(alphabet);
            let fits = |&letter: &u8| {
                text[index] = letter;
                let candidate = Candidate { var, number, letters: Some(&text[..=index]) };
                self.history.broken(candidate, true, &mut state.current).is_none()
            };
            if !choices.any(fits) {
                return Err(Stop::Exhausted);
            }
        }
        Ok(())
    }
}

/// Finds the first prime from `wanted` on, or if `range` has none there, the last one before it.
pub fn nearest_prime(wanted: i128, (least, most): Range) -> i128 {
    let mut candidates = (wanted..=most).chain((least..wanted).rev());
    candidates.find(|&number| u64::try_from(number).is_ok_and(is_prime)).unwrap_or(wanted)
}
