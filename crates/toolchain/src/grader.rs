//! This module builds a solution with a grader, which has the `main` and calls the solution's functions.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use judge_base::verdict::Verdict;
use judge_base::{file_system, files};

use super::language::{Placeholders, Words};
use super::search::SearchPath;
use super::tool::Tools;
use super::{Builder, Bundler, Classes, Language, Source, digest, single};
use crate::Profile;

impl Source {
    pub fn with_grader(self, grader: Option<PathBuf>) -> Self {
        Self { companions: self.companions.into_iter().chain(grader.clone()).collect(), grader, ..self }
    }
}

/// Returns the user's own headers that `grader` includes. A site has them, as it has the grader.
pub fn grader_headers(grader: &Path) -> Vec<PathBuf> {
    let included = SearchPath::default().included_by(grader).into_iter().skip(1);
    included.filter(|path| files::extension(path).starts_with('h')).collect()
}

impl Builder<'_> {
    /// Changes `language` and `values` where linking the two files is not enough. Returns a file that it made.
    pub(super) fn join_grader(
        &self,
        source: &Source,
        language: &mut Language,
        values: &mut Placeholders,
    ) -> Result<Option<PathBuf>> {
        let Some(grader) = &source.grader else { return Ok(None) };
        match language.bundler {
            Some(Bundler::C | Bundler::Cpp) => {
                let folder = grader.with_file_name("");
                values.entry("{flags}").or_default().extend([OsString::from("-I"), folder.into()]);
            }
            Some(Bundler::Python) => {
                let words = language.run.iter().flat_map(|run| &run.0).flat_map(|word| match word.as_str() {
                    "{source}" => vec!["-c", "{python-grader}", word],
                    word => vec![word],
                });
                language.run = Some(Words(words.map(String::from).collect()));
                values.insert("{python-grader}", vec![include_str!("python_grader.py").into()]);
            }
            Some(Bundler::Rust) => {
                let text = with_module_paths(&files::read_text(grader)?, grader, &source.path);
                let root = self.cache.join("graders").join(digest(&text)).join(files::name(grader));
                files::create(&root, text)?;
                values.insert("{source}", vec![root.clone().into()]);
                return Ok(Some(root));
            }
            // An interpreter runs the first file.
            _ if starts_from_first_file(language) => {
                values.entry("{source}").or_default().reverse();
            }
            _ => {}
        }
        Ok(None)
    }

    /// Fails if the grader does without `source`, whose verdict would then be another file's.
    pub(super) fn check_grader(&self, source: &Source, tools: &Tools) -> Result<()> {
        let Some(grader) = &source.grader else { return Ok(()) };
        let language = self.language_of(source)?;
        let is_used = match language.bundler {
            // Its imports are known only as it runs, so python_grader.py checks them.
            Some(Bundler::Python) => true,
            Some(Bundler::Java) => {
                let classes = Classes::of(&files::read_lossy(&source.path)?, "");
                let paths = files_of_grader(grader, source);
                paths.iter().flat_map(|path| files::read_lossy(path)).any(|text| classes.are_used_by(&text))
            }
            None if starts_from_first_file(&language) => !loads_another_file(grader, source, &language)?,
            _ => self.needs_solution(grader, source, &language, tools)?,
        };
        ensure!(
            is_used,
            "{} does not use {}, so that would never run. Does it get its functions from another file, such as a \
             sample solution beside it? Move that file away.",
            files::shown(grader),
            files::shown(&source.path)
        );
        Ok(())
    }

    /// Says whether `grader` includes `source`, or fails to build without it. Such a failure is remembered.
    fn needs_solution(
        &self,
        grader: &Path,
        source: &Source,
        language: &Language,
        tools: &Tools,
    ) -> Result<bool> {
        if SearchPath::default().included_by(grader).contains(&file_system::real_path(&source.path)?) {
            return Ok(true);
        }
        let texts: Vec<_> =
            files_of_grader(grader, source).into_iter().map(|path| (fs::read(&path).ok(), path)).collect();
        let folder = self.cache.join("graders");
        let mark = folder.join(digest((texts, language.flags(Profile::Normal).0)) + ".needs-solution");
        if mark.exists() {
            return Ok(true);
        }
        let plain = Source { profile: Profile::Normal, ..source.clone() };
        let alone = match language.bundler {
            Some(Bundler::Rust) => Source { path: files::update(&folder.join("empty.rs"), "")?, ..plain },
            _ => Source { path: grader.into(), companions: Vec::new(), grader: None, ..plain },
        };
        match single::build_with(self, &alone, &self.known_fallbacks(source), tools)?.program {
            Ok(_) => Ok(false),
            Err(fault) => {
                tools.cancel.check()?;
                ensure!(fault.verdict == Verdict::CompileError, "{}", fault.message);
                files::replace(&mark, "").map(|()| true)
            }
        }
    }
}

fn starts_from_first_file(language: &Language) -> bool {
    language.finds_modules == Some(true) || language.run.as_ref().is_some_and(|run| run.mention("{source}"))
}

/// Returns `grader` and the files that it mentions, apart from the solution.
fn files_of_grader(grader: &Path, source: &Source) -> Vec<PathBuf> {
    let mut found = SearchPath::default().mentioned_by(vec![grader.into()]).found;
    found.retain(|path| *path != source.path);
    found
}

/// Says whether a script names a program beside it, and neither the solution nor, as `$1` or the like, its argument.
fn loads_another_file(grader: &Path, source: &Source, language: &Language) -> Result<bool> {
    let text = files::read_lossy(grader)?.replace('\'', "\"");
    let is_named = |path: &Path| {
        text.contains(&files::name(path)) || text.contains(&format!("/{}\"", files::stem(path)))
    };
    let takes_argument = ["$1", "${1", "argv", "ARGV", "args", "arg["].iter().any(|sign| text.contains(sign));
    let mut others = files::entries(&grader.with_file_name(""))?;
    others
        .retain(|path| path != grader && language.extensions().any(|known| known == files::extension(path)));
    Ok(!takes_argument && !is_named(&source.path) && others.iter().any(|path| is_named(path)))
}

/// A Rust grader's `mod NAME;` means `solution`, unless it has another file of that name beside it.
fn with_module_paths(text: &str, grader: &Path, solution: &Path) -> String {
    let with_path = |line: &str| {
        let name = line.trim().trim_start_matches("pub ").strip_prefix("mod ")?.split_once(';')?.0.trim();
        let beside =
            Some(grader.with_file_name(format!("{name}.rs"))).filter(|path| name != "main" && path.is_file());
        Some(format!("#[path = {:?}] {line}", beside.as_deref().unwrap_or(solution).to_string_lossy()))
    };
    text.lines().map(|line| with_path(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}
