//! The waits of a contest: many small cases, a run after no change or after an edit, stress, a first start.

use std::cell::Cell;
use std::fs::File;
use std::process::Stdio;

use anyhow::{Result, ensure};

use crate::compete;
use crate::measure::{Contender, race};
use crate::site::{SUM_C, SUM_RS, Site};

const CASES: usize = 1000;
const JOBS: usize = 2;

/// Starts `programs` in turn on each of the inputs in `folder`, and reads their output. It checks nothing.
fn spawn_loop<'a>(site: &'a Site, folder: &'a str, programs: &'a [&'a str]) -> Contender<'a> {
    let work = move |first: usize| {
        let mut commands: Vec<_> =
            programs.iter().map(|program| std::process::Command::new(site.path(program))).collect();
        for number in (first..CASES).step_by(JOBS) {
            for command in &mut commands {
                let input = File::open(site.path(&format!("{folder}/{number}.in")))?;
                let output = command.stdin(input).stderr(Stdio::inherit()).output()?;
                ensure!(output.status.success() && !output.stdout.is_empty());
            }
        }
        Ok(())
    };
    Contender::new("bare spawn loop", move || {
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..JOBS).map(|first| scope.spawn(move || work(first))).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
        .map(|()| None)
    })
}

pub fn tiny_cases(site: &Site) -> Result<()> {
    let compete = compete::workspace(site, CASES)?;
    site.compile("sum", SUM_C)?;
    race(
        "1,000 tiny cases, 2 jobs, static C solver",
        21,
        vec![
            spawn_loop(site, "cases/sum", &["sum"]),
            site.contender("judge", "judge test --command ./sum --cases cases/sum -j 2"),
            site.oj("-c ./sum -d cases/sum -j 2"),
        ],
    )?;
    race(
        "1,000 tiny cases, 2 jobs, a workspace's Rust solver",
        21,
        vec![
            spawn_loop(site, "cases/sum", &["problems/target/release/sum"]),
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

    let (site, edits) = (&Site::new()?, Cell::new(0));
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
            spawn_loop(site, "inputs", &["gen", "brute", "main"]),
            site.contender("judge", "judge stress sum --seed 1 --runs 1000 -j 2"),
        ],
    )
}

/// Of what is committed. The crates are downloaded already, since this benchmark was built from them.
pub fn cold_start(site: &Site) -> Result<()> {
    site.run(&format!("git clone {} .", shlex::try_quote(env!("CARGO_MANIFEST_DIR"))?))?;
    race(
        "cold `cargo run --bin judge` in a fresh clone",
        1,
        vec![site.contender("judge", "cargo run --offline --bin judge")],
    )
}
