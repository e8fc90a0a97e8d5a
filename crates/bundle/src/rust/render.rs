//! This module writes what was reached: the solver's text, then each library's, each with a few edits.

use std::collections::BTreeSet;
use std::mem::take;

use super::compact::compact;
use super::input::{CrateId, RustInput, SOLVER};
use super::names::Namespace;
use super::paths::Paths;
use super::reach::Reached;
use super::splice::{self, Edits, INDENT};
use super::tree::{FileId, ItemId, ItemKind, ItemTree, ScopeId};
use super::{embed, extern_crates, imports};
use crate::source::{Refusal, SourceReader};

/// Each trait that joined the prelude in 2021 has its module, its name and its method here.
const PRELUDE_2021: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Extent<'a> {
    /// The whole solver is written.
    Program,
    /// Part of the solver is written, to be pasted among someone else's code.
    Excerpt,
    /// Part of the solver is written as the body of a module of this name.
    Module(&'a str),
}

pub fn render(
    reach: &Reached,
    input: &RustInput,
    extent: Extent,
    reader: &mut SourceReader,
) -> Result<String, Refusal> {
    let tree = reach.names.tree;
    let wrapper = if let Extent::Module(name) = extent { Some(name) } else { None };
    let mut renderer = Renderer {
        tree,
        reach,
        paths: Paths::new(reach.names, input.edition, wrapper),
        edition: input.edition,
        narrowed: reach.crates.iter().copied().filter(|&id| exposes_crate_items(reach, id)).collect(),
        extent,
        reader,
        edits: vec![Edits::default(); tree.files.len()],
    };
    renderer.trim_files();
    imports::edit(reach, &renderer.paths, extent == Extent::Excerpt, &mut renderer.edits);
    renderer.complete_modules();
    // A module's items come after it, so this order finishes each file before it is spliced in.
    (0..tree.items.len()).rev().try_for_each(|id| renderer.edit_item(id))?;
    Ok(renderer.join(input.size_limit))
}

/// Says whether something `pub(crate)` in `library` could shadow a name in another crate, once they are one: as a
/// method, or through a glob import.
fn exposes_crate_items(reach: &Reached, library: CrateId) -> bool {
    let tree = reach.names.tree;
    let is_internal = |id: ItemId| tree.root_of(id) == library && tree.items[id].is_restricted;
    let imports = || reach.imports.iter().map(|&id| &tree.imports[id]);
    let has_glob =
        imports().any(|import| tree.root_of(import.owner) != library && import.leaf.name.is_none());
    let is_exposed =
        |id: ItemId| is_internal(id) && (has_glob || matches!(tree.items[id].kind, ItemKind::Method));
    let declared = reach.items.iter().filter(|&&id| is_exposed(id)).map(|&id| &tree.items[id].name);
    let imported = imports().filter(|import| is_exposed(import.owner)).map(|import| &import.leaf.name);
    let others_mention = |name: &str| {
        (0..tree.scopes.len()).any(|id| tree.scopes[id].root != library && reach.words[id].contains(name))
    };
    library != SOLVER && declared.chain(imported).any(|name| name.as_deref().is_none_or(others_mention))
}

struct Renderer<'a> {
    tree: &'a ItemTree,
    reach: &'a Reached<'a>,
    paths: Paths<'a>,
    edition: u16,
    /// In these libraries, `pub(crate)` has to name the library's module.
    narrowed: BTreeSet<CrateId>,
    extent: Extent<'a>,
    reader: &'a mut SourceReader,
    edits: Vec<Edits>,
}

impl Renderer<'_> {
    fn trim_files(&mut self) {
        for (id, (file, edits)) in self.tree.files.iter().zip(&mut self.edits).enumerate() {
            if file.root != SOLVER || self.extent != Extent::Program {
                file.removable.disabled.iter().for_each(|item| edits.remove_item(file, item));
                file.removable.settings.iter().for_each(|setting| edits.remove(file, setting));
            }
            if file.root != SOLVER {
                file.removable.inert.iter().for_each(|attribute| edits.remove(file, attribute));
            } else if id == 0 && self.extent != Extent::Program {
                file.inner_attributes.iter().for_each(|attribute| edits.remove(file, attribute));
            }
        }
    }

    /// Adds the imports that modules used to get from their crate or their edition.
    fn complete_modules(&mut self) {
        for (id, scope) in self.tree.scopes.iter().enumerate() {
            let Some((file, end)) = scope.end else { continue };
            let lines: Vec<_> = self.prelude(id).into_iter().chain(self.macro_exports(id)).collect();
            let text = &self.tree.files[file].source.text;
            let is_inline = end < text.len();
            let margin = if is_inline { splice::margin(text, end) } else { "" };
            let indent = if is_inline { INDENT } else { "" };
            let added: String = lines.iter().map(|line| format!("{margin}{indent}{line}\n")).collect();
            if !added.is_empty() {
                self.edits[file].insert(end, format!("\n{added}{margin}"));
            }
        }
    }

    fn prelude(&self, module: ScopeId) -> Vec<String> {
        let words = &self.reach.words[module];
        let is_bound =
            |name| self.reach.names.get((module, name, Namespace::Type)).any(|found| found.is_explicit());
        let missing = PRELUDE_2021.iter().filter(|(_, name, method)| {
            self.edition < 2021 && (words.contains(name) || words.contains(method)) && !is_bound(name)
        });
        missing.map(|(module, name, _)| format!("use std::{module}::{name};")).collect()
    }

    fn macro_exports(&self, root: ScopeId) -> Vec<String> {
        let macros = self
            .reach
            .items
            .iter()
            .filter(|&&id| self.tree.is_exported_macro(id) && self.tree.root_of(id) == root);
        let export = |&id: &ItemId| {
            let item = &self.tree.items[id];
            let conditions: String =
                item.conditions.iter().map(|condition| format!("{condition} ")).collect();
            let ItemKind::Macro { name, .. } = &item.kind else { return None };
            let name = &self.tree.files[item.file].source.text[name.clone()];
            Some(format!("{conditions}pub use crate::{} as {name};", self.paths.macro_alias(id)?))
        };
        macros.filter_map(export).collect()
    }

    fn edit_item(&mut self, id: ItemId) -> Result<(), Refusal> {
        let item = &self.tree.items[id];
        let file = &self.tree.files[item.file];
        if !self.reach.has(id) {
            self.edits[item.file].remove_item(file, &item.range);
            return Ok(());
        }
        self.edit_code(id)?;
        let margin = splice::margin(&file.source.text, item.range.start);
        match &item.kind {
            ItemKind::Module { file: Some(inner), .. } => {
                let body = splice::block(&self.finish(inner.id), margin);
                self.edits[item.file].replace(item.range.end - 1..item.range.end, format!(" {body}"));
                inner
                    .path_attribute
                    .iter()
                    .for_each(|attribute| self.edits[item.file].remove(file, attribute));
            }
            ItemKind::ExternCrate { .. } => {
                extern_crates::edit(self.tree, &self.paths, id, &mut self.edits[item.file])
            }
            ItemKind::Include(inner) => {
                let items = self.included(id, *inner, margin);
                self.edits[item.file].replace(item.range.clone(), items);
            }
            ItemKind::Macro { is_exported, keyword, name } => {
                if let Some(alias) = self.paths.macro_alias(id) {
                    self.edits[item.file].replace(name.clone(), alias);
                    self.edits[item.file]
                        .insert(*keyword, if *is_exported { "" } else { "#[macro_export] " });
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A `#[cfg]` on an `include!` has to go on each of its items.
    fn included(&mut self, id: ItemId, file: FileId, margin: &str) -> String {
        let tree = self.tree;
        let include = &self.tree.items[id];
        let inherited =
            tree.scopes[include.module].declaration.map_or(0, |module| tree.items[module].conditions.len());
        let conditions: String =
            include.conditions[inherited..].iter().map(|cfg| format!("{cfg} ")).collect();
        for item in self.reach.items.iter().map(|&id| &tree.items[id]).filter(|item| item.parent == Some(id))
        {
            if !matches!(item.kind, ItemKind::Include(_) | ItemKind::ExternCrate { .. }) {
                self.edits[file].insert(item.range.start, &conditions);
            }
        }
        splice::reindent(&self.finish(file), margin).trim_start().to_owned()
    }

    fn edit_code(&mut self, id: ItemId) -> Result<(), Refusal> {
        let item = &self.tree.items[id];
        let source = &self.tree.files[item.file].source;
        let root = self.tree.root_of(id);
        let edits = &mut self.edits[item.file];
        if let Some(at) = item.code.file_module {
            return Err(
                source.refuse(at, "a module's file cannot be bundled from inside a function or a macro")
            );
        }
        for path in &item.code.paths {
            if let Some(head) = self.paths.head(id, path) {
                edits.replace(path.head.clone(), head);
            }
        }
        for embed in &item.code.embeds {
            if self.reach.names.macros_in_scope(id, &embed.name).is_empty() {
                edits.replace(
                    embed.range.clone(),
                    embed::contents(embed, source, &self.tree.crates[root], self.reader)?,
                );
            }
        }
        if self.narrowed.contains(&root) && !self.tree.is_exported_macro(id) {
            let inside = format!("in {}", self.paths.root(root));
            item.code.crate_visibilities.iter().for_each(|range| edits.replace(range.clone(), &inside));
        }
        item.upgrades.iter().for_each(|(range, text)| edits.replace(range.clone(), *text));
        // `stringify!` would show an edit in its text.
        item.code
            .calls
            .iter()
            .filter(|call| call.name == "stringify")
            .for_each(|call| edits.undo(&call.arguments));
        Ok(())
    }

    fn finish(&mut self, file: FileId) -> String {
        take(&mut self.edits[file]).apply(&self.tree.files[file].source.text)
    }

    fn join(&mut self, size_limit: Option<u64>) -> String {
        let mut text = self.finish(0);
        if self.extent != Extent::Program {
            text = splice::reindent(&text, "");
        }
        for declaration in extern_crates::at_root(self.reach, self.edition) {
            text += &format!("\n{declaration}\n");
        }
        let mut libraries = String::new();
        for &id in self.reach.crates.iter().filter(|&&id| id != SOLVER) {
            let body = self.tree.scopes[id].end.map(|(file, _)| self.finish(file)).unwrap_or_default();
            let name = &self.paths.modules[id];
            let body = splice::block(&body, "");
            // 2024 made that lint an error.
            let is_upgraded = self.tree.crates[id].edition < 2024 && self.edition >= 2024;
            let lints = if is_upgraded && body.contains("static mut") { ", static_mut_refs" } else { "" };
            libraries += &format!("\n#[allow(unused{lints})]\npub mod {name} {body}\n");
        }
        if !libraries.is_empty()
            && size_limit.is_some_and(|limit| (text.len() + libraries.len()) as u64 > limit)
        {
            libraries = format!("\n{}\n", compact(&libraries));
        }
        text + &libraries
    }
}
