//! Finds the statement in a page of a site.

use anyhow::Result;

use super::html::{self, Part};
use super::tree::{self, Element};
use super::{luogu, writer};
use crate::Block;
use crate::header::Header;
use crate::heading::Heading;

/// Each row leads to the element that holds the statement, and to that of its title. The first that fits counts.
const LAYOUTS: [(&[&str], &[&str]); 9] = [
    // AtCoder
    (&["#task-statement", ".lang-en"], &[".h2"]),
    (&["#task-statement"], &[".h2"]),
    // Codeforces
    (&[".problem-statement"], &[".problem-statement", ".title"]),
    // CSES
    (&[".content", ".md"], &[".title-block", "h1"]),
    (&[".content-wrapper", ".content"], &[".title-block", "h1"]),
    // Kattis
    (&[".problembody"], &["h1"]),
    // AcWing
    (&[".martor-preview"], &[".problem-content-title"]),
    // LeetCode
    (&[".elfjS"], &["title"]),
    (&[], &["h1"]),
];

/// What sites add to the title of a page.
const SITE_NAMES: [&str; 4] = [" - LeetCode", " - 洛谷", " - AcWing", " – Kattis"];

pub fn is_whole(text: &str) -> bool {
    let start: String = text.trim_start().chars().take(9).collect();
    ["<!doctype", "<html"].iter().any(|tag| start.to_lowercase().starts_with(tag))
}

pub fn to_markdown(html: &str) -> Result<String> {
    let page = tree::parse(html)?;
    if let Some(markdown) = luogu::to_markdown(&page) {
        return Ok(markdown);
    }
    let layout = LAYOUTS.iter().find_map(|(body, title)| Some((follow(&page, body)?, follow(&page, title))));
    let (body, title) = layout.unwrap_or((&page, None));
    let mut header =
        Header { title: title.or_else(|| page.find("title")).and_then(title_in), ..Header::default() };

    // The limits may stand anywhere on the page.
    let blocks: Vec<Block> = html::parts(&page).into_iter().filter_map(Part::into_block).collect();
    let prose = blocks.iter().filter(|block| !matches!(block, Block::Lines(_)));
    header.take_limits(&prose.flat_map(Block::texts).collect::<Vec<_>>());

    let mut parts = html::parts(body);
    let is_title = |part: &Part| match part {
        Part::Heading(_, text) | Part::Block(Block::Paragraph(text)) => header.title.as_ref() == Some(text),
        _ => false,
    };
    if let Some(place) =
        parts.iter().position(is_title).filter(|&place| !parts[..place].iter().any(is_section))
    {
        parts.drain(..=place);
    }
    Ok(format!("{header}{}", writer::write(&parts)))
}

fn is_section(part: &Part) -> bool {
    matches!(part, Part::Heading(_, text) if Heading::read(text).is_some())
}

fn follow<'a>(page: &'a Element, path: &[&str]) -> Option<&'a Element> {
    path.iter().try_fold(page, |element, selector| element.find(selector))
}

fn title_in(element: &Element) -> Option<String> {
    let text = html::one_line(element);
    let title = SITE_NAMES.iter().fold(&*text, |title, name| title.split(name).next().unwrap_or(title));
    (!title.is_empty() && Heading::read(title).is_none()).then(|| title.into())
}
