use crate::support::{Lab, Run, has};

const CURRENT: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 2\n";
const SMALL_ONLY: &str = "read n; if [ $n -lt 10 ]; then echo $n; else echo 0; fi";
/// Gives a score of the number that it is shown, by the file that its argument names.
const SCORER: &str =
    "read n; [ $n = 0 ] && exit 43; [ $4 ] && echo 0.$n > $3/$4; echo saw $n > $3/judgemessage.txt; exit 42";

/// The package `p`, in which each case wants its input back. Shell scripts are known with no judge.toml.
fn package(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    for (name, n) in
        [("sample/1", 1), ("secret/a/1", 2), ("secret/a/2", 4), ("secret/b/1", 50), ("secret/b/2", 5)]
    {
        lab.write(&format!("p/data/{name}.in"), format!("{n}\n"))
            .write(&format!("p/data/{name}.ans"), format!("{n}\n"));
    }
    lab.write("p/submissions/accepted/all.sh", "cat").write("p/.timelimit", "2");
    files.iter().for_each(|(name, text)| _ = lab.write(&format!("p/{name}"), text));
    lab
}

fn verify(lab: &Lab) -> Run {
    lab.judge("verify p --format json")
}

/// One field of each entry in a list of the JSON.
fn listed(run: &Run, list: &str, field: &str) -> String {
    let json = run.json();
    Vec::from_iter(json[list].as_array().unwrap().iter().map(|one| one[field].to_string().replace('"', "")))
        .join(" ")
}

fn legacy() -> Lab {
    package(&[
        ("problem.yaml", "type: scoring"),
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        ("data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\nrange: 0 30\ngrader_flags: min"),
        ("data/secret/b/testdata.yaml", "on_reject: break\naccept_score: 70\nrange: 0 70\ngrader_flags: min"),
        ("submissions/partially_accepted/small.sh", SMALL_ONLY),
    ])
}

#[test]
fn a_legacy_package_is_graded_by_its_flags() {
    let lab = legacy();
    let run = verify(&lab);
    run.exits(0).gives("AC AC AC AC AC AC AC AC WA");
    assert_eq!(
        [listed(&run, "scores", "total"), listed(&run, "submissions", "verdict")],
        ["100.0 30.0", "AC AC"]
    );
    lab.judge("verify p").says("30/30  0/70   30/100");
    lab.write("p/submissions/partially_accepted/full.sh", "cat")
        .write("p/submissions/partially_accepted/none.sh", "");
    lab.judge("verify p").exits(1).says("but scored all").says("but got WA");
    lab.write("p/data/secret/a/testdata.yaml", "accept_score: 30\nrange: 0 30\ngrader_flags: sum");
    lab.judge("verify p").exits(2).says("secret/a is 60, outside its range of 0 to 30");
}

#[test]
fn a_legacy_package_may_bring_its_grader() {
    let lab = legacy();
    lab.write("p/data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: 7");
    lab.write(
        "p/graders/count.sh",
        "n=0; while read verdict score; do [ $verdict = AC ] && n=$((n + $1)); done; echo AC $n",
    );
    assert_eq!(listed(verify(&lab).exits(0), "scores", "total"), "44.0 37.0");
    lab.write("p/graders/count.sh", "echo fine").judge("verify p").exits(2).says("it printed `fine`");
}

#[test]
fn later_packages_score_by_their_groups() {
    let flat = ["max_score: 40", "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a"];
    let nested = ["scoring: {score: 40}", "scoring: {aggregation: sum, require-pass: secret/a}"];
    for (version, name, [a, b]) in [("2025-09", "test_group", flat), ("2023-07-draft", "testdata", nested)] {
        let lab = package(&[
            ("problem.yaml", &format!("{}type: scoring", CURRENT.replace("2025-09", version))),
            (&format!("data/secret/a/{name}.yaml"), a),
            (
                &format!("data/secret/b/{name}.yaml"),
                &format!("{b}\noutput_validator_args: [score_multiplier.txt]"),
            ),
            ("output_validator/v.sh", SCORER),
            ("submissions/partially_accepted/small.sh", SMALL_ONLY),
            ("submissions/rejected/two.sh", "read n; echo $((n == 2 ? 0 : n))"),
            (
                "submissions/submissions.yaml",
                "'*/small.sh': {score: 55, secret/b: {score: [10, 20], message: saw 5}}",
            ),
        ]);
        assert_eq!(listed(verify(&lab).exits(0), "scores", "total"), "70.0 55.0 0.0");
        for (rule, complaint) in [
            ("{secret/a: {score: 0}}", "score 0 in secret/a, but scored 40"),
            ("{secret/a: {message: saw 5}}", "get the message `saw 5`"),
        ] {
            lab.write("p/submissions/submissions.yaml", format!("'*/small.sh': {rule}"))
                .judge("verify p")
                .exits(1)
                .says(complaint);
        }
    }
}

#[test]
fn programs_find_their_own_and_included_files() {
    let lab = package(&[
        ("problem.yaml", CURRENT),
        ("submissions/accepted/own/main.sh", ". ./more.txt"),
        ("submissions/accepted/own/more.txt", "[ -e shared.txt ] && cat"),
        ("submissions/wrong_answer/of_case.sh", "cat note || cat"),
        ("include/default/shared.txt", ""),
        ("data/secret/b/1.files/note", "7\n"),
        ("output_validator/v.sh", "[ $(cat) = $(cat $2) ] && exit $(cat yes.txt); exit 43"),
        ("output_validator/yes.txt", "42"),
        ("input_validators/v/v.sh", "[ $(cat) != 50 -o -e note ] && exit $(cat yes.txt)"),
        ("input_validators/v/yes.txt", "42"),
    ]);
    assert_eq!(listed(verify(&lab).exits(0), "submissions", "verdict"), "AC AC WA");
}

#[test]
fn outputs_are_as_right_as_their_folders_say() {
    let lab = package(&[("problem.yaml", CURRENT)]);
    for (name, output) in [("valid_output/1", " YES"), ("invalid_output/1", "no")] {
        ["in", "ans"]
            .iter()
            .for_each(|extension| _ = lab.write(&format!("p/data/{name}.{extension}"), "yes\n"));
        lab.write(&format!("p/data/{name}.out"), output);
    }
    verify(&lab).exits(0).never_says("skipped");
    lab.write("p/data/valid_output/1.out", "no").write("p/data/invalid_output/1.out", "yes");
    verify(&lab).exits(1).says("rejects valid_output/1").says("accepts invalid_output/1");
    lab.shell("cd p/data/invalid_output; rm 1.out; mkfifo 1.out; judge verify ../..")
        .exits(2)
        .says("is no file");
}

#[test]
fn domjudges_settings_are_read() {
    let lab = package(&[("domjudge-problem.ini", "name = 'P'\ntimelimit = '7' ; seconds\n")]);
    lab.shell("rm p/.timelimit; judge verify p").exits(0).says("7 s, from domjudge-problem.ini");
    lab.write("p/domjudge-problem.ini", "special_compare = float")
        .judge("verify p")
        .exits(2)
        .says("`special_compare = float`");
}

#[test]
fn a_named_language_overrides_the_extension() {
    let rules = "accepted/odd.py: {language: bash}";
    let lab = package(&[
        ("problem.yaml", CURRENT),
        ("submissions/accepted/odd.py", "cat -"),
        ("submissions/submissions.yaml", rules),
    ]);
    assert_eq!(listed(verify(&lab).exits(0), "submissions", "tool"), "bash bash");
}

#[test]
fn python_runs_on_pypy() {
    if has("pypy3") {
        let solver = "import sys\nassert sys.implementation.name == 'pypy'\nprint(input())";
        package(&[("problem.yaml", ""), ("submissions/accepted/a.py", solver)])
            .judge("verify p")
            .exits(0)
            .says("bash, pypy3");
    }
}

#[test]
fn a_checktestdata_script_is_run_by_its_tool() {
    let lab = package(&[("problem.yaml", ""), ("input_validators/v.ctd", "50")]);
    lab.write("bin/checktestdata", "#!/bin/sh\n[ $(cat) != $(cat $1) ]");
    let run = lab.shell("chmod +x bin/*; PATH=$PWD/bin:$PATH; judge verify p");
    run.exits(1).says("rejects secret/b/1").never_says("rejects secret/a");
}

#[test]
fn a_legacy_promise_that_verifyproblem_overlooks_is_named() {
    let lab = package(&[("problem.yaml", ""), ("submissions/wrong_answer/w.sh", "read n; [ $n = 1 ]")]);
    lab.judge("verify p").exits(1).says("verifyproblem is less strict");
}

#[test]
fn a_groups_promised_score_is_checked_after_the_total_is_lost() {
    let lab = package(&[
        ("problem.yaml", &format!("{CURRENT}type: scoring")),
        ("data/secret/test_group.yaml", "score_aggregation: min"),
        ("data/secret/a/test_group.yaml", "max_score: 100"),
        ("data/secret/b/test_group.yaml", "max_score: 100"),
        ("submissions/other/two.sh", "read n; echo $((n == 2 ? 0 : n))"),
        ("submissions/submissions.yaml", "other: {score: 0, secret/b: {score: 100}}"),
    ]);
    verify(&lab).exits(0);
    lab.write("p/submissions/submissions.yaml", "other: {score: 0, secret/b: {score: 0}}");
    lab.judge("verify p").exits(1).says("score 0 in secret/b, but scored 100");
}
