//! This module finds the items and imports that paths lead to from a set of roots. `implicit` adds the rest.

use std::collections::{BTreeSet, HashSet};

use super::code::Path;
use super::input::{CrateId, SOLVER};
use super::names::{Lookup, Meaning, Names, Namespace};
use super::tree::{ImportId, ItemId, ItemKind, ScopeId};

pub struct Reached<'a> {
    pub names: &'a Names<'a>,
    pub items: BTreeSet<ItemId>,
    pub imports: BTreeSet<ImportId>,
    /// The crates are the solver, and each library that becomes a module.
    pub crates: BTreeSet<CrateId>,
    /// Each scope has every word of the code that is compiled in it.
    pub words: Vec<BTreeSet<&'a str>>,
    /// In these scopes a macro may look up any of its arguments, as `math::$name` does.
    pub open_scopes: BTreeSet<ScopeId>,
    /// Code may name these items, but the bundle leaves them out. LeetCode's own types are such items.
    provided: &'a BTreeSet<ItemId>,
    looked_up: HashSet<Lookup<'a>>,
    read: HashSet<(ItemId, ItemId)>,
    pending: Vec<ReachStep<'a>>,
}

pub enum ReachStep<'a> {
    Item(ItemId),
    /// This step keeps an import with all that it names.
    Import(ImportId),
    Lookup(Lookup<'a>),
    /// This step reads the code of an item, or of a macro as expanded in that item.
    Read {
        code: ItemId,
        within: ItemId,
    },
}

impl<'a> Reached<'a> {
    /// Finds what the paths in `roots` lead to.
    pub fn new(names: &'a Names<'a>, roots: &BTreeSet<ItemId>, provided: &'a BTreeSet<ItemId>) -> Self {
        let mut reach = Reached {
            names,
            items: BTreeSet::new(),
            imports: BTreeSet::new(),
            crates: BTreeSet::from([SOLVER]),
            words: vec![BTreeSet::new(); names.tree.scopes.len()],
            open_scopes: BTreeSet::new(),
            provided,
            looked_up: HashSet::new(),
            read: HashSet::new(),
            pending: Vec::new(),
        };
        let imports =
            names.tree.imports.iter().enumerate().filter(|(_, import)| roots.contains(&import.owner));
        let items = roots.iter().map(|&id| ReachStep::Item(id));
        reach.extend(items.chain(imports.map(|(id, _)| ReachStep::Import(id))).collect());
        reach
    }

    /// Takes `steps` and all that follow from them, and says whether anything new was reached.
    pub fn extend(&mut self, steps: Vec<ReachStep<'a>>) -> bool {
        let before = (self.items.len(), self.looked_up.len());
        self.pending = steps;
        while let Some(step) = self.pending.pop() {
            self.take(step);
        }
        before != (self.items.len(), self.looked_up.len())
    }

    pub fn has(&self, item: ItemId) -> bool {
        self.items.contains(&item)
    }

    pub fn is_provided(&self, item: ItemId) -> bool {
        self.provided.contains(&item)
    }

    fn take(&mut self, step: ReachStep<'a>) {
        match step {
            ReachStep::Item(id) => self.keep_item(id),
            ReachStep::Import(id) => self.keep_import(id, Namespace::Any),
            ReachStep::Lookup(lookup) => self.look_up(lookup),
            ReachStep::Read { code, within } => self.read(code, within),
        }
    }

    fn keep_item(&mut self, id: ItemId) {
        let tree = self.names.tree;
        if self.is_provided(id) || !self.items.insert(id) {
            return;
        }
        let item = &tree.items[id];
        self.crates.insert(tree.root_of(id));
        self.crates.extend(tree.declared_library(id));
        self.pending.extend(item.parent.map(ReachStep::Item));
        if !matches!(item.kind, ItemKind::Use) {
            self.pending.push(ReachStep::Read { code: id, within: id });
        }
        if item.scope != item.module {
            let has_macros = matches!(item.kind, ItemKind::Macro { .. } | ItemKind::Expansion);
            self.open_scopes.extend(has_macros.then_some(item.scope));
            let own = (0..tree.imports.len()).filter(|&import| tree.imports[import].owner == id);
            self.pending.extend(own.map(ReachStep::Import));
        }
    }

    fn keep_import(&mut self, id: ImportId, space: Namespace) {
        let import = &self.names.tree.imports[id];
        self.imports.insert(id);
        self.pending.push(ReachStep::Item(import.owner));
        self.pending.extend(self.names.imported_macros(id).into_iter().map(ReachStep::Item));
        self.follow(
            import.scope,
            &import.leaf.path,
            if import.leaf.name.is_some() { space } else { Namespace::Prefix },
        );
    }

    fn look_up(&mut self, lookup: Lookup<'a>) {
        if !self.looked_up.insert(lookup) {
            return;
        }
        let names = self.names;
        let (_, name, space) = lookup;
        for binding in names.get(lookup) {
            match binding.meaning {
                Meaning::Item(id) => self.pending.push(ReachStep::Item(id)),
                Meaning::Module(scope) => {
                    self.pending.extend(names.tree.scopes[scope].declaration.map(ReachStep::Item))
                }
                Meaning::External(_) => {}
            }
            let Some(id) = binding.import else { continue };
            self.keep_import(id, space);
            let import = &names.tree.imports[id];
            if import.leaf.name.is_none() {
                let sources = names.modules(import.scope, &import.leaf.path).into_iter();
                self.pending.extend(sources.map(|source| ReachStep::Lookup((source, name, space))));
            }
        }
    }

    fn follow(&mut self, scope: ScopeId, path: &'a Path, space: Namespace) -> Vec<Meaning> {
        self.crates.extend(self.names.library_at(scope, path));
        let found =
            self.names.follow(scope, path, space, &mut |lookup| self.pending.push(ReachStep::Lookup(lookup)));
        found.into_iter().map(|(meaning, _)| meaning).collect()
    }

    /// Paths in a macro resolve at the call site, except those that start with `$crate`.
    fn read(&mut self, id: ItemId, within: ItemId) {
        if !self.read.insert((id, within)) {
            return;
        }
        let tree = self.names.tree;
        let code = &tree.items[id].code;
        let caller = &tree.items[within];
        for scope in [caller.scope, caller.module] {
            self.words[scope].extend(code.words.iter().map(String::as_str));
        }
        for path in &code.paths {
            let scope = if path.first() == "$crate" { tree.items[id].scope } else { caller.scope };
            if path.is_macro {
                self.call(path, scope, id, within);
            } else if path.is_unfinished {
                self.open(scope, path);
            } else {
                self.follow(scope, path, Namespace::TypeOrValue);
            }
        }
        if id != within {
            let imports = tree.imports.iter().filter(|import| import.owner == id);
            for path in imports.map(|import| &import.leaf.path).filter(|path| path.first() != "$crate") {
                self.follow(caller.scope, path, Namespace::Any);
                self.open(caller.scope, path);
            }
            if code.extends_argument {
                let modules = caller.code.paths.iter().filter(|path| path.bare() != Some("self"));
                modules.for_each(|path| self.open(caller.scope, path));
            }
        }
    }

    fn open(&mut self, scope: ScopeId, path: &'a Path) {
        let modules = self.names.modules(scope, path);
        if !modules.is_empty() || path.is_unfinished {
            self.follow(scope, path, Namespace::Prefix);
            self.open_scopes.extend(modules);
        }
    }

    fn call(&mut self, path: &'a Path, scope: ScopeId, written_in: ItemId, within: ItemId) {
        let tree = self.names.tree;
        let mut macros = self.macros(path, scope, written_in, within);
        if macros.iter().any(|&id| tree.items[id].code.calls_argument) {
            for argument in &tree.items[written_in].code.paths {
                macros.extend(self.macros(argument, scope, written_in, within));
            }
        }
        for id in macros {
            self.pending.extend([ReachStep::Item(id), ReachStep::Read { code: id, within }]);
        }
    }

    /// Returns the items that hold the text of the macro that `path` names.
    fn macros(&mut self, path: &'a Path, scope: ScopeId, written_in: ItemId, within: ItemId) -> Vec<ItemId> {
        let names = self.names;
        let as_item = |meaning| if let Meaning::Item(id) = meaning { Some(id) } else { None };
        let mut macros: Vec<_> =
            self.follow(scope, path, Namespace::Macro).into_iter().filter_map(as_item).collect();
        if let Some(name) = path.bare() {
            macros
                .extend([written_in, within].into_iter().flat_map(|item| names.macros_in_scope(item, name)));
            let definers = names
                .expansions
                .values()
                .filter(|made| made.names.contains(name) && made.makes_macros(names.tree));
            macros.extend(definers.flat_map(|made| &made.sources));
        }
        macros
    }
}
