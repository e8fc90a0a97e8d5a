//! `judge import` with a statement. The statements are made up.

use crate::server::{Server, ok, reply};
use crate::support::{Lab, SHELL_LANGUAGE, has};

pub const PEBBLES: &str = r"B. Pebbles
time limit per test
3 seconds
memory limit per test
64 megabytes

Count the pebbles in all the jars.

Input
The first line contains a single integer $n$ ($1 \le n \le 50$).
The second line contains $n$ integers $a_1, a_2, \ldots, a_n$ ($1 \le a_i \le 99$).

Output
Print the number of pebbles.

Example
Input
2
4 5
Output
9
";

const TWICE: &str = "Return twice the first value.

Example 1:

Input: nums = [4,5]
Output: 8

Constraints:

1 <= nums.length <= 50
1 <= nums[i] <= 99
";

fn lab() -> Lab {
    let lab = Lab::workspace();
    lab.write("page.txt", PEBBLES);
    lab
}

fn with_output_section(text: &str) -> String {
    PEBBLES.replace("Print the number of pebbles.", text)
}

#[test]
fn a_statement_makes_a_whole_problem_however_it_was_saved() {
    let lab = lab();
    let run = lab.judge("import p page.txt --lang shell");
    run.exits(0).says("created problems/p/main.sh").says("1 case added: sample/1").says("read whole");
    lab.judge("list").says("Pebbles").says("3 s, 64 MiB");
    assert!(lab.read("problems/p/statement.md").contains("Count the pebbles"));
    lab.write("problems/p/main.sh", "echo 9").test("p").gives("AC");
    lab.judge_with_input("add p", "1\n100\n").exits(2).says("input.spec rejects");

    lab.judge_with_input("import q --lang shell -", format!("\u{feff}{}", PEBBLES.replace('\n', "\r\n")))
        .exits(0);
    for file in ["problem.toml", "input.spec", "statement.md"] {
        assert_eq!(lab.read(&format!("problems/q/{file}")), lab.read(&format!("problems/p/{file}")));
    }
    lab.judge("import p page.txt").exits(0).says("already there").never_says("kept").never_says("set ");
}

#[test]
fn nothing_is_made_of_what_is_no_statement() {
    let lab = lab();
    lab.write("letter.txt", "Dear reader,\n")
        .write("old.txt", b"\xca\xe4\xc8\xeb")
        .write("huge.txt", "x".repeat(5 << 20));
    for (line, complaint) in [
        ("p letter.txt", "no statement"),
        ("p old.txt", "not UTF-8"),
        ("p huge.txt", "over 4 MiB"),
        ("p missing.txt", "cannot read missing.txt"),
        ("p page.txt --lang cobol", "no language"),
        ("'a b' page.txt", "cannot name a problem"),
    ] {
        lab.judge(&format!("import {line}")).exits(2).says(complaint);
        assert!(!lab.path("problems").exists() && !lab.path("cases").exists(), "{line}");
    }
}

#[test]
fn what_the_user_wrote_is_replaced_only_by_force() {
    let lab = lab();
    let settings = "# Mine.\ntime-limit = 7  # slow laptop\nmemory-limit = 64\n\n[expect]\nmain = \"WA\"\n";
    let spec = "k\nx[k]\n1 <= k, x <= 9\n";
    lab.write("problems/p/main.sh", "cat").write("problems/p/problem.toml", settings);
    lab.write("problems/p/input.spec", spec).write("problems/p/statement.md", "My notes.\n");
    let run = lab.judge("import p page.txt");
    run.exits(0).says("kept your time-limit = 7, where the statement has time-limit = \"3s\"");
    run.says("kept your problems/p/input.spec")
        .says("kept your problems/p/statement.md")
        .never_says("memory");
    assert_eq!(
        [lab.read("problems/p/input.spec"), lab.read("problems/p/statement.md")],
        [spec, "My notes.\n"]
    );
    let merged = lab.read("problems/p/problem.toml");
    assert_eq!(
        String::from_iter(merged.split_inclusive('\n').filter(|line| !line.starts_with("title"))),
        settings
    );

    lab.judge("import p page.txt --force").exits(0).never_says("kept");
    assert!(lab.read("problems/p/problem.toml").contains("time-limit = \"3s\"  # slow laptop\n"));
    assert!(
        lab.read("problems/p/input.spec").contains("a[n]")
            && lab.read("problems/p/statement.md").contains("jars")
    );
}

#[test]
fn a_draft_is_replaced_until_it_is_edited() {
    let lab = lab();
    for name in ["p", "q"] {
        lab.write(&format!("problems/{name}/main.sh"), "cat").case(
            &format!("cases/{name}/1"),
            "2 \n4 5",
            "9",
        );
        lab.judge(&format!("spec {name}")).exits(0).says("# guess");
    }
    lab.judge("import p page.txt")
        .exits(0)
        .says("wrote problems/p/input.spec")
        .says("1 case already there: 1");
    assert!(!lab.read("problems/p/input.spec").contains("# guess"));
    lab.write("page.txt", PEBBLES.replace("99", "3 + 5"))
        .judge("import p page.txt")
        .exits(0)
        .never_says("kept");

    lab.write("problems/q/input.spec", lab.read("problems/q/input.spec").replace("<= 5", "<= 7"));
    lab.judge("import q page.txt").exits(0).says("kept your problems/q/input.spec");
}

#[test]
fn a_short_name_counts_only_where_a_sample_confirms_it() {
    let lab = lab();
    lab.write("problems/cf-1-b/main.sh", "cat").case("cases/cf-1-b/1", "2\n4 5\n", "9\n");
    lab.write("problems/cf-1-c/main.sh", "cat").case("cases/cf-1-c/1", "other\n", "9\n");
    lab.judge("import b page.txt").exits(0).says("wrote problems/cf-1-b/input.spec");
    lab.judge("import c page.txt --lang shell").exits(0).says("created problems/c/main.sh");
    lab.shell("cd problems/cf-1-c && judge import ../../page.txt").exits(0).says("rejects 1 case");
}

#[test]
fn cases_stand_in_for_the_samples_that_a_statement_lacks() {
    let lab = lab();
    let (without_samples, _) = PEBBLES.split_once("Example").unwrap();
    let run = lab.write("page.txt", without_samples.replace(r" ($1 \le a_i \le 99$)", ""));
    run.write("problems/p/main.sh", "cat").case("cases/p/1", "2\n41 57\n", "98\n");
    lab.judge("import p page.txt").exits(0).says("guessed  41 <= a <= 57").says("no sample");
}

#[test]
fn a_promise_that_was_not_understood_is_shown() {
    let lab = lab();
    let promise = "It is guaranteed that the jars can be stacked into a heron.";
    lab.write("page.txt", PEBBLES.replace("\n\nOutput\nPrint", &format!("\n{promise}\n\nOutput\nPrint")));
    lab.judge("import p page.txt --lang shell").exits(0).says("read in part").says("heron");
    lab.judge("spec p").exits(0).says("heron");
}

#[test]
fn a_tolerance_and_file_names_are_brought() {
    let lab = lab();
    let text = with_output_section("Print it. Its absolute or relative error must not exceed $10^{-4}$.");
    lab.write("page.txt", text.replace("megabytes\n", "megabytes\ninput\njars.in\noutput\njars.out\n"));
    lab.judge("import p page.txt --lang shell").exits(0).says("tolerance = 1e-4");
    lab.write("problems/p/main.sh", "test -s jars.in && echo 9.00001 > jars.out").test("p").gives("AC");
    lab.write("problems/q/problem.toml", "abs-tolerance = 0.5\n");
    lab.judge("import q page.txt").exits(0).says("kept your abs-tolerance = 0.5");
}

#[test]
fn another_answer_is_neither_blamed_nor_passed_where_several_are_right() {
    let lab = lab();
    lab.write("page.txt", with_output_section("If there are multiple answers, print any of them."));
    lab.judge("import p page.txt --lang shell").exits(0).says("--with checker");
    lab.write("problems/p/main.sh", "echo 9").test("p").exits(0).gives("AC");
    lab.case("cases/p/other", "1\n8\n", "8\n").test("p").exits(2).gives("UNCHECKED AC");
    lab.judge("p").exits(2).says("undecided").says("expected `8`, got `9`").says("--with checker");
    lab.judge("list").says("UNCHECKED");
    lab.judge("bundle p").exits(0).says("differs from the expected one");
    lab.write("problems/p/brute.sh", "echo 8").judge("stress p").exits(2).says("--with checker");
    lab.write("problems/p/checker.sh", "exit 1").test("p --solution main").exits(1).gives("WA WA");
    std::fs::remove_file(lab.path("problems/p/checker.sh")).unwrap();
    lab.write("problems/p/main.sh", "true").test("p --solution main").exits(1).gives("WA WA");
}

#[test]
fn an_interactive_problem_gets_no_cases_and_no_spec() {
    let lab = lab();
    lab.write("page.txt", PEBBLES.replace("Count the", "This is an interactive problem. Count the"));
    lab.judge("import p page.txt --lang shell").exits(0).says("--with interactor");
    assert_eq!(lab.files("cases/p"), ["sample/1.interaction"]);
    assert_eq!(lab.files("problems/p"), ["main.sh", "problem.toml", "statement.md"]);
}

#[test]
fn leetcodes_statement_makes_a_class_and_its_spec() {
    if !has("python3") {
        return;
    }
    let lab = lab();
    lab.write("page.txt", TWICE).judge("import p page.txt --lang python").exits(0).says("read whole");
    assert!(lab.read("problems/p/main.py").starts_with("class Solution"));
    let class = "class Solution:\n    def twice(self, nums: List[int]) -> int:\n        return 2 * nums[0]\n";
    lab.write("problems/p/main.py", class).test("p").gives("AC");
    lab.judge_with_input("add p", "[100]\n").exits(2).says("input.spec rejects");

    lab.write("problems/q/main.py", class).case("cases/q/1", "[4, 5]\n", "8\n");
    lab.judge("import q page.txt").exits(0).says("already there").says("read whole");
    lab.write("problems/r/main.sh", "cat").judge("import r page.txt").exits(0).says("no class");
}

#[test]
fn a_page_is_fetched_once_under_the_judges_own_name() {
    let server = Server::new(|_| ok(PEBBLES));
    let lab = lab();
    lab.judge(&format!("import p {}/task/1 --lang shell", server.url)).exits(0).says("read whole");
    let requests = server.requests("");
    assert!(requests.len() == 1 && requests[0].header("user-agent").starts_with("judge/"), "{requests:?}");
    assert!(!lab.read("problems/p/problem.toml").contains("url"));

    lab.write("judge.toml", format!("{SHELL_LANGUAGE}[sites.own]\nlike = 'cses'\nhosts = ['127.0.0.1']\n"));
    lab.judge(&format!("import p {}/task/1", server.url)).exits(0);
    assert!(lab.read("problems/p/problem.toml").contains(&format!("url = \"{}/task/1\"", server.url)));
    lab.judge(&format!("new q --lang shell --url {}/task/2", server.url)).exits(0);
    assert_eq!(server.requests("").len(), 2);
}

#[test]
fn a_page_that_is_withheld_makes_nothing_and_is_not_asked_for_again() {
    let lab = lab();
    for (answer, complaint) in [
        (reply("403 Forbidden", "Checking your browser"), "copy the page"),
        (reply("302 Found\r\nLocation: /login?next=1", ""), "wants a login"),
        (reply("301 Moved\r\nLocation: /elsewhere", ""), "redirects to /elsewhere"),
        (ok("<html><body><form>Password: <input></form></body></html>"), "copy the page"),
        (reply("404 Not Found", PEBBLES), "status 404"),
        (reply("200 OK\r\nContent-Type: application/pdf", PEBBLES), "no text"),
        (ok(&"x".repeat(9 << 20)), "more than 8 MiB"),
    ] {
        let server = Server::new(move |_| answer.clone());
        lab.judge(&format!("import p {}/task", server.url)).exits(2).says(complaint);
        assert!(server.requests("").len() == 1 && !lab.path("problems").exists(), "{complaint}");
    }
}
