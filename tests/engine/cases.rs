use crate::lab_with;
use crate::support::Lab;

#[test]
fn files_mean_the_same_however_they_were_saved() {
    let lab = Lab::new();
    let clean = "naïve 迷宫\n\n7\n";
    let crlf = clean.replace('\n', "\r\n");
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{crlf}").encode_utf16().flat_map(order).collect();
    let forms: [Vec<u8>; 4] = [
        crlf.clone().into(),
        format!("\u{feff}{clean}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (index, saved) in forms.iter().enumerate() {
        lab.case(&format!("t/{index}a"), saved, clean).case(&format!("t/{index}b"), clean, saved);
    }
    lab.test("--command cat --cases t --compare exact").gives(&["AC"; 8].join(" "));
    assert_eq!(lab.read("t/0a.in"), crlf);
}

#[test]
fn cases_are_named_by_path_and_sorted_naturally() {
    let lab = lab_with(0);
    for name in ["10", "9", "deep/er/1", "v1.5", ".hidden", ".git/1", "__MACOSX/1"] {
        lab.case(&format!("t/{name}"), "", "ok");
    }
    lab.write("t/UP.IN", "")
        .write("t/UP.Ans", "ok")
        .write("t/9.in~", "")
        .write("t/9.in.bak", "")
        .write("t/notes.txt", "");
    std::os::unix::fs::symlink("nowhere", lab.path("t/.#9.in")).unwrap();
    assert_eq!(lab.test("--command 'echo ok' --cases t").exits(0).column("case"), "9 10 deep/er/1 UP v1.5");
}

#[test]
fn two_answers_are_refused_only_when_they_differ() {
    let lab = lab_with(1);
    lab.write("t/1.ans", "ok\n").test("--command 'echo ok' --cases t").gives("AC");
    lab.write("t/1.ans", "no\n").test("--command 'echo ok' --cases t").exits(2).says("t/1.ans and t/1.out");
}

#[test]
fn what_was_not_checked_is_no_pass() {
    let lab = lab_with(0);
    lab.write("t/stray.out", "")
        .judge("test --command 'echo 41' --cases t")
        .exits(2)
        .says("stray.out has no .in");
    lab.write("t/1.in", "")
        .judge("test --command 'echo 41' --cases t")
        .exits(2)
        .says("UNCHECKED")
        .says("│ 41");
    lab.case("t/2", "", "41").test("--command 'echo 41' --cases t").gives("UNCHECKED AC").exits(0);
    lab.test("--command false --cases t").gives("RE RE");
}

#[test]
fn cases_are_picked_by_name_pattern_or_folder() {
    let lab = lab_with(2);
    lab.case("t/big/1", "", "ok").case("t/big/2", "", "ok").case("t/a[1]", "", "ok");
    let picked = |flags: &str| lab.test(&format!("--command 'echo ok' --cases t {flags}"));
    for (flags, names) in [
        ("--case 1", "1"),
        ("--case t/big/2.in", "big/2"),
        ("--case big", "big/1 big/2"),
        ("--case '*2' --case 1", "1 2 big/2"),
        ("--case a[1]", "a[1]"),
        ("--shard 1/2", "1 a[1] big/2"),
        ("--shard 2/2", "2 big/1"),
    ] {
        assert_eq!(picked(flags).column("case"), names, "{flags}");
    }
    picked("--case bug/1").exits(2).says("did you mean `big/1`?");
    picked("--shard 0/2").exits(2).says("counting from 1");
}

#[test]
fn failures_are_remembered_until_they_pass() {
    let lab = lab_with(3);
    let run = |flags: &str| lab.test(&format!("--command 'echo ok' --cases t {flags}"));
    lab.write("t/2.out", "no");
    run("--fail-fast -j 1").gives("AC WA");
    run("--case 1").gives("AC");
    assert_eq!(run("--failed").column("case"), "2");
    lab.write("t/2.out", "ok");
    run("--failed").gives("AC");
    run("--failed").gives("AC AC AC").says("no case failed last time");
}
