//! Name resolution finds what each name in each scope stands for, and by which import.

use std::collections::BTreeMap;

use super::code::Path;
use super::expansion::{self, Expansion};
use super::input::{CrateId, SOLVER};
use super::tree::{ImportId, ItemId, ItemKind, ItemTree, ScopeId};

/// A scope records under this name a glob whose names we cannot list, such as `std::io::*`.
const ANY_NAME: &str = "*";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Module(ScopeId),
    Item(ItemId),
    /// This import brings in something of std or of a dependency.
    External(ImportId),
}

/// Each name is in one of Rust's namespaces, and a lookup may admit several.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Module,
    Type,
    Value,
    Macro,
    /// A prefix is whatever can stand before `::`.
    Prefix,
    /// A path in code ends in a type or a value.
    TypeOrValue,
    Any,
}

impl Namespace {
    fn admits(self, found: Namespace) -> bool {
        match (self, found) {
            (Namespace::Any, _) | (_, Namespace::Any) => true,
            (Namespace::Prefix, _) => matches!(found, Namespace::Module | Namespace::Type),
            (Namespace::TypeOrValue, _) => matches!(found, Namespace::Type | Namespace::Value),
            _ => self == found,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Binding {
    pub meaning: Meaning,
    pub import: Option<ImportId>,
    space: Namespace,
    is_private: bool,
    /// A weak binding hides no other. It comes from a glob or a guess, or stands under a `#[cfg]`.
    is_weak: bool,
    is_glob: bool,
}

impl Binding {
    /// Says whether the scope declares or imports the name explicitly, so that importing it again would be an error.
    pub fn is_explicit(&self) -> bool {
        !self.is_glob && (self.import.is_some() || self.space != Namespace::Any)
    }
}

/// A lookup of a name in a scope is one step along a path.
pub type Lookup<'a> = (ScopeId, &'a str, Namespace);

pub struct Names<'a> {
    pub tree: &'a ItemTree,
    pub expansions: BTreeMap<ItemId, Expansion>,
    scopes: Vec<BTreeMap<String, Vec<Binding>>>,
}

impl<'a> Names<'a> {
    pub fn resolve(tree: &'a ItemTree) -> Self {
        let scopes = vec![BTreeMap::new(); tree.scopes.len()];
        let mut names = Names { tree, expansions: expansion::guess_all(tree), scopes };
        (0..tree.items.len()).for_each(|item| names.declare(item));
        names.import_all();
        // An import that is still unresolved names something of an external crate.
        let external: Vec<_> = (0..tree.imports.len()).filter(|&id| names.imported(id).is_empty()).collect();
        for id in external {
            let import = &tree.imports[id];
            let macros = tree.proc_macros_of(import.scope, import.leaf.path.first());
            let listed = macros.filter(|_| import.leaf.name.is_none()).map(<[_]>::to_vec);
            for name in listed.unwrap_or_else(|| vec![names.bound_name(id)]) {
                names.bind_import(id, name, Meaning::External(id), Namespace::Any);
            }
        }
        names.import_all();
        names
    }

    fn declare(&mut self, id: ItemId) {
        let item = &self.tree.items[id];
        let (scope, meaning, space) = match &item.kind {
            ItemKind::Module { scope, .. } => (item.module, Meaning::Module(*scope), Namespace::Module),
            ItemKind::ExternCrate { .. } => (
                item.module,
                self.tree.declared_library(id).map_or(Meaning::Item(id), Meaning::Module),
                Namespace::Module,
            ),
            ItemKind::Type { .. } | ItemKind::Alias | ItemKind::Trait => {
                (item.module, Meaning::Item(id), Namespace::Type)
            }
            ItemKind::Value | ItemKind::Allocator => (item.module, Meaning::Item(id), Namespace::Value),
            ItemKind::Macro { is_exported: true, .. } => {
                (self.tree.root_of(id), Meaning::Item(id), Namespace::Macro)
            }
            ItemKind::Expansion => (item.module, Meaning::Item(id), Namespace::Any),
            _ => return,
        };
        let is_weak = space == Namespace::Any || self.is_conditional(id);
        let binding =
            Binding { meaning, import: None, space, is_private: item.is_private, is_weak, is_glob: false };
        let guessed = self.expansions.get(&id).into_iter().flat_map(|expansion| &expansion.names);
        for name in item.name.iter().chain(guessed) {
            self.scopes[scope].entry(name.clone()).or_default().push(binding);
        }
    }

    fn is_conditional(&self, item: ItemId) -> bool {
        !self.tree.items[item].conditions.is_empty()
    }

    /// Imports can lead to each other in any order, so repeat until no binding is added.
    fn import_all(&mut self) {
        let mut is_growing = true;
        while is_growing {
            is_growing = false;
            for id in 0..self.tree.imports.len() {
                for (name, meaning, space) in self.imported(id) {
                    is_growing |= self.bind_import(id, name, meaning, space);
                }
            }
        }
    }

    fn bound_name(&self, id: ImportId) -> String {
        match self.tree.imports[id].leaf.name.as_deref() {
            None => ANY_NAME.to_owned(),
            Some("_") => format!("_ {id}"),
            Some(name) => name.to_owned(),
        }
    }

    fn imported(&self, id: ImportId) -> Vec<(String, Meaning, Namespace)> {
        let import = &self.tree.imports[id];
        let is_glob = import.leaf.name.is_none();
        let space = if is_glob { Namespace::Prefix } else { Namespace::Any };
        let mut found = self.follow(import.scope, &import.leaf.path, space, &mut |_| {});
        if !is_glob {
            found
                .extend(self.imported_macros(id).into_iter().map(|id| (Meaning::Item(id), Namespace::Macro)));
            return found.into_iter().map(|(meaning, space)| (self.bound_name(id), meaning, space)).collect();
        }
        let mut names = Vec::new();
        for (meaning, _) in found {
            match (meaning, self.variants(meaning)) {
                (Meaning::Module(module), _) => {
                    let sees_all = self.tree.is_within(import.scope, module);
                    for name in self.scopes[module].keys() {
                        let seen =
                            self.get((module, name, Namespace::Any)).filter(|b| sees_all || !b.is_private);
                        names.extend(seen.map(|binding| (name.clone(), binding.meaning, binding.space)));
                    }
                }
                (_, []) => names.push((ANY_NAME.to_owned(), meaning, Namespace::Any)),
                (_, variants) => {
                    names.extend(variants.iter().map(|name| (name.clone(), meaning, Namespace::Value)))
                }
            }
        }
        // A glob of an empty module needs a binding too, or it would count as external.
        if names.is_empty() && !self.modules(import.scope, &import.leaf.path).is_empty() {
            names.push((String::new(), Meaning::External(id), Namespace::Module));
        }
        names
    }

    pub fn is_guess(&self, meaning: Meaning) -> bool {
        matches!(meaning, Meaning::Item(id) if self.expansions.contains_key(&id))
    }

    fn variants(&self, meaning: Meaning) -> &[String] {
        match meaning {
            Meaning::Item(id) => match &self.tree.items[id].kind {
                ItemKind::Type { variants } => variants,
                _ => &[],
            },
            _ => &[],
        }
    }

    /// Returns the macros that a `use name;` takes from the text above it.
    pub fn imported_macros(&self, id: ImportId) -> Vec<ItemId> {
        let import = &self.tree.imports[id];
        let name = import.leaf.path.bare().filter(|_| import.leaf.name.is_some());
        name.map_or(Vec::new(), |name| self.tree.macros_above(import.owner, name))
    }

    fn bind_import(&mut self, id: ImportId, name: String, meaning: Meaning, space: Namespace) -> bool {
        let import = &self.tree.imports[id];
        let is_glob = import.leaf.name.is_none();
        let is_weak = is_glob || space == Namespace::Any || self.is_conditional(import.owner);
        let is_private = self.tree.items[import.owner].is_private;
        let binding = Binding { meaning, import: Some(id), space, is_private, is_weak, is_glob };
        let bindings = self.scopes[import.scope].entry(name).or_default();
        let is_new = !bindings.contains(&binding);
        if is_new {
            bindings.push(binding);
        }
        is_new
    }

    pub fn names_in(&self, scope: ScopeId) -> impl Iterator<Item = &str> {
        self.scopes[scope].keys().map(String::as_str)
    }

    pub fn get(&self, (scope, name, space): Lookup) -> impl Iterator<Item = Binding> + use<'_> {
        let all = self.scopes[scope].get(name).map_or(&[][..], Vec::as_slice);
        let is_hidden = |glob: &Binding| all.iter().any(|other| !other.is_weak && other.space == glob.space);
        all.iter()
            .copied()
            .filter(move |found| space.admits(found.space) && !(found.is_glob && is_hidden(found)))
    }

    /// Returns what `path` ends in. `on_lookup` is called for each step.
    pub fn follow<'p>(
        &self,
        scope: ScopeId,
        path: &'p Path,
        last: Namespace,
        on_lookup: &mut dyn FnMut(Lookup<'p>),
    ) -> Vec<(Meaning, Namespace)> {
        let tree = self.tree;
        let module = tree.module_of(scope);
        let as_module = |scope| (Meaning::Module(scope), Namespace::Module);
        let mut look = |scope, name: &'p str, space| {
            let is_known = self.get((scope, name, space)).any(|found| !self.is_guess(found.meaning));
            let lookups =
                [(scope, name, space)].into_iter().chain((!is_known).then_some((scope, ANY_NAME, space)));
            let found = lookups.inspect(|&lookup| on_lookup(lookup)).flat_map(|lookup| self.get(lookup));
            found.map(|binding| (binding.meaning, binding.space)).collect::<Vec<_>>()
        };
        let library = self.library_at(scope, path);
        let mut found = Vec::new();
        for (index, name) in path.names.iter().enumerate() {
            let space = if index + 1 == path.names.len() { last } else { Namespace::Prefix };
            found = match (index, name.as_str()) {
                (0, _) if library.is_some() => Vec::from_iter(library.map(as_module)),
                (0, _) if self.starts_at_root(scope, path) => look(tree.scopes[scope].root, name, space),
                (0, _) if path.starts_with_colons => Vec::new(),
                (0, "crate" | "$crate") => vec![as_module(tree.scopes[scope].root)],
                (0, "self") => vec![as_module(module)],
                (0, "super") if path.in_inner_module => vec![as_module(module)],
                (0, "super") => tree.scopes[module].parent.map(as_module).into_iter().collect(),
                (0, _) if scope == module => look(module, name, space),
                (0, _) => [look(scope, name, space), look(module, name, space)].concat(),
                _ => Vec::from_iter(found.into_iter().flat_map(|(meaning, _)| match meaning {
                    Meaning::Module(at) if name == "super" => {
                        Vec::from_iter(tree.scopes[at].parent.map(as_module))
                    }
                    Meaning::Module(at) => look(at, name, space),
                    // A variant or an associated item: it is kept with its type.
                    _ => vec![(meaning, Namespace::Any)],
                })),
            };
            found.sort_by_key(|&(meaning, space)| (meaning, space as u8));
            found.dedup();
        }
        found
    }

    pub fn meanings(&self, scope: ScopeId, path: &Path, space: Namespace) -> Vec<Meaning> {
        self.follow(scope, path, space, &mut |_| {}).into_iter().map(|(meaning, _)| meaning).collect()
    }

    pub fn modules(&self, scope: ScopeId, path: &Path) -> Vec<ScopeId> {
        let as_module = |meaning| if let Meaning::Module(module) = meaning { Some(module) } else { None };
        self.meanings(scope, path, Namespace::Module).into_iter().filter_map(as_module).collect()
    }

    /// Returns the modules and types of ours that the first name of `path` may stand for.
    pub fn local_heads(&self, scope: ScopeId, path: &Path) -> impl Iterator<Item = Meaning> + use<'_> {
        let at_root = self.starts_at_root(scope, path);
        let scopes =
            if at_root { [self.tree.scopes[scope].root; 2] } else { [scope, self.tree.module_of(scope)] };
        let [inner, outer] = scopes.map(|at| self.get((at, path.first(), Namespace::Prefix)));
        let is_ours = at_root || !path.starts_with_colons;
        inner
            .chain(outer)
            .filter(move |found| is_ours && found.space != Namespace::Any)
            .map(|found| found.meaning)
    }

    /// In 2015, an import and a path with a leading `::` start at the root of their crate.
    pub fn starts_at_root(&self, scope: ScopeId, path: &Path) -> bool {
        self.tree.crates[self.tree.scopes[scope].root].edition == 2015
            && (path.is_import || path.starts_with_colons)
            && !matches!(path.first(), "self" | "super" | "crate" | "$crate" | "std")
    }

    /// Returns the crate whose name `path` starts with, if nothing nearer has that name.
    pub fn crate_at(&self, scope: ScopeId, path: &Path) -> Option<CrateId> {
        let is_prefix = path.names.len() > 1 || path.is_import || path.is_unfinished;
        let id = self.tree.crate_named(scope, path.first()).filter(|_| is_prefix)?;
        let is_that_crate = |meaning| match meaning {
            Meaning::Item(item) => matches!(self.tree.items[item].kind, ItemKind::ExternCrate { .. }),
            _ => meaning == Meaning::Module(id),
        };
        self.local_heads(scope, path).all(is_that_crate).then_some(id)
    }

    /// Returns the crate that `path` starts with, if that crate is inlined.
    pub fn library_at(&self, scope: ScopeId, path: &Path) -> Option<CrateId> {
        self.crate_at(scope, path).filter(|&id| self.tree.is_inlined(id))
    }

    /// Returns the macros that a plain `name!` in the item `id` finds with no import.
    pub fn macros_in_scope(&self, id: ItemId, name: &str) -> Vec<ItemId> {
        let item = &self.tree.items[id];
        let is_macro = matches!(item.kind, ItemKind::Macro { .. });
        if item.code.local_macros.contains(name) && !is_macro {
            return Vec::new();
        }
        if is_macro && item.name.as_deref() == Some(name) {
            return vec![id];
        }
        let above = self.tree.macros_above(id, name);
        let is_imported = || {
            self.get((item.scope, name, Namespace::Macro))
                .chain(self.get((item.module, name, Namespace::Macro)))
                .next()
                .is_some()
        };
        if !above.is_empty() {
            return above;
        }
        let exported = |binding: Binding| match binding.meaning {
            Meaning::Item(id) if self.tree.is_exported_macro(id) => Some(id),
            _ => None,
        };
        let root = self.tree.root_of(id);
        let imported =
            self.tree.macro_imports.iter().filter(|(importer, _)| *importer == root && !is_imported());
        let crates =
            (root != SOLVER && is_macro).then_some(root).into_iter().chain(imported.map(|&(_, id)| id));
        crates.flat_map(|library| self.get((library, name, Namespace::Macro))).filter_map(exported).collect()
    }
}
