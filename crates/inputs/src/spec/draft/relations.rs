//! Guesses which of the usual relations hold, such as `l <= r` or `tree(u, v)`, from those that every input shows.

use super::evidence::Evidence;
use super::ranges::GuessedRange;
use crate::leetcode::{Signature, Type};
use crate::spec::model::Node;
use crate::spec::parse::length;

/// A relation counts once it has held for enough values: few for an unlikely one, and many for a likely one.
const FEW: usize = 4;
const SOME: usize = 20;
const MANY: usize = 100;

struct Relations<'a> {
    evidence: &'a Evidence<'a>,
    ranges: &'a [Option<GuessedRange>],
}

/// Returns the relations within each block. `ranges` has an entry for each variable.
pub fn all(evidence: &Evidence, ranges: &[Option<GuessedRange>]) -> Vec<String> {
    let relations = Relations { evidence, ranges };
    let of_block = |id| [relations.across_rounds(id), relations.within_lines(id)].concat();
    (0..evidence.spec.blocks.len()).flat_map(of_block).collect()
}

impl Relations<'_> {
    fn name(&self, var: usize) -> &str {
        &self.evidence.spec.vars[var].name
    }

    fn is_index(&self, var: usize) -> bool {
        self.ranges[var].as_ref().is_some_and(|range| range.is_index)
    }

    /// Returns the first of `choices` that holds, and that has been seen for as many values as it needs.
    fn first_of(&self, vars: &[usize], choices: &[(usize, String)]) -> Option<String> {
        let seen = self.evidence.seen(vars[0]).count();
        let ranges: Vec<&str> =
            vars.iter().flat_map(|&var| &self.ranges[var]).map(|range| &*range.text).collect();
        let holds = |choice: &&String| self.evidence.shows(&[&ranges[..], &[choice]].concat());
        choices.iter().filter(|(needed, _)| seen >= *needed).map(|(_, choice)| choice).find(holds).cloned()
    }

    fn across_rounds(&self, id: usize) -> Vec<String> {
        let Evidence { spec, .. } = self.evidence;
        let block = &spec.blocks[id];
        let is_one_short = block.count.node_count() > 1;
        let varies =
            |var| self.evidence.seen(var).min() < self.evidence.seen(var).max() || spec.vars[var].is_text();
        match values(&block.body)[..] {
            _ if Some(id) == spec.sub_tests && spec.blocks.len() > 1 => Vec::new(),
            [var] if varies(var) => self.of_array(var, is_one_short),
            [u, v, ..] if self.is_index(u) && self.is_index(v) => self.of_edges([u, v], is_one_short),
            _ => Vec::new(),
        }
    }

    fn of_array(&self, var: usize, is_one_short: bool) -> Vec<String> {
        let a = self.name(var);
        let for_parents = if is_one_short { FEW } else { MANY };
        let kinds = [
            (FEW, format!("permutation({a})")),
            (for_parents, format!("{a} <= i")),
            (for_parents, format!("tree({a})")),
            (MANY, format!("distinct({a})")),
        ];
        let order = [(SOME, format!("sorted({a})"))];
        self.first_of(&[var], &kinds).into_iter().chain(self.first_of(&[var], &order)).collect()
    }

    fn of_edges(&self, ends: [usize; 2], is_one_short: bool) -> Vec<String> {
        let [u, v] = ends.map(|end| self.name(end));
        let holding = |needed, property| self.first_of(&ends, &[(needed, format!("{property}({u}, {v})"))]);
        match holding(if is_one_short { 1 } else { MANY }, "tree") {
            Some(tree) => vec![tree],
            None => ["simple", "connected", "dag"]
                .into_iter()
                .filter_map(|property| holding(SOME, property))
                .collect(),
        }
    }

    fn within_lines(&self, id: usize) -> Vec<String> {
        let body = &self.evidence.spec.blocks[id].body;
        let branches = body
            .iter()
            .flat_map(|node| if let Node::Either(_, branches) = node { &branches[..] } else { &[] });
        let lines: Vec<Vec<usize>> = branches.chain([body]).map(|nodes| values(nodes)).collect();
        lines
            .iter()
            .flat_map(|line| line.windows(2))
            .filter_map(|pair| self.of_pair(pair[0], pair[1]))
            .collect()
    }

    fn of_pair(&self, left: usize, right: usize) -> Option<String> {
        let [a, b] = [left, right].map(|var| self.name(var));
        let for_order = if self.is_index(left) && self.is_index(right) { 2 } else { SOME };
        let choices =
            [(SOME, format!("{a} < {b}")), (for_order, format!("{a} <= {b}")), (MANY, format!("{a} != {b}"))];
        self.first_of(&[left, right], &choices)
    }
}

fn values(nodes: &[Node]) -> Vec<usize> {
    nodes.iter().filter_map(|node| if let Node::Value(var) = node { Some(*var) } else { None }).collect()
}

/// Returns, for the length of each list and of its rows, the equalities that it may have, the likeliest first.
pub fn equal_lengths(signature: &Signature) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    let mut earlier = Vec::new();
    for (name, kind) in signature.first.parameters.iter().filter(|(_, kind)| matches!(kind, Type::List(_))) {
        all.push(earlier.iter().map(|other| format!("{} = {other}", length(name, 0))).collect());
        earlier.push(length(name, 0));
        if kind.innermost().1 == 2 {
            let row = length(name, 1);
            let counts = [length(name, 0), "2".into(), "3".into(), format!("{name}_columns")];
            all.push(counts.map(|count| format!("{row} = {count}")).into());
        }
    }
    all
}
