//! This module edits `extern crate` items, which act on a whole crate only at its root.

use std::collections::BTreeMap;

use super::input::SOLVER;
use super::paths::Paths;
use super::reach::Reached;
use super::splice::Edits;
use super::tree::{ItemId, ItemKind, ItemTree};

/// The `extern crate` of an inlined crate becomes an import of its module.
pub fn edit(tree: &ItemTree, paths: &Paths, id: ItemId, edits: &mut Edits) {
    let item = &tree.items[id];
    let library = tree.declared_library(id);
    let ItemKind::ExternCrate { keyword, macro_use, .. } = &item.kind else { return };
    let Some(name) = &item.name else { return };
    let file = &tree.files[item.file];
    if library.is_some() || item.module != SOLVER {
        macro_use.iter().for_each(|attribute| edits.remove(file, attribute));
    }
    match library {
        Some(library) if item.module == SOLVER && *name == paths.modules[library] => {
            edits.remove_item(file, &item.range)
        }
        Some(library) => {
            edits.replace(*keyword..item.range.end, format!("use {} as {name};", paths.root(library)))
        }
        None => {}
    }
}

/// Returns the lines that the root of the bundle needs for the sake of the libraries, and of 2015's `use core::...`.
pub fn at_root(reach: &Reached, edition: u16) -> Vec<String> {
    let tree = reach.names.tree;
    let mut lines = BTreeMap::new();
    let imports = reach.imports.iter().map(|&id| &tree.imports[id].leaf.path);
    let paths = reach.items.iter().flat_map(|&id| &tree.items[id].code.paths);
    let mut from_root = imports.chain(paths.filter(|path| path.starts_with_colons));
    if edition == 2015 && from_root.any(|path| path.first() == "core") {
        lines.insert("core", "extern crate core;".to_owned());
    }
    // The solver's items come first, and decide last.
    for &id in reach.items.iter().rev().filter(|&&id| tree.declared_library(id).is_none()) {
        let item = &tree.items[id];
        let ItemKind::ExternCrate { original, macro_use, .. } = &item.kind else { continue };
        let Some(name) = &item.name else { continue };
        if item.module == SOLVER {
            lines.remove(name.as_str());
        } else if item.module == tree.root_of(id) && name != "std" {
            let has_macros = macro_use.is_some() && !matches!(original.as_str(), "alloc" | "core");
            let attributes =
                item.conditions.iter().map(String::as_str).chain(has_macros.then_some("#[macro_use]"));
            let attributes: String = attributes.map(|attribute| format!("{attribute} ")).collect();
            let alias = if name == original { String::new() } else { format!(" as {name}") };
            if has_macros || item.conditions.is_empty() || !lines.contains_key(name.as_str()) {
                lines.insert(name, format!("{attributes}extern crate {original}{alias};"));
            }
        }
    }
    lines.into_values().collect()
}
