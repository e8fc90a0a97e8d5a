use crate::support::{Lab, Run, SUM_C, SUM_RS, has};

fn lab_with(file: &str, source: &str) -> Lab {
    let lab = Lab::new();
    lab.write("judge.toml", "[defaults]\ntime-limit = 10\n")
        .write(&format!("problems/a b/{file}"), source)
        .case("cases/a b/1", "1 2\n", "3\n");
    lab
}

#[test]
fn a_changed_header_is_built_again_and_an_error_names_its_line() {
    let lab = lab_with(
        "main.cpp",
        "#include <cstdio>\n#include \"n.h\"\nint main() { std::printf(\"%d\\n\", N); }\n",
    );
    // Only the first build has the large header, since that is most of its time.
    let three = "#include <bits/stdc++.h>\n#define N (std::cout << std::flush, 3)\n";
    lab.write("problems/a b/n.h", three).test("").gives("AC");
    let builds = lab.files(".judge/programs");
    lab.test("").gives("AC");
    assert_eq!(lab.files(".judge/programs"), builds);
    lab.write("problems/a b/n.h", "#define N 4\n").test("").gives("WA");
    let run = lab.write("problems/a b/n.h", "\nwrong\n").test("");
    assert_eq!(run.gives("CE").json()["results"][0]["location"]["line"], 2, "{run:?}");
}

#[test]
fn a_workspace_may_have_any_letters_in_its_path() {
    let lab = Lab::new();
    lab.write("задачи/judge.toml", "[defaults]\ntime-limit = 10\n").case("задачи/cases/p/1", "1 2\n", "3\n");
    lab.write("задачи/problems/p/main.c", SUM_C);
    Run::of(lab.command("--format json").current_dir(lab.path("задачи"))).gives("AC");
}

#[test]
fn recursion_may_take_the_whole_memory_limit() {
    let source = "#include <stdio.h>
int descend(long depth) { volatile char page[1000] = {3}; return depth == 0 ? 3 : descend(depth - 1) + page[7]; }
int main(void) { long depth; scanf(\"%ld\", &depth); printf(\"%d\\n\", descend(depth)); }";
    let lab = lab_with("main.c", source);
    let run =
        lab.case("cases/a b/1", "150000", "3").case("cases/a b/2", "-1", "3").test("-j 1 --memory-limit 200");
    run.gives("AC MLE");
    assert!(cfg!(target_os = "macos") || run.column("message").contains("recursion"), "{run:?}");
}

#[test]
#[cfg(any(target_arch = "x86_64", target_os = "macos"))]
fn a_division_by_zero_crashes() {
    let source = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", 3 + b / (a - 1)); }";
    lab_with("main.c", source).test("").gives("RE");
}

#[test]
fn a_failed_assertion_names_its_line() {
    let run = lab_with("main.c", "#include <assert.h>\nint main(void) {\n    assert(1 > 2);\n}\n").test("");
    assert_eq!(run.gives("RE").json()["results"][0]["location"]["line"], 3, "{run:?}");
}

#[test]
fn a_debug_build_catches_what_it_can_and_says_what_it_cannot() {
    let source = "#include <cstdio>\n#include <vector>\nint main() {
    int n; std::scanf(\"%d\", &n); std::vector<int> v(1); v.reserve(9);
    volatile int unused = n == 1 ? v[n] : 2147483646 + n; std::puts(\"3\");\n}";
    let lab = lab_with("main.cpp", source);
    lab.case("cases/a b/2", "2", "3").test("").gives("AC AC").never_says("sanitizers");
    let run = lab.test("--debug");
    assert_eq!(run.gives("RE RE").stderr.contains("MinGW has no sanitizers"), cfg!(windows), "{run:?}");
}

#[test]
fn a_bundle_is_proved_in_a_clean_environment() {
    let lab = lab_with("main.c", "#include \"../lib/sum.h\"\n");
    lab.write("problems/lib/sum.h", SUM_C).judge("bundle 'a b'").exits(0).says("scanf").never_says("sum.h\"");
}

#[test]
fn a_precompiled_header_is_made_and_used() {
    let lab = lab_with("main.cpp", "#include <bits/stdc++.h>\nint main() { std::cout << 3 << '\\n'; }\n");
    Run::of(lab.command("").env("JUDGE_PRECOMPILE", "wait")).exits(0);
    let files = lab.files(".judge/programs");
    assert!(files.iter().any(|name| name.ends_with("header.d")), "{files:?} {:?}", lab.files("../cache"));
}

#[test]
fn other_languages_work_where_they_are_installed() {
    let java = "public class Sum { public static void main(String[] a) { System.out.println(Three.N); } }";
    for (tool, file, source) in [
        ("cargo", "main.rs", SUM_RS),
        (if cfg!(windows) { "py" } else { "python3" }, "main.py", "print(sum(map(int, input().split())))"),
        ("javac", "Main.java", java),
        ("go", "main.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }\n"),
    ] {
        if has(tool) {
            let lab = lab_with(file, source);
            lab.write("problems/a b/Three.java", "class Three { static final int N = 3; }");
            lab.test("--compare exact").gives("AC");
        }
    }
}

#[test]
fn a_leetcode_class_is_judged_and_what_it_prints_is_not() {
    let source = "class Solution {\npublic:\n    int pick(vector<int>& v, int at) { cout << at << endl; return v[at]; }\n};\n";
    let lab = lab_with("main.cpp", source).sharing_headers();
    lab.write("problems/a b/problem.toml", "url = 'https://leetcode.com/problems/made-up/'\n");
    lab.case("cases/a b/1", format!("[5{}]\n1\n", ",3".repeat(50_000)), "3\n").case(
        "cases/a b/2",
        "[5]\n1\n",
        "0\n",
    );
    let run = lab.test("");
    assert_eq!(run.gives("AC RE").stderr.contains("MinGW has no sanitizers"), cfg!(windows), "{run:?}");
    assert_eq!(lab.judge_with_input("run 'a b'", "[7]\r\n0\r\n").exits(0).stdout.trim_end(), "7");
}

#[test]
fn a_probe_finds_an_overflow() {
    let lab = lab_with("main.c", &SUM_C.replace("long", "int").replace("%ld", "%d"));
    lab.write("problems/a b/input.spec", "n\r\na[n]\r\n1 <= n <= 100\r\n1 <= a <= 10^9\r\n").case(
        "cases/a b/1",
        "1\n2\n",
        "3\n",
    );
    let run = lab.judge("probe 'a b' --duration 10m --format json");
    assert_eq!(run.exits(1).json()["findings"][0]["debug"], true, "{run:?}");
}

#[test]
fn files_stand_in_for_streams_and_their_letter_case_counts() {
    let opening = r#"{ freopen("add.in", "r", stdin); freopen("add.out", "w", stdout);"#;
    let lab = lab_with("main.c", &SUM_C.replace('{', opening));
    lab.test("--input-file add.in --output-file add.out --compare exact").gives("AC");
    lab.test("--input-file add.in --output-file ADD.out").gives("WA").says("but `add.out` was");
}

#[test]
fn a_grader_is_built_in() {
    let lab = lab_with("main.c", "int three(void) { return 3; }\n");
    let grader = "#include <stdio.h>\nint three(void);\nint main(void) { printf(\"%d\\n\", three()); }\n";
    lab.write("problems/a b/grader.c", grader).write("problems/a b/problem.toml", "grader = 'grader.c'\n");
    lab.test("").gives("AC");
}
