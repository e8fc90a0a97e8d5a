//! `stock(1 x, 2 x)` names a line of an `either` that adds, one that takes away, and any that only look.

use super::lex::Token;
use super::statement::word;
use super::term::{Cursor, Form, Term};
use crate::spec::model::{At, Kind, Mistake, Node, Spec};
use crate::spec::stock::{Stock, Use};

/// This is one use of a stock as it is written: `"remove" x * k`.
#[derive(Clone)]
pub struct WrittenUse {
    word: Term,
    keys: Vec<Term>,
    amount: Option<Term>,
}

/// Reads the arguments of `stock`, and the bracket after them.
pub fn uses(cursor: &mut Cursor) -> Result<Vec<WrittenUse>, Mistake> {
    let name = |cursor: &mut Cursor| {
        let at = cursor.at();
        let Some(Token::Name(name)) = cursor.peek() else { return None };
        cursor.advance();
        Some(Term::named(name, at))
    };
    let mut uses = Vec::new();
    while uses.len() < 2 || cursor.peek() == Some(&Token::Symbol(",")) {
        let wrong = |at: At| {
            at.mistake(
                "write `stock(1, 2)` or `stock(1 x, 2 x)`: the line that adds, then the one that takes",
            )
        };
        if !uses.is_empty() && !cursor.eat(",") {
            return Err(wrong(cursor.at()));
        }
        let at = cursor.at();
        let word = Term { form: Form::Quoted(word(cursor)?.ok_or_else(|| wrong(at))?), at };
        let keys = std::iter::from_fn(|| name(cursor)).collect();
        let amount = cursor.eat("*").then(|| name(cursor).ok_or_else(|| wrong(cursor.at()))).transpose()?;
        uses.push(WrittenUse { word, keys, amount });
    }
    cursor.expect(")").map(|()| uses)
}

impl Spec {
    pub(super) fn add_stock(&mut self, written: &[WrittenUse], at: At) -> Result<(), Mistake> {
        let tag = self.tag_with(&written[0].word)?;
        let block =
            self.vars[tag].block.ok_or_else(|| at.mistake("a stock is for an `either` under a `repeat`"))?;
        let branches = self.eithers().find(|(own, _)| *own == tag).map_or(&[][..], |(_, branches)| branches);
        let mut uses: Vec<Use> = Vec::new();
        for WrittenUse { word, keys, amount } in written {
            let branch = self.value_of(tag, word)?.number().unwrap_or_default() as usize;
            let on_line = |name: &Term| {
                let is_on_line = |var: &usize| {
                    branches[branch].iter().any(|node| matches!(node, Node::Value(own) if own == var))
                };
                let var = self.all_named(name)?.into_iter().find(is_on_line);
                let var = var.ok_or_else(|| name.at.mistake("expected a single value of that line"))?;
                self.check_subscripts(&[name], var, &[]).map(|()| var)
            };
            let keys = keys.iter().map(on_line).collect::<Result<Vec<_>, _>>()?;
            let amount = amount.as_ref().map(on_line).transpose()?;
            let kinds = |keys: &[usize]| Vec::from_iter(keys.iter().map(|&key| &self.vars[key].kind));
            if uses.first().is_some_and(|first| kinds(&first.keys) != kinds(&keys)) {
                return Err(word
                    .at
                    .mistake("each line has to name its item by as many values, of the same kinds"));
            }
            if uses.iter().any(|other| other.branch == branch) {
                return Err(word.at.mistake("this line is named twice"));
            }
            if amount.is_some_and(|amount| self.vars[amount].kind != Kind::Integer) {
                return Err(word.at.mistake("an amount is an integer"));
            }
            uses.push(Use { branch, keys, amount });
        }
        self.stocks.push(Stock { block, tag, uses, line: at.line });
        Ok(())
    }
}
