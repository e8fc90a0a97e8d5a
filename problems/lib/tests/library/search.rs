use algo::bfs::Bfs;
use algo::bidirectional;
use algo::marks::{Marks, Trail};
use algo::random::Rng;
use std::collections::{HashMap, HashSet};

/// A small directed graph with loops and repeated edges, and a question about it.
#[derive(Debug)]
struct Graph {
    nodes: usize,
    edges: Vec<(usize, usize)>,
    walls: Vec<usize>,
    starts: Vec<usize>,
    goals: Vec<usize>,
}

fn graphs() -> impl Iterator<Item = Graph> {
    (0..3000).map(|seed| {
        let mut rng = Rng::new(seed);
        let nodes = rng.between(1, 16);
        let mut edges: Vec<_> =
            (0..rng.below(2 * nodes)).map(|_| (rng.below(nodes), rng.below(nodes))).collect();
        edges.extend((1..rng.below(nodes + 1)).map(|node| (node - 1, node)));
        let mut some = |most| (0..rng.between(0, most)).map(|_| rng.below(nodes)).collect();
        Graph { nodes, edges, walls: some(1), starts: some(3), goals: some(3) }
    })
}

impl Graph {
    fn after(&self, node: usize) -> Vec<usize> {
        self.edges.iter().filter(|edge| edge.0 == node).map(|edge| edge.1).collect()
    }

    fn before(&self, node: usize) -> Vec<usize> {
        self.edges.iter().filter(|edge| edge.1 == node).map(|edge| edge.0).collect()
    }

    fn search<M: Marks<usize>>(&self, mut marks: M, starts: &[usize]) -> Bfs<usize, M> {
        for wall in &self.walls {
            marks.mark(wall, None);
        }
        Bfs::new(marks, starts.iter().copied())
    }

    /// Bellman-Ford.
    fn distances(&self) -> Vec<Option<usize>> {
        let is_open = |node| !self.walls.contains(&node);
        let mut best: Vec<_> =
            (0..self.nodes).map(|n| (is_open(n) && self.starts.contains(&n)).then_some(0)).collect();
        for _ in 0..self.nodes {
            for &(from, to) in self.edges.iter().filter(|edge| is_open(edge.1)) {
                best[to] = best[to].into_iter().chain(best[from].map(|distance| distance + 1)).min();
            }
        }
        best
    }

    fn shortest(&self) -> Option<usize> {
        let distances = self.distances();
        self.goals.iter().filter_map(|&goal| distances[goal]).min()
    }
}

macro_rules! with_all_marks {
    ($check:ident) => {
        for graph in graphs() {
            $check(&graph, vec![false; graph.nodes]);
            $check(&graph, vec![None; graph.nodes]);
            $check(&graph, HashSet::new());
            $check(&graph, HashMap::new());
        }
    };
}

#[test]
fn levels_hold_the_nodes_at_each_distance_and_each_is_expanded_once() {
    fn check(graph: &Graph, marks: impl Marks<usize>) {
        let distances = graph.distances();
        let mut search = graph.search(marks, &graph.starts);
        let mut expanded = HashSet::new();
        for depth in 0..=graph.nodes {
            let mut level = search.level().to_vec();
            level.sort();
            let expected: Vec<_> = (0..graph.nodes).filter(|&node| distances[node] == Some(depth)).collect();
            assert_eq!(level, expected, "{graph:?}");
            let more = search.advance(|&node| {
                assert!(expanded.insert(node), "{graph:?}");
                graph.after(node)
            });
            assert_eq!(more, distances.contains(&Some(depth + 1)), "{graph:?}");
        }
        assert_eq!(search.depth(), distances.iter().flatten().max().map_or(0, |most| most + 1), "{graph:?}");
    }
    with_all_marks!(check);
}

#[test]
fn distances_come_once_each_and_nearest_first() {
    fn check(graph: &Graph, marks: impl Marks<usize>) {
        let mut table = vec![None; graph.nodes];
        let mut farthest = 0;
        for (node, distance) in graph.search(marks, &graph.starts).distances(|&node| graph.after(node)) {
            assert!(table[node].replace(distance).is_none() && distance >= farthest, "{graph:?}");
            farthest = distance;
        }
        assert_eq!(table, graph.distances(), "{graph:?}");
    }
    with_all_marks!(check);
}

#[test]
fn the_nearest_goal_is_found_from_one_end_and_from_both() {
    fn check(graph: &Graph, marks: impl Marks<usize> + Clone) {
        let from = |starts| graph.search(marks.clone(), starts);
        let (after, before) = (|&node: &usize| graph.after(node), |&node: &usize| graph.before(node));
        let one_way = from(&graph.starts).distance_to(|node| graph.goals.contains(node), after);
        let both_ways = bidirectional::distance(from(&graph.starts), from(&graph.goals), after, before);
        assert_eq!((one_way, both_ways), (graph.shortest(), graph.shortest()), "{graph:?}");
    }
    with_all_marks!(check);
}

#[test]
fn paths_replay() {
    fn check(graph: &Graph, trail: impl Trail<usize>) {
        let path =
            graph.search(trail, &graph.starts).path_to(|n| graph.goals.contains(n), |&n| graph.after(n));
        assert_eq!(path.as_ref().map(|path| path.len() - 1), graph.shortest(), "{graph:?}");
        let Some(path) = path else { return };
        assert!(graph.starts.contains(&path[0]) && graph.goals.contains(&path[path.len() - 1]), "{graph:?}");
        assert!(path.windows(2).all(|step| graph.edges.contains(&(step[0], step[1]))), "{graph:?}");
        assert!(path.iter().all(|node| !graph.walls.contains(node)), "{graph:?}");
    }
    for graph in graphs() {
        check(&graph, vec![None; graph.nodes]);
        check(&graph, HashMap::new());
    }
}

#[test]
fn the_smaller_frontier_grows_whichever_end_it_is() {
    // An endless binary tree: down from the root a level doubles, up from a leaf it holds one node.
    let leaf = 1u64 << 16;
    let search = |node| Bfs::new(HashSet::new(), [node]);
    let up = |&node: &u64| [node / 2];
    let down = |&node: &u64| {
        assert_eq!(node, 1, "the larger frontier grew");
        [2 * node, 2 * node + 1]
    };
    assert_eq!(bidirectional::distance(search(1), search(leaf), down, up), Some(16));
    assert_eq!(bidirectional::distance(search(leaf), search(1), up, down), Some(16));
}

#[test]
fn a_state_may_own_memory() {
    let longer = |text: &String| ['a', 'b'].map(|letter| format!("{text}{letter}"));
    let path = Bfs::new(HashMap::new(), [String::new()]).path_to(|text| text == "ba", longer);
    assert_eq!(path.unwrap(), ["", "b", "ba"]);
}
