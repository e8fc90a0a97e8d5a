//! Words grouped by wildcard pattern: `hot` shares the bucket `h*t` with `hat` and `hit`.

use std::cell::Cell;

const NONE: u32 = u32::MAX;

/// Each bucket is a ring of words, so that all of them fit in one array and no pattern is ever spelled out.
pub struct Buckets {
    words: usize,
    /// At `position * words + word`: the next word in the bucket of `word` with a wildcard at `position`.
    next: Vec<Cell<u32>>,
}

impl Buckets {
    /// Groups words of one length, with one look-up in a hash table for each letter.
    pub fn new(words: &[String]) -> Self {
        let length = words.first().map_or(0, String::len);
        let letters = words.concat().into_bytes();
        let word = |index: usize| &letters[index * length..][..length];

        // A word's hash is a weighted sum of its letters, so a pattern's hash is one subtraction away.
        let weights: Vec<u64> =
            (1..=length as u32).map(|n| 0x9e37_79b9_7f4a_7c15_u64.wrapping_pow(n)).collect();
        let term = |letter: u8, position: usize| weights[position].wrapping_mul(letter.into());
        let hash = |index| (0..length).fold(0u64, |sum, at| sum.wrapping_add(term(word(index)[at], at)));
        let hashes: Vec<u64> = (0..words.len()).map(hash).collect();

        let mut next = Vec::with_capacity(length * words.len());
        let mut table = vec![NONE; (2 * words.len() + 2).next_power_of_two()];
        let (shift, mask) = (64 - table.len().ilog2(), table.len() - 1);
        for position in 0..length {
            let pattern = |index: usize| hashes[index].wrapping_sub(term(word(index)[position], position));
            let fits = |a, b| (0..length).all(|at| at == position || word(a)[at] == word(b)[at]);
            let ring = next.len();
            table.fill(NONE);
            for index in 0..words.len() {
                next.push(Cell::new(index as u32));
                let key = pattern(index);
                let mut slot = (key >> shift) as usize;
                while table[slot] != NONE {
                    let other = table[slot] as usize;
                    if pattern(other) == key && fits(index, other) {
                        next.swap(ring + index, ring + other);
                        break;
                    }
                    slot = (slot + 1) & mask;
                }
                table[slot] = index as u32;
            }
        }
        Self { words: words.len(), next }
    }

    /// The words that share a bucket with `word`, itself too. It empties those buckets, as BFS needs each once.
    pub fn take_neighbours(&self, word: usize) -> impl Iterator<Item = usize> + '_ {
        self.next.chunks(self.words).flat_map(move |next| {
            let take =
                |word: usize| Some(next[word].replace(NONE)).filter(|&n| n != NONE).map(|n| n as usize);
            std::iter::successors(take(word), move |&word| take(word))
        })
    }
}
