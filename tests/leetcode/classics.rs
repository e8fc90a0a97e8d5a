//! Problems whose cases hold more than plain arguments, in each language that the site offers them in.

use crate::support::{Lab, has};
use crate::{URL, add_cases, problem};

/// A classic has its name, its cases, and for each language the methods of a right solution.
struct Classic {
    name: &'static str,
    cases: &'static [(&'static str, &'static str)],
    python: &'static str,
    cpp: &'static str,
    java: &'static str,
    rust: &'static str,
}

const CLASSICS: [Classic; 11] = [
    Classic {
        name: "prefix",
        cases: &[("nums = [5,-1,7]", "2, nums = [5,7,_]"), ("nums = [-1]", "0, nums = [_]")],
        python: "def f(self, nums: List[int]) -> int:\n  nums[:] = [x for x in nums if x >= 0]; return len(nums)",
        cpp: "int f(vector<int>& a) { int k = 0; for (int x : a) if (x >= 0) a[k++] = x; return k; }",
        java: "int f(int[] a) { int k = 0; for (int x : a) if (x >= 0) a[k++] = x; return k; }",
        rust: "pub fn f(a: &mut Vec<i32>) -> i32 { a.retain(|&x| x >= 0); a.len() as i32 }",
    },
    Classic {
        name: "cycle",
        cases: &[("head = [3,2,0], pos = 1", "tail connects to node index 1"), ("[3,2,0]\n-1", "no cycle")],
        python: "def f(self, head: ListNode) -> ListNode: return head.next.next.next",
        cpp: "ListNode* f(ListNode* head) { return head->next->next->next; }",
        java: "ListNode f(ListNode head) { return head.next.next.next; }",
        rust: "",
    },
    Classic {
        name: "meeting",
        cases: &[
            ("intersectVal = 8, listA = [1,8], listB = [1,8], skipA = 1, skipB = 1", "Intersected at '8'"),
            ("intersectVal = 0, listA = [1,8], listB = [1,8], skipA = 2, skipB = 2", "No intersection"),
        ],
        python: "def f(self, a: ListNode, b: ListNode) -> ListNode: return a.next if a.next is b.next else None",
        cpp: "ListNode* f(ListNode* a, ListNode* b) { return a->next == b->next ? a->next : nullptr; }",
        java: "ListNode f(ListNode a, ListNode b) { return a.next == b.next ? a.next : null; }",
        rust: "",
    },
    Classic {
        name: "inner",
        cases: &[("head = [4,5,1], node = 5", "[4,0,1]")],
        python: "def f(self, node: ListNode) -> None: node.val = 0",
        cpp: "void f(ListNode* node) { node->val = 0; }",
        java: "void f(ListNode node) { node.val = 0; }",
        rust: "",
    },
    Classic {
        name: "by-value",
        cases: &[("root = [3,null,5,1], p = 5", "1"), ("root = [3,null,5,1], p = 1", "null")],
        python: "def f(self, root: TreeNode, p: TreeNode) -> TreeNode: return p.left",
        cpp: "TreeNode* f(TreeNode* root, TreeNode* p) { return p->left; }",
        java: "TreeNode f(TreeNode root, TreeNode p) { return p.left; }",
        rust: "pub fn f(root: Tree, p: Tree) -> Tree { p?.borrow().left.clone() }",
    },
    Classic {
        name: "graph",
        cases: &[("adjList = [[2],[1]]", "[[2],[1]]")],
        python: "def f(self, n: 'Node') -> 'Node':\n  a = Node(n.val); a.neighbors.append(Node(n.neighbors[0].val, [a])); return a",
        cpp: "Node* f(Node* n) { auto a = new Node(n->val); a->neighbors = {new Node(n->neighbors[0]->val, {a})}; return a; }",
        java: "Node f(Node n) { Node a = new Node(n.val); a.neighbors.add(new Node(n.neighbors.get(0).val, List.of(a))); return a; }",
        rust: "",
    },
    Classic {
        name: "n-ary",
        cases: &[("root = [1,null,2,3,null,null,4]", "[3,null,4]")],
        python: "def f(self, n: 'Node') -> 'Node':\n  n = n.children[1]; return Node(n.val, [Node(n.children[0].val)])",
        cpp: "Node* f(Node* n) { n = n->children[1]; return new Node(n->val, {new Node(n->children[0]->val)}); }",
        java: "Node f(Node n) { n = n.children.get(1); return new Node(n.val, List.of(new Node(n.children.get(0).val))); }",
        rust: "",
    },
    Classic {
        name: "random",
        cases: &[("head = [[7,1],[8,null]]", "[[7,1],[8,null]]")],
        python: "def f(self, n: 'Node') -> 'Node':\n  a = Node(n.val); a.next = a.random = Node(n.random.val); return a",
        cpp: "Node* f(Node* n) { auto a = new Node(n->val); a->next = a->random = new Node(n->random->val); return a; }",
        java: "Node f(Node n) { Node a = new Node(n.val); a.next = a.random = new Node(n.random.val); return a; }",
        rust: "",
    },
    Classic {
        name: "next",
        cases: &[("root = [1,2,3]", "[1,#,2,3,#]")],
        python: "def f(self, n: 'Node') -> 'Node':\n  n.left.next = n.right; return n",
        cpp: "Node* f(Node* n) { n->left->next = n->right; return n; }",
        java: "Node f(Node n) { n.left.next = n.right; return n; }",
        rust: "",
    },
    Classic {
        name: "hidden",
        cases: &[("n = 5, bad = 5", "true"), ("n = 5, bad = 6", "false")],
        python: "def f(self, n: int) -> bool: return isBadVersion(n)",
        cpp: "bool f(int n) { return isBadVersion(n); }",
        java: "boolean f(int n) { return isBadVersion(n); }",
        rust: "pub fn f(&self, n: i32) -> bool { self.isBadVersion(n) }",
    },
    Classic {
        name: "codec",
        cases: &[("url = \"a\\\"b\"", "\"a\\\"b\"")],
        python: "def encode(self, s: str) -> str: return '!' + s\n def decode(self, s: str) -> str: return s[1:]",
        cpp: "string encode(string s) { return '!' + s; } string decode(string s) { return s.substr(1); }",
        java: "String encode(String s) { return '!' + s; } String decode(String s) { return s.substring(1); }",
        rust: "pub fn encode(s: String) -> String { format!(\"!{s}\") } pub fn decode(s: String) -> String { s[1..].into() }",
    },
];

/// Makes a problem of each classic that `source` gives a solution for.
fn lab_with(file: &str, source: impl Fn(&Classic) -> Option<String>) -> Lab {
    let lab = Lab::new();
    lab.write("judge.toml", "[defaults]\nform = 'leetcode'\ntime-limit = '20s'\n");
    for classic in &CLASSICS {
        let Some(source) = source(classic) else { continue };
        lab.write(&format!("problems/{}/{file}", classic.name), source);
        for (index, (input, answer)) in classic.cases.iter().enumerate() {
            lab.case(&format!("cases/{}/{index}", classic.name), input, answer);
        }
    }
    lab
}

fn assert_all_pass(lab: &Lab) {
    let verdicts = lab.test("").exits(0).column("verdict");
    assert!(verdicts.split(' ').all(|verdict| verdict == "AC"), "{verdicts}");
}

/// Builds several classics as one class, for a compiler that is slow, and has `entry` choose each in turn.
fn assert_all_pass_in_few_builds(file: &str, head: &str, methods: fn(&Classic) -> &str) {
    // A class has one kind of `Node`. A codec, or a call of `isBadVersion`, would claim the case of "prefix".
    let class_of = |one: &Classic| match one.name {
        "n-ary" | "hidden" => 1,
        "random" => 2,
        "next" => 3,
        "codec" => 4,
        _ => 0,
    };
    let entry = |one: &Classic| one.name.replace('-', "_");
    for class in 0..5 {
        let classics = || CLASSICS.iter().filter(|one| class_of(one) == class);
        let body: String =
            classics().map(|one| methods(one).replace(" f(", &format!(" {}(", entry(one)))).collect();
        let lab = problem(file, &format!("{head} {{ {body} }};\n"));
        for one in classics() {
            let choice =
                if one.name == "codec" { String::new() } else { format!("entry = '{}'", entry(one)) };
            lab.write("problems/p/problem.toml", format!("{URL}time-limit = '20s'\n{choice}"));
            add_cases(&lab, one.cases);
            lab.test("p").exits(0).gives(&vec!["AC"; one.cases.len()].join(" "));
            std::fs::remove_dir_all(lab.path("cases/p")).unwrap();
        }
    }
}

#[test]
fn python_runs_them() {
    if has("python3") {
        assert_all_pass(&lab_with("main.py", |one| Some(format!("class Solution:\n {}\n", one.python))));
    }
}

#[test]
fn cpp_runs_them() {
    if has("g++") {
        assert_all_pass_in_few_builds("main.cpp", "struct Solution", |one| one.cpp);
    }
}

#[test]
fn java_runs_them() {
    if has("javac") {
        assert_all_pass_in_few_builds("Main.java", "class Solution extends VersionControl", |one| one.java);
    }
}

#[test]
fn rust_runs_those_that_the_site_has_for_it() {
    let alias = "type Tree = Option<std::rc::Rc<std::cell::RefCell<TreeNode>>>;";
    let source =
        |one: &Classic| (!one.rust.is_empty()).then(|| format!("{alias} impl Solution {{ {} }}\n", one.rust));
    assert_all_pass(&lab_with("main.rs", source));
}

#[test]
fn what_only_looks_right_is_wrong() {
    if !has("python3") {
        return;
    }
    let lab = lab_with("main.py", |_| Some(String::new()));
    for (name, method, message) in [
        ("graph", "def f(self, n: 'Node') -> 'Node': return n.neighbors[0].neighbors[0]", "not a copy"),
        ("graph", "def f(self, n: 'Node') -> 'Node': return Node(1, n.neighbors)", "not a copy"),
        (
            "random",
            "def f(self, n: 'Node') -> 'Node': return Node(7, Node(8), n.random or n.next)",
            "got `-1`",
        ),
        (
            "by-value",
            "def f(self, r: TreeNode, p: TreeNode) -> TreeNode: return TreeNode(1)",
            "not in the input",
        ),
        ("prefix", "def f(self, nums: List[int]) -> int: return 2", "expected `7`, got `-1`"),
        ("prefix", "def f(self, nums: List[int]) -> int: return 4", "the count 4"),
    ] {
        lab.write(&format!("problems/{name}/main.py"), format!("class Solution:\n {method}\n"));
        lab.test(&format!("{name} --case 0")).gives("WA").says(message);
    }
}

#[test]
fn no_input_is_guessed_for_them() {
    if !has("python3") {
        return;
    }
    let lab = lab_with("main.py", |one| Some(format!("class Solution:\n {}\n", one.python)));
    lab.write("cases/hidden/0.in", "n = 5").test("hidden").gives("JE AC").says("needs the hidden number");
    lab.write("problems/by-value/input.spec", "1 <= len(root) <= 9\n");
    lab.judge("probe by-value").exits(2).says("a generator can make them");
}
