use crate::open;
use crate::support::{Lab, SHELL_LANGUAGE, has};

const MAZE: &str = r##"<nav>Home</nav><h1>B. Walls</h1><p>Time limit: 3 seconds</p>
<p onclick="document.title='run'">Count the walls.<img src="http://127.0.0.1:1/x" onerror="document.title='run'"></p>
<h3>Input</h3><p>The first line contains two integers <var>n</var> and <var>m</var>
(<var>1 \le n, m \le 10^2</var>).</p><p>Each of the next <var>n</var> lines contains a string <var>s</var> of length
<var>m</var>, consisting of characters <code>.</code> and <code>#</code>.</p><h3>Output</h3><p>Print their number.</p>
<h3>Sample Input</h3><pre>2 3
.#.
##.</pre><h3>Sample Output</h3><pre>3</pre><footer>Rules</footer>"##;

#[test]
fn a_pasted_page_becomes_a_problem_whose_spec_is_edited_beside_it() {
    let lab = Lab::new();
    lab.write("judge.toml", format!("language = 'shell'\n{SHELL_LANGUAGE}"));
    let Some((_judge, mut page)) = open(&lab) else { return };
    page.sees("#welcome", "Paste a problem").paste("<p>Nothing much.</p>").sees(".message", "no statement");
    page.paste(MAZE).sees("h1", "B. Walls").sees(".next", "problems/walls-b/main.sh");
    lab.write("problems/walls-b/main.sh", "echo 4");
    page.sees("mark", "3").wait_until("document.querySelectorAll('.tile.wall').length == 3");
    page.press("Escape").paste(MAZE).sees(".message", "already there");
    assert_eq!(lab.files("cases"), ["walls-b/sample/1.in", "walls-b/sample/1.out"]);

    page.press("2").sees("#passages sup", "2").sees_no("#passages img").sees("#spec .picture", "");
    page.press("e").types("n <= <=\n").sees(".mistake", "input.spec:").click("Discard").sees_no(".mistake");
    page.press("Escape")
        .press("e")
        .types("n <= 1\n")
        .sees("#spec", "it rejects sample/1")
        .press("Ctrl+Enter")
        .sees_no("#spec .primary");
    assert!(lab.read("problems/walls-b/input.spec").contains("n <= 1\n"));
    assert_ne!(page.evaluate("document.title"), "run");
}

#[test]
fn the_page_follows_each_save_and_explains_each_kind_of_failure() {
    if !has("python3") {
        return;
    }
    let lab = Lab::workspace();
    lab.write("problems/cf-1-a/input.spec", "t\nrepeat t:\n n\n p[n-1]\n1 <= t, n <= 9\ntree(p)\n");
    lab.write("problems/cf-1-a/main.py", "print(").case("cases/cf-1-a/1", "2\n2\n1\n3\n1 1\n", "1\n1\n");
    let Some((_judge, mut page)) = open(&lab) else { return };
    page.sees("[data-pane=compiler]", "SyntaxError").sees("[data-pane=error]", "print(");
    let crashing = "for _ in range(int(input())):\n    n = int(input()); input()\n    print(1 // (3 - n))\n";
    lab.write("problems/cf-1-a/main.py", crashing);
    page.sees("[data-pane=crash]", "1 // (3 - n)").sees(".reason", "sub-test 2 of 2");
    page.wait_until("document.querySelectorAll('.vertex').length == 3");

    lab.write("problems/cf-1-b/interactor.sh", "echo ask; read reply; exit 1").write("cases/cf-1-b/1.in", "");
    lab.write("problems/cf-1-b/main.sh", "read question; echo guess; cat");
    page.sees("h1", "cf-1-b").sees("[data-pane=conversation] .solver", "guess");

    lab.case("cases/cf-1-c/small/1", "1", "1").case("cases/cf-1-c/large/1", "2", "3");
    lab.write(
        "problems/cf-1-c/problem.toml",
        "[subtasks]\nsmall = { points = 30 }\nlarge = { points = 70 }\n",
    )
    .write("problems/cf-1-c/main.sh", "cat");
    page.sees(".scores", "30/30").sees(".scores", "0/70");
    lab.write("problems/cf-1-c/solutions/other.sh", "echo 3");
    page.sees("#title", "solutions/other.sh").sees(".scores", "70/70");
    lab.write("problems/cf-1-c/problem.toml", "oops");
    page.sees("#above-cases", "problem.toml, line 1");

    page.press("[")
        .sees("h1", "cf-1-b")
        .press("/")
        .sees("#problems h2", "cf-1")
        .sees("[data-name=cf-1-a]", "RE");
    page.types("-a").press("Enter").sees("h1", "cf-1-a").press("?").sees("dialog", "Paste a problem's page");
}
