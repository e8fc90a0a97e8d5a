//! Inputs that differ a little from a legal one. They keep most of what made that legal, or of interest.

use fastrand::Rng;

use super::constants::Constants;
use super::generate::on_any_scale;
use super::model::{Kind, Spec};
use super::walk::{Column, Replay, State, Stop, Values, Visitor};

const MOST_ATTEMPTS: usize = 30;
const MOST_CHANGES: usize = 3;
/// A size grows by at most this much in one change.
const MOST_GROWTH: i128 = 3;

impl Spec {
    /// Returns a legal input with a few of the values of `parent` changed, if one is found.
    pub fn mutant(&self, parent: &Values, seed: u64, constants: &Constants) -> Option<Values> {
        let mut random = Rng::with_seed(seed);
        (0..MOST_ATTEMPTS).find_map(|_| {
            if random.u8(..6) == 0 {
                let drops: Vec<_> = self.drops(parent).take(200).collect();
                return self.edited(parent, random.choice(&drops)?);
            }
            let mut changed = parent.clone();
            for _ in 0..random.usize(1..=MOST_CHANGES) {
                self.change(&mut changed, constants, &mut random);
            }
            let mut fitter = Fitter {
                spec: self,
                old: Replay::new(&changed),
                new: Values::empty(self),
                random: random.fork(),
            };
            self.walk(&mut fitter).ok()?;
            Some(fitter.new).filter(|new| new != parent && self.check(new).is_ok())
        })
    }

    /// Changes one value, whether or not the input stays legal.
    fn change(&self, values: &mut Values, constants: &Constants, random: &mut Rng) -> Option<()> {
        let filled: Vec<usize> =
            (0..self.vars.len()).filter(|&var| !values.0[var].numbers.is_empty()).collect();
        let others: Vec<i128> =
            filled.iter().filter_map(|&var| random.choice(&values.0[var].numbers).copied()).collect();
        let var = random.choice(filled)?;
        let own = &self.vars[var];
        let Column { numbers, letters } = &mut values.0[var];
        let index = random.usize(..numbers.len());
        let other = random.usize(..numbers.len());
        if let Kind::Text(alphabet) = &own.kind {
            let start = random.choice(0..letters.len())?;
            let end = letters.len().min(start + 1 + on_any_scale(letters.len() as i128 / 2, random) as usize);
            match random.u8(..4) {
                0 => letters[start..end].reverse(),
                1 => letters[start..end].fill(*random.choice(alphabet)?),
                2 => numbers[index] += random.i128(1..=MOST_GROWTH),
                _ => letters[start] = *random.choice(alphabet)?,
            }
            return Some(());
        }
        let (least, most) = own.range;
        match random.u8(..8) {
            _ if own.is_size => numbers[index] += random.i128(-1..=MOST_GROWTH),
            0 => numbers.swap(index, other),
            1 => numbers[index] = numbers[other],
            2 => numbers[index] = if random.bool() { least } else { most },
            3 => numbers[index] = 0.clamp(least, most) + on_any_scale(most.max(0), random),
            4 | 5 => numbers[index] = constants.draw(&others, own.range, random)?,
            _ => numbers[index] += random.i128(-2..=2),
        }
        Some(())
    }
}

/// The fitter brings changed values within their bounds, and repeats old ones where a block or a text has grown.
struct Fitter<'a> {
    spec: &'a Spec,
    old: Replay<'a>,
    new: Values,
    random: Rng,
}

impl Visitor for Fitter<'_> {
    fn value(&mut self, var: usize, state: &mut State) -> Result<i128, Stop> {
        let own = &self.spec.vars[var];
        let Column { numbers, letters } = &self.old.values.0[var];
        let (used, used_letters) = &mut self.old.used[var];
        let (least, most) = own.bounds(&state.current, false);
        let wanted = numbers.get(*used).or_else(|| self.random.choice(numbers)).copied().unwrap_or(least);
        let value = wanted.min(most).max(least);
        *used += 1;
        if let Kind::Text(alphabet) = &own.kind {
            if !state.has_room_for(value) {
                return Err(Stop::TooLarge);
            }
            for _ in 0..value {
                let letter = letters.get(*used_letters).or_else(|| self.random.choice(alphabet));
                self.new.0[var].letters.extend(letter);
                *used_letters += 1;
            }
        }
        self.new.0[var].numbers.push(value);
        Ok(value)
    }
}
