//! Arithmetic on the values read so far. Whatever overflows or divides by zero has no value.

use super::primes;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i128),
    /// A number's value, or a text's length.
    Var(usize),
    Abs(Box<Expr>),
    /// The value is 1 for a prime and 0 otherwise. There is none from 2^64 on.
    IsPrime(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Rounds down, and takes only a positive divisor. So does `Rem`.
    Div,
    Rem,
    Pow,
    Min,
    Max,
    Gcd,
    /// The least total length of `a` distinct texts that have at least `b` letters, from an alphabet of this size.
    /// With a size of 1, it is also the least sum of `a` distinct numbers from `b` on.
    DistinctSum(u8),
}

/// The least and the greatest value, both included.
pub type Range = (i128, i128);

impl Op {
    fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div => (b > 0).then(|| a.div_euclid(b)),
            Self::Rem => (b > 0).then(|| a.rem_euclid(b)),
            Self::Pow => a.checked_pow(b.try_into().ok()?),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => primes::gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok(),
            Self::DistinctSum(1) => a.checked_mul(b)?.checked_add(a.checked_mul(a.checked_sub(1)?)? / 2),
            Self::DistinctSum(letters) => {
                (b >= 0).then(|| least_total_length(a, b, |length| text_count(letters.into(), length)))
            }
        }
    }
}

/// How many texts have this length, or `i128::MAX` if it is more.
pub fn text_count(letters: usize, length: i128) -> i128 {
    (letters as i128).saturating_pow(length.clamp(0, 200) as u32)
}

/// The total length of the `count` shortest texts from `length` on, given how many are `available` at each length.
pub fn least_total_length(mut count: i128, mut length: i128, available: impl Fn(i128) -> i128) -> i128 {
    let mut total: i128 = 0;
    while count > 0 {
        let taken = count.min(available(length));
        total = total.saturating_add(taken.saturating_mul(length));
        count -= taken;
        length = length.saturating_add(1);
    }
    total
}

impl Expr {
    /// `self op other`, worked out where both are numbers.
    pub fn with(&self, op: Op, other: &Self) -> Self {
        let folded = self.number().zip(other.number()).and_then(|(a, b)| op.apply(a, b));
        match (folded, op, other) {
            (Some(number), ..) => Self::Number(number),
            (_, Op::Add | Op::Sub, Self::Number(0)) | (_, Op::Mul | Op::Div, Self::Number(1)) => self.clone(),
            _ => Self::Binary(op, self.clone().into(), other.clone().into()),
        }
    }

    pub fn plus(&self, number: i128) -> Self {
        self.with(Op::Add, &Self::Number(number))
    }

    pub fn negated(&self) -> Self {
        Self::Number(0).with(Op::Sub, self)
    }

    pub fn number(&self) -> Option<i128> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    #[inline]
    pub fn value(&self, current: &[i128]) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Var(var) => Some(current[*var]),
            _ => self.compound_value(current),
        }
    }

    fn compound_value(&self, current: &[i128]) -> Option<i128> {
        match self {
            Self::Abs(inner) => inner.value(current)?.checked_abs(),
            Self::IsPrime(inner) => {
                Some(primes::is_prime(inner.value(current)?.max(0).try_into().ok()?).into())
            }
            Self::Binary(op, a, b) => op.apply(a.value(current)?, b.value(current)?),
            _ => self.value(current),
        }
    }

    /// A range that holds every value, given one for each variable.
    pub fn range(&self, of: &impl Fn(usize) -> Range) -> Option<Range> {
        match self {
            Self::Number(number) => Some((*number, *number)),
            Self::Var(var) => Some(of(*var)),
            Self::Abs(inner) => {
                let (least, most) = inner.range(of)?;
                let one = least.checked_abs()?;
                let other = most.checked_abs()?;
                Some((if least <= 0 && 0 <= most { 0 } else { one.min(other) }, one.max(other)))
            }
            Self::IsPrime(_) => Some((0, 1)),
            Self::Binary(Op::Gcd, a, b) => {
                let most = |side: &Self| Some(Self::Abs(side.clone().into()).range(of)?.1);
                Some((0, most(a)?.max(most(b)?)))
            }
            Self::Binary(Op::Rem, _, divisor) => Some((0, divisor.range(of)?.1)),
            Self::Binary(op, a, b) => {
                let a = a.range(of)?;
                let b = b.range(of)?;
                // The powers of a negative number change sign, so their extremes need not lie at the corners.
                if *op == Op::Pow && a.0 < 0 && b.0 < b.1 {
                    let most = op.apply(a.0.checked_abs()?.max(a.1), b.1)?;
                    return Some((-most, most));
                }
                // A power also turns at zero.
                let firsts = [a.0, a.1, if *op == Op::Pow { 0.max(a.0).min(a.1) } else { a.0 }];
                let mut corners = firsts.into_iter().flat_map(|a| [op.apply(a, b.0), op.apply(a, b.1)]);
                corners.try_fold((i128::MAX, i128::MIN), |(least, most), one| {
                    Some((least.min(one?), most.max(one?)))
                })
            }
        }
    }

    /// With repeats.
    pub fn vars(&self) -> Vec<usize> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Var(var) => vec![*var],
            Self::Abs(inner) | Self::IsPrime(inner) => inner.vars(),
            Self::Binary(_, a, b) => [a.vars(), b.vars()].concat(),
        }
    }

    /// The variable that is read last.
    pub fn last_var(&self) -> Option<usize> {
        self.vars().into_iter().max()
    }

    pub fn mentions(&self, var: usize) -> bool {
        self.vars().contains(&var)
    }

    pub fn replacing(&self, var: usize, by: &Self) -> Self {
        match self {
            Self::Var(own) if *own == var => by.clone(),
            Self::Abs(inner) => Self::Abs(inner.replacing(var, by).into()),
            Self::IsPrime(inner) => Self::IsPrime(inner.replacing(var, by).into()),
            Self::Binary(op, a, b) => a.replacing(var, by).with(*op, &b.replacing(var, by)),
            _ => self.clone(),
        }
    }

    pub fn node_count(&self) -> usize {
        match self {
            Self::Abs(inner) | Self::IsPrime(inner) => 1 + inner.node_count(),
            Self::Binary(_, a, b) => 1 + a.node_count() + b.node_count(),
            _ => 1,
        }
    }
}
