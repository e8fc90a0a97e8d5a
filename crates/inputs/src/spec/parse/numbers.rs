//! Numbers that could be read in two ways: powers that a copy has flattened, decimal points, and fractions.

use super::names::Scaled;
use super::term::{Form, Term};
use crate::spec::expr::Op;
use crate::spec::model::{Kind, Mistake, Relation, Spec};

/// A name that only its bounds make a real number has this many decimals, or as many as they have.
const USUAL_DECIMALS: u32 = 6;
pub const MOST_DECIMALS: u32 = 18;

/// The power that a copy from a page may have turned into `number`, as it turns 10⁵ into 105.
pub fn flattened_power(number: i128) -> Option<String> {
    match number {
        103..=109 => Some(format!("10^{}", number - 100)),
        1010..=1018 => Some(format!("10^{}", number - 1000)),
        231 | 232 | 263 => Some(format!("2^{}", number - 200)),
        _ => None,
    }
}

/// Refuses a comparison with a number that may be a flattened power. `104+1` is the way to mean 105.
pub fn refuse_flattened(left: &Term, relation: Relation, right: &Term) -> Result<(), Mistake> {
    // These are round enough to be meant, except as the end of `x < 2^30`.
    if let (Relation::Less, &Form::Number(flat @ (220 | 230 | 260 | 264), 0)) = (relation, &right.form) {
        return Err(ambiguous(right, flat, &format!("2^{}", flat - 200)));
    }
    [left, right].into_iter().try_for_each(refuse_flattened_in)
}

fn refuse_flattened_in(term: &Term) -> Result<(), Mistake> {
    match &term.form {
        &Form::Number(flat, 0) => {
            flattened_power(flat).map_or(Ok(()), |power| Err(ambiguous(term, flat, &power)))
        }
        Form::Binary(op, a, b) => match (op, literal(a), literal(b)) {
            (Op::Add, Some((number, 0)), Some((1, 0)))
                if flattened_power(number.saturating_add(1).abs()).is_some() =>
            {
                Ok(())
            }
            (Op::Sub, Some((10, 0)), Some((power @ 2..=18, 0))) => Err(term.at.mistake(format!(
                "this may be a copy of 10^-{power}; write `10^-{power}`, or `{}` if that is meant",
                10 - power
            ))),
            (Op::Pow, ..) => Ok(()),
            _ => refuse_flattened_in(a).and_then(|()| refuse_flattened_in(b)),
        },
        Form::Call(_, arguments) => arguments.iter().try_for_each(refuse_flattened_in),
        _ => Ok(()),
    }
}

fn ambiguous(term: &Term, flat: i128, power: &str) -> Mistake {
    let before = flat - 1;
    term.at.mistake(format!(
        "{flat} may be a copy of {power}; write `{power}`, or `{before}+1` if {flat} is meant"
    ))
}

/// The digits and the number of decimals of a bare number, with its sign.
fn literal(term: &Term) -> Option<(i128, u32)> {
    match &term.form {
        &Form::Number(digits, decimals) => Some((digits, decimals)),
        Form::Binary(Op::Sub, zero, number) if matches!(zero.form, Form::Number(0, 0)) => {
            literal(number).map(|(digits, decimals)| (-digits, decimals))
        }
        _ => None,
    }
}

/// The name in `x` or `|x|`.
fn bare_name(term: &Term) -> Option<&Term> {
    match term.arguments_of("|").or(term.arguments_of("abs")) {
        Some([inner]) => bare_name(inner),
        _ => term.name().map(|_| term),
    }
}

impl Spec {
    /// Refuses `100.000`, which is a hundred thousand in much of the world, unless it bounds a declared real number.
    pub(super) fn refuse_point_for_thousands(&self, sides: [&Term; 2]) -> Result<(), Mistake> {
        let parts = || sides.iter().flat_map(|side| side.parts());
        for name in parts().filter(|part| part.name().is_some()) {
            if self
                .all_named(name)
                .unwrap_or_default()
                .iter()
                .any(|&var| matches!(self.vars[var].kind, Kind::Real(_)))
            {
                return Ok(());
            }
        }
        let is_mantissa = |number: &Term| {
            parts().any(|part| {
                matches!(&part.form, Form::Binary(Op::Mul, a, b)
                if std::ptr::eq(&**a, number) && matches!(b.form, Form::Binary(Op::Pow, ..)))
            })
        };
        for part in parts() {
            if let Form::Number(digits @ 1000..1_000_000, 3) = part.form
                && !is_mantissa(part)
            {
                return Err(part.at.mistake(format!(
                    "does this point mark thousands? Write `{digits}`, or for a real number add a line such as `decimals(x) <= 3`"
                )));
            }
        }
        Ok(())
    }

    /// Makes real numbers of `x` and `y` in `0.5 <= x <= y <= 2`. A count stays an integer, and so does a name that
    /// has no such bound itself but has bounds on another line.
    pub(super) fn imply_reals(&mut self, comparisons: &[[&Term; 2]]) -> Result<(), Mistake> {
        let pairs = || comparisons.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let named = || pairs().filter_map(|(side, other)| Some((bare_name(side)?, other)));
        // An index such as `j` is no value, and any other unknown name is refused later.
        let named = || named().filter(|(name, _)| self.all_named(name).is_ok());
        let mut decimals = vec![0; self.vars.len()];
        for (name, bound) in
            named().filter(|(_, bound)| bound.is_constant() && !matches!(bound.form, Form::Quoted(_)))
        {
            let Some(Scaled(value, scale @ 1..)) = self.resolve(bound, 0)? else { continue };
            if literal(bound).is_some()
                || value.value(&[]).is_some_and(|value| value % 10i128.pow(scale) != 0)
            {
                for var in self.all_named(name)? {
                    decimals[var] = scale.clamp(USUAL_DECIMALS, MOST_DECIMALS).max(decimals[var]);
                }
            }
        }
        let mut links = Vec::new();
        for (name, other) in named().filter(|(_, other)| self.all_named(other).is_ok()) {
            let is_bounded_elsewhere = named().any(|(same, bound)| {
                same.name() == name.name() && same.at.line != name.at.line && bound.is_constant()
            });
            if !is_bounded_elsewhere {
                links.push((self.all_named(name)?, self.all_named(other)?[0]));
            }
        }
        let may_be_real =
            |spec: &Self, var: usize| spec.vars[var].kind == Kind::Integer && !spec.is_count(var);
        while let Some((vars, source)) = links.iter().find(|(vars, source)| {
            decimals[*source] > decimals[vars[0]] && may_be_real(self, *source) && may_be_real(self, vars[0])
        }) {
            vars.iter().for_each(|&var| decimals[var] = decimals[*source]);
        }
        for (var, decimals) in decimals.into_iter().enumerate() {
            if decimals > 0 && may_be_real(self, var) {
                self.vars[var].kind = Kind::Real(decimals);
            }
        }
        Ok(())
    }

    /// Refuses a division in `term` that would be rounded down against what is written: any among real numbers, and
    /// a `\frac`. Where `term` itself `may_round`, as in `k <= \frac{n}{2}`, rounding changes nothing.
    pub(super) fn refuse_rounding(
        &self,
        term: &Term,
        subject: usize,
        has_reals: bool,
        may_round: bool,
    ) -> Result<(), Mistake> {
        let (inner, divides): (Vec<&Term>, bool) = match &term.form {
            Form::Call(function, arguments) => (arguments.iter().collect(), function == "frac"),
            Form::Binary(op, a, b) => (vec![a, b], *op == Op::Div && has_reals),
            _ => return Ok(()),
        };
        if divides
            && !may_round
            && let (Some(a), Some(b)) = (self.resolve(inner[0], subject)?, self.resolve(inner[1], subject)?)
            && !self.is_always_zero(&a.0.with(Op::Rem, &b.0))
        {
            return Err(term.at.mistake("this division would be rounded down; multiply both sides by the divisor, or write `⌊a/b⌋` if that is meant"));
        }
        // The least of some numbers that are rounded down is their least, rounded down.
        let is_extreme = term.arguments_of("min").or(term.arguments_of("max")).is_some();
        let may_round = term.arguments_of("⌊").is_some() || (may_round && is_extreme);
        inner.into_iter().try_for_each(|part| self.refuse_rounding(part, subject, has_reals, may_round))
    }
}
