//! What the generator has to know of a variable, worked out once.

use crate::spec::expr::Expr;
use crate::spec::model::{Comparison, Kind, Property, Relation, Spec, Step, Total};
use crate::spec::rule::Rule;

pub struct Role {
    /// The most that suits the size of the input.
    pub cap: i128,
    /// Those that no `count` limits, with a grid's floor first and its wall last.
    pub letters: Vec<u8>,
    pub is_sorted: bool,
    pub is_distinct: bool,
    pub is_permutation: bool,
    /// Whether its values are distinct numbers with a limited sum, which only a plan of all of them can meet.
    pub is_distinct_in_sum: bool,
    /// Of a `distinct(x, y)`.
    pub is_in_tuple: bool,
    /// The numbers of the `distinct` that it is the last of.
    pub unique_with: Vec<usize>,
    /// Whether all values in its bounds will do, and the bounds are the same all through its block.
    pub is_steady: bool,
    pub is_prime: bool,
    /// These totals count some of its values.
    pub counts: Vec<usize>,
    /// For each rule, this says whether it makes the value a multiple of the one before it.
    pub multiplies: Vec<bool>,
    pub is_single: bool,
    /// The first token under an `either`.
    pub is_tag: bool,
    /// The `l` of `l <= r`, or the first of two vertices.
    pub starts_pair: bool,
    pub is_first_size: bool,
    pub next_size: Option<usize>,
    pub divides_a_sum: bool,
}

impl Role {
    pub fn new(spec: &Spec, var: usize, cap: i128) -> Self {
        let own = &spec.vars[var];
        let has = |property| spec.has_property(var, property);
        let distinct = || spec.predicates_of(var).filter(|one| one.property == Property::Distinct);
        let block = own.block.map(|block| &spec.blocks[block]);
        let is_inside =
            |other| block.is_some_and(|block| block.contains(other) || block.beside.contains(&other));
        let is_filter = |(index, one): (usize, &Comparison)| match &own.step {
            Some(step) if step.comparison == index => {
                [step.modulus.vars(), step.remainder.vars()].concat().into_iter().any(is_inside)
            }
            _ => one.relation == Relation::Unequal || matches!(one.left, Expr::IsPrime(_)),
        };
        let is_filtered = !own.needs.is_empty()
            || !own.rules.iter().all(Rule::is_pin)
            || own.comparisons.iter().enumerate().any(is_filter);
        let is_steady = !is_filtered && !own.bounded_by().any(is_inside);
        let counts_values = |&total: &usize| {
            !own.is_text() && !spec.totals[total].counted.is_empty() && spec.totals[total].has_term_of(var)
        };
        let multiplies = |rule: &Rule| {
            let is_by_previous = |step: &Step| step.modulus == Expr::Var(spec.element_slot(0));
            spec.previous_in(var, rule) == Some(var)
                && rule.alternatives.iter().all(|one| one.step.as_ref().is_some_and(is_by_previous))
        };
        let is_limited = |total: &Total| {
            total.is_sum() && total.least.is_none() && total.terms.contains(&(var, Expr::Var(var)))
        };
        let is_twin = |next: &usize| {
            spec.vars[*next].scopes == own.scopes && spec.vars[*next].bounded_by().eq(own.bounded_by())
        };
        let tuple = distinct().find(|one| {
            one.vars.iter().max() == Some(&var) && one.vars.iter().all(|&var| !spec.vars[var].is_text())
        });
        Self {
            cap,
            letters: free_letters(spec, var),
            is_sorted: has(Property::Sorted),
            is_distinct: has(Property::Distinct),
            is_permutation: has(Property::Permutation),
            is_in_tuple: distinct().any(|one| one.vars.len() > 1),
            unique_with: tuple.map(|one| one.vars.clone()).unwrap_or_default(),
            is_steady,
            is_distinct_in_sum: is_steady && has(Property::Distinct) && spec.totals.iter().any(is_limited),
            counts: (0..spec.totals.len()).filter(counts_values).collect(),
            is_prime: own.is_prime(),
            multiplies: own.rules.iter().map(multiplies).collect(),
            is_single: spec.is_single(var),
            is_tag: spec.eithers().any(|(tag, _)| tag == var),
            starts_pair: (var..spec.vars.len()).any(|end| spec.range_start(end) == Some(var))
                || (own.bounded_by().next().is_some()
                    && (var + 1..spec.vars.len()).take(1).any(|next| is_twin(&next))),
            is_first_size: !(0..var)
                .any(|earlier| spec.vars[earlier].is_size && spec.next_size(earlier) == Some(var)),
            next_size: spec.next_size(var),
            divides_a_sum: spec.divides_a_sum(var),
        }
    }
}

fn free_letters(spec: &Spec, var: usize) -> Vec<u8> {
    let Kind::Text(all) = &spec.vars[var].kind else { return Vec::new() };
    let limits = spec.totals.iter().filter(|total| total.most.is_some() && total.has_term_of(var));
    let is_limited = |letter: &u8| limits.clone().any(|total| total.counts((*letter).into(), &[]));
    let mut free: Vec<u8> = all.iter().copied().filter(|letter| !is_limited(letter)).collect();
    free.sort_by_key(|&letter| i8::from(letter == b'#') - i8::from(letter == b'.'));
    if free.is_empty() { all.clone() } else { free }
}
