//! What a probe finds beyond the fixed shapes, and what it can say with no brute.

use serde_json::{Value, json};

use crate::support::{Lab, has};

const LISTS: &str =
    "t\nrepeat t:\n n\n a[n]\n1 <= t <= 5000\n1 <= n <= 100\n1 <= a <= 10^9\nsum(n) <= 10^5\n";

/// Returns a C solver that prints `s` for each list, which is its greatest value until `work` changes it.
fn greatest(work: &str) -> String {
    format!(
        "#include <stdio.h>\nint t, n, a[100];\nint main(void) {{\nfor (scanf(\"%d\", &t); t--;) {{ int s = 0; scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) {{ scanf(\"%d\", &a[i]); s = a[i] > s ? a[i] : s; }}\n{work}\nprintf(\"%d\\n\", s); }} }}\n"
    )
}

fn with_lists(work: &str) -> Lab {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", LISTS).write("problems/p/main.c", greatest(work));
    lab.case("cases/p/1", "2\n3\n1 9 4\n3\n5 2 6\n", "9\n6\n");
    lab
}

fn finding(lab: &Lab) -> Value {
    lab.judge("probe p --duration 10m --format json").exits(1).json()["findings"][0].clone()
}

fn message(finding: &Value) -> &str {
    finding["message"].as_str().unwrap()
}

#[test]
fn rare_lists_and_the_sources_constants_are_tried() {
    for (work, token) in [
        ("s += n == 6 && a[0] == a[5] && a[1] < a[2] && a[2] < a[3] && a[4] + 1 == a[0];", "6"),
        ("if (s == 987654 + 1) s = 0;", "987655"),
    ] {
        let lab = with_lists(work);
        lab.write("problems/p/brute.c", greatest(""));
        assert_eq!(finding(&lab)["verdict"], "WA");
        let input = lab.read("cases/p/probe/1.in");
        assert!(input.starts_with("1\n") && input.split_whitespace().any(|own| own == token), "{input}");
    }
}

#[test]
fn legal_inputs_grow_from_the_cases_where_the_validator_refuses_fresh_ones() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", "key x\n1 <= key, x <= 10^9").case("cases/p/1", "31415 5\n", "");
    lab.write("problems/p/validator.sh", "read key x; [ $key = 31415 ]");
    lab.write("problems/p/main.sh", "read key x; [ $x != 6 ]");
    assert_eq!(finding(&lab)["shape"], "a case with a few values changed");
    assert_eq!(lab.read("cases/p/probe/1.in"), "31415 6\n");
}

#[test]
fn an_output_outside_its_rule_is_wrong_in_a_probe_and_in_a_test() {
    let lab = with_lists("s -= n;");
    lab.case("cases/p/1", "1\n1\n5\n", "4\n").write("problems/p/input.spec", format!("{LISTS}0 <= output"));
    assert!(message(&finding(&lab)).contains("which breaks `0 <= output`"));
    lab.test("p").gives("AC WA");
    lab.write("problems/p/input.spec", format!("{LISTS}output < 4"));
    lab.judge("probe p").exits(2).says("rejects the answer cases/p/1.out");
}

#[test]
fn an_answer_that_changes_when_its_sub_test_runs_alone_is_wrong() {
    let lab = with_lists("if (n < 3 && a[2] > s) s = a[2];");
    let found = finding(&lab);
    assert!(found["verdict"] == "WA" && message(&found).contains("when it runs alone"), "{found}");
    lab.write("problems/p/problem.toml", "several-answers = true");
    lab.judge("probe p --duration 2").exits(0);
}

#[test]
fn rounds_that_the_cases_show_to_depend_on_each_other_are_not_run_alone() {
    let lab = with_lists("static int most; s = most = s > most ? s : most;");
    lab.case("cases/p/1", "2\n1\n9\n1\n5\n", "9\n9\n").judge("probe p --duration 2").exits(0);
}

#[test]
fn an_answer_that_changes_with_fresh_memory_is_wrong() {
    let lab =
        with_lists("if (n == 1) { volatile unsigned char *extra = __builtin_malloc(99); s += extra[50]; }");
    let found = finding(&lab);
    assert!(found["verdict"] == "WA" && message(&found).contains("fresh memory"), "{found}");
}

#[test]
fn doubts_are_said_and_are_no_findings() {
    let doubts =
        |lab: &Lab| lab.judge("probe p --duration 3 --format json").exits(0).json()["doubts"].clone();
    assert_eq!(doubts(&with_lists("")), json!([]));
    let marker = doubts(&with_lists("if (n == 1) s = 1e9 + 9;"));
    assert_eq!(marker, json!(["on `1 / 1 / 1` the answer is 1000000009, a constant of the source"]));
    let lab = with_lists("if (n == 1) s = -1;");
    lab.write("problems/p/statement.md", "Print the sum.");
    assert_eq!(doubts(&lab), json!(["on `1 / 1 / 1` the answer is -1, a constant of the source"]));
    lab.write("problems/p/statement.md", "Print the sum, or -1.");
    assert_eq!(doubts(&lab), json!([]));

    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", "n\n1 <= n <= 30")
        .write("problems/p/problem.toml", "tolerance = 1e-9");
    for (format, count) in [("%g", 1), ("%.12f", 0), ("%.17g", 0)] {
        lab.write("problems/p/main.sh", format!("awk '{{ printf \"{format}\\n\", $1 / 7 + $1 / 64 }}'"));
        assert_eq!(doubts(&lab).as_array().unwrap().len(), count, "{format}");
    }
}

#[test]
fn a_line_that_no_case_runs_is_offered_in_each_language() {
    let in_c = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);\nif (n == 7) {\nn = 0;\n}\nprintf(\"%d\\n\", n); }";
    let in_rust = "fn main() {\nlet mut n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\n\
        if n == 7 {\nn = 0;\n}\nprintln!(\"{n}\");\n}";
    let in_python = "n = int(input())\n\nif n == 7:\n    n = 0\nprint(n)";
    for (file, source) in [("main.c", in_c), ("main.cpp", in_c), ("main.rs", in_rust), ("main.py", in_python)]
    {
        if !cfg!(target_os = "linux") && file != "main.py" {
            continue;
        }
        let lab = Lab::workspace();
        lab.write("problems/p/input.spec", "n\n6 <= n <= 7").write(&format!("problems/p/{file}"), source);
        lab.case("cases/p/1", "6\n", "6\n");
        let report = lab.judge("probe p --duration 10m --format json").exits(0).json();
        assert_eq!(report["to_check"][0], json!({"input": "7\n", "output": "0\n", "lines": [4]}), "{file}");
        lab.case("cases/p/2", "7\n", "0\n").judge("probe p --duration 10m").exits(0).never_says("check 1");
    }
}

#[test]
fn the_solver_that_was_too_slow_is_compared_with_its_successor() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", "n\n1 <= n <= 9").case("cases/p/1", "2\n", "4\n");
    lab.write("problems/p/main.sh", "read n; while [ $n = 9 ]; do :; done; echo $((n * n))");
    lab.judge("probe p --time-limit 200ms").exits(1).says("TLE");
    lab.write("problems/p/main.sh", "read n; echo $((n == 5 ? 0 : n * n))");
    let run = lab.judge("probe p --duration 10m");
    run.exits(0)
        .says("your last solver that was too slow")
        .says("on `5` this solver answers `0`")
        .says("`25`");
}

#[test]
fn a_time_out_names_its_line_in_each_language() {
    let in_c = "int main() {\nvolatile long s = 0;\nfor (;;) s = s + 1;\n}";
    let in_rust = "fn main() {\nlet mut s = 1u64;\nloop { s = std::hint::black_box(s) + 1; }\n}";
    let in_java = "public class Main { public static void main(String[] args) {\nlong s = 0;\nwhile (s != 1) s += 2;\n} }";
    let in_python = "s = 0\n\nprint(sum(range(10**12)))";
    for (file, source) in [
        ("main.c", in_c),
        ("main.cpp", in_c),
        ("main.rs", in_rust),
        ("Main.java", in_java),
        ("main.py", in_python),
    ] {
        if (file == "Main.java" && !has("javac")) || (!cfg!(target_os = "linux") && file != "main.py") {
            continue;
        }
        let lab = Lab::workspace();
        lab.write(&format!("problems/p/{file}"), source).case("cases/p/1", "", "1\n");
        let run = lab.judge("test p --time-limit 1s");
        run.exits(1).says("% of the time").says(&format!("problems/p/{file}:3"));
    }
}

#[test]
fn a_large_regular_finding_comes_with_a_short_generator() {
    let tree = "n\nrepeat n-1:\n u v\n2 <= n <= 50000\n1 <= u, v <= n\ntree(u, v)";
    let text = "n s\na[n]\n1 <= n <= 50000\n1 <= a <= 10^9\ns in [ab]\nlen(s) = n";
    for (spec, crash) in
        [(tree, "[ $(grep -c '^1 ') -lt 49999 ]"), (text, "[ $(tr -cd 0 | wc -c) -lt 450000 ]")]
    {
        let lab = Lab::workspace();
        lab.write("problems/p/input.spec", spec).write("problems/p/main.sh", crash);
        let generator = finding(&lab)["generator"].as_str().unwrap().to_owned();
        assert!(std::fs::metadata(&generator).unwrap().len() < 200);
        lab.shell(&format!("python3 '{generator}' | cmp - cases/p/probe/1.in")).exits(0);
    }
}
