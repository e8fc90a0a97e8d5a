use rustix::process::Signal;

use crate::lab;
use crate::support::{SUM_RS, eventually};

const IDLE: &str = "watching for changes";

#[test]
fn a_save_reruns_what_it_affects_with_failures_first() {
    let lab = lab();
    let logging = |rest: &str| format!("read n; echo $n >> '{}'; {rest}", lab.path("order").display());
    lab.write("problems/p/main.sh", logging("echo 1")).case("cases/p/1", "1\n", "1").case(
        "cases/p/2",
        "2\n",
        "2",
    );
    lab.write("problems/other/main.sh", "cat").case("cases/other/1", "", "");
    let mut judge = lab.start("--watch -j 1");
    judge.wait_for(IDLE, 1);
    for round in [2, 3] {
        lab.write("problems/p/.main.sh.tmp", logging("echo $n"));
        std::fs::rename(lab.path("problems/p/.main.sh.tmp"), lab.path("problems/p/main.sh")).unwrap();
        judge.wait_for(IDLE, round);
    }
    assert_eq!(lab.read("order"), "1\n2\n2\n1\n1\n2\n");
    assert_eq!(judge.log().matches("other").count(), 1);
    assert_eq!(judge.end_with(Signal::INT), Some(130));
}

#[test]
fn a_save_cancels_the_run_under_way_and_a_bad_setting_ends_nothing() {
    let lab = lab();
    lab.write("problems/p/main.sh", format!("touch '{}'; sleep 300", lab.path("started").display())).case(
        "cases/p/1",
        "",
        "",
    );
    let judge = lab.start("--watch --time-limit 200");
    assert!(eventually(|| lab.path("started").exists()));
    lab.write("problems/p/main.sh", "cat");
    judge.wait_for("passed", 1);
    lab.write("problems/p/problem.toml", "oops");
    judge.wait_for("problem.toml, line 1", 1);
    lab.write("problems/p/problem.toml", "");
    judge.wait_for("passed", 2);
    assert!(!judge.log().contains("TLE"));

    lab.write("new/main.sh", "cat").write("new/problem.toml", "oops").case("cases/q/1", "", "");
    std::fs::rename(lab.path("new"), lab.path("problems/q")).unwrap();
    judge.wait_for("q/problem.toml, line 1", 1);
    lab.write("problems/q/problem.toml", "");
    judge.wait_for("passed", 3);
}

#[test]
fn the_judges_own_writes_cause_no_loop() {
    let lab = lab();
    lab.case("cases/p/1", "", "").write("problems/r/main.rs", SUM_RS).case("cases/r/1", "1 2", "3");
    let judge = lab.start("--watch");
    judge.wait_for(IDLE, 1);
    lab.write("cases/p/2.in", "");
    judge.wait_for("1 AC, 1 UNCHECKED", 1);
    judge.wait_for(IDLE, 2);
    assert_eq!(judge.log().matches(IDLE).count(), 2, "{}", judge.log());
    lab.write("problems/lib/lib.rs", "broken");
    judge.wait_for("1 CE", 1);
}

#[test]
fn a_header_outside_the_folder_is_watched_too() {
    let lab = crate::support::Lab::new();
    lab.write("src/a.c", "#include <stdio.h>\n#include \"../inc/n.h\"\nint main(void) { puts(N); }")
        .write("inc/n.h", "#error not yet");
    let judge = lab.case("t/1", "", "2").start("test src/a.c --cases t --watch");
    judge.wait_for(IDLE, 1);
    lab.write("inc/n.h", "#define N \"2\"");
    judge.wait_for("passed", 1);
}
