use crate::support::{Lab, SUM_RS, has};

fn contest(names: &[&str]) -> Lab {
    let lab = Lab::workspace();
    for name in names {
        lab.write(&format!("problems/{name}/main.sh"), "cat").case(&format!("cases/{name}/1"), "1", "1");
        // The newest is told by the time at which its folder was made.
        std::thread::sleep(std::time::Duration::from_millis(15));
    }
    lab
}

fn listed(lab: &Lab, args: &str, field: &str) -> String {
    let document = lab.judge(&format!("list {args} --format json")).json();
    let values = document["problems"].as_array().unwrap().iter().map(|problem| problem[field].to_string());
    values.collect::<Vec<_>>().join(" ").replace('"', "")
}

#[test]
fn a_target_is_a_name_a_glob_a_prefix_a_folder_or_a_label() {
    let lab = contest(&["cf-9-b", "cf-10-a", "cf-10-b", "cf-100-c", "a-plus", "old/round1/d", "old/e"]);
    for (target, problems) in [
        ("cf-10", "cf-10-a cf-10-b"),
        ("'cf-*-b'", "cf-9-b cf-10-b"),
        ("B", "cf-10-b"),
        ("a", "cf-10-a"),
        ("d", "old/round1/d"),
        ("old", "old/e old/round1/d"),
        ("cases/old/round1", "old/round1/d"),
        ("old/e e", "old/e"),
    ] {
        assert_eq!(lab.test(target).exits(0).column("problem"), problems, "{target}");
    }
    assert_eq!(lab.shell("cd problems/old && judge --format json").column("problem"), "old/e old/round1/d");
    lab.judge("cf-1").exits(2).says("there is no problem `cf-1`");
    lab.judge("run cf-10").exits(2).says("name one: cf-10-a, cf-10-b");
}

#[test]
fn every_command_takes_the_problem_from_the_folder() {
    let lab = contest(&["old/p", "q"]);
    lab.write("problems/old/p/brute.sh", "cat")
        .write("problems/old/p/gen.sh", "echo $1")
        .case("more/7", "7", "7");
    let commands = "judge run 1 && echo 5 | judge add five --from brute && judge import ../../../more \
                    && judge stress --runs 3 && judge bundle && judge move old/r";
    lab.shell(&format!("cd problems/old/p && {commands}")).exits(0);
    assert_eq!(lab.test("old").column("case"), "1 7 five");
    lab.judge("stress").exits(2).says("name a problem, or go into its folder");
    std::fs::remove_dir_all(lab.path("problems/q")).unwrap();
    lab.judge("stress --runs 3").exits(0);
}

#[test]
fn a_problem_that_cannot_be_read_stops_no_other() {
    let lab = contest(&["a", "b", "c", "d"]);
    lab.write("problems/a/problem.toml", "oops = 1")
        .write("problems/b/main.py", "")
        .write("cases/c/1.ans", "2");
    lab.test("")
        .exits(2)
        .gives("JE JE JE AC")
        .says("unknown key `oops`")
        .says("are both `main`")
        .says("differ");
    lab.judge("list").exits(2).says("unknown key `oops`").says("AC");
}

#[test]
fn the_list_has_the_last_verdict_and_whether_it_still_holds() {
    let lab = contest(&["a", "b", "c"]);
    lab.write("problems/b/main.sh", "echo 2").case("cases/a/2", "2", "2");
    lab.judge("a --case 1").exits(0);
    assert_eq!(listed(&lab, "", "verdict"), "null null null");
    lab.judge("a b").exits(1);
    assert_eq!(listed(&lab, "", "verdict"), "AC WA null");
    assert_eq!(listed(&lab, "--unsolved", "name"), "b c");
    for (path, text) in
        [("problems/a/main.sh", "cat -"), ("cases/a/3.in", ""), ("problems/a/problem.toml", "time-limit = 1")]
    {
        assert_eq!(listed(&lab, "a", "out_of_date"), "false", "{path}");
        lab.write(path, text).judge("list --unsolved").says("AC, out of date");
        lab.judge("a").exits(0);
    }
    lab.judge("a --time-limit 9").exits(0);
    assert_eq!(listed(&lab, "a", "out_of_date"), "true");
}

#[test]
fn a_problem_moves_with_its_cases_its_verdict_and_its_binary() {
    let lab = contest(&["cf-1-a", "cf-1-b", "other"]);
    lab.write("problems/sum/main.rs", SUM_RS).case("cases/sum/1", "1 2", "3").judge("").exits(0);
    for command in ["cf-1 old/round", "sum old/", "old/round/cf-1-b b", "old archive"] {
        lab.judge(&format!("move {command}")).exits(0);
    }
    assert_eq!(listed(&lab, "", "name"), "archive/round/cf-1-a archive/sum b other");
    assert_eq!(listed(&lab, "--unsolved", "name"), "");
    assert!(
        lab.read("problems/Cargo.toml").contains("archive/sum/main.rs") && !lab.path("cases/old").exists()
    );
    lab.test("").gives("AC AC AC AC");

    lab.case("cases/left/1", "", "");
    let before = [lab.files("problems"), lab.files("cases")];
    for command in
        ["b other", "b OTHER", "b other/", "b ../out", "b lib", "b left", "archive archive/in", "none x"]
    {
        lab.judge(&format!("move {command}")).exits(2);
    }
    assert_eq!([lab.files("problems"), lab.files("cases")], before);
}

#[test]
fn a_problem_with_the_name_of_a_command_is_judged_by_test() {
    let lab = contest(&["move", "p"]);
    lab.judge("test move --format json").gives("AC");
    lab.judge("move p q").exits(0).says("moved p to q");
}

#[test]
fn the_starters_work_together_in_every_language() {
    for (language, tool) in [
        ("rust", "rustc"),
        ("c", "gcc"),
        ("cpp", "g++"),
        ("python", "python3"),
        ("java", "javac"),
        ("go", "go"),
    ] {
        if has(tool) {
            let lab = Lab::workspace().sharing_headers();
            lab.judge(&format!("new round/p --lang {language} --with brute,gen")).exits(0);
            lab.shell("cd problems/round/p && judge new --with validator,checker").exits(0);
            lab.judge("add p --generate 2").exits(0);
            lab.test("p").gives("AC AC");
            lab.judge("new p --with gen").exits(2).says("exists already");
        }
    }
}

#[test]
fn a_shell_completes_problems() {
    let lab = contest(&["cf-1-a", "other"]);
    let complete = |words: &str, last: &str, before: &str| {
        let script = format!(
            "judge() {{ \"$0\" \"$@\"; }}; source <(judge completions bash); COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _judge_with_problems judge {last} {before}; echo \"${{COMPREPLY[@]}}\""
        );
        crate::support::Run::of(lab.program("bash").args(["-c", &script, crate::support::JUDGE])).stdout
    };
    assert_eq!(complete("judge c", "c", "judge"), "case completions cf-1-a\n");
    assert_eq!(complete("judge submit o", "o", "submit"), "other\n");
    assert_eq!(complete("judge case show o", "o", "show"), "other\n");
    assert_eq!(complete("judge verify o", "o", "verify"), "\n");
    for shell in ["zsh", "fish"] {
        lab.judge(&format!("completions {shell}")).says("judge list --format names").never_says("_users");
    }
}
