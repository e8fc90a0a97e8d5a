//! Writes headings and blocks as Markdown.

use super::html::Part;
use crate::Block;
use crate::heading::{Heading, Role};
use crate::inline::{self, Kind};

pub fn write(parts: &[Part]) -> String {
    let mut text = String::new();
    // A list cannot start deeper than one level below the item before it.
    let mut open_items = 0;
    for part in parts {
        let piece = match part {
            Part::Heading(level, name) if Heading::read(name).is_none() => {
                format!("{} {}", "#".repeat(*level), escaped(name))
            }
            Part::Heading(_, line) | Part::Block(Block::Paragraph(line)) => paragraph(line),
            Part::Block(Block::Item(depth, item)) => {
                let depth = open_items.min(*depth);
                text.extend([&"  ".repeat(depth), "- ", &escaped(item), "\n"]);
                open_items = depth + 1;
                continue;
            }
            Part::Block(Block::Lines(lines)) => fenced(&lines.join("\n")),
            Part::Preformatted(lines) => fenced(lines),
            Part::Block(Block::Table(rows)) => table(rows),
            Part::Picture(address)
                if address.starts_with("http") && !address.contains([' ', '\n', '(', ')', '<', '$', '`']) =>
            {
                format!("![]({address})")
            }
            Part::Picture(_) => continue,
        };
        if std::mem::take(&mut open_items) > 0 {
            text.push('\n');
        }
        text.extend([&piece, "\n\n"]);
    }
    text
}

fn paragraph(line: &str) -> String {
    match Heading::read(line) {
        Some(heading) if heading.rest.is_empty() => format!("## {line}"),
        // LeetCode's data follow their heading on its line, and no escape may change them.
        Some(Heading { role: Role::Input | Role::Output, rest, .. }) if is_value(rest) => {
            let name = &line[..line.len() - rest.len()];
            format!("**{}** `{}`", name.trim_end(), rest.trim_matches('`').replace("\\$", "$"))
        }
        _ => escaped(line),
    }
}

fn is_value(text: &str) -> bool {
    text.starts_with('`') && text.ends_with('`') && text.matches('`').count() == 2
        || text.contains(" = ") && !text.ends_with('.')
        || text.starts_with(['[', '"'])
        || !text.contains(' ')
}

pub fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end_matches('\n'))
}

fn table(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let row = |cells: &[String]| {
        let cells: Vec<String> = cells.iter().map(|cell| escaped(cell)).collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines: Vec<String> = rows.iter().map(|cells| row(cells)).collect();
    if let Some(first) = lines.first_mut() {
        // Markdown drops the cells that the first row has no column for.
        *first += &format!("{}\n|{}", " |".repeat(width - rows[0].len()), " --- |".repeat(width));
    }
    lines.join("\n")
}

/// Returns the text of a block with nothing that Markdown would take for a mark.
fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for span in inline::spans(text) {
        if span.kind != Kind::Prose {
            markdown.push_str(span.source);
            continue;
        }
        let mut chars = span.source.chars().peekable();
        while let Some(c) = chars.next() {
            let next = chars.peek().copied().unwrap_or(' ');
            let is_mark = match c {
                '*' | '_' | '|' => true,
                '\\' => next != '$',
                '<' | '&' => next.is_ascii_alphabetic() || "/!?#".contains(next),
                '#' | '>' | '-' | '+' | '~' => markdown.is_empty(),
                '.' | ')' => next == ' ' && markdown.bytes().all(|byte| byte.is_ascii_digit()),
                _ => false,
            };
            match c {
                // A backslash before a bracket would open a formula.
                ']' if "(:".contains(next) => markdown.push_str("&#93;"),
                _ if is_mark => markdown.extend(['\\', c]),
                _ => markdown.push(c),
            }
        }
    }
    markdown
}
