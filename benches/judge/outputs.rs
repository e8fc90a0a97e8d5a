//! Times the comparing of large outputs.

use anyhow::Result;

use crate::measure::{Contender, race};
use crate::site::Site;

/// The large output has this many tokens. Each takes seven bytes with its separator.
pub const TOKENS: u64 = 7_000_000;

pub fn numbers(count: u64, separator: fn(u64) -> &'static str) -> impl Iterator<Item = String> {
    (0..count).map(move |index| format!("{}{}", 100_000 + index * 7919 % 900_000, separator(index)))
}

pub fn by_line(_: u64) -> &'static str {
    "\n"
}

/// Returns a contender for the output validator that `pip install problemtools` builds.
fn kattis<'a>(site: &'a Site, arguments: &str) -> Result<Contender<'a>> {
    let script =
        "import problemtools; print(problemtools.__path__[0] + '/support/default_validator', end='')";
    let found = std::process::Command::new("python3").args(["-c", script]).output();
    let Some(found) = found.ok().filter(|found| found.status.success()) else {
        return Ok(Contender::absent("Kattis's validator"));
    };
    std::os::unix::fs::symlink(String::from_utf8(found.stdout)?, site.path("validator")).ok();
    Ok(site
        .contender("Kattis's validator", &format!("sh -c './validator {arguments}; [ $? = 42 ]'"))
        .briefly())
}

pub fn large_outputs(site: &Site) -> Result<()> {
    for folder in ["lines", "floats"] {
        site.write(&format!("{folder}/1.in"), [""])?;
    }
    site.write("lines/1.out", numbers(TOKENS, by_line))?;
    site.write("same", numbers(TOKENS, by_line))?;
    site.write("spaced", numbers(TOKENS, |index| if index % 100 == 99 { " \n" } else { " " }))?;
    site.write("padded", numbers(TOKENS, |_| " \n"))?;
    let floats = |error: f64| {
        (0..5_000_000u64)
            .map(move |index| format!("{:.9}\n", (index * 7919 % 1_000_003) as f64 / 997.0 + error))
    };
    site.write("floats/1.out", floats(0.0))?;
    site.write("near", floats(3e-8))?;
    site.run("sync")?;

    let floor = || site.contender("cat | cmp", "sh -c 'cat same | cmp - lines/1.out'");
    race(
        "one 49 MB output, equal to the answer",
        21,
        vec![
            floor(),
            site.contender("judge", "judge test --command 'cat same' --cases lines"),
            site.oj("-c 'cat same' -d lines"),
        ],
    )?;
    race(
        "the same, spaced differently, as tokens",
        21,
        vec![
            floor(),
            site.contender("judge", "judge test --command 'cat spaced' --cases lines --compare tokens"),
            site.contender(
                "judge, every gap longer",
                "judge test --command 'cat padded' --cases lines --compare tokens",
            ),
            kattis(site, "lines/1.in lines/1.out . < spaced")?,
            site.oj("-c 'cat spaced' -d lines --ignore-spaces-and-newlines"),
        ],
    )?;
    race(
        "5 million floats that differ within the tolerance",
        7,
        vec![
            site.contender("judge", "judge test --command 'cat near' --cases floats --tolerance 1e-6"),
            kattis(site, "floats/1.in floats/1.out . float_tolerance 1e-6 < near")?,
        ],
    )
}

/// Times the judge as `cargo run` builds it, on an output that is compared three times for its hints.
pub fn debug_build(site: &Site) -> Result<()> {
    let manifest = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"))?;
    site.run(&format!("cargo build --bin judge --manifest-path {manifest} --target-dir target"))?;
    site.write("lines/1.in", [""])?;
    site.write("lines/1.out", numbers(TOKENS, by_line))?;
    site.write("wrong", numbers(TOKENS - 1, |_| " \n").chain(["0\n".into()]))?;
    let line = |judge: &str| format!("{judge} test --command 'cat wrong' --cases lines");
    race(
        "one 56 MB output, with a blank after each line, and wrong in the last",
        7,
        vec![
            site.failing("release build", &line("judge")),
            site.failing("debug build", &line("target/debug/judge")),
        ],
    )
}
