//! The preamble is the directives with which a source starts, up to its include of `<bits/stdc++.h>`.

use std::fs;
use std::path::Path;

use judge_base::lexer::{LexemeKind, Syntax, lex};
use serde::{Deserialize, Serialize};

pub const BIG_HEADER: &str = "bits/stdc++.h";
const LONGEST: usize = 8 << 10;
/// These pragmas leave nothing behind once options are popped. gcc ignores all but the first two.
const PRAGMAS: [&str; 8] =
    ["GCCoptimize", "GCCtarget", "G++", "optimize", "comment", "warning", "region", "endregion"];
/// A directive with such text may run on into the next line, or mean something else in another file.
const UNMOVABLE: [&str; 9] = ["/*", "R\"", "??/", "\r", "\n", "\u{fffd}", "..", "__LINE__", "__has_include"];
/// `#pragma GCC optimize` changes these macros.
const OPTIMIZATION_MACROS: &str = "__OPTIMIZE__ __OPTIMIZE_SIZE__ __FAST_MATH__ __SUPPORT_SNAN__ \
    __NO_MATH_ERRNO__ __FINITE_MATH_ONLY__ __RECIPROCAL_MATH__ __NO_SIGNED_ZEROS__ __NO_TRAPPING_MATH__ \
    __ASSOCIATIVE_MATH__ __ROUNDING_MATH__";
/// This word stands for a pragma in [`Preamble::probe`].
pub const PRAGMA_MARK: &str = "judge_pragma_";

#[derive(Debug, Serialize, Deserialize)]
pub struct Preamble {
    /// Each directive comes with the number of its line in the source.
    directives: Vec<(usize, String)>,
}

impl Preamble {
    /// Returns `None` unless the source has the include, with only comments and movable directives before it.
    pub fn read(source: &Path) -> Option<Self> {
        let preamble = Self::parse(&fs::read(source).ok()?)?;
        // A name in quotes is first looked for beside the source.
        let includes = preamble.directives.iter().filter(|(_, line)| split(line).0 == "include");
        let mut quoted = includes.filter_map(|(_, line)| line.split('"').nth(1));
        (!quoted.any(|name| source.with_file_name(name).exists())).then_some(preamble)
    }

    fn parse(source: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(source);
        let text = text.trim_start_matches('\u{feff}');
        let mut directives = Vec::new();
        let mut length = 0;
        let mut depth = 0usize;
        let mut has_header = false;
        let mut lexemes = lex(text, Syntax::Cpp);
        while let Some(first) = lexemes.next() {
            if first.text.lines().any(may_end_comment) {
                return None;
            } else if !first.is_code() {
                continue;
            }
            let end = lexemes.find(|lexeme| lexeme.kind == LexemeKind::Newline);
            let line = &text[first.start..end.map_or(text.len(), |end| end.start)];
            let code = line.trim_end_matches([' ', '\t', '\r']);
            length += line.len();
            // `...` is a macro's variable arguments, where `..` is a step out of a folder.
            let is_unmovable = UNMOVABLE.iter().any(|sign| code.replace("...", "").contains(sign));
            if first.text != "#" || is_unmovable || code.ends_with('\\') || length > LONGEST {
                return None;
            }
            match split(code) {
                ("if" | "ifdef" | "ifndef", _) => depth += 1,
                ("endif", _) => depth = depth.checked_sub(1)?,
                ("elif" | "else" | "define" | "undef", _) => {}
                ("pragma", rest) => {
                    let joined: String = rest.split_whitespace().collect();
                    PRAGMAS.iter().find(|known| joined.starts_with(*known))?;
                }
                ("include", rest) => {
                    has_header |= rest.strip_prefix(['<', '"'])?.split(['>', '"']).next() == Some(BIG_HEADER);
                }
                _ => return None,
            }
            directives.push((text[..first.end()].lines().count(), code.to_owned()));
            if has_header && depth == 0 {
                return Some(Self { directives });
            }
        }
        None
    }

    /// Returns the text to precompile.
    pub fn header(&self) -> String {
        let lines = self.lines(|_, line| line.to_owned());
        if !self.has_pragma() {
            return format!("\n{lines}");
        }
        // Left in force, `#pragma GCC target` would bring macros such as `__AVX2__` with it, which g++
        // before 14 does not define in a plain build. The source's own pragmas set the options again.
        format!("#pragma GCC push_options\n{lines}#pragma GCC pop_options\n")
    }

    /// Returns the text to read after the header, since g++ 12 leaves `__FAST_MATH__` and the like defined when it
    /// pops options. `macros` are the `#define` lines that hold after [`Self::probe`].
    pub fn reset(&self, macros: &[String]) -> String {
        let restore = |name: &str| {
            let definition = macros.iter().find(|line| line.split(' ').nth(1) == Some(name));
            format!("#undef {name}\n{}\n", definition.map_or("", String::as_str))
        };
        OPTIMIZATION_MACROS.split(' ').filter(|_| self.has_pragma()).map(restore).collect()
    }

    fn has_pragma(&self) -> bool {
        self.directives.iter().any(|(_, line)| split(line).0 == "pragma")
    }

    /// Returns the directives, with a word in place of each pragma, so that preprocessing shows which are reached.
    pub fn probe(&self) -> String {
        self.lines(|index, line| match split(line).0 {
            "pragma" => format!("{PRAGMA_MARK}{index}"),
            _ => line.to_owned(),
        })
    }

    fn lines(&self, text: impl Fn(usize, &str) -> String) -> String {
        self.directives.iter().enumerate().map(|(index, (_, line))| text(index, line) + "\n").collect()
    }

    /// Turns the places in the file `header` that a compiler's `message` names into those in `source`.
    pub fn relocate(&self, message: &str, header: &str, source: &str) -> String {
        // clang puts the header at the top of the source.
        let included = format!("In file included from {header}:");
        let mut message =
            message.replace(&format!("In file included from {source}:1:\n{included}"), &included);
        for (index, (line, _)) in self.directives.iter().enumerate() {
            for end in [':', ','] {
                let place = format!("{header}:{}{end}", index + 2);
                message = message.replace(&place, &format!("{source}:{line}{end}"));
            }
        }
        message
    }
}

/// Says whether a compiler may end a comment at this line, although the lexer does not.
fn may_end_comment(line: &str) -> bool {
    let line = line.trim_ascii_end();
    line.ends_with("*\\") || line.ends_with("??/") || line.contains('\r')
}

/// Returns a directive's name, and what follows it.
fn split(directive: &str) -> (&str, &str) {
    let text = directive.trim_start_matches('#').trim_ascii_start();
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    (name, rest.trim_ascii_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    const INCLUDE: &str = "#include <bits/stdc++.h>";

    fn lines_of(source: &str) -> Option<Vec<usize>> {
        let preamble = Preamble::parse(source.replace('@', INCLUDE).as_bytes())?;
        Some(preamble.directives.iter().map(|(line, _)| *line).collect())
    }

    #[test]
    fn it_runs_to_the_include_and_skips_comments() {
        for (source, lines) in [
            ("@\n#define int long long\nint x;", &[1][..]),
            ("\u{feff}/* /\\\r\n @ */ // a\r\n\r\n # include\"bits/stdc++.h\" // b\r\n", &[4]),
            ("#pragma GCC optimize(\"O3\")\n#define f(...) 1\n#include<vector>\n@", &[1, 2, 3, 4]),
            ("#ifdef A\n#include <a>\n#else\n@\n#endif\n#define B", &[1, 2, 3, 4, 5]),
        ] {
            assert_eq!(lines_of(source).as_deref(), Some(lines), "{source}");
        }
    }

    #[test]
    fn what_cannot_be_moved_leaves_no_preamble() {
        for source in [
            "#include <vector>\n",
            "// @\n",
            "// \\\n@",
            "/* *\\\n/ int x; /* */\n@",
            "// a\rint x;\n@",
            "int x;\n@",
            "#define A \\\n@",
            "#define A /*\n@\n*/",
            "#define A R\"(\n@\n)\"",
            "#if A\n@\nint x;\n#endif",
            "#endif\n@",
            "#pragma pack(push, 1)\n@",
            "#include NAME\n@",
            "#include \"../a.h\"\n@",
            "#line 7\n@",
        ] {
            assert_eq!(lines_of(source), None, "{source}");
        }
    }

    #[test]
    fn a_message_names_the_line_of_the_source() {
        let preamble = Preamble::parse(format!("// a\n\n{INCLUDE}").as_bytes()).unwrap();
        let clang = "In file included from a.cpp:1:\nIn file included from p.h:2:\n";
        assert_eq!(preamble.relocate(clang, "p.h", "a.cpp"), "In file included from a.cpp:3:\n");
    }
}
