//! Guesses a spec from inputs: a layout that fits them, and constraints that all of them meet.

mod branches;
mod evidence;
mod kinds;
mod layout;
mod names;
mod ranges;
mod relations;
mod search;
#[cfg(test)]
mod tests;

use super::model::Spec;
use super::plain;
use super::source::{Field, Item, Source};
use super::walk::Values;
use crate::leetcode::Signature;
use evidence::Evidence;
pub use kinds::missing as missing_kinds;
use layout::Input;
use ranges::Sides;

const ADVICE: &str = "the statement's limits in place of the lines marked as guesses.";

/// A fit says how closely a draft keeps to its inputs.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// No limit is wider than the values that were seen.
    Tight,
    /// Values and counts may be lower than any that was seen. This is for inputs that a validator will filter.
    Loose,
}

/// Returns a spec that accepts all of `inputs`, if a layout is found.
pub fn draft(inputs: &[&[u8]], signature: Option<&Signature>, fit: Fit) -> Option<Source> {
    let (advice, layout) = match signature {
        Some(_) => (format!("Put {ADVICE}"), Vec::new()),
        None => (format!("Check the layout, and put {ADVICE}"), layout(inputs, fit)?),
    };
    let bare =
        Source { heading: Some(format!("Drafted from the cases. {advice}")), layout, ..Source::default() };
    let kinds = kinds::missing(&bare, inputs, signature)?;
    let mut evidence = Evidence::new(bare.clone().with_guesses(kinds), inputs, signature, fit)?;
    for choices in signature.into_iter().flat_map(relations::equal_lengths) {
        if let Some(equality) = choices.into_iter().find(|choice| evidence.shows(&[choice])) {
            evidence = evidence.with(equality)?;
        }
    }
    let ranges: Vec<_> = (0..evidence.spec.vars.len()).map(|var| evidence.range(var, Sides::Both)).collect();
    let source = bare
        .with_guesses(ranges.iter().flatten().map(|range| range.text.clone()))
        .with_guesses(relations::all(&evidence, &ranges))
        .with_guesses(evidence.source.guesses().map(String::from));
    source.compile(signature).is_ok().then_some(source)
}

/// Returns the simplest layout that fits all of `inputs`.
pub fn draft_layout(inputs: &[&[u8]]) -> Option<Vec<Item>> {
    layout(inputs, Fit::Tight)
}

/// Adds the guesses without which `source` would not compile or not accept `inputs`: kinds and bounds.
pub fn complete(source: Source, inputs: &[&[u8]], signature: Option<&Signature>) -> Option<Source> {
    let is_whole = |source: &Source| {
        source.compile(signature).is_ok_and(|spec| inputs.iter().all(|input| spec.read(input).is_ok()))
    };
    if is_whole(&source) {
        return Some(source);
    }
    let kinds = kinds::missing(&source, inputs, signature)?;
    let mut evidence = Evidence::new(source.with_guesses(kinds), inputs, signature, Fit::Tight)?;
    let first_bound = evidence.source.constraints.len();
    while let Some(bound) = evidence.missing_bound() {
        evidence = evidence.with(bound)?;
    }
    // A later bound may have made an earlier one needless, as one on `r` does for `l` in `l <= r`.
    let mut source = evidence.source;
    for index in (first_bound..source.constraints.len()).rev() {
        let mut shorter = source.clone();
        shorter.constraints.remove(index);
        if is_whole(&shorter) {
            source = shorter;
        }
    }
    is_whole(&source).then_some(source)
}

/// Returns a spec that has only a layout for `input`, and takes any token for a value that is no count.
pub fn layout_only(input: &[u8]) -> Option<Spec> {
    let source = Source { layout: draft_layout(&[input])?, ..Source::default() };
    source.compile_unbounded(None).ok().map(kinds::accepting_any_token)
}

fn layout(inputs: &[&[u8]], fit: Fit) -> Option<Vec<Item>> {
    let split: Vec<Input> = inputs
        .iter()
        .map(|input| plain::filled_lines(input).map(|line| plain::tokens(line).collect()).collect())
        .collect();
    let any_lines =
        || vec![Item::Repeat("n?".into(), vec![Item::Line(vec![Field::Array("a".into(), "m?".into())])])];
    let layout = search::cheapest(&split, fit).map(|layout| names::items(&layout, fit));
    layout.or_else(|| (fit == Fit::Loose).then(any_lines))
}

/// Reads `inputs` by the layout and the kinds of `spec`, whatever its other constraints say.
fn read_unchecked(spec: &Spec, inputs: &[&[u8]]) -> Option<Vec<Values>> {
    let read = |input: &&[u8]| match &spec.json {
        Some(json) => json.read(spec, input).ok(),
        None => Some(spec.read_layout(input))
            .filter(|reading| reading.stop.is_none())
            .map(|reading| reading.values),
    };
    inputs.iter().map(read).collect()
}
