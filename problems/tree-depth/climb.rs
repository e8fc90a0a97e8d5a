//! Reads a tree strictly, and finds each node's depth without a search, by climbing to a node of known depth.

use algo::scan::{Error, Scanner};

/// The depth of the tree on stdin, which may have up to `limit` nodes.
pub fn depth(limit: usize) -> Result<usize, Error> {
    let mut input = Scanner::by_lines(std::io::stdin());
    let nodes = input.integer("the number of nodes", 1..=limit)?;
    input.end_line()?;
    let mut parents = vec![0, 0];
    for _ in 2..=nodes {
        parents.push(input.integer("a parent", 1..=nodes)?);
    }
    input.end()?;

    let mut depths = vec![0; nodes + 1];
    depths[1] = 1;
    for start in 2..=nodes {
        let (mut node, mut climbed) = (start, Vec::new());
        while depths[node] == 0 {
            if climbed.len() == nodes {
                return Err(format!("not a tree: node {node} is its own ancestor").into());
            }
            climbed.push(node);
            node = parents[node];
        }
        for &node in climbed.iter().rev() {
            depths[node] = depths[parents[node]] + 1;
        }
    }
    Ok(depths.into_iter().fold(1, usize::max))
}
