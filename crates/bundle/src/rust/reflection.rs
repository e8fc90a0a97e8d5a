//! Some code can observe its own name or position, both of which bundling changes.
//!
//! What goes only into a panic's message or to stderr is never judged, and is allowed.

use std::collections::BTreeSet;

use super::reach::Reached;

/// Warns of values that change in a bundle, but that seldom decide an answer.
pub fn warnings(reach: &Reached) -> Vec<String> {
    let tree = reach.names.tree;
    let mut seen = BTreeSet::new();
    let mut warnings = Vec::new();
    for &id in reach.items.iter().filter(|_| tree.files.len() > 1) {
        let code = &tree.items[id].code;
        for path in code.paths.iter().filter(|path| !code.is_message(path.head.start)) {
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
