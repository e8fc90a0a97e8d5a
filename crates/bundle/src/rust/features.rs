//! This module writes the package's cargo features into its conditions, since a site turns none of them on.

use std::collections::BTreeSet;

use super::splice::Edits;
use super::tokens::{self, RustToken, closing};
use crate::source::{Refusal, SourceFile};

/// Replaces `feature = "name"` with `all()`, which always holds, for each of `enabled`. Lines keep their numbers.
pub fn substitute(source: &mut SourceFile, enabled: &BTreeSet<String>) -> Result<(), Refusal> {
    if enabled.is_empty() {
        return Ok(());
    }
    // The parser reports what does not lex.
    let Ok(stream) = source.text.parse() else { return Ok(()) };
    let tokens = tokens::flatten(stream, &source.text);
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let is_enabled = |token: &RustToken| {
        syn::parse_str::<syn::LitStr>(token.text).is_ok_and(|name| enabled.contains(&name.value()))
    };
    let mut edits = Edits::default();
    let mut condition_end = 0;
    for (at, token) in tokens.iter().enumerate() {
        let open = at + 1 + usize::from(text(at + 1) == "!");
        if matches!(token.text, "cfg" | "cfg_attr" | "cfg_select") && matches!(text(open), "(" | "[" | "{") {
            condition_end = condition_end.max(closing(&tokens, open));
        }
        let Some(value) = tokens.get(at + 2).filter(|_| token.text == "feature" && text(at + 1) == "=")
        else {
            continue;
        };
        let is_condition = at < condition_end;
        if is_condition && is_enabled(value) {
            let range = token.start..value.end();
            let lines = "\n".repeat(source.text[range.clone()].matches('\n').count());
            edits.replace(range, format!("all(){lines}"));
        } else if (is_condition && value.text == "$") || (is_enabled(value) && text(at + 3) != ";") {
            let reason =
                "a feature that goes through a macro cannot be bundled; write `cfg(feature = \"...\")` out";
            return Err(source.refuse(token.start, reason));
        }
    }
    source.text = edits.apply(&source.text);
    Ok(())
}
