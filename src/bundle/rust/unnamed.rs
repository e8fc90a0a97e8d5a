//! What a program needs although no path in it says so.

use std::collections::BTreeSet;

use super::code::{Header, Path};
use super::names::{Space, Target};
use super::reach::{Reach, Step};
use super::tree::{ItemId, Kind, LIBRARY, SOLVER, ScopeId};

/// The parts of std that people import from and that hold no trait.
const WITHOUT_TRAITS: [&str; 7] = ["cell", "cmp", "collections", "marker", "mem", "rc", "time"];
/// A solver's `std::io` traits are for its `main`, unless the rest has something to read or to write.
const READING: [&str; 9] =
    ["BufRead", "BufReader", "Cursor", "File", "Read", "read_line", "read_to_end", "read_to_string", "stdin"];
const WRITING: [&str; 7] = ["Write", "flush", "write", "write_all", "write_fmt", "writeln", "write_vectored"];

pub fn needed<'a>(reach: &Reach<'a>) -> Vec<Step<'a>> {
    let (names, tree) = (reach.names, reach.names.tree);
    let waiting = (0..tree.items.len()).filter(|&id| !reach.has(id));
    let mut steps: Vec<_> = waiting.filter(|&id| acts_unnamed(reach, id)).map(Step::Item).collect();
    let all_words: BTreeSet<&str> = reach.words.iter().flatten().copied().collect();
    for (scope, words) in reach.words.iter().enumerate() {
        let is_open = reach.open_scopes.contains(&scope);
        let words = if is_open { &all_words } else { words };
        for name in names.names_in(scope).filter(|_| !words.is_empty()) {
            let mut bindings = names.get((scope, name, Space::Type));
            if is_open && words.contains(name) {
                steps.push(Step::Lookup((scope, name, Space::Any)));
            } else if bindings.any(|binding| lends_methods(reach, binding.target, words, &all_words)) {
                steps.push(Step::Lookup((scope, name, Space::Type)));
            }
        }
    }
    steps
}

fn acts_unnamed(reach: &Reach, id: ItemId) -> bool {
    let tree = reach.names.tree;
    let item = &tree.items[id];
    let is_present = reach.uses_library || tree.root_of(id) != LIBRARY;
    match &item.kind {
        Kind::Impl { header, members, .. } => {
            // `write!` calls `write_fmt` without a word.
            let is_called = |name: &String| {
                name == "write_fmt" || reach.words.iter().any(|words| words.contains(name.as_str()))
            };
            let may_be_called = members.as_ref().is_none_or(|members| members.iter().any(is_called));
            is_present && may_be_called && impl_applies(reach, item.module, header)
        }
        Kind::Expansion => is_present && expansion_applies(reach, id),
        Kind::Allocator => is_present,
        Kind::ExternCrate { original } => {
            let mentions =
                |words: &BTreeSet<&str>| words.contains(item.name.as_ref().unwrap_or(original).as_str());
            is_present && (item.code.words.contains("macro_use") || reach.words.iter().any(mentions))
        }
        _ => false,
    }
}

fn is_there(reach: &Reach, item: ItemId) -> bool {
    reach.has(item) || reach.is_given(item)
}

/// An `impl` can matter only if each type and trait of ours in its header is there.
fn all_there(reach: &Reach, subjects: &[Vec<ItemId>]) -> bool {
    subjects.iter().all(|items| items.iter().any(|&id| is_there(reach, id)))
}

fn impl_applies(reach: &Reach, module: ScopeId, header: &[Path]) -> bool {
    match subjects(reach, module, header)[..] {
        [] => !reach.words[module].is_empty(),
        ref subjects => all_there(reach, subjects),
    }
}

/// For each path that leads to a type or a trait of ours, the items that it may stand for.
fn subjects<'p>(
    reach: &Reach<'p>,
    scope: ScopeId,
    paths: impl IntoIterator<Item = &'p Path>,
) -> Vec<Vec<ItemId>> {
    let tree = reach.names.tree;
    let mut pending: Vec<_> = paths.into_iter().map(|path| (scope, path)).collect();
    let mut aliases = BTreeSet::new();
    let mut subjects = Vec::new();
    while let Some((scope, path)) = pending.pop() {
        let mut items = Vec::new();
        let targets = reach.names.targets(scope, path, Space::Type);
        if targets.iter().any(|target| matches!(target, Target::Outside(_))) {
            continue;
        }
        for target in targets {
            let Target::Item(id) = target else { continue };
            let item = &tree.items[id];
            match item.kind {
                // Nothing need name an alias for the type behind it to be in use.
                Kind::Alias if aliases.insert(id) => {
                    pending.extend(item.code.paths.iter().map(|path| (item.scope, path)))
                }
                Kind::Type { .. } | Kind::Trait | Kind::Expansion => items.push(id),
                _ => {}
            }
        }
        subjects.extend((!items.is_empty()).then_some(items));
    }
    subjects
}

/// A macro call may write imports for its module, or an `impl` for anything that it mentions.
fn expansion_applies(reach: &Reach, id: ItemId) -> bool {
    let tree = reach.names.tree;
    let Some(expansion) = reach.names.expansions.get(&id) else { return false };
    let call = &tree.items[id];
    let writes_items = expansion.has(tree, "use") || !call.code.embeds.is_empty();
    if writes_items && !reach.words[call.module].is_empty() {
        return true;
    }
    let sources = || expansion.sources.iter().map(|&source| &tree.items[source]);
    let any_argument_there = || {
        let arguments = subjects(reach, call.scope, sources().flat_map(|source| &source.code.paths));
        arguments.iter().flatten().any(|&subject| is_there(reach, subject))
    };
    sources().any(|source| {
        let is_for_new_type = |header: &&Header| {
            header.arguments.iter().any(|name| source.code.declared_arguments.contains(name))
        };
        source.code.impls.iter().filter(|header| !is_for_new_type(header)).any(|header| {
            let paths = source.code.paths.iter().filter(|path| header.range.contains(&path.head.start));
            let (own, callers): (Vec<_>, Vec<_>) = paths.partition(|path| path.first() == "$crate");
            let mut fixed =
                [subjects(reach, source.scope, own), subjects(reach, call.scope, callers)].concat();
            // A name that this call may declare, and may just pass along, decides nothing.
            fixed.retain(|items| !items.contains(&id));
            if fixed.is_empty() { any_argument_there() } else { all_there(reach, &fixed) }
        })
    })
}

/// Whether code made of `words` may be calling a method of `target`, as a trait.
fn lends_methods(reach: &Reach, target: Target, words: &BTreeSet<&str>, all_words: &BTreeSet<&str>) -> bool {
    let tree = reach.names.tree;
    let any_mentioned = |names: &BTreeSet<String>| names.iter().any(|name| words.contains(name.as_str()));
    match target {
        Target::Module(_) => false,
        Target::Item(id) => match (&tree.items[id].kind, reach.names.expansions.get(&id)) {
            (Kind::Trait, _) => any_mentioned(&tree.items[id].code.declared),
            (_, Some(expansion)) => expansion.has(tree, "trait") && any_mentioned(&expansion.names),
            _ => false,
        },
        Target::Outside(id) => {
            let leaf = &tree.imports[id].leaf;
            let is_std = matches!(leaf.path.first(), "std" | "core" | "alloc");
            let std_module = leaf.path.names.get(1).filter(|_| is_std).map_or("", String::as_str);
            let is_named_like_one = leaf.name.is_none() || leaf.path.last().starts_with(char::is_uppercase);
            let does = |signs: &[&str]| {
                tree.imports[id].scope != SOLVER || signs.iter().any(|sign| all_words.contains(sign))
            };
            match (std_module, leaf.path.last()) {
                ("io", "Read" | "BufRead") => does(&READING),
                ("io", "Write") => does(&WRITING),
                ("io", "BufReader" | "BufWriter" | "Stdin" | "StdinLock" | "Stdout" | "StdoutLock") => false,
                _ => is_named_like_one && !WITHOUT_TRAITS.contains(&std_module),
            }
        }
    }
}
