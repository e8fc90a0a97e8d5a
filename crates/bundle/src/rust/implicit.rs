//! This module finds what a program needs without naming it: an `impl`, a trait in scope for its methods, or a
//! macro call that expands to either.

use std::collections::BTreeSet;

use super::code::{ImplHeader, Path};
use super::input::SOLVER;
use super::names::{Meaning, Names, Namespace};
use super::reach::{ReachStep, Reached};
use super::tree::{ItemId, ItemKind, ScopeId};

/// People import from these modules of std, and they hold no trait.
const WITHOUT_TRAITS: [&str; 7] = ["cell", "cmp", "collections", "marker", "mem", "rc", "time"];
/// A solver's `std::io` traits are for its `main`, unless the rest has something to read or to write.
const READING: [&str; 9] =
    ["BufRead", "BufReader", "Cursor", "File", "Read", "read_line", "read_to_end", "read_to_string", "stdin"];
const WRITING: [&str; 7] = ["Write", "flush", "write", "write_all", "write_fmt", "writeln", "write_vectored"];

/// Returns all that `roots` need, named or not, without the items in `provided`.
pub fn reach<'a>(
    names: &'a Names<'a>,
    roots: &BTreeSet<ItemId>,
    provided: &'a BTreeSet<ItemId>,
) -> Reached<'a> {
    let mut reach = Reached::new(names, roots, provided);
    while reach.extend(needed(&reach)) {}
    reach
}

fn needed<'a>(reach: &Reached<'a>) -> Vec<ReachStep<'a>> {
    let names = reach.names;
    let tree = reach.names.tree;
    let all_words: BTreeSet<&str> = reach.words.iter().flatten().copied().collect();
    let items = reach.items.iter().map(|&id| &tree.items[id]);
    let may_override =
        items.filter(|item| !matches!(item.kind, ItemKind::Trait | ItemKind::Impl { members: Some(_), .. }));
    let declared = may_override.flat_map(|item| &item.code.declared).map(String::as_str).collect();
    let unreached = (0..tree.items.len()).filter(|&id| !reach.has(id));
    let mut steps: Vec<_> = unreached
        .filter(|&id| is_implicitly_used(reach, id, &all_words, &declared))
        .map(ReachStep::Item)
        .collect();
    for (scope, words) in reach.words.iter().enumerate() {
        let is_open = reach.open_scopes.contains(&scope);
        let words = if is_open { &all_words } else { words };
        for name in names.names_in(scope).filter(|_| !words.is_empty()) {
            let mut bindings = names.get((scope, name, Namespace::Type));
            if is_open && words.contains(name) {
                steps.push(ReachStep::Lookup((scope, name, Namespace::Any)));
            } else if bindings.any(|binding| provides_methods(reach, binding.meaning, words, &all_words)) {
                steps.push(ReachStep::Lookup((scope, name, Namespace::Type)));
            }
        }
    }
    steps
}

/// `words` and `declared` are those of all the reached code.
fn is_implicitly_used(
    reach: &Reached,
    id: ItemId,
    words: &BTreeSet<&str>,
    declared: &BTreeSet<&str>,
) -> bool {
    let tree = reach.names.tree;
    let item = &tree.items[id];
    let name = item.name.as_deref().unwrap_or_default();
    // `write!` calls `write_fmt` without naming it.
    let is_called = |name: &str| name == "write_fmt" || words.contains(name);
    match &item.kind {
        _ if !reach.crates.contains(&tree.root_of(id)) => false,
        ItemKind::Impl { header, members, .. } => {
            members.as_ref().is_none_or(|members| members.iter().any(|name| is_called(name)))
                && impl_applies(reach, item.module, header)
        }
        ItemKind::Method => item.parent.filter(|&parent| reach.has(parent)).is_some_and(|parent| {
            is_called(name) || (matches!(tree.items[parent].kind, ItemKind::Trait) && declared.contains(name))
        }),
        ItemKind::Expansion => expansion_applies(reach, id),
        ItemKind::Allocator => true,
        ItemKind::ExternCrate { original, macro_use, .. } => match tree.proc_macros_of(item.module, original)
        {
            Some(macros) => macros.iter().any(|name| words.contains(name.as_str())),
            None => {
                let is_imported_from =
                    reach.imports.iter().any(|&id| tree.imports[id].leaf.path.first() == name);
                macro_use.is_some() || words.contains(name) || is_imported_from
            }
        },
        _ => false,
    }
}

fn is_available(reach: &Reached, item: ItemId) -> bool {
    reach.has(item) || reach.is_provided(item)
}

/// An `impl` can matter only if each type and trait of ours in its header is available.
fn all_available(reach: &Reached, local_types: &[Vec<ItemId>]) -> bool {
    local_types.iter().all(|items| items.iter().any(|&id| is_available(reach, id)))
}

fn impl_applies(reach: &Reached, module: ScopeId, header: &[Path]) -> bool {
    match local_types(reach, module, header)[..] {
        [] => !reach.words[module].is_empty(),
        ref local_types => all_available(reach, local_types),
    }
}

/// Returns the items that each path may stand for, if it leads to a type or a trait of ours.
fn local_types<'p>(
    reach: &Reached<'p>,
    scope: ScopeId,
    paths: impl IntoIterator<Item = &'p Path>,
) -> Vec<Vec<ItemId>> {
    let tree = reach.names.tree;
    let mut pending: Vec<_> = paths.into_iter().map(|path| (scope, path)).collect();
    let mut aliases = BTreeSet::new();
    let mut local_types = Vec::new();
    while let Some((scope, path)) = pending.pop() {
        let mut items = Vec::new();
        let meanings = reach.names.meanings(scope, path, Namespace::Type);
        if meanings.iter().any(|meaning| matches!(meaning, Meaning::External(_))) {
            continue;
        }
        for meaning in meanings {
            let Meaning::Item(id) = meaning else { continue };
            let item = &tree.items[id];
            match item.kind {
                // The aliased type may be in use although the alias is not.
                ItemKind::Alias if aliases.insert(id) => {
                    pending.extend(item.code.paths.iter().map(|path| (item.scope, path)))
                }
                ItemKind::Type { .. } | ItemKind::Trait | ItemKind::Expansion => items.push(id),
                _ => {}
            }
        }
        local_types.extend((!items.is_empty()).then_some(items));
    }
    local_types
}

/// A macro call may write imports for its module, or an `impl` for anything that it mentions.
fn expansion_applies(reach: &Reached, id: ItemId) -> bool {
    let tree = reach.names.tree;
    let Some(expansion) = reach.names.expansions.get(&id) else { return false };
    let call = &tree.items[id];
    let writes_items = expansion.has(tree, "use") || !call.code.embeds.is_empty();
    if writes_items && !reach.words[call.module].is_empty() {
        return true;
    }
    let sources = || expansion.sources.iter().map(|&source| &tree.items[source]);
    let any_argument_available = || {
        let arguments = local_types(reach, call.scope, sources().flat_map(|source| &source.code.paths));
        arguments.iter().flatten().any(|&item| is_available(reach, item))
    };
    sources().any(|source| {
        let is_for_new_type = |header: &&ImplHeader| {
            header.arguments.iter().any(|name| source.code.declared_arguments.contains(name))
        };
        source.code.impls.iter().filter(|header| !is_for_new_type(header)).any(|header| {
            let paths = source.code.paths.iter().filter(|path| header.range.contains(&path.head.start));
            let (own, callers): (Vec<_>, Vec<_>) = paths.partition(|path| path.first() == "$crate");
            let mut fixed =
                [local_types(reach, source.scope, own), local_types(reach, call.scope, callers)].concat();
            // A name that this call may declare, and may just pass along, decides nothing.
            fixed.retain(|items| !items.contains(&id));
            if fixed.is_empty() { any_argument_available() } else { all_available(reach, &fixed) }
        })
    })
}

/// Says whether code made of `words` may be calling a method of `meaning`, as a trait.
fn provides_methods(
    reach: &Reached,
    meaning: Meaning,
    words: &BTreeSet<&str>,
    all_words: &BTreeSet<&str>,
) -> bool {
    let tree = reach.names.tree;
    let any_mentioned = |names: &BTreeSet<String>| names.iter().any(|name| words.contains(name.as_str()));
    match meaning {
        Meaning::Module(_) => false,
        Meaning::Item(id) => match (&tree.items[id].kind, reach.names.expansions.get(&id)) {
            (ItemKind::Trait, _) => any_mentioned(&tree.items[id].code.declared),
            (_, Some(expansion)) => expansion.has(tree, "trait") && any_mentioned(&expansion.names),
            _ => false,
        },
        Meaning::External(id) => {
            let leaf = &tree.imports[id].leaf;
            if tree.proc_macros_of(tree.imports[id].scope, leaf.path.first()).is_some() {
                return false;
            }
            let is_std = matches!(leaf.path.first(), "std" | "core" | "alloc");
            let std_module = leaf.path.names.get(1).filter(|_| is_std).map_or("", String::as_str);
            let may_be_trait = leaf.name.is_none() || leaf.path.last().starts_with(char::is_uppercase);
            let mentions_any = |signs: &[&str]| {
                tree.imports[id].scope != SOLVER || signs.iter().any(|sign| all_words.contains(sign))
            };
            match (std_module, leaf.path.last()) {
                ("io", "Read" | "BufRead") => mentions_any(&READING),
                ("io", "Write") => mentions_any(&WRITING),
                ("io", "BufReader" | "BufWriter" | "Stdin" | "StdinLock" | "Stdout" | "StdoutLock") => false,
                _ => may_be_trait && !WITHOUT_TRAITS.contains(&std_module),
            }
        }
    }
}
