//! The same promises, held against each driver.

use crate::support::{Lab, has};
use crate::{add_cases, problem};

/// The files of a language in tests/leetcode/sources: each part is `=== NAME` and a source.
fn part(sources: &str, name: &str) -> String {
    sources.split("=== ").find_map(|part| part.strip_prefix(&format!("{name}\n"))).unwrap().into()
}

fn line_of(source: &str, mark: &str) -> usize {
    1 + source.lines().position(|line| line.contains(mark)).unwrap()
}

/// Each type comes back as it went in, through a design problem.
fn every_type_passes(file: &str, sources: &str) -> Lab {
    let source = part(sources, "echo");
    let names = "wideInts,reals,flags,grid,words,lists,trees,keep,getKept";
    let values = [
        "[-9223372036854775808,9223372036854775807]",
        "[2,-0.125,1e-7,1e30]",
        "[true,false]",
        r#"[["a","\""],[],["\\",",","]"]]"#,
        r#"["","é😀 \"],[\\\n\t\u0001"]"#,
        "[[],[1],[-2147483648,2,3]]",
        "[[],[1,null,2,3,null,null,4]]",
    ];
    let calls =
        format!("[\"Echo\",\"{}\"]\n[[7],[{}],[5],[]]", names.replace(',', "\",\""), values.join("],["));
    let lab = problem(file, &source);
    let unknown = (r#"["Echo","absent"] [[1],[]]"#, "[null,null]");
    add_cases(&lab, &[(&calls, &format!("[null,{},null,12]", values.join(","))), unknown]);
    lab.test("p").gives("AC JE").says("call [1] of the case: `Echo` has no public `absent`");
    std::fs::remove_file(lab.path("cases/p/1.in")).unwrap();
    assert_eq!(lab.judge("bundle p").exits(0).says("the bundle passed").stdout, source);
    lab
}

/// A function with helpers that changes its argument, prints, and crashes on demand.
fn a_function_is_judged(lab: &Lab, file: &str, sources: &str) {
    let source = part(sources, "swap");
    let path = format!("problems/p/{file}");
    lab.write(&path, &source);
    add_cases(
        lab,
        &[
            ("nums = [1,2,3], at = 2", "[3,2,1]"),
            ("[1,2]\n1", "[1,2]"),
            ("[1]\n1", "[1]"),
            ("[1,\"2\"]\n0", "[]"),
        ],
    );
    let run = lab.test("p");
    run.gives("AC WA RE JE").says("`nums[1]` should be an integer");
    run.says(&format!("{file}:{}", line_of(&source, "CRASH")));
    let confined = lab.test("p --sandbox");
    if !confined.stderr.contains("there is no sandbox here") {
        confined.gives("AC WA RE JE");
    }
    lab.judge("test p --case 1").says("trace\n").says("swapping");
    let run = lab.judge_with_input("run p", "[4,5]\n1\n");
    assert_eq!((&*run.exits(0).stdout, run.stderr.contains("swapping")), ("[5,4]\n", true));

    lab.write(&path, source.replace("\"swapping\"", "\"swapping\" 1"));
    let run = lab.test("p");
    let line = line_of(&source, "swapping");
    run.gives("CE").never_says("driver");
    let message = run.column("message");
    assert!(
        [format!("{file}:{line}:"), format!("{file}\", line {line}")]
            .iter()
            .any(|place| message.contains(place)),
        "{message}"
    );
}

/// Its memo is right for the first case of a process only.
fn kept_state_fails(file: &str, sources: &str) {
    let lab = problem(file, &part(sources, "memo"));
    add_cases(&lab, &[("1", "1"), ("22", "22")]);
    lab.test("p").gives("AC WA").says("expected `22`, got `1`").says("It passes alone");
    lab.test("p --case 1").gives("WA");
}

fn holds(tool: &str, file: &str, sources: &str) -> Option<Lab> {
    let lab = has(tool).then(|| every_type_passes(file, sources))?;
    a_function_is_judged(&lab, file, sources);
    kept_state_fails(file, sources);
    Some(lab)
}

#[test]
fn python() {
    holds("python3", "main.py", include_str!("sources/python.txt"));
}

#[test]
fn java() {
    let Some(lab) = holds("javac", "Main.java", include_str!("sources/java.txt")) else { return };
    lab.write("problems/p/Main.java", "class Solution extends Reader4 { public int f(int n) { return n; } }");
    lab.test("p").gives("CE").says("`Reader4` is not defined here").says("give the file a `main`");
}

#[test]
fn cpp() {
    let Some(lab) = holds("g++", "main.cpp", include_str!("sources/cpp.txt")) else { return };
    lab.write(
        "problems/p/main.cpp",
        "struct Solution { int mean(int a, int b) { return (a + b) / 2 * 0 + (a + b > 0); } };",
    );
    add_cases(&lab, &[("1 2", "1"), ("2147483647 1", "0"), ("2147483648 1", "1"), ("1", "1")]);
    lab.test("p")
        .gives("AC RE JE JE")
        .says("signed integer overflow")
        .says("should be an integer of 32 bits");
}

#[test]
fn rust() {
    let sources = include_str!("sources/rust.txt");
    let Some(lab) = holds("cargo", "main.rs", sources) else { return };
    lab.write("problems/p/main.rs", part(sources, "swap")).judge("list").exits(0);
    lab.shell("cd problems && cargo check --quiet").exits(0).never_says("warning");
    lab.test("problems/p/main.rs --cases cases/p --form leetcode").gives("AC WA RE JE");

    // With a `main` of its own it is the binary again.
    lab.write("problems/p/main.rs", "fn main() { println!(\"[3,2,1]\"); }");
    lab.test("p --case 0").gives("AC");
    assert_eq!(lab.files("problems/p"), ["main.rs", "problem.toml"]);
    assert!(lab.read("problems/Cargo.toml").contains("\"p/main.rs\""));
}
