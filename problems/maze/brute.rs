//! No search at all: lower each cell's distance from its neighbours' until nothing changes.

use algo::scan::{Error, Scanner};

const FAR: i32 = i32::MAX / 2;

fn main() -> Result<(), Error> {
    let mut input = Scanner::new(std::io::stdin());
    let n = input.integer("the number of rows", 1..=1000)?;
    let m = input.integer("the number of columns", 1..=1000)?;
    let mut open = Vec::new();
    for at in 0..n * m {
        if input.integer("a cell", 0..=1)? == 0 {
            open.push((at / m + 1, at % m + 1));
        }
    }
    input.end()?;

    let mut moves = vec![vec![FAR; m + 2]; n + 2];
    // One move before the start, just outside the maze.
    moves[0][1] = -1;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(i, j) in &open {
            let best = 1 + moves[i - 1][j].min(moves[i + 1][j]).min(moves[i][j - 1]).min(moves[i][j + 1]);
            if best < moves[i][j] {
                moves[i][j] = best;
                changed = true;
            }
        }
    }
    println!("{}", if moves[n][m] == FAR { -1 } else { moves[n][m] });
    Ok(())
}
