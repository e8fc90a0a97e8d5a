//! A case holds JSON values, one a line or between commas, each perhaps after `name =`.

use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use judge_base::limits::{MIB, Size};
use judge_base::text;
use serde_json::Value;

/// A case and an answer are held in memory as values.
const LARGEST_CASE: u64 = 16 * MIB;

#[derive(Debug, PartialEq)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Value,
}

pub fn read_limited(from: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(LARGEST_CASE + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= LARGEST_CASE,
        "it is larger than {}, the most for JSON values",
        Size(LARGEST_CASE)
    );
    Ok(bytes)
}

pub fn values_of_case(bytes: &[u8]) -> Result<Vec<Value>> {
    Ok(parse(bytes)?.into_iter().map(|argument| argument.value).collect())
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Argument>> {
    let mut rest = str::from_utf8(bytes).context("the case is not UTF-8 text")?;
    let mut arguments = Vec::new();
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        if rest.is_empty() {
            return Ok(arguments);
        }
        let after_name = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let name = after_name.trim_start().strip_prefix('=').map(|value| {
            let name = rest[..rest.len() - after_name.len()].to_owned();
            rest = value.trim_start();
            name
        });
        let mut values = serde_json::Deserializer::from_str(rest).into_iter();
        let Some(Ok(value)) = values.next() else {
            let which = name.map_or(format!("argument {}", arguments.len() + 1), |name| format!("`{name}`"));
            let start = text::shortened(rest.lines().next().unwrap_or_default(), 40);
            let hint = if rest.contains('\'') { "; text goes in double quotes" } else { "" };
            return Err(anyhow!(
                "in the case, {which} is no JSON value: `{start}`{hint}\nA case has one JSON value a line, or is like `a = 1, b = [2]`."
            ));
        };
        rest = &rest[values.byte_offset()..];
        arguments.push(Argument { name, value });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(case: &str) -> String {
        let each = |Argument { name, value }| format!("{}:{value}", name.unwrap_or_default());
        parse(case.as_bytes())
            .map_or_else(|error| error.to_string(), |all| Vec::from_iter(all.into_iter().map(each)).join(" "))
    }

    #[test]
    fn both_forms_give_the_same_values() {
        assert_eq!(shown("[1, 2]\n\n\"a, b = 1\"\n-3\ntrue\n"), ":[1,2] :\"a, b = 1\" :-3 :true");
        assert_eq!(shown("a = 1,b=[2,\n 3],\u{a0}c2 =\n\"=\""), "a:1 b:[2,3] c2:\"=\"");
        assert_eq!(shown(" \n"), "");
    }

    #[test]
    fn a_mistake_names_its_argument() {
        assert!(shown("a = 1, s = 'x'").contains("`s` is no JSON value: `'x'`; text goes in double quotes"));
        assert!(shown("1\n[2,").contains("argument 2 is no JSON value"));
        assert!(shown("a =").contains("`a` is no JSON value"));
        assert!(shown(&"[".repeat(100_000)).contains("argument 1"));
    }
}
