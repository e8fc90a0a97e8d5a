use crate::support::{Lab, Run, has};

const PAST_THE_END: &str = "#include <vector>\n#include <cstdio>\nint main() {\n  std::vector<int> v(3);\n  int n; scanf(\"%d\", &n);\n  printf(\"%d\", v[n]);\n}\n";

fn lab(name: &str, source: &str) -> Lab {
    let lab = Lab::workspace();
    lab.write(&format!("problems/p/{name}"), source).case("cases/p/1", "300000000", "1");
    lab
}

#[test]
fn a_crash_names_the_users_line_in_every_language() {
    for (tool, name, source, line) in [
        ("g++", "main.cpp", PAST_THE_END, 6),
        ("gcc", "main.c", "#include <stdlib.h>\nint main(void) {\n  abort();\n}", 3),
        (
            "gcc",
            "main.c",
            "#include <stdio.h>\nint main(void) {\n  int n; scanf(\"%d\", &n);\n  printf(\"%d\", n * n);\n}",
            4,
        ),
        ("rustc", "main.rs", "fn main() {\n    vec![1].remove(std::env::args().count());\n}", 2),
        ("python3", "main.py", "import heapq\nheapq.heappop([])\n", 2),
        (
            "javac",
            "Main.java",
            "class Main {\n public static void main(String[] a) {\n  Integer.parseInt(\"x\");\n }\n}",
            3,
        ),
    ] {
        if has(tool) {
            let lab = lab(name, source);
            let result = &lab.test("--debug").gives("RE").json()["results"][0];
            assert!(result["message"].as_str().unwrap().contains(&format!("{name}:{line}")), "{result}");
            assert_eq!(result["location"]["line"], line, "{result}");
            lab.judge("--debug").says(source.lines().nth(line - 1).unwrap().trim());
        }
    }
}

#[test]
fn a_crash_with_no_line_is_run_again_in_a_debug_build() {
    if has("g++") {
        let lab = lab("main.cpp", PAST_THE_END);
        let run = Run::of(lab.command("").env("ASAN_OPTIONS", "detect_leaks=1"));
        run.exits(1).says("SIGSEGV").says("debug build  index out of range").says("main.cpp:6").says("v[n]");
        let document = lab.test("").gives("RE").json();
        assert!(document["results"][0]["message"].as_str().unwrap().contains("SIGSEGV"));
        assert_eq!(document["diagnoses"][0]["location"]["line"], 6);
    }
}

#[test]
fn a_failed_assertion_in_a_library_names_the_line_that_called_it() {
    let lab = lab("main.cpp", "#include <sets.h>\nint main() {\n  return find(5);\n}\n");
    lab.write("judge.toml", "[languages.cpp]\nflags = '-I library'");
    lab.write("library/sets.h", "#include <cassert>\nint find(int at) { assert(at < 3); return at; }\n");
    for flags in ["", "--debug"] {
        lab.judge(flags)
            .exits(1)
            .says("crash  problems/p/main.cpp:3")
            .says("in the library  library/sets.h:2");
    }

    let lab = self::lab("main.rs", "fn main() {\n    algo::find(std::env::args().count());\n}\n");
    lab.write("problems/lib/lib.rs", "pub fn find(at: usize) {\n\n    assert!(at < 1);\n}\n");
    lab.judge("").exits(1).says("crash  problems/p/main.rs:2").says("in the library  problems/lib/lib.rs:3");
}

#[test]
fn the_users_sanitizer_options_win() {
    let lab = lab("main.sh", "echo $ASAN_OPTIONS >&2; exit 1");
    Run::of(lab.command("--debug").env("ASAN_OPTIONS", "mine=1")).says(":mine=1");
}

#[test]
fn warnings_come_with_a_failure_and_under_v() {
    if has("gcc") {
        let lab = lab("main.c", "#include <stdio.h>\nint main(void) { printf(\"%d\", 1 | 1 << 40); }");
        lab.judge("").exits(0).never_says("shift");
        lab.judge("-v").exits(0).says("shift");
        lab.write("cases/p/1.out", "2").judge("").exits(1).says("shift");
    }
}

#[test]
fn only_colours_pass_from_stderr_to_the_terminal() {
    let lab = lab("main.sh", r"printf '\033[31mred\033[0m \033[2J \033[8mhidden' >&2; echo 1");
    lab.judge("").never_says("red");
    lab.judge("-v --color always")
        .says("\x1b[31mred")
        .never_says("\x1b[2J")
        .never_says("\x1b[8m")
        .says("[2J");
    lab.judge("-v").says("red").never_says("\x1b");
}

#[test]
fn a_file_that_hides_a_standard_module_is_named() {
    if has("python3") {
        let lab = lab("solutions/other.py", "import heapq\nheapq.heapify([])\nprint(1)");
        lab.test("--solution other").gives("AC");
        lab.write("problems/p/solutions/heapq.py", "");
        lab.judge("--solution other")
            .exits(1)
            .says("heapq.py: warning: this file hides the standard module `heapq`");
    }
}

#[test]
fn a_failure_points_to_its_likely_remedy() {
    let lab = lab("main.sh", "echo 2 1 3");
    lab.write("cases/p/1.out", "1 2 3").judge("").says("judge new p --with checker");
    lab.write("cases/p/1.out", "7").judge("").exits(1).never_says("checker");
    for role in ["checker", "interactor"].into_iter().filter(|_| has("python3")) {
        lab.write(&format!("{role}.py"), "assert False")
            .judge(&format!("--{role} {role}.py"))
            .exits(2)
            .says("exit with status 1");
    }
}

#[test]
fn an_interactive_problem_with_no_interactor_is_only_compiled() {
    if has("gcc") {
        let lab = Lab::workspace();
        lab.write(
            "problems/p/problem.toml",
            "interactive = true\nurl = 'https://codeforces.com/contest/1/problem/A'",
        );
        lab.write("problems/p/main.c", "int main(void) {}")
            .judge("submit p --dry-run")
            .exits(0)
            .says("nothing was run");
        lab.judge("p").exits(2).says("--with interactor");
        lab.write("problems/p/main.c", "oops").judge("submit p --dry-run").exits(1).says("CE");
    }
}
