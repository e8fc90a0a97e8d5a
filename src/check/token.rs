//! When two tokens that are not the same bytes still match.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// Relative to the expected value.
    pub relative: f64,
}

/// Whose idea of a number holds under a tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    /// Two plain integers have to be the same number.
    #[default]
    Own,
    /// The tolerance covers integers too.
    Kattis,
}

impl Tolerance {
    pub fn admits(&self, expected: &[u8], output: &[u8], dialect: Dialect) -> bool {
        if dialect == Dialect::Own
            && let Some(expected) = integer(expected)
            && let Some(output) = integer(output)
        {
            return expected == output;
        }
        let (Some(expected), Some(output)) = (number(expected), number(output)) else { return false };
        let allowed = self.absolute.max(self.relative * expected.abs());
        // Rounding to binary must not push a difference of exactly the tolerance over it.
        let rounding = match dialect {
            Dialect::Own => (expected.abs() * f64::EPSILON + allowed * 1e-15).min(allowed / 1024.0),
            Dialect::Kattis => 0.0,
        };
        (expected - output).abs() <= allowed + rounding
    }
}

/// Whether it is negative, and its digits without leading zeros.
fn integer(token: &[u8]) -> Option<(bool, &[u8])> {
    let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+")).unwrap_or(token);
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    Some((token[0] == b'-' && !digits.is_empty(), digits))
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}
