//! Accepts exactly the inputs that README.md describes.

mod climb;

fn main() -> Result<(), algo::scan::Error> {
    climb::depth(200_000).map(drop)
}
