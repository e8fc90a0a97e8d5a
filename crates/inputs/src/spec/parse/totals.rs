//! Limits on a `sum` or a `count`.

use super::term::{Form, Span, Term};
use crate::spec::expr::Expr;
use crate::spec::model::{Kind, Mistake, Relation, Spec, Total};

pub fn is_total(term: &Term) -> bool {
    term.arguments_of("sum").or(term.arguments_of("count")).is_some()
}

impl Spec {
    pub(super) fn add_total(
        &mut self,
        total: &Term,
        relation: Relation,
        limit: &Term,
        is_left: bool,
        spans: &[&Span],
    ) -> Result<(), Mistake> {
        let (summed, letters) = match (total.arguments_of("sum"), total.arguments_of("count")) {
            (Some([summed]), _) => (summed.clone(), None),
            (_, Some([text, counted @ ..])) if !counted.is_empty() => {
                let letter = |term: &Term| {
                    match &term.form {
                    Form::Quoted(letter) if letter.len() == 1 => Ok(letter.as_bytes()[0]),
                    _ => Err(term.at.mistake("`count` counts single characters: write `count(s, \"A\")`, or `count(s, \"A\", \"B\")` for both together")),
                }
                };
                let length = Term { form: Form::Call("len".into(), vec![text.clone()]), at: text.at };
                (length, Some(counted.iter().map(letter).collect::<Result<Vec<u8>, _>>()?))
            }
            _ => return Err(total.at.mistake("write `sum(n)` or `count(s, \"A\")`")),
        };
        let mut terms = Vec::new();
        let mut bound = Expr::Number(0);
        for subject in self.subjects(&[&summed, limit], spans)? {
            let (Some(term), Some(resolved)) =
                (self.resolve(&summed, subject)?, self.resolve(limit, subject)?)
            else {
                continue;
            };
            let is_whole = term.1 == 0 && resolved.1 == 0;
            let may_round = is_whole && relation == if is_left { Relation::AtMost } else { Relation::Less };
            self.refuse_rounding(&summed, subject, !is_whole, false)?;
            self.refuse_rounding(limit, subject, !is_whole, may_round)?;
            let limit = resolved;
            if term.0.last_var() != Some(subject)
                || limit.0.mentions(subject)
                || limit.0.vars().into_iter().any(|var| self.is_beside(var, subject))
                || relation == Relation::Unequal
            {
                return Err(total
                    .at
                    .mistake("a total is compared by `<=`, `>=` or `=` with what comes before its values"));
            }
            if let (Some(letters), Kind::Text(alphabet)) = (&letters, &self.vars[subject].kind)
                && let Some(&stray) = letters.iter().find(|letter| !alphabet.contains(letter))
            {
                return Err(total.at.mistake(format!(
                    "`{}` is not among the characters of `{}`",
                    char::from(stray),
                    self.vars[subject].name
                )));
            }
            let (term, limit, _) = term.align(limit);
            // A limit in a branch has no value in the rounds that take another, where the total is 0.
            let is_in_branch = |var| self.is_in_branch(var);
            let has_least = !is_left || relation == Relation::Equal;
            if (!terms.is_empty() && limit != bound)
                || (has_least && limit.vars().into_iter().any(is_in_branch))
            {
                return Err(total.at.mistake("the limit of a total has to be the same value for all that it adds; give each line of `either` its own names, and use `<=`"));
            }
            self.keep_beside(subject, term.vars());
            terms.push((subject, term));
            bound = limit;
        }
        let scope = bound.last_var().and_then(|var| self.vars[var].block);
        let scope = scope.or(self.sub_tests.filter(|&block| {
            letters.is_some() && terms.iter().all(|(var, _)| self.blocks[block].contains(*var))
        }));
        let gap = i128::from(relation == Relation::Less);
        let side = |is_wanted: bool, gap| {
            (is_wanted || relation == Relation::Equal).then(|| (bound.plus(gap), total.at.line))
        };
        let new = Total { terms, letters, scope, least: side(!is_left, gap), most: side(is_left, -gap) };
        let is_other_half = |old: &&mut Total| {
            (&old.terms, &old.letters, old.scope) == (&new.terms, &new.letters, new.scope)
                && (old.least.is_none() || new.least.is_none())
                && (old.most.is_none() || new.most.is_none())
        };
        match self.totals.iter_mut().find(is_other_half) {
            Some(old) => {
                (old.least, old.most) = (old.least.take().or(new.least), old.most.take().or(new.most))
            }
            None => self.totals.push(new),
        }
        Ok(())
    }
}
