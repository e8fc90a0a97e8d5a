//! Takes the files that are dropped on the page: cases, a zip, another tool's file, or a statement.
//!
//! The body is one line of JSON with the names and the sizes, and then the files end to end.

use std::fs;

use anyhow::{Context, Result, ensure};
use judge_base::file_system::fault_of_name;
use judge_base::files::{self, About};
use judge_engine::import::holds_cases;
use judge_engine::operations::import::Page;
use judge_engine::workspace::cases::is_case_file;
use judge_process::Launchers;
use serde::Deserialize;

use super::edit::Editor;

#[derive(Deserialize)]
struct Contents {
    /// Cases go to the open `problem`, and a statement to the one that awaits it.
    problem: Option<String>,
    awaiting: Option<String>,
    files: Vec<(String, usize)>,
}

pub fn take(editor: &Editor, body: &[u8]) -> Result<()> {
    let mut parts = body.splitn(2, |&byte| byte == b'\n');
    let contents: Contents = serde_json::from_slice(parts.next().unwrap_or_default())?;
    let mut rest = parts.next().unwrap_or_default();
    // A launcher's folder is removed even if the judge is killed.
    let launchers = Launchers::new(Vec::new());
    let folder = launchers.scratch()?.join("upload");
    fs::create_dir(&folder).writing(&folder)?;
    for (name, size) in &contents.files {
        let is_plain = |part: &str| !["", ".", ".."].contains(&part) && fault_of_name(part).is_none();
        ensure!(name.split('/').all(is_plain), "`{name}` cannot name a file");
        let bytes = rest.split_off(..*size).context("the upload is cut short")?;
        let path = folder.join(name);
        fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, bytes)).writing(&path)?;
    }
    let source = match &files::entries(&folder)?[..] {
        [only] if holds_cases(only) => only.clone(),
        [only] if !is_case_file(only) => {
            return editor.import(
                contents.awaiting,
                Page::read(fs::File::open(only).reading(only)?, &files::name(only))?,
            );
        }
        _ => folder,
    };
    let problem = contents.problem.context("cases belong to a problem; make or open one first")?;
    editor.import_cases(&editor.problem(&problem)?, &source)
}
