//! Seeded random numbers, for generators and tests.

/// SplitMix64: a seed gives the same numbers on every machine. Not for secrets.
///
/// ```
/// use algo::random::Rng;
///
/// let die = Rng::new(7).between(1, 6);
/// assert!((1..=6).contains(&die));
/// ```
pub struct Rng(u64);

impl Rng {
    /// Any seed will do, 0 too. O(1).
    ///
    /// ```
    /// # use algo::random::Rng;
    /// assert_eq!(Rng::new(0).below(1000), Rng::new(0).below(1000));
    /// ```
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number from 0 to `bound - 1`. O(1). Panics if `bound` is 0.
    ///
    /// ```
    /// # use algo::random::Rng;
    /// assert!(Rng::new(1).below(3) < 3);
    /// ```
    pub fn below(&mut self, bound: usize) -> usize {
        self.between(0, bound.checked_sub(1).expect("no number is below 0"))
    }

    /// A number from `low` to `high`, both included. O(1). Panics if `low > high`.
    ///
    /// ```
    /// # use algo::random::Rng;
    /// assert_eq!(Rng::new(1).between(5, 5), 5);
    /// ```
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        assert!(low <= high, "no number is between {} and {}", low, high);
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        let choices = (high - low) as u128 + 1;
        low + ((u128::from(bits ^ (bits >> 31)) * choices) >> 64) as usize
    }

    /// Puts `items` in a random order. O(items).
    ///
    /// ```
    /// # use algo::random::Rng;
    /// let mut cards = [1, 2, 3, 4];
    /// Rng::new(1).shuffle(&mut cards);
    /// cards.sort();
    /// assert_eq!(cards, [1, 2, 3, 4]);
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.between(0, last));
        }
    }
}
