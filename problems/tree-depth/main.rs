//! The depth of a rooted tree is the number of levels that BFS passes. No recursion, so a chain is no danger.

use algo::bfs::Bfs;
use algo::scan::{Error, Scanner};

const ROOT: usize = 1;

fn main() -> Result<(), Error> {
    let mut input = Scanner::new(std::io::stdin());
    let nodes = input.integer("the number of nodes", 1..=10_000_000)?;
    // Each node's children form a linked list, so the tree takes two arrays and not a `Vec` for each node.
    let (mut first_child, mut next_sibling) = (vec![None; nodes + 1], vec![None; nodes + 1]);
    for (node, sibling) in next_sibling.iter_mut().enumerate().skip(ROOT + 1) {
        let parent = input.integer("a parent", 1..=nodes)?;
        *sibling = first_child[parent].replace(node);
    }
    input.end()?;

    let children = |&node: &usize| std::iter::successors(first_child[node], |&child| next_sibling[child]);
    let mut search = Bfs::new(vec![false; nodes + 1], [ROOT]);
    let mut reached = 1;
    while search.advance(children) {
        reached += search.level().len();
    }
    if reached < nodes {
        return Err(format!("not a tree: only {reached} of the {nodes} nodes lead up to the root").into());
    }
    println!("{}", search.depth());
    Ok(())
}
