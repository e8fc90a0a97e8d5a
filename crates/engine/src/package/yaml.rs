//! A package's YAML files, in which the three formats spell most things in more than one way.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use granit_parser::{Event, Parser, StrInput};
use serde_json::Map;
pub use serde_json::Value;

use judge_base::files;

const DEEPEST: usize = 64;
/// Anchors and aliases may copy this many bytes, since a few lines of them can stand for gigabytes.
const MOST_COPIED: usize = 32 << 20;

/// Reads a YAML map. A missing or empty file is null, which has no keys. Scalars are strings: `[n, 010]` are two
/// arguments, not `false` and a number.
pub fn read(path: &Path, rewrite: impl Fn(String) -> String) -> Result<Value> {
    if !path.is_file() {
        return Ok(Value::Null);
    }
    let value = parse(&rewrite(files::read_text(path)?)).with_context(|| files::shown(path))?;
    ensure!(value.is_null() || value.is_object(), "{} has to be a map of keys", files::shown(path));
    Ok(value)
}

fn parse(text: &str) -> Result<Value> {
    let mut loader =
        YamlLoader { events: Parser::new_from_str(text), line: 1, anchors: HashMap::new(), copied: 0 };
    loader.document().with_context(|| format!("line {}", loader.line))
}

struct YamlLoader<'a> {
    events: Parser<'a, StrInput<'a>>,
    line: usize,
    anchors: HashMap<usize, Value>,
    copied: usize,
}

impl<'a> YamlLoader<'a> {
    fn next(&mut self) -> Result<Event<'a>> {
        let next = self.events.next().context("the file ends early")?;
        self.line = next.as_ref().map_or_else(|error| error.marker().line(), |(_, span)| span.start.line());
        next.map(|(event, _)| event).map_err(|error| anyhow!(error.info()))
    }

    fn document(&mut self) -> Result<Value> {
        let mut document = Value::Null;
        loop {
            match self.next()? {
                Event::StreamEnd { .. } => return Ok(document),
                start if start.is_node() => {
                    let value = self.value(start)?;
                    ensure!(document.is_null() || value.is_null(), "a second document starts");
                    document = if value.is_null() { document } else { value };
                }
                _ => {}
            }
        }
    }

    /// Reads a key's value. Without quotes it may spell null, or a number with `_` between its digits.
    fn value(&mut self, mut start: Event<'a>) -> Result<Value> {
        if let Event::Scalar { value, style, tag: None, anchor_id, .. } = &mut start
            && style.is_plain()
        {
            if ["~", "null", "Null", "NULL"].contains(&value.as_ref()) {
                self.anchors.insert(*anchor_id, Value::Null);
                return Ok(Value::Null);
            }
            let digits = value.replace('_', "");
            if !value.starts_with('_') && !value.ends_with('_') && digits.parse().is_ok_and(f64::is_finite) {
                *value = digits.into();
            }
        }
        self.node(start)
    }

    fn node(&mut self, start: Event<'a>) -> Result<Value> {
        let anchor = start.anchor_id();
        let node = match start {
            Event::Scalar { value, .. } => Value::String(value.into()),
            Event::SequenceStart { .. } => self.list()?,
            Event::MappingStart { .. } => self.map()?,
            Event::Alias { anchor_id, .. } => {
                let node = self.anchors.get(&anchor_id).context("an alias stands inside its own anchor")?;
                count_copy(node, 0, &mut self.copied)?;
                node.clone()
            }
            _ => bail!("a value is missing"),
        };
        if let Some(anchor) = anchor {
            count_copy(&node, 0, &mut self.copied)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn list(&mut self) -> Result<Value> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd { .. } => return Ok(items.into()),
                start => items.push(self.node(start)?),
            }
        }
    }

    /// Reads a map. Its own keys win over those that `<<` merges in, and an earlier merge wins over a later one.
    fn map(&mut self) -> Result<Value> {
        let mut map = Map::new();
        let mut merged = Vec::new();
        loop {
            let start = match self.next()? {
                Event::MappingEnd { .. } => break,
                start => start,
            };
            let is_merge = start.scalar().is_some_and(|(key, style)| key == "<<" && style.is_plain());
            let Value::String(key) = self.node(start)? else { bail!("a key has to be text") };
            ensure!(!map.contains_key(&key), "the key `{key}` is there twice");
            match self.next().and_then(|start| self.value(start))? {
                Value::Array(maps) if is_merge => merged.extend(maps),
                value if is_merge => merged.push(value),
                value => drop(map.insert(key, value)),
            }
        }
        for other in merged.into_iter().filter(|other| !other.is_null()) {
            let Value::Object(other) = other else { bail!("`<<` takes a map, or a list of maps") };
            for (key, value) in other {
                map.entry(key).or_insert(value);
            }
        }
        Ok(map.into())
    }
}

fn count_copy(node: &Value, depth: usize, copied: &mut usize) -> Result<()> {
    let text_length =
        node.as_str().map_or(0, str::len) + entries(node).map(|(key, _)| key.len()).sum::<usize>();
    *copied += size_of::<Value>() + text_length;
    ensure!(*copied <= MOST_COPIED && depth <= DEEPEST, "its anchors and aliases stand for too much");
    let mut children = node.as_array().into_iter().flatten().chain(entries(node).map(|(_, value)| value));
    children.try_for_each(|child| count_copy(child, depth + 1, copied))
}

/// Returns whether `value` is false, in any of YAML 1.1's spellings.
pub fn is_false(value: &Value) -> bool {
    value.as_str().is_some_and(|text| ["false", "no", "n", "off"].contains(&text.to_lowercase().as_str()))
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Returns the items of a list, or the words of a string.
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scalars_stay_as_they_are_written() {
        let words = ["n", "5", "yes", "010", "1.50", "1e9", "0x1F", "1_0", "null", "~", ".inf"];
        assert_eq!(parse(&format!("args: [{}]", words.join(", "))).unwrap(), json!({"args": words}));
        assert_eq!(
            parse("a:\nb: null\nc: 'null'\nd: 1_000\ne: '1_000'\nf: 1.0\nn: y\n01: a_b").unwrap(),
            json!({"a": null, "b": null, "c": "null", "d": "1000", "e": "1_000", "f": "1.0", "n": "y", "01": "a_b"})
        );
        for empty in ["", "# nothing", "---\n"] {
            assert_eq!(parse(empty).unwrap(), Value::Null);
        }
    }

    #[test]
    fn anchors_and_merges_are_followed() {
        let text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 0, <<: [*a, *b]}\nd: {<<: *b, z: &n 3, w: *n}\ne: {'<<': *n}";
        let value = parse(text).unwrap();
        assert_eq!(value["c"], json!({"x": "0", "y": "1", "z": "2"}));
        assert_eq!(value["d"], json!({"y": "2", "z": "3", "w": "3"}));
        assert_eq!(value["e"], json!({"<<": "3"}));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let chain = |items: &str| {
            let link = |n: usize| format!("k{n}: &k{n} [{}]\n", items.replace('*', &format!("*k{}", n - 1)));
            format!("k0: &k0 x\n{}", (1..100).map(link).collect::<String>())
        };
        for (text, complaint) in [
            ("a: 1\na: 2", "line 2: the key `a` is there twice"),
            ("a: 1\n---\nb: 2", "a second document"),
            ("a: 1\nb: *c", "line 2: "),
            ("a: &a [*a]", "inside its own anchor"),
            ("<<: 1", "takes a map"),
            ("[a]: 1", "a key has to be text"),
            (&"[".repeat(100_000), "line 1: "),
            (&chain("*, *, *, *"), "stand for too much"),
            (&chain("*"), "stand for too much"),
        ] {
            let error = format!("{:#}", parse(text).unwrap_err());
            assert!(error.contains(complaint), "{error}");
        }
    }
}
