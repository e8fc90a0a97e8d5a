//! This module edits `use` declarations: rewrites what is needed and takes out the rest, leaf by leaf.

use std::ops::Range;

use super::code::Leaf;
use super::input::SOLVER;
use super::names::{Meaning, Namespace};
use super::paths::Paths;
use super::reach::Reached;
use super::splice::Edits;
use super::tree::{ImportId, ItemKind};

/// With `is_excerpt`, a trait that is imported only for its methods becomes `as _`.
pub fn edit(reach: &Reached, paths: &Paths, is_excerpt: bool, edits: &mut [Edits]) {
    let tree = reach.names.tree;
    let ids: Vec<ImportId> = (0..tree.imports.len()).collect();
    for siblings in ids.chunk_by(|&a, &b| tree.imports[a].owner == tree.imports[b].owner) {
        let owner = &tree.items[tree.imports[siblings[0]].owner];
        let file = &tree.files[owner.file];
        let edits = &mut edits[owner.file];
        let (written, dropped): (Vec<_>, Vec<_>) =
            siblings.iter().partition(|&&id| is_written(reach, paths, id));
        if written.is_empty() && matches!(owner.kind, ItemKind::Use) {
            edits.remove_item(file, &owner.range);
            continue;
        }
        let is_anonymous = |id| is_excerpt && needs_no_name(reach, id);
        for &id in &written {
            rewrite(reach, paths, id, edits);
            edits.insert(tree.imports[id].leaf.end, if is_anonymous(id) { " as _" } else { "" });
        }
        if let [only] = &written[..]
            && !dropped.is_empty()
            && matches!(owner.kind, ItemKind::Use)
        {
            let leaf = &tree.imports[*only].leaf;
            let group = leaf.path.head.end..owner.range.end - 1;
            let has_raw_name_or_comment = file.source.text[group.clone()].contains(['#', '/']);
            if leaf.branches.first().is_some_and(|first| first.start > group.start)
                && !has_raw_name_or_comment
            {
                edits.replace(group, without_braces(leaf, is_anonymous(*only)));
                continue;
            }
        }
        let kept: Vec<_> = written.iter().flat_map(|&id| &tree.imports[id].leaf.branches).collect();
        for id in dropped {
            if let Some(branch) = tree.imports[id].leaf.branches.iter().find(|branch| !kept.contains(branch))
            {
                edits.replace(with_gap(&file.source.text, branch, &kept), "");
            }
        }
    }
}

/// `use algo;` would clash with the module that now has that name.
fn is_written(reach: &Reached, paths: &Paths, id: ImportId) -> bool {
    let import = &reach.names.tree.imports[id];
    let clashes = import.scope == SOLVER
        && matches!(reach.names.meanings(SOLVER, &import.leaf.path, Namespace::Any)[..],
            [Meaning::Module(root)] if paths.modules.get(root).is_some_and(|name| import.leaf.name.as_ref() == Some(name)));
    reach.imports.contains(&id) && !clashes
}

fn rewrite(reach: &Reached, paths: &Paths, id: ImportId, edits: &mut Edits) {
    let leaf = &reach.names.tree.imports[id].leaf;
    let Some(head) = paths.import_head(id) else { return };
    let binds_head = leaf.path.names.len() == 1 && leaf.name.is_some() && !leaf.is_renamed;
    if binds_head && !head.ends_with(&format!("::{}", leaf.path.first())) {
        edits.insert(leaf.end, format!(" as {}", leaf.path.first()));
    }
    edits.replace(leaf.path.head.clone(), head);
}

/// A trait wanted for its methods alone needs no name, and then cannot clash with the site's imports.
fn needs_no_name(reach: &Reached, id: ImportId) -> bool {
    let tree = reach.names.tree;
    let import = &tree.imports[id];
    let Some(name) = import.leaf.name.as_ref().filter(|_| import.scope == SOLVER && !import.leaf.is_renamed)
    else {
        return false;
    };
    let imports = reach.imports.iter().filter(|&&other| other != id).map(|&id| &tree.imports[id].leaf.path);
    let items =
        reach.items.iter().filter(|&&item| tree.root_of(item) == SOLVER || tree.is_exported_macro(item));
    let mut paths = imports.chain(items.flat_map(|&item| &tree.items[item].code.paths));
    !paths.any(|path| path.names.contains(name))
}

/// Returns what follows the first name of `leaf` when it stands alone.
fn without_braces(leaf: &Leaf, is_anonymous: bool) -> String {
    let names: String = leaf.path.names.iter().skip(1).map(|name| format!("::{name}")).collect();
    match &leaf.name {
        None => format!("{names}::*"),
        Some(_) if is_anonymous => format!("{names} as _"),
        Some(name) if leaf.is_renamed => format!("{names} as {name}"),
        Some(_) => names,
    }
}

/// Returns a branch of a group, with the blanks or the comma that would be left over without it.
fn with_gap(text: &str, branch: &Range<usize>, kept: &[&Range<usize>]) -> Range<usize> {
    if text[..branch.end].ends_with(',') {
        return branch.start..text.len() - text[branch.end..].trim_start().len();
    }
    let last_kept = kept.iter().map(|kept| kept.end).filter(|&end| end <= branch.start).max();
    let is_sibling =
        |&end: &usize| text[..end].ends_with(',') && !text[end..branch.start].contains(['{', '/']);
    last_kept.filter(is_sibling).map_or(branch.start, |end| end - 1)..branch.end
}
