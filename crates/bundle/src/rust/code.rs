//! This module finds what an item mentions. It scans tokens, since a macro has no syntax tree.
//!
//! A local variable may be taken for a path. That can only keep too much, never too little.

use std::collections::BTreeSet;
use std::ops::Range;

use super::calls::{self, MacroCall};
use super::tokens::{RustToken, TokenKind, closing};

/// These keywords can stand before `::` or `!` without being part of a path.
const KEYWORDS: [&str; 19] = [
    "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "move", "mut", "pub",
    "ref", "return", "use", "where", "while",
];
const DECLARING: [&str; 9] = ["const", "enum", "fn", "mod", "static", "struct", "trait", "type", "union"];

#[derive(Clone, Default)]
pub struct Path {
    /// The first name may be `$crate`.
    pub names: Vec<String>,
    /// The head is the first name, with the `::` before it.
    pub head: Range<usize>,
    pub starts_with_colons: bool,
    pub is_macro: bool,
    pub is_import: bool,
    /// The path goes on with a macro's argument, as in `math::$name`.
    pub is_unfinished: bool,
    /// The path stands inside a module that the item declares in its own body.
    pub in_inner_module: bool,
}

impl Path {
    pub fn first(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    pub fn last(&self) -> &str {
        self.names.last().map_or("", String::as_str)
    }

    /// Returns the name, when there is nothing more to the path.
    pub fn bare(&self) -> Option<&str> {
        (self.names.len() == 1 && !self.starts_with_colons).then(|| self.first())
    }
}

/// A leaf is one name or one glob of a `use` tree.
#[derive(Clone)]
pub struct Leaf {
    pub path: Path,
    /// The leaf binds this name. A glob binds none.
    pub name: Option<String>,
    /// Each pair of braces around the leaf has one branch that holds it, with its comma. The outermost comes first.
    pub branches: Vec<Range<usize>>,
    pub is_renamed: bool,
    pub end: usize,
}

/// An embed is a macro call that reads something when the code is compiled.
pub struct Embed {
    pub name: String,
    pub range: Range<usize>,
    /// The argument is given only if it is a plain string.
    pub argument: Option<String>,
}

/// The header is the trait and the type of an `impl`, without its bounds.
pub struct ImplHeader {
    pub range: Range<usize>,
    /// The header names these arguments of a macro.
    pub arguments: Vec<String>,
}

#[derive(Default)]
pub struct ItemCode {
    pub paths: Vec<Path>,
    pub leaves: Vec<Leaf>,
    pub words: BTreeSet<String>,
    pub declared: BTreeSet<String>,
    pub local_macros: BTreeSet<String>,
    /// The item says `macro_rules!` this many times.
    pub macro_definitions: usize,
    /// The item has `struct $name` or the like.
    pub declares_argument: bool,
    /// The item has `fn $name`.
    pub declares_function_argument: bool,
    /// The item makes a type or a trait of each of these arguments, as `struct $name` does.
    pub declared_arguments: BTreeSet<String>,
    pub impls: Vec<ImplHeader>,
    /// The item has `$module::name` or the like.
    pub extends_argument: bool,
    /// The item has `$name!`.
    pub calls_argument: bool,
    /// Each range is the `crate` of a `pub(crate)`.
    pub crate_visibilities: Vec<Range<usize>>,
    pub embeds: Vec<Embed>,
    pub calls: Vec<MacroCall>,
    /// A `mod name;` stands at this offset in the item's body.
    pub file_module: Option<usize>,
}

impl ItemCode {
    /// Says whether what stands at `offset` goes only to stderr, or into a panic's message.
    pub fn is_message(&self, offset: usize) -> bool {
        self.calls.iter().filter_map(|call| call.message.as_ref()).any(|message| message.contains(&offset))
    }
}

pub fn scan(tokens: &[RustToken]) -> ItemCode {
    let mut scanner = CodeScanner { tokens, code: ItemCode::default(), module_end: 0 };
    let mut at = 0;
    while at < tokens.len() {
        at = scanner.step(at);
    }
    let mut code = ItemCode { calls: calls::find(tokens), ..scanner.code };
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
        let before = at.checked_sub(1).map_or("", |before| tokens[before].text);
        if before != "fn" && before != "$" {
            code.words.insert(token.name());
        }
    }
    code
}

struct CodeScanner<'a> {
    tokens: &'a [RustToken<'a>],
    code: ItemCode,
    module_end: usize,
}

impl CodeScanner<'_> {
    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn word(&self, at: usize) -> Option<String> {
        self.tokens.get(at).filter(|token| token.kind == TokenKind::Word).map(RustToken::name)
    }

    /// Reads what starts at `at`, and says where to go on.
    fn step(&mut self, at: usize) -> usize {
        let token = self.tokens[at];
        let next = self.word(at + 1);
        match token.text {
            "use" if self.text(at + 1) != "<" => return self.use_tree(at + 1, self.new_path(at, true), &[]),
            "impl" if at > 0 && matches!(self.text(at - 1), ":" | "->") => {}
            "impl" => self.impl_header(at + 1),
            "macro_rules" if self.text(at + 1) == "!" => {
                self.code.declares_argument |= self.text(at + 2) == "$";
                self.code.macro_definitions += 1;
                self.code.local_macros.extend(self.word(at + 2));
                return at + 2 + usize::from(self.word(at + 2).is_some());
            }
            "." if next.is_some() => return at + 2,
            "$" if next.is_some() && self.text(at + 1) != "crate" => {
                self.code.extends_argument |= self.text(at + 2) == "::";
                self.code.calls_argument |= self.text(at + 2) == "!";
                return at + 2;
            }
            "$" | "::" if next.is_some() => return self.path(at),
            keyword if DECLARING.contains(&keyword) => return self.declaration(at),
            keyword if KEYWORDS.contains(&keyword) => {}
            _ if token.kind == TokenKind::Word => return self.path(at),
            _ if token.kind == TokenKind::Literal => self.format_arguments(token),
            _ => {}
        }
        at + 1
    }

    fn declaration(&mut self, at: usize) -> usize {
        let name = at + 1 + usize::from(matches!(self.text(at + 1), "mut" | "ref"));
        self.code.declares_argument |= self.text(name) == "$";
        self.code.declares_function_argument |= (self.text(at), self.text(name)) == ("fn", "$");
        self.code.declared.extend(self.word(name));
        if self.text(name) == "$" && matches!(self.text(at), "enum" | "struct" | "trait" | "union") {
            self.code.declared_arguments.extend(self.word(name + 1));
        }
        let body = name + 1 + usize::from(self.text(name) == "$");
        match (self.text(at), self.text(body)) {
            ("mod", "{") => self.module_end = self.module_end.max(closing(self.tokens, body)),
            ("mod", ";") => self.code.file_module = Some(self.tokens[at].start),
            ("fn", _) if self.word(name).is_some() => return body,
            ("union", _) => return self.path(at),
            _ => {}
        }
        at + 1
    }

    fn impl_header(&mut self, mut start: usize) {
        let mut depth = 0;
        while (depth > 0 || self.text(start) == "<") && !matches!(self.text(start), "" | ";") {
            depth += i32::from(self.text(start) == "<") - i32::from(self.text(start) == ">");
            start += 1;
            if depth == 0 {
                break;
            }
        }
        let end = (start..).find(|&at| matches!(self.text(at), "" | "{" | "}" | "where")).unwrap_or(start);
        let arguments =
            (start..end).filter(|&at| self.text(at) == "$").filter_map(|at| self.word(at + 1)).collect();
        if start < end {
            self.code
                .impls
                .push(ImplHeader { range: self.tokens[start].start..self.tokens[end - 1].end(), arguments });
        }
    }

    fn new_path(&self, at: usize, is_import: bool) -> Path {
        Path { is_import, in_inner_module: at < self.module_end, ..Path::default() }
    }

    /// Adds the names from `at` on to `path`, and stops on the `::` that no name follows.
    fn names(&self, mut at: usize, path: &mut Path) -> usize {
        let start = self.tokens.get(at).map_or(0, |token| token.start);
        if self.text(at) == "::" {
            path.starts_with_colons = true;
            at += 1;
        }
        let dollar = if (self.text(at), self.text(at + 1)) == ("$", "crate") { "$" } else { "" };
        at += dollar.len();
        while let Some(name) = self.word(at) {
            if path.names.is_empty() {
                path.head = start..self.tokens[at].end();
                path.names.push(format!("{dollar}{name}"));
            } else {
                path.names.push(name);
            }
            if self.text(at + 1) != "::" || self.word(at + 2).is_none() {
                return at + 1;
            }
            at += 2;
        }
        at
    }

    fn path(&mut self, at: usize) -> usize {
        let mut path = self.new_path(at, false);
        let end = self.names(at, &mut path);
        let opens = self.tokens.get(end + 1).is_some_and(|token| token.kind == TokenKind::Open);
        path.is_macro = self.text(end) == "!" && opens;
        path.is_unfinished = self.text(end) == "::" && self.text(end + 1) == "$";
        if path.is_macro && matches!(path.last(), "include" | "include_str" | "include_bytes" | "env") {
            self.embed(&path, end + 1);
        }
        if path.bare() != Some("crate") || path.is_unfinished {
            self.code.paths.push(path);
        } else if at >= 2 && self.text(at - 2) == "pub" {
            self.code.crate_visibilities.push(path.head);
        }
        end.max(at + 1)
    }

    fn embed(&mut self, path: &Path, open: usize) {
        if path.bare().is_some() || matches!(path.first(), "std" | "core") {
            let close = closing(self.tokens, open);
            let is_plain = close == open + 2 || (close == open + 3 && self.text(open + 2) == ",");
            let string = syn::parse_str::<syn::LitStr>(self.text(open + 1)).ok().filter(|_| is_plain);
            self.code.embeds.push(Embed {
                name: path.last().to_owned(),
                range: path.head.start..self.tokens[close].end(),
                argument: string.map(|string| string.value()),
            });
        }
    }

    /// Notes the names in a format string: `"{LIMIT:WIDTH$}"` names two constants.
    fn format_arguments(&mut self, literal: RustToken) {
        let fields = literal.text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        for name in fields.flat_map(|field| field.split(|c: char| !c.is_alphanumeric() && c != '_')) {
            let name = name.trim_start_matches(|c: char| c.is_ascii_digit());
            if !name.is_empty() && !matches!(name, "crate" | "self" | "super") {
                self.code.paths.push(Path { names: vec![name.to_owned()], ..Path::default() });
            }
        }
    }

    fn use_tree(&mut self, start: usize, mut path: Path, branches: &[Range<usize>]) -> usize {
        let mut at = self.names(start, &mut path);
        at += usize::from(self.text(at) == "::");
        if self.text(at) == "{" {
            return self.use_group(at, &path, branches);
        }
        if at == start && self.text(at) != "*" && path.names.is_empty() {
            return at;
        }
        if path.names.len() > 1 && path.last() == "self" {
            path.names.pop();
        }
        let is_renamed = self.text(at) == "as";
        let (name, end) = match self.text(at) {
            "as" => (Some(self.word(at + 1).unwrap_or("_".into())), at + 2),
            "*" => (None, at + 1),
            // A macro's argument may pick any name, as a glob does.
            "$" => (None, at),
            _ => (Some(path.last().to_owned()), at),
        };
        let end = end.min(self.tokens.len());
        let branches = branches.to_vec();
        self.code.leaves.push(Leaf { path, name, branches, is_renamed, end: self.tokens[end - 1].end() });
        end
    }

    fn use_group(&mut self, open: usize, prefix: &Path, outer: &[Range<usize>]) -> usize {
        let close = closing(self.tokens, open);
        let mut start = open + 1;
        while start < close {
            let mut end = start;
            while end < close && self.text(end) != "," {
                end = closing(self.tokens, end) + 1;
            }
            let branch = self.tokens[start].start..self.tokens[end.min(close - 1)].end();
            self.use_tree(start, prefix.clone(), &[outer, &[branch]].concat());
            start = end + 1;
        }
        close + 1
    }
}
