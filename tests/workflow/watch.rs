use std::io::Write;
use std::process::Stdio;

use rustix::process::Signal;

use crate::lab;
use crate::support::{Lab, SUM_RS, eventually};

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
    // Longer than it takes to scan everything twice.
    std::thread::sleep(std::time::Duration::from_millis(1500));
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

#[test]
fn a_header_that_is_missing_is_watched_for() {
    let lab = crate::support::Lab::workspace();
    lab.write("judge.toml", "[languages.c]\nflags = '-I inc'").write("inc/other.h", "").case(
        "cases/p/1",
        "",
        "2",
    );
    lab.write("problems/p/main.c", "#include <stdio.h>\n#include \"n.h\"\nint main(void) { puts(N); }");
    let judge = lab.start("--watch");
    judge.wait_for("1 CE", 1);
    lab.write("inc/n.h", "#define N \"2\"");
    judge.wait_for("passed", 1);
}

#[test]
fn a_change_that_sends_no_event_is_found() {
    let lab = lab();
    lab.case("cases/p/1", "1", "2").write("elsewhere/.keep", "");
    // A write through a link in another folder is not reported to the folder that is watched.
    std::fs::hard_link(lab.path("problems/p/main.sh"), lab.path("elsewhere/link")).unwrap();
    let judge = lab.start("--watch");
    judge.wait_for(IDLE, 1);
    lab.write("elsewhere/link", "echo 2");
    judge.wait_for("passed", 1);
}

#[test]
fn the_folder_of_problems_can_be_replaced() {
    let lab = lab();
    let judge = lab.case("cases/p/1", "1", "2").start("--watch");
    judge.wait_for(IDLE, 1);
    lab.write("new/p/main.sh", "echo 2");
    lab.shell("mv problems old && mv new problems").exits(0);
    judge.wait_for("passed", 1);
    lab.write("problems/p/main.sh", "echo 345");
    judge.wait_for("got `345`", 1);
}

#[test]
fn among_many_problems_it_starts_on_the_newest() {
    let lab = lab();
    for number in (1..=30).chain([7]) {
        std::thread::sleep(std::time::Duration::from_millis(if number == 7 { 20 } else { 0 }));
        lab.write(&format!("problems/n{number}/main.sh"), "cat").case(&format!("cases/n{number}/1"), "", "");
    }
    let judge = lab.start("--watch --format ndjson");
    judge.wait_for(IDLE, 1);
    lab.write("problems/n20/main.sh", "cat -");
    judge.wait_for(IDLE, 2);
    let log = judge.log();
    let started: Vec<&str> =
        log.lines().filter_map(|line| line.split_once(r#""problems":"#)).map(|(_, rest)| rest).collect();
    assert_eq!(started, [r#"["n7"]}"#, r#"["n20"]}"#]);
}

/// Runs the watch on a terminal. Each step waits until a text has been shown so many times, and then presses keys.
fn press(lab: &Lab, flags: &str, steps: &[(&str, usize, &str)]) {
    let mut script = lab.program("script");
    script.env("PATH", format!("{}:{}", lab.path("bin").display(), std::env::var("PATH").unwrap()));
    script.args(["-qefc", &format!("'{}' --watch --color never {flags}", crate::support::JUDGE), "screen"]);
    let mut terminal = script.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    for &(shown, times, keys) in steps {
        let screen = || std::fs::read_to_string(lab.path("screen")).unwrap_or_default();
        assert!(eventually(|| screen().matches(shown).count() >= times), "no {shown:?} in:\n{}", screen());
        terminal.stdin.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
    }
    assert!(eventually(|| terminal.try_wait().unwrap().is_some()));
    assert_eq!(terminal.wait().unwrap().code(), Some(0));
}

#[test]
fn a_key_accepts_only_the_output_that_was_shown_and_keeps_the_flags() {
    if !crate::support::has("script") {
        return;
    }
    let lab = lab();
    lab.write("problems/p/main.sh", "cat given.txt").write("cases/p/1.in", "1").write("cases/p/2.in", "2");
    let steps = [("y accept 2", 1, "y"), ("passed: 1 AC", 1, ""), ("q quit", 3, "q")];
    press(&lab, "--case 2 --input-file given.txt", &steps);
    assert!(lab.read("cases/p/2.out") == "2" && !lab.path("cases/p/1.out").exists());
}

#[test]
fn keys_rerun_add_a_case_import_and_quit() {
    if !crate::support::has("script") {
        return;
    }
    let lab = lab();
    lab.case("cases/p/1", "1", "1");
    lab.write("clipboard", crate::statements::PEBBLES).write("bin/wl-paste", "#!/bin/sh\ncat clipboard");
    lab.shell("chmod +x bin/wl-paste").exits(0);
    let steps = [
        ("q quit", 1, "r"),
        ("q quit", 2, "a"),
        ("Paste the input", 1, "5\n\x04"),
        ("Paste the expected", 1, "5\n\x04"),
        ("passed: 2 AC", 1, ""),
        ("q quit", 4, "i"),
        ("wrote problems/p/input.spec", 1, ""),
        ("2 AC, 1 WA", 1, ""),
        ("q quit", 6, "q"),
    ];
    press(&lab, "", &steps);
}

#[test]
fn a_copied_statement_makes_its_own_problem() {
    if !crate::support::has("script") {
        return;
    }
    let lab = Lab::new();
    lab.write("judge.toml", format!("language = 'shell'\n{}", crate::support::SHELL_LANGUAGE));
    lab.write("first", crate::statements::PEBBLES).write("second", include_str!("../../examples/pairs.txt"));
    lab.write("bin/wl-paste", "#!/bin/sh\ncat first && mv second first; true").shell("chmod +x bin/wl-paste");
    press(&lab, "", &[("i import", 1, "i"), ("s submit", 1, "i"), ("s submit pairs-a", 1, "q")]);
    assert_eq!(lab.files("cases/pairs-a"), ["sample/1.in", "sample/1.out"]);
}
