//! The other commands, on a problem in LeetCode's form.

use crate::problem;
use crate::support::{Lab, Run, has};

const STATEMENT: &str = "Double it.\r\n\r\nExample 1:\r\nInput: x = 1\r\nOutput: 2\r\nExplanation: 1 + 1.\r\n\r\n\
                         Example 2:\r\nInput:\u{a0}x = 4\r\nOutput: 8\r\nConstraints:\r\n1 <= x\r\n";

#[test]
fn examples_come_from_a_file_or_a_paste() {
    let lab = problem("main.py", "");
    lab.write("statement.txt", STATEMENT)
        .judge("add p --examples statement.txt")
        .says("2 cases added: sample/1, sample/2");
    assert_eq!([lab.read("cases/p/sample/2.in"), lab.read("cases/p/sample/2.out")], ["x = 4\n", "8\n"]);
    lab.judge_with_input("add p", STATEMENT.replace("x = 4", "x = 5"))
        .says("1 case added: sample/3")
        .says("already there");
    lab.judge_with_input("add p --examples -", "x = 1\n").exits(2).says("the text has no example");

    // A program's input may have such lines too.
    lab.write("problems/q/main.sh", "");
    lab.judge_with_input("add q", "Input\n1\nOutput\n2\n").says("1 case added: 1");
    lab.judge_with_input("add q", "Example\nInput\n1\nOutput\n2\n").says("1 case added: sample/1");
}

#[test]
fn a_new_problem_starts_from_a_class_and_can_be_stressed() {
    if !has("python3") {
        return;
    }
    let lab = Lab::workspace();
    lab.judge("new p --lang python --url https://leetcode.cn/problems/p/ --with brute,gen").exits(0);
    lab.case("cases/p/1", "[1]", "1").test("p").gives("JE").says("paste in the site's code");
    for (file, result) in [("main.py", "nums[0]"), ("brute.py", "max(nums)")] {
        let path = format!("problems/p/{file}");
        let method = format!("def top(self, nums: List[int]) -> int: return {result}");
        lab.write(&path, lab.read(&path).replace("pass", &method));
    }
    lab.judge("stress p --runs 1000 --seed 1 --shrink-time 10m").exits(1).says("WA").says("[1, 2]");
    lab.test("p --solution brute").gives("AC AC");
    lab.judge_with_input("add p big --from brute", "nums = [3,9]").exits(0);
    assert_eq!(lab.read("cases/p/big.out"), "9\n");
}

#[test]
fn a_bundle_has_its_library_and_nothing_of_the_site() {
    let lab = problem(
        "main.rs",
        "struct Solution;\nimpl Solution {\n    pub fn f(x: i32) -> i32 { algo::twice(x) }\n}\n",
    );
    lab.write("problems/lib/lib.rs", "pub fn twice(x: i32) -> i32 { 2 * x }\npub fn unused() {}\n");
    lab.case("cases/p/1", "2", "4").test("p --debug").gives("AC");
    let run = lab.judge("bundle p");
    run.exits(0)
        .says("pub fn twice")
        .never_says("struct Solution")
        .never_says("fn unused")
        .never_says("driver");
    lab.case("cases/p/1", "2", "5").judge("bundle p").exits(1).says("expected `5`, got `4`");
    if has("python3") {
        lab.write("problems/p/util.py", "def twice(x):\n    return 2 * x + 1\n");
        lab.write(
            "problems/p/brute.py",
            "from util import twice\nclass Solution:\n    def f(self, x): return twice(x)\n",
        );
        lab.judge("bundle p --solution brute").exits(0).says("2 * x + 1");
    }
    if has("g++") {
        lab.write("problems/p/util.h", "struct Util { static int twice(int x) { return 2 * x + 1; } };\n");
        let source = "#include \"../util.h\"\nstruct Solution { int f(int x) { return Util::twice(x); } };\n";
        lab.write("problems/p/solutions/c.cpp", source)
            .judge("bundle p --solution c")
            .exits(0)
            .says("2 * x + 1");
    }
}

#[test]
fn the_shipped_examples_pass() {
    if ["python3", "g++", "javac"].into_iter().all(has) {
        let lab = Lab::new().sharing_headers();
        let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/leetcode/");
        Run::of(
            lab.program("cp")
                .arg("-R")
                .args(["judge.toml", "problems", "cases"].map(|name| format!("{examples}{name}")))
                .arg("."),
        )
        .exits(0);
        lab.test("--all-solutions").exits(0).gives(&["AC"; 14].join(" "));
        lab.judge("stress word-ladder --runs 10").exits(0);
    }
}
