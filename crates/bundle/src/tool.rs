//! This module asks a language's own tools what they would do: cargo about crates, Python about imports.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use judge_base::{files, text};
use judge_toolchain::{Language, Tools};

/// Returns what the program called `name` prints. With no name, the language's `tool` runs.
pub fn output(language: &Language, name: Option<&str>, args: &[OsString], tools: &Tools) -> Result<String> {
    let words = name.map_or_else(|| tools.of(language), |name| Ok(vec![name.into()]))?;
    let command = judge_toolchain::command(words, tools.root, language.install.as_deref())?.with_args(args);
    let name = files::name(command.executable.as_ref());
    let mut stdout = Vec::new();
    let ended = tools.run(command, None, &mut stdout)?;
    ensure!(ended.facts.succeeded(), "`{name}` failed:\n{}", text::visible_lines(ended.stderr.trim()));
    Ok(String::from_utf8(stdout)?)
}
