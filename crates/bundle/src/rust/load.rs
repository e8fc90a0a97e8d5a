//! This module reads a crate's files into the tree, following `mod` as rustc does.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};

use judge_base::files;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::attributes::{self, Removable};
use super::code::{self, ItemCode};
use super::input::{Crate, CrateId, RustInput, SOLVER};
use super::shape::{self, ItemShape, OptionalMethod};
use super::tokens::{self, RustToken, TokenKind};
use super::tree::{FileId, Import, Item, ItemId, ItemKind, ItemTree, ModuleFile, RustFile, Scope, ScopeId};
use super::{edition, features, proc_macros};
use crate::source::{Refusal, SourceReader, identity};

const MAX_FILE_DEPTH: usize = 64;

/// Reads the solver, and each library whose name stands in a crate that was read.
pub fn load(input: &RustInput, reader: &mut SourceReader) -> Result<ItemTree, Refusal> {
    let crates = input.crates.iter().enumerate();
    let tree = ItemTree {
        crates: input.crates.clone(),
        scopes: crates.clone().map(|(root, _)| Scope { root, ..Scope::default() }).collect(),
        extern_prelude: crates.map(|(id, one)| (id, one.dependencies.clone())).collect(),
        ..ItemTree::default()
    };
    let mut loader = CrateLoader { tree, input, reader, open_files: Vec::new(), macro_above: None };
    let mut pending = VecDeque::from([SOLVER]);
    let mut seen = BTreeSet::new();
    while let Some(id) = pending.pop_front() {
        let first_item = loader.tree.items.len();
        loader.crate_root(id)?;
        let items = &loader.tree.items[first_item..];
        for (name, &library) in &input.crates[id].dependencies {
            if items.iter().any(|item| item.code.words.contains(name)) && seen.insert(library) {
                pending.push_back(library);
            }
        }
    }
    Ok(loader.tree)
}

struct CrateLoader<'a> {
    tree: ItemTree,
    input: &'a RustInput,
    reader: &'a mut SourceReader,
    open_files: Vec<PathBuf>,
    macro_above: Option<ItemId>,
}

/// The context says where the items being read belong.
#[derive(Clone, Default)]
struct Context {
    module: ScopeId,
    parent: Option<ItemId>,
    conditions: Vec<String>,
    /// `mod name;` looks in this folder, and `#[path]` starts from the next.
    module_folder: PathBuf,
    path_folder: PathBuf,
}

impl Context {
    /// Returns the context with the `#[cfg]`s among `attributes` added.
    fn under(&self, attributes: &[syn::Attribute], file: &FileTokens) -> Self {
        let cfgs = attributes.iter().filter(|attribute| attributes::is_condition(attribute));
        let own = cfgs.map(|cfg| file.text[attributes::range(cfg)].replacen("#!", "#", 1));
        Self { conditions: self.conditions.iter().cloned().chain(own).collect(), ..self.clone() }
    }
}

/// The tokens of the file being read leave out tests and documentation.
struct FileTokens<'a> {
    id: FileId,
    text: &'a str,
    tokens: Vec<RustToken<'a>>,
}

impl FileTokens<'_> {
    fn tokens_in(&self, range: &Range<usize>) -> &[RustToken<'_>] {
        let index = |offset| self.tokens.partition_point(|token| token.start < offset);
        &self.tokens[index(range.start)..index(range.end)]
    }
}

impl CrateLoader<'_> {
    fn crate_root(&mut self, id: CrateId) -> Result<(), Refusal> {
        let Crate { root_file, is_external, is_proc_macro, .. } = &self.input.crates[id];
        self.macro_above = None;
        if *is_proc_macro {
            self.tree.proc_macros.insert(id, proc_macros::exported_by(&self.reader.source(root_file)?)?);
        } else if !is_external {
            self.module_file(root_file, None, Context { module: id, ..Context::default() })?;
        }
        Ok(())
    }

    /// `subfolder` is where the file's own modules are, when they are not beside it.
    fn module_file(
        &mut self,
        path: &Path,
        subfolder: Option<&str>,
        context: Context,
    ) -> Result<LoadedFile, Refusal> {
        let path_folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let module_folder = path_folder.join(subfolder.unwrap_or_default());
        let module = context.module;
        let read = self.file(path, &Context { module_folder, path_folder, ..context })?;
        let end = (read.id, self.tree.files[read.id].source.text.len());
        self.tree.scopes[module].end.get_or_insert(end);
        Ok(read)
    }

    fn file(&mut self, path: &Path, context: &Context) -> Result<LoadedFile, Refusal> {
        let mut source = self.reader.source(path)?;
        if source.text.strip_prefix("#!").is_some_and(|rest| rest.trim_start().starts_with('/')) {
            source.text.drain(..source.text.find('\n').unwrap_or(source.text.len()));
        }
        if !source.text.ends_with('\n') {
            source.text.push('\n');
        }
        let root = self.tree.scopes[context.module].root;
        features::substitute(&mut source, &self.tree.crates[root].features)?;
        let text = source.text.clone();
        let (syntax, mut tokens) = tokens::parse::<syn::File>(&source, &text)?;
        let mut removable = Removable::of(&syntax);
        let is_disabled = attributes::is_disabled(&syntax.attrs);
        if is_disabled {
            removable.disabled.push(0..text.len());
        }
        let token_ends = tokens.iter().map(RustToken::end).collect();
        remove(&mut tokens, removable.disabled.iter().chain(&removable.inert));

        let id = self.tree.files.len();
        let inner_attributes = syntax.attrs.iter().map(attributes::range).collect();
        self.tree.files.push(RustFile { source, root, removable, inner_attributes, token_ends });
        if !is_disabled {
            self.open_files.push(identity(path));
            self.items(&syntax.items, &FileTokens { id, text: &text, tokens }, context)?;
            self.open_files.pop();
        }
        Ok(LoadedFile { id, shares_macros: attributes::find(&syntax.attrs, "macro_use").is_some() })
    }

    fn items(&mut self, items: &[syn::Item], file: &FileTokens, context: &Context) -> Result<(), Refusal> {
        let mut compiled = items.iter().filter(|item| !attributes::is_disabled(attributes::of_item(item)));
        compiled.try_for_each(|item| self.item(item, file, context))
    }

    fn item(&mut self, syntax: &syn::Item, file: &FileTokens, context: &Context) -> Result<(), Refusal> {
        let id = self.tree.items.len();
        let range = syntax.span().byte_range();
        let scanned = match syntax {
            syn::Item::Mod(module) => range.start..module.mod_token.span.byte_range().start,
            _ => range.clone(),
        };
        let is_library = self.tree.scopes[context.module].root != SOLVER;
        let methods = if is_library { shape::methods(syntax) } else { Vec::new() };
        let mut tokens = file.tokens_in(&scanned).to_vec();
        remove(&mut tokens, methods.iter().map(|method| &method.range));
        let inside = Context { parent: Some(id), ..context.under(attributes::of_item(syntax), file) };
        let own = Context { parent: context.parent, ..inside.clone() };
        self.add(file.id, range, &tokens, |code| shape::of(syntax, code), own);
        for OptionalMethod { shape, range, attributes } in methods {
            self.tree.items[id].code.declared.extend(shape.name.clone());
            self.add(
                file.id,
                range.clone(),
                file.tokens_in(&range),
                |_| shape,
                inside.under(attributes, file),
            );
        }
        match syntax {
            syn::Item::Mod(module) => self.module(id, module, file, inside)?,
            syn::Item::ExternCrate(item) => self.extern_crate(id, item),
            syn::Item::Macro(item) if item.ident.is_some() => {
                self.macro_above = Some(id);
                let docs = tokens.iter().filter(|token| token.kind == TokenKind::DocComment);
                self.tree.files[file.id].removable.inert.extend(docs.map(RustToken::range));
            }
            syn::Item::Macro(item) if item.mac.path.is_ident("include") => self.include(id, inside)?,
            _ => {}
        }
        Ok(())
    }

    fn add(
        &mut self,
        file: FileId,
        range: Range<usize>,
        tokens: &[RustToken],
        shape: impl FnOnce(&ItemCode) -> ItemShape,
        Context { module, parent, conditions, .. }: Context,
    ) {
        let owner = self.tree.items.len();
        let mut code = code::scan(tokens);
        let ItemShape { kind, name, is_private, is_restricted } = shape(&code);
        let has_own_scope = !code.leaves.is_empty() && !matches!(kind, ItemKind::Use);
        let scope = if has_own_scope { self.new_scope(module, None) } else { module };
        self.tree.imports.extend(code.leaves.drain(..).map(|leaf| Import { leaf, scope, owner }));
        let written_in = self.tree.crates[self.tree.scopes[module].root].edition;
        let upgrades = edition::upgrades(tokens, written_in, self.input.edition);
        let macro_above = self.macro_above;
        self.tree.items.push(Item {
            kind,
            name,
            is_private,
            is_restricted,
            file,
            range,
            module,
            scope,
            parent,
            macro_above,
            conditions,
            code,
            upgrades,
        });
    }

    fn new_scope(&mut self, parent: ScopeId, declaration: Option<ItemId>) -> ScopeId {
        let root = self.tree.scopes[parent].root;
        let is_body = declaration.is_none();
        self.tree.scopes.push(Scope { root, parent: Some(parent), is_body, declaration, end: None });
        self.tree.scopes.len() - 1
    }

    fn extern_crate(&mut self, id: ItemId, syntax: &syn::ItemExternCrate) {
        let root = self.tree.root_of(id);
        let own = (syntax.ident == "self" && root != SOLVER).then_some(root);
        let Some(named) = own.or(self.tree.crate_named(root, &syntax.ident.to_string())) else { return };
        let alias = self.tree.items[id].name.clone().map(|name| (name, named));
        self.tree.extern_prelude.entry(root).or_default().extend(alias);
        self.tree.macro_imports.extend(attributes::find(&syntax.attrs, "macro_use").map(|_| (root, named)));
    }

    fn module(
        &mut self,
        id: ItemId,
        syntax: &syn::ItemMod,
        file: &FileTokens,
        outer: Context,
    ) -> Result<(), Refusal> {
        let name = syntax.ident.unraw().to_string();
        let scope = self.new_scope(outer.module, Some(id));
        let context = Context { module: scope, ..outer };
        let path_attribute = attributes::find(&syntax.attrs, "path");
        let given = path_attribute.and_then(attributes::string).map(|path| context.path_folder.join(path));
        let macro_above = self.macro_above;
        let mut shares_macros = attributes::find(&syntax.attrs, "macro_use").is_some();
        let mut module_file = None;
        if let Some((braces, items)) = &syntax.content {
            let folder = given.unwrap_or_else(|| context.module_folder.join(&name));
            self.tree.scopes[scope].end = Some((file.id, braces.span.join().byte_range().end - 1));
            self.items(
                items,
                file,
                &Context { module_folder: folder.clone(), path_folder: folder, ..context },
            )?;
        } else if let Some((path, subfolder)) = self.find_module(id, syntax, &name, given, &context)? {
            let read = self.module_file(&path, subfolder, context)?;
            shares_macros |= read.shares_macros;
            module_file =
                Some(ModuleFile { id: read.id, path_attribute: path_attribute.map(attributes::range) });
        }
        if !shares_macros {
            self.macro_above = macro_above;
        }
        self.tree.items[id].kind = ItemKind::Module { scope, file: module_file };
        Ok(())
    }

    /// Returns a module's file and its subfolder. Under a `#[cfg]`, the file may well be absent.
    fn find_module<'n>(
        &self,
        id: ItemId,
        syntax: &syn::ItemMod,
        name: &'n str,
        given: Option<PathBuf>,
        context: &Context,
    ) -> Result<Option<(PathBuf, Option<&'n str>)>, Refusal> {
        let at = syntax.ident.span().byte_range().start;
        let refuse = |reason: String| Err(self.tree.refuse(id, at, reason));
        if attributes::has_conditional_path(&syntax.attrs) {
            return refuse("a path under `cfg_attr` cannot be bundled; use `#[cfg]` with `#[path]`".into());
        }
        let beside = (context.module_folder.join(format!("{name}.rs")), Some(name));
        let below = (context.module_folder.join(name).join("mod.rs"), None);
        let candidates = given.map_or(vec![beside, below], |path| vec![(path, None)]);
        let listed =
            |joint| candidates.iter().map(|(path, _)| files::shown(path)).collect::<Vec<_>>().join(joint);
        match candidates.iter().filter(|(path, _)| path.is_file()).collect::<Vec<_>>()[..] {
            [] if !context.conditions.is_empty() => Ok(None),
            [] => refuse(format!("module `{name}` has no file: there is no {}", listed(" and no "))),
            [found] => self.check_cycle(id, at, &found.0).map(|()| Some(found.clone())),
            _ => refuse(format!("module `{name}` has two files: {}", listed(" and "))),
        }
    }

    fn check_cycle(&self, id: ItemId, at: usize, path: &Path) -> Result<(), Refusal> {
        if self.open_files.contains(&identity(path)) {
            Err(self.tree.refuse(id, at, format!("{} includes itself", files::shown(path))))
        } else if self.open_files.len() == MAX_FILE_DEPTH {
            Err(self.tree.refuse(id, at, format!("files nest over {MAX_FILE_DEPTH} deep")))
        } else {
            Ok(())
        }
    }

    /// `include!` in the place of an item brings in items. Any other `include!` is handled by `embed`.
    fn include(&mut self, id: ItemId, context: Context) -> Result<(), Refusal> {
        let item = &self.tree.items[id];
        let Some(name) = item.code.embeds.first().and_then(|embed| embed.argument.as_ref()) else {
            return Ok(());
        };
        let path = self.tree.files[item.file].source.folder().join(name);
        if path.is_file() {
            self.check_cycle(id, item.range.start, &path)?;
            let folder = path.parent().unwrap_or(Path::new("")).to_owned();
            let read =
                self.file(&path, &Context { module_folder: folder.clone(), path_folder: folder, ..context })?;
            self.tree.items[id].kind = ItemKind::Include(read.id);
            self.tree.items[id].code = ItemCode::default();
        }
        Ok(())
    }
}

struct LoadedFile {
    id: FileId,
    /// The file says `#![macro_use]`.
    shares_macros: bool,
}

fn remove<'a>(tokens: &mut Vec<RustToken>, ranges: impl Iterator<Item = &'a Range<usize>>) {
    let mut is_wanted = vec![true; tokens.len()];
    let index = |offset| tokens.partition_point(|token| token.start < offset);
    ranges.for_each(|range| is_wanted[index(range.start)..index(range.end)].fill(false));
    let mut is_wanted = is_wanted.into_iter();
    tokens.retain(|_| is_wanted.next() == Some(true));
}
