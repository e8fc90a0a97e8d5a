//! A workspace that cargo-compete can test too.

use anyhow::Result;

use crate::measure::Contender;
use crate::site::{SUM_RS, Site};

const CONFIG: &str = r#"test-suite = "{{ manifest_dir }}/{{ bin_alias }}.yml"
[template]
src = ""
"#;

const METADATA: &str = r#"
[package.metadata.cargo-compete.bin]
sum = { alias = "sum", problem = "https://atcoder.jp/contests/practice/tasks/practice_1" }
"#;

/// Makes the problem `sum` with `count` cases, builds it, and returns cargo-compete's test of it.
pub fn workspace(site: &Site, count: usize) -> Result<Contender<'_>> {
    site.run("judge init")?;
    site.run("judge new sum")?;
    site.write("problems/sum/main.rs", [SUM_RS])?;
    site.sums("cases/sum", count)?;

    let manifest = std::fs::read_to_string(site.path("problems/Cargo.toml"))?;
    site.write("problems/Cargo.toml", [&manifest, METADATA])?;
    site.write("compete.toml", [CONFIG])?;
    let cases = (0..count).map(|number| {
        format!("  - {{ name: c{number}, in: \"{number} 1\\n\", out: \"{}\\n\" }}\n", number + 1)
    });
    site.write(
        "problems/sum.yml",
        ["type: Batch\ntimelimit: 2s\nmatch: Lines\ncases:\n".to_owned()].into_iter().chain(cases),
    )?;

    site.run("judge")?;
    site.run("cargo build --release --manifest-path problems/Cargo.toml")?;
    Ok(site.peer("cargo-compete", "cargo compete --help", "env -C problems cargo compete test sum --release"))
}
