//! Times the waits of a contest: many small cases, a run after no change or after an edit, stress, a first start.

use std::cell::Cell;

use anyhow::Result;

use crate::compete;
use crate::measure::{Contender, race};
use crate::site::{SUM_C, SUM_RS, Site};

const CASES: usize = 1000;
/// The commit of the first release.
const FIRST_RELEASE: &str = "ead1f5f";

fn spawn_loop<'a>(site: &'a Site, folder: &str, programs: &str) -> Result<Contender<'a>> {
    site.compile("spawn_loop", include_str!("spawn_loop.c"))?;
    Ok(site.contender("bare spawn loop", &format!("./spawn_loop {folder} {CASES} {programs}")))
}

pub fn tiny_cases(site: &Site) -> Result<()> {
    let compete = compete::workspace(site, CASES)?;
    site.compile("sum", SUM_C)?;
    race(
        "1,000 tiny cases, 2 jobs, static C solver",
        21,
        vec![
            spawn_loop(site, "cases/sum", "sum")?,
            site.contender("judge", "judge test --command ./sum --cases cases/sum -j 2"),
            site.oj("-c ./sum -d cases/sum -j 2"),
        ],
    )?;
    race(
        "the same in the sandbox",
        21,
        vec![
            site.contender("judge", "judge test --command ./sum --cases cases/sum -j 2"),
            site.contender("judge --sandbox", "judge test --command ./sum --cases cases/sum -j 2 --sandbox"),
        ],
    )?;
    race(
        "1,000 tiny cases, 2 jobs, a workspace's Rust solver",
        21,
        vec![
            spawn_loop(site, "cases/sum", "problems/target/release/sum")?,
            site.contender("judge", "judge -j 2"),
            compete,
        ],
    )
}

pub fn edits(site: &Site) -> Result<()> {
    let cargo = || {
        site.contender("cargo build --release", "cargo build --release --manifest-path problems/Cargo.toml")
    };
    let judge = || site.contender("judge", "judge");
    let compete = compete::workspace(site, 3)?;
    race(
        "3 cases, nothing changed",
        21,
        vec![cargo(), judge(), compete, site.oj("-c problems/target/release/sum -d cases/sum")],
    )?;

    let site = &Site::new()?;
    let edits = Cell::new(0);
    let edit = || {
        edits.set(edits.get() + 1);
        site.write(
            "problems/sum/main.rs",
            [SUM_RS.replace("{\n", &format!("{{ std::hint::black_box({});\n", edits.get()))],
        )
    };
    let compete = compete::workspace(site, 3)?;
    let cargo =
        site.contender("cargo build --release", "cargo build --release --manifest-path problems/Cargo.toml");
    race(
        "edit a solver, get the verdict",
        21,
        [cargo, site.contender("judge", "judge"), compete].map(|one| one.after(edit)).into(),
    )
}

pub fn stress(site: &Site) -> Result<()> {
    let generator = "#include <stdio.h>\nint main(int count, char **words) { printf(\"%s 1\\n\", count > 1 ? words[1] : \"1\"); }\n";
    site.write("judge.toml", ["[languages.c]\nflags = '-O2 -static'\n"])?;
    for (name, source) in [("gen", generator), ("brute", SUM_C), ("main", SUM_C)] {
        site.write(&format!("problems/sum/{name}.c"), [source])?;
        site.compile(name, source)?;
    }
    site.sums("inputs", CASES)?;
    site.run("judge stress sum --runs 1")?;
    race(
        "1,000 rounds of stress, 2 jobs, static C programs",
        11,
        vec![
            spawn_loop(site, "inputs", "gen brute main")?,
            site.contender("judge", "judge stress sum --seed 1 --runs 1000 -j 2"),
        ],
    )
}

/// Times a first build of what is committed, with the crates downloaded beforehand.
pub fn cold_start(site: &Site) -> Result<()> {
    let checkout = shlex::try_quote(env!("CARGO_MANIFEST_DIR"))?;
    let cold = |(name, commit): (&'static str, &str)| {
        site.run(&format!("git clone {checkout} {commit}"))?;
        site.run(&format!("git -C {commit} checkout {commit}"))?;
        site.run(&format!("cargo fetch --manifest-path {commit}/Cargo.toml"))?;
        let line = format!("sh -c 'cd {commit} && git clean -dfx && cargo run --offline --bin judge'");
        Ok(site.contender(name, &line))
    };
    let contenders = [("the first release", FIRST_RELEASE), ("judge", "HEAD")].map(cold);
    race("cold `cargo run --bin judge` in a fresh clone", 3, contenders.into_iter().collect::<Result<_>>()?)
}
