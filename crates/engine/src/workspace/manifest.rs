//! Keeps the `[[bin]]` list of problems/Cargo.toml in step with the Rust files on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use judge_base::file_system::{self, with_slashes};
use judge_base::files::{self, About};
use judge_toolchain::{CargoBin, Source, solution_of_wrapper, wrap_for_cargo};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::settings::toml_error;
use super::{CONFIG_FILE, Problem, Workspace};

/// `RESERVED_BINS` holds Cargo's own folders, and the judge's executable, which shares a Cargo workspace in its own
/// repository.
pub const RESERVED_BINS: [&str; 6] = ["build", "deps", "examples", "incremental", "judge", "algo"];

/// `Bins` holds Cargo's binaries by their source files.
pub type Bins = HashMap<PathBuf, CargoBin>;

/// Writes the manifest and an empty library where they are missing, and returns what it wrote.
pub fn create(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut created = Vec::new();
    for (name, text) in [
        ("lib/lib.rs", include_str!("templates/lib.rs")),
        ("Cargo.toml", include_str!("templates/manifest.toml")),
    ] {
        let path = folder.join(name);
        if files::create(&path, text)? {
            created.push(path);
        }
    }
    Ok(created)
}

/// Adds the Rust files of `problems` and drops entries whose file is gone. A broken manifest is an error
/// only where there is Rust to build.
pub fn sync<'p>(
    workspace: &Workspace,
    problems: impl IntoIterator<Item = &'p Problem>,
    tell: &dyn Fn(&str),
) -> Result<Bins> {
    let folder = workspace.problems_folder();
    let manifest = folder.join("Cargo.toml");
    let mut wanted = Vec::new();
    for problem in problems {
        // One that has a grader has no `main`, and AtCoder's tools are a package of their own.
        let is_binary = |path: &Path| {
            files::extension(path) == "rs" && problem.grader_of(path).is_none() && !problem.is_in_tools(path)
        };
        for (name, path) in problem.sources().filter(|(_, path)| is_binary(path)) {
            let bin = if name == "main" { problem.name.clone() } else { format!("{}--{name}", problem.name) };
            let belongs = problem.folder == folder.join(&problem.name) && path.starts_with(&problem.folder);
            wanted.push(Wanted { bin, source: problem.source(path), belongs });
        }
    }
    if !manifest.exists() {
        if !wanted.iter().any(|file| file.belongs) {
            return Ok(Bins::new());
        }
        create(&folder)?.iter().for_each(|path| tell(&format!("created {}", files::shown(path))));
    }

    // With no Rust to build, a broken manifest is in nobody's way.
    let is_needed = !wanted.is_empty();
    match update(workspace, manifest, wanted, tell) {
        Err(error) if is_needed => Err(error),
        package => Ok(package.unwrap_or_default()),
    }
}

/// `Wanted` is a Rust file, and the name that it should get.
struct Wanted {
    bin: String,
    source: Source,
    /// `belongs` says whether the file may be added.
    belongs: bool,
}

fn update(
    workspace: &Workspace,
    manifest: PathBuf,
    wanted: Vec<Wanted>,
    tell: &dyn Fn(&str),
) -> Result<Bins> {
    let folder = workspace.problems_folder();
    // The manifest itself is replaced, so it cannot carry the lock that keeps two judges apart.
    let config = workspace.root.join(CONFIG_FILE);
    let _lock = file_system::lock(&config).reading(&config)?;
    let text = files::read_text(&manifest)?;
    let mut document = text
        .parse::<DocumentMut>()
        .map_err(|error| toml_error(&manifest, &text, error.span(), error.message()))?;
    let mut list = BinList::of(&mut document, &folder).with_context(|| files::shown(&manifest))?;
    let (removed, comments) = list.drop_missing();
    let mut bins = list.names_by_path();
    let mut added = Vec::new();
    let mut rerouted = Vec::new();
    for Wanted { bin, source: Source { path, outline, .. }, belongs } in wanted {
        if belongs && !bins.contains_key(&path) {
            added.push(list.add(&bin, &path)?);
            bins.extend(added.last().map(|name| (path.clone(), name.clone())));
        }
        let Some(name) = bins.get(&path) else { continue };
        let root = outline.map_or(Ok(path.clone()), |outline| wrap_for_cargo(&outline, &path, &folder))?;
        rerouted
            .extend(list.set_root(name, &root)?.then(|| name.clone()).filter(|name| !added.contains(name)));
    }

    if !added.is_empty() || !removed.is_empty() || !rerouted.is_empty() {
        files::replace(&manifest, document.to_string() + &comments)?;
        let changes = [("added", added), ("removed", removed), ("changed", rerouted)]
            .into_iter()
            .filter(|(_, names)| !names.is_empty());
        let changes: Vec<String> =
            changes.map(|(verb, names)| format!("{verb} {}", names.join(", "))).collect();
        tell(&format!(
            "{}: {}",
            files::shown(&manifest),
            judge_base::text::shortened(&changes.join("; "), 300)
        ));
    }
    Ok(bins.into_iter().map(|(path, name)| (path, CargoBin { manifest: manifest.clone(), name })).collect())
}

struct BinList<'a> {
    tables: &'a mut ArrayOfTables,
    folder: &'a Path,
}

impl<'a> BinList<'a> {
    fn of(document: &'a mut DocumentMut, folder: &'a Path) -> Result<Self> {
        let item = document.entry("bin").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        Ok(Self { tables: item.as_array_of_tables_mut().context("write `bin` as [[bin]] tables")?, folder })
    }

    /// Drops the entries whose file is gone, and returns their names and the comments that stood with them.
    fn drop_missing(&mut self) -> (Vec<String>, String) {
        let mut names = Vec::new();
        let mut comments = String::new();
        self.tables.retain(|table| {
            let stays = field(table, "path").is_none_or(|path| source_of(self.folder.join(path)).exists());
            if !stays {
                field(table, "path").inspect(|path| remove_wrapper(&self.folder.join(path)));
                names.extend(field(table, "name").map(String::from));
                comments.extend(comments_of(table).map(|comment| format!("\n{comment}\n")));
            }
            stays
        });
        (names, comments)
    }

    fn names_by_path(&self) -> HashMap<PathBuf, String> {
        let entry = |table| {
            Some((source_of(self.folder.join(field(table, "path")?)), field(table, "name")?.to_owned()))
        };
        self.tables.iter().filter_map(entry).collect()
    }

    /// Has the binary `name` start from `root`: its source, or the wrapper of a LeetCode solution. Says if that is new.
    fn set_root(&mut self, name: &str, root: &Path) -> Result<bool> {
        let Some(table) = self.tables.iter_mut().find(|table| field(table, "name") == Some(name)) else {
            return Ok(false);
        };
        let old = self.folder.join(field(table, "path").unwrap_or_default());
        if old != root {
            remove_wrapper(&old);
            table["path"] = value(with_slashes(&root.strip_prefix(self.folder)?.to_string_lossy()));
        }
        Ok(old != root)
    }

    /// Adds `path` under `wish`, or under the nearest name that Cargo takes and nothing else has.
    fn add(&mut self, wish: &str, path: &Path) -> Result<String> {
        let base =
            wish.trim_start_matches('-').replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        let as_crate = |name: &str| name.replace('-', "_");
        let taken: Vec<String> = self
            .tables
            .iter()
            .filter_map(|table| field(table, "name"))
            .chain(RESERVED_BINS)
            .chain(["", "_"])
            .map(as_crate)
            .collect();
        let mut names = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
        let name = names.find(|name| !taken.contains(&as_crate(name))).unwrap_or_default();

        let relative = path.strip_prefix(self.folder)?.to_str().map(with_slashes);
        let mut table = Table::new();
        table["name"] = value(&name);
        table["path"] =
            value(relative.with_context(|| format!("{} is not a UTF-8 name", files::shown(path)))?);
        self.tables.push(table);
        Ok(name)
    }
}

fn source_of(root: PathBuf) -> PathBuf {
    solution_of_wrapper(&root).unwrap_or(root)
}

fn remove_wrapper(root: &Path) {
    if solution_of_wrapper(root).is_some() {
        let _ = std::fs::remove_file(root);
    }
}

fn field<'t>(table: &'t Table, key: &str) -> Option<&'t str> {
    table.get(key)?.as_str()
}

fn comments_of(table: &Table) -> impl Iterator<Item = &str> {
    let values = table.get_values().into_iter();
    let inner =
        values.flat_map(|(keys, value)| keys.into_iter().map(|key| key.leaf_decor()).chain([value.decor()]));
    let margins =
        std::iter::once(table.decor()).chain(inner).flat_map(|decor| [decor.prefix(), decor.suffix()]);
    margins.filter_map(|margin| Some(margin?.as_str()?.trim())).filter(|margin| !margin.is_empty())
}
