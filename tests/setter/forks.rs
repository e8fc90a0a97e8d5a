//! A search forks a Python interpreter for each input, and trusts it no further than an ordinary run.

use crate::support::{Lab, has};

const SUM: &str = "n = int(input())\nprint(sum(map(int, input().split())))\n";
/// Only the fork server runs a script from within a function.
const IS_FORK: &str = "import sys\nis_fork = sys._getframe().f_back is not None\n";

fn lab(solver: &str) -> Option<Lab> {
    let lab = has("python3").then(Lab::workspace)?;
    lab.write("problems/p/input.spec", "n\na[n]\n1 <= n <= 100\n1 <= a <= 99\n")
        .write("problems/p/brute.py", SUM)
        .write("problems/p/main.py", solver.replace("LOG", &format!("{:?}", lab.path("log"))));
    Some(lab)
}

#[test]
fn most_runs_are_forks_however_the_script_prints_and_ends() {
    let log = format!("{IS_FORK}print(is_fork, file=open(LOG, 'a'))\n");
    let total = "total = sum(map(int, open(0).read().split()[1:]))\n";
    for ending in [
        "print(total); sys.exit()",
        "out = open(1, 'w'); print(total, file=out)",
        "import os\nclass Out:\n text = b'%d' % total\n def flush(self): os.write(1, self.text); self.text = b''\nsys.stdout = Out()",
        "import atexit; atexit.register(print, total)",
        "import threading; threading.Timer(0.001, print, [total]).start()",
        "import __main__; print(__main__.total if __name__ == '__main__' and len(sys.argv) == 1 else __file__)",
    ] {
        let Some(lab) = lab(&format!("{log}{total}{ending}\n")) else { return };
        lab.judge("stress p --runs 20 -j 1").exits(0).never_says("warning");
        assert_eq!(lab.read("log"), format!("False\n{}", "True\n".repeat(19)), "{ending}");
    }
}

#[test]
fn each_fork_has_its_own_state_arguments_and_random_numbers() {
    let solver = format!("import math\nassert not hasattr(math, 'used')\nmath.used = 1\n{SUM}");
    let Some(lab) = lab(&solver) else { return };
    let generator =
        "import random, sys\nprint(sys.argv[1:], random.random(), file=open(LOG, 'a'))\nprint('1\\n1')\n";
    lab.write("problems/p/gen.py", generator.replace("LOG", &format!("{:?}", lab.path("log"))));
    lab.judge("stress p --runs 10 --seed 1 -j 1").exits(0).never_says("warning");
    let log = lab.read("log");
    let (arguments, numbers): (Vec<_>, std::collections::HashSet<_>) =
        log.lines().map(|line| line.split_once("] ").unwrap()).unzip();
    assert_eq!(arguments, Vec::from_iter((1..=10).map(|seed| format!("['{seed}', '1'"))));
    assert_eq!(numbers.len(), 10);
}

#[test]
fn failures_are_found_in_the_run_in_which_they_are_without_forks() {
    for (bug, verdict, settings) in [
        ("print(0)", "WA", "[languages.python]\nfork-server = ''\n"),
        ("print(0)", "WA", ""),
        ("import os; os._exit(0)", "WA", ""),
        ("raise SystemExit(3)", "RE", ""),
        ("raise SystemExit(0.0)", "RE", ""),
        ("1 / 0", "RE", ""),
        ("sum(range(10**12))", "TLE", ""),
        ("big = b'x' * 10**8", "MLE", ""),
    ] {
        let Some(lab) = lab(&format!("{SUM}if n > 1: {bug}\n")) else { return };
        lab.write("judge.toml", settings);
        lab.judge("stress p --seed 1 --time-limit 300ms --memory-limit 64 --shrink-time 1ms")
            .exits(1)
            .says(&format!("{verdict} in run 21,"));
    }
}

#[test]
fn what_only_a_fork_gets_wrong_is_no_finding() {
    let Some(lab) = lab(&format!("{IS_FORK}{SUM}if is_fork: print(0)\n")) else { return };
    lab.judge("stress p --runs 10 -j 1").exits(0).says("goes on without forks");
    lab.write("problems/p/main.py", format!("{IS_FORK}{SUM}assert not is_fork\n"));
    lab.judge("stress p --runs 10").exits(0).never_says("warning");
    lab.write("problems/p/main.py", format!("{SUM}open('left-behind', 'x')\n"));
    lab.judge("stress p --runs 10").exits(0).never_says("warning");
    assert!(lab.files("cases").is_empty());
}

#[test]
fn an_unsteady_solver_is_not_excused_by_a_forked_brute() {
    let Some(lab) = lab("") else { return };
    std::fs::remove_file(lab.path("problems/p/main.py")).unwrap();
    let log = lab.path("log").display().to_string();
    let once = format!("echo >> {log}; [ $(wc -l < {log}) = 5 ] && echo 0");
    lab.write("problems/p/main.sh", format!("read n; read a; echo $a; {once}; true"));
    lab.judge("stress p --runs 10 -j 1").exits(1).says("WA in run 5").says("does not always repeat");
}
