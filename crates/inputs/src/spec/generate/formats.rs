//! A text of the shape's pattern is rearranged into its format, and keeps as much of the pattern as it can.

use fastrand::Rng;

use super::patterns;
use crate::spec::format::{Class, Format, closer_of, is_bracket};
use crate::spec::history::History;
use crate::spec::numeral::Digits;
use crate::spec::shape::Pattern;

/// Only a long integer may come out with another length. Returns `None` where no text has the format.
pub fn formatted(
    format: &Format,
    text: Vec<u8>,
    alphabet: &[u8],
    pattern: Pattern,
    history: &History,
    random: &mut Rng,
) -> Option<Vec<u8>> {
    match format {
        Format::DistinctLetters => distinct_letters(text, alphabet),
        Format::Balanced => balanced(text, alphabet),
        Format::Classes(classes) => of_classes(classes, text.len(), pattern, random),
        Format::Numeral(numeral) => Some(within(Digits(text), numeral.range(history)?, pattern, random).0),
    }
}

fn distinct_letters(mut text: Vec<u8>, alphabet: &[u8]) -> Option<Vec<u8>> {
    let mut unused = alphabet.to_vec();
    for letter in &mut text {
        let index = unused.iter().position(|own| own >= letter).or(unused.len().checked_sub(1))?;
        *letter = unused.remove(index);
    }
    Some(text)
}

fn balanced(mut text: Vec<u8>, alphabet: &[u8]) -> Option<Vec<u8>> {
    let opener = alphabet.iter().copied().find(|&letter| closer_of(letter).is_some())?;
    let filler = alphabet.iter().copied().find(|&letter| !is_bracket(letter));
    let mut awaited = Vec::new();
    let length = text.len();
    for (index, letter) in text.iter_mut().enumerate() {
        let spare = length - index - awaited.len();
        let opens = closer_of(*letter).is_some();
        let may_stay = if opens { spare > 1 } else { spare > 0 && !is_bracket(*letter) };
        if !may_stay {
            *letter = awaited.pop().or((spare > 1).then_some(opener)).or(filler)?;
        }
        awaited.extend(closer_of(*letter));
    }
    Some(text)
}

fn of_classes(classes: &[Class], length: usize, pattern: Pattern, random: &mut Rng) -> Option<Vec<u8>> {
    let mut runs: Vec<usize> = classes.iter().map(|class| class.least).collect();
    let mut spare = length.checked_sub(runs.iter().sum())?;
    while spare > 0 {
        let room = |index: usize| classes[index].most.map_or(spare, |most| spare.min(most - runs[index]));
        let index = random.choice(Vec::from_iter((0..classes.len()).filter(|&index| room(index) > 0)))?;
        let more = random.usize(1..=room(index));
        runs[index] += more;
        spare -= more;
    }
    let mut text = Vec::new();
    for (class, run) in classes.iter().zip(runs) {
        patterns::letters(&mut text, pattern, &class.letters, run, 0, random);
    }
    Some(text)
}

/// Brings `number` into its range. Clamping alone would make most long numbers equal to a bound such as 10^100.
fn within(mut number: Digits, (least, most): (Digits, Digits), pattern: Pattern, random: &mut Rng) -> Digits {
    if number > most && pattern != Pattern::Greatest {
        match most.0[0] {
            first @ b'2'.. => number.0[0] = random.u8(b'1'..first),
            _ if number.0.len() > 1 => drop(number.0.pop()),
            _ => {}
        }
    }
    if number.0.len() > 1 && number.0[0] == b'0' {
        number.0[0] = b'1';
    }
    if number < least && pattern != Pattern::Least {
        number.0.resize(least.0.len(), b'0');
        number.0.iter_mut().zip(&least.0).for_each(|(digit, &floor)| *digit = floor.max(*digit));
    }
    number.clamp(least, most)
}
