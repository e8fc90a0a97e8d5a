//! Decides which inputs are proposed, and in what order.

use std::sync::Arc;

use judge_inputs::spec::{Shape, Variety};

use crate::pipeline::{Inputs, Maker, Proposal};

/// Up to this size any brute should do.
pub const SMALL: u64 = 10;
pub const MANY_SUB_TESTS: u32 = 2000;
const ROUNDS_PER_SMALL_SIZE: u64 = 20;
/// The generator takes part in a probe as this many shapes, each with a seed of its own.
const GENERATOR_SEEDS: u64 = 8;
const SMALL_RANDOM_INPUTS: u64 = 60;

/// `Strategy` is a list of proposals, which the search may go through more than once.
pub trait Strategy: Iterator<Item = Proposal> + Clone + Send {}

impl<T: Iterator<Item = Proposal> + Clone + Send> Strategy for T {}

/// Proposes random inputs without end: many at each small size, and then some that climb towards `largest`. Where the
/// spec has sub-tests, every other one of the later inputs is a pack of them.
pub fn random(inputs: &Inputs, first_seed: u64, largest: u64) -> impl Strategy {
    let packs = inputs.generator.is_none() && inputs.has_sub_tests();
    let steps = (largest as f64 / SMALL as f64).log(1.25).ceil().max(1.0) as u64;
    (0..u64::MAX).map(move |round| {
        let seed = first_seed.wrapping_add(round);
        let size = match round.checked_sub(SMALL * ROUNDS_PER_SMALL_SIZE) {
            None => 1 + round / ROUNDS_PER_SMALL_SIZE,
            Some(later) if packs && later % 2 == 0 => return pack(seed, later / 2, largest),
            // Every eighth round climbs, and starts over once it has reached the largest size.
            Some(later) if later % 8 == 7 => {
                (SMALL as f64 * 1.25f64.powi((later / 8 % steps + 1) as i32)).ceil() as u64
            }
            Some(later) => 2 + later % 23,
        };
        inputs.random(seed, size.min(largest))
    })
}

/// Proposes many small sub-tests in one input. Packs grow by `turn`, so that the brute's limit is met from below.
fn pack(seed: u64, turn: u64, largest: u64) -> Proposal {
    let count = (turn + 1).saturating_mul(20).min(MANY_SUB_TESTS.into()).min(largest) as u32;
    let maker = Maker::Varied { variety: Variety::Packed(count), constants: Arc::default() };
    Proposal { maker, seed, size: (3 + turn % 6).min(largest) }
}

/// `Shapes` holds the shapes that setters try.
pub struct Shapes<'a> {
    inputs: &'a Inputs<'a>,
    pub least: Proposal,
    /// `largest` holds each shape at the largest size, the likeliest to fail a solver first.
    pub largest: Vec<Proposal>,
    largest_size: u64,
}

impl<'a> Shapes<'a> {
    pub fn new(inputs: &'a Inputs, largest_size: u64) -> Self {
        let mut least = inputs.random(1, 1);
        let mut largest = Vec::new();
        if let Some(spec) = &inputs.spec {
            let maker = |name, shape| Maker::Shape { name, shape, scale: spec.scale() };
            least.maker = maker("the least input".into(), Shape::LEAST);
            let propose = |(name, shape)| Proposal { maker: maker(name, shape), seed: 1, size: largest_size };
            largest.extend(spec.shapes().into_iter().map(propose));
        }
        for turn in (0..GENERATOR_SEEDS).filter(|_| inputs.generator.is_some()) {
            let proposal = Proposal { maker: Maker::Generator, seed: 1 + turn, size: largest_size };
            largest.insert((4 * turn as usize + 1).min(largest.len()), proposal);
        }
        Self { inputs, least, largest, largest_size }
    }

    /// Proposes the least input, and then small shapes and small random inputs in turn.
    pub fn small(&self) -> impl Strategy {
        let random = |seed| self.inputs.random(seed, self.largest_size.min(2 + seed % 9));
        let mut random = (1..=SMALL_RANDOM_INPUTS).map(random);
        let mut all = vec![self.least.clone()];
        for shaped in [5, 2].into_iter().flat_map(|size| self.at(size, 0)) {
            all.push(shaped);
            all.extend(random.next());
        }
        all.into_iter().chain(random)
    }

    /// Proposes every shape at growing sizes.
    pub fn middling(&self) -> impl Strategy {
        let next = |&size: &u64| (size < self.largest_size).then(|| size.saturating_mul(16));
        std::iter::successors(Some(16), next).flat_map(|size| self.at(size, 1))
    }

    fn at(&self, size: u64, added_to_seed: u64) -> impl Strategy {
        self.largest.iter().map(move |full| Proposal {
            maker: full.maker.clone(),
            seed: full.seed + added_to_seed,
            size: size.min(full.size),
        })
    }
}

/// A failure is looked for again at these sizes. One that needs more is best understood at the size that it has.
pub fn smaller(origin: &Proposal) -> impl Strategy {
    let sizes = [4, 20, 200, 2000].into_iter().filter(|&size| size < origin.size);
    sizes.map(|size| Proposal { size, ..origin.clone() })
}

/// Proposes `count` other seeds, at sizes that grow to that of `origin`.
pub fn other_seeds(origin: &Proposal, count: u64) -> impl Strategy {
    (0..count).map(move |attempt| {
        let share = ((attempt + 1) as f64 / count as f64).powi(if origin.size > 100 { 3 } else { 1 });
        Proposal {
            maker: origin.maker.clone(),
            seed: origin.seed.wrapping_add(1_000_000 + attempt),
            size: (origin.size as f64 * share).ceil() as u64,
        }
    })
}
