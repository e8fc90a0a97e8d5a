//! This module rewrites paths for a bundle in which each library is a module of the solver's crate.
//!
//! `#[macro_export]` puts a macro at the root of the crate, where the solver's own import of it would
//! clash. So it is exported under an alias, which the library's module imports under the original name.

use std::collections::BTreeSet;

use super::code::Path;
use super::input::{CrateId, SOLVER};
use super::names::{Meaning, Names, Namespace};
use super::tree::{ImportId, ItemId, ItemKind};

pub struct Paths<'a> {
    names: &'a Names<'a>,
    edition: u16,
    /// The program is put in this module, or else at the root of the crate.
    wrapper: Option<&'a str>,
    /// Each library's module has the name at the library's index.
    pub modules: Vec<String>,
    /// These macros are imported by `use name;`, which in 2015 only finds what is exported.
    needs_export: BTreeSet<ItemId>,
    /// The solver's macros are in scope in the libraries below it.
    solver_macros: BTreeSet<&'a str>,
}

impl<'a> Paths<'a> {
    pub fn new(names: &'a Names<'a>, edition: u16, wrapper: Option<&'a str>) -> Self {
        let tree = names.tree;
        let imports = (0..tree.imports.len()).filter(|_| edition == 2015);
        let needs_export = imports.flat_map(|id| names.imported_macros(id)).collect();
        let solver = tree.items.iter().filter(|item| tree.scopes[item.module].root == SOLVER);
        let macros = solver.filter(|item| matches!(item.kind, ItemKind::Macro { .. }));
        let solver_macros = macros.filter_map(|item| item.name.as_deref()).collect();
        Paths { names, edition, wrapper, modules: module_names(names), needs_export, solver_macros }
    }

    /// Returns the name under which a macro is exported, when it is not its own.
    pub fn macro_alias(&self, id: ItemId) -> Option<String> {
        let tree = self.names.tree;
        let name = tree.items[id].name.as_ref()?;
        let wrapper = self.wrapper.map(|wrapper| format!("{wrapper}_")).unwrap_or_default();
        match (tree.is_exported_macro(id), tree.root_of(id)) {
            (true, SOLVER) => self.wrapper.map(|_| format!("__{wrapper}{name}")),
            (true, library) => Some(format!("__{wrapper}{}_{name}", self.modules[library])),
            _ => self
                .needs_export
                .contains(&id)
                .then(|| format!("__{wrapper}{name}_{}", tree.items[id].module)),
        }
    }

    /// Returns the path to what was the root of a crate.
    pub fn root(&self, id: CrateId) -> String {
        let module = (id != SOLVER).then(|| self.modules[id].as_str());
        Vec::from_iter(["crate"].into_iter().chain(self.wrapper).chain(module)).join("::")
    }

    fn moved_root(&self, id: CrateId) -> Option<String> {
        (id != SOLVER || self.wrapper.is_some()).then(|| self.root(id))
    }

    fn aliased(&self, macros: &[ItemId]) -> Option<String> {
        Some(format!("crate::{}", self.macro_alias(*macros.first()?)?))
    }

    /// Returns what to write for the first name of a path in the item `id`.
    pub fn head(&self, id: ItemId, path: &Path) -> Option<String> {
        let names = self.names;
        let tree = self.names.tree;
        let item = &tree.items[id];
        let root = tree.root_of(id);
        let is_at_root = item.module == SOLVER && !path.in_inner_module && self.wrapper.is_none();
        if let Some(name) = path.bare().filter(|_| path.is_macro) {
            return match &names.macros_in_scope(id, name)[..] {
                [] => self.unshadowed_macro(id, name),
                // A plain name also suits a macro that takes this one as an `ident`.
                [first, ..] if is_at_root && !matches!(item.kind, ItemKind::Macro { .. }) => {
                    self.macro_alias(*first)
                }
                macros => self.aliased(macros),
            };
        }
        match (path.first(), self.library_at(id, path)) {
            ("crate", _) if self.means_callers_crate(id, path) => self.moved_root(SOLVER),
            ("crate", _) => self.moved_root(root),
            ("$crate", _) => self.moved_root(root).map(|path| format!("${path}")),
            (first, Some(library)) => {
                let may_move = matches!(item.kind, ItemKind::Macro { .. }) && self.solver_has_modules();
                let is_unchanged =
                    is_at_root && !may_move && first == self.modules[library] && !path.starts_with_colons;
                (!is_unchanged).then(|| self.root(library))
            }
            (first, None) if names.starts_at_root(item.scope, path) => {
                let is_extern_crate = |meaning| matches!(meaning, Meaning::Item(id) if matches!(tree.items[id].kind, ItemKind::ExternCrate { .. }));
                let is_moved =
                    names.get((root, first, Namespace::Any)).any(|found| !is_extern_crate(found.meaning));
                let written = tree.files[item.file].source.text[path.head.clone()].trim_start_matches(':');
                (is_moved && (root != SOLVER || self.edition > 2015))
                    .then(|| format!("{}::{written}", self.root(root)))
            }
            _ => None,
        }
    }

    /// An exported macro may use a name that only its caller knows, such as that of its own crate.
    fn library_at(&self, id: ItemId, path: &Path) -> Option<CrateId> {
        let names = self.names;
        let scope = self.names.tree.items[id].scope;
        let is_callers =
            || names.tree.is_exported_macro(id) && names.local_heads(scope, path).next().is_none();
        names.library_at(scope, path).or_else(|| names.library_at(SOLVER, path).filter(|_| is_callers()))
    }

    /// Returns a path for a library's `name!` that a macro of the solver would otherwise take over.
    fn unshadowed_macro(&self, id: ItemId, name: &str) -> Option<String> {
        let tree = self.names.tree;
        let item = &self.names.tree.items[id];
        let is_own =
            tree.root_of(id) == SOLVER || tree.is_exported_macro(id) || item.code.local_macros.contains(name);
        if is_own || !self.solver_macros.contains(name) {
            return None;
        }
        match [item.scope, item.module].map(|scope| self.names.get((scope, name, Namespace::Macro)).next()) {
            [None, None] => Some(format!("::std::{name}")),
            [_, Some(found)] if !self.names.is_guess(found.meaning) => Some(format!("self::{name}")),
            _ => None,
        }
    }

    /// In an exported macro, `crate` is the crate of whoever calls it.
    fn means_callers_crate(&self, id: ItemId, path: &Path) -> bool {
        let root = self.names.tree.root_of(id);
        let is_unknown = |name: &String| self.names.get((root, name, Namespace::Any)).next().is_none();
        self.names.tree.is_exported_macro(id) && path.names.get(1).is_some_and(is_unknown)
    }

    fn solver_has_modules(&self) -> bool {
        self.names.tree.scopes.iter().any(|scope| scope.root == SOLVER && scope.declaration.is_some())
    }

    /// Returns what to write for the first name of an import.
    pub fn import_head(&self, id: ImportId) -> Option<String> {
        let tree = self.names.tree;
        let import = &tree.imports[id];
        let path = &import.leaf.path;
        // In 2015 an import starts at the root of the crate, not in its own module.
        let from_self = || {
            let module = tree.module_of(import.scope);
            let is_local = self
                .names
                .get((module, path.first(), Namespace::Prefix))
                .any(|found| found.import != Some(id));
            let is_at_root = module == SOLVER && self.wrapper.is_none();
            let is_relative = !path.starts_with_colons && !self.names.starts_at_root(import.scope, path);
            (self.edition == 2015 && is_local && !is_at_root && is_relative).then(|| {
                format!("self::{}", &tree.files[tree.items[import.owner].file].source.text[path.head.clone()])
            })
        };
        self.aliased(&self.names.imported_macros(id))
            .or_else(|| self.head(import.owner, path))
            .or_else(from_self)
    }
}

/// A library's module is named as the solver calls the library, with a number added where that name is taken.
fn module_names(names: &Names) -> Vec<String> {
    let tree = names.tree;
    let solver = || tree.items.iter().filter(|item| tree.scopes[item.module].root == SOLVER);
    let mut chosen = Vec::new();
    for (id, library) in tree.crates.iter().enumerate() {
        let is_taken = |name: &String| {
            let is_other = |meaning| meaning != Meaning::Module(id) && !names.is_guess(meaning);
            chosen.contains(name)
                || tree.crates.iter().any(|other| other.is_external && other.name == *name)
                || names.get((SOLVER, name, Namespace::Prefix)).any(|found| is_other(found.meaning))
                || match tree.crate_named(SOLVER, name) {
                    Some(named) => named != id,
                    None => solver().any(|item| item.code.words.contains(name)),
                }
        };
        let direct = tree.crates[SOLVER].dependencies.iter().find(|(_, named)| **named == id);
        let wanted = direct.map_or(&library.name, |(name, _)| name);
        let mut candidates =
            [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
        chosen.push(candidates.find(|name| !is_taken(name)).unwrap_or_default());
    }
    chosen
}
