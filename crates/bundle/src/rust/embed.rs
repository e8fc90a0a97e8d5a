//! This module puts the contents of a file in the place of the macro that would read it.

use super::code::Embed;
use super::input::Crate;
use super::{features, tokens};
use crate::source::{Refusal, SourceFile, SourceReader};

pub fn contents(
    embed: &Embed,
    source: &SourceFile,
    owner: &Crate,
    reader: &mut SourceReader,
) -> Result<String, Refusal> {
    let refuse = |reason: String| source.refuse(embed.range.start, reason);
    let name = &embed.name;
    if name == "env" {
        return Err(refuse("`env!` reads a variable of this machine, which a site will not have".into()));
    }
    let Some(file) = &embed.argument else {
        return Err(refuse(format!("`{name}!` can be bundled only with a plain string as its path")));
    };
    let path = source.folder().join(file);
    let contents = match name.as_str() {
        "include_str" => reader.text(&path).map(|text| string(&text)),
        "include_bytes" => reader.bytes(&path).map(|bytes| format!("b\"{}\"", bytes.escape_ascii())),
        _ => reader.source(&path).and_then(|source| expression(source, owner)),
    };
    contents.map_err(|cause| refuse(format!("`{name}!` fails: {cause}")))
}

/// The paths of an included expression are not followed, so one that would need rewriting is refused.
fn expression(mut source: SourceFile, owner: &Crate) -> Result<String, Refusal> {
    features::substitute(&mut source, &owner.features)?;
    let (_, tokens) = tokens::parse::<syn::Expr>(&source, &source.text)?;
    match tokens.iter().find(|token| token.text == "crate" || owner.dependencies.contains_key(token.text)) {
        Some(token) => {
            Err(source.refuse(token.start, format!("an included expression cannot use `{}`", token.text)))
        }
        None => Ok(format!("({}\n)", source.text.trim_end())),
    }
}

/// Returns a raw string where the text is safe to paste into a browser's form, and an escaped one otherwise.
fn string(text: &str) -> String {
    let is_plain = text.chars().all(|c| c == '\n' || c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric());
    let mut delimiters = (0..8).map(|count| "#".repeat(count));
    match delimiters.find(|hashes| is_plain && !text.contains(&format!("\"{hashes}"))) {
        Some(hashes) => format!("r{hashes}\"{text}\"{hashes}"),
        None => format!("{text:?}"),
    }
}
