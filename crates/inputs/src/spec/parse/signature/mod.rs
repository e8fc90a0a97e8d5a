//! The layout that a LeetCode signature gives. Single values and lengths come first, so that any list may depend on them.

mod references;
mod statements;

pub use references::{INDICES, References, item, length};

use super::layout::Builder;
use super::statement::Statement;
use super::term::Term;
use crate::leetcode::{Callable, Type};
use crate::spec::json::{CHILDREN, Call, Design, Json, Slot};
use crate::spec::model::{At, Kind, Mistake, Node, Relation};
use references::column;
use statements::Lengths;

/// How many calls follow the constructor's in a design problem.
const CALLS: &str = "calls";

impl References<'_> {
    /// Declares the variables, and makes `statements` speak of them. `at` is the place of all that is not written.
    pub fn lay_out(
        mut self,
        builder: &mut Builder,
        statements: &mut Vec<Statement>,
        at: At,
    ) -> Result<Vec<Node>, Mistake> {
        let lengths = self.take_lengths(statements);
        self.find_rows(&lengths)?;
        *statements = statements.iter().flat_map(|statement| self.spread(statement)).collect();
        let mut declarer = Declarer { references: &self, lengths: &lengths, statements, at };
        let mut nodes = Vec::new();
        let named = (lengths.named.iter())
            .map(|(own, argument, depth)| Ok((declarer.count(builder, own, &mut nodes)?, *argument, *depth)))
            .collect::<Result<_, Mistake>>()?;
        let first = declarer.call(builder, &self.layout.first, &mut nodes)?;
        let design =
            (!self.layout.methods.is_empty()).then(|| declarer.design(builder, &mut nodes)).transpose()?;
        builder.spec.json = Some(Json { first, design, lengths: named });
        Ok(nodes)
    }
}

struct Declarer<'a> {
    references: &'a References<'a>,
    lengths: &'a Lengths,
    statements: &'a mut Vec<Statement>,
    at: At,
}

impl Declarer<'_> {
    /// Methods may have the same name for different parameters, which a layout may not.
    fn var(
        &self,
        builder: &mut Builder,
        own: &str,
        kind: Kind,
        nodes: &mut Vec<Node>,
    ) -> Result<usize, Mistake> {
        let var = builder.declare("", kind, self.at)?;
        builder.spec.vars[var].name = own.into();
        nodes.push(Node::Value(var));
        Ok(var)
    }

    fn count(&mut self, builder: &mut Builder, own: &str, nodes: &mut Vec<Node>) -> Result<usize, Mistake> {
        let zero = Term::integer(0, self.at);
        self.statements.push(Statement::Comparison(zero, Relation::AtMost, Term::named(own, self.at)));
        self.var(builder, own, Kind::Integer, nodes)
    }

    fn design(&mut self, builder: &mut Builder, nodes: &mut Vec<Node>) -> Result<Design, Mistake> {
        let count = self.count(builder, CALLS, nodes)?;
        let callables = &self.references.layout.methods;
        let mut choice = 0;
        let mut methods = Vec::new();
        nodes.push(builder.block(Term::named(CALLS, self.at), false, |builder| {
            let mut body = Vec::new();
            let mut branches = Vec::new();
            let names = callables.iter().map(|method| method.name.clone());
            choice = self.var(builder, "", Kind::Word(names.collect()), &mut body)?;
            for method in callables {
                let mut branch = Vec::new();
                methods.push(builder.scoped(|builder| self.call(builder, method, &mut branch))?);
                branches.push(branch);
            }
            body.push(Node::Either(choice, branches));
            Ok(body)
        })?);
        Ok(Design { count, choice, methods })
    }

    fn call(
        &mut self,
        builder: &mut Builder,
        callable: &Callable,
        nodes: &mut Vec<Node>,
    ) -> Result<Call, Mistake> {
        let heads = (callable.parameters.iter())
            .map(|(own, kind)| self.head(builder, (own, kind, 0), nodes))
            .collect::<Result<Vec<_>, _>>()?;
        let argument = |((own, kind), head): (&(String, Type), Head)| {
            Ok((own.clone(), self.slot(builder, (own, kind, 0), head, nodes)?))
        };
        let arguments =
            callable.parameters.iter().zip(heads).map(argument).collect::<Result<_, Mistake>>()?;
        Ok(Call { name: callable.name.clone(), arguments })
    }

    fn value(
        &mut self,
        builder: &mut Builder,
        own: &str,
        kind: &Type,
        nodes: &mut Vec<Node>,
    ) -> Result<Slot, Mistake> {
        self.references.settle_kind(own, kind, self.at, self.statements)?;
        let var = self.var(builder, own, Kind::Integer, nodes)?;
        Ok(Slot::Value { var, is_quoted: matches!(kind, Type::Text | Type::Char) })
    }

    fn head(
        &mut self,
        builder: &mut Builder,
        (own, kind, depth): Level,
        nodes: &mut Vec<Node>,
    ) -> Result<Head, Mistake> {
        Ok(match (kind.innermost(), self.references.widths.get(own)) {
            ((_, 0), _) => Head::Whole(self.value(builder, &item(own, depth), kind, nodes)?),
            ((inner, 1), Some(&width)) => {
                let items =
                    (0..width).map(|place| self.value(builder, &column(own, depth + 1, place), inner, nodes));
                Head::Whole(Slot::Row(items.collect::<Result<_, _>>()?))
            }
            _ if self.lengths.fixed.contains_key(&length(own, depth)) => Head::Length(None),
            _ => Head::Length(Some(self.count(builder, &length(own, depth), nodes)?)),
        })
    }

    fn slot(
        &mut self,
        builder: &mut Builder,
        (own, kind, depth): Level,
        head: Head,
        nodes: &mut Vec<Node>,
    ) -> Result<Slot, Mistake> {
        let length_var = match head {
            Head::Whole(slot) => return Ok(slot),
            Head::Length(var) => var,
        };
        let count = self.lengths.fixed.get(&length(own, depth)).cloned();
        let count = count.unwrap_or_else(|| Term::named(&length(own, depth), self.at));
        let inner = (own, kind.item().unwrap_or(kind), depth + 1);
        let block = builder.spec.blocks.len();
        let mut item = Slot::Row(Vec::new());
        let is_array = kind.innermost().1 == 1 && *inner.1 != Type::Text;
        nodes.push(builder.block(count, is_array, |builder| {
            let mut body = Vec::new();
            let head = self.head(builder, inner, &mut body)?;
            item = self.slot(builder, inner, head, &mut body)?;
            if *kind == Type::Tree {
                let var = self.var(builder, "", Kind::Word(CHILDREN.map(String::from).into()), &mut body)?;
                item = Slot::Row(vec![item.clone(), Slot::Value { var, is_quoted: true }]);
            }
            Ok(body)
        })?);
        let list = Slot::List { length: length_var, block, item: item.into() };
        Ok(if *kind == Type::Tree { Slot::Tree(list.into()) } else { list })
    }
}

/// A parameter's name, and the type that it has under so many subscripts.
type Level<'a> = (&'a str, &'a Type, usize);

/// What of a value needs no block: all of it, or the variable for its length.
enum Head {
    Whole(Slot),
    Length(Option<usize>),
}
