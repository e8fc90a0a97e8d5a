//! A name with a bound past 10^36 becomes a text of digits, and its comparisons become the bounds of that format.

use std::collections::BTreeMap;

use super::names::Scaled;
use super::statement::Statement;
use super::term::{Form, Span, Term};
use crate::spec::expr::Op;
use crate::spec::format::Format;
use crate::spec::model::{Kind, LARGEST, Mistake, Relation, Spec};
use crate::spec::numeral::{Digits, Numeral};

const MOST_DIGITS: i128 = 10_000_000;
/// Working out a power of two takes quadratic time.
const MOST_BITS: i128 = 10_000;

/// An order says that its first term, plus the gap, is at most the second.
type Order<'a> = (&'a Term, i128, &'a Term);

impl Spec {
    /// Declares the long integers, and returns the statements other than their bounds.
    pub(super) fn take_numerals(
        &mut self,
        statements: &[Statement],
        spans: &[&Span],
    ) -> Result<Vec<Statement>, Mistake> {
        let is_integer = |term: &Term| {
            let vars = self.all_named(term).unwrap_or_default();
            self.json.is_none() && vars.first().is_some_and(|&var| self.vars[var].kind == Kind::Integer)
        };
        let all: Vec<Order> = statements.iter().flat_map(orders).collect();
        let largest = Some(Digits::of(LARGEST as u128));
        let huge = all.iter().filter(|(name, _, bound)| is_integer(name) && self.digits(bound) > largest);
        let mut vars: Vec<usize> =
            huge.flat_map(|(name, ..)| self.all_named(name).unwrap_or_default()).collect();
        let is_long = |spec: &Self, term: &Term, vars: &[usize]| {
            spec.all_named(term).is_ok_and(|named| vars.contains(&named[0]))
        };
        // Any integer that is compared with a long one is held as digits too.
        let links =
            || all.iter().flat_map(|&(a, _, b)| [(a, b), (b, a)]).filter(|(_, other)| is_integer(other));
        while let Some((_, other)) =
            links().find(|(one, other)| is_long(self, one, &vars) && !is_long(self, other, &vars))
        {
            vars.extend(self.all_named(other)?);
        }
        let is_bound = |(a, _, b): &Order| is_long(self, a, &vars) || is_long(self, b, &vars);
        let others = statements.iter().filter(|one| !orders(one).iter().any(is_bound)).cloned().collect();
        let bounds: Vec<Order> = all.iter().copied().filter(is_bound).collect();
        for (var, (numeral, line)) in self.numerals(&bounds, spans)? {
            self.vars[var].kind = Kind::Text((b'0'..=b'9').collect());
            self.vars[var].format = Some((Format::Numeral(numeral), line));
        }
        Ok(others)
    }

    /// Works out the bounds of each long integer, with the last line that gives one.
    fn numerals(
        &self,
        bounds: &[Order],
        spans: &[&Span],
    ) -> Result<BTreeMap<usize, (Numeral, usize)>, Mistake> {
        let mut least: BTreeMap<usize, Digits> = BTreeMap::new();
        let mut most: BTreeMap<usize, Digits> = BTreeMap::new();
        let mut links = Vec::new();
        let mut lines = BTreeMap::new();
        for &(small, gap, large) in bounds {
            let wrong = || {
                small.at.mistake(
                    "a number that may pass 10^36 takes only bounds from 0 on, as in `1 <= a <= b < 10^100`",
                )
            };
            let spans =
                Vec::from_iter(spans.iter().copied().filter(|span| span.first.at.line == small.at.line));
            for subject in self.subjects(&[small, large], &spans)? {
                let var = |term: &Term| {
                    self.find(term, subject).ok().flatten().filter(|&var| self.is_in_sight(var, subject))
                };
                match (var(small), var(large)) {
                    (Some(a), Some(b)) if a != b => links.push((a, gap, b)),
                    (Some(a), None) => tighten(
                        &mut most,
                        a,
                        self.digits(large).and_then(|bound| bound.scaled(1, -gap)).ok_or_else(wrong)?,
                        Ord::min,
                    ),
                    (None, Some(b)) => tighten(
                        &mut least,
                        b,
                        self.digits(small).and_then(|bound| bound.scaled(1, gap)).ok_or_else(wrong)?,
                        Ord::max,
                    ),
                    _ => return Err(wrong()),
                }
                lines.extend([var(small), var(large)].into_iter().flatten().map(|var| (var, small.at.line)));
            }
        }
        for &(a, gap, b) in links.iter().cycle().take(links.len() * lines.len()) {
            // A value in a block that may be empty says nothing of one outside it.
            if let Some(bound) = most
                .get(&b)
                .and_then(|bound| bound.scaled(1, -gap))
                .filter(|_| self.vars[a].scopes.starts_with(&self.vars[b].scopes))
            {
                tighten(&mut most, a, bound, Ord::min);
            }
            if let Some(bound) = least
                .get(&a)
                .and_then(|bound| bound.scaled(1, gap))
                .filter(|_| self.vars[b].scopes.starts_with(&self.vars[a].scopes))
            {
                tighten(&mut least, b, bound, Ord::max);
            }
        }
        let numeral = |(var, line): (usize, usize)| {
            let bounds = least.remove(&var).zip(most.remove(&var)).filter(|(least, most)| least <= most);
            let Some((least, most)) = bounds else {
                let name = &self.vars[var].name;
                let message = format!(
                    "`{name}` may pass 10^36, so it needs both bounds, as in `1 <= {name} <= 10^100`"
                );
                return Err(self.start_of(line).mistake(message));
            };
            let above =
                links.iter().filter(|&&(a, _, b)| b == var && a < var).map(|&(a, gap, _)| (a, gap)).collect();
            let below =
                links.iter().filter(|&&(a, _, b)| a == var && b < var).map(|&(_, gap, b)| (b, gap)).collect();
            Ok((var, (Numeral { least, most, above, below }, line)))
        };
        lines.into_iter().map(numeral).collect()
    }

    /// Works out a constant from 0 on, which may be as large as `2*10^100 - 1` or `2^1000`.
    fn digits(&self, term: &Term) -> Option<Digits> {
        let small = |term: &Term| match self.resolve(term, 0).ok()?? {
            Scaled(value, 0) => value.number().filter(|number| number.unsigned_abs() <= LARGEST as u128),
            _ => None,
        };
        if !term.is_constant() {
            return None;
        }
        match &term.form {
            &Form::Number(number, 0) => Some(Digits::of(number.try_into().ok()?)),
            _ if small(term).is_some() => Some(Digits::of(small(term)?.try_into().ok()?)),
            Form::Binary(Op::Add, a, b) => self.digits(a)?.scaled(1, small(b)?),
            Form::Binary(Op::Sub, a, b) => self.digits(a)?.scaled(1, -small(b)?),
            Form::Binary(Op::Mul, a, b) => self.digits(b)?.scaled(small(a)?, 0),
            Form::Binary(Op::Pow, a, b) => match (small(a)?, small(b)?) {
                (10, zeros @ 0..=MOST_DIGITS) => {
                    Some(Digits([vec![b'1'], vec![b'0'; zeros as usize]].concat()))
                }
                (2, bits @ 0..=MOST_BITS) => (0..bits / 100)
                    .try_fold(Digits::of(1 << (bits % 100)), |power, _| power.scaled(1 << 100, 0)),
                _ => None,
            },
            _ => None,
        }
    }
}

fn orders(statement: &Statement) -> Vec<Order<'_>> {
    match statement {
        Statement::Comparison(a, Relation::Less, b) => vec![(a, 1, b)],
        Statement::Comparison(a, Relation::AtMost, b) => vec![(a, 0, b)],
        Statement::Comparison(a, Relation::Equal, b) => vec![(a, 0, b), (b, 0, a)],
        _ => Vec::new(),
    }
}

fn tighten(
    bounds: &mut BTreeMap<usize, Digits>,
    var: usize,
    bound: Digits,
    tighter: fn(Digits, Digits) -> Digits,
) {
    let old = bounds.remove(&var);
    bounds.insert(var, old.into_iter().fold(bound, tighter));
}
