//! This module tells which class of a Java or Kotlin file to run, and what the file has to be called.

use std::ops::Range;

use judge_base::lexer::{self, Syntax, is_word};

#[derive(Debug, PartialEq)]
pub struct Classes {
    /// The file has to be named after this class, which is the public one at its top level.
    pub public: String,
    /// The class that has `main` has this binary name.
    pub main: String,
    /// The range covers the `package ...;` in the source.
    pub package: Option<Range<usize>>,
    pub top_level: Vec<TopLevelClass>,
}

/// A top-level class comes with the offsets of the words that declare it.
#[derive(Debug, PartialEq)]
pub struct TopLevelClass {
    pub name: String,
    pub keyword: usize,
    pub public: Option<usize>,
}

impl Classes {
    /// `fallback` stands in where the source does not say.
    pub fn of(source: &str, fallback: &str) -> Self {
        let tokens = lexer::code(source, Syntax::Java);
        let offset = |index: usize| offset_in(source, tokens[index]);
        let mut prefix = String::new();
        let mut package = None;
        let mut top_level = Vec::new();
        let mut mains = Vec::new();
        // The class that each open brace belongs to, if it is a class's.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let mut declared = None;
        let mut public = None;
        for index in 0..tokens.len() {
            match tokens[index..] {
                ["package", ref rest @ ..] if scopes.is_empty() => {
                    let Some(end) = rest.iter().position(|&token| token == ";") else { continue };
                    prefix = rest[..end].concat() + ".";
                    package = Some(offset(index)..offset(index + 1 + end) + 1);
                }
                ["public", ..] if scopes.is_empty() => public = Some(offset(index)),
                ["class" | "interface" | "enum" | "record", name, ..] if is_word(name) => {
                    declared = Some(name);
                    if scopes.is_empty() {
                        let is_annotation = tokens[..index].last() == Some(&"@");
                        let keyword = offset(index - usize::from(is_annotation));
                        top_level.push(TopLevelClass {
                            name: name.to_owned(),
                            keyword,
                            public: public.take(),
                        });
                    }
                }
                ["{", ..] => scopes.push(declared.take()),
                ["}", ..] => drop(scopes.pop()),
                ["void", "main", "(", ..] if !scopes.is_empty() => {
                    mains.push(scopes.iter().flatten().copied().collect::<Vec<_>>().join("$"));
                }
                _ => {}
            }
        }
        let public = top_level.iter().find(|class| class.public.is_some());
        let public = public.map_or(fallback, |class| &class.name).to_owned();
        let preferred =
            mains.iter().find(|&class| *class == public).or(mains.iter().find(|&class| class == "Main"));
        Self { main: prefix + preferred.or(mains.first()).unwrap_or(&public), public, package, top_level }
    }

    /// Says whether `other` names one of the top-level classes, in its code or in a string for reflection.
    pub fn are_used_by(&self, other: &str) -> bool {
        let tokens = lexer::code(other, Syntax::Java);
        let is_named = |name: &str| tokens.contains(&name) || other.contains(&format!("\"{name}\""));
        self.top_level.iter().any(|class| is_named(&class.name))
    }

    /// Returns the main class as code names it, such as `Outer.Inner`.
    pub fn main_in_source(&self) -> String {
        let is_top_level = self.top_level.iter().any(|class| class.name == self.main);
        if is_top_level { self.main.clone() } else { self.main.replace('$', ".") }
    }

    /// Returns the binary name of the class that has `main`, for Kotlin in a file called main.kt.
    pub fn kotlin_main(source: &str) -> String {
        let tokens = lexer::code(source, Syntax::Java);
        let mut prefix = String::new();
        let mut file_class = "MainKt";
        let mut depth = 0;
        let mut outermost = None;
        let mut owners = Vec::new();
        for index in 0..tokens.len() {
            let rest_of_line =
                || source[offset_in(source, tokens[index])..].lines().next().unwrap_or_default();
            match tokens[index..] {
                ["package", ..] if depth == 0 => {
                    let words = lexer::code(rest_of_line(), Syntax::Java)
                        .into_iter()
                        .skip(1)
                        .take_while(|&word| word != ";");
                    prefix = words.chain(["."]).filter(|&word| word != "`").collect();
                }
                ["file", ":", "JvmName", ..] => {
                    file_class = rest_of_line().split('"').nth(1).unwrap_or(file_class)
                }
                ["class" | "object", name, ..] if depth == 0 => outermost = Some(name),
                ["{", ..] => depth += 1,
                ["}", ..] => depth -= 1,
                ["fun", "main", "(", ..] => owners.push(outermost.filter(|_| depth > 0)),
                _ => {}
            }
        }
        // A top-level function, whose owner is `None`, comes first.
        prefix + owners.into_iter().min().flatten().unwrap_or(file_class)
    }
}

/// `token` is a slice of `source`.
fn offset_in(source: &str, token: &str) -> usize {
    token.as_ptr().addr() - source.as_ptr().addr()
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
            let classes = Classes::of(source, "file");
            assert_eq!((&*classes.public, &*classes.main), (public, main));
        }
    }

    #[test]
    fn kotlin_starts_in_the_class_of_its_file_or_in_an_object() {
        for (source, main) in [
            ("class Io { fun main() {} }\nfun main() {}", "MainKt"),
            ("package a.b // c\nimport d.e\nfun main() {}", "a.b.MainKt"),
            ("@file:JvmName(\"Start\")\npackage a;\nfun main() {}", "a.Start"),
            ("object Solver { @JvmStatic fun main(args: Array<String>) {} }", "Solver"),
        ] {
            assert_eq!(Classes::kotlin_main(source), main);
        }
    }
}
