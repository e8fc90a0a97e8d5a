//! This module fits the sanitizers to a C++ solver that has its own `operator new`, such as a bump allocator.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use judge_base::files;

use super::language::Placeholders;
use super::search::SearchPath;
use super::tool::{self, Tools};
use super::{Builder, Bundler, Language, Source, digest};

const DEFAULTS: &str = include_str!("allocator.cpp");
/// A bump allocator seldom aligns what it returns, and the sites' processors do not mind.
const ANY_ALIGNMENT: &str = "-fno-sanitize=alignment";
/// clang links its sanitizer's operators in before any other. These two checks need that same library.
const FOR_CLANG: [&str; 2] = ["-fno-sanitize-link-c++-runtime", "-fno-sanitize=vptr,function"];

impl Builder<'_> {
    /// Changes `values` so that the solver's operators mean what they do without sanitizers.
    /// Returns a source file that it added.
    pub(super) fn allow_own_allocator(
        &self,
        source: &Source,
        language: &Language,
        values: &mut Placeholders,
        tools: &Tools,
    ) -> Result<Option<PathBuf>> {
        if language.bundler != Some(Bundler::Cpp) || !language.has_sanitizers(source.profile) {
            return Ok(None);
        }
        let search = SearchPath::of_command(&values["{flags}"], &self.root).0;
        if !search
            .included_by(&source.path)
            .iter()
            .flat_map(|path| files::read_lossy(path))
            .any(has_allocator)
        {
            return Ok(None);
        }
        let version = language.version.as_ref().filter(|version| !version.0.is_empty());
        let version = version.map(|words| tools.ask(tool::command(words.fill(values), &self.root, None)?));
        let is_clang = version
            .transpose()?
            .is_some_and(|answer| String::from_utf8_lossy(&answer.stdout).contains("clang"));

        let flags = values.entry("{flags}").or_default();
        let has_address_sanitizer = |flag: &OsString| {
            flag.to_str()
                .and_then(|flag| flag.strip_prefix("-fsanitize="))
                .is_some_and(|list| list.contains("address"))
        };
        flags.push(ANY_ALIGNMENT.into());
        if !flags.iter().any(has_address_sanitizer) {
            return Ok(None);
        }
        flags.extend(FOR_CLANG.iter().filter(|_| is_clang).map(Into::into));
        let defaults = files::update(&self.allocator_folder().join(digest(DEFAULTS) + ".cpp"), DEFAULTS)?;
        // It goes first, since the compiler lists the includes of the last source only.
        values.entry("{source}").or_default().insert(0, defaults.clone().into());
        Ok(Some(defaults))
    }

    pub(super) fn allocator_folder(&self) -> PathBuf {
        self.cache.join("allocator")
    }
}

fn has_allocator(text: String) -> bool {
    let joined: String = text.split_whitespace().collect();
    joined.contains("*operatornew") || joined.contains("voidoperatordelete")
}
