//! This module finds where a compiler looks for files, and what it could find there.

use std::collections::{BTreeSet, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use judge_base::file_system::{self, LIST_SEPARATOR, is_system, path_from_bytes};
use judge_base::files;
use walkdir::{DirEntry, WalkDir};

const SYSTEM_HEADERS: [&str; 2] = ["/usr/local/include", "/usr/include"];
const SEARCH_VARIABLES: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];
/// A path may follow these options with no space.
const PATH_OPTIONS: [&str; 7] = ["-I", "-L", "-iquote", "-isystem", "-idirafter", "-include", "@"];

pub struct Mentioned {
    pub found: Vec<PathBuf>,
    /// Headers that are asked for could be at these paths, and are not.
    missing: Vec<PathBuf>,
}

impl Mentioned {
    pub fn all(self) -> Vec<PathBuf> {
        [self.found, self.missing].concat()
    }
}

#[derive(Clone, Default)]
pub struct SearchPath {
    folders: BTreeSet<PathBuf>,
}

impl SearchPath {
    /// Returns the folders that a compiler's `arguments` or the environment name, and the files that the arguments
    /// name.
    pub fn of_command(arguments: &[OsString], root: &Path) -> (Self, Vec<PathBuf>) {
        let mut words: Vec<&[u8]> = Vec::new();
        for argument in arguments.iter().map(|argument| argument.as_encoded_bytes()) {
            let bare = PATH_OPTIONS.iter().find_map(|option| argument.strip_prefix(option.as_bytes()));
            words.push(bare.unwrap_or(argument));
            words.extend(
                argument
                    .split(|byte| [LIST_SEPARATOR as u8, b'='].contains(byte))
                    .filter(|part| part.len() < argument.len()),
            );
        }
        let mut paths: Vec<PathBuf> = words
            .iter()
            .filter(|word| !word.is_empty())
            .map(|word| root.join(path_from_bytes(word)))
            .collect();
        for list in SEARCH_VARIABLES.iter().filter_map(std::env::var_os) {
            paths.extend(std::env::split_paths(&list).map(|folder| root.join(folder)));
        }
        let mut folders: BTreeSet<_> = paths.extract_if(.., |path| path.is_dir()).collect();
        for library in words.iter().filter_map(|word| word.strip_prefix(b"-l")) {
            let name = [b"lib", library, b".a"].concat();
            paths.extend(folders.iter().map(|folder| folder.join(path_from_bytes(&name))));
        }
        paths.retain(|path| path.is_file());
        folders.extend(SYSTEM_HEADERS.map(PathBuf::from));
        (Self { folders }, paths)
    }

    /// Returns the folders that are not the system's.
    pub fn own_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.iter().filter(|folder| !is_system(folder))
    }

    /// A compiler also looks beside each file that it reads.
    pub fn with_folders_of(&self, inputs: &[PathBuf]) -> Self {
        let beside = inputs.iter().filter(|path| !is_system(path)).filter_map(|path| path.parent());
        Self { folders: self.folders.iter().cloned().chain(beside.map(Path::to_owned)).collect() }
    }

    /// Returns the files here whose paths are made of the same names as those of `inputs`. A new one may hide an input.
    pub fn with_names_of(&self, inputs: &[PathBuf]) -> Vec<PathBuf> {
        let mut names: HashSet<&[u8]> =
            inputs.iter().flat_map(|path| path.iter()).map(OsStr::as_encoded_bytes).collect();
        // Rust's module `a` is a.rs or a/mod.rs.
        let modules = inputs.iter().filter(|path| files::extension(path) == "rs");
        let spellings: Vec<String> = modules
            .flat_map(|path| {
                [files::stem(path), files::name(&path.with_file_name("")) + ".rs", "mod.rs".into()]
            })
            .collect();
        names.extend(spellings.iter().map(String::as_bytes));
        self.find(|entry| {
            let name = entry.file_name().as_encoded_bytes();
            names.contains(name.strip_suffix(b".gch").unwrap_or(name))
        })
    }

    /// Returns every path here that the preprocessor's lines in `text` could mean, whether a file is there or not.
    pub fn headers_named_in(&self, text: &[u8]) -> impl Iterator<Item = PathBuf> {
        let directives =
            text.split(|&byte| byte == b'\n').filter(|line| line.trim_ascii_start().starts_with(b"#"));
        let names = directives.flat_map(|line| line.split(|byte| b"\"<>".contains(byte)).skip(1).step_by(2));
        names
            .filter(|name| !name.is_empty())
            .flat_map(|name| self.folders.iter().map(move |folder| folder.join(path_from_bytes(name))))
    }

    /// Returns `source`, and in turn the user's files that it includes.
    pub fn included_by(&self, source: &Path) -> Vec<PathBuf> {
        let mut found = vec![source.to_owned()];
        let mut read = 0;
        while let Some(path) = found.get(read) {
            let text = fs::read(path).unwrap_or_default();
            let mut own = self.with_folders_of(&found);
            own.folders.retain(|folder| !is_system(folder));
            for included in own.headers_named_in(&text).flat_map(file_system::real_path) {
                if included.is_file() && !is_system(&included) && !found.contains(&included) {
                    found.push(included);
                }
            }
            read += 1;
        }
        found
    }

    /// Finds `sources`, and in turn the user's files that they mention. It serves when the compiler lists nothing.
    pub fn mentioned_by(&self, sources: Vec<PathBuf>) -> Mentioned {
        let mut found = sources;
        let mut missing = Vec::new();
        let mut read = 0;
        let mut seen: HashSet<_> =
            found.iter().filter_map(|path| file_system::real_path(path).ok()).collect();
        while let Some(path) = found.get(read).cloned() {
            let mut own = self.with_folders_of(&found);
            own.folders.retain(|folder| !is_system(folder));
            let text = fs::read(&path).unwrap_or_default();
            let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_';
            let words: HashSet<&[u8]> = text.split(is_separator).collect();
            let mut mentioned = own.find(|entry| {
                let stem = entry.path().file_stem().unwrap_or_default().as_encoded_bytes();
                (words.contains(stem) || stem == b"__init__")
                    && (entry.file_type().is_dir() || entry.path().extension() == path.extension())
            });
            mentioned.extend(own.headers_named_in(&text));
            missing.extend(mentioned.extract_if(.., |path| !path.is_file()));
            found.extend(
                mentioned
                    .into_iter()
                    .filter(|path| file_system::real_path(path).is_ok_and(|real| seen.insert(real))),
            );
            read += 1;
        }
        Mentioned { found, missing }
    }

    /// Returns the files that `is_wanted` takes, below the folders that it takes, through links.
    fn find(&self, is_wanted: impl Fn(&DirEntry) -> bool) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for folder in &self.folders {
            let walk = WalkDir::new(folder).follow_links(true).into_iter();
            let entries = walk.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry)).flatten();
            found.extend(entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path));
        }
        found.sort();
        found
    }
}
