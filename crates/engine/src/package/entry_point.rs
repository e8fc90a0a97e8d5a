//! This module finds the source in which a program starts.

use std::path::{Path, PathBuf};

use judge_base::files;
use judge_base::lexer::{self, Syntax};

use super::programs::Files;

pub struct ProgramSources<'a> {
    /// These sources are the program's own.
    pub own: Vec<&'a PathBuf>,
    /// The package's include/ adds these sources.
    pub included: Vec<&'a PathBuf>,
    pub texts: &'a Files,
    /// A script needs no `main`, so one that lacks it may still be where the program starts.
    pub is_interpreted: bool,
}

impl<'a> ProgramSources<'a> {
    /// `named` is the `entrypoint` of submissions.yaml. The format has an included driver take the language's usual
    /// name, so any other included file is a helper, unless the program has no `main` without it.
    pub fn entry_point(&self, named: Option<&str>) -> Option<&'a PathBuf> {
        let at_top = self.included.iter().filter(|name| name.components().count() == 1);
        let usual = ["__main__", "main"]
            .into_iter()
            .find_map(|stem| at_top.clone().chain(&self.own).find(|name| is_called(name, stem)));
        let chosen =
            named.and_then(|named| self.own.iter().chain(&self.included).find(|name| is_called(name, named)));
        if let Some(name) = chosen.or(usual) {
            return Some(name);
        }
        let with_main = |names: &[&'a PathBuf]| -> Vec<&'a PathBuf> {
            names.iter().copied().filter(|name| has_main(name, &self.texts[*name])).collect()
        };
        // The linker finds the `main` of C and C++ in any source.
        let is_linked = self.own.first().is_some_and(|name| files::extension(name).starts_with('c'));
        match (&with_main(&self.own)[..], &with_main(&self.included)[..]) {
            ([only], _) => Some(only),
            ([], [driver]) if !self.is_interpreted => Some(driver),
            _ => self.own.first().copied().filter(|_| self.own.len() == 1 || is_linked),
        }
    }
}

/// `name` is a path, or a file's stem in any letter case.
fn is_called(path: &Path, name: &str) -> bool {
    files::stem(path).eq_ignore_ascii_case(name) || path.ends_with(name)
}

/// Says whether the code has `main` before a bracket, or the text has Python's `__main__` anywhere.
fn has_main(path: &Path, source: &[u8]) -> bool {
    let text = String::from_utf8_lossy(source);
    let code = lexer::code(&text, Syntax::of(path).unwrap_or(Syntax::Cpp));
    text.contains("__main__") || code.windows(2).any(|pair| pair == ["main", "("])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file is a name and a text. The name of an included one starts with `+`.
    fn entry(files: &[(&str, &str)], named: Option<&str>) -> Option<String> {
        let path = |name: &str| PathBuf::from(name.trim_start_matches('+'));
        let texts: Files = files.iter().map(|(name, text)| (path(name), text.as_bytes().into())).collect();
        let (own, included) =
            texts.keys().partition(|key| files.iter().any(|(name, _)| key.as_path() == *name));
        let sources =
            ProgramSources { own, included, texts: &texts, is_interpreted: files[0].0.ends_with(".py") };
        sources.entry_point(named).map(|name| name.display().to_string())
    }

    #[test]
    fn the_first_file_of_each_is_its_entry_point() {
        for files in [
            &[("z.py", "print(1)"), ("+helper.py", "def domain(): pass")][..],
            &[("z.py", "print(1)"), ("+helper.py", "def main(): pass")],
            &[("z.py", "print(1)"), ("+lib/main.py", ""), ("+lib/__main__.py", "")],
            &[("+__main__.py", "import a"), ("a.py", "def main(): pass")],
            &[("z.py", "if __name__ == '__main__': go()"), ("a.py", "def remain(): pass")],
            &[("Z.java", "void main (String[] a)"), ("+Kattio.java", "void main(String[] a)")],
            &[("+Main.java", "void main(String[] a)"), ("A.java", "void main(String[] a)")],
            &[("+Grader.java", "void main(String[] a)"), ("A.java", "int domain()")],
            &[("Z.java", "void main(String[] a)"), ("A.java", "// void main(String[] a)")],
            &[("z.rs", "fn main() {}"), ("+a.rs", "fn main() {}")],
        ] {
            assert_eq!(entry(files, None).as_deref(), Some(files[0].0.trim_start_matches('+')), "{files:?}");
        }
    }

    #[test]
    fn two_candidates_take_a_name() {
        let files = [("a.py", "def main(): pass"), ("b.py", "main()")];
        assert_eq!(entry(&files, None), None);
        assert_eq!(entry(&files, Some("b.py")).as_deref(), Some("b.py"));
    }
}
