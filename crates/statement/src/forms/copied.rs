//! Text that was copied from a browser.

use super::html::Part;
use crate::inline::Marked;
use crate::{Block, outline};

pub(crate) fn blocks(lines: &[&str]) -> Vec<Block> {
    let block = |piece: &[&str]| match piece {
        [_, inside @ .., _] => Part::Preformatted(inside.join("\n")).into_block(),
        _ => Some(Marked::from(&piece.concat())).filter(|text| !text.is_empty()).map(Block::Paragraph),
    };
    outline::pieces(lines).filter_map(block).collect()
}
