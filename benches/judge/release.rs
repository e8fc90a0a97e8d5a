//! Holds the judge against an earlier release, which is taken from this repository's history.

use std::path::Path;

use anyhow::Result;

use crate::measure::race;
use crate::site::Site;

pub const LAST: &str = "eb78d46";

fn check_out(site: &Site, commit: &str, folder: &str) -> Result<()> {
    site.run(&format!("git clone {} {folder}", shlex::try_quote(env!("CARGO_MANIFEST_DIR"))?))?;
    site.run(&format!("git -C {folder} checkout {commit}"))
}

/// Returns the quoted path of that release's executable, which is built once and kept in the target folder.
pub fn build() -> Result<String> {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join(LAST).to_string_lossy().into_owned();
    let executable = format!("{target}/release/judge");
    if !Path::new(&executable).exists() {
        let site = Site::new()?;
        check_out(&site, LAST, "old")?;
        let target = shlex::try_quote(&target)?;
        site.run(&format!(
            "cargo build --release --bin judge --manifest-path old/Cargo.toml --target-dir {target}"
        ))?;
    }
    Ok(shlex::try_quote(&executable)?.into())
}

/// Times a first build of what is committed, with the crates downloaded beforehand.
pub fn cold_start(site: &Site) -> Result<()> {
    let cold = |(name, commit): (&'static str, &str)| {
        check_out(site, commit, commit)?;
        site.run(&format!("cargo fetch --manifest-path {commit}/Cargo.toml"))?;
        let line = format!("sh -c 'cd {commit} && git clean -dfx && cargo run --offline --bin judge'");
        Ok(site.contender(name, &line))
    };
    let contenders = [(LAST, LAST), ("judge", "HEAD")].map(cold);
    race("cold `cargo run --bin judge` in a fresh clone", 3, contenders.into_iter().collect::<Result<_>>()?)
}
