use rustix::process::Signal;

use crate::support::{Lab, eventually};

const SUM: &str = "read n; read all; s=0; for x in $all; do s=$((s + x)); done; echo $s";

/// `n`, then n numbers from 1 to 99. The solver runs `bug` on each, as `$x`.
fn lab(bug: &str) -> Lab {
    let lab = Lab::workspace();
    let generator = "n=$(($2 + 4)); echo $n; x=$1; for i in $(seq $n); do x=$(((x * 75 + 74) % 65537)); printf '%d ' $((x % 99 + 1)); done; echo";
    let validator = "read n && read all && set -- $all && [ $# = $n ] && [ $n -ge 1 ] && for x; do [ $x -ge 1 ] || exit 1; done";
    lab.write("problems/p/gen.sh", generator)
        .write("problems/p/validator.sh", validator)
        .write("problems/p/brute.sh", SUM);
    lab.write("problems/p/main.sh", SUM.replace("do s=", &format!("do {bug}; s=")));
    lab
}

#[test]
fn the_smallest_failure_is_saved_and_can_be_found_again() {
    let lab = lab("[ $x -gt 90 ] && x=0");
    let run = lab.judge("stress p");
    run.exits(1).says("expected `91`, got `0`").says("judge test p --case stress/1");
    assert_eq!([lab.read("cases/p/stress/1.in"), lab.read("cases/p/stress/1.out")], ["1\n91\n", "91\n"]);
    lab.shell(run.stdout.lines().find_map(|line| line.strip_prefix("repeat  ")).unwrap()).exits(1);
    lab.test("p").gives("WA");
}

#[test]
fn a_shrunk_input_fails_in_the_same_way() {
    let lab = lab("[ $n -lt 3 ] && x=0; [ $x -gt 50 ] && [ $n -ge 3 ] && kill -SEGV $$");
    lab.judge("stress p --seed 1").exits(1).says("SIGSEGV");
    let mut numbers: Vec<u32> =
        lab.read("cases/p/stress/1.in").split_whitespace().map(|word| word.parse().unwrap()).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, [1, 1, 3, 51]);
}

#[test]
fn limits_are_found_too() {
    for (deed, verdict) in [("spin 60000", "TLE"), ("fill 100", "MLE")] {
        let lab = lab(&format!("[ $n -gt 5 ] && {} {deed}", crate::support::rogue()));
        lab.judge("stress p --seed 1 --time-limit 300ms --memory-limit 32 --shrink-time 1")
            .exits(1)
            .says(&format!("{verdict} in run 21"));
    }
}

#[test]
fn the_finding_does_not_depend_on_the_number_of_jobs() {
    let finding = |jobs: usize| {
        let lab = lab("[ $x = 42 ] && x=0");
        std::fs::remove_file(lab.path("problems/p/validator.sh")).unwrap();
        let run = lab.judge(&format!("stress p --seed 5 -j {jobs} --shrink-time 10m"));
        (run.exits(1).says("judge spec p").stdout.clone(), lab.read("cases/p/stress/1.in"))
    };
    assert_eq!(finding(1), finding(7));
}

#[test]
fn a_right_solver_passes_and_leaves_no_case() {
    let lab = lab("true");
    lab.judge("stress p --runs 30").exits(0).says("30 runs");
    lab.judge("stress p --duration 300ms").exits(0);
    assert!(lab.files("cases").is_empty());
}

#[test]
fn a_helpers_fault_is_never_the_solvers() {
    for (helper, script, complaint) in [
        ("gen", "exit 3", "`gen` did not run cleanly"),
        ("gen", "echo 2; echo 1", "the generator is at fault"),
        ("brute", "kill -ABRT $$", "`brute` did not run cleanly"),
        ("validator", "kill -SEGV $$", "the validator failed"),
        ("checker", "exit 3", "the checker failed"),
    ] {
        let lab = lab("x=0");
        lab.write(&format!("problems/p/{helper}.sh"), script)
            .judge("stress p --seed 4")
            .exits(2)
            .says(complaint)
            .says("`gen 4 1`");
        assert!(lab.files("cases").is_empty());
    }
    for helper in ["gen", "brute"] {
        let lab = lab("x=0");
        std::fs::remove_file(lab.path(&format!("problems/p/{helper}.sh"))).unwrap();
        lab.judge("stress p").exits(2).says(&format!("judge new p --with {helper}"));
    }
}

#[test]
fn a_checker_or_an_interactor_can_stand_in_for_the_brute() {
    for (role, script) in
        [("checker", "[ $(cat \"$2\") != 0 ]"), ("interactor", "cat \"$1\"; read sum; [ $sum != 0 ]")]
    {
        let lab = lab("x=0");
        std::fs::remove_file(lab.path("problems/p/brute.sh")).unwrap();
        lab.write(&format!("problems/p/{role}.sh"), script).judge("stress p").exits(1);
        assert_eq!(
            (lab.files("cases/p"), lab.read("cases/p/stress/1.in")),
            (vec!["stress/1.in".into()], "1\n1\n".into())
        );
    }
}

#[test]
fn a_checker_that_reads_the_answer_blames_nobody() {
    let lab = lab("true");
    std::fs::remove_file(lab.path("problems/p/brute.sh")).unwrap();
    lab.write("problems/p/checker.sh", "cmp -s \"$2\" \"$3\"");
    lab.judge("stress p").exits(2).says("the checker reads ANSWER");
    // This one passes any output where the answer is empty.
    lab.write("problems/p/checker.sh", "for x in $(cat \"$3\"); do grep -qx $x \"$2\" || exit 1; done");
    lab.case("cases/p/1", "1\n5\n", "5\n").judge("stress p").exits(2).says("the checker reads ANSWER");
    // This one reads the answer only for some outputs, which the case does not show.
    lab.write("problems/p/checker.sh", "! grep -q '[02468]$' \"$2\" || cmp -s \"$2\" \"$3\"");
    lab.judge("stress p --seed 1 --runs 20").exits(0).says("not checked");
    assert_eq!(lab.files("cases/p"), ["1.in", "1.out"]);
}

#[test]
fn a_seed_that_makes_no_legal_input_is_passed_over() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", "n\n1 <= n <= 5").write("problems/p/main.sh", "cat");
    // It refuses all that the second round makes.
    let count = lab.path("count").display().to_string();
    lab.write("problems/p/brute.sh", "cat").write(
        "problems/p/validator.sh",
        format!("printf x >> '{count}'; n=$(wc -c < '{count}'); [ $n = 1 ] || [ $n -gt 201 ]"),
    );
    lab.judge("stress p --runs 9 -j 1").exits(0).says("8 runs");
}

#[test]
fn an_input_that_may_be_illegal_is_shown_and_not_saved() {
    let lab = lab("[ $x -gt 90 ] && x=0");
    std::fs::remove_file(lab.path("problems/p/validator.sh")).unwrap();
    let run = lab.judge("stress p --seed 1 --shrink-time 10m");
    run.exits(1).says("not saved as a case").says("expected `95`, got `4`");
    let ones = |input: String| input.split_whitespace().filter(|word| *word == "1").count();
    assert_eq!(ones(lab.read(".judge/shrunk.in")), 4);
    assert!(ones(lab.read("cases/p/stress/1.in")) < 2);
}

#[test]
fn an_interrupt_keeps_the_best_so_far() {
    let lab = lab("x=0");
    let stall =
        format!("read n; [ $n -ge 5 ] || {{ touch '{}'; sleep 300; }}", lab.path("shrinking").display());
    let mut judge = lab.write("problems/p/validator.sh", stall).start("stress p --shrink-time 10m");
    assert!(eventually(|| lab.path("shrinking").exists()));
    assert_eq!(judge.end_with(Signal::INT), Some(130));
    lab.test("p").gives("WA");
}

#[test]
fn past_the_brutes_depth_only_crashes_count_at_any_number_of_jobs() {
    for jobs in [1, 6] {
        let lab = Lab::workspace();
        let brute = format!("read n; [ $n = 11 ] && {} nap 300 fill 2100; echo $n", crate::support::rogue());
        lab.write("problems/p/gen.sh", "echo $2").write("problems/p/brute.sh", brute);
        lab.write("problems/p/main.sh", "read n; [ $n = 12 ] && n=0; [ $n = 20 ] && exit 1; echo $n");
        lab.judge(&format!("stress p -j {jobs} --shrink-time 1ms"))
            .exits(1)
            .says("RE in run")
            .says("at size 11");
    }
}

#[test]
fn passing_tests_are_dropped_with_their_count() {
    let lab = Lab::workspace();
    let each_test = |body: &str| {
        format!(
            "read t && [ $t -ge 1 ] || exit 1; for i in $(seq $t); do read n && read all && set -- $all && {body} || exit 1; done; ! read more"
        )
    };
    lab.write("problems/p/gen.sh", "printf '3\\n2\\n5 6\\n3\\n1 987654321 2\\n1\\n7\\n'");
    lab.write("problems/p/validator.sh", each_test("[ $# = $n ]"))
        .write("problems/p/brute.sh", each_test("echo $all"));
    lab.write("problems/p/main.sh", each_test("echo $all | sed 's/[0-9]\\{9\\}/0/'"));
    lab.judge("stress p --shrink-time 10m").exits(1).never_says("cut short");
    assert!(lab.read("cases/p/stress/1.in").starts_with("1\n1\n1"));
    lab.write("problems/p/brute.sh", "true")
        .judge("stress p --shrink-time 1ms")
        .says("brute printed nothing")
        .says("cut short");
}

#[test]
fn a_failure_that_does_not_repeat_is_saved_with_a_warning() {
    let lab = Lab::workspace();
    lab.write("problems/p/gen.sh", "echo $1").write("problems/p/brute.sh", "cat");
    lab.write("problems/p/main.sh", format!("mkdir '{}' 2> /dev/null || cat", lab.path("once").display()));
    lab.judge("stress p --seed 1 -j 1").exits(1).says("does not always repeat").says("10 of 10");
    lab.write("problems/p/main.sh", "true").judge("stress p --seed 1").exits(1).never_says("always repeat");
}

#[test]
fn a_finding_is_repeated_against_the_answer_that_it_has() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.sh", "echo 1").case("cases/p/1", "1\n", "2\n");
    lab.write("problems/p/brute.sh", format!("echo run >> '{}'; echo 2", lab.path("runs").display()));
    lab.judge("stress p --case 1").exits(1);
    // It is held against the case once, and asked for the answer once.
    assert_eq!(lab.read("runs"), "run\nrun\n");
}

#[test]
fn an_untouched_starter_brute_blames_nobody() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.py", "print(int(input()) ** 2)")
        .write("problems/p/input.spec", "n\n1 <= n <= 9");
    // The starter prints its input, which is right on this case.
    lab.case("cases/p/1", "1\n", "1\n").judge("new p --with brute").exits(0);
    lab.judge("stress p").exits(2).says("still the starter");
    lab.judge("probe p --duration 2").exits(0).says("still the starter").says("no answer checked");
    assert_eq!(lab.files("cases/p"), ["1.in", "1.out"]);
}

#[test]
fn a_failure_says_whose_answer_it_expects() {
    let lab = lab("x=0");
    lab.judge("stress p").exits(1).says("the brute's");
    lab.judge("test p").exits(1).says("printed by `brute`");
    lab.write("cases/p/stress/1.out", "12345\n").judge("test p").exits(1).never_says("printed by");
}

#[test]
fn short_texts_match_in_any_letter_and_answers_that_are_all_alike_are_a_doubt() {
    let lab = Lab::workspace();
    let equal = "read s t; [ $s = $t ] && echo YES || echo NO";
    lab.write("problems/p/input.spec", "s t\nlen(s) = 3\nlen(t) = 3\ns in [a-z]\nt in [a-z]\n");
    lab.write("problems/p/brute.sh", equal).write("problems/p/main.sh", equal.replace("$s =", "${s%z} ="));
    lab.judge("stress p --seed 1 --runs 3000").exits(1).says("expected `YES`");
    lab.write("problems/p/main.sh", equal)
        .judge("stress p --seed 1 --runs 100")
        .exits(0)
        .never_says("answers were");
    std::fs::remove_dir_all(lab.path("cases")).unwrap();
    lab.write("problems/p/main.sh", "echo NO").write("problems/p/brute.sh", "echo NO");
    lab.judge("stress p --runs 100").exits(0).says("100% of the answers were `NO`");
}
