//! From Markdown, with its HTML and TeX, to HTML.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::tree;
use crate::inline::{self, Kind};
use crate::outline::{self, Fence};

/// Whether there are blocks of HTML, or samples that only their fences name. Headings may hide in both.
pub fn has_html(lines: &[&str]) -> bool {
    outline::pieces(lines).map(|piece| piece[0]).any(|line| {
        ["<p>", "<p ", "<div", "<pre", "<table", "<ul", "<h2", "<h3", "<h4"]
            .iter()
            .any(|tag| line.starts_with(tag))
            || Fence::open(line).is_some_and(|fence| sample_heading(fence.info).is_some())
    })
}

pub fn to_html(lines: &[&str]) -> String {
    let text = protected(lines);
    let mut events: Vec<Event> = Vec::new();
    let mut line = String::new();
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        match &event {
            Event::Text(text) | Event::Code(text) => line.push_str(text),
            Event::Start(Tag::Paragraph | Tag::Item) | Event::HardBreak => line.clear(),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                events.extend(
                    sample_heading(info).map(|heading| Event::Html(format!("<h2>{heading}</h2>").into())),
                );
            }
            _ => {}
        }
        events.push(match event {
            Event::InlineHtml(tag) if !tree::starts_with_tag(&tag) => Event::Text(tag),
            Event::SoftBreak if !is_wrapped(&std::mem::take(&mut line)) => Event::HardBreak,
            event => event,
        });
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

/// Whether `line` stops within an English sentence. Other lines are apart on purpose.
fn is_wrapped(line: &str) -> bool {
    let is_word = |word: &&str| word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic());
    line.split(' ').filter(is_word).count() >= 3 && !line.ends_with(['.', ':', '!', '?', '。'])
}

/// Some archives name a sample by the language of its block, as in `input1`.
fn sample_heading(info: &str) -> Option<String> {
    let info = info.trim().split('|').next()?;
    let name = info.trim_end_matches(|c: char| c.is_ascii_digit());
    let (_, heading) =
        [("input", "Sample Input"), ("output", "Sample Output")].into_iter().find(|row| row.0 == name)?;
    (name != info).then(|| format!("{heading} {}", &info[name.len()..]))
}

/// Returns the text with its formulas hidden from Markdown, which has other uses for `_`, `*`, `|` and `\`.
fn protected(lines: &[&str]) -> String {
    let mut text = String::new();
    let mut prose = String::new();
    for piece in outline::pieces(lines) {
        if let [line] = piece {
            prose.extend([line, "\n"]);
        } else {
            protect(&std::mem::take(&mut prose), &mut text);
            piece.iter().for_each(|line| text.extend([line, "\n"]));
        }
    }
    protect(&prose, &mut text);
    text
}

fn protect(prose: &str, text: &mut String) {
    for span in inline::spans(prose) {
        let mut chars = span.source.chars().peekable();
        while let Some(c) = chars.next() {
            let next = chars.peek().copied().unwrap_or(' ');
            let is_factor = |c: char| c.is_ascii_alphanumeric() || "()[]|".contains(c);
            let is_hidden = match span.kind {
                Kind::Formula => "\\*_[]<>|`\n".contains(c),
                Kind::Prose => {
                    c == '*' && text.ends_with(is_factor) && is_factor(next) || c == '\\' && next == '$'
                }
                Kind::Code => false,
            };
            match c {
                '\n' if is_hidden => text.push(' '),
                _ if is_hidden => text.push_str(&format!("&#{};", u32::from(c))),
                _ => text.push(c),
            }
        }
    }
}
