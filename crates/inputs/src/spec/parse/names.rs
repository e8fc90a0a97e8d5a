//! From terms to expressions: which variable a name means, as seen from another.

use judge_base::text;

use super::term::{Form, Term};
use crate::spec::expr::{Expr, Op};
use crate::spec::format::Format;
use crate::spec::model::{At, Kind, Mistake, Spec};

/// An expression, and the power of ten by which its value is too large.
pub struct Scaled(pub Expr, pub u32);

impl Scaled {
    /// Both at one scale.
    pub fn align(self, other: Self) -> (Expr, Expr, u32) {
        let scale = self.1.max(other.1);
        let raise = |Self(expr, own)| {
            expr.with(Op::Mul, &Expr::Number(10).with(Op::Pow, &Expr::Number((scale - own).into())))
        };
        (raise(self), raise(other), scale)
    }
}

impl Spec {
    /// Every variable that is written so, and the subscripts in the spelling. `a_i` and `ai` are `a` with the
    /// subscript `i`, while `x_1` is `x1` if the layout has that name.
    fn named(&self, written: &str, at: At) -> Result<(Vec<usize>, Vec<String>), Mistake> {
        let whole = [(written.to_owned(), ""), (written.replace('_', ""), "")];
        let splits =
            written.rmatch_indices('_').map(|(end, _)| (written[..end].to_owned(), &written[end + 1..]));
        let stem = written.trim_end_matches(['i', 'j']);
        for (name, subscript) in
            whole.into_iter().chain(splits).chain([(stem.to_owned(), &written[stem.len()..])])
        {
            let all = (0..self.vars.len()).filter(|&var| !name.is_empty() && self.vars[var].name == name);
            let (positions, own): (Vec<_>, Vec<_>) =
                all.partition(|&var| self.vars[var].kind == Kind::Position);
            if let Some(found) = [own, positions].into_iter().find(|found| !found.is_empty()) {
                return Ok((found, split_subscript(subscript)));
            }
        }
        let known = self.vars.iter().filter(|var| var.kind != Kind::Position && !var.name.is_empty());
        let mut known: Vec<&str> = known.map(|var| var.name.as_str()).collect();
        known.sort_unstable();
        known.dedup();
        let advice = text::suggestion(written, known);
        Err(at.mistake(match self.json {
            None => format!("no line of the layout has `{written}`; {advice}"),
            Some(_) => format!("no parameter is called `{written}`; {advice}. Names are given as in `n = len(nums)` or `edges[i] = [u, v]`"),
        }))
    }

    pub(super) fn all_named(&self, term: &Term) -> Result<Vec<usize>, Mistake> {
        Ok(self.named(term.name().ok_or_else(|| term.at.mistake("expected a name"))?, term.at)?.0)
    }

    pub(super) fn only_named(&self, name: &Term) -> Result<usize, Mistake> {
        match self.all_named(name)?[..] {
            [var] => Ok(var),
            _ => Err(name
                .at
                .mistake("the layout has this name twice, so it is not clear which is meant; rename one")),
        }
    }

    /// All subscripts of the name `term`, however they are written.
    pub(super) fn subscripts_of(&self, term: &Term) -> Result<Vec<Term>, Mistake> {
        let Form::Name(name, in_brackets) = &term.form else { return Ok(Vec::new()) };
        let read = |text: &String| {
            Term::from_subscript(text, term.at)
                .ok_or_else(|| term.at.mistake("expected a subscript such as `1`, `n` or `{i+1}`"))
        };
        self.named(name, term.at)?.1.iter().map(read).chain(in_brackets.iter().cloned().map(Ok)).collect()
    }

    /// The variable that `name` means when `subject` is read, if it is known then.
    pub(super) fn find(&self, name: &Term, subject: usize) -> Result<Option<usize>, Mistake> {
        let all = self.all_named(name)?;
        let latest = |test: fn(&Self, usize, usize) -> bool| {
            all.iter().rev().copied().find(|&var| test(self, var, subject))
        };
        Ok(latest(Self::is_in_sight).or_else(|| latest(Self::is_beside)))
    }

    /// The value of `i` in the first round of a block. LeetCode counts from 0.
    pub(in crate::spec) fn first_position(&self) -> i128 {
        self.json.is_none().into()
    }

    /// Whether `var` has one value that is known when `subject` is read.
    pub(in crate::spec) fn is_in_sight(&self, var: usize, subject: usize) -> bool {
        var <= subject && self.vars[subject].scopes.starts_with(&self.vars[var].scopes)
    }

    /// Whether `var` lies in an earlier block that is as long as that of `subject`.
    pub(super) fn is_beside(&self, var: usize, subject: usize) -> bool {
        let one = &self.vars[var];
        let other = &self.vars[subject];
        let (Some(own), Some(block)) = (one.block, other.block) else { return false };
        let own = &self.blocks[own];
        let block = &self.blocks[block];
        let outer = |scopes: &[usize]| scopes.split_last().map(|(_, outer)| outer.to_vec());
        let is_direct = one.scopes == self.vars[own.position].scopes && one.kind != Kind::Position;
        own.end <= block.position
            && is_direct
            && own.count == block.count
            && outer(&one.scopes) == outer(&other.scopes)
    }

    /// `term` as it is when `subject` is read, or `None` if it names something that is not known then.
    pub(super) fn resolve(&self, term: &Term, subject: usize) -> Result<Option<Scaled>, Mistake> {
        let find = |name: &Term| self.find(name, subject);
        for name in term.parts().into_iter().filter(|part| part.name().is_some()) {
            if find(name)?.is_none() {
                return Ok(None);
            }
        }
        self.lower(term, &|name| Ok(find(name)?.unwrap_or_default())).map(Some)
    }

    fn lower(&self, term: &Term, find: &dyn Fn(&Term) -> Result<usize, Mistake>) -> Result<Scaled, Mistake> {
        let wrong = |message: &str| Err(term.at.mistake(message));
        let scaled = match &term.form {
            Form::Number(digits, places) => Scaled(Expr::Number(*digits), *places),
            Form::Resolved(expr, scale) => Scaled(expr.clone(), *scale),
            Form::Quoted(_) => {
                return wrong("text is compared with text, as in `s != \"no\"` or `s[1] = \"a\"`");
            }
            Form::Name(name, _) => match (find(term)?, &self.vars[find(term)?].kind) {
                (var, _) if matches!(self.vars[var].format, Some((Format::Numeral(_), _))) => {
                    return wrong(&format!(
                        "`{name}` may pass 10^36, so it takes only bounds, and no arithmetic"
                    ));
                }
                (_, Kind::Text(_)) => {
                    return wrong(&format!(
                        "`{name}` is text; its length is `len({name})`, and `!=` compares it with another"
                    ));
                }
                (_, Kind::Word(_)) => {
                    return wrong(&format!(
                        "`{name}` is one of some words, so only `=` and `!=` compare it, with one of those"
                    ));
                }
                (var, Kind::Real(places)) => Scaled(Expr::Var(var), *places),
                (var, Kind::Position) => Scaled(Expr::Var(var).plus(self.first_position() - 1), 0),
                (var, _) => Scaled(Expr::Var(var), 0),
            },
            Form::Call(function, arguments) => match (function.as_str(), &arguments[..]) {
                ("len" | "|", [text]) if text.name().is_some() && self.vars[find(text)?].is_text() => {
                    Scaled(Expr::Var(find(text)?), 0)
                }
                ("len", _) => return wrong("`len` is for text: say what it is made of, as in `s in [a-z]`"),
                ("abs" | "|", [inner]) => self
                    .lower(inner, find)
                    .map(|Scaled(inner, scale)| Scaled(Expr::Abs(inner.into()), scale))?,
                ("min" | "max", [first, rest @ ..]) if !rest.is_empty() => {
                    let op = if function == "min" { Op::Min } else { Op::Max };
                    rest.iter().try_fold(self.lower(first, find)?, |so_far, next| {
                        combine(so_far, op, self.lower(next, find)?, term.at)
                    })?
                }
                ("gcd" | "prime", [first, rest @ ..]) if rest.is_empty() == (function == "prime") => {
                    let integer = |term: &Term| match self.lower(term, find)? {
                        Scaled(expr, 0) => Ok(expr),
                        _ => Err(term.at.mistake(format!("`{function}` is for integers"))),
                    };
                    let all = rest
                        .iter()
                        .try_fold(integer(first)?, |all, next| Ok(all.with(Op::Gcd, &integer(next)?)))?;
                    Scaled(if rest.is_empty() { Expr::IsPrime(all.into()) } else { all }, 0)
                }
                ("gcd", _) => return wrong("write `gcd(a, b)`, of two or more values"),
                ("min" | "max", _) => {
                    return wrong(&format!(
                        "write `{function}(a, b)`; a bound on an array holds for each of its values"
                    ));
                }
                ("frac", [a, b]) => combine(self.lower(a, find)?, Op::Div, self.lower(b, find)?, term.at)?,
                ("⌊", [inner]) => {
                    let Scaled(inner, scale) = self.lower(inner, find)?;
                    Scaled(inner.with(Op::Div, &Expr::Number(10i128.pow(scale))), 0)
                }
                ("abs", _) => return wrong("write `abs(x)`"),
                _ => {
                    return wrong(&format!(
                        "`{function}(...)` has to stand alone on one side, and a limit on the other"
                    ));
                }
            },
            Form::Binary(op, a, b) => combine(self.lower(a, find)?, *op, self.lower(b, find)?, term.at)?,
        };
        if scaled.0.last_var().is_none() && scaled.0.value(&[]).is_none() || scaled.1 > 36 {
            return wrong(
                "this has no value in 128 bits; so long a number can only be a plain bound, as in `1 <= x <= 10^100`",
            );
        }
        Ok(scaled)
    }
}

/// The subscripts in `i,j`, `i_j` or `ij`.
fn split_subscript(text: &str) -> Vec<String> {
    if text.chars().all(|c| "ijk".contains(c)) {
        return text.chars().map(String::from).collect();
    }
    text.split([',', '_']).map(String::from).collect()
}

fn combine(a: Scaled, op: Op, b: Scaled, at: At) -> Result<Scaled, Mistake> {
    Ok(match (op, &a, &b) {
        (Op::Pow, Scaled(Expr::Number(10), 0), &Scaled(Expr::Number(power @ -36..0), 0)) => {
            Scaled(Expr::Number(1), -power as u32)
        }
        (Op::Pow, _, &Scaled(Expr::Number(power @ 0..=36), 0)) => {
            Scaled(a.0.with(op, &b.0), a.1 * power as u32)
        }
        (Op::Mul, ..) => Scaled(a.0.with(op, &b.0), a.1 + b.1),
        (Op::Div, _, Scaled(_, 0)) | (Op::Pow, Scaled(_, 0), Scaled(_, 0)) => Scaled(a.0.with(op, &b.0), a.1),
        (Op::Div | Op::Pow, ..) => return Err(at.mistake("a divisor and an exponent have to be integers")),
        _ => {
            let (a, b, scale) = a.align(b);
            Scaled(a.with(op, &b), scale)
        }
    })
}
