//! Trees and graphs, on the vertices from 0.

use std::collections::HashSet;

use fastrand::Rng;

use crate::spec::graph;
use crate::spec::model::Property;
use crate::spec::shape::Graph;

/// What the other constraints on the ends of edges allow.
#[derive(Clone, Copy)]
pub struct Rules {
    pub may_loop: bool,
    /// Whether the second end of each edge has to be a vertex of its own.
    pub has_child: bool,
    pub may_relabel: bool,
    /// The root has to reach only one target, so the tree need not span the graph.
    pub has_target: bool,
}

/// The parent of each vertex but 0, which is the root.
pub fn parents(graph: Graph, vertices: usize, may_relabel: bool, random: &mut Rng) -> Vec<usize> {
    let mut parents = vec![0; vertices.saturating_sub(1)];
    let relabel = relabelling(if may_relabel { graph } else { Graph::Path }, vertices, random);
    for (parent, child) in tree(graph, vertices, random).into_iter().map(relabel) {
        parents[child - 1] = parent;
    }
    parents
}

/// Each edge leads from a parent to a child with a higher number.
fn tree(graph: Graph, vertices: usize, random: &mut Rng) -> Vec<(usize, usize)> {
    let parent = |child: usize| match graph {
        Graph::Random => random.usize(..child),
        Graph::Path | Graph::ReversedPath | Graph::Cycle => child - 1,
        Graph::Branching if random.usize(..=vertices.isqrt()) > 0 => child - 1,
        Graph::Branching => random.usize(child / 2..child),
        Graph::Star => 0,
        Graph::Caterpillar => (child - 1) / 2 * 2,
        Graph::Deep => random.usize(child.saturating_sub(3)..child),
        Graph::Binary => (child - 1) / 2,
    };
    (1..vertices).map(parent).zip(1..).collect()
}

/// The root keeps its number, as solvers start from it.
fn relabelling(
    graph: Graph,
    vertices: usize,
    random: &mut Rng,
) -> impl Fn((usize, usize)) -> (usize, usize) + use<> {
    let mut labels: Vec<usize> = (0..vertices).collect();
    match (graph, labels.get_mut(1..)) {
        (Graph::Random | Graph::Deep, Some(others)) => random.shuffle(others),
        (Graph::ReversedPath, Some(others)) => others.reverse(),
        _ => {}
    }
    move |(u, v)| (labels[u], labels[v])
}

/// `count` edges with `properties`: a tree of the shape as far as they reach, and then others.
/// `None` if there are not so many.
pub fn edges(
    graph: Graph,
    properties: &[Property],
    vertices: usize,
    count: usize,
    Rules { may_loop, has_child, may_relabel, has_target }: Rules,
    random: &mut Rng,
) -> Option<Vec<(usize, usize)>> {
    let has = |property| properties.contains(&property);
    let is_simple = has(Property::Simple) || has(Property::Distinct);
    let may_loop = may_loop && !is_simple && !has(Property::Dag);
    let pairs = vertices.saturating_mul(vertices.saturating_sub(1)) / 2;
    if count > 0 && (vertices == 0 || (pairs == 0 && !may_loop) || (is_simple && count > pairs)) {
        return None;
    }
    if has_child && count >= vertices.max(1) {
        return None;
    }
    let is_spanned = has_child || graph != Graph::Random || has(Property::Tree) || has(Property::Connected);
    let most = vertices.min(count + 1);
    let spanned = match (is_spanned, has(Property::Reaches)) {
        (false, false) => 0,
        (false, true) if has_target => random.usize(most.min(2)..=most),
        _ => most,
    };
    let mut edges = tree(graph, spanned, random);
    // The edges by which the root reaches the others keep their direction.
    let directed = if has(Property::Reaches) { edges.len() } else { 0 };
    if graph == Graph::Cycle && edges.len() < count && spanned > 2 {
        edges.push(if has(Property::Dag) { (0, spanned - 1) } else { (spanned - 1, 0) });
    }
    let undirected = edges.iter().map(|&(u, v)| (u.min(v), u.max(v)));
    let mut seen: HashSet<_> = if edges.len() < count { undirected.collect() } else { HashSet::new() };
    // Short edges keep a long graph long. Listing all pairs also serves where most of them are needed.
    let is_long = !matches!(graph, Graph::Random | Graph::Star | Graph::Binary);
    if is_long || (is_simple && count > pairs / 2) {
        let by_length = (1..vertices).flat_map(|length| (length..vertices).map(move |v| (v - length, v)));
        let wanted = if is_long { count - edges.len() } else { pairs };
        let mut others: Vec<_> = by_length.filter(|edge| !seen.contains(edge)).take(wanted).collect();
        random.shuffle(&mut others);
        edges.extend(others.into_iter().take(count - edges.len()));
    }
    while edges.len() < count {
        let u = random.usize(..vertices);
        let v = random.usize(..vertices);
        let edge = (u.min(v), u.max(v));
        edges.extend(((u != v || may_loop) && (!is_simple || seen.insert(edge))).then_some(edge));
    }
    if graph == Graph::ReversedPath {
        edges.reverse();
        return Some(edges);
    }
    if graph == Graph::Random {
        if !has_child && !has(Property::Dag) {
            edges[directed..].iter_mut().filter(|_| random.bool()).for_each(|(u, v)| std::mem::swap(u, v));
        }
        random.shuffle(&mut edges);
    }
    let relabel = relabelling(if may_relabel { graph } else { Graph::Path }, vertices, random);
    Some(edges.into_iter().map(relabel).collect())
}

/// Renames the root to `source`, and if that does not reach `target`, the greatest vertex that it does to `target`.
pub fn lead(edges: &mut [(usize, usize)], source: usize, target: Option<usize>) {
    exchange(edges, 0, source);
    let Some(target) = target else { return };
    let reached = graph::reached(edges.iter().map(|&(u, v)| (u as i128, v as i128)), source as i128);
    if !reached.contains(&(target as i128))
        && let Some(greatest) = reached.into_iter().filter(|&vertex| vertex != source as i128).max()
    {
        exchange(edges, greatest as usize, target);
    }
}

fn exchange(edges: &mut [(usize, usize)], one: usize, other: usize) {
    for end in edges.iter_mut().flat_map(|(u, v)| [u, v]).filter(|end| [one, other].contains(end)) {
        *end = one + other - *end;
    }
}
