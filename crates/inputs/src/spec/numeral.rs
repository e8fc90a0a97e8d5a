//! An integer that may pass 10^36 is held as text: its digits, with no sign and no leading zero.

use std::cmp::Ordering;

use super::history::History;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digits(pub Vec<u8>);

impl Ord for Digits {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.0.len(), &self.0).cmp(&(other.0.len(), &other.0))
    }
}

impl PartialOrd for Digits {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Digits {
    pub fn of(number: u128) -> Self {
        Self(number.to_string().into_bytes())
    }

    /// Returns `self * factor + addend`, unless that is negative. Both have to be within 10^36 of zero.
    pub fn scaled(&self, factor: i128, addend: i128) -> Option<Self> {
        let mut carry = addend;
        let mut old = self.0.iter().rev();
        let mut new = Vec::with_capacity(self.0.len());
        while old.len() > 0 || carry > 0 {
            carry += old.next().map_or(0, |digit| i128::from(digit - b'0') * factor);
            new.push(b'0' + carry.rem_euclid(10) as u8);
            carry = carry.div_euclid(10);
        }
        while new.len() > 1 && new.pop_if(|digit| *digit == b'0').is_some() {}
        new.reverse();
        (carry == 0).then_some(Self(new))
    }
}

/// These are the bounds of a long integer.
#[derive(Clone, Debug, PartialEq)]
pub struct Numeral {
    pub least: Digits,
    pub most: Digits,
    /// The integer is at least each of these earlier ones, plus the gap that goes with it.
    pub above: Vec<(usize, i128)>,
    /// The integer is at most each of these earlier ones, less the gap.
    pub below: Vec<(usize, i128)>,
}

impl Numeral {
    /// Returns the least and the greatest value after those in `history`, if there is any value.
    pub fn range(&self, history: &History) -> Option<(Digits, Digits)> {
        let shifted = |var: usize, gap: i128| Digits(history.latest_text(var).to_vec()).scaled(1, gap);
        let least = (self.above.iter())
            .try_fold(self.least.clone(), |least, &(var, gap)| Some(least.max(shifted(var, gap)?)))?;
        let most = (self.below.iter())
            .try_fold(self.most.clone(), |most, &(var, gap)| Some(most.min(shifted(var, -gap)?)))?;
        (least <= most).then_some((least, most))
    }

    pub fn accepts(&self, text: &[u8], history: &History) -> bool {
        !matches!(text, [b'0', _, ..])
            && self
                .range(history)
                .is_some_and(|(least, most)| (least..=most).contains(&Digits(text.to_vec())))
    }
}
