//! The letters of texts: their pattern, their being different or sorted, and letters that are counted.

use std::collections::{BTreeMap, HashSet};

use super::{Generator, formats, patterns};
use crate::spec::expr::{Range, least_total_length, text_count};
use crate::spec::history::Candidate;
use crate::spec::model::Kind;
use crate::spec::shape::{Pattern, Sizes};
use crate::spec::walk::{State, Stop};

/// The generator tries this many texts for one value, and changes the length after every few.
const MOST_TEXTS: usize = 64;
const TEXTS_PER_LENGTH: usize = 16;
/// An alphabet this short may be a grid's, whose first letter is the open cell.
const SHORT_ALPHABET: usize = 6;

/// The texts that a distinct variable has had in the current run of its block.
#[derive(Clone, Default)]
pub struct DistinctTexts {
    seen: HashSet<Vec<u8>>,
    /// How many texts of each length have been used.
    used: BTreeMap<i128, i128>,
    /// For each length, the text at which the previous search for a new one ended.
    cursors: BTreeMap<i128, Vec<u8>>,
}

impl DistinctTexts {
    fn available(&self, letters: usize, length: i128) -> i128 {
        text_count(letters, length) - self.used.get(&length).unwrap_or(&0)
    }

    /// The least length in a range for which a text is left.
    pub fn free_length(&self, letters: usize, (least, most): Range) -> Option<i128> {
        (least..=most).find(|&length| self.available(letters, length) > 0)
    }

    /// The total length of the `count` shortest texts that are left, from the length `least` on.
    pub fn least_total(&self, letters: usize, least: i128, count: usize) -> i128 {
        least_total_length(count as i128, least, |length| self.available(letters, length))
    }

    /// Uses up `text`, or if that has been used, another of its length. One has to be left.
    fn take(&mut self, mut text: Vec<u8>, alphabet: &[u8]) -> Vec<u8> {
        let length = text.len() as i128;
        if self.seen.contains(&text) {
            let cursor = self.cursors.entry(length).or_insert(text);
            while self.seen.contains(cursor) {
                patterns::next_word(cursor, alphabet);
            }
            text = cursor.clone();
        }
        *self.used.entry(length).or_default() += 1;
        self.seen.insert(text.clone());
        text
    }
}

impl Generator<'_> {
    /// Adds a text, and returns its length. That is another in `range` where the texts of `length` are used up.
    pub(super) fn add_text(
        &mut self,
        var: usize,
        mut length: i128,
        (least, most): Range,
        state: &mut State,
    ) -> Result<i128, Stop> {
        let own = &self.spec.vars[var];
        let Kind::Text(alphabet) = &own.kind else { return Ok(length) };
        let (row, _) = state.round(self.spec, own.block);
        for attempt in 0..MOST_TEXTS {
            let role = &self.roles[var];
            if attempt > 0 && attempt % TEXTS_PER_LENGTH == 0 {
                length = self.random.i128(least..=most.min(length + 2));
            }
            if role.is_distinct {
                length = self.texts[var].free_length(role.letters.len(), (length, most)).unwrap_or(least);
                if self.texts[var].available(role.letters.len(), length) == 0 {
                    break;
                }
            }
            if !state.has_room_for(length) {
                return Err(Stop::TooLarge);
            }
            let pattern = if role.is_in_tuple || attempt > 0 { Pattern::Random } else { self.shape.values };
            let mut text =
                (attempt == 0).then(|| self.styled_text(var, length as usize)).flatten().unwrap_or_default();
            if text.is_empty() {
                // Random texts from a whole alphabet hardly ever match, so a third of the inputs have only a few letters.
                let is_long = self.roles[var].letters.len() > SHORT_ALPHABET;
                let is_few =
                    pattern == Pattern::Few || (is_long && attempt == 0 && self.salt.is_multiple_of(3));
                let few = (is_few && self.shape.sizes == Sizes::Random).then(|| self.few_letters(var, 3));
                let letters = few.as_ref().unwrap_or(&self.roles[var].letters);
                patterns::letters(&mut text, pattern, letters, length as usize, row, &mut self.random);
            }
            if let Some((format, _)) = &own.format {
                text = formats::formatted(format, text, alphabet, pattern, &self.history, &mut self.random)
                    .ok_or(Stop::Exhausted)?;
            }
            let number = text.len() as i128;
            state.current[var] = number;
            let is_free = !own.has_letter_rules() && own.format.is_none();
            if own.has_letter_rules() {
                self.mend_letters(var, &mut text, alphabet, state)?;
            }
            if self.roles[var].is_distinct {
                if !is_free && self.texts[var].seen.contains(&text) {
                    continue;
                }
                text = self.texts[var].take(text, &self.roles[var].letters);
            }
            let candidate = Candidate { var, number, letters: Some(&text) };
            if (attempt == 0 || self.fits(var, number, &mut state.current))
                && own.format.as_ref().is_none_or(|(format, _)| format.accepts(&text, &self.history))
                && self.history.broken(candidate, false, &mut state.current).is_none()
            {
                self.history.push(var, number, &text);
                self.values.0[var].letters.extend(text);
                return Ok(number);
            }
        }
        Err(Stop::Exhausted)
    }

    /// Returns `count` neighbours of a long alphabet. All texts of one input get the same ones, so that they can match.
    pub(super) fn few_letters(&self, var: usize, count: usize) -> Vec<u8> {
        let all = &self.roles[var].letters;
        let first = match self.salt % 4 {
            _ if all.len() <= SHORT_ALPHABET => 0,
            0 | 1 => 0,
            2 => all.len() - 1,
            _ => (self.salt / 4 % all.len() as u64) as usize,
        };
        all.iter().cycle().skip(first).take(count.min(all.len())).copied().collect()
    }

    /// The last `count` values.
    pub(super) fn sort_texts(&mut self, var: usize, count: usize) {
        let column = &mut self.values.0[var];
        let lengths = column.numbers.split_off(column.numbers.len() - count);
        let pop = |length: &i128| column.letters.split_off(column.letters.len() - *length as usize);
        let mut texts: Vec<Vec<u8>> = lengths.iter().rev().map(pop).collect();
        texts.sort_unstable();
        column.numbers.extend(texts.iter().map(|text| text.len() as i128));
        column.letters.extend(texts.concat());
    }

    /// Puts in the letters that are counted over the round of `scope` that has just ended. In a pattern they go to
    /// the two ends in turn, so that a grid's start and goal lie far apart.
    pub(super) fn place_counted(&mut self, scope: Option<usize>, state: &State) -> Result<(), Stop> {
        let mut taken = HashSet::new();
        for (index, total) in self.spec.totals.iter().enumerate().filter(|(_, total)| total.scope == scope) {
            let counted =
                Vec::from_iter(total.counted.iter().filter_map(|letter| Some(letter.number()? as u8)));
            let texts = total.terms.first().filter(|(var, _)| self.spec.vars[*var].is_text());
            let Some(&(var, _)) = texts.filter(|_| !counted.is_empty()) else { continue };
            let letters = &mut self.values.0[var].letters;
            let cells = std::mem::replace(&mut self.counted_from[index], letters.len())..letters.len();
            // A rule or a format may have put in some of the letters.
            let own = &self.spec.vars[var];
            let is_arranged = own.has_letter_rules() || own.format.is_some();
            let present = letters[cells.clone()]
                .iter()
                .filter(|letter| is_arranged && counted.contains(letter))
                .count();
            let [least, most] =
                total.limits(&state.current).map(|limit| Some(limit?.saturating_sub(present as i128)));
            let least = least.unwrap_or(0).max(0);
            let room = cells.len() as i128 - taken.iter().filter(|(other, _)| *other == var).count() as i128;
            let most = most.unwrap_or(least).min(room);
            if least > most {
                return Err(Stop::Exhausted);
            }
            for _ in 0..patterns::number(self.shape.values, (least, most), (0, 1), 0, 0, &mut self.random) {
                let cell = std::iter::repeat_with(|| self.random.usize(cells.clone()));
                let end = match self.shape.values {
                    Pattern::Random | Pattern::Few => None,
                    _ if self.floor > 0 => None,
                    _ if taken.len() % 2 == 0 => cells.clone().nth(taken.len() / 2),
                    _ => cells.clone().nth_back(taken.len() / 2),
                };
                let cell = end
                    .into_iter()
                    .chain(cell)
                    .find(|&cell| taken.insert((var, cell)))
                    .ok_or(Stop::Exhausted)?;
                letters[cell] = counted[self.random.usize(..counted.len())];
            }
        }
        Ok(())
    }
}
