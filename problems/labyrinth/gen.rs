//! `gen SEED SIZE`: a map of at most SIZE x SIZE, and at least two cells.

#[path = "../lib/jury/arguments.rs"]
mod arguments;
#[path = "../lib/jury/layout.rs"]
mod layout;
#[path = "../lib/jury/map.rs"]
mod map;

fn main() -> Result<(), algo::scan::Error> {
    let (mut rng, size) = arguments::read(1000)?;
    let (rows, columns) = match (arguments::up_to(&mut rng, size), arguments::up_to(&mut rng, size)) {
        (1, 1) => [(1, 2), (2, 1)][rng.below(2)],
        sides => sides,
    };
    let walls = layout::random(&mut rng, rows, columns);
    print!("{}", map::Map::with_random_ends(&mut rng, walls));
    Ok(())
}
