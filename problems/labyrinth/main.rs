//! CSES 1193: a shortest path from A to B.

use algo::bfs::Bfs;
use algo::grid::{Cell, Grid, Tile};
use algo::scan::{Error, Scanner};

fn main() -> Result<(), Error> {
    let (maze, a, b) = read()?;
    // The search marks its own copy of the maze, and takes the walls for marked.
    let search = Bfs::new(maze.clone(), [a]);
    let Some(path) = search.path_to(|&cell| cell == b, |&cell| maze.neighbours(cell)) else {
        println!("NO");
        return Ok(());
    };
    let direction = |step: &[Cell]| maze.neighbours(step[0]).iter().position(|&cell| cell == step[1]);
    let moves: String = path.windows(2).filter_map(direction).map(|way| char::from(b"LRUD"[way])).collect();
    println!("YES\n{}\n{moves}", moves.len());
    Ok(())
}

fn read() -> Result<(Grid<Tile>, Cell, Cell), Error> {
    let mut input = Scanner::new(std::io::stdin());
    let rows = input.integer("the number of rows", 1..=10_000)?;
    let columns = input.integer("the number of columns", 1..=10_000)?;
    let mut maze = Grid::new(rows, columns, Tile::WALL);
    let mut letters = Vec::new();
    for row in 0..rows {
        let line = input.token(format_args!("a row of {columns} of `.#AB`"), |line| {
            // Without the early exits of `all` and `||`, many cells are tested at once.
            let is_cell = |c: u8| (c == b'.') | (c == b'#') | (c == b'A') | (c == b'B');
            let is_row = line.iter().fold(line.len() == columns, |so_far, &c| so_far & is_cell(c));
            is_row.then(|| line.to_vec())
        })?;
        for (tile, &cell) in maze.row_mut(row).iter_mut().zip(&line) {
            *tile = if cell == b'#' { Tile::WALL } else { Tile::OPEN };
        }
        if line.contains(&b'A') || line.contains(&b'B') {
            let ends = (0..columns).filter(|&column| line[column].is_ascii_uppercase());
            letters.extend(ends.map(|column| (line[column], maze.cell(row, column))));
        }
    }
    input.end()?;
    match letters[..] {
        [(b'A', a), (b'B', b)] | [(b'B', b), (b'A', a)] => Ok((maze, a, b)),
        _ => Err("expected one `A` and one `B`".into()),
    }
}
