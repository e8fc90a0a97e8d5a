//! This module tracks the macros that the sources have defined so far, without expanding any.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::branches::BranchPath;
use super::condition::Known;
use super::options::PreprocessorOptions;

/// This limit ends the search among macros that stand for each other.
const MAX_STEPS: usize = 16;

pub struct Macros {
    /// A macro is known while the flags settle it and no source has touched it.
    pub known: Known,
    /// Each macro has the definitions since its last `#undef`.
    definitions: HashMap<String, Vec<Definition>>,
    from_flags: HashMap<String, String>,
}

struct Definition {
    text: String,
    branch_path: BranchPath,
    file: PathBuf,
}

impl Macros {
    pub fn new(options: &PreprocessorOptions) -> Self {
        Self {
            known: options.on_site.clone(),
            definitions: HashMap::new(),
            from_flags: options.own_macros.clone(),
        }
    }

    pub fn define(&mut self, name: &str, text: &str, branch_path: &BranchPath, file: &Path) {
        self.known.remove(name);
        let definition = Definition {
            text: text.trim().to_owned(),
            branch_path: branch_path.clone(),
            file: file.to_owned(),
        };
        self.definitions.entry(name.to_owned()).or_default().push(definition);
    }

    pub fn undefine(&mut self, name: &str) {
        self.known.retain(|known, text| known != name || text.is_none());
        self.definitions.insert(name.to_owned(), Vec::new());
    }

    pub fn is_surely_defined(&self, name: &str, branch_path: &BranchPath) -> bool {
        self.definitions
            .get(name)
            .is_some_and(|all| all.iter().any(|one| one.branch_path.covers(branch_path)))
    }

    /// Says whether `name` can be defined only because `file` has been read.
    pub fn belongs_to(&self, name: &str, file: &Path) -> bool {
        self.definitions.get(name).is_none_or(|all| !all.is_empty() && all.iter().all(|one| one.file == file))
    }

    /// Returns the `"name"` or `<name>` that `text` is, or surely stands for.
    pub fn header_name<'a>(&'a self, mut text: &'a str, branch_path: &BranchPath) -> Option<&'a str> {
        for _ in 0..MAX_STEPS {
            if text.starts_with(['"', '<']) {
                return Some(text[1..].find(['"', '>']).map_or(text, |end| &text[..end + 2]));
            }
            text = match self.definitions.get(text) {
                Some(all) => &all.last().filter(|last| last.branch_path.covers(branch_path))?.text,
                None => self.from_flags.get(text)?,
            };
        }
        None
    }
}
