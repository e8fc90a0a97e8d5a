//! One rule is built from a line, as the line is seen from one of its values.

use super::names::Scaled;
use super::references::Reference;
use super::statement::Compared;
use super::term::{Form, Span, Term};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Comparison, Kind, Mistake, Relation, Spec};
use crate::spec::rule::{Alternative, Element, MOST_ELEMENTS, Part, Rule};

/// A rule is not made where one of its values cannot be known yet, which is no mistake.
pub enum Failure {
    Unknown,
    Mistake(Mistake),
}

impl From<Mistake> for Failure {
    fn from(mistake: Mistake) -> Self {
        Self::Mistake(mistake)
    }
}

/// The builder makes the rule that is tested when `subject` is read.
pub struct RuleBuilder<'a> {
    spec: &'a Spec,
    subject: usize,
    /// Where the line picks no values, its subscripts only say "each", and are passed over.
    picks: bool,
    /// Each index, such as `i`, has its value in terms of the current positions.
    indices: Vec<(String, Expr)>,
    rule: Rule,
}

impl<'a> RuleBuilder<'a> {
    pub fn new(spec: &'a Spec, subject: usize, picks: bool, terms: &[&Term]) -> Self {
        Self {
            spec,
            subject,
            picks,
            indices: Vec::new(),
            rule: Rule { line: terms[0].at.line, ..Rule::default() },
        }
    }

    fn guard(&mut self, left: Expr, relation: Relation, right: Expr) {
        self.rule.guards.push(Comparison { left, relation, right, line: self.rule.line });
    }

    /// Makes `reference` the current value: its subscripts settle all `indices`, or else say where the rule applies.
    pub fn bind(&mut self, reference: &Reference, indices: &[String]) -> Result<(), Failure> {
        let spec = self.spec;
        self.rule.is_of_letters = reference.letter.is_some();
        let slots = reference.rounds.iter().map(|(_, block)| spec.blocks[*block].position);
        for (subscript, slot) in reference.subscripts().zip(slots.chain([spec.letter_slot()])) {
            let is_open = |index: &&String| {
                subscript.names().contains(&index.as_str())
                    && self.indices.iter().all(|(own, _)| own != *index)
            };
            let Some(index) = indices.iter().find(is_open) else {
                let position = self.position(subscript)?;
                self.guard(Expr::Var(slot), Relation::Equal, position);
                continue;
            };
            // The subscript is solved for the index, which a slot stands for meanwhile.
            let unknown = spec.element_slot(0);
            self.indices.push((index.clone(), Expr::Var(unknown)));
            let position = self.position(subscript)?;
            let base = position.replacing(unknown, &Expr::Number(0));
            let mut solutions =
                [Expr::Var(slot).with(Op::Sub, &base), base.with(Op::Sub, &Expr::Var(slot))].into_iter();
            let solves = |value: &Expr| self.is_at(&position.replacing(unknown, value), slot);
            let value = solutions.find(solves).ok_or(Failure::Unknown)?;
            self.indices.pop();
            self.indices.push((index.clone(), value));
        }
        let is_bound = self.indices.len() == indices.len() && self.rule.elements.is_empty();
        if is_bound { Ok(()) } else { Err(Failure::Unknown) }
    }

    /// Limits the rule to the `spans` of its line, whose ends have to pick values that exist.
    pub fn add_spans(&mut self, spans: &[&Span], references: &[Reference]) -> Result<(), Failure> {
        for span in spans {
            let index =
                self.indices.iter().position(|(name, _)| *name == span.index).ok_or(Failure::Unknown)?;
            for (end, is_first) in
                [(&span.first, true)].into_iter().chain(span.last.iter().map(|last| (last, false)))
            {
                let value = self.integer(end)?;
                let mut indices = self.indices.clone();
                let running = std::mem::replace(&mut indices[index].1, value.clone());
                let mut trial = RuleBuilder { indices, rule: Rule::default(), ..*self };
                references.iter().try_for_each(|reference| trial.positions(reference).map(drop))?;
                let (small, large) = if is_first { (value, running) } else { (running, value) };
                self.guard(small, Relation::AtMost, large);
            }
        }
        if self.rule.elements.is_empty() { Ok(()) } else { Err(Failure::Unknown) }
    }

    pub fn finish(mut self, alternatives: &[Vec<Compared>]) -> Result<Rule, Failure> {
        for alternative in alternatives {
            let comparisons = alternative.iter().map(|one| self.comparison(one)).collect::<Result<_, _>>()?;
            self.rule.alternatives.push(Alternative { comparisons, ..Alternative::default() });
        }
        Ok(self.rule)
    }

    /// Returns whether `position` is the current one in `slot`, wherever the rule applies.
    fn is_at(&self, position: &Expr, slot: usize) -> bool {
        let is_pin = |guard: &Comparison| {
            guard.relation == Relation::Equal && guard.left == Expr::Var(slot) && guard.right == *position
        };
        self.rule.guards.iter().any(is_pin)
            || self.spec.is_always_zero(&position.with(Op::Sub, &Expr::Var(slot)))
    }

    fn integer(&mut self, term: &Term) -> Result<Expr, Failure> {
        match self.spec.resolve(&self.resolved(term)?, self.subject)?.ok_or(Failure::Unknown)? {
            Scaled(expr, 0) => Ok(expr),
            _ => Err(term.at.mistake("a subscript is an integer").into()),
        }
    }

    /// Returns the position, from 1, that `subscript` stands for.
    fn position(&mut self, subscript: &Term) -> Result<Expr, Failure> {
        Ok(self.integer(subscript)?.plus(1 - self.spec.first_position()))
    }

    /// Returns the position for each subscript of `reference`. One just past either end is a slip in counting.
    fn positions(&mut self, reference: &Reference) -> Result<Vec<Expr>, Failure> {
        let spec = self.spec;
        let counts = reference.rounds.iter().map(|(_, block)| spec.blocks[*block].count.clone());
        let position = |(subscript, count): (&Term, Expr)| {
            let position = self.position(subscript)?;
            if position.number().is_some_and(|number| number < 1)
                || spec.is_always_zero(&position.with(Op::Sub, &count).plus(-1))
            {
                let message =
                    format!("there is no such value; a position counts from {}", spec.first_position());
                return Err(reference.name.at.mistake(message).into());
            }
            Ok(position)
        };
        reference.subscripts().zip(counts.chain([Expr::Var(reference.var)])).map(position).collect()
    }

    /// Reads `term` as a reference, as it is seen from the subject.
    fn reference(&self, term: &Term) -> Result<Option<Reference>, Failure> {
        let Some(mut reference) = self.spec.reference(term)? else { return Ok(None) };
        if !self.picks {
            reference.var = self.spec.find(&reference.name, self.subject)?.ok_or(Failure::Unknown)?;
            reference.rounds.clear();
        }
        Ok(Some(reference))
    }

    /// Returns an expression for the number, the letter or the text that `reference` picks.
    fn value(&mut self, reference: &Reference) -> Result<Expr, Failure> {
        let Self { spec, subject, .. } = *self;
        let var = reference.var;
        let mut rounds = self.positions(reference)?;
        let part = match rounds.split_off(reference.rounds.len()).pop() {
            Some(position) => Part::Letter(position),
            None if spec.vars[var].is_text() && !reference.is_length => Part::Text,
            None => Part::Number,
        };
        let slots = reference.rounds.iter().map(|(_, block)| spec.blocks[*block].position);
        if rounds.iter().zip(slots).all(|(round, slot)| self.is_at(round, slot)) {
            rounds.clear();
        }
        let is_known = match reference.rounds.first().filter(|_| !rounds.is_empty()) {
            Some((_, top)) => {
                let start = spec.blocks[*top].position;
                let outer = spec.vars[start].scopes.split_last().map_or(&[][..], |(_, outer)| outer);
                start < subject && spec.vars[subject].scopes.starts_with(outer)
            }
            None if !self.picks && !spec.is_in_sight(var, subject) => {
                let block = spec.vars[subject].block.filter(|_| part != Part::Number);
                rounds.extend(block.map(|block| Expr::Var(spec.blocks[block].position)));
                true
            }
            None => spec.is_in_sight(var, subject),
        };
        if !is_known || (part == Part::Text && var == subject && self.rule.is_of_letters) {
            return Err(Failure::Unknown);
        }
        if part == Part::Number && rounds.is_empty() {
            return Ok(Expr::Var(var));
        }
        self.slot(Element { var, rounds, part }, &reference.name)
    }

    fn slot(&mut self, element: Element, term: &Term) -> Result<Expr, Failure> {
        let elements = &mut self.rule.elements;
        let index = elements.iter().position(|other| *other == element).unwrap_or(elements.len());
        if index == MOST_ELEMENTS {
            return Err(term.at.mistake(format!("a line may pick {MOST_ELEMENTS} values")).into());
        }
        elements.extend((index == elements.len()).then_some(element));
        Ok(Expr::Var(self.spec.element_slot(index)))
    }

    /// Returns `term` with its indices and its numbers resolved. Text stays as it is, for arithmetic to refuse.
    fn resolved(&mut self, term: &Term) -> Result<Term, Failure> {
        let index =
            self.indices.iter().find(|(name, _)| term.name() == Some(name)).map(|(_, value)| value.clone());
        let reference = if index.is_none() { self.reference(term)? } else { None };
        let form = match (index, reference, &term.form) {
            (Some(value), ..) => Form::Resolved(value, 0),
            (_, Some(reference), _) => match self.spec.vars[reference.var].kind {
                Kind::Real(places) => Form::Resolved(self.value(&reference)?, places),
                Kind::Integer => Form::Resolved(self.value(&reference)?, 0),
                Kind::Text(_) if reference.is_length => Form::Resolved(self.value(&reference)?, 0),
                Kind::Position if self.picks => return Err(Failure::Unknown),
                _ => term.form.clone(),
            },
            (.., Form::Name(..)) => return Err(Failure::Unknown),
            (.., Form::Call(function, all)) => Form::Call(
                function.clone(),
                all.iter().map(|one| self.resolved(one)).collect::<Result<_, _>>()?,
            ),
            (.., Form::Binary(op, a, b)) => {
                Form::Binary(*op, self.resolved(a)?.into(), self.resolved(b)?.into())
            }
            (.., form) => form.clone(),
        };
        Ok(Term { form, at: term.at })
    }

    fn comparison(&mut self, (left, relation, right): &Compared) -> Result<Comparison, Failure> {
        let relation = *relation;
        let line = self.rule.line;
        if let Some((left, right)) = self.text_sides(left, relation, right)? {
            return Ok(Comparison { left, relation, right, line });
        }
        if let Some((right, left)) = self.text_sides(right, relation, left)? {
            return Ok(Comparison { left, relation, right, line });
        }
        let left = self.resolved(left)?;
        let right = self.resolved(right)?;
        self.spec.comparison(&left, relation, &right, self.subject)?.ok_or(Failure::Unknown)
    }

    /// Resolves both sides, if `one` is a letter, a text or a word, and `other` is something that it compares with.
    fn text_sides(
        &mut self,
        one: &Term,
        relation: Relation,
        other: &Term,
    ) -> Result<Option<(Expr, Expr)>, Failure> {
        let spec = self.spec;
        let Some(own) = self.reference(one)?.filter(|own| !own.is_length) else { return Ok(None) };
        let kind = &spec.vars[own.var].kind;
        let peer = self.reference(other)?.filter(|peer| {
            let is_alike = spec.vars[peer.var].kind == *kind
                || (spec.vars[own.var].is_text() && spec.vars[peer.var].is_text());
            is_alike && !peer.is_length && peer.letter.is_some() == own.letter.is_some()
        });
        let is_order = matches!(relation, Relation::Less | Relation::AtMost);
        let other = match (kind, peer, other.word()) {
            (Kind::Text(_), peer, word) if own.letter.is_none() => match (peer, word) {
                (Some(peer), _) if relation == Relation::Unequal => self.value(&peer)?,
                (_, Some(word)) if relation == Relation::Unequal => {
                    let part = Part::Quoted(word.into_bytes());
                    self.slot(Element { var: own.var, rounds: Vec::new(), part }, other)?
                }
                _ => return Ok(None),
            },
            (Kind::Text(_), Some(peer), _) => self.value(&peer)?,
            (Kind::Word(_), Some(peer), _) if !is_order => self.value(&peer)?,
            (Kind::Text(_), ..) => spec.value_of(own.var, other)?,
            (Kind::Word(_), _, Some(_)) if !is_order => spec.value_of(own.var, other)?,
            _ => return Ok(None),
        };
        Ok(Some((self.value(&own)?, other)))
    }
}
