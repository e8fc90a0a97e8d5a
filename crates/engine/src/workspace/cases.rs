//! Finds the cases in a folder.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use judge_base::file_system::with_slashes;
use judge_base::files::{self, About};
use judge_base::limits::KIB;
use judge_base::text;
use walkdir::{DirEntry, WalkDir};

use crate::check::{Comparison, Spacing};

#[derive(Clone, Debug)]
pub struct CaseFiles {
    /// `name` is the path below the case folder, without the extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// `CasePattern` is a case's name, a folder of cases, or a glob.
pub struct CasePattern<'a> {
    pub text: &'a str,
    glob: Option<glob::Pattern>,
}

impl<'a> CasePattern<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.trim_end_matches('/'), glob: glob::Pattern::new(text).ok() }
    }

    pub fn matches(&self, name: &str) -> bool {
        name.strip_prefix(self.text).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            || self.glob.as_ref().is_some_and(|glob| glob.matches(name))
    }
}

/// Returns the cases below `folder` in natural order. Oddities that stop nothing go to `warn`.
pub fn find(folder: &Path, warn: &dyn Fn(&str)) -> Result<Vec<CaseFiles>> {
    // A path from the walk has spare room, which a copy of it has not.
    let mut paths =
        walk(folder, warn).map(|path| Ok(path?.as_path().to_owned())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| is_case_file(path));
    paths.sort_unstable_by(|a, b| without_extension(a).cmp(without_extension(b)).then_with(|| a.cmp(b)));

    let mut cases = Vec::new();
    let mut strays = Vec::new();
    let mut paths = paths.into_iter().peekable();
    while let Some(first) = paths.next() {
        let mut group = vec![first];
        while let Some(twin) = paths.next_if(|path| without_extension(path) == without_extension(&group[0])) {
            group.push(twin);
        }
        let (inputs, answers): (Vec<_>, Vec<_>) =
            group.into_iter().partition(|path| files::extension(path) == "in");
        match (the_one(inputs)?, the_one(answers)?) {
            (Some(input), answer) => {
                cases.push(CaseFiles { name: name_below(folder, &input), input, answer })
            }
            (None, answer) => strays.extend(answer),
        }
    }
    if let Some(stray) = strays.first() {
        let more =
            if strays.len() > 1 { format!(", nor have {} more", strays.len() - 1) } else { String::new() };
        warn(&format!("{} has no .in file beside it{more}", files::shown(stray)));
    }
    cases.sort_unstable_by(|a, b| text::natural_order(&a.name, &b.name));
    Ok(cases)
}

/// Returns the cases that are the size of a statement's examples, the smallest first.
pub fn small(folder: &Path) -> Vec<CaseFiles> {
    let size = |case: &CaseFiles| case.input.metadata().map_or(u64::MAX, |file| file.len());
    let mut cases = find(folder, &|_| {}).unwrap_or_default();
    cases.retain(|case| size(case) <= 4 * KIB);
    cases.sort_by_cached_key(size);
    cases
}

/// Returns every file below `folder` that is not hidden, through links. A missing folder has none.
pub fn walk(folder: &Path, warn: &dyn Fn(&str)) -> impl Iterator<Item = Result<PathBuf>> {
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.file_name());
    WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted).filter_map(move |entry| {
        let error = match entry {
            Ok(entry) => return entry.file_type().is_file().then(|| Ok(entry.into_path())),
            Err(error) => error,
        };
        let path = error.path().unwrap_or(folder).to_owned();
        match error.into_io_error() {
            Some(error) if path == folder && error.kind() == ErrorKind::NotFound => {}
            // An editor's lock is a hidden link to nowhere.
            _ if path != folder && path.file_name().is_some_and(is_hidden) => {}
            None => warn(&format!("{} links back to a folder above it, and is skipped", files::shown(&path))),
            Some(error) => return Some(Err(error).reading(&path)),
        }
        None
    })
}

/// Returns the files of the case called `name`, the input first.
pub fn files_named(folder: &Path, name: &str) -> Vec<PathBuf> {
    let input = folder.join(format!("{name}.in"));
    let mut paths = files::entries(&input.with_file_name("")).unwrap_or_default();
    paths.retain(|path| is_case_file(path) && path.file_stem() == input.file_stem());
    paths.sort_by_key(|path| files::extension(path) != "in");
    paths
}

pub fn is_case_file(path: &Path) -> bool {
    ["in", "out", "ans"].contains(&files::extension(path).as_str())
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
}

/// Returns the name of the case whose input is `input`.
pub fn name_below(folder: &Path, input: &Path) -> String {
    with_slashes(&String::from_utf8_lossy(without_extension(input.strip_prefix(folder).unwrap_or(input))))
}

fn without_extension(path: &Path) -> &[u8] {
    let bytes = path.as_os_str().as_encoded_bytes();
    &bytes[..memchr::memrchr(b'.', bytes).unwrap_or(bytes.len())]
}

/// Chooses among files with one role in a case, such as `1.out` and `1.ans`. Which counts matters only if they differ.
fn the_one(mut paths: Vec<PathBuf>) -> Result<Option<PathBuf>> {
    for pair in paths.windows(2) {
        if !same_bytes(&pair[0], &pair[1])? {
            bail!(
                "{} and {} belong to one case and differ; remove one",
                files::shown(&pair[0]),
                files::shown(&pair[1])
            );
        }
    }
    Ok(paths.pop())
}

fn same_bytes(a: &Path, b: &Path) -> Result<bool> {
    let open = |path| std::fs::File::open(path).reading(path);
    let exact = Comparison { spacing: Spacing::Exact, ..Comparison::default() };
    let mismatch = exact.first_mismatch(&mut open(a)?, &mut open(b)?);
    Ok(mismatch
        .with_context(|| format!("cannot compare {} with {}", files::shown(a), files::shown(b)))?
        .is_none())
}
