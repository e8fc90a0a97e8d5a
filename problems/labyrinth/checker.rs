//! `checker INPUT OUTPUT [ANSWER]`: replays the path. It finds the shortest length itself, so it reads no answer.

#[path = "../lib/jury/map.rs"]
mod map;
#[path = "../lib/jury/testlib.rs"]
mod testlib;

use algo::scan::{Error, Scanner};
use map::Map;
use std::fs::File;

fn main() -> std::process::ExitCode {
    testlib::conclude(|| {
        let arguments: Vec<_> = std::env::args_os().collect();
        let [_, input, output, ..] = &arguments[..] else {
            return Err("usage: checker INPUT OUTPUT [ANSWER]".into());
        };
        Ok(check(&Map::read(File::open(input)?, 10_000)?, Scanner::new(File::open(output)?)))
    })
}

fn check(map: &Map, mut output: Scanner<File>) -> Result<String, Error> {
    let says_yes =
        output.token("YES or NO", |token| matches!(token, b"YES" | b"NO").then(|| token == b"YES"))?;
    let shortest = match (says_yes, map.shortest()) {
        (true, Some(shortest)) => shortest,
        (true, None) => return Err("YES, but no path leads from A to B".into()),
        (false, Some(shortest)) => return Err(format!("NO, but there is a path of length {shortest}").into()),
        (false, None) => return output.end().map(|()| "no path".to_string()),
    };
    let length = output.integer("the length", 0..=u32::MAX)?;
    let path = output.token("a path of the letters LRUD", |path| {
        path.iter().all(|letter| b"LRUD".contains(letter)).then(|| path.to_vec())
    })?;
    output.end()?;
    if path.len() != length as usize {
        return Err(format!("the length is given as {length}, but the path's is {}", path.len()).into());
    }

    let name = |(row, column): map::Place| format!("row {}, column {}", row + 1, column + 1);
    let end = path.iter().zip(1..).try_fold(map.a, |place, (&letter, number)| {
        let blocked = || format!("move {number}, {} from {}, is blocked", char::from(letter), name(place));
        map.step(place, letter).ok_or_else(blocked)
    })?;
    if end != map.b {
        return Err(format!("the path ends in {}, but B is in {}", name(end), name(map.b)).into());
    }
    if length != shortest {
        return Err(format!("the path has length {length}, but the shortest has {shortest}").into());
    }
    Ok(format!("a shortest path, of length {length}"))
}
