//! `interactor INPUT RESULT_FILE`: shows the solver one cell at a time. Its exit status is the whole verdict.

#[path = "../lib/jury/map.rs"]
mod map;
#[path = "../lib/jury/testlib.rs"]
mod testlib;

use algo::scan::{Error, Scanner};
use map::Map;
use std::io::{self, Read, Write};

/// Far more than all of a solver's moves, so that a line without end cannot fill the memory.
const MOST_BYTES: u64 = 1 << 20;

fn main() -> std::process::ExitCode {
    testlib::conclude(|| {
        let input = std::env::args_os().nth(1).ok_or("usage: interactor INPUT RESULT_FILE")?;
        let map = Map::read(std::fs::File::open(input)?, 50)?;
        map.shortest().ok_or("the input has no path from A to B")?;
        Ok(guide(&map))
    })
}

fn guide(map: &Map) -> Result<String, Error> {
    let budget = 2 * map.walls.iter().flatten().filter(|&&wall| !wall).count();
    let mut solver = Scanner::new(io::stdin().take(MOST_BYTES));
    let mut here = map.a;
    for number in 1..=budget {
        let open: String = "LRUD".chars().filter(|&way| map.step(here, way as u8).is_some()).collect();
        say(&open);
        here = solver.token(format_args!("move {number}, one letter of {open}"), |token| match token {
            &[way] => map.step(here, way),
            _ => None,
        })?;
        if here == map.b {
            say("EXIT");
            return Ok(format!("out in {number} of {budget} moves"));
        }
    }
    Err(format!("still inside after all {budget} moves").into())
}

/// A solver that has stopped listening is judged by what it wrote, so a failed write is no error.
fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}
