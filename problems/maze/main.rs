//! AcWing 844: the fewest moves from the top left of a maze to the bottom right.

use algo::bfs::Bfs;
use algo::grid::Grid;
use algo::scan::{Error, Scanner};

fn main() -> Result<(), Error> {
    let mut input = Scanner::new(std::io::stdin());
    let rows = input.integer("the number of rows", 1..=10_000)?;
    let columns = input.integer("the number of columns", 1..=10_000)?;
    let mut walls = Grid::new(rows, columns, true);
    for row in 0..rows {
        for wall in walls.row_mut(row) {
            *wall = input.token("0 or 1", |token| matches!(token, b"0" | b"1").then(|| token == b"1"))?;
        }
    }
    input.end()?;

    // With the walls as its first marks, the search never enters one.
    let search = Bfs::new(walls.clone(), [walls.cell(0, 0)]);
    let exit = walls.cell(rows - 1, columns - 1);
    match search.distance_to(|&cell| cell == exit, |&cell| walls.neighbours(cell)) {
        Some(moves) => println!("{moves}"),
        None => println!("-1"),
    }
    Ok(())
}
