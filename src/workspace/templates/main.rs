use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut tokens = input.split_ascii_whitespace();
    let mut next = || tokens.next().expect("more input");
    let mut out = BufWriter::new(io::stdout().lock());

    let n: i64 = next().parse().expect("a number");
    writeln!(out, "{n}")
}
