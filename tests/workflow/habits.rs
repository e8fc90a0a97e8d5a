//! What people bring from other tools: files as targets, stored cases, and solvers to compare with.

use crate::lab;
use crate::support::Lab;

const CPH: &str =
    r#"{"name": "A", "tests": [{"id": 1, "input": "4\r\n", "output": "4"}, {"input": "5", "output": ""}]}"#;

#[test]
fn a_source_file_stands_for_its_solution() {
    let lab = lab();
    lab.case("cases/p/1", "1\n", "1\n").write("problems/p/solutions/off.sh", "echo off");
    lab.test("problems/p/main.sh").gives("AC");
    lab.test("problems/p/solutions/off.sh").gives("WA");
    lab.shell("cd problems/p/solutions && judge run off.sh 1").exits(0).says("off");
    lab.judge("test problems/p/solutions/off.sh p").exits(2).says("name it alone");
}

#[test]
fn a_loose_file_finds_the_cases_beside_it() {
    let lab = lab();
    lab.write("loose/a.sh", "cat").judge("loose/a.sh").exits(2).says("no cases beside it");
    lab.case("loose/tests/1", "1", "2").test("loose/a.sh").gives("WA");
    lab.write("loose/a_1.in", "1").write("loose/a_1.ans", "1").case("loose/a_slow_1", "1", "2");
    lab.write("loose/a_input2.txt", "2")
        .write("loose/a_output2.txt", "2")
        .write("loose/.cph/.a.sh_00ff.prob", CPH);
    assert_eq!(lab.test("loose/a.sh").gives("AC AC AC UNCHECKED").column("case"), "a_1 a_input2 cph-1 cph-2");
    std::fs::remove_file(lab.path("loose/.cph/.a.sh_00ff.prob")).unwrap();
    lab.write("loose/a_1.ans", "3").test("loose/a.sh").gives("WA AC");
}

#[test]
fn cases_come_from_the_files_of_other_tools() {
    let lab = lab();
    let cph_ng = r#"{"testcaseOrder": ["b", "a"], "testcases": {
        "a": {"stdin": {"path": "big.txt"}, "answer": {"data": "7"}}, "b": {"stdin": {"data": "6"}, "answer": {"data": "6"}}}}"#;
    lab.write("a.prob", format!("\u{feff}{CPH}")).write("a.json", cph_ng).write("big.txt", "7");
    lab.write("a.yml", "type: Batch\r\ncases:\r\n  - name: sample1\r\n    in: |\r\n      010\r\n    out: |\r\n      010\r\n  - {name: ../up, in: '8', out: '8'}\r\n");
    lab.write("testcases.txt", "input:\n[1]\n2\noutput:\n[1]\n2\n\nInput:\n9\n");
    lab.shell("gzip < a.json > a.bin; for file in a.prob a.bin a.yml testcases.txt; do judge import p $file || exit; done").exits(0);
    let run = lab.test("p");
    assert_eq!(run.gives("AC UNCHECKED AC AC AC AC UNCHECKED AC").column("case"), "1 2 3 4 5 6 7 sample1");
    assert_eq!(lab.read("cases/p/3.in") + &lab.read("cases/p/sample1.in"), "6010\n");
    lab.write("b.bin", "text").judge("import p b.bin").exits(2).says("cph-ng");
}

#[test]
fn any_solution_or_file_can_give_the_answers() {
    let lab = lab();
    lab.write("problems/p/input.spec", "n\n\n1 <= n <= 9\n").case("cases/p/1", "1\n", "1\n");
    lab.write("problems/p/brute.sh", "tr 7 8").write("theirs.sh", "cat");
    lab.judge("stress p --against main").exits(2).says("against itself");
    lab.judge("stress p --against theirs.sh --runs 30").exits(0);
    lab.judge("probe p --solution brute --against main").exits(1).never_says("--against");
    assert_eq!(lab.read("cases/p/probe/1.out"), "7\n");
    lab.judge("test p --solution brute").says("printed by `main`");
}

#[test]
fn a_workspace_and_a_helper_take_a_language() {
    let lab = Lab::new();
    lab.shell("judge init --lang cpp && judge new p && judge new p --with brute --lang python").exits(0);
    assert_eq!(lab.files("problems"), ["p/brute.py", "p/main.cpp", "p/problem.toml"]);
    lab.judge("init").exits(0).says("complete");
    lab.judge("init --lang rust").exits(2).says("exists already");
    lab.judge("new r --lang rust").exits(0);
    assert!(lab.read("problems/Cargo.toml").contains("r/main.rs"));
}

#[test]
fn a_watch_leaves_a_template_alone_until_it_is_saved() {
    let lab = Lab::workspace();
    lab.judge("new p --lang sh").exits(0);
    let judge = lab.case("cases/p/1", "1", "1").start("--watch");
    judge.wait_for("still the template", 1);
    lab.write("problems/p/main.sh", "cat");
    judge.wait_for("passed", 1);
    assert!(!judge.log().contains("WA"));
}
