use crate::support::{Lab, has};
use crate::{confinements, problem};

/// The score is what the solver prints, and less is better.
fn contest(solver: &str) -> Lab {
    let checker = "echo Score = $(cat $2)";
    let lab = problem(&[("problem.toml", "objective = 'min'"), ("checker.sh", checker), ("main.sh", solver)]);
    lab.write("cases/p/1.in", "10\n").write("cases/p/2.in", "20\n");
    lab
}

#[test]
fn a_run_is_held_against_the_bests_and_the_last_run() {
    let lab = contest("cat");
    lab.judge("p").exits(0).says("total     30").says("100.00% of the best").never_says("since last");
    lab.write("problems/p/main.sh", "read n; [ $n = 10 ] && echo 40 || echo 5");
    let run = lab.judge("p");
    run.says("62.50% of the best, 1 new best")
        .says("+15 (+0.00%): 1 better, 1 worse")
        .says("1  25.00%  40  best 10  last 10");
    assert_eq!(lab.test("p").column("best"), "10.0 5.0");
    let kept =
        ["best/1", "best/2", "last/main/1"].map(|name| lab.read(&format!("problems/p/scores/{name}.out")));
    assert_eq!(kept, ["10\n", "5\n", "40\n"]);
    let history = lab.judge("history p").exits(0).stdout.clone();
    assert_eq!(history.lines().count(), 4, "{history}");
    assert!(history.lines().nth(1).unwrap().ends_with("2/2       30     62.50%"), "{history}");
}

#[test]
fn a_best_belongs_to_the_input_and_to_the_problem() {
    let lab = contest("cat");
    lab.judge("p").exits(0);
    lab.judge("list").never_says("out of date");
    lab.write("cases/p/1.in", "30\n")
        .write("cases/p/2.in", "\u{feff}10\r\n")
        .write("problems/p/main.sh", "echo 99");
    lab.shell("rm -r .judge && judge move p q").exits(0);
    assert_eq!(lab.test("q").column("best"), "99.0 10.0");
}

#[test]
fn a_failure_or_a_foreign_checker_sets_no_best() {
    let lab = contest("echo 1; exit 1");
    lab.test("p").exits(1).gives("RE RE");
    lab.write("problems/p/main.sh", "cat")
        .write("other.sh", "echo Score = 1")
        .judge("p --checker other.sh")
        .exits(0);
    assert_eq!(lab.test("p").column("best"), "10.0 20.0");
}

#[test]
fn two_judges_at_once_lose_no_best() {
    let lab = contest("cat");
    (3..=8).for_each(|n| _ = lab.write(&format!("cases/p/{n}.in"), format!("{n}\n")));
    lab.shell("for n in 1 2 3 4 5 6 7 8; do judge p --case $n & done; wait");
    assert_eq!(lab.files("problems/p/scores/runs").len(), 8);
    lab.write("problems/p/main.sh", "echo 99");
    assert_eq!(lab.test("p").column("best"), "10.0 20.0 3.0 4.0 5.0 6.0 7.0 8.0");
}

#[test]
fn damaged_bests_are_not_written_over() {
    let lab = contest("cat");
    lab.write("problems/p/scores/best-min.json", "<<<<<<<").judge("p").exits(2).says("best-min.json");
    assert_eq!(lab.read("problems/p/scores/best-min.json"), "<<<<<<<");
}

#[test]
fn a_damaged_file_costs_only_what_it_held() {
    let lab = contest("cat");
    (0..3).for_each(|_| _ = lab.judge("p").exits(0));
    for damage in ["", "{\"solution\": \"ma", "[]"] {
        lab.write("problems/p/scores/runs/2.json", damage);
        let history = lab.judge("history p");
        assert_eq!(history.exits(0).says("runs/2.json").stdout.matches("100.00%").count(), 2);
    }
    lab.write("problems/p/scores/last/main.json", "").write("problems/p/main.sh", "echo 20");
    lab.judge("p").exits(0).says("+10 (");
    let history = lab.write("problems/p/scores/best-min.json", "").judge("history p");
    assert_eq!(history.exits(0).says("best-min.json").stdout.matches('?').count(), 3);
}

#[test]
fn keeping_scores_is_no_save() {
    let lab = contest("cat");
    let judge = lab.start("p --watch");
    judge.wait_for("passed", 1);
    // Longer than the watcher takes for a full scan.
    std::thread::sleep(std::time::Duration::from_millis(1200));
    lab.write("problems/p/main.sh", "echo 7");
    judge.wait_for("2 new bests", 1);
    judge.wait_for("passed", 2);
    assert_eq!(lab.files("problems/p/scores/runs"), ["1.json", "2.json"]);
}

const MANIFEST: &str = "[package]\nname = 'tools'\nversion = '0.1.0'\nedition = '2021'\n";
/// The nearer to the input the better.
const LIBRARY: &str = r#"pub fn report(input: &str, output: &str) -> String {
    match (input.trim().parse::<i64>(), output.trim().parse::<i64>()) {
        (Ok(a), Ok(b)) => format!("Score = {}", 1 + (a - b).abs()),
        _ => "Parse error\nScore = 0".into(),
    }
}"#;
const GENERATOR: &str = r#"fn main() {
    let seeds = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    std::fs::create_dir("in").unwrap();
    for (id, seed) in seeds.lines().enumerate() {
        std::fs::write(format!("in/{id:04}.txt"), format!("{seed}\n")).unwrap();
    }
}"#;
const VIS: &str = r#"fn main() {
    let files: Vec<String> = std::env::args().skip(1).map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let [input, output] = &files[..] else { return };
    println!("{}", tools::report(input, output));
    std::fs::write("vis.html", "").unwrap();
}"#;
const TESTER: &str = r#"fn main() {
    let (input, args) = (std::io::read_to_string(std::io::stdin()).unwrap(), Vec::from_iter(std::env::args()));
    let ran = std::process::Command::new(&args[1]).args(&args[2..]).stdin(std::process::Stdio::null()).output().unwrap();
    if !ran.status.success() {
        std::process::exit(1);
    }
    let output = String::from_utf8(ran.stdout).unwrap();
    print!("{output}");
    eprintln!("{}", tools::report(&input, &output));
}"#;

#[test]
fn atcoders_tools_need_no_wrapper() {
    if !has("cargo") {
        return;
    }
    let lab = problem(&[
        ("problem.toml", "objective = 'min'"),
        ("main.sh", "echo 1"),
        ("solutions/crash.sh", "exit 3"),
        ("solutions/garbage.sh", "echo x"),
        ("tools/Cargo.toml", MANIFEST),
        ("tools/src/lib.rs", LIBRARY),
        ("tools/src/bin/gen.rs", GENERATOR),
        ("tools/src/bin/vis.rs", VIS),
    ]);
    lab.judge("init").exits(0);
    lab.judge("add p --generate 2").exits(0);
    assert_eq!(lab.files("cases/p"), ["gen/0.in", "gen/1.in"]);
    for tester in [None, Some(TESTER)] {
        tester.map(|text| lab.write("problems/p/tools/src/bin/tester.rs", text));
        for flag in confinements() {
            let run = lab.test(&format!("p --all-solutions {flag}"));
            run.gives("AC AC RE RE WA WA").says("Parse error");
            assert_eq!(run.column("score"), "2.0 1.0 null null null null");
        }
    }
    assert_eq!(lab.read("problems/p/scores/best/gen/0.out"), "1\n");
}
