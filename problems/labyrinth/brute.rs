//! Find every cell's distance to B, then walk downhill from A.

#[path = "../lib/jury/map.rs"]
mod map;

fn main() -> Result<(), algo::scan::Error> {
    let map = map::Map::read(std::io::stdin(), 10_000)?;
    let moves = map.moves_to_b();
    let distance = |(row, column): map::Place| moves[row][column];
    let downhill = |place| {
        let mut steps = b"LRUD".iter().filter_map(|&letter| Some((letter, map.step(place, letter)?)));
        steps.find(|&(_, next)| distance(next) < distance(place))
    };

    let (mut place, mut path) = (map.a, String::new());
    while let Some((letter, next)) = downhill(place) {
        path.push(letter.into());
        place = next;
    }
    if place == map.b {
        println!("YES\n{}\n{path}", path.len());
    } else {
        println!("NO");
    }
    Ok(())
}
