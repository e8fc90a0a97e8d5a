//! Keeps the cases that a command removes or replaces, so that they can be brought back.
//!
//! A step is a numbered folder in the case folder's `.undo`. It has each earlier file under its own path with a `~`,
//! and an empty `NAME.new` for each case that the command left in their place. Every change is one rename or one new
//! file, so a kill loses nothing.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use judge_base::files::{self, About};

use super::cases::{self, CaseFiles};

const FOLDER: &str = ".undo";
/// What an undo itself takes away is kept in this folder, beside the steps.
const UNDONE: &str = "undone";
const NEW: &str = "new";

/// A step holds what one command changed. Its folder is made when there is something to keep.
pub struct Step {
    cases: PathBuf,
    folder: PathBuf,
}

pub struct Undone {
    pub restored: Vec<String>,
    /// This folder has the cases that the restored ones took the place of.
    pub displaced: Option<PathBuf>,
}

impl Step {
    pub fn next(cases: &Path) -> Self {
        Self::next_in(cases, &cases.join(FOLDER))
    }

    fn next_in(cases: &Path, parent: &Path) -> Self {
        let number = numbers_in(parent).last().map_or(1, |last| last.saturating_add(1));
        Self { cases: cases.into(), folder: parent.join(number.to_string()) }
    }

    /// Moves `file` out of the cases.
    pub fn take(&self, file: &Path) -> Result<()> {
        files::rename(file, &self.place_for(file)?).writing(file)
    }

    /// Keeps `case` as it is now, before it is changed in place.
    pub fn copy(&self, case: &CaseFiles) -> Result<()> {
        for file in case.answer.iter().chain([&case.input]) {
            files::replace_from(&self.place_for(file)?, File::open(file).reading(file)?)?;
        }
        self.mark_new(&case.name)
    }

    /// Records that an undo has to take away the case called `name`.
    pub fn mark_new(&self, name: &str) -> Result<()> {
        files::create(&self.folder.join(format!("{name}.{NEW}")), "").map(drop)
    }

    fn place_for(&self, file: &Path) -> Result<PathBuf> {
        let mut place = self.folder.join(file.strip_prefix(&self.cases)?);
        place.as_mut_os_string().push("~");
        files::create(&self.cases.join(FOLDER).join(".gitignore"), "*\n")?;
        fs::create_dir_all(place.with_file_name("")).writing(&place)?;
        Ok(place)
    }
}

/// Takes back the latest step. The caller holds the lock of the case folder.
pub(super) fn undo(cases: &Path) -> Result<Undone> {
    let parent = cases.join(FOLDER);
    let number = numbers_in(&parent).pop().context("there is nothing to undo")?;
    let step = Step { cases: cases.into(), folder: parent.join(number.to_string()) };
    let displaced = Step::next_in(cases, &parent.join(UNDONE));
    let mut kept: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&step.folder) {
        let entry = entry.reading(&step.folder)?;
        let path = entry.path();
        let name = cases::name_below(&step.folder, path);
        if entry.file_type().is_dir() || cases::is_hidden(entry.file_name()) {
            continue;
        } else if files::extension(path) == NEW {
            cases::files_named(cases, &name).iter().try_for_each(|file| displaced.take(file))?;
            fs::remove_file(path).writing(path)?;
        } else {
            kept.entry(name).or_default().push(path.into());
        }
    }
    let restored = kept.into_iter().map(|(name, kept)| restore(cases, &name, kept)).collect::<Result<_>>()?;
    fs::remove_dir_all(&step.folder).writing(&step.folder)?;
    Ok(Undone { restored, displaced: Some(displaced.folder).filter(|folder| folder.exists()) })
}

/// Returns the name that the case gets, which is another if a newer case has taken its own.
fn restore(cases: &Path, name: &str, mut kept: Vec<PathBuf>) -> Result<String> {
    let extension = |path: &Path| files::extension(path).replace('~', "");
    let is_input = |path: &PathBuf| extension(path) == "in";
    // An answer that stands alone belongs to a kept input that has none: a kill came between the two.
    let has_answer = !kept.iter().all(is_input);
    let is_free =
        |name: &String| cases::files_named(cases, name).iter().all(|file| !has_answer && !is_input(file));
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
    let name = names.find(is_free).context("no name is free")?;
    kept.sort_by_key(is_input);
    for file in kept {
        let path = cases.join(format!("{name}.{}", extension(&file)));
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| files::rename(&file, &path))
            .writing(&path)?;
    }
    Ok(name)
}

fn numbers_in(folder: &Path) -> Vec<u64> {
    files::entries(folder).unwrap_or_default().iter().flat_map(|path| files::name(path).parse()).collect()
}
