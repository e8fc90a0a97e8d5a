//! `gen SEED SIZE`: a tree of at most SIZE nodes, from a chain to a bush.

#[path = "../lib/jury/arguments.rs"]
mod arguments;

fn main() -> Result<(), algo::scan::Error> {
    let (mut rng, size) = arguments::read(200_000)?;
    let nodes = arguments::up_to(&mut rng, size);
    let mut order: Vec<usize> = (1..=nodes).collect();
    if rng.below(3) > 0 {
        rng.shuffle(&mut order[1..]);
    }
    // Each node hangs under one of the few that came just before it: the fewer, the deeper the tree.
    let reach = [1, 3, nodes, nodes][rng.below(4)];
    let mut parents = vec![String::new(); nodes + 1];
    for (place, &node) in order.iter().enumerate().skip(1) {
        parents[node] = order[place - rng.between(1, place.min(reach))].to_string();
    }
    println!("{nodes}\n{}", parents[2..].join(" "));
    Ok(())
}
