//! The tree holds the solver and its libraries as flat lists of files, scopes, items and imports, linked by index.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::ops::Range;

use super::attributes::Removable;
use super::code::{ItemCode, Leaf, Path};
use super::input::{Crate, CrateId};
use crate::source::{Refusal, SourceFile};

pub type FileId = usize;
/// The root module of each crate has the index of that crate.
pub type ScopeId = usize;
pub type ItemId = usize;
pub type ImportId = usize;

#[derive(Default)]
pub struct ItemTree {
    pub crates: Vec<Crate>,
    pub files: Vec<RustFile>,
    pub scopes: Vec<Scope>,
    pub items: Vec<Item>,
    pub imports: Vec<Import>,
    /// Each crate has the crates that its paths can start with, by name.
    pub extern_prelude: BTreeMap<CrateId, BTreeMap<String, CrateId>>,
    /// Each `#[macro_use] extern crate` gives a pair of the importer and the imported crate.
    pub macro_imports: BTreeSet<(CrateId, CrateId)>,
    /// Each procedural macro crate that is named has the names of its macros here.
    pub proc_macros: BTreeMap<CrateId, Vec<String>>,
}

pub struct RustFile {
    pub source: SourceFile,
    pub root: CrateId,
    pub removable: Removable,
    /// The inner attributes are the `#![...]` and `//!` at the top of the file.
    pub inner_attributes: Vec<Range<usize>>,
    pub token_ends: Vec<usize>,
}

/// A scope is a module, or the body of an item that has imports of its own.
#[derive(Default)]
pub struct Scope {
    pub root: CrateId,
    pub parent: Option<ScopeId>,
    pub is_body: bool,
    pub declaration: Option<ItemId>,
    /// A module's text ends in this file, at this offset.
    pub end: Option<(FileId, usize)>,
}

pub struct Item {
    pub kind: ItemKind,
    pub name: Option<String>,
    pub is_private: bool,
    /// The item is `pub(crate)` or the like.
    pub is_restricted: bool,
    pub file: FileId,
    pub range: Range<usize>,
    pub module: ScopeId,
    /// The item's paths are looked up in this scope, which is its module or its own body.
    pub scope: ScopeId,
    /// The parent is the `mod`, `include!`, trait or `impl` that holds the item.
    pub parent: Option<ItemId>,
    /// This is the nearest `macro_rules!` in scope, which links to the one before it.
    pub macro_above: Option<ItemId>,
    /// The conditions are the `#[cfg]` attributes on the item and on the modules around it.
    pub conditions: Vec<String>,
    pub code: ItemCode,
    /// These edits fit the item to the edition of the bundle.
    pub upgrades: Vec<(Range<usize>, &'static str)>,
}

pub enum ItemKind {
    Module {
        scope: ScopeId,
        file: Option<ModuleFile>,
    },
    Include(FileId),
    Use,
    ExternCrate {
        original: String,
        /// `extern` starts at this offset.
        keyword: usize,
        macro_use: Option<Range<usize>>,
    },
    Type {
        variants: Vec<String>,
    },
    Alias,
    Trait,
    /// A method is a function with a body in a library's trait or inherent `impl`, which is its `parent`.
    Method,
    Value,
    /// A `#[global_allocator]` acts without being named.
    Allocator,
    /// `header` holds the paths in the trait and the type.
    Impl {
        header: Vec<Path>,
        self_type: Option<String>,
        /// The members of an inherent `impl` are listed, unless a macro writes some.
        members: Option<Vec<String>>,
    },
    Macro {
        is_exported: bool,
        keyword: usize,
        name: Range<usize>,
    },
    /// An expansion is a macro call, or anything else whose items we can only guess from its tokens.
    Expansion,
}

pub struct ModuleFile {
    pub id: FileId,
    pub path_attribute: Option<Range<usize>>,
}

pub struct Import {
    pub leaf: Leaf,
    pub scope: ScopeId,
    /// The owner is the `use` item, or the item in whose body the import stands.
    pub owner: ItemId,
}

impl ItemTree {
    pub fn root_of(&self, item: ItemId) -> CrateId {
        self.scopes[self.items[item].module].root
    }

    pub fn module_of(&self, scope: ScopeId) -> ScopeId {
        self.scopes[scope].parent.filter(|_| self.scopes[scope].is_body).unwrap_or(scope)
    }

    pub fn is_within(&self, scope: ScopeId, outer: ScopeId) -> bool {
        successors(Some(scope), |&scope| self.scopes[scope].parent).any(|scope| scope == outer)
    }

    pub fn refuse(&self, item: ItemId, offset: usize, reason: impl Into<String>) -> Refusal {
        self.files[self.items[item].file].source.refuse(offset, reason)
    }

    pub fn is_exported_macro(&self, item: ItemId) -> bool {
        matches!(self.items[item].kind, ItemKind::Macro { is_exported: true, .. })
    }

    /// Returns the `macro_rules! name` in scope above `item`: one, or several under `#[cfg]`.
    pub fn macros_above(&self, item: ItemId, name: &str) -> Vec<ItemId> {
        let mut found = Vec::new();
        for id in successors(self.items[item].macro_above, |&id| self.items[id].macro_above) {
            if self.items[id].name.as_deref() == Some(name) {
                found.push(id);
                if self.items[id].conditions.is_empty() {
                    break;
                }
            }
        }
        found
    }

    /// Returns the crate that code in `scope` calls `name`.
    pub fn crate_named(&self, scope: ScopeId, name: &str) -> Option<CrateId> {
        self.extern_prelude.get(&self.scopes[scope].root)?.get(name).copied()
    }

    pub fn is_inlined(&self, id: CrateId) -> bool {
        !self.crates[id].is_external
    }

    /// Returns the inlined library that `item` names, if it is an `extern crate`.
    pub fn declared_library(&self, id: ItemId) -> Option<CrateId> {
        let item = &self.items[id];
        let ItemKind::ExternCrate { original, .. } = &item.kind else { return None };
        let named =
            self.crate_named(item.module, if original == "self" { item.name.as_ref()? } else { original });
        named.filter(|&id| self.is_inlined(id))
    }

    /// Returns the macros of the procedural macro crate that code in `scope` calls `name`.
    pub fn proc_macros_of(&self, scope: ScopeId, name: &str) -> Option<&[String]> {
        Some(self.proc_macros.get(&self.crate_named(scope, name)?)?)
    }
}
