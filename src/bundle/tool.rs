//! Asks a language's own tools what they would do: cargo about crates, Python about imports.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::build::{self, Language, Tools};
use crate::cancel::Cancel;
use crate::process::Launchers;
use crate::{files, text};

/// What `command` prints when it runs in `folder`. `None` stands for the language's `tool`.
pub fn output(
    language: &Language,
    command: Option<&str>,
    args: &[OsString],
    folder: &Path,
) -> Result<String> {
    let launchers = Launchers::new(Vec::new());
    let cancel = Cancel::default();
    let tools = Tools::new(folder, &launchers, &cancel);
    let words = command.map_or_else(|| tools.of(language), |name| Ok(vec![name.into()]))?;
    let program = build::program(words, folder, language.install.as_deref())?.with_args(args);
    let name = files::name(program.executable.as_ref());
    let mut stdout = Vec::new();
    let ended = tools.run(program, None, &mut stdout)?;
    ensure!(ended.facts.succeeded(), "`{name}` failed:\n{}", text::visible_lines(ended.stderr.trim()));
    Ok(String::from_utf8(stdout)?)
}
