//! The solutions in this repository, as bundles.

use std::io::Write;
use std::path::Path;

use crate::support::{Lab, Run};

/// A copy of the repository's workspace, and each Rust solution in it as the arguments of `judge bundle`.
fn shipped() -> (Lab, Vec<String>) {
    let lab = Lab::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    Run::of(
        lab.program("cp")
            .arg("-R")
            .args(["judge.toml", "problems", "cases"].map(|name| root.join(name)))
            .arg("."),
    )
    .exits(0);
    let solution = |file: &String| match file.strip_suffix(".rs")?.split('/').collect::<Vec<_>>()[..] {
        ["lib" | "target", ..] => None,
        [problem, name @ ("main" | "brute")] | [problem, "solutions", name] => {
            Some(format!("{problem} --solution {name}"))
        }
        _ => None,
    };
    let solutions: Vec<_> = lab.files("problems").iter().filter_map(solution).collect();
    assert!(solutions.contains(&"maze --solution main".to_owned()), "{solutions:?}");
    (lab, solutions)
}

/// A solution that problem.toml expects to fail must fail as a bundle too, and in that way.
#[test]
fn every_solution_fares_as_well_bundled() {
    let (lab, solutions) = shipped();
    for solution in &solutions {
        let (problem, name) = solution.split_once(" --solution ").unwrap();
        let settings: toml_edit::DocumentMut =
            lab.read(&format!("problems/{problem}/problem.toml")).parse().unwrap();
        let run = lab.judge(&format!("bundle {solution}"));
        match settings.get("expect").and_then(|expect| expect.get(name)?.as_str()) {
            Some(verdict) => run.exits(1).says(verdict),
            None => run.exits(0).says("the bundle passed"),
        };
    }
}

fn all_compile(rustc: &str, site: &str, edition: &str) {
    let (lab, solutions) = shipped();
    for solution in solutions {
        lab.judge(&format!("bundle {solution} --site {site} --no-verify -o bundle.rs")).exits(0);
        let run = Run::of(lab.program(rustc).args(["--edition", edition, "--emit=metadata", "bundle.rs"]));
        assert_eq!(run.status, Some(0), "{solution}:\n{}", run.stderr);
    }
}

#[test]
fn every_solution_compiles_for_domjudge() {
    all_compile("rustc", "domjudge", "2015");
}

#[test]
fn every_solution_compiles_with_the_oldest_rustc() {
    match std::env::var("OLDEST_RUSTC") {
        Ok(rustc) => all_compile(&rustc, "cses", "2021"),
        Err(_) if std::env::var_os("CI").is_some() => panic!("CI has to set OLDEST_RUSTC to a rustc 1.75"),
        // Straight to stderr, which the test harness does not capture.
        Err(_) => writeln!(std::io::stderr(), "skipped: OLDEST_RUSTC does not name a rustc 1.75").unwrap(),
    }
}
