//! `gen SEED SIZE`: a maze of at most SIZE x SIZE.

#[path = "../lib/jury/arguments.rs"]
mod arguments;
#[path = "../lib/jury/layout.rs"]
mod layout;

fn main() -> Result<(), algo::scan::Error> {
    let (mut rng, size) = arguments::read(100)?;
    let (rows, columns) = (arguments::up_to(&mut rng, size), arguments::up_to(&mut rng, size));
    let mut walls = layout::random(&mut rng, rows, columns);
    walls[0][0] = rng.below(20) == 0;
    walls[rows - 1][columns - 1] = rng.below(20) == 0;

    println!("{rows} {columns}");
    for row in walls {
        let values: Vec<&str> = row.iter().map(|&wall| if wall { "1" } else { "0" }).collect();
        println!("{}", values.join(" "));
    }
    Ok(())
}
