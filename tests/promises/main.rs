//! What was stored with the first release (commit ead1f5f), and what was written against it, keeps working.
//!
//! That release made `workspace.txt`, and gave the exit statuses and JSON in `commands.ndjson`. Never edit
//! those two: a later release adds files of its own.

#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::{Lab, has};

/// These may change, but not in type.
const FREE_FIELDS: [&str; 4] = ["cpu_ms", "wall_ms", "memory_kib", "message"];

/// The commands that need an upgrade step of CHANGELOG.md, before and after it.
const UPGRADED: [(&str, &str); 2] = [("move", "test move"), ("probe", "test probe")];

/// Whether `new` says all that `old` did.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(field, old)| {
            new.get(field).is_some_and(|new| match FREE_FIELDS.contains(&field.as_str()) {
                true => std::mem::discriminant(old) == std::mem::discriminant(new),
                false => keeps(old, new),
            })
        }),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        _ => old == new,
    }
}

#[test]
fn the_first_releases_workspace_and_commands_still_work() {
    if !has("python3") {
        return;
    }
    let lab = Lab::new();
    let files = include_str!("workspace.txt").split("==> ").filter_map(|file| file.split_once('\n'));
    for (name, contents) in files.clone() {
        lab.write(name, contents);
    }
    for line in include_str!("commands.ndjson").lines() {
        let old: Value = serde_json::from_str(line).unwrap();
        let command = old["command"].as_str().unwrap();
        let upgrade = UPGRADED.iter().find(|(before, _)| *before == command);
        let run = lab.judge(upgrade.map_or(command, |(_, after)| after));
        assert_eq!(Value::from(run.status), old["status"], "{}\n{run:#?}", old["command"]);
        assert!(old.get("json").is_none_or(|json| keeps(json, &run.json())), "{old:#}\n{}", run.stdout);
    }
    for (name, contents) in files {
        assert_eq!(lab.read(name), contents, "{name} was changed");
    }
}

#[test]
fn the_flags_that_need_a_terminal_or_a_browser_remain() {
    let lab = Lab::workspace();
    for line in [
        "test --watch",
        "test -w",
        "add p --edit",
        "add p -e",
        "listen --port 1 --once --lang c",
        "submit -y",
    ] {
        lab.judge(&format!("{line} --help")).exits(0);
    }
}
