//! A package's YAML files, in which the three formats spell most things in more than one way.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
pub use serde_json::Value;

use crate::files;

/// A missing or empty file is null, which has no keys.
pub fn read(path: &Path, rewrite: impl Fn(String) -> String) -> Result<Value> {
    if !path.is_file() {
        return Ok(Value::Null);
    }
    let value: Option<Value> = serde_saphyr::from_str(&rewrite(files::read_text(path)?))
        .map_err(|error| anyhow!("{}: {error}", files::shown(path)))?;
    ensure!(value.as_ref().is_none_or(Value::is_object), "{} has to be a map of keys", files::shown(path));
    Ok(value.unwrap_or_default())
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// A list, or one string with spaces between its words.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(text).collect(),
        scalar => text(scalar).split_whitespace().map(String::from).collect(),
    }
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
