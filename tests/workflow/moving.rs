use std::fs::read_link;
use std::os::unix::fs::symlink;

use crate::support::Lab;

/// Preloaded, it kills the judge just before its rename number `$KILL_AT`.
#[cfg(target_os = "linux")]
const KILLER: &str = r#"#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
int rename(const char *from, const char *to) {
    static int count;
    if (++count == atoi(getenv("KILL_AT"))) raise(SIGKILL);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}"#;

/// The problems `r-a`, `r-b` and `hard`, which share solvers and cases by links of every kind.
fn linked() -> Lab {
    let lab = Lab::workspace();
    lab.write("common/main.sh", "cat").case("cases/r-a/1", "1", "1");
    for folder in ["problems/r-a", "problems/r-b", "problems/hard", "cases/hard"] {
        std::fs::create_dir_all(lab.path(folder)).unwrap();
    }
    for (link, target) in [
        ("problems/r-a/main.sh", "../../common/main.sh"),
        ("problems/r-b/main.sh", "../r-a/main.sh"),
        ("problems/hard/main.sh", lab.path("problems/r-b/main.sh").to_str().unwrap()),
        ("cases/r-a/2.in", "1.in"),
        ("cases/r-a/2.out", "../r-a/1.out"),
        ("cases/r-b", "r-a"),
        ("cases/hard/easy", "../r-a"),
    ] {
        symlink(target, lab.path(link)).unwrap();
    }
    lab
}

const ALL_PASS: &str = "AC AC AC AC AC AC";

#[test]
fn links_into_and_out_of_a_moved_problem_still_lead_there() {
    let lab = linked();
    for command in ["r-a first", "first old/deep/", "r-b old/", "old archive", "archive/deep/first a"] {
        lab.judge(&format!("move {command}")).exits(0);
        lab.test("").gives(ALL_PASS);
    }
    assert_eq!(read_link(lab.path("cases/hard/easy")).unwrap().to_str(), Some("../a"));
    assert_eq!(read_link(lab.path("cases/a/2.in")).unwrap().to_str(), Some("1.in"));
}

#[test]
fn links_survive_where_the_cases_lie_elsewhere() {
    let lab = linked();
    lab.shell("mkdir ../disk && mv cases ../disk && ln -s ../disk/cases . && judge move r old/").exits(0);
    lab.test("").gives(ALL_PASS);
}

#[test]
fn a_move_that_fails_leaves_everything_as_it_was() {
    let lab = linked();
    // A folder cannot be renamed onto one that holds a hidden file.
    lab.write("cases/old/r-b/.keep", "");
    lab.judge("move r old/").exits(2).says("cases/old/r-b");
    assert_eq!(lab.test("").gives(ALL_PASS).column("problem"), "hard hard r-a r-a r-b r-b");
    assert!(!lab.path(".judge-move.json").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_move_that_is_killed_at_any_step_can_be_repeated() {
    let tools = Lab::new();
    tools.write("killer.c", KILLER).shell("cc -shared -fPIC killer.c -o killer.so").exits(0);
    for step in 1.. {
        let lab = linked();
        let mut command = lab.command("move r old/");
        let run = crate::support::Run::of(
            command.env("LD_PRELOAD", tools.path("killer.so")).env("KILL_AT", step.to_string()),
        );
        if run.status.is_some() {
            assert!(step > 8, "only {step} renames");
            break;
        }
        lab.judge("move r old/").exits(0);
        assert_eq!(
            lab.test("").gives(ALL_PASS).column("problem"),
            "hard hard old/r-a old/r-a old/r-b old/r-b"
        );
        assert!(
            !lab.files("").iter().any(|file| file.contains(".judge-move") || file.contains("draft-link"))
        );
    }
}
