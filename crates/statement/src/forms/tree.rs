//! HTML as a tree of elements.

use anyhow::{Result, ensure};
use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::DEEPEST;

pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
}

const EMPTY: [&str; 13] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];
#[rustfmt::skip]
pub const BLOCKS: [&str; 29] = [
    "article", "blockquote", "body", "center", "dd", "details", "div", "dl", "dt", "figure", "h1", "h2", "h3", "h4",
    "h5", "h6", "hr", "html", "li", "main", "ol", "p", "pre", "section", "summary", "table", "td", "tr", "ul",
];
#[rustfmt::skip]
const INLINE: [&str; 23] = [
    "a", "b", "big", "br", "code", "del", "em", "font", "i", "img", "kbd", "meta", "s", "samp", "small", "span",
    "strong", "sub", "sup", "th", "tt", "u", "var",
];

/// A start tag of the first list ends an open element of the second, unless one of the third stands between.
const IMPLIED_ENDS: [(&[&str], &[&str], &[&str]); 6] = [
    (&["li"], &["li"], &["ul", "ol"]),
    (&["td", "th"], &["td", "th"], &["table"]),
    (&["tr"], &["tr"], &["table"]),
    (&["dd", "dt"], &["dd", "dt"], &["dl"]),
    (&["option"], &["option"], &["select"]),
    (&["p"], &["p"], &BLOCKS),
];

/// Whether `text` starts with a tag that a statement may have, unlike the `<b and c>` of `a<b and c>d`.
pub fn starts_with_tag(text: &str) -> bool {
    let Some((tag, _)) = text.strip_prefix('<').and_then(|rest| rest.split_once('>')) else { return false };
    let (name, attributes) =
        tag.trim_matches('/').split_once(char::is_whitespace).unwrap_or((tag.trim_matches('/'), ""));
    let name = name.to_lowercase();
    let is_known = BLOCKS.contains(&&*name) || INLINE.contains(&&*name);
    tag.starts_with('!') || is_known && (attributes.trim().is_empty() || attributes.contains('='))
}

pub fn parse(html: &str) -> Result<Element> {
    // A browser copies no script, so MathJax's TeX is gone from a copy. Its MathML is left, in an attribute.
    build(html, html.contains("data-mathml") && !html.contains("math/tex"))
}

fn build(html: &str, unpacks_mathml: bool) -> Result<Element> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut tree = Builder::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => {
                let attributes =
                    tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect();
                let mut element = Element { name: text(&tag.name), attributes, children: Vec::new() };
                if unpacks_mathml && element.is(&[".MathJax_Display", ".MathJax_SVG_Display"]) {
                    element = Element { name: element.name, ..Element::default() };
                } else if unpacks_mathml && !element.attribute("data-mathml").is_empty() {
                    tree.add(Node::Element(build(element.attribute("data-mathml"), false)?));
                }
                tree.start(element, tag.self_closing);
                ensure!(tree.open.len() <= DEEPEST, "a statement can be nested at most {DEEPEST} deep");
            }
            Token::EndTag(tag) => tree.end(&[&text(&tag.name)], &[]),
            Token::String(string) => tree.add(Node::Text(text(&string))),
            _ => {}
        }
    }
    tree.close_to(0);
    Ok(tree.root)
}

#[derive(Default)]
struct Builder {
    root: Element,
    open: Vec<Element>,
}

impl Builder {
    fn start(&mut self, element: Element, is_closed: bool) {
        if let Some((_, ended, guards)) = IMPLIED_ENDS.iter().find(|(starts, ..)| element.is_in(starts)) {
            self.end(ended, guards);
        }
        if is_closed || element.is_in(&EMPTY) {
            self.add(Node::Element(element))
        } else {
            self.open.push(element)
        }
    }

    fn end(&mut self, names: &[&str], guards: &[&str]) {
        let nearest = self.open.iter().rposition(|open| open.is_in(names) || open.is_in(guards));
        if let Some(depth) = nearest.filter(|&depth| self.open[depth].is_in(names)) {
            self.close_to(depth);
        }
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(element) = self.open.pop()
        {
            self.add(Node::Element(element));
        }
    }

    fn add(&mut self, node: Node) {
        self.open.last_mut().unwrap_or(&mut self.root).children.push(node);
    }
}

impl Element {
    pub fn is_in(&self, names: &[&str]) -> bool {
        names.contains(&self.name.as_str())
    }

    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value)
    }

    /// Whether one of `selectors` fits: a name, a `.class` or an `#id`.
    pub fn is(&self, selectors: &[&str]) -> bool {
        let classes = self.attribute("class");
        selectors.iter().any(|selector| match selector.as_bytes() {
            [b'.', ..] => {
                classes.contains(&selector[1..]) && classes.split(' ').any(|class| class == &selector[1..])
            }
            [b'#', ..] => self.attribute("id") == &selector[1..],
            _ => self.name == *selector,
        })
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    /// Returns the first element inside that `selector` fits.
    pub fn find(&self, selector: &str) -> Option<&Self> {
        self.elements()
            .find_map(|child| if child.is(&[selector]) { Some(child) } else { child.find(selector) })
    }
}
