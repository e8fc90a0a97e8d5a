use crate::open;
use crate::support::{Lab, SUM_C, eventually};

const SPEC: &str = "a b\n1 <= a, b <= 4\n";

#[test]
fn a_search_finds_a_failure_and_a_save_or_a_key_stops_it() {
    let lab = Lab::workspace();
    lab.write("problems/p/input.spec", SPEC).write("problems/p/brute.sh", "read a b; echo $((a + b))");
    lab.write("problems/p/main.sh", "read a b; echo $((a * b))").case("cases/p/1", "2 2\n", "4\n");
    let Some((_judge, mut page)) = open(&lab) else { return };
    page.sees("#status", "passed").press("b").sees("#search", "saved as stress/1").sees("#status", "1 WA");

    lab.write("problems/p/main.sh", "read a b; echo $((b + a))");
    page.sees("#status", "passed: 2 AC")
        .sees("#cases", "")
        .press("b")
        .sees(".job", "stress")
        .press("q")
        .sees_no(".job");
    page.press("b").sees(".job", "stress");
    lab.write("problems/p/main.sh", "read a b; echo $((b + a + 1))");
    page.sees(".message", "a save stopped").sees("#status", "2 WA");
}

#[test]
fn an_offered_output_is_called_right_or_wrong() {
    let lab = Lab::workspace();
    let branches =
        "if (sum == 7)\n  puts(\"seven\");\n else if (sum == 8)\n  puts(\"eight\");\n else\n  printf(";
    lab.write("problems/p/main.c", SUM_C.replace("printf(", &format!("\n {branches}")));
    lab.write("problems/p/input.spec", SPEC).case("cases/p/1", "2 2\n", "4\n");
    let Some((_judge, mut page)) = open(&lab) else { return };
    page.sees("#status", "passed")
        .press("p")
        .sees("#search .unsure", "no answer checked")
        .sees("#search", "no case runs");
    page.press("y").sees("#search", "right, and saved").sees("#status", "passed: 2 AC");
    page.press("w").sees("textarea[aria-label=answer]:focus", "").types("0").press("Ctrl+Enter");
    page.sees("#status", "2 AC, 1 WA");
}

#[test]
fn a_submission_shows_what_goes_where_and_is_sent_only_as_it_was_seen() {
    let lab = Lab::workspace();
    lab.write("problems/p/main.c", SUM_C).case("cases/p/1", "2 2\n", "5\n");
    let Some((_judge, mut page)) = open(&lab) else { return };
    page.sees("#status", "1 WA")
        .press("s")
        .sees("#submission", "p is not ready")
        .press("Escape")
        .sees_no("#submission");
    lab.write("cases/p/1.out", "4\n");
    page.sees("#status", "passed")
        .press("s")
        .sees("#submission", "the bundle passed")
        .press("c")
        .sees(".message", "clipboard");
    assert_eq!(page.evaluate("navigator.clipboard.readText()"), SUM_C);

    page.sees_no("#submission")
        .press("s")
        .sees("#submission input", "")
        .evaluate("document.querySelector('#submission input').focus()");
    page.types("https://www.acwing.com/problem/content/846/").press("Enter").sees(".order", "acwing.com");
    lab.write("problems/p/main.c", format!("{SUM_C}// changed\n"));
    page.sees_no("#submission").sees_no(".job").press("s").sees(".order", "acwing.com").press("Enter");
    assert!(!lab.path(".judge/sent").exists());
    page.press("Ctrl+Enter").sees(".message", "The source is in");
    assert!(eventually(|| lab.files(".judge/sent").len() == 1));
    assert!(lab.read(&format!(".judge/sent/{}", lab.files(".judge/sent")[0])).contains("// changed"));
}
