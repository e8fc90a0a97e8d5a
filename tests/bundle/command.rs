use crate::support::{Run, SHELL_LANGUAGE};
use crate::{OK_RS, lab_of};

const OK_SH: &str = "=== a/main.sh\necho ok\n";

#[test]
fn a_failing_bundle_is_explained_and_not_given() {
    let lab = lab_of(OK_SH);
    lab.case("cases/a/2", "", "other\n").write("old.sh", "old");
    assert_eq!(lab.judge("bundle a").exits(1).says("WA").says("judge test a --case 2").stdout, "");
    lab.judge("bundle a -o old.sh").exits(1);
    assert_eq!(lab.read("old.sh"), "old");
    assert_eq!(lab.judge("bundle a --no-verify").exits(0).stdout, "echo ok\n");
}

#[test]
fn a_failure_that_is_expected_is_a_failure_here() {
    let lab = lab_of("=== a/solutions/wrong.sh\necho no\n=== a/problem.toml\n[expect]\nwrong = 'WA'\n");
    lab.judge("test a --solution wrong").exits(0);
    lab.judge("bundle a --solution wrong").exits(1);
}

#[test]
fn no_cases_are_no_proof() {
    let lab = lab_of("=== b/main.sh\necho ok\n");
    assert_eq!(lab.judge("bundle b").exits(2).says("nothing proves the bundle").stdout, "");
}

#[test]
fn the_checker_has_its_say() {
    let lab = lab_of(&format!("{OK_SH}=== a/checker.sh\necho not today >&2; exit 1\n"));
    lab.judge("bundle a").exits(1).says("not today");
    lab.write("problems/a/checker.sh", "exit 3");
    lab.judge("bundle a").exits(2).says("JE");
}

#[test]
fn it_is_compiled_in_the_edition_of_the_site() {
    let lab = lab_of(
        "=== a/main.rs\nfn main() { let word: &str = [\"ok\"].into_iter().fold(\"\", |_, word: &str| word); println!(\"{word}\"); }\n",
    );
    lab.judge("bundle a").exits(0);
    lab.judge("bundle a --site domjudge").exits(1).says("CE").says("Rust 2015 for domjudge");
    lab.write("judge.toml", "[sites.domjudge]\nedition = '2021'");
    lab.judge("bundle a --site DOMjudge").exits(0);
}

#[test]
fn the_size_limit_is_that_of_the_site_in_the_url() {
    let lab = lab_of("=== a/problem.toml\nurl = 'https://M1.Codeforces.com/contest/1/problem/A'\n");
    let padded = |size: usize| format!("echo ok #{}\n", "x".repeat(size - 10));
    lab.write("problems/a/main.sh", padded(65_536)).judge("bundle a").exits(0);
    lab.write("problems/a/main.sh", padded(65_537));
    assert_eq!(
        lab.judge("bundle a").exits(1).says("65537 bytes, and codeforces takes at most 65536").stdout,
        ""
    );
    lab.judge("bundle a --site kattis").exits(0);
    lab.write("problems/a/problem.toml", "url = 'https://notcodeforces.com/codeforces.com'");
    lab.judge("bundle a").exits(0);
    let own = "[sites.club]\nlike = 'codeforces'\nhosts = ['notcodeforces.com']";
    lab.write("judge.toml", format!("{SHELL_LANGUAGE}{own}"))
        .judge("bundle a")
        .exits(1)
        .says("club takes at most");
}

#[test]
fn mistakes_about_sites_are_named() {
    let lab = lab_of(OK_RS);
    lab.judge("bundle a --site katis").exits(2).says("did you mean `kattis`?");
    for (line, complaint) in [
        ("edition = 2020", "line 2: this is no Rust edition"),
        ("route = 'post'", "`cph-submit`"),
        ("limit = 1", "unknown key `limit`"),
        ("like = 'domjuge'", "did you mean `domjudge`?"),
    ] {
        lab.write("judge.toml", format!("[sites.club]\n{line}")).judge("bundle a").exits(2).says(complaint);
    }
}

#[test]
fn the_output_goes_to_a_file_but_never_over_a_source() {
    let lab = lab_of("=== a/main.c\n#include \"b.h\"\n=== a/b.h\nint b;\n=== a/brute.c\nint c;\n");
    for source in ["main.c", "b.h", "../a/brute.c"] {
        lab.judge(&format!("bundle a --no-verify -o problems/a/{source}")).exits(2).says("is a source file");
    }
    let run = Run::of(lab.command("bundle --no-verify -o out.c").current_dir(lab.path("problems/a")));
    assert_eq!((run.exits(0).stdout.as_str(), lab.read("problems/a/out.c").as_str()), ("", "int b;\n"));
    lab.shell("mkfifo pipe; cat pipe & judge bundle a --no-verify -o pipe; wait; test -p pipe")
        .exits(0)
        .says("int b;");
}
