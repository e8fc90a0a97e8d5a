//! Maps of `.`, `#`, `A` and `B`, handled in the plainest way and without the searches that they help to check.

#![allow(dead_code)] // Each program that includes this file needs only a part of it.

use algo::random::Rng;
use algo::scan::{Error, Scanner};
use std::collections::VecDeque;
use std::fmt;
use std::io::Read;

/// A row and a column.
pub type Place = (usize, usize);

pub struct Map {
    pub walls: Vec<Vec<bool>>,
    pub a: Place,
    pub b: Place,
}

impl Map {
    /// Reads a whole input, strictly: `rows columns`, each at most `limit`, and then the rows.
    pub fn read(source: impl Read, limit: usize) -> Result<Self, Error> {
        let mut input = Scanner::by_lines(source);
        let rows = input.integer("the number of rows", 1..=limit)?;
        let columns = input.integer("the number of columns", 1..=limit)?;
        input.end_line()?;
        let mut cells = Vec::new();
        for _ in 0..rows {
            cells.extend(input.token(format_args!("a row of {columns} of `.#AB`"), |row| {
                (row.len() == columns && row.iter().all(|cell| b".#AB".contains(cell))).then(|| row.to_vec())
            })?);
            input.end_line()?;
        }
        input.end()?;

        let only = |letter: u8| match (0..cells.len()).filter(|&at| cells[at] == letter).collect::<Vec<_>>()[..]
        {
            [at] => Ok((at / columns, at % columns)),
            ref all => Err(format!("expected one `{}`, found {}", char::from(letter), all.len())),
        };
        let walls = cells.chunks(columns).map(|row| row.iter().map(|&cell| cell == b'#').collect()).collect();
        Ok(Self { walls, a: only(b'A')?, b: only(b'B')? })
    }

    /// Puts A and B on two different cells of `walls`, and opens those cells.
    pub fn with_random_ends(rng: &mut Rng, mut walls: Vec<Vec<bool>>) -> Self {
        let (count, columns) = (walls.len() * walls[0].len(), walls[0].len());
        let first = rng.below(count);
        let [a, b] =
            [first, (first + rng.between(1, count - 1)) % count].map(|at| (at / columns, at % columns));
        walls[a.0][a.1] = false;
        walls[b.0][b.1] = false;
        Self { walls, a, b }
    }

    /// Where a move leads; `None` into a wall, off the map, or for a letter outside `LRUD`.
    pub fn step(&self, (row, column): Place, letter: u8) -> Option<Place> {
        let (row, column) = match letter {
            b'L' => (row, column.checked_sub(1)?),
            b'R' => (row, column + 1),
            b'U' => (row.checked_sub(1)?, column),
            b'D' => (row + 1, column),
            _ => return None,
        };
        (!self.walls.get(row)?.get(column)?).then_some((row, column))
    }

    /// The fewest moves from each cell to B.
    pub fn moves_to_b(&self) -> Vec<Vec<Option<u32>>> {
        let mut moves = vec![vec![None; self.walls[0].len()]; self.walls.len()];
        let mut queue = VecDeque::from([(self.b, 0)]);
        while let Some((place, count)) = queue.pop_front() {
            if moves[place.0][place.1].is_none() {
                moves[place.0][place.1] = Some(count);
                queue.extend(
                    b"LRUD".iter().filter_map(|&letter| Some((self.step(place, letter)?, count + 1))),
                );
            }
        }
        moves
    }

    /// The fewest moves from A to B.
    pub fn shortest(&self) -> Option<u32> {
        self.moves_to_b()[self.a.0][self.a.1]
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.walls.len(), self.walls[0].len())?;
        for (row, walls) in self.walls.iter().enumerate() {
            let letter = |(column, &wall)| match (row, column) {
                place if place == self.a => 'A',
                place if place == self.b => 'B',
                _ if wall => '#',
                _ => '.',
            };
            writeln!(f, "{}", walls.iter().enumerate().map(letter).collect::<String>())?;
        }
        Ok(())
    }
}
