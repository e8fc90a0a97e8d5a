//! Predicates, such as `distinct(a)` and `tree(u, v)`: how they are read, and what they are asked of.

use judge_base::text;

use super::lex::Token;
use super::statement::Statement;
use super::stocks;
use super::term::{Cursor, Form, Span, Term};
use crate::spec::expr::Expr;
use crate::spec::format::Format;
use crate::spec::model::{At, Kind, Mistake, Predicate, Property, Relation, Spec};

/// Each predicate has its name, and an example of its arguments.
const PREDICATES: [(&str, &str); 12] = [
    ("distinct", "a"),
    ("sorted", "a"),
    ("permutation", "a"),
    ("tree", "u, v"),
    ("simple", "u, v"),
    ("connected", "u, v"),
    ("dag", "u, v"),
    ("reaches", "u, v, 1, n"),
    ("path", "row, \".\""),
    ("prime", "p"),
    ("balanced", "s"),
    ("stock", "1 x, 2 x"),
];

pub fn predicate(cursor: &mut Cursor, statements: &mut Vec<Statement>) -> Result<(), Mistake> {
    let at = cursor.at();
    let name = if let Some(Token::Name(name)) = cursor.advance() { name.as_str() } else { "" };
    let Some((_, example)) = PREDICATES.into_iter().find(|(known, _)| *known == name) else {
        let advice = text::suggestion(name, PREDICATES.map(|(name, _)| name));
        return Err(at.mistake(format!("`{name}` is no predicate, and the line compares nothing; {advice}")));
    };
    cursor.expect("(")?;
    if name == "stock" {
        statements.push(Statement::Stock(stocks::uses(cursor)?, at));
        return Ok(());
    }
    let arguments = cursor.list()?;
    cursor.expect(")")?;
    let property = match (name, &arguments[..]) {
        ("prime", _) => {
            statements.extend(arguments.into_iter().map(|number| {
                let is_prime = Term { form: Form::Call("prime".into(), vec![number]), at };
                Statement::Comparison(is_prime, Relation::Equal, Term::integer(1, at))
            }));
            return Ok(());
        }
        ("balanced", _) => {
            statements.extend(arguments.into_iter().map(|text| Statement::Format(text, Format::Balanced)));
            return Ok(());
        }
        ("distinct", [only]) if only.arguments_of("letters").is_some() => {
            let texts = only.arguments_of("letters").filter(|texts| texts.len() == 1);
            let texts = texts.ok_or_else(|| at.mistake("write `distinct(letters(s))`, of one text"))?;
            statements.push(Statement::Format(texts[0].clone(), Format::DistinctLetters));
            return Ok(());
        }
        ("reaches", [_, _, _] | [_, _, _, _]) => Property::Reaches,
        ("path", [_, _, ..]) => Property::Path,
        ("distinct", _) => Property::Distinct,
        ("sorted", [_]) => Property::Sorted,
        ("permutation", [_]) => Property::Permutation,
        ("tree", [_] | [_, _]) => Property::Tree,
        ("simple", [_, _]) => Property::Simple,
        ("connected", [_, _]) => Property::Connected,
        ("dag", [_, _]) => Property::Dag,
        _ => return Err(at.mistake(format!("write `{name}({example})`"))),
    };
    statements.push(Statement::Predicate(property, arguments, at));
    Ok(())
}

impl Spec {
    pub(super) fn add_predicate(
        &mut self,
        property: Property,
        names: &[Term],
        at: At,
        spans: &[&Span],
    ) -> Result<(), Mistake> {
        let (names, others) = names.split_at(match property {
            Property::Path => return self.add_path(&names[0], &names[1..], spans),
            Property::Reaches => 2,
            _ => names.len(),
        });
        let vars = names.iter().map(|name| self.only_named(name)).collect::<Result<Vec<_>, Mistake>>()?;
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
            let arguments = self.arguments(vars[0], others, block, spans)?;
            self.blocks[block].predicates.push(Predicate { property, vars, arguments, line: at.line });
        }
        Ok(())
    }

    fn add_path(&mut self, name: &Term, open: &[Term], spans: &[&Span]) -> Result<(), Mistake> {
        let var = self.only_named(name)?;
        let own = &self.vars[var];
        let blocks: Vec<usize> = self.enclosing(own.block).collect();
        let rows = match blocks[..] {
            [rows, ..] if own.is_text() => Some(rows),
            [row, rows, ..] => Some(rows)
                .filter(|&rows| self.blocks[row].count.last_var() < Some(self.blocks[rows].position)),
            _ => None,
        };
        let Some(rows) = rows.filter(|_| !self.is_in_branch(var) && own.kind != Kind::Position) else {
            return Err(name
                .at
                .mistake("expected a grid: a text or an array of one length, under a `repeat`"));
        };
        self.check_subscripts(&[name], var, spans)?;
        let arguments = self.arguments(var, open, rows, spans)?;
        let path = Predicate { property: Property::Path, vars: vec![var], arguments, line: name.at.line };
        self.blocks[rows].predicates.push(path);
        Ok(())
    }

    /// Resolves `terms` as values of `var`, which have to be known before `block` starts.
    fn arguments(
        &self,
        var: usize,
        terms: &[Term],
        block: usize,
        spans: &[&Span],
    ) -> Result<Vec<Expr>, Mistake> {
        let start = self.blocks[block].position;
        let argument = |term: &Term| {
            self.check_subscripts(&[term], var, spans)?;
            let value = self.value_of(var, term)?;
            let is_known =
                value.vars().into_iter().all(|other| other < start && self.is_in_sight(other, start));
            is_known.then_some(value).ok_or_else(|| term.at.mistake("this has to come before the `repeat`"))
        };
        terms.iter().map(argument).collect()
    }
}
