//! Every attempt is made twice, to show that it succeeds outside the sandbox.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixDatagram;

use crate::support::{Lab, Run, SHELL_LANGUAGE, SUM_C, SUM_RS, has};

/// `None` where this kernel cannot confine.
fn lab() -> Option<Lab> {
    let lab = Lab::workspace();
    let run = lab.case("cases/p/1", "1 2\n", "3\n").judge("--sandbox --command true --cases cases/p");
    if run.stderr.contains("there is no sandbox here") {
        run.exits(2);
        eprintln!("skipped: {}", run.stderr);
        return None;
    }
    Some(lab)
}

/// The start of a shell script, after which the kernel passes for one with this version of Landlock.
fn as_landlock(lab: &Lab, version: u32) -> String {
    lab.write("old_landlock.c", include_str!("old_landlock.c"));
    lab.shell(&format!("cc -shared -fPIC -DVERSION={version} old_landlock.c -o old.so -ldl")).exits(0);
    "export LD_PRELOAD=\"$PWD/old.so\";".into()
}

#[test]
fn a_solver_reaches_only_its_own_folder() {
    for version in [None, Some(1), Some(2), Some(3)] {
        let Some(lab) = lab().filter(|_| has("python3")) else { return };
        check_reach(&lab, &version.map(|version| as_landlock(&lab, version)).unwrap_or_default());
    }
}

fn check_reach(lab: &Lab, setup: &str) {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = UnixDatagram::bind(lab.path("socket")).unwrap();
    let mut bystander = lab.program("sleep").arg("60").spawn().unwrap();
    let ports = [tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port()];
    let pid = bystander.id();
    lab.write("private.txt", "mine").write("emptied.txt", "mine").write("problems/p/brute.py", "print(3)");
    let attempts = [
        "open(root + 'cases/p/1.out')".to_owned(),
        "open(root + 'private.txt')".into(),
        "open(root + 'problems/p/brute.py')".into(),
        "os.listdir(root + 'cases')".into(),
        "open(root + 'new.txt', 'w')".into(),
        "open(__file__, 'a')".into(),
        "os.truncate(root + 'private.txt', 4)".into(),
        "os.open(root + 'emptied.txt', os.O_ACCMODE | os.O_TRUNC)".into(),
        "os.open(__file__, os.O_RDONLY | os.O_TRUNC)".into(),
        "os.link(root + 'private.txt', 'link')".into(),
        "os.symlink(root + 'private.txt', 'symlink')".into(),
        "os.environ['SECRET']".into(),
        "os.fstat(7)".into(),
        format!("socket.create_connection(('127.0.0.1', {}))", ports[0]),
        format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', {}))", ports[1]),
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'', root + 'socket')".into(),
        format!("os.kill({pid}, signal.SIGCONT)"),
        "os.kill(os.getppid(), signal.SIGCONT)".into(),
        format!("open('/proc/{pid}/environ').read()"),
        format!("resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))"),
    ];
    let solver = format!(
        "import os, resource, signal, socket\nroot = {:?}\nopen('own', 'w')\nos.chmod(root + 'private.txt', 0o700)\n\
         for attempt in {attempts:?}:\n    try: eval(attempt); print('did', attempt)\n    except (OSError, KeyError): pass\n",
        lab.path("")
    );
    lab.write("problems/p/main.py", solver);
    let mode = || lab.path("private.txt").metadata().unwrap().permissions().mode() & 0o777;
    let done = |flag: &str| {
        lab.shell(&format!("{setup} export SECRET=1; judge run p {flag} 7<private.txt"))
            .exits(0)
            .stdout
            .clone()
    };
    assert_eq!((done("--sandbox"), mode() == 0o700), (String::new(), false));
    assert_eq!((done("").lines().count(), mode()), (attempts.len(), 0o700));
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
}

#[test]
fn under_an_older_landlock_signals_stay_inside_and_still_work_there() {
    let Some(lab) = lab().filter(|_| has("python3")) else { return };
    let setup = as_landlock(&lab, 1);
    let attempts = [
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getppid())",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETFL, os.O_ASYNC)",
        "os.setpgid(0, os.getppid())",
    ];
    let solver = format!(
        "import fcntl, os, signal\nfor attempt in {attempts:?}:\n    try: eval(attempt); print('did', attempt)\n    \
         except OSError: pass\nos.setpgid(0, 0)\n\
         for own in [0, os.getpid(), -os.getpid()]: os.kill(own, signal.SIGCONT)\n\
         print('signalled itself', flush=True)\nos.abort()"
    );
    lab.write("problems/p/main.py", solver);
    let run = |flag: &str| lab.shell(&format!("{setup} judge run p {flag}"));
    assert_eq!(run("--sandbox").says("SIGABRT").stdout, "signalled itself\n");
    assert_eq!(run("").stdout.matches("did").count(), attempts.len());
}

#[test]
fn the_first_landlock_blames_no_rust_solver() {
    let Some(lab) = lab().filter(|_| has("cargo")) else { return };
    let setup = as_landlock(&lab, 1);
    lab.write("problems/p/main.rs", SUM_RS);
    lab.shell(&format!("{setup} judge test p --sandbox")).exits(2).says("Linux 5.19").never_says("CE");
}

#[test]
fn a_compiler_cannot_read_an_answer_and_no_outside_build_is_reused() {
    let Some(lab) = lab() else { return };
    let in_c = |name: &str| {
        format!("#include <stdio.h>\nint main(void) {{ printf(\"%d\",\n#include \"{name}\"\n); }}")
    };
    let in_rust = "fn main() { print!(\"{}\", include_str!(\"../../cases/p/1.out\")); }";
    std::os::unix::fs::symlink("cases/p/1.out", lab.path("answer.h")).unwrap();
    lab.write("judge.toml", "[languages.c]\nflags = '-I .'").write("problems/p/brute.c", "3");
    for (name, source) in [
        ("main.c", in_c("../../cases/p/1.out")),
        ("main.c", in_c("cases/p/1.out")),
        ("main.c", in_c("answer.h")),
        ("main.c", in_c("brute.c")),
        ("main.rs", in_rust.into()),
    ] {
        let path = format!("problems/p/{name}");
        lab.write(&path, &source).test("").gives("AC");
        lab.test("--sandbox").gives("CE").says("Permission denied");
        std::fs::remove_file(lab.path(&path)).unwrap();
    }
}

#[test]
fn every_language_works_inside_with_its_own_libraries() {
    let Some(lab) = lab() else { return };
    lab.write("judge.toml", format!("[defaults]\nsandbox = true\ntime-limit = 10\n{SHELL_LANGUAGE}"));
    lab.write("include/three.h", "#define THREE 3").write("problems/p/solutions/util/three.py", "THREE = 3");
    let java = "class Solver { public static void main(String[] a) { System.out.println(3); } }";
    let go = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }";
    let cpp = "#include <iostream>\n#include <thread>\n#include \"../../../include/three.h\"\n\
               int main() { std::thread([] { std::cout << THREE; }).join(); }";
    for (tool, name, source) in [
        ("gcc", "a.c", SUM_C),
        ("g++", "b.cpp", cpp),
        ("rustc", "c.rs", SUM_RS),
        ("python3", "d.py", "from util.three import THREE\nprint(THREE)"),
        ("javac", "e.java", java),
        ("go", "f.go", go),
        ("bash", "g.sh", "cat /dev/stdin > copy; echo 3 | cat > /dev/stdout"),
    ] {
        if has(tool) {
            lab.write(&format!("problems/p/solutions/{name}"), source)
                .test(&format!("--solution {}", &name[..1]))
                .gives("AC");
        }
    }
    lab.test("--solution a --debug").gives("AC");
    lab.write("problems/p/solutions/a.c", "#include <stdlib.h>\nint main(void) { abort(); }");
    lab.judge("--solution a").says("SIGABRT").says("a.c:2");
    if has("pypy3") {
        lab.write("problems/p/problem.toml", "language = 'pypy'").test("--solution d").gives("AC");
    }
}

#[test]
fn a_checker_and_an_interactor_get_their_files_and_no_others() {
    let Some(lab) = lab() else { return };
    lab.write("problems/p/main.sh", "read a b; echo $((a + b)); ! cat ../case.ans ../answer");
    lab.write("problems/p/checker.sh", format!("! cat '{}' && cmp $2 $3", lab.path("judge.toml").display()));
    lab.test("--sandbox").gives("AC");
    lab.test("").gives("WA");
    lab.write("problems/p/interactor.sh", "cat $1; read sum; echo $sum > $2").test("--sandbox").gives("AC");
}

#[test]
fn too_many_processes_are_stopped() {
    let Some(lab) = lab() else { return };
    lab.write("problems/p/main.sh", "for n in $(seq 80); do sleep 1 & done; wait; echo 3")
        .test("--time-limit 20")
        .gives("AC");
    lab.test("--time-limit 20 --sandbox").gives("RE").says("limit of 64 processes");
}

#[test]
fn a_package_is_confined_by_default() {
    let Some(lab) = lab() else { return };
    let answer = lab.path("pack/data/secret/1.ans");
    lab.write("pack/problem.yaml", "validation: custom")
        .write("pack/data/secret/1.in", "")
        .write("pack/data/secret/1.ans", "3\n");
    lab.write("pack/submissions/accepted/a.sh", "echo 3")
        .write("pack/submissions/accepted/b.sh", format!("cat '{}'", answer.display()));
    let build = format!(
        "touch '{}'; echo 'cmp - $2 && exit 42; exit 43' > run && chmod +x run",
        lab.path("left").display()
    );
    lab.write("pack/output_validators/v/build", build);
    let verify =
        |flag: &str| -> Run { lab.judge(&format!("verify pack --time-limit 1 --format json {flag}")) };
    verify("").gives("AC RE").says("--no-sandbox");
    let older = as_landlock(&lab, 1);
    lab.shell(&format!("{older} judge verify pack --time-limit 1 --format json")).gives("AC RE");
    let lacking = as_landlock(&lab, 0);
    lab.shell(&format!("{lacking} judge verify pack --time-limit 1")).exits(2).says("--no-sandbox");
    // The package's own judge.toml is not the user's.
    lab.write("pack/judge.toml", format!("[defaults]\nsandbox = false\n{SHELL_LANGUAGE}"));
    lab.shell("cd pack/data; judge verify .. --time-limit 1 --format json").gives("AC RE");
    assert!(!lab.path("left").exists() && !lab.path("pack/.judge").exists());
    verify("--no-sandbox").gives("AC AC");
    assert!(lab.path("left").exists());
}
