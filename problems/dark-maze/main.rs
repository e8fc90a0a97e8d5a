//! Depth first, not breadth first: a walker cannot jump from one end of a frontier to the other.

use algo::scan::{Error, Scanner};
use std::collections::HashSet;

/// Each move's letter, and what it adds to the row and the column. A move's opposite is at `index ^ 1`.
const MOVES: [(u8, i32, i32); 4] = [(b'L', 0, -1), (b'R', 0, 1), (b'U', -1, 0), (b'D', 1, 0)];

fn main() -> Result<(), Error> {
    let mut input = Scanner::new(std::io::stdin());
    let mut here = (0, 0);
    let mut seen = HashSet::new();
    let mut ways_back = Vec::new();
    loop {
        let open = input.token("the open directions, or EXIT", |token| {
            (token == b"EXIT" || token.iter().all(|letter| b"LRUD".contains(letter))).then(|| token.to_vec())
        })?;
        if open == b"EXIT" {
            return Ok(());
        }
        seen.insert(here);
        let after = move |way: usize| (here.0 + MOVES[way].1, here.1 + MOVES[way].2);
        let way = match (0..4).find(|&way| open.contains(&MOVES[way].0) && !seen.contains(&after(way))) {
            Some(way) => {
                ways_back.push(way ^ 1);
                way
            }
            None => ways_back.pop().ok_or("the maze has no exit")?,
        };
        here = after(way);
        // Rust flushes stdout at the end of each line.
        println!("{}", char::from(MOVES[way].0));
    }
}
