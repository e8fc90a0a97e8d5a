//! Guesses the bounds of a value or a length: an earlier value that limits it, or else the range that was seen.

use super::Fit;
use super::evidence::Evidence;
use crate::spec::model::{Bound, Kind, Var};
use crate::spec::parse::flattened_power;
use crate::spec::plain;

/// A name that no input has is given a range this wide.
const MODEST_WIDTH: i128 = 9;

/// These are the sides of a range that need a guess. Where one is stated, it comes with its extreme value.
#[derive(Clone, Copy, PartialEq)]
pub enum Sides {
    Both,
    Lower { lowest_upper: i128 },
    Upper { highest_lower: i128 },
}

pub struct GuessedRange {
    pub text: String,
    /// An index is an integer that an earlier value limits, as `n` limits a vertex.
    pub is_index: bool,
}

impl Evidence<'_> {
    /// Returns a new constraint for the first variable that lacks a bound.
    pub fn missing_bound(&self) -> Option<String> {
        let mut spec = self.spec.clone();
        // The work stops at the first such variable, and leaves the ranges of those before it.
        spec.work_out_bounds().err()?;
        let ranges = |bounds: &[Bound]| -> Vec<_> {
            bounds
                .iter()
                .filter(|bound| !bound.is_soft)
                .filter_map(|bound| spec.range_of(&bound.expr))
                .collect()
        };
        let mut vars = spec.vars.iter().enumerate().filter(|(_, own)| own.is_number() || own.is_text());
        let (var, sides) = vars.find_map(|(var, own)| {
            let highest_lower = ranges(&own.lower).into_iter().map(|(_, most)| most).max();
            let lowest_upper = ranges(&own.upper).into_iter().map(|(least, _)| least).min();
            match (highest_lower, lowest_upper) {
                (None, None) => Some((var, Sides::Both)),
                (None, Some(lowest_upper)) => Some((var, Sides::Lower { lowest_upper })),
                (Some(highest_lower), None) => Some((var, Sides::Upper { highest_lower })),
                (Some(_), Some(_)) => None,
            }
        })?;
        self.range(var, sides).map(|range| range.text).filter(|text| !self.is_settled(text))
    }

    pub fn range(&self, var: usize, sides: Sides) -> Option<GuessedRange> {
        let own = Some(&self.spec.vars[var]).filter(|own| own.is_number() || own.is_text())?;
        let name = own.number_name();
        let between = |least: &str, most: &str| match sides {
            Sides::Both => format!("{least} <= {name} <= {most}"),
            Sides::Lower { .. } => format!("{least} <= {name}"),
            Sides::Upper { .. } => format!("{name} <= {most}"),
        };
        let Some((least, most)) = self.seen(var).min().zip(self.seen(var).max()) else {
            let (least, most) = modest_range(own, sides);
            return Some(GuessedRange {
                text: between(&written(own, least), &written(own, most)),
                is_index: false,
            });
        };
        let relations: Vec<String> = match sides {
            Sides::Lower { .. } => Vec::new(),
            _ if own.is_text() && most > 1 => {
                self.lengths(var).map(|other| format!("{name} = {other}")).collect()
            }
            _ if own.kind == Kind::Integer && least >= 0 && !self.spec.is_count(var) => {
                self.limits(var).map(|other| between(&least.min(1).to_string(), other)).collect()
            }
            _ => Vec::new(),
        };
        if let Some(text) = relations.into_iter().find(|text| !self.is_settled(text) && self.shows(&[text])) {
            return Some(GuessedRange { text, is_index: own.is_number() });
        }
        // One sub-test can always stand alone.
        let least = match self.fit {
            _ if var == 0 && self.spec.sub_tests.is_some() => least.min(1),
            Fit::Loose => least.min(own.is_text().into()),
            Fit::Tight => least,
        };
        Some(GuessedRange { text: between(&written(own, least), &written(own, most)), is_index: false })
    }

    fn is_settled(&self, text: &str) -> bool {
        self.source.constraints.iter().any(|constraint| constraint.text == text)
    }

    /// Returns the variables that have one value when `var` is read.
    fn earlier(&self, var: usize) -> impl Iterator<Item = usize> {
        (0..var).filter(move |&other| self.spec.is_in_sight(other, var))
    }

    /// Returns what the length of the text `var` may equal, the likeliest first.
    fn lengths(&self, var: usize) -> impl Iterator<Item = String> {
        let vars = &self.spec.vars;
        let mut others: Vec<usize> = self
            .earlier(var)
            .filter(|&other| vars[other].kind == Kind::Integer || vars[other].is_text())
            .collect();
        others.sort_by_key(|&other| (vars[other].is_text(), self.spec.is_count(other)));
        others.into_iter().map(|other| vars[other].number_name())
    }

    /// Returns the names of the integers that may limit `var`.
    fn limits(&self, var: usize) -> impl Iterator<Item = &str> {
        let spec = &self.spec;
        let is_limit = move |&other: &usize| {
            let is_count_of_sub_tests = other == 0 && spec.sub_tests.is_some();
            let is_beside = spec.vars[other].block == spec.vars[var].block;
            spec.vars[other].kind == Kind::Integer
                && if is_beside { spec.is_count(other) } else { !is_count_of_sub_tests }
        };
        self.earlier(var).filter(is_limit).map(|other| spec.vars[other].name.as_str())
    }
}

fn modest_range(own: &Var, sides: Sides) -> (i128, i128) {
    let one = if let Kind::Real(places) = own.kind { 10i128.pow(places) } else { 1 };
    let least = match sides {
        Sides::Both => one,
        Sides::Lower { lowest_upper } => lowest_upper.min(one),
        Sides::Upper { highest_lower } => highest_lower.max(one),
    };
    (least, least.saturating_add(MODEST_WIDTH * one))
}

/// Writes a value or a length of `own` as a constraint has it.
fn written(own: &Var, number: i128) -> String {
    let mut text = Vec::new();
    plain::write_value(&mut text, if own.is_text() { &Kind::Integer } else { &own.kind }, number, &[]);
    match flattened_power(number.saturating_abs()) {
        // A number that looks like a flattened power would be refused.
        Some(_) if !text.contains(&b'.') => format!("{}+1", number - 1),
        _ => String::from_utf8_lossy(&text).into_owned(),
    }
}
