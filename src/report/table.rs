//! Lays out rows of cells in aligned columns.

use super::terminal::{self, pad, width_of};

const GAP: usize = 2;

/// The cells may be coloured.
#[derive(Default)]
pub struct Table(pub Vec<Vec<String>>);

impl Table {
    pub fn render(&self) -> String {
        self.render_columns(&self.widths().into_iter().enumerate().collect::<Vec<_>>())
    }

    /// Renders the table in as many parts as the terminal needs, each with the first column again.
    pub(super) fn render_in_parts(&self) -> String {
        let mut columns = self.widths().into_iter().enumerate().peekable();
        let Some(first) = columns.next() else { return String::new() };
        let mut parts = Vec::new();
        while let Some(second) = columns.next() {
            let mut part = vec![first, second];
            let mut used = first.1 + GAP + second.1;
            while let Some(column) = columns.next_if(|(_, width)| used + GAP + width <= terminal::width()) {
                used += GAP + column.1;
                part.push(column);
            }
            parts.push(self.render_columns(&part));
        }
        parts.join("\n")
    }

    fn widths(&self) -> Vec<usize> {
        let count = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column| {
            self.0
                .iter()
                .filter_map(|row: &Vec<String>| row.get(column))
                .map(|cell: &String| width_of(cell))
                .max()
        };
        (0..count).map(|column: usize| widest(column).unwrap_or(0)).collect()
    }

    fn render_columns(&self, columns: &[(usize, usize)]) -> String {
        let line = |row: &Vec<String>| {
            let cells = columns
                .iter()
                .map(|&(column, width)| pad(row.get(column).map_or("", |cell| cell), width + GAP));
            format!("{}\n", cells.collect::<String>().trim_end())
        };
        self.0.iter().map(line).collect()
    }
}
