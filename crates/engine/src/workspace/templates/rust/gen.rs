//! `gen SEED SIZE` prints one legal input, always the same for the same arguments.

use std::collections::hash_map::DefaultHasher;
use std::hash::Hasher;

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|arg| arg.parse().expect("a number")).collect();
    let (seed, size) = (args[0], args[1] as i64);
    let mut state = DefaultHasher::new();
    let mut between = |low: i64, high: i64| {
        state.write_u64(seed);
        low + (state.finish() % (high - low + 1) as u64) as i64
    };

    println!("{}", between(1, size));
}
