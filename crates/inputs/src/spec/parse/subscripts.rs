//! These checks tell whether the subscripts of a line just run through each value. Only a rule can hold others.

use super::signature::INDICES;
use super::statement::is_aside_index;
use super::term::{ONE_ELEMENT, Span, Term};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Kind, Mistake, Spec};

/// Whether statements use `name` to run through a list. They keep `n` and `m` for its end.
pub fn is_usual_index(name: &str) -> bool {
    matches!(name.as_bytes(), [b'a'..=b'l' | b'o'..=b'z'] | b"row" | b"col")
}

impl Spec {
    /// Checks that in `terms`, as they are when `subject` is read, each subscript runs through all rounds of one
    /// block, and that no block has two. `spans` are those of the line.
    pub(super) fn check_subscripts(
        &self,
        terms: &[&Term],
        subject: usize,
        spans: &[&Span],
    ) -> Result<(), Mistake> {
        let mut levels: Vec<(String, usize)> = Vec::new();
        for name in terms.iter().flat_map(|term| term.parts()).filter(|part| part.name().is_some()) {
            let Some(var) = self.find(name, subject)? else { continue };
            let blocks = self.indexed_blocks(var);
            let is_position = self.vars[var].kind == Kind::Position;
            let mut indices = self.indices_of(name)?;
            // A signature has checked the number of its subscripts, which start at the outermost list.
            let is_of_parameter = self.json.is_some()
                && !indices.is_empty()
                && name.name().is_some_and(|name| self.vars[var].name == name);
            if !is_of_parameter && indices.len() > if is_position { 0 } else { blocks.len() } {
                let own = &self.vars[var].name;
                return Err(name.at.mistake(format!("`{own}` has too many subscripts here; {ONE_ELEMENT}")));
            }
            if is_position {
                indices.push("i".into());
            } else if indices.is_empty() {
                indices.extend(
                    spans.iter().map(|span| span.index.clone()).filter(|index| is_aside_index(index)),
                );
                indices.sort();
                indices.truncate(blocks.len());
            }
            let first_level = if is_of_parameter { 0 } else { blocks.len().saturating_sub(indices.len()) };
            for (index, level) in indices.into_iter().zip(first_level..) {
                let is_free = is_position || self.is_free_index(&index, var, level, spans);
                if !is_free || levels.iter().any(|(other, own)| (*other == index) != (*own == level)) {
                    let advice =
                        if is_position { "`i` counts the innermost array or `repeat`" } else { ONE_ELEMENT };
                    return Err(name.at.mistake(format!("this subscript cannot be held here; {advice}")));
                }
                for span in spans.iter().filter(|span| span.index == index) {
                    self.check_span(span, blocks.get(level).copied(), subject, is_position)?;
                }
                levels.push((index, level));
            }
        }
        Ok(())
    }

    /// Checks the subscripts in `s_i in [a-z]`, where the last may run through the characters of a text.
    pub(super) fn check_text_subscripts(
        &self,
        name: &Term,
        var: usize,
        spans: &[&Span],
    ) -> Result<(), Mistake> {
        let indices = self.indices_of(name)?;
        let is_each = |(level, index): (usize, &String)| {
            self.is_free_index(index, var, level, spans) && !indices[..level].contains(index)
        };
        let is_too_deep = self.json.is_none() && indices.len() > self.indexed_blocks(var).len() + 1;
        if is_too_deep || !indices.iter().enumerate().all(is_each) {
            return Err(name.at.mistake(ONE_ELEMENT));
        }
        for span in spans {
            let first = self.resolve(&span.first, var)?.and_then(|first| first.0.number());
            if !matches!(first, Some(0 | 1)) {
                return Err(span.first.at.mistake(ONE_ELEMENT));
            }
        }
        Ok(())
    }

    /// Lists the subscripts of `name` by their names. One that is no bare name has an empty one.
    fn indices_of(&self, name: &Term) -> Result<Vec<String>, Mistake> {
        Ok(self.subscripts_of(name)?.iter().map(|index| index.name().unwrap_or_default().into()).collect())
    }

    /// The blocks around `var` that a subscript can run through, from the outside in. A design's calls have none.
    pub(super) fn indexed_blocks(&self, var: usize) -> Vec<usize> {
        let calls = self.json.as_ref().and_then(|json| self.vars[json.design.as_ref()?.choice].block);
        let mut blocks: Vec<usize> =
            self.enclosing(self.vars[var].block).filter(|&id| Some(id) != calls).collect();
        blocks.reverse();
        blocks
    }

    /// Whether `index` runs through the values of `var`, rather than picking one as the `n` of `a_n` does.
    pub(super) fn is_free_index(&self, index: &str, var: usize, level: usize, spans: &[&Span]) -> bool {
        let is_of_dots = !is_aside_index(index) && spans.iter().any(|span| span.index == index);
        let is_standard = self.json.is_some() && INDICES[level.min(2)] == index;
        // Queries that are called `i` and `j` do not take these letters from an array elsewhere.
        let takes_it = |other: usize| {
            let own = &self.vars[other];
            let is_elsewhere =
                own.block.is_some() && own.block != self.sub_tests && !self.is_in_sight(other, var);
            own.kind != Kind::Position && own.name == index && !(is_aside_index(index) && is_elsewhere)
        };
        is_of_dots || is_standard || (is_usual_index(index) && !(0..self.vars.len()).any(takes_it))
    }

    /// Checks that `span` covers all rounds of `block`, and where it `is_value`, that it numbers them as `i` does.
    fn check_span(
        &self,
        span: &Span,
        block: Option<usize>,
        subject: usize,
        is_value: bool,
    ) -> Result<(), Mistake> {
        let end = |term: &Term| Ok(self.resolve(term, subject)?.filter(|end| end.1 == 0).map(|end| end.0));
        let first = end(&span.first)?;
        let start = first.as_ref().and_then(Expr::number);
        let is_whole = match (&span.last, first.zip(block)) {
            (None, _) => matches!(start, Some(0 | 1)),
            (Some(last), Some((first, block))) => end(last)?.is_some_and(|last| {
                self.is_always_zero(
                    &last.with(Op::Sub, &first).plus(1).with(Op::Sub, &self.blocks[block].count),
                )
            }),
            _ => false,
        };
        if !is_whole {
            return Err(span.first.at.mistake(format!("these are not all of the subscripts; {ONE_ELEMENT}")));
        }
        if is_value && start != Some(self.first_position()) {
            let from = self.first_position();
            return Err(span.first.at.mistake(format!(
                "`i` counts from {from} here; remove these brackets, and write `i+1` or `i-1` for the statement's `i`"
            )));
        }
        Ok(())
    }

    /// Tries `expr` at some points, which settles it for the small formulas that statements have.
    pub(in crate::spec) fn is_always_zero(&self, expr: &Expr) -> bool {
        let mut random = fastrand::Rng::with_seed(1);
        (0..24).all(|_| {
            let point: Vec<i128> = (0..self.slot_count()).map(|_| random.i128(2..60)).collect();
            expr.value(&point) == Some(0)
        })
    }
}
