//! Accepts exactly the inputs that README.md describes.

#[path = "../lib/jury/map.rs"]
mod map;

fn main() -> Result<(), algo::scan::Error> {
    map::Map::read(std::io::stdin(), 1000).map(drop)
}
