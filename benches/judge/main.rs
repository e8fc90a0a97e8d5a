//! `cargo bench --bench judge [-- PART...]`: the judge beside a floor and its peers, in one run.
//! docs/performance.md has the method and the figures.

#[allow(dead_code)]
#[path = "../../tests/page/browser.rs"]
mod browser;
mod compete;
mod cpp;
mod measure;
mod outputs;
mod page;
mod release;
mod scale;
mod site;
mod spec;
mod stress;
mod turnaround;
mod waiting;

use anyhow::{Result, ensure};

use site::Site;

type Part = fn(&Site) -> Result<()>;

/// Each part has its name, its function, and whether it runs when no part is named.
const PARTS: [(&str, Part, bool); 12] = [
    ("cases", turnaround::tiny_cases, true),
    ("outputs", outputs::large_outputs, true),
    ("interaction", waiting::interaction, true),
    ("endless", waiting::endless, true),
    ("edits", turnaround::edits, true),
    ("cpp", cpp::edits, true),
    ("stress", stress::rounds, true),
    ("page", page::page, true),
    ("spec", spec::million_numbers, true),
    ("scale", scale::ten_times, false),
    ("debug", outputs::debug_build, false),
    ("cold", release::cold_start, false),
];

fn main() -> Result<()> {
    // `cargo bench` sets these, and they would slow every program's start or redirect its build.
    for name in ["LD_LIBRARY_PATH", "RUSTUP_TOOLCHAIN", "CARGO", "CARGO_TARGET_DIR", "CARGO_PKG_NAME"] {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::remove_var(name) };
    }
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_known = |word: &String| word == "all" || PARTS.iter().any(|(name, ..)| name == word);
    ensure!(wanted.iter().all(is_known), "the parts are all, {}", PARTS.map(|(name, ..)| name).join(", "));
    for (name, part, is_usual) in PARTS {
        if wanted.iter().any(|word| word == name || word == "all") || (wanted.is_empty() && is_usual) {
            part(&Site::new()?)?;
        }
    }
    Ok(())
}
