//! In a varied input each variable has a style of its own, so that one can be huge while another is tiny.

use fastrand::Rng;

use super::{Generator, patterns};
use crate::spec::expr::Range;
use crate::spec::shape::Pattern;
use crate::spec::walk::State;

/// The reach of a narrow window is at most two to this power.
const NARROW_BITS: u32 = 5;
const WIDEST_COMMON: i128 = 9;

const PATTERNS: [Pattern; 8] = [
    Pattern::Few,
    Pattern::Equal,
    Pattern::Sorted,
    Pattern::Reversed,
    Pattern::Distinct,
    Pattern::Alternating,
    Pattern::LastDiffers,
    Pattern::Cycle,
];

#[derive(Clone, Copy)]
pub struct Style {
    window: Window,
    pub pattern: Pattern,
    /// This settles what the style leaves to the range or the alphabet.
    seed: u64,
}

/// A window is the part of its range that a variable's values come from.
#[derive(Clone, Copy, PartialEq)]
enum Window {
    Whole,
    /// The values are at most this far from zero, or from the bound that is nearest to it.
    Small(i128),
    /// The values are at most this far from the greatest, or now and then the least.
    AtEnd(i128),
    /// The values have one order of magnitude.
    OwnScale,
    /// Each value has its own order of magnitude, and is often round.
    AnyScale,
    /// The values are at or beside the constants, earlier values and the bounds.
    Marked,
}

/// Draws a number up to `most`, of which each number of digits is equally likely.
pub fn on_any_scale(most: i128, random: &mut Rng) -> i128 {
    let bits = random.u32(..=128 - most.max(0).leading_zeros());
    patterns::between(
        random,
        ((1 << bits >> 1).min(most), ((1u128 << bits) - 1).min(most.max(0) as u128) as i128),
    )
}

/// Draws the styles of one input or sub-test. Mostly they are alike, since values meet only in a common window.
pub fn draw(count: usize, random: &mut Rng) -> Vec<Style> {
    let window = |random: &mut Rng| {
        let reach = 1 + on_any_scale((1 << NARROW_BITS) - 1, random);
        match random.u8(..12) {
            0..4 => Window::Small(reach),
            4 => Window::AtEnd(reach - 1),
            5 | 6 => Window::OwnScale,
            7 => Window::AnyScale,
            8 | 9 => Window::Marked,
            _ => Window::Whole,
        }
    };
    let common = match random.u8(..5) {
        0 | 1 => Some(Window::Small(random.i128(1..=WIDEST_COMMON))),
        2 => Some(window(random)),
        _ => None,
    };
    let style = |_| Style {
        window: common.unwrap_or_else(|| window(random)),
        pattern: PATTERNS.get(random.usize(..4 * PATTERNS.len())).copied().unwrap_or_default(),
        seed: random.u64(..),
    };
    (0..count).map(style).collect()
}

impl Style {
    /// Narrows a range to the window. `unit` is the distance of whole values, of which it keeps `room` more.
    pub fn narrow(&self, (least, most): Range, unit: i128, room: i128) -> Range {
        let middle = 0.clamp(least, most);
        let around = |middle: i128, reach: i128| {
            let reach = reach.saturating_add(room).saturating_mul(unit);
            (least.max(middle.saturating_sub(reach)), most.min(middle.saturating_add(reach)))
        };
        match self.window {
            Window::Small(reach) => around(middle, reach),
            Window::AtEnd(reach) => {
                around(if least < 0 && self.seed.is_multiple_of(3) { least } else { most }, reach)
            }
            Window::OwnScale => {
                let widest = (most - middle).max(middle - least) / unit;
                around(middle, on_any_scale(widest, &mut Rng::with_seed(self.seed)))
            }
            Window::Whole | Window::AnyScale | Window::Marked => (least, most),
        }
    }
}

impl Generator<'_> {
    /// Returns a value of `var`, if its style chooses each by itself.
    pub(super) fn styled_value(&mut self, var: usize, (least, most): Range, state: &State) -> Option<i128> {
        let random = &mut self.random;
        let middle = 0.clamp(least, most);
        let value = match self.styles.get(var)?.window {
            Window::AnyScale => {
                let distance = on_any_scale((most - middle).max(middle - least), random).max(1);
                let round = match random.u8(..8) {
                    0 => 1 << distance.ilog2(),
                    1 => 10i128.pow(distance.ilog10()),
                    2 => distance.isqrt().pow(2),
                    _ => distance,
                };
                let sign = if least < 0 && random.bool() { -1 } else { 1 };
                sign * (round + random.i128(-1..=1))
            }
            Window::Marked => {
                let others = &state.current[..=var];
                let marked = (random.u8(..4) > 0).then(|| self.constants.draw(others, (least, most), random));
                marked.flatten().unwrap_or([least, least + 1, middle, most - 1, most][random.usize(..5)])
            }
            _ => return None,
        };
        Some(value.clamp(least, most))
    }

    /// Returns a size in `range`, if the input is varied.
    pub(super) fn styled_size(&mut self, var: usize, (least, most): Range) -> Option<i128> {
        Some(match self.styles.get(var)?.window {
            Window::OwnScale | Window::AnyScale => least + on_any_scale(most - least, &mut self.random),
            Window::AtEnd(_) | Window::Marked => most,
            _ => return None,
        })
    }

    /// Returns a text of `var`, if the input is varied.
    pub(super) fn styled_text(&mut self, var: usize, length: usize) -> Option<Vec<u8>> {
        let all = &self.roles[var].letters;
        let mut style = Rng::with_seed(self.styles.get(var)?.seed);
        let mut letters = all.clone();
        match style.u8(..3) {
            0 => {}
            1 => letters = self.few_letters(var, style.usize(2..5)),
            _ => letters = style.choose_multiple(all.iter().copied(), 2 + length % 2),
        }
        let usual = style.choice(&letters).copied()?;
        let rarity = 1 + on_any_scale(length as i128, &mut style) as usize;
        let kind = style.u8(..8);
        let random = &mut self.random;
        let words: Vec<&Vec<u8>> = self
            .constants
            .words
            .iter()
            .filter(|word| kind == 0 && word.iter().all(|one| all.contains(one)))
            .collect();
        let mut text = Vec::new();
        while text.len() < length {
            let letter = letters[random.usize(..letters.len())];
            match (kind, random.choice(&words)) {
                (_, Some(word)) if random.u8(..5) > 0 => text.extend(*word),
                (1, _) => text.extend(std::iter::repeat_n(letter, random.usize(1..=rarity))),
                (2 | 3, _) if random.usize(..=rarity) > 0 => text.push(usual),
                (4, _) if text.len() >= rarity => text.push(text[text.len() - rarity]),
                (5, _) if 2 * text.len() >= length => text.push(text[length - 1 - text.len()]),
                _ => text.push(letter),
            }
        }
        text.truncate(length);
        Some(text)
    }
}
