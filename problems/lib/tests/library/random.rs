use algo::random::Rng;
use std::collections::HashMap;

#[test]
fn seed_zero_gives_splitmix64s_first_number() {
    assert_eq!(Rng::new(0).between(0, u32::MAX as usize), 0xe220_a839);
}

#[test]
fn every_order_is_about_as_likely() {
    let mut counts = HashMap::new();
    for seed in 0..6000 {
        let mut items = [0, 1, 2];
        Rng::new(seed).shuffle(&mut items);
        *counts.entry(items).or_insert(0) += 1;
    }
    assert!(counts.len() == 6 && counts.values().all(|count| (900..1100).contains(count)), "{counts:?}");
}
