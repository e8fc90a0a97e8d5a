//! A slow solution that is surely right. `judge stress` takes its output as the answer.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("text");
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().expect("more input");

    let n: i64 = next().parse().expect("a number");
    println!("{}", (0..n).count());
}
