//! Finds the lines that come in several kinds, told apart by their first token, as queries do.

use std::collections::BTreeMap;

use super::Fit;
use super::layout::{Count, DraftLayout, Input, Line, MOST_SINGLES, Part, count_in};

const MOST_TAGS: usize = 8;
/// Lines of one length are taken for queries only if they have few tags, and at least this many lines in all.
const LEAST_LINES: usize = 5;

/// For each first token, this has the number of tokens that follow it.
pub type Widths = BTreeMap<Vec<u8>, usize>;

pub fn is_tag(token: &[u8]) -> bool {
    let is_plain = |letter: &u8| letter.is_ascii_graphic() && !b"\"\\".contains(letter);
    count_in(token).map_or(token.len() <= 12 && token.iter().all(is_plain), |number| number <= 5)
}

/// Returns the kinds of line in `runs`, if they differ in length.
pub fn of_different_lengths(runs: &[&[Vec<&[u8]>]]) -> Option<Widths> {
    let widths = widths(runs)?;
    let are_lengths = widths.len() > 2 && widths.iter().all(|(tag, &width)| count_in(tag) == Some(width));
    (!are_lengths && widths.values().min() != widths.values().max()).then_some(widths)
}

/// Returns the kinds of line in `runs` where all have one length, if they look more like queries than like edges.
fn of_one_length(runs: &[&[Vec<&[u8]>]]) -> Option<Widths> {
    let widths = widths(runs)?;
    let lines = || runs.iter().flat_map(|run| run.iter());
    let is_word = |tag: &Vec<u8>| tag.iter().all(|letter| !letter.is_ascii_digit());
    let are_numbers = widths.keys().all(|tag| count_in(tag).is_some());
    // A list of edges is mostly sorted, and a matrix of small numbers has no large ones.
    let are_mixed = runs.iter().any(|run| !run.is_sorted_by_key(|tokens| tokens[0]));
    let has_large_value = lines().flatten().any(|token| !is_tag(token));
    let are_tags =
        widths.keys().all(is_word) || (are_numbers && widths.len() <= 3 && are_mixed && has_large_value);
    let keep_coming_back = lines().count() >= LEAST_LINES.max(2 * widths.len() + 1);
    (are_tags && keep_coming_back && (2..=4).contains(&widths.len())).then_some(widths)
}

fn widths(runs: &[&[Vec<&[u8]>]]) -> Option<Widths> {
    let mut widths = Widths::new();
    for tokens in runs.iter().flat_map(|run| run.iter()) {
        let width = *widths.entry(tokens[0].to_vec()).or_insert(tokens.len() - 1);
        if !is_tag(tokens[0]) || width != tokens.len() - 1 || width > MOST_SINGLES || widths.len() > MOST_TAGS
        {
            return None;
        }
    }
    // Numbers that choose a kind of line count up from 0 or 1, and a sample leaves out one at the most.
    widths.keys().filter_map(|tag| count_in(tag)).all(|tag| tag <= widths.len() + 1).then_some(widths)
}

/// Settles the kinds of line by every sub-test of every input, since the search sees only the first sub-test.
/// Returns `None` unless `layout` then fits all inputs.
pub fn settle(layout: &DraftLayout, inputs: &[Input], fit: Fit) -> Option<DraftLayout> {
    let runs = inputs.iter().map(|input| layout.runs(input)).collect::<Option<Vec<_>>>()?.concat();
    let settle = |(index, part): (usize, &Part)| {
        let own = || Vec::from_iter(runs.iter().copied().skip(index).step_by(layout.parts.len()));
        match part {
            Part::Either(count, _) => Some(Part::Either(*count, of_different_lengths(&own())?)),
            Part::Repeat(count @ Count::Plus(_, 0), lines)
                if fit == Fit::Tight && matches!(lines[..], [Line { singles: 2.., array: None }]) =>
            {
                Some(
                    of_one_length(&own()).map_or_else(|| part.clone(), |widths| Part::Either(*count, widths)),
                )
            }
            _ => Some(part.clone()),
        }
    };
    let parts = layout.parts.iter().enumerate().map(settle).collect::<Option<_>>()?;
    Some(DraftLayout { parts, ..*layout })
}
