//! What the judge makes of a case and of an answer, whatever the language.

use crate::support::{Lab, has};
use crate::{URL, add_cases, problem};

fn python(source: &str, cases: &[(&str, &str)]) -> Option<Lab> {
    let lab = has("python3").then(|| problem("main.py", source))?;
    add_cases(&lab, cases);
    Some(lab)
}

#[test]
fn a_case_that_does_not_fit_is_not_the_solvers_fault() {
    let misfits = [
        ("k = 1", "it has 1 value, and none for `head`"),
        ("head = [1], k = 1, pos = 0", "no parameter takes `pos`.\\nA problem with a hidden API"),
        ("k = 1, head = [1]", "gives `k` and `head` in another order"),
        ("[1]\n1.5", "`k` should be an integer of 64 bits, and is `1.5`"),
        ("head = [1], k = one", "`k` is no JSON value"),
        ("", "it has 0 values"),
    ];
    let source = "class Solution:\n    def f(self, head: ListNode, k: int) -> int: return k\n";
    let cases =
        [&misfits.map(|(case, _)| (case, "1"))[..], &[("[1] 1", "1, head = [_]"), ("list = [], n = 1", "1")]]
            .concat();
    let Some(lab) = python(source, &cases) else { return };
    let run = lab.test("p");
    run.exits(2).gives("JE JE JE JE JE JE JE AC").says("the expected output is not one JSON value");
    for (_, message) in misfits {
        run.says(message);
    }
    lab.write("cases/p/0.in", format!("[{}1] 1", "1,".repeat(9 << 20)));
    lab.test("p --case 0").gives("JE").says("larger than 16 MiB");
}

#[test]
fn the_case_or_entry_chooses_the_method() {
    let source = "class Solution:\n    def first(self, x: int) -> int: return 1\n    def secondTry(self, x: int) -> int: return 2\n    \
                  def third(self, x: str) -> int: return 3\n";
    let Some(lab) = python(source, &[("0", "2"), ("\"a\"", "3")]) else { return };
    lab.test("p")
        .gives("JE AC")
        .says("fits `first` and `secondTry`; say which the site calls with `entry = ");
    lab.write("problems/p/problem.toml", format!("{URL}entry = 'second_try'")).test("p").gives("AC JE");
    lab.write("problems/p/problem.toml", format!("{URL}entry = 'absent'"))
        .test("p")
        .says("no public method `absent`");
}

#[test]
fn what_the_site_refuses_does_not_pass() {
    let Some(lab) = python("", &[("[1]", "[1]")]) else { return };
    for (before, result, body, verdict, message) in [
        ("", "List[int]", "return [1.0]", "RE", "1.0 (float) where int is due"),
        ("", "List[int]", "return [2**64]", "RE", "more than 64 bits"),
        ("", "List[int]", "return [True]", "RE", "(bool) where int is due"),
        ("", "List[int]", "return {1}", "RE", "(set) where List[int] is due"),
        ("", "ListNode", "return [1]", "RE", "where ListNode is due"),
        ("", "ListNode", "head.next = head; return head", "RE", "the answer has a cycle"),
        ("class ListNode: val, next = 1, None\n", "ListNode", "return ListNode()", "RE", "your own ListNode"),
        ("", "List[int]", "print([1]); exit()", "WA", "ended without an answer"),
        ("", "List[int]", "return [numpy.int_(1)]", "RE", "NameError"),
        ("from __future__ import annotations\n", "ListNode", "return head", "CE", "from __future__"),
        ("", "'Node'", "return head", "JE", "give the file a `main`"),
        ("", "List[int]", "return [knows(1, 2)]", "JE", "`knows` is not defined here"),
    ] {
        lab.write(
            "problems/p/main.py",
            format!("{before}class Solution:\n    def f(self, head: ListNode) -> {result}: {body}\n"),
        );
        lab.test("p --time-limit 20s").gives(verdict).says(message);
    }
    lab.write("problems/p/main.py", "import pandas\ndef f(table): return table\n");
    lab.write("cases/p/0.in", "| id |").test("p").gives("JE").says("the file has no class");
}

#[test]
fn a_method_is_judged_on_its_argument_only_where_it_says_so() {
    let Some(lab) = python("", &[("[2,1]", "[1,2]")]) else { return };
    for (rest_of_signature, verdict) in [
        (":", "WA"),
        (" -> None:", "AC"),
        (":\n        ':rtype: void Do not return anything, modify nums in-place instead.'", "AC"),
        (":\n        'Do not return anything, modify nums in-place instead.'", "AC"),
    ] {
        let source =
            format!("class Solution:\n    def f(self, nums){rest_of_signature}\n        nums.sort()\n");
        let run = lab.write("problems/p/main.py", source).test("p");
        assert_eq!(run.gives(verdict).stdout.contains("is a `return` missing?"), verdict == "WA");
    }
}

#[test]
fn order_counts_unless_the_problem_says_otherwise() {
    let source = "class Solution:\n    def rows(self, n: int) -> List[List[int]]: return [[1, 2], [n]]\n";
    let Some(lab) = python(source, &[("3", "[[3],[1,2]]"), ("3", "[[3],[2,1]]")]) else {
        return;
    };
    lab.judge("test p").exits(1).says("at [0][0]: expected `3`, got `1`; only the order").says("\"deep\"");
    for (setting, verdicts) in [("true", "AC WA"), ("'deep'", "AC AC"), ("false", "WA WA")] {
        lab.write("problems/p/problem.toml", format!("{URL}any-order = {setting}")).test("p").gives(verdicts);
    }
    lab.write("problems/p/problem.toml", "any-order = 'yes'").test("p").exits(2).says("line 1: write true");
}

#[test]
fn a_sort_that_returns_its_input_gets_no_advice_to_ignore_the_order() {
    let source = "class Solution:\n    def sort(self, nums: List[int]) -> List[int]: return nums\n";
    let Some(lab) = python(source, &[("nums = [3,1,2]", "[1,2,3]")]) else { return };
    lab.judge("test p").exits(1).never_says("any-order");
}

#[test]
fn kept_state_is_found_as_a_crash_and_under_a_checker() {
    let solver = |body: &str| {
        format!(
            "seen = []\nclass Solution:\n    def f(self, x: int) -> int:\n        seen.append(x)\n        {body}\n"
        )
    };
    let cases = [("1", "1"), ("2", "2")];
    let Some(lab) = python(&solver("return [x][len(seen) - 1]"), &cases) else { return };
    lab.test("p").gives("RE RE").says("only after other cases");
    lab.judge("case show p 1").says("only after other cases");
    // The second case crashes by itself, which says nothing against the first.
    lab.write("problems/p/main.py", solver("return [0, 1][x]")).test("p").gives("AC RE");

    lab.write("problems/p/checker.sh", "[ \"$(cat \"$2\")\" = \"$(cat \"$3\")\" ]");
    lab.write("problems/p/main.py", solver("return sum(seen)"))
        .test("p")
        .gives("WA WA")
        .says("It passes alone");
    lab.write("problems/p/main.py", solver("return seen[-1]")).test("p").gives("AC AC");
}

#[test]
fn only_a_class_in_leetcodes_form_gets_a_driver() {
    let source = "class Solution:\n    def f(self, x: int) -> List[int]: return [x, x]\n";
    let Some(lab) = python(source, &[("1", "[1, 1]")]) else { return };
    lab.write("problems/p/heapq.py", "1 / 0").test("p").gives("AC");
    lab.test("p --form program").gives("RE");
    lab.test("problems/p/main.py --cases cases/p").gives("RE");
    lab.test("problems/p/main.py --cases cases/p --form leetcode").gives("AC");
    lab.write("problems/p/problem.toml", "form = 'leetcode'").test("p").gives("AC");

    // Its own `main` gets the case as it is, and its output compares as text.
    let own = source.replace("List", "list") + "print(str(Solution().f(int(input()))).replace(' ', ''))\n";
    lab.write("problems/p/main.py", own).test("p").gives("WA").says("line 1");
}
