use std::process::Stdio;
use std::time::Duration;

use crate::support::{Lab, eventually};
use crate::{actor, lab_wanting};

#[test]
fn each_misdeed_gets_its_verdict() {
    let lab = lab_wanting("ok\n");
    let [invalid_access, overflow, negative] = match cfg!(windows) {
        true => ["access violation (0xC0000005)", "stack overflow (0xC00000FD)", "exit status -1"],
        false => ["invalid memory access", "", "exit status 255"],
    };
    for (orders, verdict, message) in [
        ("say ok", "AC", "null"),
        ("say no", "WA", "expected `ok`, got `no`"),
        ("say ok exit 3", "RE", "exit status 3"),
        ("say ok exit -1", "RE", negative),
        ("poke 8", "RE", invalid_access),
        ("spin 60000", "TLE", "stopped after"),
        ("child 1 spin 60000 nap 60000", "TLE", "the limit is 1 s"),
        ("nap 60000", "TLE", "idle"),
        ("nap 1200 say ok", "AC", "null"),
        ("fill 100 nap 500 say ok", "MLE", "64 MiB"),
        ("child 2 fill 40 nap 60000 fill 40 nap 1500 say ok", "MLE", "64 MiB"),
        ("reserve 900 nap 100 say ok", "AC", "null"),
        ("lines -1", "OLE", "1 MiB"),
        // The judge has not built it, so it has its linker's stack where that is fixed.
        ("stack 4000", if cfg!(target_os = "linux") { "MLE" } else { "RE" }, overflow),
    ] {
        let memory = if orders == "stack 4000" && cfg!(target_os = "macos") { 256 } else { 64 };
        let run = lab.act(orders, &format!("--time-limit 1 --memory-limit {memory} --output-limit 1"));
        assert_eq!(run.column("verdict"), verdict, "{orders}: {run:?}");
        assert!(run.column("message").contains(message), "{orders}: {run:?}");
        run.exits(if verdict == "AC" { 0 } else { 1 });
    }
}

#[test]
fn a_case_with_no_answer_is_unchecked_and_a_broken_checker_is_the_judges_error() {
    let lab = Lab::with_roles(&[("broken", "poke 8")]);
    lab.write("t/1.in", "").write("checker.broken", "");
    lab.act("say ok", "").gives("UNCHECKED").exits(2);
    lab.act("say ok", "--checker checker.broken").gives("JE").exits(2);
}

#[test]
fn figures_are_the_solvers_own() {
    let run = lab_wanting("").act("fill 50 spin 600 nap 300", "--time-limit 5");
    let figure = |field| run.column(field).parse::<f64>().unwrap();
    assert!((550.0..900.0).contains(&figure("cpu_ms")) && figure("wall_ms") >= 850.0, "{run:?}");
    assert!((50.0..70.0).contains(&(figure("memory_kib") / 1024.0)), "{run:?}");
}

#[test]
fn output_is_judged_as_a_site_would_see_it() {
    let lab = lab_wanting("a\nb\n");
    let text = "12345 678\n".repeat(300_000);
    lab.act("say a say b", "--compare exact").gives("AC");
    lab.act("say a say b return 1", "--compare exact").gives("WA");
    lab.act("mumble a return 1 say b", "--compare exact").gives("WA");
    lab.case("t/1", text.replace('\n', "\r\n"), &text)
        .act("cat 0", "--compare exact --time-limit 20")
        .gives("AC");
}

fn has_a_pulse(lab: &Lab) -> bool {
    let before = lab.read("pulse");
    std::thread::sleep(Duration::from_millis(500));
    lab.read("pulse") != before
}

#[test]
fn a_child_ends_with_its_case() {
    let lab = lab_wanting("ok\n");
    lab.act("child 1 pulse pulse await pulse say ok", "--time-limit 30").gives("AC");
    assert!(!has_a_pulse(&lab));
}

#[test]
fn a_child_ends_when_the_judge_is_killed() {
    let lab = lab_wanting("");
    let mut judge =
        lab.acting("child 1 pulse pulse nap 60000", "--time-limit 60").stdout(Stdio::null()).spawn().unwrap();
    assert!(eventually(|| lab.path("pulse").exists() && has_a_pulse(&lab)));
    judge.kill().and_then(|()| judge.wait()).unwrap();
    // Sooner than it would end by itself.
    assert!((0..20).any(|_| !has_a_pulse(&lab)));
}

#[test]
fn a_command_is_found_without_its_ending() {
    let lab = lab_wanting("ok\n");
    let name = format!("bin/a b{}", std::env::consts::EXE_SUFFIX);
    std::fs::copy(actor().trim_matches('\''), lab.write("bin/text", "").path(&name)).unwrap();
    let command = format!("\"bin{}a b\" say ok", std::path::MAIN_SEPARATOR);
    crate::Run::of(lab.command("test --cases t --command").arg(command)).exits(0);
    lab.test("--cases t --command bin/text").exits(2).says("not an executable file");
}

#[test]
#[cfg(any(not(target_os = "linux"), feature = "portable-unix"))]
fn a_sandbox_is_refused_and_verify_runs_only_when_told_to_do_without() {
    let lab = lab_wanting("ok\n");
    lab.act("say ok", "--sandbox").exits(2).says("only Linux has one");
    lab.write("p/problem.yaml", "name: p\n")
        .write("p/data/secret/1.in", "1 2\n")
        .write("p/data/secret/1.ans", "3\n");
    lab.write("p/submissions/accepted/a.c", crate::support::SUM_C);
    lab.judge("verify p --time-limit 5").exits(2).says("--no-sandbox");
    lab.judge("verify p --no-sandbox --time-limit 5").exits(0);
}
