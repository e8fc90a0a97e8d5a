//! AcWing 844: the fewest moves from the top left of a maze to the bottom right.

use algo::bfs::Bfs;
use algo::grid::{Grid, Tile};
use algo::scan::{Error, Scanner};

fn main() -> Result<(), Error> {
    let mut input = Scanner::new(std::io::stdin());
    let rows = input.integer("the number of rows", 1..=10_000)?;
    let columns = input.integer("the number of columns", 1..=10_000)?;
    let mut maze = Grid::new(rows, columns, Tile::WALL);
    for row in 0..rows {
        for tile in maze.row_mut(row) {
            *tile = input.token("0 or 1", |token| match token {
                &[digit] => [Tile::OPEN, Tile::WALL].get(usize::from(digit.wrapping_sub(b'0'))).copied(),
                _ => None,
            })?;
        }
    }
    input.end()?;

    // The search marks its own copy of the maze, and takes the walls for marked.
    let search = Bfs::new(maze.clone(), [maze.cell(0, 0)]);
    let exit = maze.cell(rows - 1, columns - 1);
    match search.distance_to(|&cell| cell == exit, |&cell| maze.neighbours(cell)) {
        Some(moves) => println!("{moves}"),
        None => println!("-1"),
    }
    Ok(())
}
