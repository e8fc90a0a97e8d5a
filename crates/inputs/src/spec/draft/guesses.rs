//! The constraints of a draft: the ranges that were seen, and of the usual relations those that always held.

use super::Fit;
use crate::leetcode::Signature;
use crate::spec::model::{Kind, Node, Spec};
use crate::spec::parse::flattened_power;
use crate::spec::plain;
use crate::spec::walk::Values;

/// So many values make a property more than chance: an unlikely one, a fairly likely one, and a likely one.
const FEW: usize = 4;
const SOME: usize = 20;
const MANY: usize = 100;

struct Guesser<'a> {
    signature: Option<&'a Signature>,
    /// The layout and the kinds.
    known: String,
    spec: Spec,
    values: Vec<Values>,
    fit: Fit,
}

pub fn constraints(
    known: String,
    inputs: &[&[u8]],
    signature: Option<&Signature>,
    fit: Fit,
) -> Option<Vec<String>> {
    let spec = Spec::parse_unbounded(&known, signature).ok()?;
    let values = inputs.iter().map(|input| spec.read(input).ok()).collect::<Option<Vec<_>>>()?;
    let guesser = Guesser { signature, known, spec, values, fit };
    let bounds: Vec<Option<String>> = (0..guesser.spec.vars.len()).map(|var| guesser.bound(var)).collect();
    let properties = (0..guesser.spec.blocks.len()).flat_map(|block| guesser.properties(block, &bounds));
    Some(bounds.iter().flatten().cloned().chain(properties).collect())
}

impl Guesser<'_> {
    fn holds(&self, constraint: &str) -> bool {
        let spec = Spec::parse_unbounded(&format!("{}\n{constraint}", self.known), self.signature);
        spec.is_ok_and(|spec| self.values.iter().all(|values| spec.check(values).is_ok()))
    }

    fn seen(&self, var: usize) -> impl Iterator<Item = i128> {
        // A constraint holds for all that have its name.
        let columns = self.values.iter().flat_map(|values| self.spec.vars.iter().zip(&values.0));
        columns
            .filter(move |(other, _)| other.name == self.spec.vars[var].name)
            .flat_map(|(_, column)| column.numbers.iter().copied())
    }

    fn bound(&self, var: usize) -> Option<String> {
        let spec = &self.spec;
        let vars = &self.spec.vars;
        let own = Some(&vars[var]).filter(|own| own.is_number() || own.is_text())?;
        let name = vars[var].number_name();
        let least = self.seen(var).min().unwrap_or(1);
        let most = self.seen(var).max().unwrap_or(1);
        let mut earlier: Vec<usize> =
            (0..var).filter(|&other| own.scopes.starts_with(&vars[other].scopes)).collect();
        let relations: Vec<String> = if own.is_text() {
            earlier.retain(|&other| most > 1 && (vars[other].kind == Kind::Integer || vars[other].is_text()));
            earlier.sort_by_key(|&other| (vars[other].is_text(), spec.is_count(other)));
            earlier.iter().map(|&other| format!("{name} = {}", vars[other].number_name())).collect()
        } else {
            let is_limit = |other: usize| {
                let is_outer = vars[other].block != own.block && !(other == 0 && spec.sub_tests.is_some());
                vars[other].kind == Kind::Integer
                    && (is_outer || (vars[other].block == own.block && spec.is_count(other)))
            };
            earlier.retain(|&other| {
                own.kind == Kind::Integer && !spec.is_count(var) && least >= 0 && is_limit(other)
            });
            earlier
                .iter()
                .map(|&other| format!("{} <= {name} <= {}", least.min(1), vars[other].name))
                .collect()
        };
        let shown = |number: i128| {
            let mut shown = Vec::new();
            plain::write_value(
                &mut shown,
                if own.is_text() { &Kind::Integer } else { &own.kind },
                number,
                &[],
            );
            match flattened_power(number.abs()) {
                // A number that looks like a flattened power would be refused.
                Some(_) if !shown.contains(&b'.') => format!("{}+1", number - 1),
                _ => String::from_utf8_lossy(&shown).into_owned(),
            }
        };
        // One sub-test can always stand alone.
        let is_count_of_sub_tests = var == 0 && spec.sub_tests.is_some();
        let least = match self.fit {
            Fit::Loose if !own.is_text() && !is_count_of_sub_tests => least.min(0),
            Fit::Loose => least.min(1),
            Fit::Tight if is_count_of_sub_tests => least.min(1),
            Fit::Tight => least,
        };
        let range = || format!("{} <= {name} <= {}", shown(least), shown(most));
        Some(relations.into_iter().find(|relation| self.holds(relation)).unwrap_or_else(range))
    }

    fn properties(&self, id: usize, bounds: &[Option<String>]) -> Vec<String> {
        let block = &self.spec.blocks[id];
        let name = |var: usize| &self.spec.vars[var].name;
        let values = |nodes: &[Node]| -> Vec<usize> {
            nodes
                .iter()
                .filter_map(|node| if let Node::Value(var) = node { Some(*var) } else { None })
                .collect()
        };
        let bound = |var: usize| bounds[var].as_deref().unwrap_or_default();
        let is_index =
            |var: usize| bound(var).ends_with(char::is_alphabetic) && self.spec.vars[var].is_number();
        // The first of `choices` that holds, of those for which enough values were seen.
        let first_of = |vars: &[usize], choices: &[(usize, &str)]| {
            let seen = self.seen(vars[0]).count();
            let limits = vars.iter().map(|&var| bound(var)).collect::<Vec<_>>().join("\n");
            let spell = |choice: &str| {
                choice.replace("{0}", name(vars[0])).replace("{1}", name(vars[vars.len() - 1]))
            };
            let choices =
                choices.iter().filter(|(needed, _)| seen >= *needed).map(|(_, choice)| spell(choice));
            choices.into_iter().find(|choice| self.holds(&format!("{choice}\n{limits}")))
        };
        let own = values(&block.body);
        let mut found = Vec::new();
        let is_one_short = block.count.node_count() > 1;
        match own[..] {
            _ if Some(id) == self.spec.sub_tests && self.spec.blocks.len() > 1 => {}
            [a] if self.seen(a).min() < self.seen(a).max() || self.spec.vars[a].is_text() => {
                let parents = if is_one_short { FEW } else { MANY };
                found.extend(first_of(
                    &[a],
                    &[
                        (FEW, "permutation({0})"),
                        (parents, "{0} <= i"),
                        (parents, "tree({0})"),
                        (MANY, "distinct({0})"),
                    ],
                ));
                found.extend(first_of(&[a], &[(SOME, "sorted({0})")]));
            }
            [u, v, ..] if is_index(u) && is_index(v) => {
                match first_of(&[u, v], &[(if is_one_short { 1 } else { MANY }, "tree({0}, {1})")]) {
                    Some(tree) => {
                        return [tree].into_iter().chain(first_of(&[u, v], &[(SOME, "{0} < {1}")])).collect();
                    }
                    None => {
                        let properties = ["simple({0}, {1})", "connected({0}, {1})", "dag({0}, {1})"];
                        found.extend(
                            properties
                                .into_iter()
                                .filter_map(|property| first_of(&[u, v], &[(SOME, property)])),
                        );
                    }
                }
            }
            _ => {}
        }
        let branches = block
            .body
            .iter()
            .flat_map(|node| if let Node::Either(_, branches) = node { &branches[..] } else { &[] });
        for line in branches.map(|branch| values(branch)).chain([own]) {
            for pair in line.windows(2) {
                let ordered = if is_index(pair[0]) && is_index(pair[1]) { 2 } else { SOME };
                found.extend(first_of(
                    pair,
                    &[(SOME, "{0} < {1}"), (ordered, "{0} <= {1}"), (MANY, "{0} != {1}")],
                ));
            }
        }
        found
    }
}
