//! Accepts exactly the inputs that README.md describes.

#[path = "../lib/jury/map.rs"]
mod map;

fn main() -> Result<(), algo::scan::Error> {
    map::Map::read(std::io::stdin(), 50)?.shortest().ok_or("no path leads from A to B")?;
    Ok(())
}
