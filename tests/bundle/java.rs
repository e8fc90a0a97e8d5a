use crate::lab_of;
use crate::support::{Run, has};

const MAIN: &str = "public static void main(String[] a) throws Exception { System.out.println(\"ok\"); }";

#[test]
fn it_passes_through_where_the_site_is_told_its_class() {
    if !has("javac") {
        return;
    }
    let solver = format!("package a.b;\npublic class Other {{ {MAIN} }}\n");
    let lab = lab_of(&format!("=== a/Main.java\n{solver}"));
    assert_eq!(lab.judge("bundle a --site kattis").exits(0).stdout, solver);
}

#[test]
fn it_starts_in_the_class_that_the_site_runs() {
    if !has("javac") {
        return;
    }
    for (solver, site, class) in [
        (format!("package a.b;\npublic final class Other {{ {MAIN} }}"), "luogu", "Main"),
        (format!("public class Io {{}}\nfinal class Main {{ {MAIN} }}"), "atcoder", "Main"),
        (format!("package a;\npublic class Other {{ {MAIN} }}"), "cses", "Other"),
        (format!("class Other {{ static class Inner {{ {MAIN} }} }} // end"), "codeforces", "Main"),
    ] {
        let lab = lab_of(&format!("=== a/Main.java\n{solver}"));
        let bundle = lab.judge(&format!("bundle a --site {site}")).exits(0).stdout.clone();
        assert!(bundle.contains(&format!("public class {class}")), "{bundle}");
        lab.write(&format!("{class}.java"), bundle);
        Run::of(lab.javac().arg(format!("{class}.java"))).exits(0);
        assert_eq!(Run::of(lab.program("java").args(["-cp", ".", class])).exits(0).stdout, "ok\n");
    }
}

#[test]
fn a_main_that_does_not_start_the_program_is_refused() {
    let lab =
        lab_of(&format!("=== a/Main.java\npackage a;\npublic class Other {{ {MAIN} }}\nclass Main {{}}\n"));
    lab.judge("bundle a --site luogu --no-verify")
        .exits(1)
        .says("Main.java:3: the site runs the class `Main`");
}
