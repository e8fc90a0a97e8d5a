//! A rectangle of cells, each with four neighbours.

use crate::marks::{Marks, Trail};
use std::convert::TryFrom; // Not in the prelude of edition 2015, which DOMjudge compiles.
use std::ops::{Index, IndexMut};

/// A place in a [`Grid`], good for every grid of the same size. Four bytes.
///
/// ```
/// let grid = algo::grid::Grid::new(2, 2, 'x');
/// let corner: algo::grid::Cell = grid.cell(1, 1);
/// assert_eq!(grid[corner], 'x');
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u32);

/// A value for each cell, inside a border one cell wide. Where the border is a wall, a search needs no
/// test for the edges. A grid of [`Tile`] is the [`Marks`] and the [`Trail`] of its cells.
///
/// ```
/// use algo::bfs::Bfs;
/// use algo::grid::{Grid, Tile};
///
/// let mut maze = Grid::new(2, 3, Tile::WALL);
/// maze.row_mut(0).copy_from_slice(&[Tile::OPEN, Tile::WALL, Tile::OPEN]);
/// maze.row_mut(1).fill(Tile::OPEN);
/// let search = Bfs::new(maze.clone(), [maze.cell(0, 0)]);
/// let steps = search.distance_to(|&cell| cell == maze.cell(0, 2), |&cell| maze.neighbours(cell));
/// assert_eq!(steps, Some(4));
/// ```
#[derive(Clone, Debug)]
pub struct Grid<T> {
    rows: usize,
    columns: usize,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `value` in every cell and on the border. O(rows · columns). Panics from 2³² cells on.
    ///
    /// ```
    /// let grid = algo::grid::Grid::new(1, 1, '#');
    /// assert_eq!(grid.neighbours(grid.cell(0, 0)).map(|cell| grid[cell]), ['#'; 4]);
    /// ```
    pub fn new(rows: usize, columns: usize, value: T) -> Self
    where
        T: Clone,
    {
        let count = rows.saturating_add(2).saturating_mul(columns.saturating_add(2));
        assert!(u32::try_from(count).is_ok(), "a grid of {} x {} is too large", rows, columns);
        Self { rows, columns, values: vec![value; count] }
    }

    /// The cell in a row and a column, both counted from 0. O(1). Panics outside the grid.
    ///
    /// ```
    /// let mut grid = algo::grid::Grid::new(2, 3, 0);
    /// let cell = grid.cell(1, 2);
    /// grid[cell] = 7;
    /// assert_eq!(grid.row_mut(1), [0, 0, 7]);
    /// ```
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        assert!(row < self.rows && column < self.columns, "({}, {}) is outside the grid", row, column);
        Cell((self.row_start(row) + column) as u32)
    }

    /// The row and the column of a cell; `None` on the border. O(1).
    ///
    /// ```
    /// let grid = algo::grid::Grid::new(1, 2, ());
    /// let around = grid.neighbours(grid.cell(0, 0));
    /// assert_eq!(around.map(|cell| grid.position(cell)), [None, Some((0, 1)), None, None]);
    /// ```
    pub fn position(&self, cell: Cell) -> Option<(usize, usize)> {
        let row = (cell.0 as usize / self.stride()).checked_sub(1)?;
        let column = (cell.0 as usize % self.stride()).checked_sub(1)?;
        (row < self.rows && column < self.columns).then_some((row, column))
    }

    /// The values of a row, without the border. O(1). Panics outside the grid.
    ///
    /// ```
    /// let mut grid = algo::grid::Grid::new(2, 3, b'#');
    /// grid.row_mut(1).copy_from_slice(b"A.B");
    /// assert_eq!(grid[grid.cell(1, 2)], b'B');
    /// ```
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        assert!(row < self.rows, "row {} is outside the grid", row);
        let start = self.row_start(row);
        &mut self.values[start..start + self.columns]
    }

    /// The cells left, right, above and below, in that order. O(1).
    /// They may lie on the border; `cell` itself must not.
    ///
    /// ```
    /// let grid = algo::grid::Grid::new(3, 3, ());
    /// let [left, _, _, below] = grid.neighbours(grid.cell(1, 1));
    /// assert_eq!((left, below), (grid.cell(1, 0), grid.cell(2, 1)));
    /// ```
    pub fn neighbours(&self, Cell(at): Cell) -> [Cell; 4] {
        let stride = self.stride() as u32;
        [Cell(at - 1), Cell(at + 1), Cell(at - stride), Cell(at + stride)]
    }

    fn stride(&self) -> usize {
        self.columns + 2
    }

    fn row_start(&self, row: usize) -> usize {
        (row + 1) * self.stride() + 1
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[cell.0 as usize]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.values[cell.0 as usize]
    }
}

/// A cell of a maze, in one byte. A search enters only open tiles, and leaves in each the way that it came.
/// That way must be one of the four: for a path of other moves, such as a knight's, mark with a `HashMap`.
///
/// ```
/// use algo::grid::Tile;
///
/// let row = b".#".map(|letter| if letter == b'#' { Tile::WALL } else { Tile::OPEN });
/// assert_eq!(row, [Tile::OPEN, Tile::WALL]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile(u8);

// From 0 to 3, a tile holds the place of its parent among its neighbours.
impl Tile {
    /// A tile that a search may enter.
    pub const OPEN: Self = Self(4);
    /// A tile that no search enters.
    pub const WALL: Self = Self(5);
    const START: Self = Self(6);
}

impl Marks<Cell> for Grid<Tile> {
    #[inline]
    fn mark(&mut self, &cell: &Cell, parent: Option<&Cell>) -> bool {
        let is_new = self[cell] == Tile::OPEN;
        if is_new {
            let way = self.neighbours(cell).iter().position(|neighbour| Some(neighbour) == parent);
            self[cell] = way.map_or(Tile::START, |way| Tile(way as u8));
        }
        is_new
    }

    #[inline]
    fn is_marked(&self, &cell: &Cell) -> bool {
        self[cell] != Tile::OPEN
    }
}

impl Trail<Cell> for Grid<Tile> {
    #[inline]
    fn parent(&self, &cell: &Cell) -> Option<Cell> {
        let way = usize::from(self[cell].0);
        (way < 4).then(|| self.neighbours(cell)[way])
    }
}
