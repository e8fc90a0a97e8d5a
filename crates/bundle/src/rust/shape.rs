//! This module tells what kind of item a piece of syntax is, and what it is called.

use std::ops::Range;

use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Ident, ImplItem, Item, ItemImpl, TraitItem, Type, Visibility};

use super::attributes;
use super::code::ItemCode;
use super::tree::ItemKind;

pub struct ItemShape {
    pub kind: ItemKind,
    pub name: Option<String>,
    pub is_private: bool,
    pub is_restricted: bool,
}

pub fn of(item: &Item, code: &ItemCode) -> ItemShape {
    let named = |kind, name: &Ident, visibility: &Visibility| ItemShape {
        kind,
        name: Some(name.unraw().to_string()),
        is_private: matches!(visibility, Visibility::Inherited),
        is_restricted: matches!(visibility, Visibility::Restricted(_)),
    };
    let nameless = |kind| ItemShape { kind, name: None, is_private: false, is_restricted: false };
    let has = |attribute| attributes::find(attributes::of_item(item), attribute).is_some();
    match item {
        Item::Const(item) if item.ident != "_" => named(ItemKind::Value, &item.ident, &item.vis),
        Item::Fn(item) => named(ItemKind::Value, &item.sig.ident, &item.vis),
        Item::Static(item) if has("global_allocator") => named(ItemKind::Allocator, &item.ident, &item.vis),
        Item::Static(item) => named(ItemKind::Value, &item.ident, &item.vis),
        Item::Struct(item) => named(ItemKind::Type { variants: Vec::new() }, &item.ident, &item.vis),
        Item::Union(item) => named(ItemKind::Type { variants: Vec::new() }, &item.ident, &item.vis),
        Item::Enum(item) => {
            let variants = item.variants.iter().map(|variant| variant.ident.unraw().to_string()).collect();
            named(ItemKind::Type { variants }, &item.ident, &item.vis)
        }
        Item::Type(item) => named(ItemKind::Alias, &item.ident, &item.vis),
        Item::Trait(item) => named(ItemKind::Trait, &item.ident, &item.vis),
        // The loader gives it its kind once it has read what is inside.
        Item::Mod(item) => named(ItemKind::Expansion, &item.ident, &item.vis),
        Item::ExternCrate(item) => {
            let name = item.rename.as_ref().map_or(&item.ident, |(_, name)| name);
            let kind = ItemKind::ExternCrate {
                original: item.ident.to_string(),
                keyword: item.extern_token.span.byte_range().start,
                macro_use: attributes::find(&item.attrs, "macro_use").map(attributes::range),
            };
            named(kind, name, &item.vis)
        }
        Item::Use(item) => ItemShape {
            is_private: matches!(item.vis, Visibility::Inherited),
            is_restricted: matches!(item.vis, Visibility::Restricted(_)),
            ..nameless(ItemKind::Use)
        },
        Item::Impl(item) => nameless(of_impl(item, code)),
        Item::Macro(syn::ItemMacro { ident: Some(name), mac, .. }) => {
            let is_exported = has("macro_export");
            let keyword = mac.path.span().byte_range().start;
            let kind = ItemKind::Macro { is_exported, keyword, name: name.span().byte_range() };
            ItemShape { name: Some(name.unraw().to_string()), ..nameless(kind) }
        }
        _ => nameless(ItemKind::Expansion),
    }
}

pub struct OptionalMethod<'a> {
    pub shape: ItemShape,
    pub range: Range<usize>,
    pub attributes: &'a [Attribute],
}

/// Returns the functions that `item` still compiles without: those of an inherent `impl`, and a trait's provided ones.
pub fn methods(item: &Item) -> Vec<OptionalMethod<'_>> {
    let method = |name: &Ident, is_restricted, span: proc_macro2::Span, attributes| {
        let name = Some(name.unraw().to_string());
        let shape = ItemShape { kind: ItemKind::Method, name, is_private: false, is_restricted };
        (!attributes::is_disabled(attributes)).then(|| OptionalMethod {
            shape,
            range: span.byte_range(),
            attributes,
        })
    };
    match item {
        Item::Impl(item) if item.trait_.is_none() => Vec::from_iter(item.items.iter().filter_map(|member| {
            let ImplItem::Fn(one) = member else { return None };
            method(&one.sig.ident, matches!(one.vis, Visibility::Restricted(_)), one.span(), &one.attrs)
        })),
        Item::Trait(item) => Vec::from_iter(item.items.iter().filter_map(|member| match member {
            TraitItem::Fn(one) if one.default.is_some() => {
                method(&one.sig.ident, false, one.span(), &one.attrs)
            }
            _ => None,
        })),
        _ => Vec::new(),
    }
}

fn of_impl(item: &ItemImpl, code: &ItemCode) -> ItemKind {
    let self_range = item.self_ty.span().byte_range();
    let start = item.trait_.as_ref().map_or(self_range.start, |(path, _)| path.span().byte_range().start);
    let is_parameter = |name: &str| item.generics.type_params().any(|parameter| parameter.ident == name);
    let header = code.paths.iter().filter(|path| (start..self_range.end).contains(&path.head.start));
    let self_type = match &*item.self_ty {
        Type::Path(path) => path.path.segments.last().map(|segment| segment.ident.to_string()),
        _ => None,
    };
    ItemKind::Impl {
        header: header.filter(|path| !is_parameter(path.first())).cloned().collect(),
        self_type,
        members: item.items.iter().map(member).collect::<Option<_>>().filter(|_| item.trait_.is_none()),
    }
}

fn member(item: &ImplItem) -> Option<String> {
    match item {
        ImplItem::Const(item) => Some(item.ident.unraw().to_string()),
        ImplItem::Fn(item) => Some(item.sig.ident.unraw().to_string()),
        _ => None,
    }
}
