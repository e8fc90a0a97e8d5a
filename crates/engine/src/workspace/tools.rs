//! Finds AtCoder's official tools for a heuristic contest, unpacked into the problem's `tools` folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use judge_base::files::{self, About};
use judge_toolchain::{CargoBin, digest};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::settings::toml_error;
use super::{Bins, Helper, Problem, Workspace, cases};

const FOLDER: &str = "tools";

/// Returns the sources of the tools that the problem in `folder` has, or else their executables.
pub fn find(folder: &Path) -> impl Iterator<Item = (Helper, PathBuf)> {
    let names = [(Helper::Generator, "gen"), (Helper::Checker, "vis"), (Helper::Interactor, "tester")];
    names.into_iter().filter_map(|(helper, name)| {
        let places = [format!("src/bin/{name}.rs"), format!("{name}{}", std::env::consts::EXE_SUFFIX)];
        Some((
            helper,
            places.map(|place| folder.join(FOLDER).join(place)).into_iter().find(|path| path.is_file())?,
        ))
    })
}

impl Problem {
    pub(super) fn is_in_tools(&self, path: &Path) -> bool {
        path.starts_with(self.folder.join(FOLDER))
    }

    /// Tells whether `helper` is one of AtCoder's tools.
    pub fn is_official(&self, helper: Helper) -> bool {
        self.helpers.get(&helper).is_some_and(|path| self.is_in_tools(path))
    }
}

/// Cargo refuses a package that lies inside another workspace, so it builds a copy in the cache.
pub fn bins(workspace: &Workspace, problem: &Problem) -> Result<Bins> {
    let is_source = |path: &&PathBuf| problem.is_in_tools(path) && files::extension(path) == "rs";
    let sources = Vec::from_iter(problem.helpers.values().filter(is_source));
    let tools = problem.folder.join(FOLDER);
    if sources.is_empty() {
        return Ok(Bins::new());
    }
    // Under lib/, which a build in the sandbox may read.
    let mut copies = BTreeMap::new();
    for path in cases::walk(&tools.join("src"), &|_| {}) {
        let path = path?;
        copies.insert(
            Path::new("lib").join(path.strip_prefix(tools.join("src"))?),
            std::fs::read(&path).reading(&path)?,
        );
    }
    copies.extend(std::fs::read(tools.join("Cargo.lock")).map(|lock| ("Cargo.lock".into(), lock)));
    let original = tools.join("Cargo.toml");
    let text = files::read_text(&original)?;
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error: toml_edit::TomlError| toml_error(&original, &text, error.span(), error.message()))?;

    let key = digest((&copies, &text, Vec::from_iter(sources.iter().map(|path| files::stem(path)))));
    let manifest = workspace.cache().join(FOLDER).join(&key).join("Cargo.toml");
    let mut bins = Bins::new();
    let mut tables = ArrayOfTables::new();
    for path in sources {
        let name = format!("{}-{key}", files::stem(path));
        tables.push(Table::from_iter([("name", &name), ("path", &format!("lib/bin/{}", files::name(path)))]));
        bins.insert(path.clone(), CargoBin { manifest: manifest.clone(), name });
    }
    document.insert("bin", Item::ArrayOfTables(tables));
    document.insert("workspace", Item::Table(Table::new()));
    if copies.contains_key(Path::new("lib/lib.rs"))
        && let Some(library) = document.entry("lib").or_insert(Item::Table(Table::new())).as_table_like_mut()
    {
        library.insert("path", value("lib/lib.rs"));
    }
    for (name, bytes) in copies.into_iter().chain([("Cargo.toml".into(), document.to_string().into_bytes())])
    {
        // Another judge may be writing the very same.
        if !manifest.with_file_name(&name).exists() {
            files::replace(&manifest.with_file_name(name), bytes)?;
        }
    }
    Ok(bins)
}
