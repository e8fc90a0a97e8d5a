//! These statements are made up, in the styles of the sites.

mod copies;
mod markup;
mod pages;
mod refusals;
mod rules;
mod specs;

use crate::{Block, Statement};

/// Reads `text`, and checks that statement.md, and the text as Windows saves it, give the same.
fn read(text: &str) -> Statement {
    let statement = Statement::read(text).unwrap();
    assert_eq!(Statement::read(&statement.markdown).unwrap(), statement);
    assert_eq!(Statement::read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap(), statement);
    statement
}

fn samples(statement: &Statement) -> Vec<(&str, &str)> {
    statement.samples.iter().map(|sample| (&*sample.input, &*sample.output)).collect()
}

fn texts(blocks: &[Block]) -> Vec<&str> {
    blocks.iter().flat_map(Block::texts).collect()
}

/// Returns the title, the milliseconds and the mebibytes.
fn header(statement: &Statement) -> (&str, u128, u64) {
    (
        statement.title.as_deref().unwrap_or_default(),
        statement.time_limit.unwrap_or_default().as_millis(),
        statement.memory_limit.unwrap_or_default() >> 20,
    )
}
