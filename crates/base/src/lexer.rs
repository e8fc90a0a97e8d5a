//! The lexer tells a source's code from its comments and literals. It knows no grammar, and accepts any text.

use std::iter::from_fn;
use std::path::Path;

use crate::files;

/// The rules for comments and literals. Those of C++ also serve C, and those of Java serve Kotlin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Cpp,
    Java,
    Python,
    Rust,
}

impl Syntax {
    pub fn of(path: &Path) -> Option<Self> {
        match files::extension(path).as_str() {
            "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "py" | "py3" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LexemeKind {
    Blank,
    Newline,
    /// A backslash joins the next line to this one.
    Continuation,
    Comment,
    /// A literal is a string or a character.
    Literal,
    /// A word is a name, a keyword or a number.
    Word,
    /// A sign is one character, or `->`, `::` or `==`.
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub kind: LexemeKind,
    pub text: &'a str,
    /// The offset counts bytes from the start of the source.
    pub start: usize,
}

impl Lexeme<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, LexemeKind::Literal | LexemeKind::Word | LexemeKind::Sign)
    }
}

/// Splits all of `source`, with its blanks and comments. A comment or a literal that is left open runs to the end.
pub fn lex(source: &str, syntax: Syntax) -> impl Iterator<Item = Lexeme<'_>> {
    let mut start = 0;
    from_fn(move || {
        let (kind, length) = first_lexeme(&source[start..], syntax)?;
        let lexeme = Lexeme { kind, text: &source[start..start + length], start };
        start += length;
        Some(lexeme)
    })
}

/// Returns the text of each word, sign and literal.
pub fn code(source: &str, syntax: Syntax) -> Vec<&str> {
    lex(source, syntax).filter(Lexeme::is_code).map(|lexeme| lexeme.text).collect()
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(is_letter)
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Returns the kind and the length of the lexeme that `rest` starts with.
fn first_lexeme(rest: &str, syntax: Syntax) -> Option<(LexemeKind, usize)> {
    use LexemeKind::*;
    use Syntax::*;
    let first = rest.chars().next()?;
    // The quote in `1'000` opens no literal.
    let has_separators = syntax == Cpp && first.is_ascii_digit();
    let is_separator = |at: usize| has_separators && rest[at..].strip_prefix('\'').is_some_and(is_word);
    let mut word_ends = rest.match_indices(|c| !is_letter(c)).map(|(at, _)| at);
    let (word, after) = rest.split_at(word_ends.find(|&at| !is_separator(at)).unwrap_or(rest.len()));
    let through =
        |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    Some(match (first, syntax) {
        ('\n', _) => (Newline, 1),
        _ if first.is_whitespace() => (Blank, first.len_utf8()),
        ('\\', _) => continuation(rest).map_or((Sign, 1), |length| (Continuation, length)),
        ('#', Python) => (Comment, line_comment(rest, syntax)),
        ('/', Cpp | Java | Rust) if rest.starts_with("//") => (Comment, line_comment(rest, syntax)),
        ('/', Cpp | Java | Rust) if rest.starts_with("/*") => (Comment, block_comment(rest, syntax)),
        (_, Cpp) if matches!(word, "R" | "LR" | "uR" | "UR" | "u8R") && after.starts_with('"') => {
            let body = through(word.len(), "(");
            let delimiter = rest[word.len() + 1..body].trim_end_matches('(');
            (Literal, through(body, &format!("){delimiter}\"")))
        }
        (_, Rust) if matches!(word, "r" | "br" | "cr") && after.trim_start_matches('#').starts_with('"') => {
            let body = through(word.len(), "\"");
            (Literal, through(body, &format!("\"{}", &rest[word.len()..body - 1])))
        }
        _ if !word.is_empty() => (Word, word.len()),
        // This quote starts a lifetime.
        ('\'', Rust) if !rest[1..].starts_with(['\\', '\'']) && rest.chars().nth(2) != Some('\'') => {
            (Sign, 1)
        }
        (_, Java | Python) if rest.starts_with("\"\"\"") || rest.starts_with("'''") => {
            (Literal, quoted(rest, &rest[..3], syntax))
        }
        ('"' | '\'', _) => (Literal, quoted(rest, &rest[..1], syntax)),
        _ if ["->", "::", "=="].iter().any(|sign| rest.starts_with(sign)) => (Sign, 2),
        _ => (Sign, first.len_utf8()),
    })
}

/// Measures a backslash and the end of its line. Compilers allow blanks between the two.
fn continuation(rest: &str) -> Option<usize> {
    let next_line = rest.strip_prefix('\\')?.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
    Some(rest.len() - next_line.len())
}

/// Only in C++ does a backslash carry the comment on to the next line.
fn line_comment(rest: &str, syntax: Syntax) -> usize {
    let goes_on =
        |at: usize| syntax == Syntax::Cpp && rest[..at].trim_end_matches([' ', '\t', '\r']).ends_with('\\');
    rest.match_indices('\n').map(|(at, _)| at).find(|&at| !goes_on(at)).unwrap_or(rest.len())
}

/// Only Rust's comments nest.
fn block_comment(rest: &str, syntax: Syntax) -> usize {
    let mut at = 2;
    let mut depth = 1;
    while depth > 0 && at < rest.len() {
        let change = match rest.as_bytes()[at..] {
            [b'*', b'/', ..] => -1,
            [b'/', b'*', ..] if syntax == Syntax::Rust => 1,
            _ => 0,
        };
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    at
}

/// In C++ a quote that is left open ends with its line, as in `#error don't`.
fn quoted(rest: &str, quotes: &str, syntax: Syntax) -> usize {
    let mut at = quotes.len();
    while let Some(&byte) = rest.as_bytes().get(at) {
        match byte {
            b'\\' => at += continuation(&rest[at..]).unwrap_or(2),
            b'\n' if syntax == Syntax::Cpp => return at,
            _ if rest.as_bytes()[at..].starts_with(quotes.as_bytes()) => return at + quotes.len(),
            _ => at += 1,
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::Syntax::*;
    use super::*;
    use crate::fuzz;

    /// Each sample has a source, and its code with a `|` between the lexemes.
    const SAMPLES: [(Syntax, &str, &str); 13] = [
        (Cpp, "a->b::c==$d /* /* */ é // e \\ \r\n f\n\\\r\ng", "a|->|b|::|c|==|$d|é|g"),
        (Cpp, r#"1'000 '"' "\"//\\" 2'"'"#, r#"1'000|'"'|"\"//\\"|2|'"'"#),
        (Cpp, r#"u8R"x()")x" AR"(" /*/ a"#, r#"u8R"x()")x"|AR|"(""#),
        (Cpp, "#error don't\n\"a\\\r\nb\" c", "#|error|don|'t|\"a\\\r\nb\"|c"),
        (Cpp, "a R\"(\n", "a|R\"(\n"),
        (Java, "a // \\\nb '\\'' \"\\é\"", "a|b|'\\''|\"\\é\""),
        (Java, "\"\"\"\n\" \\\"\"\" \"\"\" a \"\" b", "\"\"\"\n\" \\\"\"\" \"\"\"|a|\"\"|b"),
        (Python, "a // b # c \\\nd \\\ne", "a|/|/|b|d|e"),
        (Python, "'''a'\n#''' r'\\'' 1'b'", "'''a'\n#'''|r|'\\''|1|'b'"),
        (Rust, "/* /* */ a */ b /**/ r#c", "b|r|#|c"),
        (Rust, "<'a,'b> 'é' b'\"' '\\''", "<|'|a|,|'|b|>|'é'|b|'\"'|'\\''"),
        (Rust, r###"br##"a"#"## r"\" a"###, r###"br##"a"#"##|r"\"|a"###),
        (Rust, "\"a\n//\" \"b\\", "\"a\n//\"|\"b\\"),
    ];

    #[test]
    fn code_is_told_from_comments_and_literals() {
        for (syntax, source, wanted) in SAMPLES {
            assert_eq!(code(source, syntax).join("|"), wanted, "{source}");
        }
    }

    #[test]
    fn the_lexemes_cover_any_text_and_each_stands_alone() {
        for mutant in fuzz::mutants(&SAMPLES.map(|(_, source, _)| source), 2000) {
            let source = String::from_utf8_lossy(&mutant);
            for syntax in [Cpp, Java, Python, Rust] {
                let mut end = 0;
                for lexeme in lex(&source, syntax) {
                    assert_eq!(lexeme.start, end, "{source}");
                    end = lexeme.end();
                    let alone = Vec::from_iter(lex(lexeme.text, syntax).map(|again| again.kind));
                    assert_eq!(alone, [lexeme.kind], "{:?} in {source}", lexeme.text);
                }
                assert_eq!(end, source.len(), "{source}");
            }
        }
    }
}
