//! From a tree of HTML to headings and blocks.

use super::tree::{BLOCKS, Element, Node};
use crate::Block;
use crate::heading::{Heading, Role};
use crate::inline::{self, Kind, Marked};

pub(crate) enum Part {
    /// A heading, with its level from 1.
    Heading(usize, String),
    Block(Block),
    /// Preformatted text, byte for byte.
    Preformatted(String),
    /// The address of a picture.
    Picture(String),
}

/// These elements are controls, or repeat what another element says.
#[rustfmt::skip]
const UNSEEN: &[&str] = &[
    "head", "style", "script", "noscript", "template", "svg", "nav", "footer", "button", "select", "textarea", "rt",
    ".btn", ".btn-copy", ".div-btn-copy", ".source-code-for-copy", ".input-output-copier", ".MathJax_Preview",
    ".MathJax", ".MathJax_Display", ".MathJax_SVG", ".MathJax_SVG_Display", ".MathJax_CHTML", ".MJX_Assistive_MathML",
    ".katex-html", "mjx-math", ".tex-font-style-striked",
];
const FORMULAS: &[&str] = &["var", "math", ".tex-span", ".katex", ".math"];
const INVISIBLE_OPERATORS: std::ops::RangeInclusive<char> = '\u{2061}'..='\u{2064}';
const CODE: &[&str] = &["code", "tt", "kbd", "samp", ".tex-font-style-tt", ".ttfamily", ".example-io"];
/// These elements of Codeforces stand for a heading, whatever the language of their own.
const SECTIONS: [(&str, &str); 4] = [
    (".input-specification", "Input"),
    (".output-specification", "Output"),
    (".input", "Sample Input"),
    (".output", "Sample Output"),
];

impl Part {
    pub fn into_block(self) -> Option<Block> {
        match self {
            Self::Heading(_, text) => Some(Block::Paragraph(text)),
            Self::Block(block) => Some(block),
            Self::Preformatted(text) => {
                Some(Block::Lines(text.trim_matches('\n').lines().map(Marked::from).collect()))
            }
            Self::Picture(_) => None,
        }
    }
}

pub fn parts(root: &Element) -> Vec<Part> {
    let mut reader = Reader::default();
    reader.children(root);
    reader.end_paragraph();
    reader.parts
}

#[derive(Default)]
struct Reader {
    parts: Vec<Part>,
    line: Marked,
    /// The pictures of the open paragraph, which will follow it.
    pictures: Vec<Part>,
    /// How many items of lists are open.
    depth: usize,
    is_in_sample: bool,
}

impl Reader {
    fn children(&mut self, parent: &Element) {
        for child in &parent.children {
            match child {
                Node::Text(text) => self.line.text(&text.replace('\n', " ")),
                Node::Element(element) => self.element(element),
            }
        }
    }

    fn element(&mut self, element: &Element) {
        match element.name.as_str() {
            _ if is_formula(element) => self.line.formula(&formula(element)),
            _ if is_unseen(element) => {}
            "pre" => {
                self.end_paragraph();
                self.parts.push(Part::Preformatted(preformatted(element, !self.is_in_sample)));
            }
            _ if element.is(CODE) => self.line.code(&flat(element, Style::Code)),
            "sub" | "sup" => self.line.script(&script(element, Style::Code)),
            "img" if element.is(&[".tex-formula"]) => self.line.text("[formula]"),
            "img" => self.pictures.push(Part::Picture(element.attribute("src").into())),
            "br" => self.end_paragraph(),
            "table" if element.find("pre").is_none() => self.table(element),
            "table" if element.is(&[".sample"]) => self.sample_table(element),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.heading(element.name[1..].parse().unwrap_or(2), one_line(element));
            }
            _ if element.is_in(&BLOCKS) => self.block(element),
            _ => self.children(element),
        }
    }

    fn block(&mut self, element: &Element) {
        self.end_paragraph();
        if let Some((_, name)) = SECTIONS.iter().find(|(selector, _)| element.is(&[selector])) {
            self.heading(2, name.to_string());
            for child in &element.children {
                match child {
                    Node::Element(title) if title.is(&[".title", ".section-title"]) => {}
                    Node::Element(child) => self.element(child),
                    Node::Text(text) => self.line.text(text),
                }
            }
            return self.end_paragraph();
        }
        let is_item = usize::from(element.name == "li");
        self.depth += is_item;
        self.children(element);
        self.end_paragraph();
        self.depth -= is_item;
    }

    fn heading(&mut self, level: usize, text: String) {
        self.end_paragraph();
        let role = Heading::read(&text).map(|heading| heading.role);
        self.is_in_sample = matches!(role, Some(Role::SampleInput | Role::SampleOutput));
        if !text.is_empty() {
            self.parts.push(Part::Heading(level, text));
        }
    }

    fn table(&mut self, table: &Element) {
        self.end_paragraph();
        let rows = rows(table).into_iter().map(|row| row.elements().map(one_line).collect::<Vec<_>>());
        let rows: Vec<_> = rows.filter(|cells| cells.iter().any(|cell| !cell.is_empty())).collect();
        if !rows.is_empty() {
            self.parts.push(Part::Block(Block::Table(rows)));
        }
    }

    /// Kattis puts the headings of a sample in one row and its texts in the next.
    fn sample_table(&mut self, table: &Element) {
        let [headings, texts] = rows(table)[..] else { return self.block(table) };
        for (heading, text) in headings.elements().zip(texts.elements()) {
            self.heading(2, one_line(heading));
            self.parts.push(Part::Preformatted(
                text.find("pre").map(|pre| preformatted(pre, false)).unwrap_or_default(),
            ));
        }
    }

    fn end_paragraph(&mut self) {
        let text = self.line.finish();
        if !text.is_empty() {
            self.parts.push(Part::Block(match self.depth {
                0 => Block::Paragraph(text),
                depth => Block::Item(depth - 1, text),
            }));
        }
        self.parts.append(&mut self.pictures);
    }
}

fn rows(parent: &Element) -> Vec<&Element> {
    parent.elements().flat_map(|child| if child.name == "tr" { vec![child] } else { rows(child) }).collect()
}

pub fn one_line(element: &Element) -> String {
    let blocks: Vec<Block> = parts(element).into_iter().filter_map(Part::into_block).collect();
    blocks.iter().flat_map(Block::texts).collect::<Vec<_>>().join(" ")
}

fn is_unseen(element: &Element) -> bool {
    element.is(UNSEEN) && !is_formula(element)
}

fn is_formula(element: &Element) -> bool {
    element.is(FORMULAS) || element.name == "script" && element.attribute("type").starts_with("math/tex")
}

/// Returns the TeX of a formula, without the delimiters that some pages keep inside the element.
fn formula(element: &Element) -> String {
    let tex = flat(element.find("annotation").unwrap_or(element), Style::Tex);
    match &inline::spans(tex.trim())[..] {
        [span] if span.kind == Kind::Formula => span.inner.into(),
        _ => tex,
    }
}

fn preformatted(pre: &Element, marks_formulas: bool) -> String {
    let text = flat(pre, if marks_formulas { Style::Format } else { Style::Data });
    // HTML does not count the end of the line that the tag stands on.
    let starts_with_break =
        matches!(pre.children.first(), Some(Node::Text(first)) if first.starts_with('\n'));
    text[usize::from(starts_with_break)..].into()
}

/// What the text inside an element is wanted as.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Tex,
    Code,
    /// Lines that have their formulas between dollar signs.
    Format,
    /// Lines as they are shown.
    Data,
}

fn flat(parent: &Element, style: Style) -> String {
    let mut text = String::new();
    for child in &parent.children {
        match child {
            Node::Text(piece) => text.push_str(piece),
            Node::Element(element) => add_flat(&mut text, element, style),
        }
    }
    text
}

fn add_flat(text: &mut String, element: &Element, style: Style) {
    match element.name.as_str() {
        _ if is_formula(element) && style == Style::Format => {
            // A formula may span the lines of a format.
            let lines: Vec<String> = formula(element)
                .split('\n')
                .map(|tex| {
                    let mut line = Marked::default();
                    line.formula(tex);
                    let pad = |is_padded: bool| if is_padded { " " } else { "" };
                    format!("{}{}{}", pad(tex.starts_with(' ')), line.finish(), pad(tex.ends_with(' ')))
                })
                .collect();
            text.push_str(&lines.join("\n"));
        }
        _ if is_formula(element) => text.push_str(&formula(element)),
        _ if is_unseen(element) => {}
        "br" => text.push('\n'),
        "sub" | "sup" if style != Style::Data => text.push_str(&script(element, style)),
        "mspace" => text.push(' '),
        "msqrt" => text.push_str(&format!("\\sqrt{{{}}}", flat(element, style))),
        "mo" => text.extend(flat(element, style).chars().filter(|c| !INVISIBLE_OPERATORS.contains(c))),
        "msub" | "msup" | "msubsup" | "munder" | "munderover" | "mfrac" => {
            let signs: &[&str] = match element.name.as_str() {
                "msup" => &["", "^"],
                "mfrac" => &["\\frac", ""],
                _ => &["", "_", "^"],
            };
            for (sign, argument) in signs.iter().zip(element.elements()) {
                let mut tex = String::new();
                add_flat(&mut tex, argument, style);
                let is_base = sign.is_empty() && element.name != "mfrac";
                text.push_str(&if is_base { tex } else { format!("{sign}{{{tex}}}") });
            }
        }
        // Codeforces and AtCoder may give each line of a sample an element of its own.
        "div" | "li" | "p" => {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            let line = flat(element, style);
            text.extend([line.strip_suffix('\n').unwrap_or(&line), "\n"]);
        }
        _ => text.push_str(&flat(element, style)),
    }
}

fn script(element: &Element, style: Style) -> String {
    let sign = if element.name == "sub" { '_' } else { '^' };
    let text = flat(element, if style == Style::Tex { style } else { Style::Code });
    let text = text.trim();
    let is_simple = text.chars().count() == 1 || text.chars().all(|c| c.is_ascii_digit());
    match text {
        "" => String::new(),
        _ if is_simple && style != Style::Tex => format!("{sign}{text}"),
        _ => format!("{sign}{{{text}}}"),
    }
}
