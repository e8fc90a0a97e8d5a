//! `gen SEED SIZE`: a map of at most SIZE x (SIZE + 1), in which A leads to B.

#[path = "../lib/jury/arguments.rs"]
mod arguments;
#[path = "../lib/jury/layout.rs"]
mod layout;
#[path = "../lib/jury/map.rs"]
mod map;

fn main() -> Result<(), algo::scan::Error> {
    let (mut rng, size) = arguments::read(50)?;
    let (rows, columns) = (arguments::up_to(&mut rng, size), 1 + arguments::up_to(&mut rng, size.min(49)));
    loop {
        let walls = layout::random(&mut rng, rows, columns);
        let map = map::Map::with_random_ends(&mut rng, walls);
        if map.shortest().is_some() {
            print!("{map}");
            return Ok(());
        }
    }
}
