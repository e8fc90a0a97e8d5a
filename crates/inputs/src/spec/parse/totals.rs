//! A total is a `sum`, a `count` or the remainder of a sum, with its limits.

use super::names::Scaled;
use super::term::{Form, Span, Term};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Kind, Mistake, Relation, Spec, Total};

/// In `count(either, 2)`, this name stands for the first tokens of the lines under an `either`.
const EITHER: &str = "either";

pub fn is_total(term: &Term) -> bool {
    let (term, modulus) = without_modulus(term);
    term.arguments_of("sum").is_some() || (term.arguments_of("count").is_some() && modulus.is_none())
}

fn without_modulus(term: &Term) -> (&Term, Option<&Term>) {
    match &term.form {
        Form::Binary(Op::Rem, total, modulus) => (total, Some(modulus)),
        _ => (term, None),
    }
}

impl Spec {
    /// Adds the comparison of `total` with `limit`. The total `is_left` of the relation, or else right of it.
    pub(super) fn add_total(
        &mut self,
        total: &Term,
        relation: Relation,
        limit: &Term,
        is_left: bool,
        spans: &[&Span],
    ) -> Result<(), Mistake> {
        let (total, modulus) = without_modulus(total);
        let (summed, counted) = match (total.arguments_of("sum"), total.arguments_of("count")) {
            (Some([summed]), _) => (summed, &[][..]),
            (_, Some([name, counted @ ..])) if name.name().is_some() && !counted.is_empty() => {
                (name, counted)
            }
            _ => return Err(total.at.mistake("write `sum(n)`, `count(a, 1)` or `count(s, \"A\")`")),
        };
        let is_never_negative = modulus.is_some() || !counted.is_empty();
        let (relation, is_left) = match (relation, limit.word().as_deref()) {
            (Relation::Unequal, Some("0")) if is_never_negative => (Relation::Less, false),
            _ => (relation, is_left),
        };
        let named: Vec<&Term> = [summed, limit].into_iter().chain(modulus).chain(counted).collect();
        let subjects = match summed.name() {
            Some(EITHER) if !counted.is_empty() => vec![self.tag_with(&counted[0])?],
            _ => self.subjects(&named, spans)?,
        };
        let comes_late =
            || total.at.mistake("a total is compared by `<=`, `>=` or `=` with what comes before its values");
        let mut terms = Vec::new();
        let mut fixed = None;
        for subject in subjects {
            let resolve = |term: &Term| self.resolve(term, subject)?.ok_or_else(comes_late);
            let term = if counted.is_empty() { resolve(summed)? } else { Scaled(Expr::Var(subject), 0) };
            let bound = resolve(limit)?;
            let divisor = modulus.map(resolve).transpose()?;
            let is_whole =
                term.1 == 0 && bound.1 == 0 && divisor.as_ref().is_none_or(|divisor| divisor.1 == 0);
            if is_never_negative && !is_whole {
                return Err(total.at.mistake("a count and a remainder are integers"));
            }
            let may_round = is_whole && relation == if is_left { Relation::AtMost } else { Relation::Less };
            self.refuse_rounding(summed, subject, !is_whole, false)?;
            self.refuse_rounding(limit, subject, !is_whole, may_round)?;
            let (term, bound, _) = term.align(bound);
            let values =
                counted.iter().map(|value| self.value_of(subject, value)).collect::<Result<Vec<_>, _>>()?;
            let divisor = divisor.map(|divisor| divisor.0);
            let vars =
                Vec::from_iter([&bound].into_iter().chain(&divisor).chain(&values).flat_map(Expr::vars));
            let is_name = counted.is_empty()
                || summed.name() == Some(EITHER)
                || self.all_named(summed)?.contains(&subject);
            if !is_name
                || term.last_var() != Some(subject)
                || vars.iter().any(|&var| var == subject || self.is_beside(var, subject))
                || relation == Relation::Unequal
            {
                return Err(comes_late());
            }
            // A limit in a branch has no value in the rounds that take another, where the total is 0.
            let has_least = !is_left || relation == Relation::Equal;
            let is_in_branch = has_least && vars.iter().any(|&var| self.is_in_branch(var));
            let own = (bound, divisor, values, vars.into_iter().max());
            if fixed.as_ref().is_some_and(|fixed| *fixed != own) || is_in_branch {
                return Err(total.at.mistake("the limit of a total has to be the same value for all that it adds; give each line of `either` its own names, and use `<=`"));
            }
            self.keep_beside(subject, term.vars());
            terms.push((subject, term));
            fixed = Some(own);
        }
        let (bound, modulus, counted, last_var) = fixed.ok_or_else(comes_late)?;
        // A sum is over the whole input. A count or a remainder is over a sub-test, if it has many values there.
        let is_within = |block: usize, var: usize| {
            let own = &self.vars[var];
            self.blocks[block].contains(var)
                && (own.block != Some(block) || (own.is_text() && modulus.is_none()))
        };
        let sub_test = self
            .sub_tests
            .filter(|&block| is_never_negative && terms.iter().all(|term| is_within(block, term.0)));
        let scope = last_var.and_then(|var| self.vars[var].block).or(sub_test);
        let gap = i128::from(relation == Relation::Less);
        let side = |is_wanted: bool, gap| {
            (is_wanted || relation == Relation::Equal).then(|| (bound.plus(gap), total.at.line))
        };
        self.merge_total(Total {
            terms,
            counted,
            modulus,
            scope,
            least: side(!is_left, gap),
            most: side(is_left, -gap),
        });
        Ok(())
    }

    /// Joins the two halves of `1 <= sum(a) <= 9` into one total.
    fn merge_total(&mut self, new: Total) {
        let is_other_half = |old: &&mut Total| {
            (&old.terms, &old.counted, &old.modulus, old.scope)
                == (&new.terms, &new.counted, &new.modulus, new.scope)
                && (old.least.is_none() || new.least.is_none())
                && (old.most.is_none() || new.most.is_none())
        };
        match self.totals.iter_mut().find(is_other_half) {
            Some(old) => {
                old.least = old.least.take().or(new.least);
                old.most = old.most.take().or(new.most);
            }
            None => self.totals.push(new),
        }
    }

    /// Finds the first token of the one `either` that has a line which starts with `word`.
    pub(super) fn tag_with(&self, word: &Term) -> Result<usize, Mistake> {
        let tags: Vec<usize> =
            self.eithers().map(|(tag, _)| tag).filter(|&tag| self.value_of(tag, word).is_ok()).collect();
        match tags[..] {
            [tag] => Ok(tag),
            [] => Err(word.at.mistake("no line under an `either` starts with this")),
            _ => Err(word
                .at
                .mistake("more than one `either` has such a line, so it is not clear which is meant")),
        }
    }

    /// Returns the number that `term` has as a value of `var`, or as one of its letters.
    pub(super) fn value_of(&self, var: usize, term: &Term) -> Result<Expr, Mistake> {
        let own = &self.vars[var];
        let wrong = |message: String| Err(term.at.mistake(message));
        let word = term.word().unwrap_or_default();
        match (&own.kind, word.as_bytes()) {
            (Kind::Text(letters), [letter]) if letters.contains(letter) => Ok(Expr::Number((*letter).into())),
            (Kind::Text(_), [_]) => wrong(format!("`{word}` is not among the characters of `{}`", own.name)),
            (Kind::Text(_), _) => wrong("expected single characters, each in quotes, such as `\"A\"`".into()),
            (Kind::Word(words), _) => match words.iter().position(|one| *one == word) {
                Some(index) => Ok(Expr::Number(index as i128)),
                None => wrong(format!("expected `{}`", words.join("` or `"))),
            },
            (kind, _) => match self.resolve(term, var)? {
                Some(Scaled(value, 0)) if *kind == Kind::Integer => Ok(value),
                _ => wrong(format!(
                    "expected an integer that comes before `{}`, which has to be one too",
                    own.name
                )),
            },
        }
    }
}
