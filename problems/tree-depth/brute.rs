//! Climbs up from every node, where the solver searches down from the root.

mod climb;

fn main() -> Result<(), algo::scan::Error> {
    println!("{}", climb::depth(10_000_000)?);
    Ok(())
}
