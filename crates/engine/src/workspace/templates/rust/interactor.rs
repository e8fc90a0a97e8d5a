//! `interactor INPUT RESULT ANSWER` talks to the solver on stdin and stdout.
//! It exits with 0 for AC, or with 1 and a reason on stderr for WA. A checker, if any, reads RESULT.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::{env, process};

fn wrong(reason: &str) -> ! {
    eprintln!("{reason}");
    process::exit(1)
}

/// Reads a line at a time, and takes any bytes.
fn tokens(reader: impl BufRead) -> impl Iterator<Item = String> {
    reader.split(b'\n').map_while(Result::ok).flat_map(|line| {
        String::from_utf8_lossy(&line).split_ascii_whitespace().map(String::from).collect::<Vec<_>>()
    })
}

/// The solver may print anything, so its numbers are read with this.
fn read_int(solver: &mut impl Iterator<Item = String>) -> i64 {
    let token = solver.next().unwrap_or_else(|| wrong("expected an integer, but the output ended"));
    token.parse().unwrap_or_else(|_| wrong(&format!("expected an integer, got {token:.40}")))
}

fn main() {
    let args: Vec<_> = env::args_os().collect();
    let mut input = tokens(BufReader::new(File::open(&args[1]).expect("a file")));
    let mut solver = tokens(io::stdin().lock());
    let n: i64 = input.next().expect("n").parse().expect("a number");

    println!("{n}"); // This flushes. With a BufWriter, flush it, or the solver would wait for ever.
    let got = read_int(&mut solver);
    if got != n {
        wrong(&format!("expected {n}, got {got}"));
    }
    if solver.next().is_some() {
        wrong("there is more output after the answer");
    }
    fs::write(&args[2], format!("{got}\n")).expect("a file to write");
}
