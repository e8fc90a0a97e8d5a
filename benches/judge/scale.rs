//! Times the judge against itself at ten times the size or more, with few descriptors and a watched TMPDIR.

use anyhow::{Result, ensure};

use crate::measure::{Contender, race};
use crate::outputs::{TOKENS, by_line, numbers};
use crate::site::{SUM_C, SUM_RS, Site};

fn judge<'a>(site: &'a Site, name: &'a str, folder: &str, arguments: &str) -> Contender<'a> {
    let judge = shlex::try_quote(env!("CARGO_BIN_EXE_judge")).unwrap_or_default();
    let temporary = site.path("tmp").display().to_string();
    site.contender(
        name,
        &format!("env -C {folder} TMPDIR={temporary} prlimit --nofile=64 {judge} {arguments}"),
    )
}

pub fn ten_times(site: &Site) -> Result<()> {
    std::fs::create_dir(site.path("tmp"))?;
    let mut outputs = Vec::new();
    for (name, folder, tokens) in [("49 MB", "one", TOKENS), ("490 MB", "ten", 10 * TOKENS)] {
        site.write(&format!("{folder}/1.in"), [""])?;
        site.write(&format!("{folder}/1.out"), numbers(tokens, by_line))?;
        outputs.push(judge(site, name, folder, "test --command 'cat 1.out' --cases . --time-limit 20"));
    }
    site.run("sync")?;
    race("one output", 5, outputs)?;

    site.compile("sum", SUM_C)?;
    let mut cases = Vec::new();
    for (name, folder, count) in [("10,000 cases", "some", 10_000), ("100,000 cases", "many", 100_000)] {
        site.sums(folder, count)?;
        cases.push(judge(site, name, folder, "test --command ../sum --cases . -j 2 --format json"));
    }
    race("tiny cases", 3, cases)?;

    for (folder, count) in [("w1", 1), ("w50", 50), ("w500", 500)] {
        site.run(&format!("judge init {folder}"))?;
        for problem in 0..count {
            site.write(&format!("{folder}/problems/p{problem}/main.rs"), [SUM_RS])?;
            site.sums(&format!("{folder}/cases/p{problem}"), 3)?;
        }
        crate::measure::finish(site.command("judge").current_dir(site.path(folder)), 0)?;
    }
    race(
        "every Rust problem, built already",
        5,
        vec![judge(site, "50 problems", "w50", ""), judge(site, "500 problems", "w500", "")],
    )?;
    let pair = || {
        [("the only one", "w1"), ("one of 500", "w500")]
            .map(|(name, folder)| (folder, judge(site, name, folder, "p0")))
    };
    race("one problem, nothing changed", 41, pair().map(|(_, contender)| contender).into())?;
    let edited = pair().map(|(folder, contender)| {
        let mut edits = 0;
        contender.after(move || {
            edits += 1;
            site.write(&format!("{folder}/problems/p0/main.rs"), [SUM_RS, &"\n".repeat(edits)])
        })
    });
    race("one problem, edited", 11, edited.into())?;
    ensure!(std::fs::read_dir(site.path("tmp"))?.count() == 0, "temporary files were left behind");
    Ok(())
}
