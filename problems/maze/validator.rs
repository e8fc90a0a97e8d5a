//! Accepts exactly the inputs that README.md describes.

use algo::scan::{Error, Scanner};

fn main() -> Result<(), Error> {
    let mut input = Scanner::by_lines(std::io::stdin());
    let rows = input.integer("the number of rows", 1..=100)?;
    let columns = input.integer("the number of columns", 1..=100)?;
    input.end_line()?;
    for _ in 0..rows {
        for _ in 0..columns {
            input.token("0 or 1", |token| matches!(token, b"0" | b"1").then_some(()))?;
        }
        input.end_line()?;
    }
    input.end()
}
