//! The user's compiler is told where headers are and which macros are defined, and the site's is not.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use judge_toolchain::{Language, Profile};

use super::condition::Known;

/// This macro is taken to be undefined on every site, whether or not the user's flags define it.
const LOCAL: &str = "LOCAL";
/// Contests add this macro to a site's stock flags, so its absence is never relied on.
const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

#[derive(Default)]
pub struct PreprocessorOptions {
    /// The compiler searches the folders in this order.
    pub folders: Vec<(FolderKind, PathBuf)>,
    pub on_site: Known,
    /// The user's own `-D` flags define these macros.
    pub own_macros: HashMap<String, String>,
    /// The site puts files with these names beside the solver.
    pub supplied: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FolderKind {
    /// The folder is searched for `"name"`, and not for `<name>`.
    Quoted,
    Own,
    System,
}

impl PreprocessorOptions {
    /// `path_variable` is the language's own: `C_INCLUDE_PATH` or `CPLUS_INCLUDE_PATH`.
    pub fn new(language: &Language, path_variable: &str, site_flags: &[String], root: &Path) -> Self {
        let rows = [&language.tool, &language.flags, &language.compile];
        let words: Vec<String> = rows.into_iter().flatten().flat_map(|words| words.0.clone()).collect();
        let flag = |name| values(&words, name).map(PathBuf::from).collect::<Vec<_>>();
        let variable = |name| std::env::var_os(name).iter().flat_map(std::env::split_paths).collect();
        let places = [
            (FolderKind::Quoted, flag("-iquote")),
            (FolderKind::Own, flag("-I")),
            (FolderKind::System, variable("CPATH")),
            (FolderKind::System, flag("-isystem")),
            (FolderKind::System, variable(path_variable)),
            (FolderKind::System, flag("-idirafter")),
        ];
        let folders = places.into_iter().flat_map(|(kind, folders)| {
            let kind_of =
                move |folder: &Path| if folder.starts_with("/usr") { FolderKind::System } else { kind };
            folders.into_iter().map(move |folder| (kind_of(&folder), root.join(folder)))
        });

        let debug_flags = language.flags(Profile::Checked);
        let own_macros: HashMap<_, _> = macros(&debug_flags.0).chain(macros(&words)).collect();
        // The compiler itself may define a reserved name.
        let is_only_ours =
            |name: &&str| *name != ONLINE_JUDGE && !name.starts_with("__") && *name != "_GNU_SOURCE";
        let absent = own_macros.keys().map(String::as_str).chain([LOCAL]).filter(is_only_ours);
        let present = macros(site_flags).map(|(name, text)| (name, Some(text)));
        let on_site = absent.map(|name| (name.to_owned(), None)).chain(present).collect();
        Self { folders: folders.collect(), on_site, own_macros, supplied: Vec::new() }
    }

    /// `supplied` holds a grader and then its headers.
    pub fn with_supplied(mut self, supplied: &[PathBuf]) -> Self {
        self.folders.extend(supplied.first().map(|grader| (FolderKind::Own, grader.with_file_name(""))));
        Self { supplied: supplied.iter().map(|path| judge_base::files::name(path)).collect(), ..self }
    }
}

/// Returns the value of each `-Xvalue` and `-X value`.
fn values<'a>(words: &'a [String], flag: &'a str) -> impl Iterator<Item = &'a str> {
    words.iter().enumerate().filter_map(move |(index, word)| match word.strip_prefix(flag)? {
        "" => words.get(index + 1).map(String::as_str),
        value => Some(value),
    })
}

fn macros(words: &[String]) -> impl Iterator<Item = (String, String)> {
    let parts = values(words, "-D").map(|value| value.split_once('=').unwrap_or((value, "1")));
    parts.map(|(name, text)| (name.to_owned(), text.to_owned()))
}
