//! The forms that a statement comes in. A page or TeX first becomes Markdown, so that statement.md is the very
//! text that was read.

mod copied;
mod html;
mod luogu;
mod markdown;
mod page;
mod tex;
mod tree;
mod writer;

pub use copied::repaired;
pub(crate) use html::Part;

use anyhow::Result;

use crate::Block;
use crate::heading::Heading;
use crate::outline;

/// The most elements, lists or groups of TeX that may stand inside each other.
const DEEPEST: usize = 200;

/// Returns the statement as Markdown with no blocks of HTML, or as copied text.
pub fn as_text(text: &str) -> Result<String> {
    let text = cleaned(text);
    let lines: Vec<&str> = text.lines().collect();
    let converted = if page::is_whole(&text) {
        page::to_markdown(&text)?
    } else if is_markdown(&lines) {
        if !markdown::has_html(&lines) {
            return Ok(text);
        }
        writer::write(&parts(&lines)?)
    } else if tree::starts_with_tag(text.trim_start()) {
        page::to_markdown(&text)?
    } else if tex::is_tex(&lines) {
        page::to_markdown(&tex::to_html(&text)?)?
    } else {
        return Ok(text);
    };
    Ok(cleaned(&converted))
}

/// Returns `text` with plain ends of lines, and with spaces for no-break spaces.
pub fn cleaned(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "").replace('\u{a0}', " ")
}

/// Copied text has no marks on its headings, and a `*` or a `<` in it means itself.
pub fn is_markdown(lines: &[&str]) -> bool {
    let is_marked = |line: &str| {
        line.starts_with(['#', '*']) && Heading::read(line).is_some_and(|heading| heading.is_marked)
    };
    outline::pieces(lines).any(|piece| is_marked(piece[0]))
}

pub(crate) fn blocks(lines: &[&str], is_markdown: bool) -> Result<Vec<Block>> {
    if !is_markdown {
        return Ok(copied::blocks(lines));
    }
    Ok(parts(lines)?.into_iter().filter_map(Part::into_block).collect())
}

pub(crate) fn parts(markdown: &[&str]) -> Result<Vec<Part>> {
    Ok(html::parts(&tree::parse(&markdown::to_html(markdown))?))
}
