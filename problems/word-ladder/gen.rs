//! `gen SEED SIZE`: a list of at most SIZE words, one a line, after the first and the last.

#[path = "../lib/jury/arguments.rs"]
mod arguments;

use std::collections::HashSet;

fn main() -> Result<(), algo::scan::Error> {
    let (mut rng, size) = arguments::read(5000)?;
    let count = arguments::up_to(&mut rng, size);
    let length = rng.between(1, (size + 1).min(10));
    // Just enough letters for the words, or a few more: the fewer, the more ladders cross.
    let mut alphabet: Vec<u8> = (b'a'..=b'z').collect();
    rng.shuffle(&mut alphabet);
    let needed = (2..26).find(|&letters: &u64| letters.pow(length as u32) > 2 * count as u64).unwrap_or(26);
    alphabet.truncate(needed as usize + rng.below(3));

    // Most words are one letter off an earlier one; off a recent one, they make long ladders.
    let reach = [1, 3, count][rng.below(3)];
    let mut words = vec![(0..length).map(|_| alphabet[rng.below(alphabet.len())]).collect::<Vec<u8>>()];
    let mut seen: HashSet<Vec<u8>> = words.iter().cloned().collect();
    let mut misses = 0;
    while words.len() <= count && misses < 1000 {
        let mut word = words[words.len() - 1 - rng.below(words.len().min(reach + misses))].clone();
        for _ in 0..if rng.below(4 * count) == 0 { length } else { 1 } {
            word[rng.below(length)] = alphabet[rng.below(alphabet.len())];
        }
        misses += 1;
        if seen.insert(word.clone()) {
            words.push(word);
            misses = 0;
        }
    }

    let first = words[0].clone();
    let last = words[if rng.below(4) == 0 { rng.below(words.len()) } else { words.len() - 1 }].clone();
    // One word stays out of the list: most often the first, at times the last, or a rung between them.
    let left_out = match rng.below(6) {
        0 => words.len() - 1,
        1 => rng.below(words.len()),
        _ => 0,
    };
    words.swap_remove(left_out);
    rng.shuffle(&mut words);
    for word in [first, last].iter().chain(&words) {
        println!("{}", String::from_utf8_lossy(word));
    }
    Ok(())
}
