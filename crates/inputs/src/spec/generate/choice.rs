//! The choice of one value: its range, the place in that range that the shape asks for, and the nearest that fits.

use super::sums::last_passing;
use super::{Generator, patterns};
use crate::spec::expr::Range;
use crate::spec::history::Candidate;
use crate::spec::model::Kind;
use crate::spec::shape::{Pattern, Sizes, Split, Variety};
use crate::spec::walk::State;

/// A few sub-tests of a fair size show as much as many, and are easier to read.
const FEW_SUB_TESTS: i128 = 5;
/// An attempt gives up once it has tried this many values that did not fit, and this many more for each that did.
const FIRST_TRIES: usize = 50_000;
const TRIES_PER_VALUE: usize = 200;

impl Generator<'_> {
    /// What `var` may be, after the values so far.
    #[inline]
    pub(super) fn range(&self, var: usize, state: &mut State) -> Range {
        let own = &self.spec.vars[var];
        let is_aimed_at = self.floor == 0 && self.shape.aim.is_some_and(|aim| aim.var == var);
        let bounds = |with_soft| own.stepped(own.bounds(&state.current, with_soft), &state.current).0;
        let mut range = Some(bounds(self.with_soft && !is_aimed_at))
            .filter(|(least, most)| least <= most)
            .unwrap_or_else(|| bounds(false));
        let mut for_rest = None;
        if own.is_text() && self.roles[var].is_distinct {
            let letters = self.roles[var].letters.len();
            let (round, count) = state.round(self.spec, own.block);
            range.0 = self.texts[var].free_length(letters, range).unwrap_or(range.1 + 1);
            for_rest = self
                .sums
                .limits(var)
                .then(|| self.texts[var].least_total(letters, range.0, count - round - 1));
        }
        let shares = match (self.shape.split, self.shape.sizes) {
            (Split::Uneven, _) => i128::MAX,
            (_, Sizes::Random) => 2,
            _ => 1,
        };
        let range = self.sums.narrow(var, range, shares, for_rest, state);
        own.stepped(range, &state.current).0
    }

    /// The part of a range that suits the size.
    #[inline]
    pub(super) fn capped(&self, var: usize, range: Range, count: usize, state: &State) -> Range {
        let own = &self.spec.vars[var];
        let (_, step) = own.stepped(range, &state.current);
        let ((least, most), _) = own.stepped(self.near_size(var, range, count, step), &state.current);
        (least, most.max(least))
    }

    #[inline]
    fn near_size(&self, var: usize, (least, most): Range, count: usize, step: i128) -> Range {
        let own = &self.spec.vars[var];
        let role = &self.roles[var];
        if own.is_size {
            let least = least.max(self.floor.min(most));
            return (least, most.min(role.cap.max(least)));
        }
        let most = most.min(role.cap.max(least));
        if !own.is_number() || (!self.shape.is_small && self.styles.is_empty()) {
            return (least, most);
        }
        let unit = if let Kind::Real(places) = own.kind { 10i128.pow(places) } else { 1 };
        let room = if role.is_distinct || role.is_in_tuple { count as i128 } else { 0 };
        if let Some(style) = self.styles.get(var) {
            return style.narrow((least, most), unit.max(step), room + self.floor);
        }
        let middle = 0.clamp(least, most);
        let reach = (self.size + self.floor + room).saturating_mul(unit.max(step));
        (least.max(middle.saturating_sub(reach)), most.min(middle.saturating_add(reach)))
    }

    pub(super) fn choose_size(&mut self, var: usize, (least, most): Range, state: &mut State) -> i128 {
        if let Some(aimed) = self.aimed_size(var, (least, most), state) {
            return aimed;
        }
        let counts_sub_tests = var == 0 && self.spec.has_sized_sub_tests();
        if var == 0 && matches!(self.shape.variety, Some(Variety::Packed(_))) {
            return most;
        }
        if self.shape.sizes == Sizes::Random
            && !counts_sub_tests
            && let Some(styled) = self.styled_size(var, (least, most))
        {
            return styled;
        }
        let role = &self.roles[var];
        // The most that the next size can be, with this one at `value`.
        let mut room = |value| {
            state.current[var] = value;
            role.next_size.map_or(0, |next| self.range(next, state).1.min(self.roles[next].cap))
        };
        let chosen = match (self.shape.sizes, self.shape.split) {
            (Sizes::Least, _) => least,
            (Sizes::Random, _) if counts_sub_tests => {
                patterns::between(&mut self.random, (least, most.min(least + FEW_SUB_TESTS - 1)))
            }
            (Sizes::Random, _) => [0; 2]
                .map(|_| patterns::between(&mut self.random, (least, most)))
                .into_iter()
                .fold(least, i128::max),
            (_, Split::Usual) if role.divides_a_sum && counts_sub_tests => 1,
            (_, Split::One) if role.divides_a_sum => 1,
            (_, Split::Some) if role.divides_a_sum => most.max(0).isqrt(),
            (Sizes::Tall, _) if !role.is_first_size => least,
            (Sizes::Halved, _) if !role.is_first_size => most / 2,
            (Sizes::Wide, _) if role.is_first_size && role.next_size.is_some() => {
                let best = room(least).max(room(most));
                if room(least) == best {
                    least
                } else {
                    1 + last_passing((least, most), |value| room(value) < best)
                }
            }
            (Sizes::Greatest, _) if room(least) > room(most) => {
                let enough = room(least);
                last_passing((least, most), |value| room(value) >= value.min(enough))
            }
            _ => most,
        };
        chosen.clamp(least, most)
    }

    #[inline]
    pub(super) fn choose_value(&mut self, var: usize, range: Range, state: &State) -> i128 {
        let own = &self.spec.vars[var];
        if !self.styles.is_empty()
            && own.is_number()
            && let Some(styled) = self.styled_value(var, range, state)
        {
            return own.stepped((styled, range.1), &state.current).0.0.min(range.1);
        }
        let role = &self.roles[var];
        let among = state.round(self.spec, own.block);
        let pattern = match self.pattern_of(var) {
            _ if role.is_tag && self.shape.aim.is_some() => return self.aimed_branch(var),
            _ if role.is_tag => match self.shape.branch.filter(|_| among.0 >= among.1 / 4) {
                Some(branch) => return (branch as i128).min(range.1),
                None if self.shape.sizes == Sizes::Least => Pattern::Least,
                None => Pattern::Random,
            },
            pattern @ (Pattern::Least | Pattern::Greatest) if among.0 == 0 => pattern,
            pattern if role.is_single => pattern,
            _ if role.is_distinct || role.is_in_tuple => Pattern::Random,
            Pattern::Widest if role.starts_pair => Pattern::Least,
            pattern => pattern,
        };
        let outer = own
            .block
            .map(|block| &self.spec.blocks[block])
            .filter(|block| block.is_array)
            .and_then(|block| block.parent);
        let row = state.round(self.spec, outer).0;
        let ((least, most), step) = own.stepped(range, &state.current);
        least
            + step
                * patterns::number(
                    pattern,
                    (0, (most - least) / step),
                    among,
                    row,
                    self.salt,
                    &mut self.random,
                )
    }

    #[inline]
    pub(super) fn pattern_of(&self, var: usize) -> Pattern {
        match self.shape.aim {
            Some(aim) if var <= aim.var && aim.greatest >> var & 1 == 1 => Pattern::Greatest,
            Some(aim) if var <= aim.var => Pattern::Least,
            _ if self.roles[var].is_single => self.shape.singles,
            _ => self.styles.get(var).map_or(self.shape.values, |style| style.pattern),
        }
    }

    #[inline]
    pub(super) fn fits(&self, var: usize, value: i128, current: &mut [i128]) -> bool {
        let own = &self.spec.vars[var];
        current[var] = value;
        own.comparisons.iter().all(|one| one.holds(current))
            && own.needs.iter().all(|(small, large)| {
                small.value(current).zip(large.value(current)).is_none_or(|(small, large)| small <= large)
            })
            && self.is_available(var, value, current)
            && (own.rules.is_empty()
                || self
                    .history
                    .broken(Candidate { var, number: value, letters: None }, false, current)
                    .is_none())
            && (self.seen[var].is_empty() || !self.seen[var].contains(&self.tuple(var, current)))
    }

    pub(super) fn tuple(&self, var: usize, current: &[i128]) -> Vec<i128> {
        self.roles[var].unique_with.iter().map(|&var| current[var]).collect()
    }

    /// Finds a value in `range` that fits, near `wanted` if there is one. The work for this is limited.
    #[cold]
    pub(super) fn nearest(
        &mut self,
        var: usize,
        wanted: i128,
        range: Range,
        state: &mut State,
    ) -> Option<i128> {
        // The search goes by steps from the least value.
        let ((least, most), step) = self.spec.vars[var].stepped(range, &state.current);
        let last = (most - least).div_euclid(step).max(0);
        let wanted = ((wanted - least) / step).clamp(0, last);
        let mut random = self.random.fork();
        let cursor = self.cursors[var];
        let is_repeat = self.seen[var].contains(&self.tuple(var, &state.current));
        let allowed = (FIRST_TRIES + TRIES_PER_VALUE * self.made).saturating_sub(self.tried);
        let mut tried = 0;
        let mut fits = |steps: i128| {
            tried += 1;
            (0..=last).contains(&steps) && self.fits(var, least + steps * step, &mut state.current)
        };
        let around = |distance| (0..=distance).flat_map(|away| [wanted - away, wanted + away]).skip(1);
        let mut found = None;
        if !is_repeat {
            found = around(3)
                .find(|&steps| fits(steps))
                .or_else(|| fits(0).then(|| last_passing((0, wanted), &mut fits)))
                .or_else(|| fits(last).then(|| -last_passing((-last, -wanted), |steps| fits(-steps))));
        }
        let draws = if is_repeat && last < 4 * self.seen[var].len() as i128 { 2 } else { 20 };
        found = found.or_else(|| {
            (0..draws).map(|_| patterns::between(&mut random, (0, last))).find(|&steps| fits(steps))
        });
        let is_cancelled = || state.cancel.is_set();
        if found.is_none() && self.seen[var].is_empty() {
            found = around(last.min(2000)).take(allowed).find(|&steps| fits(steps));
        } else if found.is_none() {
            // Distinct values are looked for where the previous search ended, so that none is tried twice.
            let onward = (0..=last).map(|offset| (cursor + offset) % (last + 1)).take(allowed);
            found =
                onward.take_while(|steps| steps % 1024 != 0 || !is_cancelled()).find(|&steps| fits(steps));
            self.cursors[var] = found.unwrap_or(cursor);
        }
        self.tried += tried;
        found.map(|steps| least + steps * step)
    }
}
