//! Times `judge stress`: its rounds in C and in Python, and the sub-tests that it gets through.

use std::time::Instant;

use anyhow::Result;

use crate::measure::race;
use crate::release;
use crate::site::{SUM_C, Site};
use crate::turnaround::{CASES, spawn_loop};

const SUM_PY: &str = "n = int(input())\nprint(sum(map(int, input().split())))\n";
const ARRAY_SPEC: &str = "n\na[n]\n1 <= n <= 10^5\n1 <= a <= 10^9\n";
const SUB_TESTS_SPEC: &str =
    "t\nrepeat t:\n n\n a[n]\n1 <= t <= 10^4\n1 <= n <= 2*10^5\n1 <= a <= 10^9\nsum(n) <= 2*10^5\n";
const SUMS_CPP: &str = r#"#include <fstream>
#include <iostream>
int main() {
    int t;
    std::cin >> t;
    // log
    for (long n, sum, a; t-- && std::cin >> n; std::cout << sum << "\n")
        for (sum = 0; n-- && std::cin >> a;) sum += a;
}
"#;

pub fn rounds(site: &Site) -> Result<()> {
    in_c(site)?;
    in_python(&Site::new()?)?;
    sub_tests(&Site::new()?)
}

fn in_c(site: &Site) -> Result<()> {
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

/// The interpreter is that of an empty virtual environment, so that no shim or package slows the floor's start.
fn in_python(site: &Site) -> Result<()> {
    site.run("python3 -m venv --without-pip bare")?;
    site.write("judge.toml", ["[languages.python]\ntool = 'bare/bin/python3'\n"])?;
    site.write("problems/sum/input.spec", [ARRAY_SPEC])?;
    site.write("problems/sum/main.py", [SUM_PY])?;
    site.write("problems/sum/brute.py", [SUM_PY])?;
    // An interpreter with no arguments runs its stdin, which is empty here.
    (0..CASES).try_for_each(|number| site.write(&format!("inputs/{number}.in"), [""]))?;
    site.run("judge stress sum --runs 1")?;
    race(
        "1,000 rounds of stress, 2 jobs, a Python solver and brute",
        5,
        vec![
            spawn_loop(site, "inputs", "bare/bin/python3 bare/bin/python3")?,
            site.contender("judge", "judge stress sum --seed 1 --runs 1000 -j 2"),
        ],
    )
}

/// The brute logs the number of sub-tests that it is given.
fn sub_tests(site: &Site) -> Result<()> {
    let log = site.path("log");
    let logging = format!("std::ofstream({log:?}, std::ios::app) << std::to_string(t) + \"\\n\";");
    site.write("judge.toml", [""])?;
    site.write("problems/sums/input.spec", [SUB_TESTS_SPEC])?;
    site.write("problems/sums/main.cpp", [SUMS_CPP])?;
    site.write("problems/sums/brute.cpp", [SUMS_CPP.replace("// log", &logging)])?;
    let judges = [(release::LAST, release::build()?), ("judge", "judge".into())];
    let mut rates = [Vec::new(), Vec::new()];
    for _ in 0..3 {
        for ((_, judge), rates) in judges.iter().zip(&mut rates) {
            site.run(&format!("{judge} stress sums --runs 1"))?;
            site.write("log", [""])?;
            let started = Instant::now();
            site.run(&format!("{judge} stress sums --seed 1 --duration 5 -j 2"))?;
            let seconds = started.elapsed().as_secs_f64();
            let count: u64 = std::fs::read_to_string(&log)?.lines().flat_map(str::parse::<u64>).sum();
            rates.push(count as f64 / seconds);
        }
    }
    println!("\nsub-tests checked a second, in 5 s of stress, 2 jobs, C++");
    let medians = rates.map(|mut rates| {
        rates.sort_by(f64::total_cmp);
        rates[rates.len() / 2]
    });
    for ((name, _), rate) in judges.iter().zip(medians) {
        println!("  {name:<28}{rate:>13.0}{:>9.2}x", rate / medians[0]);
    }
    Ok(())
}
