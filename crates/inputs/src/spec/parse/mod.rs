//! From the text of input.spec to a `Spec`.

mod class;
mod layout;
mod lex;
mod names;
mod numbers;
mod numerals;
mod picks;
mod predicates;
mod references;
mod rule_builder;
mod rules;
mod signature;
mod statement;
mod stocks;
mod subscripts;
mod term;
mod totals;

pub(super) use numbers::flattened_power;
pub(super) use signature::{item, length};

use super::expr::{Expr, Op};
use super::format::{BRACKETS, Format, is_bracket};
use super::model::{At, Comparison, Kind, Mistake, Node, Relation, Spec};
use super::output::{OUTPUT, OutputRule};
use super::rule::{Element, Rule};
use crate::leetcode::Signature;
use layout::{Builder, Line};
use names::Scaled;
use signature::References;
use statement::Statement;
use term::{Span, Term};
use totals::is_total;

const MOST_LINES: usize = 500;
const MOST_STATEMENTS: usize = 1000;
const DIFFERENT_BLOCKS: &str =
    "these values lie in different blocks, so that it is not clear which to compare";

/// Tells whether `line` is a constraint, or else a line of the layout. Returns `None` unless it has `name`.
pub(super) fn is_constraint_on(line: &str, name: &str) -> Option<bool> {
    let (tokens, _) =
        line.contains(name).then(|| lex::tokens(line.trim_start_matches('\u{feff}'), 1).ok())??;
    let has_name = tokens.iter().any(|(token, _)| matches!(token, lex::Token::Name(own) if own == name));
    has_name.then(|| statement::is_constraint(&tokens))
}

impl Spec {
    pub fn parse(source: &str) -> Result<Self, Mistake> {
        Self::parse_for(source, None)
    }

    pub(super) fn parse_for(source: &str, signature: Option<&Signature>) -> Result<Self, Mistake> {
        let mut spec = Self::parse_unbounded(source, signature)?;
        spec.work_out_bounds()?;
        Ok(spec)
    }

    /// Good for reading inputs and checking them, but not for making any: names need no bounds.
    pub(super) fn parse_unbounded(source: &str, signature: Option<&Signature>) -> Result<Self, Mistake> {
        let is_parameter = signature.is_some_and(|all| all.parameters().any(|(name, _)| name == OUTPUT));
        if !is_parameter && let Some((others, rule)) = OutputRule::set_apart(source, signature.is_some())? {
            return Ok(Self { output: Some(rule), ..Self::parse_unbounded(&others, signature)? });
        }
        let mut references = signature.map(References::new);
        let mut builder = Builder::default();
        let mut layout = Vec::new();
        let mut statements = Vec::new();
        for (text, line) in source.trim_start_matches('\u{feff}').lines().zip(1..) {
            let (mut tokens, code) = lex::tokens(text, line)?;
            if let Some(references) = &mut references {
                tokens = references.named(&picks::set_apart(&tokens, references.layout, source))?;
            }
            let end = At { line, column: code.trim_end().chars().count() + 1 };
            builder.spec.lines.push(code.into());
            if statement::is_constraint(&tokens) {
                statements.extend(statement::parse(tokens, end, signature.is_some())?);
            } else if !tokens.is_empty() {
                let indent = text
                    .chars()
                    .take_while(|c| c.is_whitespace())
                    .map(|c| if c == '\t' { 4 } else { 1 })
                    .sum();
                layout.push(Line { indent, tokens, end });
            }
            if line > MOST_LINES || statements.len() > MOST_STATEMENTS {
                return Err(end.mistake(format!(
                    "a spec may have {MOST_LINES} lines and {MOST_STATEMENTS} comparisons"
                )));
            }
        }
        let layout = match (references, layout.first()) {
            (None, Some(_)) => builder.lines(&layout)?,
            (None, None) => {
                return Err(At { line: 1, column: 1 }
                    .mistake("expected the lines of the input, such as `n` and then `a[n]`"));
            }
            (Some(references), None) => {
                let end = At { line: builder.spec.lines.len() + 1, column: 1 };
                references.lay_out(&mut builder, &mut statements, end)?
            }
            (Some(_), Some(line)) => {
                return Err(line.tokens[0].1.mistake(
                    "the signature gives the layout, so expected a constraint, such as `1 <= len(nums) <= 10^5` or `s in [a-z]`",
                ));
            }
        };
        let mut spec = Self { layout, ..builder.spec };
        for statement in &statements {
            if let Statement::Kind(name, kind) = statement {
                spec.set_kind(name, kind)?;
            }
        }
        let spans: Vec<&Span> = statements
            .iter()
            .filter_map(|one| if let Statement::Span(span) = one { Some(span) } else { None })
            .collect();
        let statements = spec.take_numerals(&statements, &spans)?;
        builder.counts.iter().enumerate().try_for_each(|(block, count)| spec.set_count(block, count))?;
        let sides: Vec<[&Term; 2]> = statements.iter().flat_map(Statement::sides).collect();
        sides.iter().try_for_each(|&sides| spec.refuse_point_for_thousands(sides))?;
        if signature.is_none() {
            spec.imply_reals(&sides)?;
        }
        let (totals, others): (Vec<_>, Vec<_>) = statements.iter().partition(|statement| {
            matches!(statement, Statement::Comparison(left, _, right) if is_total(left) || is_total(right))
        });
        others.into_iter().try_for_each(|statement| spec.add(statement, &spans))?;
        spec.sub_tests = spec.find_sub_tests();
        totals.into_iter().try_for_each(|statement| spec.add(statement, &spans))?;
        // Rounds that are counted together cannot be tested apart.
        spec.sub_tests.take_if(|_| spec.totals.iter().any(|total| !total.is_sum() && total.scope.is_none()));
        (0..spec.vars.len()).for_each(|var| spec.add_own_bounds(var));
        Ok(spec)
    }

    fn set_kind(&mut self, name: &Term, kind: &Kind) -> Result<(), Mistake> {
        for var in self.all_named(name)? {
            let var = &mut self.vars[var];
            if var.kind != Kind::Integer {
                return Err(name.at.mistake(format!("it is already settled what `{}` is made of", var.name)));
            }
            var.kind = kind.clone();
        }
        Ok(())
    }

    fn set_format(&mut self, var: usize, format: Format, at: At) -> Result<(), Mistake> {
        let own = &mut self.vars[var];
        let name = &own.name;
        let Kind::Text(alphabet) = &own.kind else {
            return Err(at.mistake(format!(
                "this is for text: say what `{name}` is made of, as in `{name} in [a-z]`"
            )));
        };
        if own.format.is_some() {
            return Err(
                at.mistake(format!("it is already settled how the characters of `{name}` are arranged"))
            );
        }
        if format == Format::Balanced {
            let pairs = BRACKETS.map(|pair| pair.map(|bracket| alphabet.contains(&bracket)));
            if !pairs.contains(&[true; 2]) || pairs.iter().any(|[opens, closes]| opens != closes) {
                return Err(
                    at.mistake(format!("`{name}` needs both brackets of each pair, as in `{name} in [()]`"))
                );
            }
            if alphabet.iter().all(|&letter| is_bracket(letter)) {
                let left = Expr::Var(var).with(Op::Rem, &Expr::Number(2));
                own.comparisons.push(Comparison {
                    left,
                    relation: Relation::Equal,
                    right: Expr::Number(0),
                    line: at.line,
                });
            }
        }
        own.format = Some((format, at.line));
        Ok(())
    }

    fn set_count(&mut self, block: usize, count: &Term) -> Result<(), Mistake> {
        // The block's own `i` must not hide that of the block around it.
        let position = self.blocks[block].position;
        let name = std::mem::take(&mut self.vars[position].name);
        let resolved = self.resolve(count, position)?;
        self.check_subscripts(&[count], position, &[])?;
        self.vars[position].name = name;
        match resolved {
            Some(Scaled(expr, 0)) if expr.vars().iter().all(|&var| !self.is_beside(var, position)) => {
                self.blocks[block].count = expr
            }
            _ => return Err(count.at.mistake("a count is made of single integers that come before it")),
        }
        Ok(())
    }

    fn add(&mut self, statement: &Statement, spans: &[&Span]) -> Result<(), Mistake> {
        let on_line =
            |at: At| Vec::from_iter(spans.iter().copied().filter(|span| span.first.at.line == at.line));
        match statement {
            Statement::Kind(name, kind) => self.all_named(name)?.into_iter().try_for_each(|var| match kind {
                Kind::Text(_) => self.check_text_subscripts(name, var, &on_line(name.at)),
                _ => self.check_subscripts(&[name], var, &on_line(name.at)),
            }),
            Statement::Format(name, format) => self.all_named(name)?.into_iter().try_for_each(|var| {
                self.check_subscripts(&[name], var, &on_line(name.at))?;
                self.set_format(var, format.clone(), name.at)
            }),
            Statement::Stock(uses, at) => self.add_stock(uses, *at),
            Statement::AllDecimals(name) => {
                self.all_named(name)?.into_iter().for_each(|var| self.vars[var].has_all_decimals = true);
                Ok(())
            }
            Statement::Span(Span { index, first, .. }) => {
                if self.vars.iter().any(|var| var.name == *index && var.kind != Kind::Position) {
                    return Err(first.at.mistake(format!(
                        "`{index}` is a value of the input; bound it on a line of its own"
                    )));
                }
                Ok(())
            }
            Statement::Predicate(property, names, at) => {
                self.add_predicate(*property, names, *at, &on_line(*at))
            }
            Statement::Or(alternatives) => self.add_rule(alternatives, &on_line(alternatives[0][0].0.at)),
            Statement::Comparison(left, relation, right) => {
                let spans = on_line(left.at);
                match (is_total(left), is_total(right)) {
                    (true, _) => self.add_total(left, *relation, right, true, &spans),
                    (_, true) => self.add_total(right, *relation, left, false, &spans),
                    _ if self.is_plain(left, right, &spans) => {
                        self.add_comparison(left, *relation, right, &spans)
                    }
                    _ => self.add_rule(&[vec![(left.clone(), *relation, right.clone())]], &spans),
                }
            }
        }
    }

    /// Lists the variables at which all the names in `terms` are known, and which are the last of them to be read.
    /// It is a mistake if the subscripts do not just run through each value.
    fn subjects(&self, terms: &[&Term], spans: &[&Span]) -> Result<Vec<usize>, Mistake> {
        let names =
            Vec::from_iter(terms.iter().flat_map(|term| term.parts()).filter(|part| part.name().is_some()));
        let mut subjects =
            names.iter().map(|name| self.all_named(name)).collect::<Result<Vec<_>, _>>()?.concat();
        subjects.sort_unstable();
        subjects.dedup();
        subjects.retain(|&subject| {
            self.vars[subject].kind != Kind::Position
                && names.iter().all(|name| matches!(self.find(name, subject), Ok(Some(_))))
        });
        subjects.iter().try_for_each(|&subject| self.check_subscripts(terms, subject, spans))?;
        match (subjects.is_empty(), names.iter().all(|name| name.name() == Some("i"))) {
            (false, _) => Ok(subjects),
            (_, true) => Err(terms[0].at.mistake("this says nothing of any value of the input")),
            _ => Err(terms[0].at.mistake(DIFFERENT_BLOCKS)),
        }
    }

    /// A comparison is plain if it is of numbers and holds for each value, so that it can make bounds.
    fn is_plain(&self, left: &Term, right: &Term, spans: &[&Span]) -> bool {
        let is_number = |side: &Term| {
            let vars = self.all_named(side).unwrap_or_default();
            vars.iter().all(|&var| !matches!(self.vars[var].kind, Kind::Text(_) | Kind::Word(_)))
        };
        is_number(left) && is_number(right) && self.subjects(&[left, right], spans).is_ok()
    }

    fn add_comparison(
        &mut self,
        left: &Term,
        relation: Relation,
        right: &Term,
        spans: &[&Span],
    ) -> Result<(), Mistake> {
        for subject in self.subjects(&[left, right], spans)? {
            if let Some(comparison) = self.comparison(left, relation, right, subject)? {
                self.keep_beside(subject, comparison.vars());
                self.vars[subject].comparisons.push(comparison);
            }
        }
        Ok(())
    }

    /// Resolves a comparison of numbers as it is when `subject` is read, if all its names are known then.
    fn comparison(
        &self,
        left: &Term,
        relation: Relation,
        right: &Term,
        subject: usize,
    ) -> Result<Option<Comparison>, Mistake> {
        let (Some(a), Some(b)) = (self.resolve(left, subject)?, self.resolve(right, subject)?) else {
            return Ok(None);
        };
        let is_whole = a.1 == 0 && b.1 == 0;
        self.refuse_rounding(left, subject, !is_whole, is_whole && relation == Relation::Less)?;
        self.refuse_rounding(right, subject, !is_whole, is_whole && relation == Relation::AtMost)?;
        let (a, b, _) = a.align(b);
        Ok(Some(Comparison { left: a, relation, right: b, line: left.at.line }))
    }

    fn keep_beside(&mut self, subject: usize, mut vars: Vec<usize>) {
        vars.retain(|&var| var < self.vars.len() && self.is_beside(var, subject));
        if let Some(block) = self.vars[subject].block {
            self.blocks[block].beside.extend(vars);
            self.blocks[block].beside.dedup();
        }
    }

    /// A `repeat` of all but the first line, unless its rounds depend on their number or on each other.
    fn find_sub_tests(&self) -> Option<usize> {
        let [Node::Value(0), Node::EndLine, Node::Block(id)] = self.layout[..] else { return None };
        let block = &self.blocks[id];
        let counts = self.blocks.iter().skip(1).flat_map(|inner| inner.count.vars());
        let compared = self.vars.iter().skip(1).flat_map(|var| &var.comparisons).flat_map(Comparison::vars);
        let rules = || self.vars.iter().skip(1).flat_map(|var| &var.rules);
        let picks_a_round = |element: &Element| {
            self.enclosing(self.vars[element.var].block).take(element.rounds.len()).any(|picked| picked == id)
        };
        let is_tied =
            counts.chain(compared).chain(rules().flat_map(Rule::vars)).any(|var| var <= block.position)
                || rules().flat_map(|rule| &rule.elements).any(picks_a_round)
                || self.stocks.iter().any(|stock| stock.block == id)
                || self
                    .blocks
                    .iter()
                    .flat_map(|inner| &inner.predicates)
                    .flat_map(|one| &one.arguments)
                    .any(|one| one.last_var().is_some_and(|var| var <= block.position));
        (block.count == Expr::Var(0) && block.predicates.is_empty() && !is_tied).then_some(id)
    }
}
