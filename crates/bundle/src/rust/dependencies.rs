//! This module finds which external crates a bundle still uses, and which line of the user's makes it so.

use std::collections::BTreeMap;

use super::input::CrateId;
use super::names::{Meaning, Namespace};
use super::reach::Reached;
use super::tree::{ItemId, ItemKind};
use crate::source::Refusal;

#[derive(Debug)]
pub struct ExternalCrate {
    pub id: CrateId,
    /// This downloaded crate needs the external one, which the user's code does not name.
    pub through: Option<CrateId>,
    /// A site that lacks the crate gets this refusal, once it has a reason.
    pub refusal: Refusal,
    /// The crate is named only under a `#[cfg]`, so a site may never look for it.
    pub is_conditional: bool,
}

/// Mentions are ordered so that the least is the best one to report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mention {
    is_conditional: bool,
    item: ItemId,
    offset: usize,
}

pub fn used(reach: &Reached) -> Vec<ExternalCrate> {
    let tree = reach.names.tree;
    let mentions = first_mentions(reach);
    let dependency = |(&id, first): (&CrateId, &Mention)| {
        let mut mention = first;
        let mut through = None;
        while let user = tree.root_of(mention.item)
            && let Some(outer) = mentions.get(&user).filter(|_| tree.crates[user].is_downloaded)
        {
            mention = outer;
            through = Some(user);
        }
        let refusal = tree.refuse(mention.item, mention.offset, "");
        ExternalCrate { id, through, refusal, is_conditional: first.is_conditional }
    };
    mentions.iter().filter(|(id, _)| !tree.is_inlined(**id)).map(dependency).collect()
}

fn first_mentions(reach: &Reached) -> BTreeMap<CrateId, Mention> {
    let names = reach.names;
    let tree = reach.names.tree;
    let is_conditional = |item: ItemId| !tree.items[item].conditions.is_empty();
    let mut mentions = BTreeMap::new();
    let mut note = |id: Option<CrateId>, item, offset, is_conditional| {
        let Some(id) = id.filter(|&id| id != tree.root_of(item)) else { return };
        let mention = Mention { is_conditional, item, offset };
        mentions.entry(id).and_modify(|first| *first = mention.min(*first)).or_insert(mention);
    };
    for &id in &reach.items {
        if let ItemKind::ExternCrate { original, keyword, .. } = &tree.items[id].kind {
            note(tree.crate_named(tree.items[id].module, original), id, *keyword, is_conditional(id));
        }
    }
    let imports = reach.imports.iter().map(|&id| (tree.imports[id].owner, &tree.imports[id].leaf.path));
    let paths =
        reach.items.iter().flat_map(|&id| tree.items[id].code.paths.iter().map(move |path| (id, path)));
    for (id, path) in imports.chain(paths) {
        let scope = tree.items[id].scope;
        note(names.crate_at(scope, path), id, path.head.start, is_conditional(id));
        // A library may re-export a procedural macro, as proconio does `fastout`.
        for meaning in names.meanings(scope, path, Namespace::Macro) {
            let Meaning::External(import) = meaning else { continue };
            let import = &tree.imports[import];
            let source = names.crate_at(import.scope, &import.leaf.path);
            let source = source.filter(|&id| tree.crates[id].is_proc_macro && reach.has(import.owner));
            note(source, id, path.head.start, is_conditional(id) || is_conditional(import.owner));
        }
    }
    mentions
}
