use crate::support::Lab;
use crate::{confinements, problem};

const BOTH: &str = "input-file = 'add.in'\noutput-file = 'add.out'\n";
const ADD: &str = "read a b < \"add.in\"; echo $((a + b)) > add.out";

fn adding(settings: &str, solver: &str) -> Lab {
    let lab = problem(&[("problem.toml", settings), ("main.sh", solver)]);
    lab.case("cases/p/1", "1 2\r\n", "3\n");
    lab
}

#[test]
fn either_stream_can_be_a_file() {
    for flag in confinements() {
        adding(BOTH, &format!("{ADD}; echo debugging")).test(&format!("p {flag}")).gives("AC");
    }
    adding("input-file = 'add.in'", "cat; read a b < add.in; echo $((a + b))").test("p").gives("AC");
    adding("output-file = 'add.out'", "read a b; echo $((a + b)) > add.out").test("p").gives("AC");
    adding("", ADD).test("p --input-file add.in --output-file add.out").gives("AC");
}

#[test]
fn a_wrong_name_fails_with_a_hint() {
    for (settings, solver, hint) in [
        (BOTH, &*ADD.replace("add.in", "ad.in"), "but the source says `ad.in`"),
        (BOTH, "read a b; echo $((a + b)) > add.out", "stdin is empty"),
        (BOTH, &ADD.replace("add.out", "Add.out"), "`add.out` was not written, but `Add.out` was"),
        (BOTH, &ADD.replace("> add.out", ""), "what is printed to stdout is not judged"),
        (BOTH, "mkfifo add.out", "`add.out` was not written"),
        ("", "echo 3 > add.out", "set `output-file = \"add.out\"`"),
    ] {
        adding(settings, solver).judge("p").exits(1).says("1 WA").says(hint);
    }
    adding(BOTH, &ADD.replace('+', "-")).judge("p").exits(1).never_says("the input is in");
}

#[test]
fn nothing_is_left_from_the_case_before() {
    let lab = adding(BOTH, "read a b < add.in; [ -e note ] || [ $a = 2 ] || echo 3 > add.out; touch note");
    lab.case("cases/p/2", "2 1\n", "3\n").case("cases/p/3", "3 0\n", "3\n").test("p -j 1").gives("AC WA AC");
}

#[test]
fn an_output_file_has_the_output_limit() {
    adding(BOTH, "head -c 2000 /dev/zero > add.out").test("p --output-limit 1KiB").gives("OLE");
}

#[test]
fn a_solver_is_stopped_while_it_writes_too_much() {
    // The files are sparse, so they cost no time. A solver that is not stopped ends in TLE.
    let settings = "output-file = 'add.out'\noutput-limit = '1KiB'\ntime-limit = 5";
    for flag in confinements() {
        for writer in [
            "truncate -s 2K add.out",
            "mkdir logs; for n in $(seq 30); do truncate -s 100M logs/$n; sleep 0.02; done",
            "cd \"$HOME\"; for n in $(seq 30); do truncate -s 100M $n; sleep 0.02; done",
        ] {
            if flag == "--sandbox" || !writer.contains("HOME") {
                adding(settings, &format!("{writer}; sleep 60")).test(&format!("p {flag}")).gives("OLE");
            }
        }
    }
    let lab =
        adding("time-limit = 5", "for n in $(seq 30); do truncate -s 100M $n; sleep 0.02; done; sleep 60");
    lab.test("p").gives("OLE").says("wrote more than 256 MiB to files");
    lab.judge("run p 1").exits(1).says("OLE");
    lab.write("problems/p/interactor.sh", "read sum").test("p").gives("OLE");
}

#[test]
fn a_file_outside_the_working_folder_is_bounded_too() {
    let lab = adding("", "");
    let far = lab.path("far");
    lab.write("problems/p/main.sh", format!("exec truncate -s 4G '{}'", far.display()));
    lab.test("p").gives("OLE");
    assert_eq!(far.metadata().unwrap().len(), 0);
}

#[test]
fn a_scratch_file_is_not_held_to_a_small_output_limit() {
    adding(BOTH, &format!("sleep 0.05; truncate -s 100M scratch; sleep 0.05; {ADD}"))
        .test("p --output-limit 1KiB")
        .gives("AC");
}

#[test]
fn every_command_uses_the_files() {
    let lab = adding(BOTH, ADD);
    lab.write("problems/p/brute.sh", ADD).write("problems/p/gen.sh", "echo $1 $2");
    assert_eq!(lab.judge("run p 1").exits(0).stdout, "3\n");
    assert_eq!(lab.judge_with_input("run p", "5 6\n").exits(0).stdout, "11\n");
    lab.judge_with_input("add p 2 --from brute", "4 4\n").exits(0);
    assert_eq!(lab.read("cases/p/2.out"), "8\n");
    lab.judge("stress p --runs 5").exits(0);
    lab.judge("probe p --max-size 20 --duration 2").exits(0);
    lab.judge("bundle p").exits(0).says("2 AC");
}

#[test]
fn a_name_cannot_leave_the_folder() {
    adding("output-file = '../x'", ADD).judge("p").exits(2).says("line 1").says("not a plain file name");
}
