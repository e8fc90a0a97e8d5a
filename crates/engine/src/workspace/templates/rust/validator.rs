//! Reads an input, and exits with 0 only if it is legal.

use std::io;

fn main() -> Result<(), &'static str> {
    let input = io::read_to_string(io::stdin()).or(Err("the input must be text"))?;
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().and_then(|token| token.parse::<i64>().ok());

    next().filter(|n| (1..=1_000_000_000).contains(n)).ok_or("n must be from 1 to 10^9")?;
    tokens.next().map_or(Ok(()), |_| Err("nothing may follow n"))
}
