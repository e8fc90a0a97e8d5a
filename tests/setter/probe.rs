//! `judge probe`, and the brief probe before a submission.

use crate::spec::{SUMS, sums};
use crate::support::{Lab, Run};

const ARRAY: &str = "n\na[n]\n1 <= n <= 3000\n1 <= a <= 10^9\n";

/// A C solver that reads `a`, which has room for `room` numbers, and does `work`.
fn in_c(room: usize, work: &str) -> Lab {
    let lab = Lab::workspace();
    let source = format!(
        "#include <stdio.h>\nint n, a[{room}];\nint main(void) {{ scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) scanf(\"%d\", &a[i]);\n{work}\nprintf(\"%lld\\n\", (long long)s); }}\n"
    );
    lab.write("problems/p/main.c", source).write("problems/p/input.spec", ARRAY);
    lab
}

const SUM: &str = "long long s = 0; for (int i = 0; i < n; i++) s += a[i];";

fn only_finding(run: &Run) -> serde_json::Value {
    let findings = run.exits(1).json()["findings"].clone();
    assert_eq!(findings.as_array().unwrap().len(), 1, "{findings}");
    findings[0].clone()
}

#[test]
fn a_right_solver_raises_no_alarm_and_leaves_no_case() {
    let lab = in_c(3000, SUM);
    let run = lab.judge("probe p --duration 3");
    run.exits(0).says("up to n = 3000: random values").says("in the debug build too, no answer checked");
    assert!(lab.files("cases").is_empty());
    lab.judge("probe p --duration 1ms").exits(0).says("no time for");
    lab.judge("probe p --plot problems/p/main.c").exits(2).says(".svg");
}

#[test]
fn the_debug_build_finds_an_overflow_and_a_short_array() {
    let lab = in_c(3000, &SUM.replace("long long", "int"));
    let found = only_finding(&lab.judge("probe p --duration 10m --format json"));
    let message = found["message"].as_str().unwrap();
    assert!(
        message.contains("overflow") && message.contains("main.c:5") && found["debug"] == true,
        "{found}"
    );
    assert!(lab.read("cases/p/probe/1.in").len() < 100);
    lab.test("p --debug").gives("RE");
    lab.test("p").gives("RE");
    lab.write("problems/p/main.c", lab.read("problems/p/main.c").replace("int s", "long long s"));
    lab.test("p").gives("UNCHECKED");

    let lab = in_c(2999, SUM);
    let run = lab.judge("probe p --duration 10m");
    run.exits(1).says("main.c:4").says("n = 3000").says("--case probe/1");
}

#[test]
fn a_time_out_is_real_and_comes_with_its_growth() {
    let cubic = "volatile long long s = 0; for (long long i = 0; i < 1LL * n * n * n; i++) s += a[0] % 2;";
    let lab = in_c(3000, cubic);
    let run = lab.judge("probe p --time-limit 500ms --duration 10m --format json --plot growth.svg");
    assert_eq!(only_finding(&run)["verdict"], "TLE");
    let report = run.json();
    let sizes: Vec<u64> =
        report["growth"].as_array().unwrap().iter().map(|point| point["size"].as_u64().unwrap()).collect();
    assert!(sizes.len() > 2 && sizes.windows(2).all(|pair| pair[1] / 2 == pair[0]), "{report}");
    assert!(lab.read("growth.svg").contains(">TLE<") && lab.read("growth.svg").contains("limit 256 MiB"));
    assert_eq!(only_finding(&run)["location"]["line"], 5);
    lab.test("p --time-limit 500ms").gives("TLE");
}

#[test]
fn a_shape_is_named() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", "n\nrepeat n-1:\n u v\n2 <= n <= 300\n1 <= u, v <= n\ntree(u, v)");
    lab.write("problems/p/main.sh", "[ $(grep -c '^1 ') -lt 250 ]");
    assert_eq!(only_finding(&lab.judge("probe p --duration 10m --format json"))["shape"], "a star");
}

#[test]
fn a_brute_adds_wrong_answers() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", SUMS).write("problems/p/main.sh", sums("[ $x = 1 ] && x=0"));
    lab.judge("probe p --duration 1").exits(0).says("no answer checked");
    lab.write("problems/p/brute.sh", sums("true"));
    let found = only_finding(&lab.judge("probe p --format json"));
    assert_eq!([&found["verdict"], &found["shape"], &found["case"]], ["WA", "the least input", "probe/1"]);
    lab.test("p").gives("WA");
    lab.write("problems/p/brute.sh", "exit 3")
        .judge("probe p --duration 1")
        .exits(0)
        .says("the brute crashes");
}

#[test]
fn a_checker_that_needs_an_answer_raises_no_alarm() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", SUMS).write("problems/p/main.sh", sums("[ $x = 1 ] && x=0"));
    lab.write("problems/p/checker.sh", "cmp -s \"$2\" \"$3\"");
    lab.judge("probe p --duration 1").exits(0).says("no answer checked");
    lab.case("cases/p/1", "1\n1\n5\n", "5\n");
    lab.judge("probe p --duration 1").exits(0).says("no answer checked");
    lab.write("problems/p/checker.sh", "! grep -qx 0 \"$2\"")
        .judge("probe p")
        .exits(1)
        .says("WA on the least input");
}

#[test]
fn a_generator_goes_up_to_its_own_limit() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.sh", "read n; [ $n -le 5000 ]").judge("probe p").exits(2).says("judge spec p");
    lab.write("problems/p/gen.sh", "echo $2").judge("probe p").exits(0).says("shows no largest SIZE");
    lab.write("problems/p/validator.sh", "read n; [ $n -le 5000 ]")
        .judge("probe p")
        .exits(0)
        .says("up to size 5000");
    std::fs::remove_file(lab.path("problems/p/validator.sh")).unwrap();
    lab.write("problems/p/gen.sh", "echo $(($2 < 10000 ? $2 : 10000))")
        .judge("probe p")
        .exits(1)
        .says("`gen 1 10000`");
}

#[test]
fn a_solver_that_does_not_compile_is_a_finding() {
    let lab = in_c(1, "oops");
    assert_eq!(only_finding(&lab.judge("probe p --format json"))["verdict"], "CE");
}

#[test]
fn submit_probes_first_or_says_that_it_cannot() {
    let lab = in_c(2999, SUM);
    let submit = "submit p --site cses --dry-run";
    lab.write("problems/p/problem.toml", "url = 'https://cses.fi/problemset/task/1'").case(
        "cases/p/1",
        "1\n5\n",
        "5\n",
    );
    lab.judge(submit).exits(1).says("probe/1").says("--force sends it").never_says("dry run");
    lab.judge(&format!("{submit} --force")).exits(0).says("dry run");
    std::fs::remove_dir_all(lab.path("cases/p/probe")).unwrap();
    lab.write("problems/p/input.spec", ARRAY.replace("3000", "2999"))
        .judge(submit)
        .exits(0)
        .says("a brief probe found nothing");
    lab.write("problems/p/input.spec", "n").judge(submit).exits(0).says("could not be probed");
    std::fs::remove_file(lab.path("problems/p/input.spec")).unwrap();
    lab.judge(submit).exits(0).says("only tiny cases ran, up to 4 B");
}

#[test]
fn a_finding_outlasts_a_later_error() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.sh", "exit 3").write("problems/p/gen.sh", "[ $2 -lt 100 ] && echo $2");
    lab.judge("probe p --max-size 100 --duration 10m").exits(1).says("probe/1").says("`gen 1 100`");
}

#[test]
fn a_checker_that_fails_on_large_inputs_is_named() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", ARRAY).write("problems/p/main.sh", "true").case(
        "cases/p/1",
        "1\n1\n",
        "",
    );
    lab.write("problems/p/checker.sh", "read n < \"$1\"; [ $n -lt 100 ] || kill -SEGV $$");
    lab.judge("probe p --duration 3").exits(0).says("some answers are not checked").says("SIGSEGV");
}

#[test]
fn a_spec_that_rejects_a_case_is_not_gone_by() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", ARRAY).write("problems/p/main.sh", "true");
    lab.write("problems/p/brute.sh", "true").case("cases/p/small", "2\n1 5\n", "");
    lab.case("cases/p/large", format!("3001\n{}\n", "777 ".repeat(3001)), "");
    for command in ["probe p", "stress p"] {
        lab.judge(command).exits(2).says("input.spec rejects cases/p/large.in").says("n = 3001");
    }
}

#[test]
fn a_brute_is_not_held_against_itself() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", "n\n1 <= n <= 3").write("problems/p/brute.sh", "cat");
    lab.judge("probe p --solution brute").exits(0).says("no answer checked");
    lab.judge("stress p --solution brute").exits(2).says("against itself");
}

#[test]
fn a_brute_that_fails_a_case_blames_nobody() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", "n\n1 <= n <= 9")
        .write("problems/p/main.sh", "read n; echo $((n * n))");
    lab.case("cases/p/1", "1\n", "1\n").case("cases/p/2", "3\n", "9\n");
    for (brute, complaint) in
        [("cat", "the brute fails case 2: WA"), ("exit 4", "the brute fails case 1: RE")]
    {
        lab.write("problems/p/brute.sh", brute);
        lab.judge("probe p").exits(0).says(complaint).says("no answer checked");
        lab.judge("stress p").exits(2).says(complaint);
        lab.judge("add p --generate 2").exits(2).says(complaint);
    }
    assert_eq!(lab.files("cases/p"), ["1.in", "1.out", "2.in", "2.out"]);
    // A brute may refuse a case that is too much for it.
    lab.write("problems/p/brute.sh", "read n; [ $n -lt 3 ] && echo $((n * n * n))");
    lab.judge("probe p").exits(1).says("the brute's, which passes 1 case");
    // Its own answer does not count in its favour.
    lab.judge("probe p").exits(1).says("the brute's, which passes 1 case");
}

#[test]
fn a_finding_is_listed_until_the_solver_changes() {
    let lab = in_c(3000, &SUM.replace("long long", "int"));
    lab.case("cases/p/1", "1\n5\n", "5\n");
    let listed = || {
        let row = &lab.judge("list --format json").json()["problems"][0];
        (row["verdict"].as_str().unwrap().to_owned(), row["out_of_date"] == true)
    };
    lab.judge("test p").exits(0);
    lab.judge("probe p --duration 10m").exits(1);
    assert_eq!(listed(), ("RE".into(), false));
    lab.judge("test p --case 1").exits(0);
    assert_eq!(listed(), ("RE".into(), false));
    lab.write("problems/p/main.c", lab.read("problems/p/main.c").replace("int s", "long long s"));
    assert_eq!(listed(), ("AC".into(), true));
}

#[test]
fn a_limit_that_is_not_round_is_reached_by_the_generator() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.sh", "true").write("problems/p/gen.sh", "echo $2");
    for limit in [7, 4000, 12_345] {
        lab.write("problems/p/validator.sh", format!("read n; [ $n -le {limit} ]"));
        lab.judge("probe p --duration 10m").exits(0).says(&format!("up to size {limit}:"));
    }
}

#[test]
fn the_duration_binds_a_generator() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.sh", "true").write("problems/p/brute.sh", "true");
    lab.write(
        "problems/p/gen.sh",
        format!("[ $2 -lt 100 ] || {} spin 9000; echo $2", crate::support::rogue()),
    );
    lab.judge("probe p --max-size 100 --duration 1ms").exits(2).says("the time ran out");
}

#[test]
fn with_no_legal_large_input_nothing_is_claimed() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", ARRAY).write("problems/p/main.sh", "true");
    lab.write("problems/p/validator.sh", "read n; [ $n -lt 50 ]");
    lab.judge("probe p --duration 5")
        .exits(2)
        .says("no input of the largest size was legal")
        .says("the validator rejects");
    lab.judge("probe p --max-size 40 --duration 1").exits(0).says("up to n = 40");
}
