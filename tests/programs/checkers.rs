use crate::support::{Lab, Run, has};

fn checked(checker: &str, protocol: &str) -> Run {
    let lab = Lab::workspace();
    lab.case("t/1", "given\r\n", "\u{feff}wanted\r\n").write("check.sh", checker);
    lab.test(&format!("--command 'echo printed' --cases t --checker check.sh --protocol {protocol}"))
}

#[test]
fn testlib_checkers_get_input_output_and_answer() {
    assert_eq!(
        checked("cat \"$1\" \"$2\" \"$3\" >&2; exit 1", "testlib").gives("WA").column("message"),
        "given\nprinted\nwanted"
    );
    for (status, verdict) in [(0, "AC"), (2, "WA"), (4, "WA"), (8, "WA"), (3, "JE"), (7, "JE"), (42, "JE")] {
        checked(&format!("exit {status}"), "testlib").gives(verdict);
    }
}

#[test]
fn kattis_checkers_get_input_answer_and_a_feedback_folder() {
    let run = checked("cat \"$1\" \"$2\" - > \"$3\"judgemessage.txt; exit 43", "kattis");
    assert_eq!(run.gives("WA").column("message"), "given\nwanted\nprinted");
    for (status, verdict) in [(42, "AC"), (0, "JE"), (1, "JE")] {
        checked(&format!("exit {status}"), "kattis").gives(verdict);
    }
}

#[test]
fn a_checker_that_crashes_or_hangs_is_je() {
    checked("kill -SEGV $$", "testlib").gives("JE").exits(2).says("the checker failed: killed by SIGSEGV");
    checked("sleep 300", "testlib").gives("JE").says("idle");
}

#[test]
fn a_checker_that_does_not_compile_or_throws_is_je() {
    let lab = Lab::workspace();
    lab.case("t/1", "", "").write("check.c", "int main( {");
    lab.test("--command true --cases t --checker check.c")
        .gives("JE")
        .exits(2)
        .says("the checker cannot be built");
    if has("python3") {
        lab.write("check.py", "print(1 // 0)")
            .test("--command true --cases t --checker check.py")
            .gives("JE")
            .says("ZeroDivisionError");
    }
}

#[test]
fn with_a_checker_a_case_needs_no_answer() {
    let lab = Lab::workspace();
    lab.write("problems/even/main.sh", "cat")
        .write("problems/even/checker.sh", "[ $(($(cat \"$2\") % 2)) = 0 ]");
    lab.write("cases/even/1.in", "4").write("cases/even/2.in", "5").test("").gives("AC WA");
}
