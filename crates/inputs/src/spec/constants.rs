//! The numbers and words that a solver or its statement names. Mistakes gather at them.

use fastrand::Rng;

use super::expr::Range;
use super::model::LARGEST;

/// A text gives at most this many numbers, and as many words.
const MOST_PER_TEXT: usize = 40;
const LONGEST_WORD: usize = 16;
const TRIES: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Constants {
    pub numbers: Vec<i128>,
    pub(super) words: Vec<Vec<u8>>,
}

impl Constants {
    pub(super) const NONE: &Self = &Self { numbers: Vec::new(), words: Vec::new() };

    /// Adds what stands in `text`: numbers such as `1'000`, `1e9+7`, `1 << 30` and `10^{5}`, and short quotes.
    pub fn add(&mut self, text: &str) {
        let mut numbers = Vec::new();
        let mut rest = text;
        while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
            let is_in_name = rest[..start].ends_with(|c: char| c.is_ascii_alphabetic() || c == '_');
            let value;
            (value, rest) = number(&rest[start..]);
            numbers
                .extend(value.filter(|value| {
                    !is_in_name && (2..=LARGEST).contains(value) && !numbers.contains(value)
                }));
        }
        self.numbers.extend(numbers.into_iter().take(MOST_PER_TEXT));
        let quotes = text
            .lines()
            .flat_map(|line| ['"', '\'', '`'].map(|mark| line.split(mark).skip(1).step_by(2)))
            .flatten();
        let words = quotes.filter(|word| (1..=LONGEST_WORD).contains(&word.len()));
        self.words.extend(words.take(MOST_PER_TEXT).map(|word| word.as_bytes().to_vec()));
    }

    /// Draws a value in `range` at or beside a constant, one of `others`, or the sum or product of two.
    pub(super) fn draw(&self, others: &[i128], (least, most): Range, random: &mut Rng) -> Option<i128> {
        let one = |random: &mut Rng| {
            let is_own = others.is_empty() || random.u8(..3) > 0;
            random.choice(if is_own && !self.numbers.is_empty() { &self.numbers } else { others }).copied()
        };
        (0..TRIES).find_map(|_| {
            let first = one(random)?;
            let base = match random.u8(..10) {
                0 => first.checked_add(one(random)?)?,
                1 => first.checked_sub(one(random)?)?,
                2 => first.checked_mul(one(random)?)?,
                3 => first.checked_mul(random.i128(2..6))?,
                4 if least < 0 => -first,
                _ => first,
            };
            base.checked_add([0, 0, -1, 1][random.usize(..4)]).filter(|value| (least..=most).contains(value))
        })
    }
}

/// Reads the number at the start of `text`, and returns it with the rest.
fn number(text: &str) -> (Option<i128>, &str) {
    let (base, rest) = digits(text);
    let after = rest.trim_start_matches(['L', 'l', 'U', 'u', ' ']);
    let raised = ["e", "E", "<<", "**", "^"].into_iter().find_map(|sign| {
        let exponent = after.strip_prefix(sign)?.trim_start_matches([' ', '{']);
        let (exponent, rest) = digits(exponent);
        let exponent = u32::try_from(exponent?).ok()?;
        let value = match sign {
            "<<" => 2i128.checked_pow(exponent).and_then(|power| power.checked_mul(base?)),
            "e" | "E" => 10i128.checked_pow(exponent).and_then(|power| power.checked_mul(base?)),
            _ => base?.checked_pow(exponent),
        };
        Some((value, rest))
    });
    let Some((power, rest)) = raised else { return (base, rest) };
    match rest.trim_start_matches([' ', '}']).strip_prefix('+').map(|added| digits(added.trim_start())) {
        Some((Some(added), rest)) => (power.and_then(|power| power.checked_add(added)), rest),
        _ => (power, rest),
    }
}

fn digits(text: &str) -> (Option<i128>, &str) {
    let end = text.find(|c: char| !c.is_ascii_digit() && !"_'".contains(c)).unwrap_or(text.len());
    (text[..end].replace(['_', '\''], "").parse().ok(), &text[end..])
}

#[test]
fn numbers_are_read_as_programs_and_statements_write_them() {
    let mut constants = Constants::default();
    constants.add("int x2 = 1'000, m = 1e9 + 7; 1LL << 40; 10**5; $2^{10}$; s == \"ab\"; 9e99");
    assert_eq!(constants.numbers, [1000, 1_000_000_007, 1 << 40, 100_000, 1024]);
    assert_eq!(constants.words, [b"ab"]);
}
