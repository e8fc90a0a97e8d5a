//! From the text of input.spec to a `Spec`.

mod class;
mod layout;
mod lex;
mod names;
mod numbers;
mod signature;
mod statement;
mod subscripts;
mod term;

pub(super) use numbers::flattened_power;
pub(super) use signature::{item, length};

use super::expr::Expr;
use super::model::{At, Comparison, Kind, Mistake, Node, Predicate, Property, Relation, Spec, Total};
use crate::leetcode::Signature;
use layout::{Builder, Line};
use names::Scaled;
use signature::References;
use statement::Statement;
use term::{Form, Span, Term};

const MOST_LINES: usize = 500;
const MOST_STATEMENTS: usize = 1000;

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
        let mut references = signature.map(References::new);
        let mut builder = Builder::default();
        let mut layout = Vec::new();
        let mut statements = Vec::new();
        for (text, line) in source.trim_start_matches('\u{feff}').lines().zip(1..) {
            let (mut tokens, code) = lex::tokens(text, line)?;
            if let Some(references) = &mut references {
                tokens = references.named(&tokens)?;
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
        builder.counts.iter().enumerate().try_for_each(|(block, count)| spec.set_count(block, count))?;
        let sides: Vec<[&Term; 2]> = statements
            .iter()
            .filter_map(|one| {
                if let Statement::Comparison(left, _, right) = one { Some([left, right]) } else { None }
            })
            .collect();
        sides.iter().try_for_each(|&sides| spec.refuse_point_for_thousands(sides))?;
        if signature.is_none() {
            spec.imply_reals(&sides)?;
        }
        let spans: Vec<&Span> = statements
            .iter()
            .filter_map(|one| if let Statement::Span(span) = one { Some(span) } else { None })
            .collect();
        let (totals, others): (Vec<_>, Vec<_>) = statements.iter().partition(|statement| {
            matches!(statement, Statement::Comparison(left, _, right) if is_total(left) || is_total(right))
        });
        others.into_iter().try_for_each(|statement| spec.add(statement, &spans))?;
        spec.sub_tests = spec.find_sub_tests();
        totals.into_iter().try_for_each(|statement| spec.add(statement, &spans))?;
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
            Statement::Comparison(left, relation, right) => {
                let spans = on_line(left.at);
                match (is_total(left), is_total(right)) {
                    (true, _) => self.add_total(left, *relation, right, true, &spans),
                    (_, true) => self.add_total(right, *relation, left, false, &spans),
                    _ => self.add_comparison(left, *relation, right, &spans),
                }
            }
        }
    }

    /// `terms` as they are at each variable that is the last one which they need.
    fn instances(&self, terms: [&Term; 2], spans: &[&Span]) -> Result<Vec<(usize, Scaled, Scaled)>, Mistake> {
        let names = terms.iter().flat_map(|term| term.parts()).filter(|part| part.name().is_some());
        let mut subjects = names.map(|name| self.all_named(name)).collect::<Result<Vec<_>, _>>()?.concat();
        subjects.sort_unstable();
        subjects.dedup();
        let mut found = Vec::new();
        for subject in subjects.into_iter().filter(|&subject| self.vars[subject].kind != Kind::Position) {
            if let (Some(a), Some(b)) = (self.resolve(terms[0], subject)?, self.resolve(terms[1], subject)?) {
                self.check_subscripts(&terms, subject, spans)?;
                found.push((subject, a, b));
            }
        }
        match (found.is_empty(), terms.iter().all(|term| term.names().iter().all(|name| *name == "i"))) {
            (false, _) => Ok(found),
            (_, true) => Err(terms[0].at.mistake("this says nothing of any value of the input")),
            _ => Err(terms[0]
                .at
                .mistake("these values lie in different blocks, so that it is not clear which to compare")),
        }
    }

    fn add_comparison(
        &mut self,
        left: &Term,
        relation: Relation,
        right: &Term,
        spans: &[&Span],
    ) -> Result<(), Mistake> {
        for (subject, a, b) in self.instances([left, right], spans)? {
            let is_whole = a.1 == 0 && b.1 == 0;
            self.refuse_rounding(left, subject, !is_whole, is_whole && relation == Relation::Less)?;
            self.refuse_rounding(right, subject, !is_whole, is_whole && relation == Relation::AtMost)?;
            let (a, b, _) = a.align(b);
            self.keep_beside(subject, [a.vars(), b.vars()].concat());
            self.vars[subject].comparisons.push(Comparison {
                left: a,
                relation,
                right: b,
                line: left.at.line,
            });
        }
        Ok(())
    }

    fn keep_beside(&mut self, subject: usize, mut vars: Vec<usize>) {
        vars.retain(|&var| self.is_beside(var, subject));
        if let Some(block) = self.vars[subject].block {
            self.blocks[block].beside.extend(vars);
            self.blocks[block].beside.dedup();
        }
    }

    fn add_total(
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
        for (subject, term, resolved) in self.instances([&summed, limit], spans)? {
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

    fn add_predicate(
        &mut self,
        property: Property,
        names: &[Term],
        at: At,
        spans: &[&Span],
    ) -> Result<(), Mistake> {
        let only = |name: &Term| match self.all_named(name)?[..] {
            [var] => Ok(var),
            _ => Err(name
                .at
                .mistake("the layout has this name twice, so it is not clear which is meant; rename one")),
        };
        let vars = names.iter().map(only).collect::<Result<Vec<_>, Mistake>>()?;
        let block = self.vars[vars[0]].block;
        for (index, (var, name)) in vars.iter().map(|&var| &self.vars[var]).zip(names).enumerate() {
            let is_direct =
                block.is_some_and(|block| var.scopes == self.vars[self.blocks[block].position].scopes);
            if !is_direct || var.kind == Kind::Position || vars[..index].contains(&vars[index]) {
                return Err(name.at.mistake("expected an array, or different names directly under one `repeat`; two single values differ by `a != b`"));
            }
            if var.kind != Kind::Integer && !matches!(property, Property::Distinct | Property::Sorted) {
                return Err(name.at.mistake(format!("`{}` has to be an integer", var.name)));
            }
            if let (Kind::Word(words), Property::Sorted) = (&var.kind, property)
                && !words.is_sorted_by_key(|word| (word.parse::<i128>().ok(), word))
            {
                return Err(name
                    .at
                    .mistake(format!("list the words of `{}` in rising order, to sort them", var.name)));
            }
        }
        self.check_subscripts(&Vec::from_iter(names), vars.iter().copied().max().unwrap_or_default(), spans)?;
        if let Some(block) = block {
            self.blocks[block].predicates.push(Predicate { property, vars, line: at.line });
        }
        Ok(())
    }

    /// A `repeat` of all but the first line, unless its rounds depend on their number or on each other.
    fn find_sub_tests(&self) -> Option<usize> {
        let [Node::Value(0), Node::EndLine, Node::Block(id)] = self.layout[..] else { return None };
        let block = &self.blocks[id];
        let counts = self.blocks.iter().skip(1).map(|inner| &inner.count);
        let sides =
            self.vars.iter().skip(1).flat_map(|var| &var.comparisons).flat_map(|one| [&one.left, &one.right]);
        let is_tied = counts.chain(sides).any(|expr| expr.mentions(0) || expr.mentions(block.position));
        (block.count == Expr::Var(0) && block.predicates.is_empty() && !is_tied).then_some(id)
    }
}

fn is_total(term: &Term) -> bool {
    term.arguments_of("sum").or(term.arguments_of("count")).is_some()
}
