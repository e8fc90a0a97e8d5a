//! Decides when two tokens that are not the same bytes still match.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// This bound is a share of the expected value.
    pub relative: f64,
}

/// Says whose idea of a number holds under a tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    /// Two plain integers have to be the same number.
    #[default]
    Own,
    /// The tolerance covers integers too.
    Kattis,
    /// The tolerance covers integers too, and a number may be in hex, as for C's `scanf`.
    KattisLegacy,
}

impl Tolerance {
    pub fn admits(&self, expected: &[u8], output: &[u8], dialect: Dialect) -> bool {
        let numbers = short_decimal(expected).zip(short_decimal(output));
        if numbers.is_none()
            && dialect == Dialect::Own
            && let Some(expected) = integer(expected)
            && let Some(output) = integer(output)
        {
            return expected == output;
        }
        let number =
            |token| number(token).or_else(|| hex_number(token).filter(|_| dialect == Dialect::KattisLegacy));
        let Some((expected, output)) = numbers.or_else(|| number(expected).zip(number(output))) else {
            return false;
        };
        let allowed = self.absolute.max(self.relative * expected.abs());
        // Rounding to binary must not push a difference of exactly the tolerance over it.
        let rounding = match dialect {
            Dialect::Own => (expected.abs() * f64::EPSILON + allowed * 1e-15).min(allowed / 1024.0),
            Dialect::Kattis | Dialect::KattisLegacy => 0.0,
        };
        (expected - output).abs() <= allowed + rounding
    }
}

/// If `token` is an integer, returns whether it is negative, and its digits without leading zeros.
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

/// Parses a number in C's hex notation, in which `0x1.8p3` is 12.
fn hex_number(token: &[u8]) -> Option<f64> {
    let text = str::from_utf8(token).ok()?.to_ascii_lowercase();
    let rest = text.strip_prefix(['-', '+']).unwrap_or(&text).strip_prefix("0x")?;
    let (digits, exponent) = rest.split_once('p').unwrap_or((rest, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut digits = whole.chars().chain(fraction.chars()).peekable();
    digits.peek()?;
    let value = digits.try_fold(0.0, |value, digit| Some(16.0 * value + f64::from(digit.to_digit(16)?)))?;
    // In two steps, since the whole power may be out of range where the product is not.
    let power = f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64;
    let half = (power / 2.0).floor();
    let rest = (power / 2.0).ceil();
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    Some(sign * value * half.exp2() * rest.exp2()).filter(|value| value.is_finite())
}

/// Parses a short decimal, as most numbers in an output are, at half the cost of the general parser. Up to 15 digits
/// and their power of ten are exact as floats, so one division rounds just as that parser does.
fn short_decimal(token: &[u8]) -> Option<f64> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let (sign, digits) = token.strip_prefix(b"-").map_or((1.0, token), |digits| (-1.0, digits));
    if !(2..=16).contains(&digits.len()) {
        return None;
    }
    let (whole, point) = leading_digits(0, digits);
    let fraction = digits[point..].strip_prefix(b".")?;
    // Eight digits at a time: pairs, then fours, then all.
    let (value, rest) = match fraction.split_first_chunk() {
        Some((eight, rest)) if eight.iter().fold(true, |all, digit: &u8| all & digit.is_ascii_digit()) => {
            let digits = u64::from_le_bytes(*eight) & 0x0f0f_0f0f_0f0f_0f0f;
            let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
            (whole * 100_000_000 + ((fours & 0xffff) * 10_000 + (fours >> 32)) as i64, rest)
        }
        _ => (whole, fraction),
    };
    let (value, count) = leading_digits(value, rest);
    (count == rest.len()).then(|| sign * value as f64 / POWERS[fraction.len()])
}

/// Returns `value` with the digits at the start of `text` appended, and the number of those digits.
fn leading_digits(value: i64, text: &[u8]) -> (i64, usize) {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((value, 0), |(value, count), digit| (value * 10 + i64::from(digit - b'0'), count + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_is_a_number_in_the_legacy_format_alone() {
        for (token, value) in [("0x1.8p3", Some(12.0)), ("-0XFF", Some(-255.0)), ("0x.4P-1", Some(0.125))] {
            assert_eq!(hex_number(token.as_bytes()), value);
        }
        assert!(
            ["0x", "0x.", "0x1p", "0xg", "1.8p3", "0x1p99999"]
                .iter()
                .all(|one| hex_number(one.as_bytes()).is_none())
        );
        let dialects = [Dialect::Own, Dialect::Kattis, Dialect::KattisLegacy];
        assert_eq!(
            dialects.map(|one| Tolerance::default().admits(b"12.0", b"0xC", one)),
            [false, false, true]
        );
    }

    #[test]
    fn the_short_cut_agrees_with_the_general_parser() {
        let mut taken = 0;
        for token in judge_base::fuzz::mutants(
            &["3.14159265358979", "-0.000271828", "98765432.1", "1.e5", "-."],
            50_000,
        ) {
            if let Some(value) = short_decimal(&token) {
                assert_eq!(Ok(value), str::from_utf8(&token).unwrap().parse());
                taken += 1;
            }
        }
        assert!(taken > 1000, "{taken}");
    }
}
