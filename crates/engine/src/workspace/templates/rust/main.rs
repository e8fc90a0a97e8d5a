use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let lines = io::stdin().lines().map_while(Result::ok);
    let mut tokens = lines.flat_map(|line| line.leak().split_ascii_whitespace());
    let mut next = || tokens.next().expect("more input");
    let mut out = BufWriter::new(io::stdout().lock());

    let n: i64 = next().parse().expect("a number");
    writeln!(out, "{n}")
}
