use std::fs;

use crate::support::{Lab, SUM_C, SUM_RS, has};

const SUM_CPP: &str = "#include <cstdio>\nint main() { long a, b; std::scanf(\"%ld %ld\", &a, &b); std::printf(\"%ld\\n\", a + b); }\n";
const SUM_PY: &str = "a, b = input().split()\nprint(int(a) + int(b))\n";
const SUM_JAVA: &str = "public class Adder { public static void main(String[] args) {
    java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }\n";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.case("t/1", "20 22\n", "42\n");
    lab
}

fn java(body: &str) -> String {
    format!(
        "class Any {{ static int down(int n) {{ return n == 0 ? 42 : Math.min(down(n - 1), 42); }}
        public static void main(String[] args) throws Exception {{ {body} }} }}"
    )
}

#[test]
fn every_language_runs_from_an_awkward_path_and_explains_its_errors() {
    let lab = lab();
    for (tool, name, source) in [
        ("rustc", "my sum.rs", SUM_RS),
        ("gcc", "sum.c", SUM_C),
        ("g++", "sum.CPP", SUM_CPP),
        ("python3", "sum.py", SUM_PY),
        ("javac", "my-sum.java", SUM_JAVA),
    ] {
        if has(tool) {
            let path = format!("Übung {{out}} $1, #2/{name}");
            let saved_on_windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
            lab.write(&path, saved_on_windows).test(&format!("'{path}' --cases t")).gives("AC");
            let run = lab.write(&path, format!("{source}\n)")).test(&format!("'{path}' --cases t"));
            assert_eq!(run.gives("CE").exits(1).column("case"), "null");
            assert!(run.column("message").contains(&path), "{run:?}");
        }
    }
}

const COUNTING_GCC: &str = "[ $1 = --version ] || echo >> builds; exec gcc \"$@\"";

#[test]
fn a_build_is_repeated_exactly_when_something_changed() {
    let lab = lab();
    let counting = |flags: &str| format!("[languages.c]\ntool = 'sh count.sh'\nflags = '{flags}'\n");
    lab.write("count.sh", COUNTING_GCC).write("judge.toml", counting("-DM=0"));
    lab.write(
        "a.c",
        "#include <stdio.h>\n#include \"in c/n#$.h\"\nint main(void) { printf(\"%d\\n\", N + M); }\n",
    );
    let step = |verdict: &str, builds: usize| {
        lab.test("a.c --cases t").gives(verdict);
        assert_eq!(lab.read("builds").len(), builds);
    };
    lab.write("in c/n#$.h", "#define N 42\n");
    step("AC", 1);
    lab.write("in c/n#$.h", "#define N 42\n");
    step("AC", 1);
    lab.write("in c/n#$.h", "#define N 41\n");
    step("WA", 2);
    lab.write("judge.toml", counting("-DM=1"));
    step("AC", 3);
    fs::remove_file(lab.path("in c/n#$.h")).unwrap();
    step("CE", 4);
}

#[test]
fn an_edited_module_is_rebuilt() {
    let lab = lab();
    for (tool, main, source, module, template) in [
        ("rustc", "a.rs", "mod n; fn main() { println!(\"{}\", n::N) }", "n.rs", "pub const N: u8 = @;"),
        ("python3", "a.py", "import n\nprint(n.N)", "n.py", "N = @"),
        ("javac", "A.java", &java("System.out.println(N.N);"), "N.java", "class N { static int N = @; }"),
    ] {
        if has(tool) {
            lab.write(main, source).write(module, template.replace('@', "42"));
            lab.test(&format!("{main} --cases t")).gives("AC");
            lab.write(module, template.replace('@', "41")).test(&format!("{main} --cases t")).gives("WA");
        }
    }
}

#[test]
fn judges_at_once_share_one_build() {
    let lab = lab();
    lab.write("count.sh", COUNTING_GCC).write("judge.toml", "[languages.c]\ntool = 'sh count.sh'\n");
    lab.write("a.c", SUM_C);
    std::thread::scope(|scope| {
        (0..4).for_each(|_| drop(scope.spawn(|| lab.test("a.c --cases t").gives("AC").status)))
    });
    assert_eq!(lab.read("builds").len(), 1);
}

#[test]
fn debug_adds_sanitizers_and_keeps_online_judge() {
    let lab = lab();
    lab.write("a.c", "#include <stdio.h>\nint main(void) {\n#ifdef ONLINE_JUDGE\nvolatile int n = 2147483647; n++; puts(\"42\");\n#endif\n}\n");
    lab.test("a.c --cases t").gives("AC");
    lab.test("a.c --cases t --debug").gives("RE").says("signed integer overflow");
}

#[test]
fn java_has_a_deep_stack_and_a_bounded_heap() {
    if !has("javac") {
        return;
    }
    let tasks = [
        ("System.out.println(down(1_000_000));", "AC"),
        (
            "long[][] ring = new long[40][]; for (int i = 0; i < 1500; i++) ring[i % 40] = new long[1 << 17]; System.out.println(42);",
            "AC",
        ),
        ("System.out.println(new int[40_000_000].length - 39_999_958);", "AC"),
        ("System.out.println(new long[100_000_000].length);", "MLE"),
        ("new Thread(() -> System.out.println(new long[100_000_000].length)).start();", "MLE"),
        (
            "long[][] ring = new long[40][]; for (int i = 0; i < 1500; i++) ring[i % 40] = new long[1 << 17]; System.out.println(down(3_000_000));",
            "AC",
        ),
        ("throw new IllegalStateException();", "RE"),
    ];
    // One build serves them all, since each case has a process of its own.
    let lab = Lab::new();
    // A JVM that has never seen `down` return takes seconds to undo its compiled frames, one by one.
    let mut main = "for (int i = 0; i < 2000; i++) down(2); int task = System.in.read() - '0';".to_owned();
    for (number, (body, _)) in tasks.iter().enumerate() {
        lab.case(&format!("t/{number}"), number.to_string(), "42\n");
        main += &format!("if (task == {number}) {{ {body} }}");
    }
    lab.write("a.java", java(&main))
        .test("a.java --cases t --time-limit 20 -j 1")
        .gives(&tasks.map(|(_, verdict)| verdict).join(" "));
}

#[test]
fn a_shim_is_paid_for_once() {
    if has("python3") {
        let lab = lab();
        lab.case("t/2", "1 1", "2").case("t/3", "1 2", "3").write("a.py", SUM_PY);
        lab.write("shim.sh", "echo >> starts; exec python3 \"$@\"")
            .write("judge.toml", "[languages.python]\ntool = 'sh shim.sh'");
        lab.test("a.py --cases t").gives("AC AC AC");
        assert_eq!(lab.read("starts").len(), 1);
    }
}

#[test]
fn a_missing_compiler_stops_only_what_needs_it() {
    let lab = Lab::new();
    lab.write("judge.toml", "[languages.go]\nextensions = ['go']\ntool = 'no-go'\ncompile = '{tool} {source}'\ninstall = 'see go.dev'");
    lab.write("problems/a/main.go", "").write("problems/b/main.c", SUM_C).case("cases/a/1", "", "").case(
        "cases/b/1",
        "1 2",
        "3",
    );
    lab.test("").gives("JE AC").exits(2).says("`no-go` is not installed: see go.dev");
    lab.write("a.zig", "").test("a.zig --cases cases/a").exits(2).says("a.zig is in no known language");
}

#[test]
fn java_minds_neither_stray_classes_nor_a_latin_1_comment() {
    if has("javac") {
        let lab = lab();
        lab.write("A.java", java("System.out.println(N.N);"))
            .write("N.java", "class N { static int N = 42; }");
        assert!(lab.javac().arg("A.java").status().unwrap().success());
        lab.write("A.java", [lab.read("A.java").as_bytes(), b"// caf\xe9"].concat())
            .test("A.java --cases t")
            .gives("AC");
    }
}

#[test]
fn a_long_compiler_message_keeps_its_first_error() {
    let lab = lab();
    lab.write("a.c", "#warning noise\n".repeat(30) + "int main(void) { return missing; }");
    assert!(lab.judge("test a.c --cases t").exits(1).says("a.c:31:25: error").stdout.lines().count() < 50);
}
