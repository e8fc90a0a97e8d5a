//! Brings the constraints on a signature down to those on plain variables.

use std::collections::BTreeMap;

use super::references::{NODE_VALUE, References, column, item, length};
use crate::leetcode::Type;
use crate::spec::model::{At, Kind, Mistake, Property, Relation};
use crate::spec::parse::statement::{Compared, Statement};
use crate::spec::parse::term::{Form, Term};

/// Inner lists of a constant length up to this are rows, such as edges and points.
const WIDEST_ROW: i128 = 8;
/// The site prints this many.
const DECIMALS: u32 = 5;

/// What the equalities among the constraints say of lengths.
#[derive(Default)]
pub struct Lengths {
    /// By the name of a list's length. Such a list has no variable for it.
    pub fixed: BTreeMap<String, Term>,
    /// Names of the user's own, as in `n = len(nums)`, with the argument and the depth of what they measure.
    pub named: Vec<(String, usize, usize)>,
}

fn replaced(term: &Term, by: &dyn Fn(&Term) -> Option<Term>) -> Term {
    let form = match &term.form {
        Form::Name(name, subscripts) => match by(term) {
            Some(new) => new.form,
            None => Form::Name(name.clone(), subscripts.iter().map(|one| replaced(one, by)).collect()),
        },
        Form::Call(function, all) => {
            Form::Call(function.clone(), all.iter().map(|one| replaced(one, by)).collect())
        }
        Form::Binary(op, a, b) => Form::Binary(*op, replaced(a, by).into(), replaced(b, by).into()),
        form => form.clone(),
    };
    Term { form, at: term.at }
}

impl Lengths {
    fn expanded(&self, term: &Term) -> Term {
        replaced(term, &|name| Some(self.expanded(self.fixed.get(name.name()?)?)))
    }
}

impl References<'_> {
    /// Takes out the equalities that fix the length of a list, and puts what it equals in the others.
    pub fn take_lengths(&self, statements: &mut Vec<Statement>) -> Lengths {
        let mut lengths = Lengths::default();
        let first = &self.layout.first.parameters;
        let of_lists = |(name, kind): &(String, Type)| {
            Vec::from_iter((0..kind.innermost().1).map(|depth| length(name, depth)))
        };
        let lists: Vec<String> = self.parameters().flat_map(of_lists).collect();
        let single = |(name, kind): &(String, Type)| {
            if kind.innermost().1 == 0 { name.clone() } else { length(name, 0) }
        };
        let mut singles: Vec<String> = first.iter().map(single).collect();
        let measured = |term: &Term| {
            first.iter().enumerate().find_map(|(argument, (own, kind))| {
                let depth = kind.innermost().1;
                let is_text = term.arguments_of("len").is_some() && term.names() == [item(own, depth)];
                let of_list = (0..depth).find(|&depth| term.name() == Some(&length(own, depth)));
                Some((argument, of_list.or(is_text.then_some(depth))?))
            })
        };
        let is_new = |name: &&str| {
            !name.contains(['(', '[', '.'])
                && !self.groups.contains_key(*name)
                && self.parameters().all(|(own, _)| own != name)
        };
        let mut stays = |statement: &Statement| {
            let Statement::Comparison(left, Relation::Equal, right) = statement else { return true };
            for (one, other) in [(right, left), (left, right)] {
                let own =
                    other.name().filter(is_new).filter(|name| !singles.iter().any(|known| known == name));
                if let Some((own, (argument, depth))) = own.zip(measured(one)) {
                    lengths.named.push((own.into(), argument, depth));
                    singles.push(own.into());
                }
            }
            let left = lengths.expanded(left);
            let right = lengths.expanded(right);
            let definition = [(&right, &left), (&left, &right)].into_iter().find_map(|(list, count)| {
                let list = list.name().filter(|name| lists.iter().any(|known| known == name))?;
                let is_known = |name: &&str| *name != list && singles.iter().any(|single| single == name);
                count.names().iter().all(is_known).then(|| (list.to_owned(), count.clone()))
            });
            definition.map(|(list, count)| lengths.fixed.insert(list, count)).is_none()
        };
        // In `len(a[i]) = len(b[i]) = 2`, the second equality settles the first.
        (0..2).for_each(|_| statements.retain(&mut stays));
        for statement in statements {
            let terms = match statement {
                Statement::Comparison(left, _, right) => vec![left, right],
                Statement::Or(all) => {
                    all.iter_mut().flatten().flat_map(|(left, _, right)| [left, right]).collect()
                }
                Statement::Span(span) => span.last.iter_mut().collect(),
                _ => Vec::new(),
            };
            terms.into_iter().for_each(|term| *term = lengths.expanded(term));
        }
        lengths.fixed =
            lengths.fixed.iter().map(|(list, count)| (list.clone(), lengths.expanded(count))).collect();
        lengths
    }

    /// Settles which lists are rows, and what each group of names stands for.
    pub fn find_rows(&mut self, lengths: &Lengths) -> Result<(), Mistake> {
        for (own, kind) in self.parameters().filter(|(_, kind)| kind.innermost().1 > 0) {
            let depth = kind.innermost().1;
            let is_told_apart = depth > 1 || self.columns.iter().any(|(name, ..)| name == own);
            if kind.has_nodes() {
                self.groups.entry(NODE_VALUE.into()).or_default().push(item(own, depth));
                self.widths.remove(own);
            } else if let Some(&Term { form: Form::Number(width @ 1..=WIDEST_ROW, 0), .. }) =
                lengths.fixed.get(&length(own, depth - 1)).filter(|_| is_told_apart)
            {
                self.widths.entry(own.clone()).or_insert(width as usize);
            }
            if let Some(&width) = self.widths.get(own) {
                if let Some(count) = lengths.fixed.get(&length(own, depth - 1))
                    && !matches!(count.form, Form::Number(count, 0) if count == width as i128)
                {
                    return Err(count
                        .at
                        .mistake(format!("another line names {width} items, so this has to be {width}")));
                }
                self.groups
                    .insert(item(own, depth), (0..width).map(|place| column(own, depth, place)).collect());
            }
        }
        let stray = self
            .columns
            .iter()
            .find(|(name, place, _)| self.widths.get(name).is_none_or(|width| place >= width));
        stray.map_or(Ok(()), |(.., at)| {
            Err(at.mistake(
                "one item can be named only in a list of a few, after a line such as `len(edges[i]) = 2`",
            ))
        })
    }

    /// One for each name that a group in `statement` stands for.
    pub fn spread(&self, statement: &Statement) -> Vec<Statement> {
        let group = |term: &Term| self.groups.get(term.name()?);
        let nth = |term: &Term, index: usize| {
            replaced(term, &|own| {
                let Form::Name(_, subscripts) = &own.form else { return None };
                let name = group(own).map(|names| names[index % names.len()].clone())?;
                Some(Term { form: Form::Name(name, subscripts.clone()), at: own.at })
            })
        };
        let count = |terms: &[&Term]| {
            terms.iter().flat_map(|term| term.parts()).filter_map(group).map(Vec::len).max().unwrap_or(1)
        };
        match statement {
            Statement::Comparison(left, relation, right) => (0..count(&[left, right]))
                .map(|index| Statement::Comparison(nth(left, index), *relation, nth(right, index)))
                .collect(),
            Statement::Or(all) => (0..count(&statement.sides().concat()))
                .map(|index| {
                    let one =
                        |(left, relation, right): &Compared| (nth(left, index), *relation, nth(right, index));
                    Statement::Or(
                        all.iter().map(|comparisons| comparisons.iter().map(one).collect()).collect(),
                    )
                })
                .collect(),
            Statement::Kind(own, kind) => {
                (0..count(&[own])).map(|index| Statement::Kind(nth(own, index), kind.clone())).collect()
            }
            Statement::AllDecimals(own) => {
                Vec::from_iter((0..count(&[own])).map(|index| Statement::AllDecimals(nth(own, index))))
            }
            Statement::Format(own, format) => {
                (0..count(&[own])).map(|index| Statement::Format(nth(own, index), format.clone())).collect()
            }
            Statement::Span(_) | Statement::Stock(..) => vec![statement.clone()],
            // Of rows: edges are their first two items, and they are sorted by their first.
            Statement::Predicate(property, names, at)
                if names.len() == 1 && names[0].name().is_some_and(|name| name.contains('[')) =>
            {
                let most = match property {
                    Property::Distinct => usize::MAX,
                    _ => 1 + usize::from(property.is_of_graph()),
                };
                let items = (0..count(&[&names[0]]).min(most)).map(|index| nth(&names[0], index));
                vec![Statement::Predicate(*property, items.collect(), *at)]
            }
            Statement::Predicate(property, names, at) => (0..count(&Vec::from_iter(names)))
                .map(|index| {
                    Statement::Predicate(*property, names.iter().map(|own| nth(own, index)).collect(), *at)
                })
                .collect(),
        }
    }

    /// Adds to `statements`, or mends in them, what the variable `own` is made of, given its type.
    pub fn settle_kind(
        &self,
        own: &str,
        kind: &Type,
        at: At,
        statements: &mut Vec<Statement>,
    ) -> Result<(), Mistake> {
        let stated = statements.iter_mut().find_map(|statement| match statement {
            Statement::Kind(term, stated) if term.name() == Some(own) => Some(stated),
            _ => None,
        });
        let implied = match (kind, stated) {
            (_, Some(stated)) => {
                if let Kind::Text(letters) = stated
                    && *kind != Type::Text
                {
                    *stated = Kind::Word(letters.iter().map(|&letter| char::from(letter).into()).collect());
                }
                return Ok(());
            }
            (Type::Bool, _) => Kind::Word(vec!["false".into(), "true".into()]),
            (Type::Float, _) => Kind::Real(DECIMALS),
            (Type::Text | Type::Char, _) => {
                return Err(
                    at.mistake(format!("say what `{own}` is made of, with a line such as `{own} in [a-z]`"))
                );
            }
            _ => return Ok(()),
        };
        statements.push(Statement::Kind(Term::named(own, at), implied));
        Ok(())
    }
}
