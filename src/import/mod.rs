//! Bringing in cases and problems from elsewhere.

pub mod companion;
mod layout;
pub mod origin;
mod source;

use std::path::Path;

use anyhow::Result;

use crate::workspace::Problem;
use crate::workspace::shelf::{Placed, Shelf};
use source::Source;

#[derive(Default)]
pub struct Imported {
    pub placed: Vec<Placed>,
    /// Files that look like a part of a case, each with what it lacks.
    pub unpaired: Vec<(String, &'static str)>,
}

/// Adds the cases in a folder or a zip to `problem`.
pub fn cases(problem: &Problem, path: &Path, warn: &dyn Fn(&str)) -> Result<Imported> {
    let source = Source::open(path, warn)?;
    let layout = layout::read(&source.names(), !problem.has_jury());
    source.vet(layout.pairs.iter().flat_map(|pair| std::iter::once(pair.input).chain(pair.answer)))?;

    let mut shelf = Shelf::open(&problem.cases)?;
    let mut placed = Vec::new();
    for pair in &layout.pairs {
        let (input, answer) =
            (source.read(pair.input)?, pair.answer.map(|answer| source.read(answer)).transpose()?);
        let names =
            std::iter::once(pair.name.clone()).chain((2..).map(|number| format!("{}-{number}", pair.name)));
        placed.push(shelf.offer(names, &input, answer.as_ref())?);
    }
    Ok(Imported { placed, unpaired: layout.unpaired })
}
