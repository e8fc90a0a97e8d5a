//! Random mazes, as rows in which `true` is a wall.

use algo::random::Rng;

/// A maze of one of several kinds: most can be crossed, and many only by a detour.
pub fn random(rng: &mut Rng, rows: usize, columns: usize) -> Vec<Vec<bool>> {
    match rng.below(4) {
        0 => {
            let percent = rng.below(45);
            scattered(rng, rows, columns, percent)
        }
        1 => winding(rng, rows, columns),
        kind => {
            // Flipping a few cells opens short cuts and shuts corridors.
            let mut walls = if kind == 2 { winding(rng, rows, columns) } else { snake(rng, rows, columns) };
            for _ in 0..rng.below(rows.min(columns)) {
                walls[rng.below(rows)][rng.below(columns)] ^= true;
            }
            walls
        }
    }
}

/// Each cell is a wall with a chance of `percent` in 100.
pub fn scattered(rng: &mut Rng, rows: usize, columns: usize, percent: usize) -> Vec<Vec<bool>> {
    (0..rows).map(|_| (0..columns).map(|_| rng.below(100) < percent).collect()).collect()
}

/// One corridor that runs to and fro, along the rows or along the columns.
pub fn snake(rng: &mut Rng, rows: usize, columns: usize) -> Vec<Vec<bool>> {
    let is_wall =
        |lane: usize, along, length| lane % 2 == 1 && along != if lane % 4 == 1 { length - 1 } else { 0 };
    let along_rows = rng.below(2) == 0;
    let cell =
        |row, column| if along_rows { is_wall(row, column, columns) } else { is_wall(column, row, rows) };
    (0..rows).map(|row| (0..columns).map(|column| cell(row, column)).collect()).collect()
}

/// Corridors dug depth first from the top left, which branch but never join.
pub fn winding(rng: &mut Rng, rows: usize, columns: usize) -> Vec<Vec<bool>> {
    let mut walls = vec![vec![true; columns]; rows];
    let mut pending = vec![(0usize, 0usize)];
    while let Some((row, column)) = pending.pop() {
        let mut around = vec![(row, column.wrapping_sub(1)), (row, column + 1)];
        around.extend([(row.wrapping_sub(1), column), (row + 1, column)]);
        around.retain(|&(row, column)| row < rows && column < columns);
        if walls[row][column] && around.iter().filter(|&&(row, column)| !walls[row][column]).count() <= 1 {
            walls[row][column] = false;
            rng.shuffle(&mut around);
            pending.extend(around);
        }
    }
    walls
}
