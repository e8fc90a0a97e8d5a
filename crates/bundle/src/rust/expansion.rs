//! This module guesses what a macro call in the place of an item expands to, from the macros' own tokens.

use std::collections::{BTreeMap, BTreeSet};

use super::tree::{ItemId, ItemKind, ItemTree};

/// A macro that gets one of these as an argument does not declare it.
const BUILT_IN: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize \
    AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq ExactSizeIterator Extend Fn FnMut FnOnce \
    From FromIterator Into IntoIterator Iterator Option Ord PartialEq PartialOrd Result Self Send Sized \
    String Sync ToOwned ToString TryFrom TryInto Vec";

pub struct Expansion {
    /// The sources are the call, and every macro that it leads to.
    pub sources: Vec<ItemId>,
    /// The call may declare these names.
    pub names: BTreeSet<String>,
}

impl Expansion {
    pub fn makes_macros(&self, tree: &ItemTree) -> bool {
        self.sources.iter().map(|&source| &tree.items[source]).any(|source| {
            source.code.macro_definitions > usize::from(matches!(source.kind, ItemKind::Macro { .. }))
        })
    }

    pub fn has(&self, tree: &ItemTree, keyword: &str) -> bool {
        self.sources.iter().any(|&source| tree.items[source].code.words.contains(keyword))
    }
}

pub fn guess_all(tree: &ItemTree) -> BTreeMap<ItemId, Expansion> {
    let calls = (0..tree.items.len()).filter(|&id| matches!(tree.items[id].kind, ItemKind::Expansion));
    calls.map(|call| (call, guess(tree, call))).collect()
}

fn guess(tree: &ItemTree, call: ItemId) -> Expansion {
    let mut sources = vec![call];
    let mut next = 0;
    while let Some(&source) = sources.get(next) {
        let code = &tree.items[source].code;
        let passed =
            sources.iter().filter(|_| code.calls_argument).flat_map(|&caller| &tree.items[caller].code.paths);
        for path in code.paths.iter().filter(|path| path.is_macro).chain(passed).collect::<Vec<_>>() {
            for found in macros_named(tree, call, path.last()) {
                if !sources.contains(&found) {
                    sources.push(found);
                }
            }
        }
        next += 1;
    }
    let codes = || sources.iter().map(|&source| &tree.items[source].code);
    let declared = codes().flat_map(|code| code.declared.iter().chain(&code.local_macros));
    let mut names: BTreeSet<String> = declared.cloned().collect();
    if codes().any(|code| code.declares_argument) {
        // A macro on the way may pass names of its own.
        let passed_on = codes().filter(|code| !code.declares_argument).flat_map(|code| &code.words);
        let arguments = tree.items[call].code.words.iter().chain(passed_on);
        // A free function may be named after a type, as `fastrand::u8` is.
        let writes_functions = codes().all(|code| code.impls.is_empty() && !code.words.contains("trait"))
            && codes().any(|code| code.declares_function_argument);
        let is_built_in = |word: &String| BUILT_IN.split(' ').any(|known| known == word);
        let may_declare =
            |word: &&String| !is_built_in(word) || (writes_functions && word.starts_with(char::is_lowercase));
        names.extend(arguments.filter(may_declare).cloned());
    }
    // `cfg_if!` and the like pass imports through.
    let passed_imports = tree.imports.iter().filter(|import| import.owner == call);
    names.extend(passed_imports.filter_map(|import| import.leaf.name.clone()));
    names.retain(|name| sources.iter().all(|&source| tree.items[source].name.as_ref() != Some(name)));
    // Nor can it declare a type that its module imports by name.
    let module = tree.items[call].module;
    let imported = tree
        .imports
        .iter()
        .filter(|import| import.scope == module && tree.items[import.owner].conditions.is_empty());
    for name in imported
        .filter_map(|import| import.leaf.name.as_ref())
        .filter(|name| name.starts_with(char::is_uppercase))
    {
        names.remove(name);
    }
    Expansion { sources, names }
}

/// Imports are not resolved yet, so a macro that is not in scope above is any macro of its name.
fn macros_named(tree: &ItemTree, call: ItemId, name: &str) -> Vec<ItemId> {
    let above = tree.macros_above(call, name);
    if !above.is_empty() {
        return above;
    }
    let is_match = |&id: &ItemId| {
        matches!(tree.items[id].kind, ItemKind::Macro { .. }) && tree.items[id].name.as_deref() == Some(name)
    };
    (0..tree.items.len()).filter(is_match).collect()
}
