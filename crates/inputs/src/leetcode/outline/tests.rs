use judge_base::fuzz;

use super::*;

/// Shows each class with its public methods. A method that another calls is in brackets.
fn shown(source: &str, syntax: Syntax) -> String {
    let Some(outline) = Outline::of(source, syntax, None) else { return "a program".into() };
    let mut words = Vec::new();
    for class in &outline.classes {
        words.push(format!("{}:", class.name));
        for method in class.methods.iter().filter(|method| method.is_public) {
            let names = Vec::from_iter(method.parameters.iter().map(|parameter| &*parameter.name));
            let call = format!("{}({})", method.name, names.join(","));
            words.push(if class.is_helper(&method.name) { format!("[{call}]") } else { call });
        }
    }
    words.join(" ")
}

const CPP: &str = r#"
#define OPEN { \
    int main() {
// int main() {}
struct Edge { int to; };
template <class T> class Tree { public: T get(int i); };
class Solution {
    int hidden(int x) { return go(x, 1'000) + '}'; }
public:
    using ll = long long;
    function<int(int)> field = [](int x) { return x; };
    vector<int> table = vector<int>(5);
    Solution() : a{1}, b(2) {}
    ~Solution() {}
    [[nodiscard]] static map<int, int> reverse(pair<int, int> p, string& s = R"x(})")x") { s.go(); return {}; }
    int go(int x, int y) const { return x ? go(x - 1, y) : v.solve(); }
    int outside(void);
    template <class T> T generic(T x) { return x; }
    int solve(vector<vector<int>>& grid) { return hidden(1) + outside(); }
private:
    int unused() { return solve(g); }
};
int Solution::outside() { return reverse({}).size(); }
"#;

const JAVA: &str = r#"
import java.util.*;
record P(int x) {}
public class Solution {
    static { x = "void main("; }
    private int[] table = new int[] {1}, other = make(2);
    class Inner { int get() { return 1; } }
    @SuppressWarnings("all") public List<int[]> solve(final Map<String, Integer> m, int a[]) { run(() -> go()); }
    int go() { return list.solve(this::last); }
    int last() { return """
        }"""; }
}
"#;

const PYTHON: &str = r#"
"""if __name__ == "__main__": input()"""
TABLE = [f(i) for i in range(9)]
class Node:
    def get(self): pass
class Solution:
    LIMIT = {1:
2}
    def solve(self, input: Dict[str, int],
            k: int = 1) -> int:  # def comment(self):
        def inner(x): return \
solve(x)
        return sorted(input, key=self.key)

    @staticmethod
    def key(x): return '''
def text(self): '''
    def _own(self): pass
"#;

const RUST: &str = r##"
/* /* fn main() {} */ fn main() {} */
struct Node<'a> { text: &'a str }
#[allow(unused)]
impl Solution {
    const OPEN: char = '{';
    pub fn solve(mut nums: Vec<i32>, map: &mut HashMap<i32, i32>) -> i32 { fn main() {} Self::go(r#""}"#) }
    fn hidden() {}
}
impl Solution { pub fn go<'a>(text: &'a str) -> i32 { '\''; text.solve() } }
impl Ord for Solution { fn cmp(&self) {} }
"##;

#[test]
fn names_are_found_whatever_stands_around_them() {
    assert_eq!(
        shown(CPP, Syntax::Cpp),
        "Solution: <init>() [reverse(p,s)] [go(x,y)] [outside()] solve(grid)"
    );
    assert_eq!(shown(JAVA, Syntax::Java), "Solution: solve(m,a) [go()] [last()]");
    assert_eq!(shown(PYTHON, Syntax::Python), "Solution: solve(input,k) [key(x)]");
    assert_eq!(shown(RUST, Syntax::Rust), "Solution: solve(nums,map) [go()]");
}

#[test]
fn a_design_is_the_class_that_no_other_uses() {
    let cpp = "struct Node { void f() {} }; class Trie { Node n; public: Trie(int k) {} void add() { has(); } bool has() {} };";
    assert_eq!(shown(cpp, Syntax::Cpp), "Trie: <init>(k) add() [has()]");
    let rust = "struct A; impl A { fn f() {} } struct B { a: A } impl B { fn new() -> Self {} fn get(&self, i: i32) {} }";
    assert_eq!(shown(rust, Syntax::Rust), "B: <init>() get(i)");
    assert_eq!(Outline::of(cpp, Syntax::Cpp, Some("Node")).unwrap().classes[0].name, "Node");
}

#[test]
fn methods_that_call_each_other_are_both_candidates() {
    assert_eq!(
        shown("class Solution { int a() { b(); } int b() { a(); } }", Syntax::Java),
        "Solution: a() b()"
    );
}

#[test]
fn an_entry_point_makes_a_program() {
    for (source, ending, syntax) in [
        (CPP, "signed main(void) {}", Syntax::Cpp),
        (JAVA, "class Main { public static void main(String[] a) {} }", Syntax::Java),
        (PYTHON, "if __name__ == '__main__':\n    run()", Syntax::Python),
        (PYTHON, "print(Solution().solve(read()))", Syntax::Python),
        (PYTHON, "n = input()", Syntax::Python),
        (PYTHON, "def run():\n    sys.stdin.read()", Syntax::Python),
        (RUST, "#[fastout]\npub fn main() {}", Syntax::Rust),
        ("", "print(1)", Syntax::Python),
    ] {
        assert_eq!(shown(&format!("{source}{ending}"), syntax), "a program", "{ending}");
    }
}

#[test]
fn no_damage_to_a_source_makes_it_panic() {
    for mutant in fuzz::mutants(&[CPP, JAVA, PYTHON, RUST], 300) {
        for syntax in [Syntax::Cpp, Syntax::Java, Syntax::Python, Syntax::Rust] {
            shown(&String::from_utf8_lossy(&mutant), syntax);
        }
    }
    assert_eq!(shown(&"{".repeat(100_000), Syntax::Cpp), "a program");
}
