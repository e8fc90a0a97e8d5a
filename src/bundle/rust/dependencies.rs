//! Which of the package's dependencies a bundle still uses.

use std::collections::BTreeMap;

use super::Request;
use super::names::Target;
use super::reach::Reach;
use super::tree::{ItemId, Kind};
use crate::bundle::source::Refusal;

/// A crate, and the first place that names it.
#[derive(Debug)]
pub struct Dependency {
    pub name: String,
    /// The refusal, less its reason, for a site that lacks the crate.
    pub place: Refusal,
    /// Named only under a `#[cfg]`, so that a site may never look for it.
    pub is_conditional: bool,
}

pub fn used(reach: &Reach, request: &Request) -> Vec<Dependency> {
    let (names, tree) = (reach.names, reach.names.tree);
    let imports = reach.imports.iter().map(|&id| (tree.imports[id].owner, &tree.imports[id].leaf.path));
    let paths =
        reach.items.iter().flat_map(|&id| tree.items[id].code.paths.iter().map(move |path| (id, path)));
    let is_extern_crate = |id: ItemId| matches!(tree.items[id].kind, Kind::ExternCrate { .. });
    let mentions = imports.chain(paths).filter(|&(id, path)| {
        let mut heads = names.local_heads(tree.items[id].scope, path);
        (path.is_import || path.names.len() > 1 || is_extern_crate(id))
            && request.dependencies.iter().any(|name| name == path.first())
            && heads.all(|head| matches!(head, Target::Item(id) if is_extern_crate(id)))
    });
    let mut first_mentions = BTreeMap::new();
    for (id, path) in mentions {
        let mention = (!tree.items[id].conditions.is_empty(), id, path.head.start);
        first_mentions
            .entry(path.first())
            .and_modify(|first| *first = mention.min(*first))
            .or_insert(mention);
    }
    let dependency = |(name, (is_conditional, id, at)): (&str, _)| Dependency {
        name: name.to_owned(),
        place: tree.refuse(id, at, ""),
        is_conditional,
    };
    first_mentions.into_iter().map(dependency).collect()
}
