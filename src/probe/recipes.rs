//! The inputs that a probe tries: the shapes of the spec, and what `gen.*` prints.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::pipeline::{Inputs, NO_SOURCE, Pipeline};
use crate::run::Event;
use crate::spec::{Scale, Shape};

/// So many seeds of the generator run at the largest size.
const GENERATOR_SEEDS: u64 = 8;
/// An input that is refused is made again with other seeds.
const ATTEMPTS: u64 = 4;
const SMALL_RANDOM_INPUTS: u64 = 60;
const FURTHER_SEEDS: u64 = 500;
/// The SIZE of a generator that shows no limit within these bounds. It is the one that `stress` goes up to.
const USUAL_SIZE: u64 = 1000;
const TIME_TO_FIND_LIMIT: Duration = Duration::from_secs(2);
const LARGEST_GENERATED: usize = 16 << 20;

pub struct Recipe {
    /// In plain words.
    pub name: String,
    maker: Maker,
}

enum Maker {
    Shape(Shape),
    Random,
    /// With what is added to the seed.
    Generator(u64),
}

#[derive(Clone)]
pub struct Input<'a> {
    pub text: Vec<u8>,
    pub recipe: &'a Recipe,
    pub seed: u64,
    pub size: u64,
    /// Such as `n = 200000`.
    pub sizes: String,
    /// Of its own proportions, if the spec made it.
    pub scale: Option<Scale>,
}

pub struct Recipes<'a> {
    inputs: &'a Inputs<'a>,
    pipeline: Pipeline<'a>,
    /// The likeliest to fail a solver first.
    pub shapes: Vec<Recipe>,
    least: Recipe,
    random: Recipe,
    largest: u64,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    made: usize,
    dropped: usize,
    latest_reason: String,
    /// The size to which an input had to be cut.
    cut_to: Option<u64>,
}

impl<'a> Recipes<'a> {
    pub fn new(inputs: &'a Inputs, largest: Option<u64>, pipeline: Pipeline<'a>) -> Result<Self> {
        let recipe = |name: &str, maker| Recipe { name: name.into(), maker };
        let generated = |seed| recipe("an input from the generator", Maker::Generator(seed));
        let mut shapes: Vec<Recipe> = inputs
            .spec
            .iter()
            .flat_map(|spec| spec.shapes())
            .map(|(name, shape)| recipe(&name, Maker::Shape(shape)))
            .collect();
        for seed in (0..GENERATOR_SEEDS).filter(|_| inputs.generator.is_some()) {
            shapes.insert((4 * seed as usize + 1).min(shapes.len()), generated(seed));
        }
        let least = if inputs.spec.is_some() {
            recipe("the least input", Maker::Shape(Shape::LEAST))
        } else {
            generated(0)
        };
        let random = if inputs.generator.is_some() {
            generated(0)
        } else {
            recipe("small random values", Maker::Random)
        };
        let largest = match (largest, &inputs.spec) {
            (_, Some(spec)) => spec.scale().largest.min(largest.unwrap_or(u64::MAX)),
            (Some(largest), None) => largest,
            (None, None) => limit_of_generator(inputs, pipeline)?,
        };
        Ok(Self { inputs, pipeline, shapes, least, random, largest, tally: Mutex::default() })
    }

    /// Each with its seed and its size: the least input, and then shapes and random inputs in turn.
    pub fn small(&self) -> impl Iterator<Item = (&Recipe, u64, u64)> + Send {
        let shaped =
            [5, 2].into_iter().flat_map(|size| self.shapes.iter().map(move |recipe| (recipe, 1, size)));
        let mut random = (1..=SMALL_RANDOM_INPUTS).map(|seed| (&self.random, seed, 2 + seed % 9));
        let mut all = vec![(&self.least, 1, 1)];
        shaped.for_each(|one| all.extend([one].into_iter().chain(random.next())));
        all.into_iter().chain(random)
    }

    /// Random inputs of the largest size.
    pub fn further(&self) -> impl Iterator<Item = (&Recipe, u64, u64)> + Send {
        self.shapes
            .iter()
            .take(1)
            .flat_map(move |recipe| (2..FURTHER_SEEDS).map(move |seed| (recipe, seed, self.largest)))
    }

    /// Every shape at growing sizes, for as long as a brute keeps up.
    pub fn middling(&self) -> impl Iterator<Item = (&Recipe, u64, u64)> + Send {
        let sizes = std::iter::successors(Some(16), |&size: &u64| {
            (size < self.largest).then(|| size.saturating_mul(16))
        });
        sizes.flat_map(|size| self.shapes.iter().map(move |recipe| (recipe, 2, size)))
    }

    pub fn least(&self) -> Result<Option<Input<'_>>> {
        self.make(&self.least, 1, 1)
    }

    pub fn largest<'r>(&self, recipe: &'r Recipe) -> Result<Option<Input<'r>>> {
        self.make(recipe, 1, self.largest)
    }

    /// `None` where nothing legal comes of it.
    pub fn make<'r>(&self, recipe: &'r Recipe, seed: u64, size: u64) -> Result<Option<Input<'r>>> {
        let scale = self.inputs.spec.as_ref().map(|spec| spec.scale());
        self.make_to_scale(recipe, seed, size.min(self.largest), scale.as_ref())
    }

    pub fn make_to_scale<'r>(
        &self,
        recipe: &'r Recipe,
        seed: u64,
        size: u64,
        scale: Option<&Scale>,
    ) -> Result<Option<Input<'r>>> {
        let mut reason = String::new();
        for attempt in 0..ATTEMPTS {
            match self.attempt(recipe, seed + 1000 * attempt, size, scale)? {
                Ok(input) => {
                    self.tally().made += 1;
                    return Ok(Some(input));
                }
                Err(refusal) => reason = refusal,
            }
        }
        let mut tally = self.tally();
        (tally.dropped, tally.latest_reason) = (tally.dropped + 1, reason);
        Ok(None)
    }

    fn attempt<'r>(
        &self,
        recipe: &'r Recipe,
        seed: u64,
        size: u64,
        scale: Option<&Scale>,
    ) -> Result<Result<Input<'r>, String>> {
        let (inputs, cancel) = (self.inputs, self.pipeline.cancel);
        cancel.check()?;
        let (spec, values) = match (&recipe.maker, inputs.spec.as_ref().zip(scale)) {
            (Maker::Shape(shape), Some((spec, scale))) => {
                (spec, spec.generate(*shape, seed, size, scale, cancel))
            }
            (Maker::Random, Some((spec, _))) => (spec, spec.random(seed, size, cancel)),
            (maker, _) => {
                let own_seed = seed + if let Maker::Generator(added) = maker { *added } else { 0 };
                let sizes = inputs.origin(own_seed, size);
                let text = inputs.generate(own_seed, size, cancel).with_context(|| format!("on {sizes}"))?;
                return Ok(inputs.validate(&text, cancel)?.map(|()| Input {
                    text,
                    recipe,
                    seed,
                    size,
                    sizes,
                    scale: None,
                }));
            }
        };
        cancel.check()?;
        match values {
            Ok(values) => {
                let (text, sizes, scale) =
                    (spec.write(&values), spec.describe(&values), Some(spec.scale_of(&values)));
                let verdict = inputs
                    .ask_validator(&text, cancel)?
                    .map_err(|reason| format!("the validator says: {reason}"));
                Ok(verdict.map(|()| Input { text, recipe, seed, size, sizes, scale }))
            }
            Err(refusal) if refusal.is_too_large && size > 1 => {
                self.tally().cut_to = Some(size / 2);
                self.attempt(recipe, seed, size / 2, scale)
            }
            Err(refusal) => Ok(Err(refusal.message)),
        }
    }

    fn tally(&self) -> std::sync::MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_dropped(&self) -> bool {
        self.tally().dropped > 0
    }

    /// Of a few only if the probe `lacks_largest`, the inputs that say most about time.
    pub fn warn_of_dropped(&self, lacks_largest: bool) {
        let Tally { made, dropped, latest_reason, cut_to } = &*self.tally();
        if let Some(size) = cut_to {
            let limit = crate::spec::TOO_LARGE;
            self.pipeline.events.warn(&format!(
                "some inputs were cut to size {size}: {limit}; is a limit missing from input.spec?"
            ));
        }
        if *dropped > if lacks_largest { 0 } else { made / 4 } {
            self.pipeline.events.warn(&format!(
                "{dropped} of {} inputs were not legal, and were dropped; of the last, {latest_reason}",
                made + dropped
            ));
        }
    }
}

/// The SIZE past which the generator prints nothing new, or nothing that the validator takes.
fn limit_of_generator(inputs: &Inputs, pipeline: Pipeline) -> Result<u64> {
    inputs.generator.as_ref().context(NO_SOURCE)?;
    pipeline.events.send(Event::Status("looking for the generator's largest size".into()));
    let cancel = pipeline.cancel.within(TIME_TO_FIND_LIMIT);
    let mut legal: Vec<(u64, String)> = Vec::new();
    for size in (1..=18).flat_map(|power| [1, 2, 3, 5].map(|digit| digit * 10u64.pow(power))) {
        let texts: Result<Vec<_>> = (1..=2).map(|seed| inputs.generate(seed, size, &cancel)).collect();
        let Some(texts) = texts.ok().filter(|texts| texts[0].len() <= LARGEST_GENERATED) else { break };
        let (Ok(first), Ok(second)) =
            (inputs.validate(&texts[0], &cancel), inputs.validate(&texts[1], &cancel))
        else {
            break;
        };
        let digest = crate::build::digest(&texts);
        match &legal[..] {
            [.., (before, _)] if first.is_err() || second.is_err() => return Ok(*before),
            [.., (before, one), (_, other)] if *one == digest && *other == digest => return Ok(*before),
            _ => legal.extend((first.is_ok() && second.is_ok()).then_some((size, digest))),
        }
    }
    pipeline.cancel.check()?;
    // With no validator, nothing says that a larger input is legal.
    let size = legal.last().filter(|_| inputs.validator.is_some()).map_or(USUAL_SIZE, |(size, _)| *size);
    pipeline.events.warn(&format!("the generator shows no largest SIZE, so it gets up to {size}; --max-size or an input.spec gives the problem's limit"));
    Ok(size)
}
