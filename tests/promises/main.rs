//! What was stored with a release, and what was written against it, keeps working.
//!
//! Each folder is named after a release's commit. That release made `workspace.txt`, and gave the exit statuses and JSON
//! in `commands.ndjson`. Never edit those files: a later release adds a folder of its own.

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
    if has("python3") {
        replay(include_str!("ead1f5f/workspace.txt"), include_str!("ead1f5f/commands.ndjson"));
    }
}

#[test]
fn the_second_releases_specs_and_scores_open_whole() {
    let lab = replay(include_str!("eb78d46/workspace.txt"), include_str!("eb78d46/commands.ndjson"));
    let history = lab.judge("history fill").stdout;
    let runs =
        history.lines().skip(1).map(|run| Vec::from_iter(run.split_whitespace().rev().take(2)).join(" "));
    assert_eq!(Vec::from_iter(runs), ["100.00% 80", "50.00% 40", "50.00% 40", "100.00% 80"]);
}

fn replay(workspace: &str, commands: &str) -> Lab {
    let lab = Lab::new();
    let files = workspace.split("==> ").filter_map(|file| file.split_once('\n'));
    for (name, contents) in files.clone() {
        lab.write(name, contents);
    }
    for line in commands.lines() {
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
    lab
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
