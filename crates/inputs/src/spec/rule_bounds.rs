//! The bounds that follow from rules, which let the generator meet them by construction.

use super::bounds::{Origin, step_in};
use super::expr::{Expr, Op};
use super::model::{Bound, Comparison, Kind, Relation, Spec, Var};
use super::rule::{Alternative, Element, Part, Rule};

/// A trend is a sequence that rises or falls through a block, as with `a_i < a_{i+1}`, or `l <= r` and `r_i < l_{i+1}`.
#[derive(Clone, Debug)]
pub struct Trend {
    /// The sign is 1 where the values rise, and -1 where they fall.
    pub sign: i128,
    /// The variable moves by at least this much in each round.
    pub gap: Expr,
    /// A later variable of the round may lie in the sequence too, at least so far beyond the first.
    pub second: Option<(usize, Expr)>,
    pub line: usize,
}

impl Spec {
    /// Solves the rules of `var` for it. The rules of later variables have to be solved first.
    pub(super) fn solve_rules(&mut self, var: usize) {
        let mut rules = std::mem::take(&mut self.vars[var].rules);
        for rule in rules.iter_mut().filter(|rule| !rule.is_of_letters) {
            rule.alternatives.iter_mut().for_each(|alternative| self.solve_alternative(var, alternative));
            if rule.guards.is_empty() && rule.elements.is_empty() {
                self.add_outer_bounds(var, rule);
                self.derive_rule(var, rule);
            }
        }
        self.vars[var].trend = rules.iter().find_map(|rule| self.trend_in(var, rule));
        self.vars[var].rules = rules;
    }

    fn solve_alternative(&mut self, var: usize, alternative: &mut Alternative) {
        // A blank variable stands in, to collect the bounds of this alternative alone.
        let own = std::mem::take(&mut self.vars[var]);
        for (index, one) in alternative.comparisons.iter().enumerate() {
            if !one.vars().contains(&var) {
                alternative.conditions.push(one.clone());
            } else if let Some(step) = step_in(one, index, var) {
                alternative.step = Some(step);
            } else {
                for (small, large) in one.orders() {
                    self.solve(var, &small, &large, Origin { is_soft: false, line: one.line });
                }
            }
        }
        let Var { lower, upper, .. } = std::mem::replace(&mut self.vars[var], own);
        alternative.lower = lower.into_iter().map(|bound| bound.expr).collect();
        alternative.upper = upper.into_iter().map(|bound| bound.expr).collect();
    }

    /// Bounds `var` by the lowest and the highest of the alternatives: `a = -1 or 1 <= a <= n` gives `-1..=n`.
    fn add_outer_bounds(&mut self, var: usize, rule: &Rule) {
        for (is_upper, tighter, looser) in [(false, Op::Max, Op::Min), (true, Op::Min, Op::Max)] {
            let each = rule.alternatives.iter().map(|one| {
                let bounds = if is_upper { &one.upper } else { &one.lower };
                bounds.iter().cloned().reduce(|a, b| a.with(tighter, &b))
            });
            let all = each.collect::<Option<Vec<_>>>().unwrap_or_default();
            if let Some(bound) = all.into_iter().reduce(|a, b| a.with(looser, &b)) {
                self.add_bound(var, &bound, is_upper, Origin { is_soft: false, line: rule.line });
            }
        }
    }

    /// Gives an earlier variable of the same round the rule that leaves `var` an alternative.
    fn derive_rule(&mut self, var: usize, rule: &Rule) {
        let without_var = |one: &Alternative| {
            let pairs = one.lower.iter().flat_map(|least| one.upper.iter().map(move |most| (least, most)));
            let room = pairs.filter(|(least, most)| least != most).map(|(least, most)| Comparison {
                left: least.clone(),
                relation: Relation::AtMost,
                right: most.clone(),
                line: rule.line,
            });
            Alternative {
                comparisons: one.conditions.iter().cloned().chain(room).collect(),
                ..Alternative::default()
            }
        };
        let alternatives = rule.alternatives.iter().map(without_var).collect();
        let derived = Rule { alternatives, is_derived: true, line: rule.line, ..Rule::default() };
        if let Some(earlier) = derived.vars().into_iter().max()
            && self.vars[earlier].kind != Kind::Position
            && self.vars[earlier].scopes == self.vars[var].scopes
        {
            self.vars[earlier].rules.push(derived);
        }
    }

    /// Finds the variable whose value in the previous round is the only element of `rule`.
    pub(super) fn previous_in(&self, var: usize, rule: &Rule) -> Option<usize> {
        let [Element { var: other, rounds, part: Part::Number }] = &rule.elements[..] else { return None };
        let block = self.vars[var].block.filter(|&block| self.vars[*other].block == Some(block))?;
        let back =
            |(round, block): (&Expr, usize)| Expr::Var(self.blocks[block].position).with(Op::Sub, round);
        let mut distances = rounds.iter().rev().zip(self.enclosing(Some(block))).map(back);
        (self.is_always_zero(&distances.next()?.plus(-1))
            && distances.all(|outer| self.is_always_zero(&outer)))
        .then_some(*other)
    }

    fn trend_in(&self, var: usize, rule: &Rule) -> Option<Trend> {
        let last = self.previous_in(var, rule).filter(|&last| last >= var && self.vars[var].is_number())?;
        let [alternative] = &rule.alternatives[..] else { return None };
        let position = self.blocks[self.vars[var].block?].position;
        [(1, &alternative.lower), (-1, &alternative.upper)].into_iter().find_map(|(sign, bounds)| {
            // A bound has to be `from` and a distance that stays the same through the block.
            let distance = |bound: &Expr, from: usize| {
                let rest = bound.replacing(from, &Expr::Number(0));
                let is_shift =
                    self.is_always_zero(&bound.with(Op::Sub, &rest).with(Op::Sub, &Expr::Var(from)));
                let is_onward = rest.number().is_none_or(|number| number.signum() != -sign);
                (is_shift && is_onward && rest.last_var() < Some(position))
                    .then(|| rest.with(Op::Mul, &Expr::Number(sign)))
            };
            let gap = bounds.iter().find_map(|bound| distance(bound, self.element_slot(0)))?;
            if last == var {
                return Some(Trend { sign, gap, second: None, line: rule.line });
            }
            let links: &[Bound] = if sign > 0 { &self.vars[last].lower } else { &self.vars[last].upper };
            let inner = links.iter().find_map(|bound| distance(&bound.expr, var))?;
            Some(Trend { sign, gap: gap.with(Op::Add, &inner), second: Some((last, inner)), line: rule.line })
        })
    }
}
