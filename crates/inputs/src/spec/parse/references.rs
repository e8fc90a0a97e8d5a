//! The values that a line names, each with the subscripts that pick it.

use super::term::{Form, Term};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Kind, Mistake, Spec};

/// The history has rows and columns, and no more.
const MOST_ROUNDS: usize = 2;

pub struct Reference {
    pub name: Term,
    pub var: usize,
    /// These are the subscripts of the innermost blocks, from the outside in, each with its block.
    pub rounds: Vec<(Term, usize)>,
    pub letter: Option<Term>,
    /// The reference is to the length of a text, as in `len(s)`.
    pub is_length: bool,
}

impl Reference {
    pub fn subscripts(&self) -> impl Iterator<Item = &Term> {
        self.rounds.iter().map(|(subscript, _)| subscript).chain(&self.letter)
    }

    pub fn picks_in(&self, block: usize) -> bool {
        self.rounds.iter().any(|(_, own)| *own == block)
    }
}

impl Spec {
    /// Reads `term` as a reference, if it is a name or the length of a text.
    pub(super) fn reference(&self, term: &Term) -> Result<Option<Reference>, Mistake> {
        let (name, is_length) = match term.arguments_of("len").or(term.arguments_of("|")) {
            Some([name]) => (name, true),
            _ => (term, false),
        };
        let Some(&var) = self.all_named(name).unwrap_or_default().last() else { return Ok(None) };
        let own = &self.vars[var];
        if is_length && !own.is_text() {
            return Ok(None);
        }
        let blocks = self.indexed_blocks(var);
        let mut subscripts = self.subscripts_of(name)?;
        let is_of_tests = |block: &&usize| {
            self.blocks[**block].count == Expr::Var(0) && self.vars[0].name.eq_ignore_ascii_case("t")
        };
        let depth = blocks.len() - blocks.iter().take(1).filter(is_of_tests).count();
        let letter =
            (own.is_text() && !is_length && subscripts.len() > depth).then(|| subscripts.pop()).flatten();
        let rounds = subscripts.into_iter().rev().zip(blocks.into_iter().rev()).rev().collect();
        Ok(Some(Reference { name: name.clone(), var, rounds, letter, is_length }))
    }

    /// Lists the references in `term` and in their subscripts, and notes the `indices` that run through a block.
    pub(super) fn collect_references(
        &self,
        term: &Term,
        indices: &[String],
        found: &mut Vec<Reference>,
    ) -> Result<(), Mistake> {
        if term.name().is_some_and(|name| indices.iter().any(|index| index == name)) {
            return Ok(());
        }
        let Some(reference) = self.reference(term)? else {
            let inner: Vec<&Term> = match &term.form {
                Form::Name(..) => return self.all_named(term).map(drop),
                Form::Call(_, arguments) => arguments.iter().collect(),
                Form::Binary(_, a, b) => vec![a, b],
                _ => Vec::new(),
            };
            return inner.into_iter().try_for_each(|part| self.collect_references(part, indices, found));
        };
        self.check_reference(&reference, indices)?;
        reference
            .subscripts()
            .try_for_each(|subscript| self.collect_references(subscript, indices, found))?;
        found.push(reference);
        Ok(())
    }

    /// Lists the names in the subscripts of `terms` that run through a block or a text, as `i` does.
    pub(super) fn free_indices(&self, terms: &[&Term]) -> Vec<String> {
        let mut indices: Vec<String> = Vec::new();
        for name in terms.iter().flat_map(|term| term.parts()) {
            let Some(&var) = self.all_named(name).unwrap_or_default().last() else { continue };
            let subscripts = self.subscripts_of(name).unwrap_or_default();
            for (level, subscript) in subscripts.iter().enumerate() {
                let free =
                    subscript.names().into_iter().filter(|index| self.is_free_index(index, var, level, &[]));
                indices.extend(free.map(String::from).chain(self.free_indices(&[subscript])));
            }
        }
        indices.sort();
        indices.dedup();
        indices
    }

    fn check_reference(&self, reference: &Reference, indices: &[String]) -> Result<(), Mistake> {
        let Reference { name, var, rounds, .. } = reference;
        let own = &self.vars[*var];
        let wrong = |message: String| Err(name.at.mistake(message));
        if own.kind == Kind::Position {
            return wrong("on a line that picks values, `i` has to be a subscript too".into());
        }
        self.only_named(name)?;
        if self.subscripts_of(name)?.len() > reference.subscripts().count() || rounds.len() > MOST_ROUNDS {
            return wrong(format!("`{}` has too many subscripts here", own.name));
        }
        let is_partial = (1..self.indexed_blocks(*var).len()).contains(&rounds.len());
        if is_partial && self.json.is_some() {
            return wrong(format!("`{}` needs all of its subscripts here", own.name));
        }
        if let Some((_, top)) = rounds.first()
            && own.scopes.len() != self.vars[self.blocks[*top].position].scopes.len() + rounds.len() - 1
        {
            return wrong(format!("`{}` lies under an `either`, so a round may lack it", own.name));
        }
        // The sameness of two subscripts is tested at some points, which is sure only for polynomials.
        let is_polynomial = |part: &&Term| match &part.form {
            Form::Binary(op, ..) => matches!(op, Op::Add | Op::Sub | Op::Mul),
            Form::Call(function, _) => function == "len" || function == "|",
            _ => true,
        };
        let runs =
            |subscript: &&Term| subscript.names().iter().any(|name| indices.iter().any(|one| one == name));
        if !reference.subscripts().filter(runs).all(|subscript| subscript.parts().iter().all(is_polynomial)) {
            return wrong("a subscript that runs has only `+`, `-` and `*`, as in `a_{i+1}`".into());
        }
        Ok(())
    }

    /// Returns whether the value of `one` is sure to be known by the time that the value of `other` is.
    pub(super) fn is_known_by(&self, one: &Reference, other: &Reference) -> bool {
        let is_no_later =
            |a: &Term, b: &Term| a.is_same(b) || a.is_same(&Term::integer(self.first_position(), a.at));
        if !one.rounds.iter().any(|(_, block)| other.picks_in(*block)) && one.var != other.var {
            return one.var < other.var;
        }
        let is_round_no_later = one.rounds.len() <= other.rounds.len()
            && one.rounds.iter().zip(&other.rounds).all(|(a, b)| a.1 == b.1 && is_no_later(&a.0, &b.0));
        let is_letter_no_later = match (&one.letter, &other.letter) {
            (_, None) => true,
            (None, Some(_)) => one.is_length,
            (Some(a), Some(b)) => is_no_later(a, b),
        };
        is_round_no_later && (one.var < other.var || (one.var == other.var && is_letter_no_later))
    }
}
