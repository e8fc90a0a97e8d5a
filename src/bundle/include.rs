//! C and C++: puts the text of each local `#include "..."` in its place.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::source::{Reader, Refusal, Source, identity};

/// Files of other kinds (`.inc`, `.def`) are tables, written to be included again and again.
const INCLUDED_ONCE: [&str; 9] = ["h", "hh", "hpp", "hxx", "h++", "c", "cc", "cpp", "cxx"];
const MAX_DEPTH: usize = 200;

/// `search` holds the folders to look in after the including file's own, as `-I` gives them.
pub fn inline(file: &Path, search: &[PathBuf], reader: &mut Reader) -> Result<String, Refusal> {
    let mut inliner =
        Inliner { search, reader, output: String::new(), headers: HashMap::new(), branch: Vec::new() };
    let source = inliner.reader.source(file)?;
    inliner.headers.insert(identity(file), Header { number: 0, branches: vec![Vec::new()] });
    inliner.copy(&source, 0)?;
    Ok(inliner.output)
}

struct Inliner<'a> {
    search: &'a [PathBuf],
    reader: &'a mut Reader,
    output: String,
    headers: HashMap<PathBuf, Header>,
    /// The `#if` branches around the current line, each known by where it starts in the output.
    branch: Vec<usize>,
}

struct Header {
    number: usize,
    /// Where its text already stands.
    branches: Vec<Vec<usize>>,
}

impl Inliner<'_> {
    fn copy(&mut self, source: &Source, depth: usize) -> Result<(), Refusal> {
        let directives = directives(&source.text);
        let guard = if depth > 0 { guard(&directives) } else { None };
        let mut copied = 0;
        for (index, directive) in directives.iter().enumerate() {
            let Range { start, end } = directive.range;
            self.output += &source.text[copied..start];
            copied = start;
            match (directive.name, directive.argument) {
                _ if guard.is_some_and(|ends| ends.contains(&index)) => {}
                ("if" | "ifdef" | "ifndef", _) => self.branch.push(self.output.len()),
                ("else" | "elif" | "elifdef" | "elifndef", _) => {
                    self.branch.pop();
                    self.branch.push(self.output.len());
                }
                ("endif", _) => drop(self.branch.pop()),
                ("pragma", "once") => copied = end,
                ("include", argument) => {
                    let Some(path) = self.find(source, argument) else { continue };
                    if depth == MAX_DEPTH {
                        return Err(source.refuse(start, format!("includes nest over {MAX_DEPTH} deep")));
                    }
                    self.include(&path, depth + 1)?;
                    copied = end;
                }
                _ => {}
            }
        }
        self.output += &source.text[copied..];
        Ok(())
    }

    /// What is not found is the compiler's to find, as `"bits/stdc++.h"` is.
    fn find(&self, source: &Source, argument: &str) -> Option<PathBuf> {
        let own = argument.starts_with('"').then(|| source.folder());
        let name = argument.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?;
        let folders = own.into_iter().chain(self.search.iter().map(PathBuf::as_path));
        folders.map(|folder| folder.join(name)).find(|path| path.is_file())
    }

    fn include(&mut self, path: &Path, depth: usize) -> Result<(), Refusal> {
        let extension = path.extension().unwrap_or_default();
        let mut guard = None;
        if INCLUDED_ONCE.iter().any(|once| extension.eq_ignore_ascii_case(once)) {
            let number = self.headers.len();
            let header = self.headers.entry(identity(path)).or_insert(Header { number, branches: vec![] });
            if header.branches.iter().any(|earlier| self.branch.starts_with(earlier)) {
                return Ok(());
            }
            // Only the preprocessor knows whether a copy under an `#if` counts, so it decides.
            if !self.branch.is_empty() || !header.branches.is_empty() {
                guard = Some(format!("BUNDLED_HEADER_{}", header.number));
            }
            header.branches.push(self.branch.clone());
        }
        if let Some(guard) = &guard {
            self.output += &format!("#ifndef {guard}\n#define {guard}\n");
        }
        let source = self.reader.source(path)?;
        self.copy(&source, depth)?;
        if !self.output.ends_with('\n') {
            self.output.push('\n');
        }
        if guard.is_some() {
            self.output += "#endif\n";
        }
        Ok(())
    }
}

/// `#name argument`, where the argument is one word or one file name.
struct Directive<'a> {
    name: &'a str,
    argument: &'a str,
    /// Takes in the end of the line when nothing else is on it.
    range: Range<usize>,
}

/// The indices of the `#ifndef` and the `#endif` that guard the whole file.
fn guard(directives: &[Directive]) -> Option<[usize; 2]> {
    let first = directives.iter().position(|directive| directive.name != "pragma")?;
    let [test, define, ..] = &directives[first..] else { return None };
    if (test.name, define.name, test.argument) != ("ifndef", "define", define.argument) {
        return None;
    }
    let mut depth = 0;
    let last = directives.iter().skip(first).position(|directive| {
        depth += i32::from(directive.name.starts_with("if")) - i32::from(directive.name == "endif");
        depth == 0 || (depth == 1 && directive.name.starts_with("el"))
    })?;
    (first + last + 1 == directives.len()).then_some([first, first + last])
}

/// The directives that are not inside a comment or a string.
fn directives(text: &str) -> Vec<Directive<'_>> {
    let mut found = Vec::new();
    let (mut at, mut starts_line) = (0, true);
    while let Some(next) = text[at..].chars().next() {
        let rest = &text[at..];
        if next == '#' && starts_line {
            let directive = directive(text, at);
            at = directive.range.end;
            starts_line = text[..at].ends_with('\n');
            found.push(directive);
            continue;
        }
        starts_line = next == '\n' || (starts_line && (next.is_whitespace() || rest.starts_with("/*")));
        at += token_length(rest, next);
    }
    found
}

fn directive(text: &str, start: usize) -> Directive<'_> {
    const BLANKS: [char; 2] = [' ', '\t'];
    let rest = text[start + 1..].trim_start_matches(BLANKS);
    let (name, rest) = rest.split_at(word_length(rest));
    let rest = rest.trim_start_matches(BLANKS);
    let length = match rest.strip_prefix(['"', '<']) {
        Some(name) => name.lines().next().and_then(|line| line.find(['"', '>'])).map_or(0, |end| end + 2),
        None => word_length(rest),
    };
    let (argument, rest) = rest.split_at(length);
    let rest = rest.trim_start_matches(BLANKS).strip_prefix('\n').unwrap_or(rest);
    Directive { name, argument, range: start..text.len() - rest.len() }
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn token_length(rest: &str, first: char) -> usize {
    let through =
        |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    let word = word_length(rest);
    if rest.starts_with("/*") {
        through(2, "*/")
    } else if rest.starts_with("//") {
        let mut ends = rest.match_indices('\n').map(|(at, _)| at);
        ends.find(|&at| !rest[..at].ends_with('\\')).unwrap_or(rest.len())
    } else if rest.starts_with("\\\n") {
        2
    } else if first == '"' || first == '\'' {
        quoted_length(rest, first)
    } else if first.is_ascii_digit() {
        // The quote in `1'000` opens no literal.
        rest.find(|c: char| !c.is_alphanumeric() && c != '\'').unwrap_or(rest.len())
    } else if matches!(&rest[..word], "R" | "LR" | "uR" | "UR" | "u8R") && rest[word..].starts_with('"') {
        let body = through(word, "(");
        through(body, &format!("){}\"", rest[word + 1..body].trim_end_matches('(')))
    } else {
        word.max(first.len_utf8())
    }
}

/// An open quote ends with its line, as in `#error don't`.
fn quoted_length(rest: &str, quote: char) -> usize {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' => return at,
            _ if character == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}
