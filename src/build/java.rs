//! Which class of a Java file to run, and what the file has to be called.

#[derive(Debug, PartialEq)]
pub struct Classes {
    /// The public top-level class, which the file has to be named after.
    pub public: String,
    /// The binary name of the class that has `main`.
    pub main: String,
}

impl Classes {
    /// `fallback` stands in where the source does not say.
    pub fn of(source: &str, fallback: &str) -> Self {
        let tokens = tokens(source);
        let (mut package, mut public, mut mains) = (String::new(), None, Vec::new());
        // The class that each open brace belongs to, if it is a class's.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        for index in 0..tokens.len() {
            match tokens[index..] {
                ["package", ..] if scopes.is_empty() => {
                    package =
                        tokens[index + 1..].iter().take_while(|&&token| token != ";").copied().collect();
                    package.push('.');
                }
                ["public", ..] if scopes.is_empty() => is_public = true,
                ["class" | "interface" | "enum" | "record", name, ..] if name.starts_with(is_word) => {
                    declared = Some(name);
                    public = public.or(declared.filter(|_| is_public && scopes.is_empty()));
                }
                ["{", ..] => scopes.push(declared.take()),
                ["}", ..] => drop(scopes.pop()),
                ["void", "main", "(", ..] if !scopes.is_empty() => {
                    mains.push(scopes.iter().flatten().copied().collect::<Vec<_>>().join("$"));
                }
                _ => {}
            }
        }
        let public = public.unwrap_or(fallback).to_owned();
        let preferred =
            mains.iter().find(|&class| *class == public).or(mains.iter().find(|&class| class == "Main"));
        Self { main: package + preferred.or(mains.first()).unwrap_or(&public), public }
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and punctuation, without comments and literals.
fn tokens(source: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = SKIPPED.iter().find(|(open, _)| rest.starts_with(open)) {
            let mut inside = rest[open.len()..].chars();
            while !inside.as_str().is_empty() && !inside.as_str().starts_with(close) {
                if inside.next() == Some('\\') && first != '/' {
                    inside.next();
                }
            }
            rest = inside.as_str().strip_prefix(close).unwrap_or_default();
        } else {
            let end = if is_word(first) {
                rest.find(|c| !is_word(c)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            tokens.push(&rest[..end]);
            rest = &rest[end..];
        }
        rest = rest.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_with_main_is_found() {
        for (source, public, main) in [
            ("public class A { public static void main(String[] a) {} }", "A", "A"),
            ("class Io { char c = '{'; } class B { static void main(String[] a) {} }", "file", "B"),
            (
                "// public class X {\npackage p.q; public final class A { static class B { void main() {} } }",
                "A",
                "p.q.A$B",
            ),
            (
                "class A { String s = \"\\\" void main(\"; } /* void main( */ class C { void main() {} }",
                "file",
                "C",
            ),
            ("void main() {}", "file", "file"),
        ] {
            assert_eq!(Classes::of(source, "file"), Classes { public: public.into(), main: main.into() });
        }
    }
}
