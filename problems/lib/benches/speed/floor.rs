//! Reads its input and exits: the least that a solver can cost.

fn main() -> std::io::Result<()> {
    println!("{}", std::io::read_to_string(std::io::stdin())?.len());
    Ok(())
}
