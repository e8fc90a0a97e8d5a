use crate::lab;

#[test]
fn a_case_is_listed_and_shown_whole() {
    let lab = lab();
    let long: String = (0..60).map(|number| format!("line{number}\n")).collect();
    lab.write("problems/p/main.sh", "sed s/line/out/; echo 'said \x1b[2J' >&2");
    lab.case("cases/p/1", &long, long.replace("line", "ans")).write("cases/p/edge/2.in", "a\r\nb\r\n");
    lab.judge("case show p 1")
        .exits(0)
        .says("line59")
        .says("ans59")
        .says("out59")
        .says("said")
        .never_says("\x1b");
    lab.judge("case list p 'edge/*'").exits(0).says("a / b  no answer").never_says("line0");
    lab.judge("case show p edge/3").exits(2).says("edge/2");
    lab.case("cases/p/1", &long[..long.find("line20").unwrap()], "").judge("test p --case 1").says("line19");
}

#[test]
fn only_a_clean_run_is_accepted_and_only_force_replaces_an_answer() {
    let lab = lab();
    lab.write("cases/p/1.in", "one\r\n").write("cases/p/1.ans", "old\n").write("cases/p/probe/1.in", "two\n");
    lab.write("problems/p/solutions/broken.sh", "echo part; exit 3")
        .write("problems/p/brute.sh", "echo sure");
    lab.judge("test p").says("printed `two`").says("judge case accept p probe/1");
    lab.judge("case accept p --from broken").exits(2).says("RE");
    lab.judge("case accept p '*'").exits(2).says("--force");
    assert!(!lab.path("cases/p/probe/1.out").exists());
    lab.judge("case accept p").exits(0).says("1 case accepted: probe/1");
    lab.judge("case accept problems/p/brute.sh 1 --force").exits(0);
    assert_eq!(
        ["1.in", "1.out", "probe/1.out"].map(|name| lab.read(&format!("cases/p/{name}"))),
        ["one\r\n", "sure\n", "two\n"]
    );
    lab.judge("test p").exits(1).says("printed by `brute`");

    lab.judge("case undo p").exits(0);
    assert!(lab.read("cases/p/1.ans") == "old\n" && !lab.path("cases/p/1.out").exists());
    lab.judge("case undo p").exits(0);
    lab.test("p").gives("WA UNCHECKED");
    lab.judge("case undo p").exits(2).says("nothing to undo");
}

#[test]
fn undo_goes_back_step_by_step_and_loses_nothing_itself() {
    let lab = lab();
    lab.case("cases/p/1", "a\n", "a\n").case("cases/p/v1.2", "b\n", "x\n");
    lab.judge("case rename p 1 v1.2").exits(2).says("already");
    lab.judge("case rename p 1 ../out").exits(2);
    lab.judge("case rename p '*' edge").exits(0).says("edge/1, edge/v1.2");
    lab.judge("case remove p").exits(2);
    lab.judge("case remove p edge").exits(0);
    lab.judge_with_input("add p edge/1 --from main", "newer\n").exits(0);
    lab.judge("case undo p").exits(0).says("edge/1-2, edge/v1.2");
    assert_eq!(lab.test("p").gives("AC AC WA").column("case"), "edge/1 edge/1-2 edge/v1.2");

    lab.judge_with_input("add p edge/1 --force", "newest\n").exits(0);
    lab.judge("case undo p").exits(0).says(".undo/undone/1");
    assert_eq!(lab.read("cases/p/edge/1.out"), "newer\n");
    assert_eq!(lab.read("cases/p/.undo/undone/1/edge/1.in~"), "newest\n");
    lab.judge("case undo p").exits(0);
    assert_eq!(lab.read("cases/p/v1.2.out"), "x\n");
}

#[test]
fn the_editor_gets_the_case_itself() {
    let lab = lab();
    lab.case("cases/p/1", "in\n", "out\n").write("editor.sh", "echo more >> \"$1\"");
    lab.shell("export EDITOR=true; judge case edit p 1").exits(0).says("left as it was");
    lab.write("cases/p/1.in", "saved after the editor returned\n").judge("case undo p").exits(0);
    lab.shell("export EDITOR='sh editor.sh'; judge case edit p && judge add p 1 --edit --force").exits(0);
    assert_eq!(lab.read("cases/p/1.in") + &lab.read("cases/p/1.out"), "in\nmore\nmore\nout\nmore\nmore\n");
    lab.shell("judge case undo p && judge case undo p").exits(0);
    assert_eq!(lab.read("cases/p/1.in") + &lab.read("cases/p/1.out"), "in\nout\n");
    lab.judge("case undo p").exits(2);
}

#[test]
fn a_pasted_line_arrives_whole() {
    if !crate::support::has("python3") {
        return;
    }
    let lab = lab();
    let typist = "import os, pty, sys
pid, terminal = pty.fork()
if not pid: os.execv(sys.argv[1], [sys.argv[1], 'add', 'p'])
shown = b''
for prompt, keys in (b'input,', b'7 ' * 5000 + b'9\\x7f8\\n\\x04'), (b'output,', b'wrong\\x15right\\x04'), (b'added', b''):
    while prompt not in shown: shown += os.read(terminal, 65536)
    while keys: keys = keys[os.write(terminal, keys):]
os.wait()";
    crate::support::Run::of(lab.program("python3").args(["-c", typist, crate::support::JUDGE])).exits(0);
    assert_eq!(lab.read("cases/p/1.in"), "7 ".repeat(5000) + "8\n");
    assert_eq!(lab.read("cases/p/1.out"), "right\n");
}
