use crate::support::has;
use crate::{confinements, problem};

const CPP: [(&str, &str); 4] = [
    ("add.h", "int add(int a, int b); // declared\n"),
    (
        "grader.cpp",
        "#include <cstdio>\n#include \"add.h\"\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n",
    ),
    ("main.cpp", "#include \"add.h\"\n#include \"own.h\"\nint add(int a, int b) { return PLUS(a, b); }\n"),
    ("own.h", "#define PLUS(a, b) (a + b)\n"),
];

#[test]
fn a_grader_and_its_header_are_built_in_and_not_bundled() {
    let lab = problem(&CPP);
    lab.case("cases/p/1", "1 2\n", "3\n").test("p").gives("CE");
    lab.write("problems/p/problem.toml", "grader = 'grader.cpp'\n");
    lab.write(
        "problems/p/solutions/minus.cpp",
        "#include \"add.h\"\nint add(int a, int b) { return a - b; }\n",
    );
    lab.write("problems/p/brute.sh", "read a b; echo $((a + b))");
    for flag in confinements() {
        lab.test(&format!("p --all-solutions {flag}")).gives("AC WA AC");
    }
    let run = lab.judge("bundle p");
    run.exits(0).says("#include \"add.h\"").says("#define PLUS").never_says("declared").never_says("scanf");
    lab.judge("bundle p -o problems/p/add.h").exits(2);
    lab.write("problems/p/grader.cpp", CPP[1].1.replace("add(a, b)", "add(a, a)")).test("p").gives("WA");
}

#[test]
fn each_language_has_its_own_grader() {
    let languages = [
        (
            "python3",
            "py",
            "import sys\nfrom add import add\nprint(add(*map(int, sys.stdin.read().split())))  # grading\n",
            "def add(a, b):\n    return a + b\n",
        ),
        (
            "rustc",
            "rs",
            "mod add;\nfn main() { println!(\"{}\", add::add(1, 2)); } // grading\n",
            "pub fn add(a: i32, b: i32) -> i32 { a + b }\n",
        ),
        (
            "javac",
            "java",
            "public class grader { public static void main(String[] a) { System.out.println(add.add(1, 2)); } } // grading\n",
            "public class add { static int add(int a, int b) { return a + b; } }\n",
        ),
    ];
    for (_, extension, grader, solution) in languages.into_iter().filter(|(tool, ..)| has(tool)) {
        let lab = problem(&[
            ("problem.toml", &format!("grader = ['grader.cpp', 'grader.{extension}']")),
            CPP[1],
            (&format!("grader.{extension}"), grader),
            (&format!("main.{extension}"), solution),
            (&format!("solutions/minus.{extension}"), &solution.replace('+', "-")),
        ]);
        lab.case("cases/p/1", "1 2\n", "3\n");
        for flag in confinements() {
            lab.test(&format!("p --all-solutions {flag}")).gives("AC WA");
        }
        lab.judge("bundle p").exits(0).says("a + b").never_says("grading");
    }
}

#[test]
fn a_grader_that_takes_another_file_for_the_solution_is_refused() {
    let java =
        "public class grader { public static void main(String[] a) { System.out.println(task.f()); } }";
    let c = "#include <stdio.h>\n#include \"task.h\"\nint main(void) { printf(\"%d\", f()); }";
    for (tool, extension, grader, sample, solution) in [
        (
            "python3",
            "py",
            "from task import f\nprint(f())",
            ("task.py", "def f(): return 3"),
            "def f(): return 7",
        ),
        (
            "rustc",
            "rs",
            "mod main;\nmod task;\nfn main() { print!(\"{}\", task::f()); }",
            ("task.rs", "pub fn f() -> u8 { 3 }"),
            "pub fn f() -> u8 { 7 }",
        ),
        ("gcc", "c", c, ("task.h", "static int f(void) { return 3; }"), "int f(void) { return 7; }"),
        (
            "javac",
            "java",
            java,
            ("task.java", "class task { static int f() { return 3; } }"),
            "class Mine { static int f() { return 7; } }",
        ),
        (
            "go",
            "go",
            "package main\nimport \"fmt\"\nfunc f() int { return 3 }\nfunc main() { fmt.Println(f()) }",
            ("notes.txt", ""),
            "package main\nfunc g() int { return 7 }",
        ),
        (
            "gcc",
            "sh",
            ". \"$(dirname \"$0\")/task.sh\"; f",
            ("task.sh", "f() { echo 3; }"),
            "f() { echo 7; }",
        ),
    ] {
        if has(tool) {
            let lab = problem(&[
                ("problem.toml", &format!("grader = 'grader.{extension}'")),
                (&format!("grader.{extension}"), grader),
                (&format!("main.{extension}"), solution),
                sample,
            ]);
            lab.case("cases/p/1", "", "3").test("p").exits(2).gives("JE").says("sample solution");
        }
    }
}

#[test]
fn a_grader_that_includes_one_solution_judges_no_other() {
    let lab = problem(&[
        ("problem.toml", "grader = 'grader.cpp'"),
        ("grader.cpp", "#include <cstdio>\n#include \"main.cpp\"\nint main() { printf(\"%d\", f()); }"),
        ("main.cpp", "inline int f() { return 3; }"),
        ("solutions/wrong.cpp", "inline int f() { return 7; }"),
    ]);
    lab.case("cases/p/1", "", "3").test("p --all-solutions").gives("AC JE");
}

#[test]
fn a_grader_that_is_missing_or_double_is_named() {
    let lab = problem(&CPP);
    lab.write("problems/p/problem.toml", "grader = 'garder.cpp'")
        .judge("p")
        .exits(2)
        .says("garder.cpp is missing");
    lab.write("problems/p/problem.toml", "grader = ['grader.cpp', 'main.cpp']")
        .judge("p")
        .exits(2)
        .says("two for cpp");
}
