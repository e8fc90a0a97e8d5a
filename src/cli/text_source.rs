//! Takes a case's text from a file, a pipe, the keyboard or an editor.

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use judge_base::cancel::Cancel;
use judge_base::text;
use judge_engine::workspace::case_writer::CaseText;
use judge_process::Stdin;
use judge_process::desktop::{EDITOR, END_OF_INPUT, LONGEST_PASTED_LINE};

use crate::report::terminal::{self, BOLD, paint};

pub enum TextSource<'a> {
    File(&'a Path),
    /// The text comes by a pipe, or as a paste.
    Stdin,
    Editor,
}

impl<'a> TextSource<'a> {
    pub fn named(path: &'a Path) -> Self {
        if path == Path::new("-") { Self::Stdin } else { Self::File(path) }
    }

    /// `what` is "input" or "expected output".
    pub fn take(&self, what: &str, cancel: &Cancel) -> Result<CaseText> {
        let text = match self {
            Self::File(path) => CaseText::open(path),
            Self::Stdin if io::stdin().is_terminal() => paste(what, "--edit, a pipe or a file", cancel),
            Self::Stdin => {
                CaseText::read(Stdin(cancel)).with_context(|| format!("cannot take the {what} from stdin"))
            }
            Self::Editor => edit(what),
        };
        text.map_err(|error| cancel.check().map_or_else(Into::into, |()| error))
    }
}

/// `other_ways` says how else a text with long lines can be given.
pub fn paste(what: &str, other_ways: &str, cancel: &Cancel) -> Result<CaseText> {
    terminal::eprint(&format!(
        "{} then {END_OF_INPUT} on an empty line:\n",
        paint(BOLD, format!("Paste the {what},"))
    ));
    let mut pasted = Vec::new();
    Stdin(cancel).read_to_end(&mut pasted).context("cannot read the terminal")?;
    ensure!(
        pasted.split(|&byte| byte == b'\n').all(|line| line.len() < LONGEST_PASTED_LINE),
        "a terminal cuts pasted lines off at {LONGEST_PASTED_LINE} bytes; use {other_ways}"
    );
    if pasted.last().is_some_and(|&byte| byte != b'\n') {
        terminal::eprint("\n");
        pasted.push(b'\n');
    }
    CaseText::read(&pasted[..])
}

fn edit(what: &str) -> Result<CaseText> {
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|one| !one.is_empty());
    let editor = chosen.unwrap_or_else(|| EDITOR.to_owned());
    let words = text::split_command(&editor).unwrap_or_default().into_iter().map(Into::into).collect();
    let failure = || format!("cannot start the editor `{editor}`; set $EDITOR");
    let program = judge_toolchain::command(words, Path::new("."), None).with_context(failure)?;
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let path = folder.path().join(format!("{}.txt", what.replace(' ', "-")));
    std::fs::write(&path, "").context("cannot make a temporary file")?;
    let status =
        Command::new(program.executable).args(program.args).arg(&path).status().with_context(failure)?;
    ensure!(status.success(), "the editor ended with {status}, so nothing was added");
    CaseText::open(&path)
}
