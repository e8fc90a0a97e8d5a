//! Describes the layouts that a draft can have, what each costs to say, and whether it fits an input.

use super::branches::{Widths, is_tag};
use crate::spec::plain;

pub const MOST_SINGLES: usize = 12;

/// An input is held as lines of tokens.
pub type Input<'a> = Vec<Vec<&'a [u8]>>;

/// `Count` is a number of values or lines, by the single values before it, which are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    /// The count is a value, plus a number.
    Plus(usize, i8),
    Twice(usize),
    PowerOfTwo(usize),
    Fixed(usize),
    /// The count is the number of the round, or what is left after it: the rows of a triangle.
    Rising,
    Falling(usize),
    /// The count is the last single value on the array's line.
    Own,
    /// The count reaches to the end of the line or the input.
    Open,
}

/// A line has single values, and then perhaps an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub singles: usize,
    pub array: Option<Count>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Line(Line),
    Repeat(Count, Vec<Line>),
    Either(Count, Widths),
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct DraftLayout {
    pub has_sub_tests: bool,
    pub parts: Vec<Part>,
}

/// `Cursor` says how far a layout has got in one input.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub rest: &'a [Vec<&'a [u8]>],
    pub singles: Vec<Option<usize>>,
}

pub fn count_in(token: &[u8]) -> Option<usize> {
    plain::integer(token)?.try_into().ok()
}

impl Count {
    pub fn value(self, singles: &[Option<usize>], round: usize) -> Option<usize> {
        let single = |index: usize| *singles.get(index)?;
        match self {
            Self::Plus(index, number) => single(index)?.checked_add_signed(number.into()),
            Self::Twice(index) => single(index)?.checked_mul(2),
            Self::PowerOfTwo(index) => 1usize.checked_shl(single(index)?.try_into().ok()?),
            Self::Fixed(count) => Some(count),
            Self::Rising => Some(round + 1),
            Self::Falling(index) => single(index)?.checked_sub(round + 1),
            Self::Own | Self::Open => None,
        }
    }

    fn single(self) -> Option<usize> {
        match self {
            Self::Plus(index, _) | Self::Twice(index) | Self::PowerOfTwo(index) | Self::Falling(index) => {
                Some(index)
            }
            _ => None,
        }
    }

    fn cost(self) -> usize {
        match self {
            Self::Plus(_, 0) => 0,
            Self::Plus(_, -1) => 6,
            Self::Own => 12,
            Self::Twice(_) | Self::Rising | Self::Falling(_) | Self::Plus(..) => 22,
            Self::PowerOfTwo(_) => 30,
            // Any one input has some number of lines, and few statements fix a large one.
            Self::Fixed(count) => 45 + count.min(20),
            Self::Open => 70,
        }
    }
}

impl Line {
    fn cost(self, is_repeated: bool) -> usize {
        // Rows of two or three values are mostly edges, points or queries, whatever else is 2 or 3.
        let singles = if is_repeated { [0, 4, 5, 7, 11].get(self.singles).copied() } else { None };
        singles.unwrap_or(7 * self.singles)
            + self.array.map_or(0, |count| 9 + count.cost() + if self.singles > 0 { 8 } else { 0 })
    }
}

impl Part {
    fn counts(&self) -> Vec<Count> {
        match self {
            Self::Line(line) => line.array.into_iter().collect(),
            Self::Repeat(count, lines) => {
                lines.iter().filter_map(|line| line.array).chain([*count]).collect()
            }
            Self::Either(count, _) => vec![*count],
        }
    }

    /// Sizes mostly come into use in the order in which they are given.
    pub fn cost(&self, before: &[Self]) -> usize {
        let own = match self {
            Self::Line(line) => line.cost(false),
            Self::Repeat(count, lines) => {
                4 + count.cost()
                    + lines.iter().map(|line| line.cost(true)).sum::<usize>()
                    + 20 * (lines.len() - 1)
            }
            Self::Either(count, widths) => 14 + count.cost() + 3 * widths.len(),
        };
        let used: Vec<usize> = before.iter().flat_map(Self::counts).filter_map(Count::single).collect();
        let singles = self.counts().into_iter().filter_map(Count::single);
        10 + own + singles.map(|single| if used.contains(&single) { 2 } else { single.min(1) }).sum::<usize>()
    }
}

impl<'a> Cursor<'a> {
    /// Returns the number of sub-tests, and a cursor at the start of the first or of the whole `input`.
    pub fn start(input: &'a Input, has_sub_tests: bool) -> Option<(usize, Self)> {
        if !has_sub_tests {
            return Some((1, Self { rest: input, singles: Vec::new() }));
        }
        let (first, rest) = input.split_first()?;
        let count = count_in(first.first().filter(|_| first.len() == 1)?)
            .filter(|count| (1..=rest.len()).contains(count))?;
        Some((count, Self { rest, singles: Vec::new() }))
    }

    /// `round` is `None` outside a `repeat`.
    pub fn line(&mut self, line: Line, round: Option<usize>) -> Option<()> {
        let length = |singles: &[Option<usize>]| {
            line.array.map_or(Some(0), |count| count.value(singles, round.unwrap_or(0)))
        };
        if line.singles == 0 && length(&self.singles) == Some(0) {
            return Some(());
        }
        let tokens;
        (tokens, self.rest) = self.rest.split_first()?;
        let (own, array) = tokens.split_at_checked(line.singles)?;
        if round.is_none() {
            self.singles.extend(own.iter().map(|token| count_in(token)));
        }
        let wanted = match line.array {
            Some(Count::Own) => count_in(own.last()?)?,
            Some(Count::Open) => array.len(),
            _ => length(&self.singles)?,
        };
        (array.len() == wanted).then_some(())
    }

    pub fn part(&mut self, part: &Part) -> Option<()> {
        match part {
            Part::Line(line) => self.line(*line, None),
            Part::Repeat(count, lines) => {
                let count = if *count == Count::Open {
                    self.rest.len().div_ceil(lines.len())
                } else {
                    count.value(&self.singles, 0)?
                };
                (count <= self.rest.len() + 1).then_some(())?;
                (0..count)
                    .try_for_each(|round| lines.iter().try_for_each(|line| self.line(*line, Some(round))))
            }
            Part::Either(count, widths) => {
                let lines;
                (lines, self.rest) = self.rest.split_at_checked(count.value(&self.singles, 0)?)?;
                // A later sub-test may have a kind of line that the first one lacks.
                let fits = |tokens: &Vec<&[u8]>| {
                    widths.get(tokens[0]).map_or(is_tag(tokens[0]), |&width| width == tokens.len() - 1)
                };
                lines.iter().all(fits).then_some(())
            }
        }
    }
}

impl DraftLayout {
    /// Returns a cursor after this layout; with sub-tests, it stands after the first.
    pub fn follow<'a>(&self, input: &'a Input) -> Option<Cursor<'a>> {
        let (_, mut cursor) = Cursor::start(input, self.has_sub_tests)?;
        self.parts.iter().try_for_each(|part| cursor.part(part)).map(|()| cursor)
    }

    /// Returns the lines of each part, one sub-test after another, if the layout fits the whole of `input`.
    pub fn runs<'a>(&self, input: &'a Input) -> Option<Vec<&'a [Vec<&'a [u8]>]>> {
        let (rounds, mut cursor) = Cursor::start(input, self.has_sub_tests)?;
        let mut runs = Vec::new();
        for _ in 0..rounds {
            cursor.singles.clear();
            for part in &self.parts {
                let before = cursor.rest;
                cursor.part(part)?;
                runs.push(&before[..before.len() - cursor.rest.len()]);
            }
        }
        cursor.rest.is_empty().then_some(runs)
    }
}
