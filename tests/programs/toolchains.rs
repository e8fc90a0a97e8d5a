//! Compilers behind wrappers, and those that lack a library.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Lab, Run, has};

const PRINTS_N: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }\n";

fn lab(name: &str, source: &str) -> Lab {
    let lab = Lab::new();
    lab.write(&format!("problems/p/{name}"), source).case("cases/p/1", "1", "1");
    lab
}

impl Lab {
    fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }
}

#[test]
fn a_compiler_that_changes_behind_a_wrapper_builds_again() {
    for (row, wrapper) in [
        ("tool = 'bin/wrapper'", r#"exec "$(dirname "$0")/../real/cc" "$@""#),
        ("tool = 'bin/wrapper'", "REAL=real/cc\n$REAL \"$@\""),
        ("tool = 'bin/wrapper'", r#"exec "${TOOLS}"/cc "$@""#),
        ("tool = 'env real/cc'", ""),
        ("compile = 'sh bin/wrapper {source} -o {out}'", r#"real/cc "$@""#),
    ] {
        let lab = lab("main.c", PRINTS_N);
        lab.write("judge.toml", format!("[languages.c]\n{row}")).script("bin/wrapper", wrapper);
        for (value, verdict) in [(1, "AC"), (2, "WA")] {
            lab.script("real/cc", &format!("gcc -DN={value} \"$@\""));
            Run::of(lab.command("--format json").env("TOOLS", lab.path("real"))).gives(verdict);
        }
    }
}

#[test]
fn a_shim_is_asked_for_its_version_once_a_run() {
    let lab = lab("main.c", PRINTS_N);
    lab.write("judge.toml", "[languages.c]\ntool = './shim'").write("problems/p/brute.c", PRINTS_N);
    lab.script(
        "shim",
        r#"echo "$1" >> log; read n < choice; [ "$1" != --version ] || exec echo $n; gcc -DN=$n "$@""#,
    );
    lab.write("choice", "1\n").test("--all-solutions").gives("AC AC");
    lab.write("log", "").test("--all-solutions").gives("AC AC");
    assert_eq!(lab.read("log"), "--version\n");
    lab.write("choice", "2\n").test("--all-solutions").gives("WA WA");
}

#[test]
fn cargo_builds_again_for_a_new_rustc_behind_a_shim() {
    let lab = lab("main.rs", "fn main() { println!(\"{}\", 1 + cfg!(newer) as u8); }");
    let sysroot = lab.shell("rustc --print sysroot").stdout;
    let real = format!("{}/bin", sysroot.trim());
    lab.write("judge.toml", "").script("bin/cargo", &format!("exec {real}/cargo \"$@\""));
    let body = format!(
        "read n < {}\n[ \"$1\" != -vV ] || {{ {real}/rustc -vV | sed \"1s/$/ $n/\"; exit; }}\nexec {real}/rustc --cfg $n \"$@\"",
        lab.path("choice").display()
    );
    lab.script("bin/rustc", &body);
    for (choice, verdict) in [("older\n", "AC"), ("newer\n", "WA")] {
        lab.write("choice", choice)
            .shell("unset RUSTC; PATH=$PWD/bin:$PATH; judge --format json")
            .gives(verdict);
    }
}

#[test]
fn a_compiler_with_no_sanitizer_libraries_traps_instead() {
    let source = "#include <vector>\n#include <cstdio>\nint main() {
    int n; std::scanf(\"%d\", &n); std::vector<int> v(2, 1);
    std::printf(\"%d\", n == 3 ? 2147483646 + n : v[n]);\n}";
    let lab = lab("main.cpp", source);
    lab.write("judge.toml", "[languages.cpp]\ntool = './g++'").case("cases/p/2", "2", "1").case(
        "cases/p/3",
        "3",
        "1",
    );
    // The compiler's own plan says whether it would link either library.
    let linker = r#"echo >> log; if g++ -### "$@" 2>&1 | grep -q -e -lasan -e -lubsan; then
        echo "ld: library 'asan' not found" >&2; exit 1; fi; exec g++ "$@""#;
    lab.script("g++", linker).test("--debug").gives("AC RE RE");
    lab.write("log", "").test("--debug").gives("AC RE RE");
    assert_eq!(lab.read("log"), "\n");

    lab.write("problems/p/main.cpp", "struct Solution { int f(int n) { return vector<int>(2, 1)[n]; } };");
    lab.test("--form leetcode").gives("AC RE RE");
}

#[test]
fn the_library_of_std_print_is_linked_where_the_linker_asks_for_it() {
    let source = "#include <cstdio>\nnamespace std { int __open_terminal(FILE*); }
        int main() { std::printf(\"%d\", std::__open_terminal(stdout)); }";
    let lab = lab("main.cpp", source);
    lab.write("judge.toml", "[languages.cpp]\nflags = '-L lib'");
    lab.write("lib/a.cpp", "#include <cstdio>\nnamespace std { int __open_terminal(FILE*) { return 1; } }");
    lab.shell("cd lib; g++ -c a.cpp && ar rc libstdc++exp.a a.o").exits(0);
    lab.test("").gives("AC");
}

#[test]
fn java_prints_utf8_whatever_its_version_and_locale() {
    if has("javac") {
        let source = r#"class Main { public static void main(String[] a) {
            System.out.println("é " + System.getProperty("stdout.encoding")); } }"#;
        let lab = lab("Main.java", source);
        lab.write("judge.toml", "").case("cases/p/1", "", "é UTF-8");
        Run::of(lab.command("--format json").env("LC_ALL", "C")).gives("AC");
    }
}
