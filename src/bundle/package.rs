//! What problems/Cargo.toml says about a Rust solver, and a package for a bundle that needs crates.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, value};

use crate::files;
use crate::workspace::{Edition, Workspace};

/// Packages whose crate has another name.
const CRATE_NAMES: [(&str, &str); 1] = [("ac-library-rs", "ac_library")];

pub struct Manifest {
    pub edition: Edition,
    pub library: Option<PathBuf>,
    /// By the name that code uses.
    pub dependencies: BTreeMap<String, Dependency>,
}

#[derive(Clone)]
pub struct Dependency {
    pub key: String,
    entry: Item,
}

impl Manifest {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let folder = workspace.problems_folder();
        let path = folder.join("Cargo.toml");
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        let document: DocumentMut = text.parse().with_context(|| files::shown(&path))?;
        let setting = |table: &str, key: &str| document.get(table)?.get(key)?.as_str();
        let listed = document.get("dependencies").and_then(Item::as_table_like);
        let dependency = |(key, entry): (&str, &Item)| {
            let mut entry = entry.clone();
            if let Some(relative) = entry.get("path").and_then(Item::as_str) {
                entry["path"] = value(folder.join(relative).to_string_lossy().as_ref());
            }
            let own_name = CRATE_NAMES.iter().find(|(package, _)| *package == key).map(|(_, name)| *name);
            (own_name.unwrap_or(key).replace('-', "_"), Dependency { key: key.to_owned(), entry })
        };
        Ok(Self {
            edition: Edition(
                setting("package", "edition").and_then(|year| year.parse().ok()).unwrap_or(2021),
            ),
            library: Some(folder.join(setting("lib", "path").unwrap_or("lib/lib.rs")))
                .filter(|path| path.exists()),
            dependencies: listed.iter().flat_map(|table| table.iter()).map(dependency).collect(),
        })
    }
}

/// A manifest with one binary, `crates`, and nothing else: what a site with crates builds.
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
