//! input.spec with constraints only, and the layout from the signature.

use crate::support::{Lab, has};
use crate::{add_cases, problem};

fn class(signature: &str, body: &str) -> String {
    format!("class Solution:\n    def f(self, {signature}) -> int:\n        {body}\n")
}

fn with_spec(source: &str, spec: &str) -> Option<Lab> {
    let lab = has("python3").then(|| problem("main.py", source))?;
    lab.write("problems/p/input.spec", spec);
    Some(lab)
}

/// Each solution asserts what its constraints say, so it tells whether a generated case meets them.
#[test]
fn generated_cases_meet_the_constraints() {
    for (signature, spec, check) in [
        (
            "nums: List[int], k: int, other: ListNode",
            "n == nums.length == other.length\n1 <= k <= n <= 20\n0 <= nums[i] < k\n5 <= Node.val <= 6\nsorted(nums)",
            "1 <= k <= len(nums) and nums == sorted(nums) and nums[-1] < k and other.val in (5, 6)",
        ),
        (
            "grid: List[List[str]], s: str, x: float, on: bool",
            "m == grid.length\nn == grid[i].length\n1 <= m, n <= 5\ngrid[i][j] in \"0\" \"1\"\ns in [\"\\\\ ]\n0 <= len(s) <= 3\n0 <= x <= 0.5",
            "len(set(map(len, grid))) == 1 and grid[0][0] in '01' and set(s) <= set('\"\\\\ ') and 0 <= x <= 0.5",
        ),
        (
            "n: int, edges: List[List[int]]",
            "2 <= n <= 9\nedges.length == n - 1\nedges[i] = [u, v, w]\n0 <= u, v < n\n50 <= edges[i][2] <= 60\ntree(edges)",
            "len(edges) == n - 1 and {x for e in edges for x in e[:2]} == set(range(n)) and edges[0][2] >= 50",
        ),
        (
            "root: TreeNode",
            "0 <= len(root) <= 30\n0 <= Node.val <= 99\nsorted(root)\ndistinct(root)",
            "(all := (walk := lambda t: walk(t.left) + [t.val] + walk(t.right) if t else [])(root)) == sorted(set(all))",
        ),
    ] {
        let Some(lab) = with_spec(&class(signature, &format!("assert {check}; return 0")), spec) else {
            return;
        };
        lab.judge("add p --generate 6 --size 8 --from main").exits(0).says("6 cases added");
        lab.judge("spec p").exits(0).says("accepts 6 cases");
    }
}

#[test]
fn a_case_or_a_spec_that_is_wrong_is_explained() {
    let spec = "1 <= len(rows) <= 2\nlen(rows[i]) = len(rows)\n0 <= rows <= 9\ns in [ab]\nlen(s) <= 3\n";
    let Some(lab) = with_spec(&class("rows: List[List[int]], s: str", "return 0"), spec) else { return };
    let cases = [r#"rows = [[1]], s = """#, r#"[[10]] "a""#, r#"[[1,2],[3]] "a""#, r#"[[1]] "c""#, "[[1]]"];
    add_cases(&lab, &cases.map(|case| (case, "0")));
    (lab.judge("spec p").exits(1).says("rejects 4 of 5 cases"))
        .says("rows[i][j] = 10, which breaks `0 <= rows <= 9` (input.spec:3)")
        .says("`rows` has a list of 1 and not 2, which breaks `len(rows[i]) = len(rows)`")
        .says("`s` should be made of [ab]")
        .says("takes 2 arguments, and is given 1");
    for (spec, message) in [
        ("n\n", "input.spec:1:1: the signature gives the layout"),
        ("", "say what `s` is made of"),
        ("s in [a]\n1 <= row <= 2", "input.spec:2:6: no parameter is called `row`"),
        ("s in [a]\nrows[i][0] = 1", "one item can be named only"),
        ("s in [a]", "`len(rows)` has no upper bound"),
    ] {
        lab.write("problems/p/input.spec", spec).judge("spec p").exits(2).says(message);
    }
}

#[test]
fn a_draft_accepts_the_cases() {
    let Some(lab) = with_spec(&class("points: List[List[int]], s: str", "return 0"), "") else { return };
    std::fs::remove_file(lab.path("problems/p/input.spec")).unwrap();
    add_cases(&lab, &[(r#"[[1,-2]] "a b""#, "0"), (r#"[[3,4],[5,6],[7,8]] "b""#, "0")]);
    lab.judge("spec p").exits(0).says("1 <= len(points) <= 3").says("len(points[i]) = 2").says("s in [ ab]");
    lab.judge("spec p").exits(0).says("accepts 2 cases");
}

#[test]
fn stress_shrinks_the_calls_of_a_design() {
    let source = |add: &str| {
        format!(
            "class Tally:\n    def __init__(self, start: int): self.all = [start]\n    def add(self, x: int) -> None: {add}\n    \
             def size(self) -> int: return len(self.all)\n"
        )
    };
    let spec = "1 <= calls <= 50\n3 <= start, x <= 9";
    let Some(lab) = with_spec(&source("self.all = list({*self.all, x})"), spec) else { return };
    lab.write("problems/p/brute.py", source("self.all.append(x)"))
        .judge("stress p --runs 1000 --seed 1 --shrink-time 10m")
        .exits(1);
    assert_eq!(lab.read("cases/p/stress/1.in").lines().next(), Some(r#"["Tally","add","size"]"#));
}

#[test]
fn probe_finds_what_only_the_largest_input_shows() {
    let depth = "return 1 + max(self.f(root.left), self.f(root.right)) if root else 0";
    let source = class("root: TreeNode", depth).replace("class", "sys.setrecursionlimit(2500)\nclass");
    let Some(lab) = with_spec(&source, "1 <= len(root) <= 3000\n0 <= Node.val <= 9") else { return };
    lab.judge("probe p --duration 10m").exits(1).says("RecursionError").says("len(root) = 3000");
}

#[test]
fn an_input_that_never_reaches_the_solver_is_no_pass() {
    let source = class("s: str", "return 0");
    // JSON takes two bytes for a quote, so this is a cheap way past 16 MiB.
    let Some(lab) = with_spec(&source, "1 <= len(s) <= 85 * 10^5\ns in [\"]") else { return };
    lab.write("problems/p/brute.py", source)
        .judge("probe p --duration 10m")
        .exits(2)
        .says("the most for JSON values");
}

#[test]
fn a_class_with_no_types_cannot_be_probed() {
    let Some(lab) = with_spec(&class("a", "return 0"), "1 <= a <= 9") else { return };
    lab.judge("probe p").exits(2).says("is not stated").says("input.spec cannot be used").never_says("SIZE");
}

#[test]
fn a_flattened_power_is_refused() {
    let Some(lab) = with_spec(&class("a: int", "return 0"), "0 <= a <= 231 - 1") else { return };
    lab.judge("probe p").exits(2).says("input.spec:1:11: 231 may be a copy of 2^31").says("`230+1`");
}

#[test]
fn positions_count_from_zero_and_subscripts_mean_each_value() {
    let bounds =
        "1 <= len(nums), len(grid), len(grid[i]) <= 5\n0 <= grid[r][c], k <= 9\ns[i] in [01]\nlen(s) <= 3\n";
    let source = class("nums: List[int], grid: List[List[int]], k: int, s: str", "return 0");
    let Some(lab) = with_spec(&source, &format!("{bounds}0 <= nums[i] <= i (0 <= i < nums.length)")) else {
        return;
    };
    add_cases(&lab, &[(r#"[0,1] [[1]] 1 "0""#, "0"), (r#"[0,2] [[1]] 1 "0""#, "0")]);
    lab.judge("spec p").exits(1).says("nums[i] = 2 with i = 1").says("1 of 2 cases");
}

#[test]
fn subscripts_relate_the_values_of_a_parameter() {
    let bounds = "1 <= len(nums), len(grid), len(grid[i]) <= 5\n0 <= grid[r][c], k, nums[i] <= 9\n";
    let source = class("nums: List[int], grid: List[List[int]], k: int", "return 0");
    let Some(lab) = with_spec(&source, bounds) else { return };
    add_cases(&lab, &[("[0,1] [[0,0],[0,1]] 0", "0"), ("[2,2] [[0,2],[3,0]] 1", "0")]);
    for line in ["grid[i][j] == grid[j][i]", "nums[i] != nums[j]", "nums[k] = 0", "grid[i][j] <= i"] {
        lab.write("problems/p/input.spec", format!("{bounds}{line}"))
            .judge("spec p")
            .exits(1)
            .says(&format!("breaks `{line}` (input.spec:3)"))
            .says("1 of 2 cases");
    }
}
