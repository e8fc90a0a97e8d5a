//! Words grouped by wildcard pattern: `hot` shares the bucket `h*t` with `hat` and `hit`.

use std::cell::Cell;

/// For each position of the wildcard, the words whose patterns hash alike are linked in a ring. No pattern is
/// ever spelled out, and words are compared only once a search comes to them.
pub struct Buckets {
    length: usize,
    /// All the words, end to end.
    letters: Vec<u8>,
    /// `rings[position][word]` is the next word in that ring.
    rings: Vec<Vec<Cell<u32>>>,
}

impl Buckets {
    /// Groups words of one length, in time linear in their letters.
    pub fn new(words: Vec<String>) -> Self {
        let length = words[0].len();
        let letters = words.into_iter().collect::<String>().into_bytes();

        // A word's hash is a weighted sum of its letters, so a pattern's hash is one subtraction away.
        let weights: Vec<u64> =
            (1..=length as u32).map(|n| 0x9e37_79b9_7f4a_7c15_u64.wrapping_pow(n)).collect();
        let term = |position: usize, word: &[u8]| weights[position].wrapping_mul(word[position].into());
        let hash = |word| (0..length).map(|position| term(position, word)).fold(0, u64::wrapping_add);
        let hashes: Vec<u64> = letters.chunks_exact(length).map(hash).collect();

        let mut latest = vec![0; (2 * hashes.len()).next_power_of_two()];
        let shift = 64 - latest.len().ilog2();
        let link = |position| {
            let slot = |(word, hash): (_, &u64)| (hash.wrapping_sub(term(position, word)) >> shift) as u32;
            let slots: Vec<u32> = letters.chunks_exact(length).zip(&hashes).map(slot).collect();
            // Each word points to the one before it in its slot; the first pass lets the first point to the last.
            slots.iter().zip(0..).for_each(|(&slot, word)| latest[slot as usize] = word);
            let before = |(word, slot)| Cell::new(std::mem::replace(&mut latest[slot as usize], word as u32));
            slots.into_iter().enumerate().map(before).collect()
        };
        let rings = (0..length).map(link).collect();
        Self { length, letters, rings }
    }

    /// The other words in the buckets of `word`. They leave those buckets, since BFS needs each bucket once.
    pub fn take_neighbours(&self, word: usize) -> impl Iterator<Item = usize> + '_ {
        let (mut position, mut before) = (0, word);
        std::iter::from_fn(move || loop {
            let ring = self.rings.get(position)?;
            let other = ring[before].get() as usize;
            if other == word {
                (position, before) = (position + 1, word);
            } else if self.match_apart_from(position, word, other) {
                ring[before].set(ring[other].replace(other as u32));
                return Some(other);
            } else {
                before = other;
            }
        })
    }

    fn match_apart_from(&self, position: usize, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|word| &self.letters[word * self.length..][..self.length]);
        (0..self.length).all(|at| (a[at] == b[at]) | (at == position))
    }
}
