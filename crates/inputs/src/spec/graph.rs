//! These tests tell whether edges make a tree, a simple, connected or acyclic graph, or a way from one vertex to another.

use std::collections::{HashMap, HashSet};

use super::expr::Range;
use super::model::{Property, Spec};
use super::walk::State;

/// Disjoint sets. The one whose name is second in `join` gives the union its name.
pub struct Components(Vec<usize>);

impl Components {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn find(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// False if they were joined already.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a] = b;
        a != b
    }
}

/// What is wrong, and with which edge if one is to blame.
pub fn fault(
    property: Property,
    (first, last): Range,
    from: &[i128],
    to: &[i128],
) -> Option<(Option<usize>, String)> {
    let edges = || from.iter().copied().zip(to.iter().copied());
    let blame =
        |edge: usize, what: &str| (Some(edge), format!("the edge {} {} {what}", from[edge], to[edge]));
    let vertices = (last - first + 1).max(0);
    match property {
        Property::Simple => {
            let mut seen = HashSet::with_capacity(from.len());
            let edge = edges().position(|(u, v)| u == v || !seen.insert((u.min(v), u.max(v))))?;
            Some(blame(edge, if from[edge] == to[edge] { "is a loop" } else { "comes twice" }))
        }
        Property::Dag => has_cycle(from, to).then(|| (None, "the edges from here on make a cycle".into())),
        _ if vertices > from.len() as i128 + 1 => {
            Some((None, format!("{} edges cannot connect {vertices} vertices", from.len())))
        }
        _ => {
            if let Some(edge) = edges().position(|(u, v)| u.min(v) < first || u.max(v) > last) {
                return Some(blame(edge, &format!("leaves the vertices {first}..{last}")));
            }
            let mut components = Components::new(vertices as usize);
            for (edge, (u, v)) in edges().enumerate() {
                if !components.join((u - first) as usize, (v - first) as usize) && property == Property::Tree
                {
                    return Some(blame(edge, "closes a cycle"));
                }
            }
            let apart =
                (1..vertices as usize).find(|&vertex| components.find(vertex) != components.find(0))?;
            Some((
                None,
                format!("the edges from here on do not connect {first} with {}", first + apart as i128),
            ))
        }
    }
}

/// Takes away vertices that no edge enters, for as long as there are any.
fn has_cycle(from: &[i128], to: &[i128]) -> bool {
    let mut names = [from, to].concat();
    names.sort_unstable();
    names.dedup();
    let index = |name: &i128| names.partition_point(|other| other < name);
    let mut onward = vec![Vec::new(); names.len()];
    let mut entering = vec![0usize; names.len()];
    for (u, v) in from.iter().map(index).zip(to.iter().map(index)) {
        onward[u].push(v);
        entering[v] += 1;
    }
    let mut free: Vec<usize> = (0..names.len()).filter(|&vertex| entering[vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        for &next in &onward[vertex] {
            entering[next] -= 1;
            free.extend((entering[next] == 0).then_some(next));
        }
    }
    entering.iter().any(|&count| count > 0)
}

/// Returns the vertices that directed `edges` lead to from `source`, which is among them.
pub fn reached(edges: impl Iterator<Item = (i128, i128)>, source: i128) -> HashSet<i128> {
    let mut onward: HashMap<i128, Vec<i128>> = HashMap::new();
    edges.for_each(|(from, to)| onward.entry(from).or_default().push(to));
    let mut reached = HashSet::from([source]);
    let mut pending = vec![source];
    while let Some(vertex) = pending.pop() {
        pending.extend(onward.remove(&vertex).into_iter().flatten().filter(|&next| reached.insert(next)));
    }
    reached
}

/// Says which vertex the first of `ends` does not reach: the second, or without one, any of `vertices`.
pub fn unreached(vertices: Range, from: &[i128], to: &[i128], ends: &[i128]) -> Option<String> {
    let &source = ends.first()?;
    let reached = reached(from.iter().copied().zip(to.iter().copied()), source);
    let (first, last) = ends.get(1).map_or(vertices, |&target| (target, target));
    let missed = (first..=last).find(|vertex| !reached.contains(vertex))?;
    Some(format!("the edges from here on do not lead from {source} to {missed}"))
}

/// Returns whether the first cell of a grid reaches the last, in four directions through `open` cells.
pub fn has_path(open: &[bool], width: usize) -> bool {
    let mut unvisited = open.to_vec();
    let mut pending = vec![0];
    while let Some(cell) = pending.pop() {
        if !unvisited.get_mut(cell).is_some_and(std::mem::take) {
            continue;
        }
        if cell + 1 == open.len() {
            return true;
        }
        pending.extend(cell.checked_sub(width));
        pending.extend((cell % width > 0).then(|| cell - 1));
        pending.extend((cell % width + 1 < width).then_some(cell + 1));
        pending.push(cell + width);
    }
    false
}

impl Spec {
    /// Tells for each cell of the grid that `var` has just filled whether it is `open`, and also returns the width.
    pub(super) fn open_cells(
        &self,
        var: usize,
        (numbers, letters): (&[i128], &[u8]),
        open: &[i128],
        state: &State,
    ) -> (Vec<bool>, usize) {
        let own = &self.vars[var];
        if own.is_text() {
            let width = numbers.first().map_or(0, |&length| length as usize);
            return (letters.iter().map(|&letter| open.contains(&letter.into())).collect(), width.max(1));
        }
        let width = own.block.map_or(0, |row| state.counts[row]);
        (numbers.iter().map(|cell| open.contains(cell)).collect(), width.max(1))
    }
}
