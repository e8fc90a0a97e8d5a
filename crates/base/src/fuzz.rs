//! Seeded random input for tests. `FUZZ_SEED` and `FUZZ_SCALE` turn the quick tests into a long search.

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |value| value.parse().unwrap())
}

pub fn seed() -> u64 {
    setting("FUZZ_SEED")
}

pub fn rounds(quick: u64) -> u64 {
    quick * setting("FUZZ_SCALE")
}

/// Yields copies of `samples` with a few bytes changed, dropped, repeated or borrowed from each other.
pub fn mutants(samples: &[&str], quick: u64) -> impl Iterator<Item = Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(seed());
    (0..rounds(quick)).map(move |_| {
        let mut bytes = samples[random.usize(..samples.len())].as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=bytes.len());
            let end = bytes.len().min(start + random.usize(..4));
            let donor = samples[random.usize(..samples.len())].as_bytes();
            let piece = match random.u8(..4) {
                0 => vec![random.u8(..)],
                1 => Vec::new(),
                2 => bytes[start..end].repeat(random.usize(2..30)),
                _ => donor[random.usize(..=donor.len())..].iter().take(random.usize(..12)).copied().collect(),
            };
            bytes.splice(start..end, piece);
        }
        bytes
    })
}
