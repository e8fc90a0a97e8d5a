use algo::bfs::Bfs;
use algo::grid::{Grid, Tile};
use algo::random::Rng;
use std::collections::HashSet;

#[test]
fn a_path_over_tiles_replays_and_is_as_short_as_a_flood() {
    for seed in 0..2000 {
        let mut rng = Rng::new(seed);
        let (rows, columns) = (rng.between(1, 7), rng.between(1, 7));
        let places: Vec<_> = (0..rows * columns).map(|at| (at / columns, at % columns)).collect();
        let open: HashSet<_> = places.iter().copied().filter(|_| rng.below(4) > 0).collect();
        let (start, goal) = (places[rng.below(places.len())], places[rng.below(places.len())]);
        let gap = |a: (usize, usize), b: (usize, usize)| a.0.abs_diff(b.0) + a.1.abs_diff(b.1);

        let mut flooded: Vec<_> = open.iter().copied().filter(|&place| place == start).collect();
        let shortest = (0..places.len()).find(|_| {
            let wider = open.iter().copied().filter(|&a| flooded.iter().any(|&b| gap(a, b) <= 1)).collect();
            std::mem::replace(&mut flooded, wider).contains(&goal)
        });

        let mut maze = Grid::new(rows, columns, Tile::WALL);
        open.iter().for_each(|&(row, column)| maze.row_mut(row)[column] = Tile::OPEN);
        let search = Bfs::new(maze.clone(), [maze.cell(start.0, start.1)]);
        let path = search.path_to(|&cell| cell == maze.cell(goal.0, goal.1), |&cell| maze.neighbours(cell));
        assert_eq!(path.as_ref().map(|path| path.len() - 1), shortest, "seed {seed}");
        let Some(path) = path else { continue };
        let path: Vec<_> = path.iter().map(|&cell| maze.position(cell).unwrap()).collect();
        assert_eq!((path[0], path[path.len() - 1]), (start, goal), "seed {seed}");
        assert!(
            path.windows(2).all(|step| gap(step[0], step[1]) == 1 && open.contains(&step[1])),
            "seed {seed}"
        );
    }
}

#[test]
fn every_side_has_a_border() {
    let grid = Grid::new(1, 1, ());
    assert_eq!(grid.neighbours(grid.cell(0, 0)).map(|cell| grid.position(cell)), [None; 4]);
}

#[test]
#[should_panic(expected = "outside the grid")]
fn a_column_past_the_end_does_not_wrap() {
    Grid::new(3, 3, ()).cell(0, 5);
}

#[test]
#[should_panic(expected = "the trail lost a step")]
fn a_jump_over_tiles_gives_no_false_path() {
    let mut row = Grid::new(1, 3, Tile::WALL);
    row.row_mut(0).fill(Tile::OPEN);
    Bfs::new(row.clone(), [row.cell(0, 0)]).path_to(|&cell| cell == row.cell(0, 2), |_| [row.cell(0, 2)]);
}
