//! This module has the colours, and does all writing to stdout and stderr. All that reaches them from outside the judge
//! has been through `text::visible` first.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use judge_base::text;
use judge_base::verdict::Verdict;
use terminal_size::{Height, Width, terminal_size_of};
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn colour_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GREEN,
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => RED,
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => YELLOW,
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        Verdict::Unchecked => CYAN,
    }
}

pub fn badge(verdict: Verdict) -> String {
    paint(colour_of(verdict).bold(), verdict)
}

/// Returns the columns that `text` takes up, its colours aside.
pub fn width_of(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(UnicodeWidthStr::width).sum()
}

pub fn without_colours(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(width_of(text))))
}

/// Returns the width of the terminal, or a comfortable one for a pipe.
pub fn width() -> usize {
    terminal_size_of(io::stdout()).map_or(100, |(Width(columns), _)| usize::from(columns).max(40))
}

pub fn height() -> usize {
    terminal_size_of(io::stdout()).map_or(usize::MAX, |(_, Height(rows))| rows.into())
}

/// Writes to stdout, dropping the colours where they are not wanted.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
    stdout.write_all(text.as_bytes())?;
    print_raw(&stdout.into_inner())
}

/// Writes to stdout, byte for byte.
pub fn print_raw(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush())
}

/// Writes to stderr. With that gone there is nobody left to tell.
pub fn eprint(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn note(message: &str) {
    labelled(CYAN, "note", message);
}

pub fn warn(message: &str) {
    labelled(YELLOW, "warning", message);
}

pub fn error(message: &str) {
    labelled(RED, "error", message);
}

fn labelled(colour: Style, label: &str, message: &str) {
    eprint(&format!("{} {}\n", paint(colour.bold(), format!("{label}:")), text::visible_lines(message)));
}

pub fn heading(name: &str, detail: &str) -> String {
    let detail = if detail.is_empty() { String::new() } else { format!("  {}", paint(DIM, detail)) };
    format!("{}{detail}\n", paint(BOLD, name))
}

/// Returns one line of a program's stderr, at most `length` characters of it. Its colours stay colours, and all other
/// escapes become visible. `colours` are those in force, which last from line to line.
pub fn with_colours(line: &str, colours: &mut String, length: usize) -> String {
    let mut shown = colours.clone();
    let mut room = Some(length);
    let mut rest = line;
    while !rest.is_empty() {
        let end = rest
            .match_indices('\x1b')
            .find(|(at, _)| colour_code(&rest[*at..]).is_some())
            .map_or(rest.len(), |(at, _)| at);
        let text = text::visible(rest[..end].replace('\t', "    "));
        let code = colour_code(&rest[end..]).unwrap_or_default();
        shown.extend(room.map(|room| text::shortened(&text, room) + code));
        room = room.and_then(|room| room.checked_sub(text.chars().count()));
        *colours = if ["\x1b[0m", "\x1b[m"].contains(&code) || colours.len() > 200 {
            String::new()
        } else {
            colours.clone() + code
        };
        rest = &rest[end + code.len()..];
    }
    if shown.contains('\x1b') { shown + "\x1b[0m" } else { shown }
}

/// Returns the code at the start of `text`, if it sets only colour and weight. Others could hide text.
fn colour_code(text: &str) -> Option<&str> {
    let body = text.strip_prefix("\x1b[")?;
    let end =
        body.find(|c: char| !c.is_ascii_digit() && c != ';').filter(|&end| body[end..].starts_with('m'))?;
    let mut numbers =
        body[..end].split(';').map(|number| if number.is_empty() { Ok(0) } else { number.parse::<u8>() });
    while let Some(number) = numbers.next() {
        match number.ok()? {
            38 | 48 => drop(if numbers.next()? == Ok(5) { numbers.next()? } else { numbers.nth(2)? }),
            0..=4 | 7 | 22..=27 | 30..=49 | 90..=107 => {}
            _ => return None,
        }
    }
    Some(&text[..end + 3])
}

/// Drops the colours of a terminal from `text`, and leaves nothing else in it invisible.
pub fn plain(text: &str) -> String {
    let line = |line| {
        judge_base::text::visible_lines(&without_colours(&with_colours(line, &mut String::new(), usize::MAX)))
    };
    Vec::from_iter(text.trim_end().lines().map(line)).join("\n")
}
