//! This module reads problems/Cargo.toml, and writes a manifest for a bundle that needs crates.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use judge_base::files;
use judge_toolchain::sites::Edition;
use toml_edit::{Array, DocumentMut, Item, Value, value};

use super::metadata::CargoPackage;

pub struct Manifest {
    pub path: PathBuf,
    pub edition: Edition,
    /// The workspace's library has this name and this root file.
    pub library: Option<(String, PathBuf)>,
    /// `default` turns these features on.
    pub features: BTreeSet<String>,
    pub has_dependencies: bool,
    pub has_build_script: bool,
}

impl Manifest {
    /// Reads the manifest of the package in `folder`. Without one, all is as `judge init` sets it.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("Cargo.toml");
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        let document: DocumentMut = text.parse().with_context(|| files::shown(&path))?;
        let setting = |table: &str, key: &str| document.get(table)?.get(key)?.as_str();
        let has_entries =
            |table| document.get(table).and_then(Item::as_table_like).is_some_and(|table| !table.is_empty());
        let library = folder.join(setting("lib", "path").unwrap_or("lib/lib.rs"));
        Ok(Self {
            edition: Edition(
                setting("package", "edition").and_then(|year| year.parse().ok()).unwrap_or(2021),
            ),
            library: library.exists().then(|| (setting("lib", "name").unwrap_or("algo").to_owned(), library)),
            features: default_features(&document),
            has_dependencies: has_entries("dependencies") || has_entries("target"),
            has_build_script: match document.get("package").and_then(|package| package.get("build")) {
                Some(build) => build.as_bool() != Some(false),
                None => folder.join("build.rs").exists(),
            },
            path,
        })
    }
}

fn strings(array: Option<&Item>) -> impl Iterator<Item = &str> {
    array.and_then(Item::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn default_features(document: &DocumentMut) -> BTreeSet<String> {
    let entry = |table: &str, key: &str| document.get(table)?.get(key);
    let tables = document.get("features").and_then(Item::as_table_like);
    let listed: Vec<&str> =
        tables.iter().flat_map(|table| table.iter()).flat_map(|(_, list)| strings(Some(list))).collect();
    // An optional dependency is a feature too, unless some feature calls it `dep:name`.
    let is_feature = |name: &&str| {
        let optional = entry("dependencies", name).and_then(|entry| entry.get("optional")?.as_bool());
        optional == Some(true)
            && (entry("features", name).is_some() || !listed.contains(&&*format!("dep:{name}")))
    };
    let mut pending = Vec::from_iter(entry("features", "default").map(|_| "default"));
    let mut enabled = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if enabled.insert(name.to_owned()) {
            pending.extend(strings(entry("features", name)));
            pending.extend(name.split_once('/').map(|(dependency, _)| dependency).filter(is_feature));
        }
    }
    enabled
}

/// A dependency is a line under `[dependencies]`.
#[derive(Clone)]
pub struct Dependency {
    key: String,
    entry: Item,
}

impl Dependency {
    /// Depends on exactly this version of `package`, with the features that it has here.
    pub fn on(package: &CargoPackage) -> Self {
        let mut entry = Item::None;
        if package.is_from_crates_io() {
            entry["version"] = value(format!("={}", package.version));
        } else {
            entry["path"] = value(package.folder().to_string_lossy().as_ref());
        }
        entry["default-features"] = value(false);
        entry["features"] = value(Array::from_iter(&package.features));
        Self { key: package.name.clone(), entry }
    }
}

/// Returns the manifest that a site with crates builds: it has one binary, `crates`, and nothing else.
pub fn manifest_for(name: &str, source: &Path, edition: u16, crates: &[Dependency]) -> Result<String> {
    let file = files::name(source);
    let mut document: DocumentMut = format!(
        "[package]\nname = '{name}'\nversion = '0.0.0'\nedition = '{edition}'\n\n\
         [[bin]]\nname = '{name}'\npath = '{file}'\n\n[workspace]\n\n[dependencies]\n"
    )
    .parse()?;
    for Dependency { key, entry } in crates {
        document["dependencies"][key] = entry.clone();
    }
    Ok(document.to_string())
}
