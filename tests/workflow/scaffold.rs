use crate::support::{Lab, Run, has};

#[test]
fn init_adds_what_is_missing_and_overwrites_nothing() {
    let lab = Lab::new();
    lab.write("w/.gitignore", "mine").judge("init w").exits(0);
    assert_eq!(lab.files("w"), [".gitignore", "judge.toml", "problems/Cargo.toml", "problems/lib/lib.rs"]);
    lab.write("w/judge.toml", "# mine too").judge("init w").exits(0).says("complete already");
    assert_eq!([lab.read("w/.gitignore"), lab.read("w/judge.toml")], ["mine", "# mine too"]);
}

#[test]
fn every_template_runs_at_once() {
    let lab = Lab::new().sharing_headers();
    lab.judge("init").exits(0);
    for (language, tool) in
        [("rust", "rustc"), ("c", "gcc"), ("C++", "g++"), ("python", "python3"), ("java", "javac")]
    {
        if has(tool) {
            let name = tool.replace('+', "p");
            lab.judge(&format!("new {name} --lang {language}")).exits(0);
            lab.case(&format!("cases/{name}/1"), "7\n", "7\n").test(&name).gives("AC");
        }
    }
    // As rust-analyzer sees it.
    let check = Run::of(lab.program("cargo").args([
        "check",
        "--bin",
        "rustc",
        "--manifest-path",
        "problems/Cargo.toml",
    ]));
    check.exits(0).never_says("warning");
}

#[test]
fn the_users_own_template_and_language_are_used() {
    let lab = Lab::workspace();
    lab.write("judge.toml", format!("language = 'shell'\n{}template = 'start.sh'", lab.read("judge.toml")));
    lab.judge("new a").exits(2).says("start.sh");
    lab.write("start.sh", "echo mine").judge("new a --url 'https://open.kattis.com/problems/a\"b'").exits(0);
    assert_eq!(lab.read("problems/a/main.sh"), "echo mine");
    lab.case("cases/a/1", "", " MINE").test("a").gives("AC");
    lab.judge("new b --lang pyhton").exits(2).says("did you mean `python`?");
}

#[test]
fn a_name_that_would_break_the_workspace_is_refused() {
    let lab = crate::lab();
    let long = "x".repeat(65);
    for name in [
        "../up", "p/b", "a//b", "lib/b", "a.b", "a b", "迷宫", "_a", "a--b", "lib", "target", "Build",
        "deps", "judge", "p", "P", "", &long,
    ] {
        lab.judge(&format!("new '{name}'")).exits(2);
    }
    assert_eq!(lab.files(""), ["judge.toml", "problems/p/main.sh"]);
}

#[test]
fn every_command_has_an_example_and_completes() {
    let lab = Lab::new();
    let help = lab.judge("--help").stdout;
    let listed = help.lines().filter(|line| line.starts_with("  "));
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect();
    assert!(commands.len() >= 10, "{help}");
    assert!(help.lines().count() <= 23 && help.lines().all(|line| line.len() <= 80), "{help}");
    for command in commands {
        let help = lab.judge(&format!("{command} --help")).exits(0).stdout.clone();
        let opening: Vec<&str> = help.lines().skip(2).take(2).collect();
        assert!(opening[0].starts_with("Example") && opening[1].contains("judge"), "{help}");
    }
    for shell in ["bash", "zsh", "fish"] {
        lab.judge(&format!("completions {shell}")).exits(0).says("all-solutions");
    }
}

#[test]
fn cases_that_a_rename_left_behind_are_pointed_out() {
    crate::lab().case("cases/old/1", "", "").judge("p").exits(2).says("cases/old belongs to no problem");
}

#[test]
fn a_bundle_is_written_over_nothing_that_the_workspace_needs() {
    let lab = crate::lab();
    lab.write("problems/q/main.sh", "mine").write("problems/p/problem.toml", "").case("cases/p/1", "", "");
    for path in ["problems/q/main.sh", "problems/p/problem.toml", "cases/p/1.in", "judge.toml"] {
        lab.judge(&format!("bundle p -o {path}")).exits(2).says("choose another");
    }
    lab.write("problems/p/out.txt", "old").judge("bundle p -o problems/p/out.txt").exits(0).says("wrote");
}
