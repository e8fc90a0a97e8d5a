//! Code that can observe its own text or position, both of which bundling changes.
//!
//! What goes only into a panic's message or to stderr is never judged, and is allowed.

use std::collections::BTreeSet;

use super::code::{Code, Path};
use super::reach::Reach;
use super::request::SOLVER;
use super::splice::Edits;
use super::tree::{ItemId, Tree};
use crate::source::Refusal;

const STRINGIFY: &str = "stringify";

/// The names of the macros that may turn their arguments into text.
pub fn stringifying_macros(tree: &Tree) -> BTreeSet<&str> {
    let mut stringifying = BTreeSet::from([STRINGIFY]);
    loop {
        let before = stringifying.len();
        for item in &tree.items {
            let mut calls = item.code.calls.iter().filter(|call| call.passes_argument);
            if calls
                .any(|call| stringifying.contains(&*call.name) && !item.code.is_message(call.arguments.start))
            {
                stringifying.extend(item.code.local_macros.iter().map(String::as_str));
            }
        }
        for leaf in tree.imports.iter().map(|import| &import.leaf) {
            let alias = leaf.name.as_deref().filter(|_| stringifying.contains(leaf.path.last()));
            stringifying.extend(alias);
        }
        if stringifying.len() == before {
            return stringifying;
        }
    }
}

/// Undoes the edits inside `stringify!`, and refuses those that another macro would pass to it.
pub fn protect(
    tree: &Tree,
    id: ItemId,
    stringifying: &BTreeSet<&str>,
    edits: &mut Edits,
) -> Result<(), Refusal> {
    let code = &tree.items[id].code;
    code.calls.iter().filter(|call| call.name == STRINGIFY).for_each(|call| edits.undo(&call.arguments));
    for call in code.calls.iter().filter(|call| stringifying.contains(&*call.name)) {
        if let Some(at) = edits.starts_in(&call.arguments).find(|&at| !code.is_message(at)) {
            let name = &call.name;
            let reason = format!(
                "the bundle has to rewrite this, and `{name}!` turns it into text; import it, and pass its own name"
            );
            return Err(tree.refuse(id, at, reason));
        }
    }
    let is_module_path = |path: &&Path| path.is_macro && path.last() == "module_path";
    match judged_paths(code).find(is_module_path).filter(|_| tree.root_of(id) != SOLVER) {
        Some(path) => Err(tree.refuse(
            id,
            path.head.start,
            "`module_path!` gives another path once the library is a module",
        )),
        None => Ok(()),
    }
}

/// Values that change in a bundle, but that seldom decide an answer.
pub fn warnings(reach: &Reach) -> Vec<String> {
    let tree = reach.names.tree;
    let mut seen = BTreeSet::new();
    let mut warnings = Vec::new();
    for &id in reach.items.iter().filter(|_| tree.files.len() > 1) {
        for path in judged_paths(&tree.items[id].code) {
            let name = match (path.last(), path.is_macro) {
                (name @ ("column" | "file" | "line" | "module_path"), true) => format!("{name}!"),
                (name @ ("type_name" | "type_name_of_val"), false) if reach.crates.len() > 1 => {
                    name.to_owned()
                }
                _ => continue,
            };
            if seen.insert(name.clone()) {
                let reason = format!("`{name}` may give another value in the bundle");
                warnings.push(tree.refuse(id, path.head.start, reason).to_string());
            }
        }
    }
    warnings
}

fn judged_paths(code: &Code) -> impl Iterator<Item = &Path> {
    code.paths.iter().filter(|path| !code.is_message(path.head.start))
}
