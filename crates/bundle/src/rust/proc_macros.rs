//! This module lists what a procedural macro crate exports, so that a glob import of it is kept only if it is used.

use super::tokens::{self, RustToken};
use crate::source::{Refusal, SourceFile};

/// `source` is the root of the crate, where all its macros have to be declared.
pub fn exported_by(source: &SourceFile) -> Result<Vec<String>, Refusal> {
    let (_, tokens) = tokens::parse::<syn::File>(source, &source.text)?;
    let name = |(at, pair): (usize, &[RustToken])| match (pair[0].text, pair[1].text) {
        ("[", "proc_macro_derive") => tokens.get(at + 3),
        ("[", "proc_macro" | "proc_macro_attribute") => {
            tokens[at..].iter().skip_while(|token| token.text != "fn").nth(1)
        }
        _ => None,
    };
    Ok(tokens.windows(2).enumerate().filter_map(name).map(RustToken::name).collect())
}
