//! Raises the exponents that copying has lowered, as it turns 2·10⁵ into `2⋅105`.

use super::formula::Expr;

#[derive(Default)]
pub struct Repairs {
    /// Whether the text has lost its exponents. If it has not, `105` is what it seems.
    pub is_flattened: bool,
    pub notes: Vec<String>,
    /// Whether some number could be read both ways, and was left as it is.
    pub is_doubtful: bool,
}

impl Repairs {
    pub fn apply(&mut self, formula: &Expr) -> Option<Expr> {
        match formula {
            Expr::Number(digits) => Some(self.number(digits, false)),
            Expr::Binary('^', base, exponent) => Some(match &**exponent {
                Expr::Binary('^', ten, zeros) if ten.as_integer() == Some(10) => {
                    let exponent = 10u32.checked_pow(zeros.as_integer()?.try_into().ok()?)?;
                    base.clone().with('^', Expr::number(exponent))
                }
                _ => formula.clone(),
            }),
            // Only a power of two is written with a `- 1` after it, or after a `<`.
            Expr::Binary('-', left, one)
                if one.as_integer() == Some(1) && matches!(**left, Expr::Number(_)) =>
            {
                Some(self.number(&left.to_string(), true).with('-', Expr::number(1)))
            }
            Expr::Chain(sides, relations) if relations.last() == Some(&'<') => {
                let (last, others) = sides.split_last()?;
                let mut sides: Vec<Vec<Expr>> = others
                    .iter()
                    .map(|side| side.iter().map(|value| self.apply(value)).collect())
                    .collect::<Option<_>>()?;
                sides.push(match &last[..] {
                    [Expr::Number(digits)] => vec![self.number(digits, true)],
                    _ => last.iter().map(|value| self.apply(value)).collect::<Option<_>>()?,
                });
                Some(Expr::Chain(sides, relations.clone()))
            }
            _ => formula.map(&mut |part| self.apply(part)),
        }
    }

    fn number(&mut self, digits: &str, may_be_binary: bool) -> Expr {
        let exponent =
            |base: &str| digits.strip_prefix(base).filter(|rest| !rest.starts_with('0'))?.parse::<u32>().ok();
        let power = match (exponent("10"), exponent("2")) {
            (Some(exponent @ (2..=18 | 100 | 1000 | 10_000 | 100_000 | 200_000)), _) => Some((10, exponent)),
            (_, Some(exponent @ (30..=32 | 60..=63))) => Some((2, exponent)),
            (_, Some(exponent @ 10..=64)) if may_be_binary && exponent != 56 => Some((2, exponent)),
            _ => None,
        };
        match power {
            Some((base, exponent)) if self.is_flattened => {
                self.notes.push(format!("{digits} as {base}^{exponent}"));
                Expr::number(base).with('^', Expr::number(exponent))
            }
            // input.spec refuses these numbers as they stand, for the same doubt.
            Some((10, 3..=18) | (2, 31 | 32 | 63)) => digits.parse::<u64>().map_or_else(
                |_| Expr::number(digits),
                |value| Expr::number(value - 1).with('+', Expr::number(1)),
            ),
            _ => {
                let could_be_binary = exponent("2").is_some_and(|exponent| (10..=29).contains(&exponent));
                self.is_doubtful |= self.is_flattened && could_be_binary;
                Expr::number(digits)
            }
        }
    }
}
