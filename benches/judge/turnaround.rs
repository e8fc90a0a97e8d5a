//! Times the waits of a contest: many small cases, and a run after no change or after an edit.

use std::cell::Cell;

use anyhow::Result;

use crate::compete;
use crate::measure::{Contender, race};
use crate::site::{SUM_C, SUM_RS, Site};

pub const CASES: usize = 1000;

pub fn spawn_loop<'a>(site: &'a Site, folder: &str, programs: &str) -> Result<Contender<'a>> {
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
