//! This module decides which headers are inlined, and which are left for the site's compiler to find.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use judge_base::files;

use super::headers::is_standard;
use super::options::FolderKind;
use crate::source::{Refusal, SourceFile};

/// A header that is found gets inlined.
pub struct FoundHeader {
    pub path: PathBuf,
    /// An `#include_next` in the header starts at the folder with this index.
    pub next: usize,
}

/// The external headers are those that the bundle still includes.
#[derive(Default)]
pub struct External {
    /// This machine keeps the headers that the site offers in these folders.
    pub folders: BTreeSet<PathBuf>,
    /// Each header that the site is not known to offer has a refusal, which points at its first include.
    includes: BTreeMap<String, Refusal>,
}

impl External {
    /// Finds a header among `inputs` that only this machine is known to have. Returns its name, its path and its
    /// refusal.
    pub fn unavailable<'a>(&self, inputs: &'a [PathBuf]) -> Option<(&str, &'a Path, &Refusal)> {
        self.includes.iter().find_map(|(name, refusal)| {
            let path = inputs.iter().find(|path| path.ends_with(name) && !is_standard(path))?;
            Some((name.as_str(), path.as_path(), refusal))
        })
    }
}

pub struct HeaderSearch<'a> {
    pub folders: &'a [(FolderKind, PathBuf)],
    /// The site offers these headers, and the folders whose names end in `/`.
    pub offered: &'a [String],
    /// The grader's headers have these names.
    pub supplied: &'a [String],
    pub external: External,
}

impl HeaderSearch<'_> {
    /// Returns the name under which the site has the header, if it is the grader's.
    pub fn supplied(&self, written: &str) -> Option<String> {
        Some(files::name(bare(written).as_ref())).filter(|name| self.supplied.contains(name))
    }

    /// `written` has its quotes or brackets. `next` is given for an `#include_next`.
    pub fn find(&mut self, written: &str, source: &SourceFile, next: Option<usize>) -> Option<FoundHeader> {
        let name = bare(written);
        let is_quoted = written.starts_with('"');
        let beside = source.folder().join(name);
        if ((is_quoted && next.is_none()) || Path::new(name).is_absolute()) && beside.is_file() {
            return Some(FoundHeader { path: beside, next: 0 });
        }
        let mut folders = self.folders.iter().enumerate().skip(next.unwrap_or(0));
        let (index, (kind, folder)) = folders.find(|(_, (kind, folder))| {
            (is_quoted || *kind != FolderKind::Quoted) && folder.join(name).is_file()
        })?;
        let path = folder.join(name);
        if *kind == FolderKind::System && is_standard(&path) {
            None
        } else if *kind == FolderKind::System && self.is_offered(name) {
            self.external.folders.insert(folder.clone());
            None
        } else {
            Some(FoundHeader { path, next: index + 1 })
        }
    }

    /// Notes an include that stays in the bundle.
    pub fn leave(&mut self, written: &str, source: &SourceFile, offset: usize) {
        let name = bare(written);
        if !name.is_empty() && !self.is_offered(name) {
            // The compiler may list `../a/b.h` by another way to it.
            let name = if name.contains("..") { files::name(name.as_ref()) } else { name.to_owned() };
            self.external.includes.entry(name).or_insert_with(|| source.refuse(offset, ""));
        }
    }

    fn is_offered(&self, name: &str) -> bool {
        self.offered.iter().any(|offered| Path::new(name).starts_with(offered))
    }
}

fn bare(written: &str) -> &str {
    written.trim_matches(['"', '<', '>'])
}
