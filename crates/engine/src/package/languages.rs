//! Chooses the language of a package's program as the format's own tools would, if that one is installed.

use std::cell::OnceCell;
use std::io;

use judge_base::files;
use judge_base::limits::Limits;
use judge_toolchain::{Builder, Language, Languages};

use super::programs::Files;
use crate::pipeline::Pipeline;

/// problemtools and BAPCtools compile C++ in this standard.
const CPP_STANDARD: &str = "gnu++23";

pub struct ChosenLanguage<'a> {
    pub name: &'a str,
    pub row: &'a Language,
    /// This standard takes the place of the row's.
    pub standard: Option<String>,
}

impl ChosenLanguage<'_> {
    /// Names the tool and the standard, as in `g++ gnu++23` or `pypy3`.
    pub fn describe(&self) -> String {
        let tool = self.row.tool.as_ref().map_or(self.name.to_owned(), |tool| tool.0.join(" "));
        self.standard
            .iter()
            .chain(&self.row.standard)
            .take(1)
            .fold(tool, |tool, standard| format!("{tool} {standard}"))
    }
}

pub struct Chooser<'a> {
    builder: &'a Builder<'a>,
    pipeline: Pipeline<'a>,
    has_standard: OnceCell<bool>,
}

impl<'a> Chooser<'a> {
    pub fn new(builder: &'a Builder<'a>, pipeline: Pipeline<'a>) -> Self {
        Self { builder, pipeline, has_standard: OnceCell::new() }
    }

    /// Chooses the language of `files`. `code` is the `language` of submissions.yaml. The error says why the program
    /// cannot be built here.
    pub fn choose(
        &self,
        files: &Files,
        code: Option<&str>,
        is_submission: bool,
    ) -> Result<ChosenLanguage<'a>, String> {
        let mentions = |text: &[u8], word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
        let names_python2 = |text: &Vec<u8>| {
            text.starts_with(b"#!")
                && text.split(|&byte| byte == b'\n').take(1).any(|line| mentions(line, "python2"))
        };
        if code.map_or_else(|| files.values().any(names_python2), |code| code == "python2") {
            return Err("Python 2 is not supported".into());
        }
        let (mut name, mut row) = code.map_or_else(|| self.by_extension(files), |code| self.by_code(code))?;
        let wants_cpython = self.pipeline.workspace.config.defaults.language.as_deref() == Some("python")
            || files.values().any(|text| mentions(text, "import numpy") || mentions(text, "from numpy"));
        if let Some(pypy) = self.builder.languages.named("pypy").filter(|_| name == "python")
            && is_submission
            && !wants_cpython
            && self.builder.check_installed(pypy).is_ok()
        {
            name = "pypy";
            row = pypy;
        }
        self.builder.check_installed(row).map_err(|error| error.to_string())?;
        let is_newer = name == "cpp" && *self.has_standard.get_or_init(|| self.takes_standard(row).is_some());
        Ok(ChosenLanguage { name, row, standard: is_newer.then(|| CPP_STANDARD.into()) })
    }

    fn by_code(&self, code: &str) -> Result<(&'a str, &'a Language), String> {
        let wanted = if code == "python3numpy" { "python3" } else { code };
        let rows = self
            .builder
            .languages
            .iter()
            .filter(|(name, row)| row.package_name.as_deref().unwrap_or(name) == wanted);
        rows.min_by_key(|(_, row)| row.by_name == Some(true))
            .ok_or_else(|| format!("no language here is called {code}"))
    }

    fn by_extension(&self, files: &Files) -> Result<(&'a str, &'a Language), String> {
        let languages = self.builder.languages;
        let extensions = Vec::from_iter(files.keys().map(|name| files::extension(name)));
        let mut known = files.keys().filter_map(|name| languages.of(name));
        // A script beside other sources is no program of its own.
        let script = || {
            languages
                .iter()
                .find(|(_, row)| row.extensions().any(|own| extensions.iter().any(|one| one == own)))
        };
        match known.next().or_else(script) {
            None => Err(format!(
                "no language here has the extension .{}",
                extensions.first().map_or("", |one| one)
            )),
            Some((name, _)) if known.any(|(other, _)| other != name) => {
                Err("its files are in several languages".into())
            }
            Some(found) => Ok(found),
        }
    }

    /// Returns `None` where the compiler lacks [`CPP_STANDARD`], or judge.toml has chosen another standard.
    fn takes_standard(&self, row: &Language) -> Option<()> {
        (Languages::new(Default::default()).ok()?.named("cpp")?.standard == row.standard).then_some(())?;
        let compiler = judge_toolchain::command(row.tool.as_ref()?.to_os(), &self.builder.root, None).ok()?;
        let probe = compiler.with_args([&format!("-std={CPP_STANDARD}"), "-x", "c++", "-E", "-"]);
        self.pipeline
            .engine
            .produce(&probe.into(), &Limits::JURY, (None, &mut io::sink()), self.pipeline.cancel)
            .ok()?
            .ok()
    }
}
