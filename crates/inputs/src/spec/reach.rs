//! Which values some inputs had, and which bounds of the spec they missed.

use super::expr::Range;
use super::model::{Kind, Spec, Var};
use super::plain;
use super::walk::Values;

/// The least and the greatest value that each variable had in the inputs noted so far.
#[derive(Clone, Debug, Default)]
pub struct Reach(Vec<Option<Range>>);

impl Reach {
    pub(super) fn of(&self, var: usize) -> Option<Range> {
        self.0.get(var).copied().flatten()
    }

    pub(super) fn note(&mut self, var: usize, value: i128) {
        self.0.resize(self.0.len().max(var + 1), None);
        let (least, most) = self.0[var].unwrap_or((value, value));
        self.0[var] = Some((least.min(value), most.max(value)));
    }
}

impl Spec {
    pub fn note_reach(&self, reach: &mut Reach, values: &Values) {
        for (var, column) in values.0.iter().enumerate() {
            for &value in column.numbers.iter().min().into_iter().chain(column.numbers.iter().max()) {
                reach.note(var, value);
            }
        }
    }

    /// The bounds that no noted input had, such as `n = 1000`, without those that provably no input can have.
    pub fn unreached(&self, reach: &Reach) -> Vec<String> {
        let mut missed = Vec::new();
        for var in (0..self.vars.len()).filter(|&var| self.vars[var].has_bounds()) {
            let Some((least, most)) = self.attainable(var) else { continue };
            // A vertex counts as tried at either end of an edge.
            let ends = self.ends_with(var).unwrap_or(std::slice::from_ref(&var));
            let seen = || ends.iter().filter_map(|&end| reach.of(end));
            let has_least = seen().any(|seen| seen.0 <= least);
            let has_most = seen().any(|seen| seen.1 >= most);
            for (bound, is_reached) in [(least, has_least), (most, has_most)] {
                let item = self.vars[var].with_value("=", bound);
                if !is_reached && !missed.contains(&item) {
                    missed.push(item);
                }
            }
        }
        // The generator never passes the sums that it assumes.
        missed.extend(
            self.assumed_sums
                .iter()
                .map(|&(var, most)| format!("sum({}) > {most}", self.vars[var].number_name())),
        );
        missed
    }

    /// The variables that `var` makes a graph with, itself included.
    pub(super) fn ends_with(&self, var: usize) -> Option<&[usize]> {
        self.predicates_of(var).find(|one| one.property.is_of_graph()).map(|graph| &graph.vars[..])
    }

    /// The sizes in `values`, such as `t = 1, n = 200000`. A size that varies is given by its greatest value.
    pub fn describe(&self, values: &Values) -> String {
        let mut reach = Reach::default();
        self.note_reach(&mut reach, values);
        self.describe_sizes(&reach, "<=")
    }

    /// The greatest sizes over all noted inputs, such as `t = 1000, n = 1000`.
    pub fn describe_reach(&self, reach: &Reach) -> String {
        self.describe_sizes(reach, "=")
    }

    /// `sign_if_varied` follows the name of a size that had several values.
    fn describe_sizes(&self, reach: &Reach, sign_if_varied: &str) -> String {
        let has_sizes = self.has_sizes();
        let is_summed = |id: usize| {
            let is_repeated_per_test = self.sub_tests.is_some() && self.vars[id].block == self.sub_tests;
            is_repeated_per_test
                && self.totals.iter().flat_map(|total| &total.terms).any(|(summed, _)| *summed == id)
        };
        let is_shown = |(id, var): &(usize, &Var)| match var.kind {
            Kind::Text(_) => var.bounded_by().next().is_none(),
            Kind::Integer => var.is_size || !has_sizes || is_summed(*id),
            _ => var.is_size,
        };
        let described = self.vars.iter().enumerate().filter(is_shown).filter_map(|(id, var)| {
            let (least, most) = reach.of(id)?;
            Some(var.with_value(if least == most { "=" } else { sign_if_varied }, most))
        });
        described.take(4).collect::<Vec<_>>().join(", ")
    }
}

impl Var {
    /// Whether the spec gives the variable a least and a greatest value, as it does for numbers and lengths.
    pub(super) fn has_bounds(&self) -> bool {
        self.is_number() || self.is_text()
    }

    /// Words such as `len(s) = 5`.
    pub(super) fn with_value(&self, sign: &str, value: i128) -> String {
        let mut shown = Vec::new();
        plain::write_value(&mut shown, if self.is_text() { &Kind::Integer } else { &self.kind }, value, &[]);
        format!("{} {sign} {}", self.number_name(), String::from_utf8_lossy(&shown))
    }
}
