//! Makes a whole input, and tries again with less ambition after a failure.

use fastrand::Rng;
use judge_base::cancel::{Cancel, Cancelled};

use super::Generator;
use crate::spec::check::TOO_LARGE;
use crate::spec::constants::Constants;
use crate::spec::model::Spec;
use crate::spec::shape::{Pattern, Shape, Sizes, Variety};
use crate::spec::sizes::Scale;
use crate::spec::walk::{Stop, Values};

/// An attempt fails where the sizes leave too little room, as a 1 x 1 grid does for a start and a goal.
const MOST_ATTEMPTS: usize = 40;
/// No further attempt is made once so many values have gone into those that failed.
const MOST_WASTED: usize = 2_000_000;
/// An attempt that fails after this many values was not just unlucky, so the next ones are made smaller.
const LATE_FAILURE: usize = 200;

/// Why no input was made.
#[derive(Debug)]
pub struct Refusal {
    pub is_too_large: bool,
    pub message: String,
}

impl Spec {
    /// No size in it is more than `size`, unless the spec demands that.
    pub fn random(&self, seed: u64, size: u64, cancel: &Cancel) -> Result<Values, Refusal> {
        self.generate(Shape::random(&mut Rng::with_seed(!seed), size), seed, size, &self.scale(), cancel)
    }

    /// Makes an input in which each variable has a style of its own. Some styles draw on `constants`.
    pub fn varied(
        &self,
        variety: Variety,
        seed: u64,
        size: u64,
        constants: &Constants,
        cancel: &Cancel,
    ) -> Result<Values, Refusal> {
        let mut caps: Vec<i128> = self.scale().caps(size).collect();
        if let Variety::Packed(count) = variety {
            caps[0] = count.into();
        }
        let shape = Shape::varied(&mut Rng::with_seed(!seed), variety);
        self.attempt_within(caps, shape, seed, size, constants, cancel)
    }

    /// Makes an input of `shape`, as near to `size` as the constraints turn out to allow.
    pub fn generate(
        &self,
        shape: Shape,
        seed: u64,
        size: u64,
        scale: &Scale,
        cancel: &Cancel,
    ) -> Result<Values, Refusal> {
        self.attempt_within(scale.caps(size).collect(), shape, seed, size, Constants::NONE, cancel)
    }

    /// `caps` has the most that each variable may be. After a failure, the shape and the caps give way.
    fn attempt_within(
        &self,
        mut caps: Vec<i128>,
        mut shape: Shape,
        seed: u64,
        size: u64,
        constants: &Constants,
        cancel: &Cancel,
    ) -> Result<Values, Refusal> {
        let refusal = |message: String| Refusal { is_too_large: false, message };
        let mut random = Rng::with_seed(seed);
        let mut wasted = 0;
        let mut reason = String::new();
        for attempt in 0..MOST_ATTEMPTS {
            let mut generator = Generator::new(self, shape, size, &caps, constants, attempt, random.fork());
            let outcome = self
                .walk_until(&mut generator, cancel)
                .and_then(|()| self.check_until(&generator.values, cancel).map_err(|(_, stop)| stop));
            reason = match outcome.map_err(|stop| if cancel.is_set() { Stop::Cancelled } else { stop }) {
                Ok(()) => return Ok(generator.values),
                Err(Stop::Cancelled) => return Err(refusal(Cancelled.to_string())),
                Err(Stop::TooLarge) => {
                    return Err(Refusal { is_too_large: true, ..refusal(TOO_LARGE.into()) });
                }
                Err(Stop::Wrong(message)) => message,
                Err(Stop::Exhausted) => {
                    format!("no value was found for `{}`", self.vars[generator.latest].name)
                }
            };
            let columns = &generator.values.0;
            let spent: usize =
                columns.iter().map(|column| column.numbers.len() + column.letters.len() / 4).sum();
            wasted += spent + generator.tried / 4;
            if wasted > MOST_WASTED {
                break;
            }
            match generator.lower_cap {
                Some((var, cap)) if attempt > 0 || spent > LATE_FAILURE => caps[var] = cap.min(caps[var]),
                _ if attempt >= 3 && spent > LATE_FAILURE => {
                    for var in (0..caps.len()).filter(|&var| self.vars[var].is_size) {
                        caps[var] = columns[var].numbers.iter().max().map_or(caps[var], |most| most / 2);
                    }
                }
                _ => {}
            }
            if attempt >= 2 {
                shape.singles = Pattern::Random;
                shape.variety = shape.variety.filter(|_| attempt < MOST_ATTEMPTS / 4);
                shape.aim = shape.aim.filter(|_| attempt < MOST_ATTEMPTS / 4);
            }
            if attempt >= 2 && shape.sizes == Sizes::Random {
                shape = Shape {
                    sizes: Sizes::Random,
                    variety: shape.variety,
                    is_small: shape.is_small && attempt < MOST_ATTEMPTS / 2,
                    ..Shape::default()
                };
            }
        }
        Err(refusal(format!(
            "the judge could not make an input that meets all of input.spec; in its last attempt, {reason}"
        )))
    }
}
