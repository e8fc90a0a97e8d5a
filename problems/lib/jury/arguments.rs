//! The command line of a generator.

use algo::random::Rng;
use algo::scan::Error;

/// Reads `SEED SIZE`, and holds the size to at most `limit`.
pub fn read(limit: usize) -> Result<(Rng, usize), Error> {
    let numbers: Vec<Option<u64>> =
        std::env::args_os().skip(1).map(|text| text.to_str()?.parse().ok()).collect();
    match numbers[..] {
        [Some(seed), Some(size @ 1..)] => Ok((Rng::new(seed), size.min(limit as u64) as usize)),
        _ => Err("usage: gen SEED SIZE (whole numbers, SIZE at least 1)".into()),
    }
}

/// A number from 1 to `size`, and more often than not `size` itself, so that the limits get their share.
pub fn up_to(rng: &mut Rng, size: usize) -> usize {
    rng.between(1, 2 * size).min(size)
}
