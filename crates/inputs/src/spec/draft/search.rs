//! Finds a layout for some inputs. The likeliest is the one that fits and takes the least to say.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Fit;
use super::branches::{self, Widths};
use super::layout::{Count, Cursor, DraftLayout, Input, Line, MOST_SINGLES, Part};

/// The search gives up after this many layouts, this many proposals for them, or this many layouts times lines.
const MOST_STEPS: usize = 2000;
const MOST_PROPOSALS: usize = 20_000;
const MOST_WORK: usize = 5_000_000;

pub fn cheapest(inputs: &[Input], fit: Fit) -> Option<DraftLayout> {
    let is_ever_repeated =
        inputs.iter().filter_map(|input| Cursor::start(input, true)).any(|(count, _)| count > 1);
    let starts = [
        (0, DraftLayout::default()),
        (if is_ever_repeated { 20 } else { 60 }, DraftLayout { has_sub_tests: true, parts: Vec::new() }),
    ];
    let mut queue: BinaryHeap<_> = starts.into_iter().map(Reverse).collect();
    let lines = inputs.iter().map(Vec::len).sum::<usize>().max(1);
    let mut proposals_left = MOST_PROPOSALS;
    for _ in 0..(MOST_WORK / lines).clamp(20, MOST_STEPS) {
        let Reverse((cost, layout)) = queue.pop()?;
        let Some(cursors) = inputs.iter().map(|input| layout.follow(input)).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        if !layout.parts.is_empty()
            && let Some(settled) = branches::settle(&layout, inputs, fit)
        {
            return Some(settled);
        }
        let parts = proposals(&cursors, !layout.has_sub_tests);
        proposals_left = proposals_left.checked_sub(parts.len())?;
        for part in parts {
            let taken = |cursor: &Cursor| {
                let mut after = cursor.clone();
                after.part(&part).map(|()| cursor.rest.len() - after.rest.len())
            };
            let Some(most @ 1..) = cursors.iter().try_fold(0, |most, cursor| Some(taken(cursor)?.max(most)))
            else {
                continue;
            };
            // A `repeat` that is never seen to repeat is a poor guess.
            let doubt = if most == 1 && !matches!(part, Part::Line(_)) { 8 } else { 0 };
            let cost = cost + doubt + part.cost(&layout.parts);
            queue.push(Reverse((
                cost,
                DraftLayout { parts: [&layout.parts[..], &[part]].concat(), ..layout },
            )));
        }
    }
    None
}

fn counts(cursor: &Cursor) -> impl Iterator<Item = Count> + use<> {
    let forms = |index| {
        [
            Count::Plus(index, 0),
            Count::Plus(index, -1),
            Count::Plus(index, 1),
            Count::Twice(index),
            Count::PowerOfTwo(index),
        ]
    };
    (0..cursor.singles.len().min(MOST_SINGLES)).flat_map(forms)
}

/// Returns the ways to read the line that is `ahead` of the next.
fn lines(cursor: &Cursor, ahead: usize, is_repeated: bool) -> Vec<Line> {
    let Some(width) = cursor.rest.get(ahead).map(Vec::len) else { return Vec::new() };
    let others = if is_repeated { &[Count::Rising, Count::Falling(0)][..] } else { &[Count::Open] };
    let arrays =
        counts(cursor).chain(others.iter().copied()).map(|count| Line { singles: 0, array: Some(count) });
    let headed = (1..=width.min(3)).map(|singles| Line { singles, array: Some(Count::Own) });
    let plain = if width <= MOST_SINGLES {
        Line { singles: width, array: None }
    } else {
        Line { singles: 0, array: Some(Count::Fixed(width)) }
    };
    let fits = |line: &Line| {
        Cursor { rest: &cursor.rest[ahead..], ..cursor.clone() }
            .line(*line, is_repeated.then_some(0))
            .is_some()
    };
    arrays.chain(headed).chain([plain]).filter(fits).collect()
}

/// Returns what could come next, going by the first few inputs.
fn proposals(cursors: &[Cursor], is_whole_input: bool) -> Vec<Part> {
    let mut parts = Vec::new();
    for cursor in cursors.iter().filter(|cursor| !cursor.rest.is_empty()).take(3) {
        parts.extend(lines(cursor, 0, false).into_iter().map(Part::Line));
        let firsts = lines(cursor, 0, true);
        let seconds = lines(cursor, 1, true);
        let to_the_end = [Count::Fixed(cursor.rest.len()), Count::Open]
            .into_iter()
            .filter(|_| is_whole_input && cursor.rest.len() > 2);
        for count in counts(cursor).chain(to_the_end) {
            parts.extend(firsts.iter().map(|first| Part::Repeat(count, vec![*first])));
            if matches!(count, Count::Plus(_, 0)) {
                let pairs =
                    firsts.iter().flat_map(|first| seconds.iter().map(|second| vec![*first, *second]));
                parts.extend(pairs.map(|lines| Part::Repeat(count, lines)));
                parts.extend(branches(cursors, count).map(|widths| Part::Either(count, widths)));
            }
        }
    }
    parts.sort();
    parts.dedup();
    parts
}

/// Returns the kinds of line among the next `count`, if they differ in length.
fn branches(cursors: &[Cursor], count: Count) -> Option<Widths> {
    let runs = cursors.iter().map(|cursor| cursor.rest.get(..count.value(&cursor.singles, 0)?));
    branches::of_different_lengths(&runs.collect::<Option<Vec<_>>>()?)
}
