//! Whether edges make a tree, or a graph that is simple, connected or acyclic.

use std::collections::HashSet;

use super::expr::Range;
use super::model::Property;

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
