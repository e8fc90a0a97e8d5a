//! Guesses which of the usual relations hold, such as `l <= r` or `tree(u, v)`, from those that every input shows.

use super::Fit;
use super::evidence::Evidence;
use super::ranges::GuessedRange;
use crate::leetcode::{Signature, Type};
use crate::spec::model::Node;
use crate::spec::parse::length;

/// This says for how many values a relation has to hold before it counts: few for one that is unlikely to hold by
/// chance, and many for one that is likely to.
struct Needed {
    few: usize,
    some: usize,
    many: usize,
}

/// Samples are small, and a relation that is missed makes illegal inputs, so a tight draft believes them sooner.
const TIGHT: Needed = Needed { few: 3, some: 5, many: 8 };
const LOOSE: Needed = Needed { few: 4, some: 20, many: 100 };

struct Relations<'a> {
    evidence: &'a Evidence<'a>,
    ranges: &'a [Option<GuessedRange>],
    needed: Needed,
}

/// Returns the relations within each line and each block. `ranges` has an entry for each variable.
pub fn all(evidence: &Evidence, ranges: &[Option<GuessedRange>]) -> Vec<String> {
    let needed = if evidence.fit == Fit::Tight { TIGHT } else { LOOSE };
    let relations = Relations { evidence, ranges, needed };
    let of_block =
        |id| [relations.across_rounds(id), relations.within_lines(&evidence.spec.blocks[id].body)].concat();
    let outermost = (evidence.fit == Fit::Tight).then(|| relations.within_lines(&evidence.spec.layout));
    outermost.into_iter().flatten().chain((0..evidence.spec.blocks.len()).flat_map(of_block)).collect()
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
            [x, y] if self.evidence.fit == Fit::Tight => {
                let points = format!("distinct({}, {})", self.name(x), self.name(y));
                Vec::from_iter(self.first_of(&[x, y], &[(self.needed.many, points)]))
            }
            _ => Vec::new(),
        }
    }

    fn of_array(&self, var: usize, is_one_short: bool) -> Vec<String> {
        let a = self.name(var);
        let for_parents = if is_one_short { self.needed.few } else { self.needed.many };
        let kinds = [
            (self.needed.few, format!("permutation({a})")),
            (for_parents, format!("{a} <= i")),
            (for_parents, format!("tree({a})")),
            (self.needed.many, format!("distinct({a})")),
        ];
        let order = [(self.needed.some, format!("sorted({a})"))];
        self.first_of(&[var], &kinds).into_iter().chain(self.first_of(&[var], &order)).collect()
    }

    fn of_edges(&self, ends: [usize; 2], is_one_short: bool) -> Vec<String> {
        let [u, v] = ends.map(|end| self.name(end));
        let holding = |needed, property| self.first_of(&ends, &[(needed, format!("{property}({u}, {v})"))]);
        match holding(if is_one_short { 1 } else { self.needed.many }, "tree") {
            Some(tree) => vec![tree],
            None => ["simple", "connected", "dag"]
                .into_iter()
                .filter_map(|property| holding(self.needed.some, property))
                .collect(),
        }
    }

    fn within_lines(&self, body: &[Node]) -> Vec<String> {
        let branches = body
            .iter()
            .flat_map(|node| if let Node::Either(_, branches) = node { &branches[..] } else { &[] });
        let lines: Vec<Vec<usize>> = branches.map(Vec::as_slice).chain([body]).map(values).collect();
        lines
            .iter()
            .flat_map(|line| line.windows(2))
            .filter_map(|pair| self.of_pair(pair[0], pair[1]))
            .collect()
    }

    fn of_pair(&self, left: usize, right: usize) -> Option<String> {
        let Needed { few, some, many } = self.needed;
        let seen = |var| self.evidence.seen(var);
        let are_indices = self.is_index(left) && self.is_index(right);
        // Ranges that do not overlap say it all.
        let are_apart = seen(left).max() <= seen(right).min() || seen(right).max() <= seen(left).min();
        if are_apart && !self.is_index(left) && !self.is_index(right) {
            return None;
        }
        let [a, b] = [left, right].map(|var| self.name(var));
        let for_order = match self.evidence.fit {
            _ if are_indices => 2,
            Fit::Tight => few,
            Fit::Loose => some,
        };
        let choices =
            [(some, format!("{a} < {b}")), (for_order, format!("{a} <= {b}")), (many, format!("{a} != {b}"))];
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
