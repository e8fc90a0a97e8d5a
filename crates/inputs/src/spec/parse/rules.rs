//! Lines with `or`, with subscripts that pick values, or on text become rules.
//!
//! Any of the values on such a line may be the last to be read, so each gets a rule of its own, in which it is the
//! current value. In that of `a_{i+1}`, `i` is the position less one, and `a_i` is recalled from the history.

use super::DIFFERENT_BLOCKS;
use super::references::Reference;
use super::rule_builder::{Failure, RuleBuilder};
use super::statement::Compared;
use super::term::{Span, Term};
use crate::spec::format::Format;
use crate::spec::model::{Mistake, Predicate, Property, Relation, Spec};
use crate::spec::rule::Rule;

impl Spec {
    pub(super) fn add_rule(
        &mut self,
        alternatives: &[Vec<Compared>],
        spans: &[&Span],
    ) -> Result<(), Mistake> {
        let terms: Vec<&Term> =
            alternatives.iter().flatten().flat_map(|(left, _, right)| [left, right]).collect();
        let has_letter =
            terms.iter().any(|term| matches!(self.reference(term), Ok(Some(one)) if one.letter.is_some()));
        let mut rules = Vec::new();
        match self.subjects(&terms, spans) {
            Ok(subjects) if !has_letter => {
                for subject in subjects {
                    match RuleBuilder::new(self, subject, false, &terms).finish(alternatives) {
                        Ok(rule) => rules.push((subject, rule)),
                        Err(Failure::Mistake(mistake)) => return Err(mistake),
                        Err(Failure::Unknown) => return Err(terms[0].at.mistake(DIFFERENT_BLOCKS)),
                    }
                }
            }
            each => {
                let indices = self.free_indices(&terms);
                let has_subscripts = |name: &Term| self.subscripts_of(name).is_ok_and(|all| !all.is_empty());
                let picks = terms.iter().flat_map(|term| term.parts()).any(has_subscripts);
                if let Some(stray) = spans.iter().find(|span| !indices.contains(&span.index)) {
                    each?;
                    return Err(stray.first.at.mistake("no value on this line has this subscript"));
                } else if !picks {
                    each?;
                }
                if !spans.is_empty() || !self.add_any_two(alternatives, &indices)? {
                    rules = self.picking_rules(alternatives, &terms, &indices, spans)?;
                }
            }
        }
        for (subject, rule) in rules {
            if !self.vars[subject].rules.contains(&rule) {
                self.keep_beside(subject, rule.vars());
                self.vars[subject].rules.push(rule);
            }
        }
        Ok(())
    }

    /// Holds `a_i != a_j`, or `x_i != x_j or y_i != y_j`, as a `distinct`. Returns whether the line has that form.
    fn add_any_two(&mut self, alternatives: &[Vec<Compared>], indices: &[String]) -> Result<bool, Mistake> {
        let mut references = Vec::new();
        for alternative in alternatives {
            let [(left, Relation::Unequal, right)] = &alternative[..] else { return Ok(false) };
            let (Some(a), Some(b)) = (self.reference(left)?, self.reference(right)?) else {
                return Ok(false);
            };
            let only_index = |one: &Reference| match Vec::from_iter(one.subscripts())[..] {
                [index] if !one.is_length => indices.iter().position(|free| index.name() == Some(free)),
                _ => None,
            };
            if a.var != b.var || only_index(&a).zip(only_index(&b)).is_none_or(|(i, j)| i == j) {
                return Ok(false);
            }
            [left, right]
                .into_iter()
                .try_for_each(|side| self.collect_references(side, indices, &mut Vec::new()))?;
            references.push(a);
        }
        if let ([Reference { var, letter: Some(_), name, .. }], 2) = (&references[..], indices.len()) {
            return self.set_format(*var, Format::DistinctLetters, name.at).map(|()| true);
        }
        let block = self.vars[references[0].var].block;
        let is_in_block = |one: &Reference| one.letter.is_none() && self.vars[one.var].block == block;
        let Some(block) = block.filter(|_| indices.len() == 2 && references.iter().all(is_in_block)) else {
            return Ok(false);
        };
        let mut vars: Vec<usize> = references.iter().map(|one| one.var).collect();
        vars.sort_unstable();
        vars.dedup();
        let line = references[0].name.at.line;
        self.blocks[block].predicates.push(Predicate {
            property: Property::Distinct,
            vars,
            arguments: Vec::new(),
            line,
        });
        Ok(true)
    }

    fn picking_rules(
        &self,
        alternatives: &[Vec<Compared>],
        terms: &[&Term],
        indices: &[String],
        spans: &[&Span],
    ) -> Result<Vec<(usize, Rule)>, Mistake> {
        let mut references = Vec::new();
        terms.iter().try_for_each(|term| self.collect_references(term, indices, &mut references))?;
        for one in &references {
            let mut unpicked = self.enclosing(self.vars[one.var].block).filter(|&block| !one.picks_in(block));
            if unpicked.any(|block| references.iter().any(|other| other.picks_in(block))) {
                return Err(one
                    .name
                    .at
                    .mistake("another value on this line has a subscript, so this needs one too"));
            }
        }
        let mut rules = Vec::new();
        let mut tested = Vec::new();
        let mut untested = Vec::new();
        for reference in &references {
            let mut builder = RuleBuilder::new(self, reference.var, true, terms);
            let bound = builder.bind(reference, indices).and_then(|()| builder.add_spans(spans, &references));
            match bound.and_then(|()| builder.finish(alternatives)) {
                Ok(rule) => {
                    rules.push((reference.var, rule));
                    tested.push(reference);
                }
                Err(Failure::Unknown) => untested.push(reference),
                Err(Failure::Mistake(mistake)) => return Err(mistake),
            }
        }
        match untested.iter().rfind(|one| !tested.iter().any(|other| self.is_known_by(one, other))) {
            Some(last) => Err(last.name.at.mistake(
                "this value would have to be compared with many before it; there are neighbours, as in `a_i < a_{i+1}`, and `a_i != a_j`",
            )),
            None => Ok(rules),
        }
    }
}
