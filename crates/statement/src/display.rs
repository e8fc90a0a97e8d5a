//! Lays a statement out for reading, as text with a few styles. No markup of the statement's own comes through.

use anyhow::Result;
use serde::Serialize;

use crate::Block;
use crate::forms::{self, Part};
use crate::heading::Heading;
use crate::inline::{self, Kind};

/// These commands of TeX stand for a sign.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 30] = [
    ("le leq leqq leqslant", "≤"), ("ge geq geqq geqslant", "≥"), ("ne neq", "≠"), ("lt", "<"), ("gt", ">"),
    ("cdot", "·"), ("times", "×"), ("ldots dots cdots", "…"), ("vdots", "⋮"), ("sum", "∑"), ("prod", "∏"),
    ("in", "∈"), ("to rightarrow", "→"), ("leftarrow gets", "←"), ("oplus", "⊕"), ("pm", "±"), ("sim", "∼"),
    ("lfloor", "⌊"), ("rfloor", "⌋"), ("lceil", "⌈"), ("rceil", "⌉"), ("sqrt", "√"), ("infty", "∞"),
    ("mid vert lvert rvert", "|"), ("equiv", "≡"), ("bmod pmod", " mod "), ("pi", "π"), ("lbrace", "{"),
    ("rbrace", "}"), ("quad qquad , ; : !", " "),
];
/// These commands only change how their argument looks.
const STYLES: &str = "left right text texttt textbf textit textrm mathrm mathbf mathit mathtt mathcal mathbb \
    operatorname displaystyle limits rm bf tt";

const FRACTION_BAR: &str = ")/(";

#[derive(Debug, PartialEq, Serialize)]
pub struct Passage {
    pub layout: Layout,
    pub pieces: Vec<(Style, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Heading,
    Paragraph,
    Item,
    Lines,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Plain,
    Code,
    Formula,
    Above,
    Below,
}

/// `text` is what statement.md holds.
pub fn passages(text: &str) -> Result<Vec<Passage>> {
    let lines: Vec<&str> = text.lines().collect();
    if !forms::is_markdown(&lines) {
        let passage = |line: &&str| {
            let is_heading = line.starts_with("# ") || (line.len() < 30 && Heading::read(line).is_some());
            let layout = if is_heading { Layout::Heading } else { Layout::Paragraph };
            Passage { layout, pieces: pieces(line.trim_start_matches("# ")) }
        };
        return Ok(lines.iter().filter(|line| !line.trim().is_empty()).map(passage).collect());
    }
    let passage = |part| {
        let (layout, text) = match part {
            Part::Heading(_, text) => (Layout::Heading, text),
            Part::Block(Block::Paragraph(text)) => (Layout::Paragraph, text),
            Part::Block(Block::Item(_, text)) => (Layout::Item, text),
            Part::Block(Block::Lines(lines)) => (Layout::Lines, lines.join("\n")),
            Part::Block(Block::Table(rows)) => {
                (Layout::Lines, Vec::from_iter(rows.iter().map(|row| row.join("  │  "))).join("\n"))
            }
            Part::Preformatted(text) => (Layout::Lines, text.trim_matches('\n').into()),
            Part::Picture(_) => (Layout::Paragraph, "[a picture]".into()),
        };
        Passage { layout, pieces: pieces(&text) }
    };
    Ok(forms::parts(&lines)?.into_iter().map(passage).collect())
}

fn pieces(text: &str) -> Vec<(Style, String)> {
    let mut pieces = Vec::new();
    for span in inline::spans(text).iter().filter(|span| !span.inner.is_empty()) {
        match span.kind {
            Kind::Prose => pieces.push((Style::Plain, span.inner.replace("\\$", "$"))),
            Kind::Code => pieces.push((Style::Code, span.inner.into())),
            Kind::Formula => add_formula(span.inner, Style::Formula, &mut pieces),
        }
    }
    pieces
}

/// A script within a script keeps its `^` or `_`, and a command that is not known here shows as its name.
fn add_formula(mut tex: &str, style: Style, pieces: &mut Vec<(Style, String)>) {
    // Each open group has the text that it ends with.
    let mut groups = Vec::new();
    let mut next_end = "";
    while !tex.is_empty() {
        let token = take_token(&mut tex);
        let name = token.strip_prefix('\\').unwrap_or_default();
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        let shown = match token {
            "^" | "_" if style == Style::Formula => {
                let script = if token == "^" { Style::Above } else { Style::Below };
                add_formula(take_argument(&mut tex), script, pieces);
                continue;
            }
            "\\frac" | "\\dfrac" if tex.starts_with('{') => {
                next_end = FRACTION_BAR;
                "("
            }
            "{" => {
                groups.push(std::mem::take(&mut next_end));
                continue;
            }
            "}" => {
                let end = groups.pop().unwrap_or_default();
                next_end = if end == FRACTION_BAR { ")" } else { "" };
                end
            }
            "~" => " ",
            _ if name.is_empty() => token,
            _ if is_among(STYLES) => continue,
            _ => SIGNS.iter().find(|(names, _)| is_among(names)).map_or(name, |(_, sign)| sign),
        };
        match pieces.last_mut().filter(|(last, _)| *last == style) {
            Some((_, text)) => text.push_str(shown),
            None => pieces.push((style, shown.into())),
        }
    }
}

fn take_token<'a>(tex: &mut &'a str) -> &'a str {
    let name = tex.strip_prefix('\\').map(|rest| rest.bytes().take_while(u8::is_ascii_alphabetic).count());
    let count = name.map_or(1, |letters| 1 + letters.max(1));
    let (token, rest) = tex.split_at(tex.chars().take(count).map(char::len_utf8).sum());
    *tex = rest;
    token
}

/// Takes a group without its braces, or else one token.
fn take_argument<'a>(tex: &mut &'a str) -> &'a str {
    let whole = tex.trim_start();
    *tex = whole;
    let first = take_token(tex);
    let mut depth = usize::from(first == "{");
    while depth > 0 && !tex.is_empty() {
        match take_token(tex) {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
    }
    let taken = &whole[..whole.len() - tex.len()];
    taken.strip_prefix('{').map_or(taken, |group| group.strip_suffix('}').unwrap_or(group))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_readable_and_markup_is_gone() {
        let text = "## Input\n\n<b onclick=\"x()\">So</b> $1 \\le a_i \\le \\frac{n}{2} \\cdot 10^{18}$<script>y</script>\n";
        let [heading, paragraph] = &passages(text).unwrap()[..] else { panic!() };
        assert_eq!((heading.layout, &*heading.pieces[0].1), (Layout::Heading, "Input"));
        let shown = paragraph.pieces.iter().map(|(style, text)| match style {
            Style::Above => format!("^[{text}]"),
            Style::Below => format!("_[{text}]"),
            _ => text.clone(),
        });
        assert!(shown.collect::<String>().starts_with("So 1 ≤ a_[i] ≤ (n)/(2) · 10^[18]"), "{paragraph:?}");
        let samples = [text];
        let mangled =
            judge_base::fuzz::mutants(&samples, 2000).filter_map(|bytes| String::from_utf8(bytes).ok());
        assert!(mangled.filter(|text| passages(text).is_ok()).count() > 500);
    }
}
