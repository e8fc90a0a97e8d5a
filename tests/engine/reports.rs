use crate::lab_with;
use crate::support::{Lab, Run};

fn shown(expected: &str, printed: impl AsRef<[u8]>, flags: &str) -> Run {
    let lab = Lab::new();
    lab.case("t/1", "3 4\n", expected).write("printed", printed);
    lab.judge(&format!("test --command 'cat printed' --cases t {flags}"))
}

#[test]
fn a_failure_explains_itself() {
    let lab = Lab::new();
    lab.case("t/my case", "3 4\n", "a\nb\n10 20 30\nc\n");
    let run = lab.judge(&format!(
        "test {} --time-limit 3s -j 1",
        lab.script("printf 'a\\nb\\n10 21 30\\nc\\n'; echo hmm >&2")
    ));
    run.exits(1).says(
        "line 3: expected `20`, got `21`
input  t/my case.in
   1 │ 3 4
diff  - expected  + output
   1 │ a
   2 │ b
-  3 │ 10 20 30
+  3 │ 10 21 30
     │     ^
   4 │ c
stderr
     │ hmm
",
    );
    let rerun = run.stdout.lines().find_map(|line| line.strip_prefix("rerun  ")).unwrap();
    assert_eq!(rerun, "judge test --case 'my case' --cases t --command 'sh solver.sh' --time-limit 3s");
    lab.shell(rerun).exits(1).says("got `21`");
}

#[test]
fn a_missing_line_is_shown_as_one() {
    shown("1\n2\n3\n4\n", "1\n3\n4\n", "")
        .says("-  2 │ 2\n   2 │ 3\n   3 │ 4\n")
        .says("expected (4 lines)  + output (3 lines)");
}

#[test]
fn invisible_differences_are_made_visible() {
    shown("a b\n", "a\u{a0}b\n", "").says(r"│ a\u{a0}b");
    shown("a b\n", "a\tb\n", "").says("│ a→b").says("`--compare tokens` would pass");
    shown("a\n", "a  \n", "--compare exact").says("│ a··");
    shown("a\n", "a", "--compare exact").says("(no newline)");
}

#[test]
fn numbers_within_the_tolerance_are_not_shown_as_changes() {
    shown("1.0\n2.0\n", "1.5\n2.001\n", "--tolerance 0.01").says("+  1 │ 1.5").says("   2 │ 2.001");
}

#[test]
fn a_report_stays_small_whatever_the_output() {
    let row =
        |wrong: u32| (0..200_000).map(|n| format!("{} ", if n == wrong { 0 } else { n })).collect::<String>();
    let run = shown(&row(0), row(123_456), "");
    assert!(run.says("expected `123456`, got `0`").says("123455 0 123457").stdout.len() < 2000, "{run:?}");

    let lab = lab_with(200);
    let run = lab.judge(&format!("test {}", lab.script("seq 5000; seq 5000 >&2")));
    assert!(run.says("197 more failures").stdout.lines().count() < 150, "{run:?}");
}

#[test]
fn a_solvers_bytes_never_act_on_a_terminal() {
    let lab = lab_with(0);
    lab.case("t/\x1b[2J", "\x1b[2J", "\x1b[2J!");
    for script in ["printf '\\033[2J\\302\\233\\7'", "printf '\\033[2J\\302\\233\\7' >&2; exit 1"] {
        for flags in ["--color always -v", "--format json", "--format junit"] {
            let run = lab.judge(&format!("test {} {flags}", lab.script(script)));
            run.exits(1).never_says("\x1b[2J").never_says("\u{9b}").never_says("\x07");
        }
    }
}

#[test]
fn colours_are_for_those_who_want_them() {
    shown("1", "2", "").never_says("\x1b");
    shown("1", "2", "--color always").says("\x1b[31m");
}

#[test]
fn quiet_and_verbose() {
    assert_eq!(shown("1", "1", "-q").stdout.lines().count(), 1);
    shown("1", "2", "-q").says("WA").never_says("diff");
    assert_eq!(shown("1", "1", "-v").stdout.lines().filter(|line| line.starts_with("AC ")).count(), 2);
}

#[test]
fn json_has_the_promised_fields() {
    let mut document = lab_with(1).test("--command 'echo ok' --cases t").json();
    for figure in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(document["results"][0].as_object_mut().unwrap().remove(figure).unwrap().is_number());
    }
    let result = serde_json::json!({"problem": "t", "solution": "main", "case": "1", "verdict": "AC", "message": null});
    assert_eq!(document, serde_json::json!({"version": 1, "results": [result], "summary": {"AC": 1}}));
}

#[test]
fn junit_marks_failures_and_escapes_text() {
    let lab = lab_with(1);
    lab.case("t/<a>", "", "]]>&").write("t/open.in", "");
    let run = lab.judge("test --command 'echo ok' --cases t --format junit");
    run.says(r#"tests="3" failures="1" errors="0" skipped="1""#)
        .says(r#"name="&lt;a&gt;""#)
        .says("]]&gt;&amp;");
}
