//! Keeping sums within their limits by construction: each value leaves enough for all that must follow it.

use crate::spec::expr::{Expr, Range};
use crate::spec::model::{Kind, Spec, Total};
use crate::spec::walk::State;

pub struct Sums<'a> {
    spec: &'a Spec,
    totals: Vec<Total>,
    used: Vec<i128>,
    /// By variable.
    claims: Vec<Vec<Claim>>,
}

/// What the choice of a variable means for one sum.
#[derive(Clone)]
struct Claim {
    total: usize,
    /// The least that the current round then adds.
    amount: Expr,
    /// The blocks around it, from the inside out, and the least that each further round adds.
    rounds: Vec<(usize, Expr)>,
}

/// The greatest in `range` that passes `test`, given that the least does and that there is one border.
pub fn last_passing((mut least, mut most): Range, mut test: impl FnMut(i128) -> bool) -> i128 {
    if test(most) {
        return most;
    }
    while most - least > 1 {
        let middle = least + (most - least) / 2;
        *if test(middle) { &mut least } else { &mut most } = middle;
    }
    least
}

impl<'a> Sums<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let assumed = spec.assumed_sums.iter().map(|&(var, most)| Total {
            terms: vec![(var, Expr::Var(var))],
            most: Some((Expr::Number(most), 0)),
            ..Total::default()
        });
        let totals: Vec<Total> =
            spec.totals.iter().filter(|total| total.is_sum()).cloned().chain(assumed).collect();
        let mut claims = vec![Vec::new(); spec.vars.len()];
        for (index, total) in totals.iter().enumerate() {
            let first = total
                .least
                .iter()
                .chain(&total.most)
                .filter_map(|(limit, _)| limit.last_var())
                .max()
                .map_or(0, |var| var + 1);
            for term in &total.terms {
                let levels = spec.least_per_round(total, term);
                for var in (first..=term.0).filter(|&var| spec.vars[var].kind != Kind::Position) {
                    let Some(level) = levels.iter().position(|(block, _)| *block == spec.vars[var].block)
                    else {
                        continue;
                    };
                    let amount = spec.least_from(var + 1, levels[level].1.clone());
                    let rounds = levels[level..levels.len() - 1].iter().filter_map(|(block, amount)| {
                        block.map(|block| {
                            (block, spec.least_from(spec.blocks[block].position, amount.clone()))
                        })
                    });
                    claims[var].extend(amount.mentions(var).then(|| Claim {
                        total: index,
                        amount,
                        rounds: rounds.collect(),
                    }));
                }
            }
        }
        Self { spec, used: vec![0; totals.len()], totals, claims }
    }

    /// What is left of `range` for `var`. It may take `shares` times its even share of what is to spare.
    /// `for_rest` is what its later values in this run of its block need, where that is more than their least.
    #[inline]
    pub fn narrow(
        &self,
        var: usize,
        (mut least, mut most): Range,
        shares: i128,
        for_rest: Option<i128>,
        state: &mut State,
    ) -> Range {
        for claim in &self.claims[var] {
            let total = &self.totals[claim.total];
            let used = self.used[claim.total];
            let mut reserve = 0i128;
            let mut later = 0i128;
            let mut per_round = 1i128;
            for (block, amount) in &claim.rounds {
                let (round, count) = state.round(self.spec, Some(*block));
                let left = (count - round - 1) as i128;
                let is_own = claim.amount == Expr::Var(var) && Some(*block) == self.spec.vars[var].block;
                let usual = left.saturating_mul(amount.value(&state.current).unwrap_or(0));
                reserve = reserve.saturating_add(for_rest.filter(|_| is_own).unwrap_or(usual));
                later = later.saturating_add(left.saturating_mul(per_round));
                per_round = per_round.saturating_mul(count as i128);
            }
            let limit = |limit: &Option<(Expr, usize)>| {
                Some(limit.as_ref()?.0.value(&state.current)?.saturating_sub(used))
            };
            let needed = limit(&total.least);
            let allowed = limit(&total.most);
            if let (Some(needed), true) = (needed, total.terms.contains(&(var, Expr::Var(var)))) {
                least = least.max(needed.saturating_sub(later.saturating_mul(most))).min(most + 1);
            }
            let mut amount_at = |value| {
                state.current[var] = value;
                claim.amount.value(&state.current).unwrap_or(i128::MAX)
            };
            if let (Some(allowed), true) = (allowed, least < most) {
                let allowed = allowed.saturating_sub(reserve);
                let base = amount_at(least);
                let share = allowed.saturating_sub(base).saturating_mul(shares) / later.saturating_add(1);
                let allowed = allowed.min(base.saturating_add(share));
                most = match claim.amount {
                    Expr::Var(_) => allowed.clamp(least, most),
                    _ => last_passing((least, most), |value| amount_at(value) <= allowed),
                };
            }
        }
        (least, most)
    }

    pub fn limits(&self, var: usize) -> bool {
        !self.claims[var].is_empty()
    }

    pub fn restart(&mut self) {
        self.used.fill(0);
    }

    /// `var` has got its value.
    #[inline]
    pub fn add(&mut self, var: usize, current: &[i128]) {
        for (total, used) in self.totals.iter().zip(&mut self.used) {
            for (_, term) in total.terms.iter().filter(|(summed, _)| *summed == var) {
                *used = used.saturating_add(term.value(current).unwrap_or(0));
            }
        }
    }

    #[inline]
    pub fn end_round(&mut self, block: Option<usize>) {
        for (total, used) in self.totals.iter().zip(&mut self.used) {
            if total.scope == block {
                *used = 0;
            }
        }
    }
}
