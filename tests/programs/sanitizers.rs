//! A failure of the sanitizers themselves is never the solver's.

use crate::support::{Lab, Run, has};

fn lab(name: &str, source: &str) -> Lab {
    let lab = Lab::workspace();
    lab.write(&format!("problems/p/{name}"), source).case("cases/p/1", "1", "1");
    lab
}

#[test]
fn a_sanitizer_that_cannot_start_is_a_judge_error() {
    let source = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); return n > 1 ? *(int *)(long)n : !puts(\"1\"); }";
    let lab = lab("main.c", source);
    lab.test("--debug").gives("AC");
    for (setting, cause) in [
        ("ulimit -v 8000000", "ulimit -v"),
        ("export LD_PRELOAD=libm.so.6", "LD_PRELOAD"),
        ("export ASAN_OPTIONS=oops", "ASAN_OPTIONS"),
    ] {
        lab.shell(&format!("{setting}; judge --debug --format json")).exits(2).gives("JE").says(cause);
    }
    let run = lab.case("cases/p/1", "2", "1").shell("ulimit -v 8000000; judge");
    run.exits(1).says("SIGSEGV").says("debug build  the sanitizer cannot start").never_says("no crash");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_program_is_kept_off_the_sanitizers_heap() {
    let lab = lab("main.c", "#include <stdio.h>\nint main(void) { printf(\"%d\", (long)main < 1L << 32); }");
    lab.test("--debug").gives("AC");
    // This is where a kernel with 32 bits of randomization may load a position-independent program.
    let flags = "-fsanitize=address -pie -Wl,-Ttext-segment=0x600000001000";
    lab.write("judge.toml", format!("[languages.c]\ndebug-flags = '{flags}'"));
    lab.test("--debug --time-limit 200ms").gives("JE").says("mmap_rnd_bits");
}

#[test]
fn a_class_is_not_blamed_for_its_sanitizer() {
    let lab = lab("main.cpp", "struct Solution { int same(int x) { return x; } };").sharing_headers();
    lab.write("problems/p/problem.toml", "form = 'leetcode'");
    let judge = || Run::of(lab.command("--format json").env("LD_PRELOAD", "libm.so.6"));
    // The driver first describes the class, and that is not repeated once it has worked.
    judge().gives("JE").says("the sanitizer cannot start: LD_PRELOAD");
    lab.test("").gives("AC");
    judge().gives("JE").says("the sanitizer cannot start: LD_PRELOAD");
}

#[test]
fn a_solver_may_have_its_own_operator_new() {
    let source = "#include <cstdio>
#include <cstdlib>
#include <new>
#include \"memory.h\"
struct Node { long value; ~Node() {} };
int table[2];
int main() {
    int n; std::scanf(\"%d\", &n);
    char* volatile odd = new char[3];
    Node* volatile one = new Node{1};
    Node* volatile many = new Node[2];
    Node* volatile spare = new (std::nothrow) Node{0};
    int* volatile row = table;
    std::printf(\"%ld\", one->value + spare->value + row[n]);
    delete[] odd; delete one; delete[] many; delete spare;
}";
    let bump = |step: &str| {
        format!(
            "alignas(16) static char pool[1 << 20];
            void* operator new(size_t size) {{ static size_t left = sizeof pool; return pool + (left -= {step}); }}
            void operator delete(void*) noexcept {{}}\n"
        )
    };
    let every_form = bump("size")
        + "void* operator new[](size_t size) { return operator new(size); }
        void operator delete[](void*) noexcept {}
        void operator delete(void*, size_t) noexcept {}";
    let lab = lab("main.cpp", source);
    lab.case("cases/p/2", "2", "1");
    for (compiler, allocator) in [
        ("g++", bump("size")),
        ("g++", every_form),
        ("g++", "void* operator new(size_t size) { return std::malloc(size); }".into()),
        // clang counts on the alignment in any build.
        ("clang++", bump("(size + 15) / 16 * 16")),
    ] {
        if has(compiler) {
            lab.write("judge.toml", format!("[languages.cpp]\ntool = '{compiler}'"));
            let run = lab.write("problems/p/memory.h", allocator).test("--debug");
            run.gives("AC RE").says("global-buffer-overflow").says("main.cpp:14");
        }
    }
}
