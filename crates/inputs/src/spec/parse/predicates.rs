//! Predicates, such as `distinct(a)` and `tree(u, v)`: how they are read, and what they are asked of.

use judge_base::text;

use super::lex::Token;
use super::statement::Statement;
use super::term::{Cursor, Form, Span, Term};
use crate::spec::model::{At, Kind, Mistake, Predicate, Property, Relation, Spec};

/// Each predicate has its name, and an example of its arguments.
const PREDICATES: [(&str, &str); 8] = [
    ("distinct", "a"),
    ("sorted", "a"),
    ("permutation", "a"),
    ("tree", "u, v"),
    ("simple", "u, v"),
    ("connected", "u, v"),
    ("dag", "u, v"),
    ("prime", "p"),
];

pub fn predicate(cursor: &mut Cursor, statements: &mut Vec<Statement>) -> Result<(), Mistake> {
    let at = cursor.at();
    let name = if let Some(Token::Name(name)) = cursor.advance() { name.as_str() } else { "" };
    let Some((_, example)) = PREDICATES.into_iter().find(|(known, _)| *known == name) else {
        let advice = text::suggestion(name, PREDICATES.map(|(name, _)| name));
        return Err(at.mistake(format!("`{name}` is no predicate, and the line compares nothing; {advice}")));
    };
    cursor.expect("(")?;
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
            self.blocks[block].predicates.push(Predicate { property, vars, line: at.line });
        }
        Ok(())
    }
}
