//! LeetCode takes `impl Solution` and what it needs, and adds the type and a `main`. A solver with no `main` is in
//! that form already.

use std::collections::BTreeSet;

use super::input::{RustInput, SOLVER};
use super::names::Names;
use super::reach::Reached;
use super::render::{Extent, render};
use super::tree::{ItemId, ItemKind, ItemTree};
use super::{RustBundle, dependencies, implicit, reflection, splice};
use crate::source::{Refusal, SourceReader};

const SOLUTION: &str = "Solution";
/// LeetCode defines these types too, each with a `new`.
const NODES: [&str; 2] = ["ListNode", "TreeNode"];
const DRIVER: &str = "local_driver";

pub fn bundle(names: &Names, input: &RustInput, reader: &mut SourceReader) -> Result<RustBundle, Refusal> {
    let tree = names.tree;
    let named = |wanted: &[&str]| {
        let is_wanted = |name: &String| wanted.contains(&name.as_str());
        select(tree, |id| {
            tree.items[id].module == SOLVER && tree.items[id].name.as_ref().is_some_and(is_wanted)
        })
    };
    let solution = named(&[SOLUTION]);
    let nodes = named(&NODES);
    let main = named(&["main"]);
    let methods = select(tree, |id| implements(tree, id, &[SOLUTION]));
    if main.is_empty() {
        // Where a `Solution` is constructed, the type is the user's to define.
        let is_constructor = |&id: &ItemId| matches!(&tree.items[id].kind, ItemKind::Impl { members: Some(members), .. } if members.iter().any(|name| name == "new"));
        let from_site = if methods.iter().any(is_constructor) { BTreeSet::new() } else { solution };
        return super::whole(names, &from_site, input, reader);
    }
    if methods.is_empty() {
        return Err(Refusal::of(
            &input.crates[SOLVER].root_file,
            "LeetCode takes an `impl Solution`, and there is none",
        ));
    }
    let node_impls = select(tree, |id| !nodes.is_empty() && implements(tree, id, &NODES));
    let constructors = select(tree, |id| {
        node_impls.contains(&id)
            && matches!(&tree.items[id].kind, ItemKind::Impl { members: Some(members), .. } if members == &["new"])
    });

    let from_site = &(&solution | &nodes) | &(&constructors | &main);
    let sent = implicit::reach(names, &methods, &from_site);
    refuse_imported_types(&sent)?;
    let text = render(&sent, input, Extent::Excerpt, reader)?;

    // The solver's `main` replaces the site's. It gets a module of its own, so its imports cannot hide a missing one.
    let from_form = &(&solution | &methods) | &(&node_impls & &sent.items);
    let driver = implicit::reach(names, &(&main | &nodes), &from_form);
    let body = render(&driver, input, Extent::Module(DRIVER), reader)?;
    let body = format!(
        "use super::{SOLUTION};\n{body}\npub fn run() -> impl std::process::Termination {{ main() }}\n"
    );
    let node_names: Vec<_> = nodes.iter().filter_map(|&id| tree.items[id].name.as_deref()).collect();
    let program = format!(
        "{text}\npub struct {SOLUTION};\n#[allow(unused)]\nuse {DRIVER}::{{{}}};\n\
         fn main() -> impl std::process::Termination {{ {DRIVER}::run() }}\n\
         #[allow(unused)]\nmod {DRIVER} {}\n",
        node_names.join(", "),
        splice::block(&body, ""),
    );
    let dependencies = dependencies::used(&sent);
    let driver_dependencies = dependencies::used(&driver);
    Ok(RustBundle { text, program, dependencies, driver_dependencies, warnings: reflection::warnings(&sent) })
}

fn select(tree: &ItemTree, is_wanted: impl Fn(ItemId) -> bool) -> BTreeSet<ItemId> {
    (0..tree.items.len()).filter(|&id| tree.root_of(id) == SOLVER && is_wanted(id)).collect()
}

fn implements(tree: &ItemTree, id: ItemId, types: &[&str]) -> bool {
    matches!(&tree.items[id].kind, ItemKind::Impl { self_type: Some(name), .. } if types.contains(&name.as_str()))
}

fn refuse_imported_types(sent: &Reached) -> Result<(), Refusal> {
    let tree = sent.names.tree;
    for import in sent.imports.iter().map(|&id| &tree.imports[id]).filter(|import| import.scope == SOLVER) {
        if let Some(name) =
            import.leaf.name.as_deref().filter(|name| *name == SOLUTION || NODES.contains(name))
        {
            let reason =
                format!("LeetCode has its own `{name}`; define it in this file, where it can be left out");
            return Err(tree.refuse(import.owner, import.leaf.end, reason));
        }
    }
    Ok(())
}
