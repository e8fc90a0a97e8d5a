use crate::lab_of;
use crate::support::has;

#[test]
fn each_local_header_is_inlined_once() {
    let lab = lab_of(
        r#"=== a/main.c
#include "stdio.h"
#include "../lib/one.h" /* a remark
that goes on */
  #  include "../lib/two.h"
#include "../lib/../lib/one.h"
// #include "../lib/never.h"
/*
#include "../lib/never.h"
*/
int table[] = {
#include "row.inc"
#include "row.inc"
};
int main(void) { if (one() + two() + base() + table[1] == 10) puts("ok"); }
=== a/row.inc
7,
=== lib/one.h
#pragma once
#include "base.h"
int one(void) { return 1 + base(); }
=== lib/two.h
#ifndef TWO_H
#define TWO_H
#include "base.h"
#include "two.h"
int two(void) { return 2; }
#endif
=== lib/base.h
#pragma once
int base(void) { return 0; } // no newline follows=== lib/never.h
#error never
"#,
    );
    let run = lab.judge("bundle a");
    run.exits(0).says("#include \"stdio.h\"").never_says("#error").never_says("pragma").never_says("BUNDLED");
    assert_eq!(run.stdout.matches("int base(void)").count(), 1);
}

#[test]
fn a_header_under_a_condition_is_still_there_without_it() {
    if !has("g++") {
        return;
    }
    let lab = lab_of(
        r#"=== a/main.cpp
#include <cstdio>
#ifdef LOCAL
#include "word.hpp"
#include "only-at-home.hpp"
#endif
#include <mine/extra.hpp>
#include "word.hpp"
const char *raw = R"x(
#include "word.hpp"
)x";
int main() { if (1'000 == EXTRA && raw[1] == '#') std::puts(word()); }
=== a/word.hpp
#pragma once
const char *word() { return "ok"; }
=== lib/mine/extra.hpp
#define EXTRA 1000
"#,
    );
    for flags in ["-I problems/lib", "-DLOCAL -Iproblems/lib"] {
        lab.write("judge.toml", format!("[languages.cpp]\nflags = '{flags}'"));
        lab.judge("bundle a").exits(0).says("#define EXTRA");
        lab.write("problems/a/only-at-home.hpp", "");
    }
}

#[test]
fn includes_that_never_end_are_refused() {
    let lab = lab_of("=== a/main.c\n#include \"row.inc\"\n=== a/row.inc\n\n#include \"row.inc\"\n");
    lab.judge("bundle a").exits(1).says("row.inc:2: includes nest over");
}

#[test]
fn python_passes_through_and_is_judged_alone() {
    if !has("python3") {
        return;
    }
    let lab = lab_of("=== a/main.py\n\u{feff}# é\r\nprint('ok')\r\n");
    assert_eq!(lab.judge("bundle a").exits(0).stdout, "# é\nprint('ok')\n");
    lab.judge("bundle a --site leetcode").exits(0).says("wants no `main`");
    lab.write("problems/a/main.py", "import helper\n").write("problems/a/helper.py", "print('ok')\n");
    lab.test("a").gives("AC");
    lab.judge("bundle a").exits(1).says("No module named 'helper'");
}

#[test]
fn java_passes_through() {
    if !has("javac") {
        return;
    }
    let solver =
        "public class Other { public static void main(String[] a) { System.out.println(\"ok\"); } }\n";
    assert_eq!(lab_of(&format!("=== a/Main.java\n{solver}")).judge("bundle a").exits(0).stdout, solver);
}
