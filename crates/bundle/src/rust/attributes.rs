//! This module reads what attributes say about code: that it is a test, documentation, or a setting of its crate.

use std::ops::Range;

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{AttrStyle, Attribute, Expr, ImplItem, Item, Lit, Meta, Stmt, Token, TraitItem};

/// A submission does not need these parts of a file.
#[derive(Default)]
pub struct Removable {
    /// Tests are disabled, as is other code under a `#[cfg]` that never holds on a site.
    pub disabled: Vec<Range<usize>>,
    /// Documentation is inert, as are other attributes that have no effect on a site.
    pub inert: Vec<Range<usize>>,
    /// Settings are inner attributes that only suit a whole crate, or that would make errors of unused code.
    pub settings: Vec<Range<usize>>,
}

impl Removable {
    pub fn of(file: &syn::File) -> Self {
        let mut removable = Self::default();
        removable.visit_file(file);
        removable
    }

    fn note_disabled(&mut self, attributes: &[Attribute], node: &impl Spanned) -> bool {
        let found = is_disabled(attributes);
        if found {
            self.disabled.push(node.span().byte_range());
        }
        found
    }
}

impl Visit<'_> for Removable {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        let is = |name| attribute.path().is_ident(name);
        let suits_a_module = ["allow", "cfg", "macro_use", "no_implicit_prelude", "path"].into_iter().any(is);
        let condition = || arguments(&attribute.meta).first().and_then(holds);
        let is_decided =
            (is("cfg") && condition() == Some(true)) || (is("cfg_attr") && condition() == Some(false));
        if is("doc") || is("must_use") || is_decided {
            self.inert.push(range(attribute));
        } else if matches!(attribute.style, AttrStyle::Inner(_)) && !suits_a_module {
            self.settings.push(range(attribute));
        }
    }

    fn visit_item(&mut self, item: &Item) {
        if !self.note_disabled(of_item(item), item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        let attributes = match item {
            ImplItem::Const(item) => &item.attrs[..],
            ImplItem::Fn(item) => &item.attrs,
            _ => &[],
        };
        if !self.note_disabled(attributes, item) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        let attributes = if let TraitItem::Fn(item) = item { &item.attrs[..] } else { &[] };
        if !self.note_disabled(attributes, item) {
            visit::visit_trait_item(self, item);
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let attributes = match statement {
            Stmt::Local(local) => &local.attrs[..],
            Stmt::Macro(call) => &call.attrs,
            Stmt::Expr(Expr::Block(block), _) => &block.attrs,
            _ => &[],
        };
        if !self.note_disabled(attributes, statement) {
            visit::visit_stmt(self, statement);
        }
    }
}

pub fn range(attribute: &Attribute) -> Range<usize> {
    attribute.pound_token.span.byte_range().start..attribute.bracket_token.span.join().byte_range().end
}

pub fn of_item(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::ExternCrate(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::ForeignMod(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Union(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

pub fn find<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| attribute.path().is_ident(name))
}

/// Returns the string in `#[name = "string"]`.
pub fn string(attribute: &Attribute) -> Option<String> {
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(string), .. }) => Some(string.value()),
        _ => None,
    }
}

/// Says whether one of `attributes` is a `#[cfg_attr(..., path = "...")]`.
pub fn has_conditional_path(attributes: &[Attribute]) -> bool {
    let conditional = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg_attr"));
    let lists = conditional.map(|attribute| arguments(&attribute.meta));
    lists
        .filter(|list| list.first().and_then(holds) != Some(false))
        .flatten()
        .any(|meta| meta.path().is_ident("path"))
}

/// Says whether the code is never compiled on a site, as tests and documentation are not.
pub fn is_disabled(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let never = || arguments(&attribute.meta).first().and_then(holds) == Some(false);
        attribute.path().is_ident("test") || (attribute.path().is_ident("cfg") && never())
    })
}

/// Says whether `attribute` is a `#[cfg]` that may not hold on a site.
pub fn is_condition(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg") && arguments(&attribute.meta).first().and_then(holds) != Some(true)
}

/// Decides a `cfg` condition for a site, or returns `None` where only the site knows.
fn holds(condition: &Meta) -> Option<bool> {
    let parts: Vec<_> = arguments(condition).iter().map(holds).collect();
    let is_understood =
        !parts.is_empty() || condition.require_list().is_ok_and(|list| list.tokens.is_empty());
    let decided_by = |decisive: bool| match parts.contains(&Some(decisive)) {
        true => Some(decisive),
        false => (is_understood && !parts.contains(&None)).then_some(!decisive),
    };
    match condition.path().get_ident()?.to_string().as_str() {
        // The features that are on have been replaced by now.
        "test" | "doc" | "doctest" | "docsrs" | "feature" | "miri" => Some(false),
        "not" => parts.first()?.map(|value| !value),
        "all" => decided_by(false),
        "any" => decided_by(true),
        _ => None,
    }
}

fn arguments(meta: &Meta) -> Vec<Meta> {
    let Meta::List(list) = meta else { return Vec::new() };
    list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).into_iter().flatten().collect()
}
