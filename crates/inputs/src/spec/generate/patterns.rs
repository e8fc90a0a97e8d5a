//! Numbers and letters in a pattern.

use std::collections::HashSet;

use fastrand::Rng;

use crate::spec::expr::Range;
use crate::spec::shape::Pattern;

/// A place from 0, and how many there are.
pub type Among = (usize, usize);

/// The numbers of buckets that libstdc++'s hash tables go through.
const BUCKETS: [i128; 11] =
    [541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697];

#[inline]
pub fn between(random: &mut Rng, (least, most): Range) -> i128 {
    match u64::try_from(most - least) {
        Ok(span) => least + i128::from(random.u64(..=span)),
        Err(_) => random.i128(least..=most),
    }
}

/// `salt` is the same for a whole input.
#[inline]
pub fn number(
    pattern: Pattern,
    (least, most): Range,
    (index, count): Among,
    row: usize,
    salt: u64,
    random: &mut Rng,
) -> i128 {
    let along = |part: usize, whole: usize| {
        let span = most - least;
        let part = part as i128;
        let whole = whole.max(1) as i128;
        least + span / whole * part + span % whole * part / whole
    };
    match pattern {
        Pattern::Least => least,
        Pattern::Greatest | Pattern::Widest => most,
        Pattern::Equal => along(1, 2),
        Pattern::Sorted => along(index, count - 1),
        Pattern::Reversed => along(count - 1 - index, count - 1),
        Pattern::Alternating => [least, most][(index + row) % 2],
        Pattern::LastDiffers => (least + i128::from(index + 1 == count)).min(most),
        Pattern::Few if most - least == 1 => least + i128::from(random.u8(..5) == 0),
        Pattern::Few => between(&mut Rng::with_seed(salt ^ random.u64(..3)), (least, most)),
        Pattern::Winding => [least, most][usize::from(is_wall(row, (index, count)))],
        Pattern::Distinct => least + index as i128 % (most - least + 1),
        Pattern::Cycle => least + ((index + 1) % count.max(1)) as i128 % (most - least + 1),
        Pattern::Random
        | Pattern::CollidingInCpp
        | Pattern::SumsCollidingInCpp
        | Pattern::CollidingInPython => between(random, (least, most)),
    }
}

/// Every second row is a wall, with a gap at one end and then at the other.
fn is_wall(row: usize, (column, columns): Among) -> bool {
    row % 2 == 1 && column != if row % 4 == 1 { columns - 1 } else { 0 }
}

/// Appends a text. The first letter of `alphabet` is an open cell of a grid, and the last a wall.
pub fn letters(
    output: &mut Vec<u8>,
    pattern: Pattern,
    alphabet: &[u8],
    length: usize,
    row: usize,
    random: &mut Rng,
) {
    let last = alphabet.len() as i128 - 1;
    let range = (0, if pattern == Pattern::Few { last.min(1) } else { last });
    output.extend((0..length).map(|index| match pattern {
        Pattern::Random => alphabet[random.usize(..alphabet.len())],
        _ => alphabet[number(pattern, range, (index, length), row, 0, random) as usize],
    }));
}

/// Steps on to the next word of the same length. The first follows the last.
pub fn next_word(word: &mut [u8], alphabet: &[u8]) {
    for letter in word.iter_mut().rev() {
        let next =
            alphabet.iter().position(|one| one == letter).map_or(0, |index| (index + 1) % alphabet.len());
        *letter = alphabet[next];
        if next > 0 {
            break;
        }
    }
}

/// All different, if the range has room for that.
pub fn distinct(pattern: Pattern, (least, most): Range, count: usize, random: &mut Rng) -> Option<Vec<i128>> {
    let spare = Some(most - least + 1 - count as i128).filter(|&spare| spare >= 0)?;
    let mut offsets: Vec<i128> = match pattern {
        Pattern::Least | Pattern::Distinct | Pattern::LastDiffers | Pattern::Cycle => vec![0; count],
        Pattern::Greatest => vec![spare; count],
        _ => (0..count).map(|_| between(random, (0, spare))).collect(),
    };
    offsets.sort_unstable();
    let mut values: Vec<i128> = offsets.iter().zip(least..).map(|(offset, base)| base + offset).collect();
    match pattern {
        Pattern::Least | Pattern::Sorted => {}
        Pattern::Greatest | Pattern::Reversed => values.reverse(),
        Pattern::LastDiffers | Pattern::Cycle => values.rotate_left(count.min(1)),
        Pattern::Alternating => {
            values =
                (0..count).map(|at| values[if at % 2 == 0 { at / 2 } else { count - 1 - at / 2 }]).collect()
        }
        _ => random.shuffle(&mut values),
    }
    Some(values)
}

/// Values that a hash table takes quadratic time for, if the range holds any.
pub fn colliding(
    pattern: Pattern,
    (least, most): Range,
    count: usize,
    may_repeat: bool,
) -> Option<Vec<i128>> {
    let values = match pattern {
        Pattern::CollidingInCpp => colliding_in_cpp(most.min(i64::MAX.into()), count as i128)?,
        // They collide for as long as the table has that many buckets.
        Pattern::SumsCollidingInCpp => {
            vec![*BUCKETS.iter().rfind(|&&buckets| buckets <= most.min(count as i128))?; count]
        }
        Pattern::CollidingInPython => colliding_in_python(count),
        _ => return None,
    };
    let is_distinct = || values.iter().collect::<HashSet<_>>().len() == count;
    (values.iter().all(|value| (least..=most).contains(value)) && (may_repeat || is_distinct()))
        .then_some(values)
}

/// An integer is its own hash. Other values first grow the table to a known size; multiples of that follow.
fn colliding_in_cpp(most: i128, count: i128) -> Option<Vec<i128>> {
    let plans = BUCKETS.windows(2).map(|pair| {
        let filler = pair[0] + 1;
        let buckets = pair[1];
        (filler, buckets, (most / buckets).min(buckets - filler).min(count - filler))
    });
    let (filler, buckets, chain) =
        plans.filter(|plan| plan.2 > 0).max_by_key(|(filler, _, chain)| (count - filler) * chain)?;
    Some((1..=filler).chain((0..count - filler).map(|index| (index % chain + 1) * buckets)).collect())
}

/// The first half takes each slot in which CPython looks for one key; the second half is that key.
fn colliding_in_python(count: usize) -> Vec<i128> {
    let mut slots: usize = 8;
    while slots * 2 / 3 <= count / 2 {
        slots *= 2;
    }
    let key = slots + 1;
    let mut slot = 1;
    let mut perturb = key;
    let mut taken = HashSet::new();
    let mut values = Vec::new();
    while values.len() < count / 2 {
        values.extend(taken.insert(slot).then_some(if slot == 0 { slots } else { slot } as i128));
        perturb >>= 5;
        slot = (5 * slot + perturb + 1) % slots;
    }
    values.resize(count, key as i128);
    values
}
