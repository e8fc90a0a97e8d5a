//! The bounds of a variable under all constraints together, as far as arithmetic on ranges can prove them.

use super::expr::{Expr, Range};
use super::generate::last_passing;
use super::model::{Bound, Comparison, Kind, Relation, Spec, Total};

/// At each end of a range, at most this many single values are ruled out one by one.
const MOST_SINGLE_VALUES: usize = 32;

impl Spec {
    /// A range that holds every value of `var` in a legal input, or `None` if it provably has none.
    pub(super) fn attainable(&self, var: usize) -> Option<Range> {
        let (least, most) = self.vars[var].range;
        let may_be = |least, most| !self.rules_out(var, (least, most));
        if !may_be(least, most) {
            return None;
        }
        let most = last_passing((least, most), |from| may_be(from, most));
        let least = -last_passing((-most, -least), |negated| may_be(least, -negated));
        let first = (least..=most).take(MOST_SINGLE_VALUES).find(|&value| may_be(value, value));
        let last = (least..=most).rev().take(MOST_SINGLE_VALUES).find(|&value| may_be(value, value));
        Some((first.unwrap_or(least), last.unwrap_or(most)))
    }

    /// Whether a value of `var` in `range` provably leaves some other value, predicate or sum without room.
    fn rules_out(&self, var: usize, range: Range) -> bool {
        let mut ranges: Vec<Range> = self.vars.iter().map(|own| own.range).collect();
        ranges[var] = range;
        // An input with that value is sure to have these blocks and branches.
        let mut present = self.vars[var].scopes.clone();
        for (id, own) in self.vars.iter().enumerate() {
            if let (Kind::Position, Some(block)) = (&own.kind, own.block.map(|block| &self.blocks[block])) {
                let Some((fewest, most)) = range_in(&block.count, &ranges) else { continue };
                if block.contains(var) && most < 1 {
                    return true;
                }
                present.extend(own.scopes.last().filter(|_| fewest > 0));
                ranges[id].1 = most.clamp(1, own.range.1);
            } else if own.scopes.iter().all(|scope| present.contains(scope)) {
                let ends = |bounds| hard(bounds).filter_map(|bound| range_in(bound, &ranges));
                let least = ends(&own.lower).map(|end| end.0).fold(ranges[id].0, i128::max);
                let most = ends(&own.upper).map(|end| end.1).fold(ranges[id].1, i128::min);
                ranges[id] = (least, most);
                let for_distinct = hard(&own.lower).flat_map(|least| {
                    hard(&own.upper).filter_map(move |most| self.room_for_distinct(id, least, most))
                });
                let for_graphs = self.room_for_graphs(id).into_iter().map(|(small, large, _)| (small, large));
                let mut room = for_distinct.chain(for_graphs);
                if least > most
                    || own.comparisons.iter().any(|one| never_holds(one, &ranges))
                    || room.any(|(small, large)| is_always_greater(&small, &large, &ranges))
                {
                    return true;
                }
            }
        }
        let is_present = |block: usize| {
            self.vars[self.blocks[block].position].scopes.iter().all(|scope| present.contains(scope))
        };
        let mut sums =
            self.totals.iter().filter(|total| total.is_sum() && total.scope.is_none_or(is_present));
        sums.any(|total| self.breaks_sum(total, var, &ranges).unwrap_or(false))
    }

    /// Whether `total` provably passes a limit, when the round in which `var` lies has values in `ranges`.
    fn breaks_sum(&self, total: &Total, var: usize, ranges: &[Range]) -> Option<bool> {
        let [term @ (summed, added)] = &total.terms[..] else { return None };
        let (least_added, most_added) = self.range_of(added)?;
        let levels = self.least_per_round(total, term);
        let own_block = self.vars[var].block;
        let is_outside =
            own_block.is_none() || self.enclosing(total.scope).any(|block| Some(block) == own_block);
        let level = if is_outside {
            levels.len() - 1
        } else {
            levels.iter().position(|level| level.0 == own_block)?
        };
        if least_added < 0 || self.is_in_branch(*summed) {
            return None;
        }
        let mut least = range_in(&levels[level].1, ranges)?.0;
        for (block, per_round) in &levels[level..levels.len() - 1] {
            let other_rounds = range_in(&self.blocks[(*block)?].count, ranges)?.0.max(1) - 1;
            least = least.saturating_add(other_rounds.saturating_mul(self.range_of(per_round)?.0.max(0)));
        }
        let mut most = most_added;
        for (index, (block, _)) in levels[..levels.len() - 1].iter().enumerate() {
            // The other rounds around `var` may have other counts than its own.
            let count = &self.blocks[(*block)?].count;
            let is_shared = is_outside && index + 2 == levels.len();
            most = most.saturating_mul(
                if is_shared { range_in(count, ranges) } else { self.range_of(count) }?.1.max(0),
            );
        }
        let limit = |limit: &Option<(Expr, usize)>| range_in(&limit.as_ref()?.0, ranges);
        Some(
            limit(&total.most).is_some_and(|limit| least > limit.1)
                || limit(&total.least).is_some_and(|limit| most < limit.0),
        )
    }
}

fn hard(bounds: &[Bound]) -> impl Iterator<Item = &Expr> {
    bounds.iter().filter(|bound| !bound.is_soft).map(|bound| &bound.expr)
}

fn range_in(expr: &Expr, ranges: &[Range]) -> Option<Range> {
    expr.range(&|var| ranges[var])
}

fn is_always_greater(a: &Expr, b: &Expr, ranges: &[Range]) -> bool {
    range_in(a, ranges).zip(range_in(b, ranges)).is_some_and(|(a, b)| a.0 > b.1)
}

fn never_holds(comparison: &Comparison, ranges: &[Range]) -> bool {
    let Comparison { left, relation, right, .. } = comparison;
    if comparison.vars().iter().all(|&var| ranges[var].0 == ranges[var].1) {
        return !comparison.holds(&Vec::from_iter(ranges.iter().map(|range| range.0)));
    }
    match relation {
        Relation::Less => is_always_greater(&left.plus(1), right, ranges),
        Relation::AtMost => is_always_greater(left, right, ranges),
        Relation::Equal => is_always_greater(left, right, ranges) || is_always_greater(right, left, ranges),
        Relation::Unequal => false,
    }
}
