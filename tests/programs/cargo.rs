use std::fs;

use crate::support::{Lab, SUM_RS};

fn printing(value: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {value}); }}\n")
}

#[test]
fn a_broken_solver_blocks_no_other_and_never_runs_stale() {
    let lab = Lab::workspace();
    for name in ["a", "b"] {
        lab.write(&format!("problems/{name}/main.rs"), SUM_RS).case(&format!("cases/{name}/1"), "1 2", "3");
    }
    lab.test("").gives("AC AC");
    lab.write("problems/a/main.rs", "fn main() { nonsense }");
    lab.test("").gives("CE AC").exits(1).says("cannot find value `nonsense`");
    lab.test("").gives("CE AC");
    lab.write("problems/lib/lib.rs", "pub fn broken(").test("b").gives("CE").says("lib/lib.rs");
    lab.write("problems/Cargo.toml", "[package]\nname = 5")
        .test("b")
        .gives("JE")
        .exits(2)
        .says("problems/Cargo.toml");
}

#[test]
fn a_file_moved_into_place_is_rebuilt_though_it_is_old() {
    let lab = Lab::workspace();
    lab.write("old.rs", "pub const N: u8 = 2;").write("problems/lib/lib.rs", "pub const N: u8 = 1;");
    lab.write("problems/a/main.rs", "broken").case("cases/a/1", "", "2");
    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(3600);
    fs::File::open(lab.path("old.rs")).unwrap().set_modified(long_ago).unwrap();
    lab.test("").gives("CE");
    fs::rename(lab.path("old.rs"), lab.path("problems/lib/lib.rs")).unwrap();
    lab.write("problems/a/main.rs", printing("algo::N")).test("").gives("AC");
}

#[test]
fn debug_adds_checks_and_a_backtrace() {
    let lab = Lab::workspace();
    lab.write(
        "problems/a/main.rs",
        printing("std::hint::black_box(255u8) + 1 + u8::from(cfg!(ONLINE_JUDGE))"),
    );
    lab.case("cases/a/1", "", "1").test("").gives("AC");
    lab.judge("--debug")
        .exits(1)
        .says("panicked at a/main.rs:1")
        .says("attempt to add with overflow")
        .says("stack backtrace");
}

#[test]
fn the_manifest_follows_the_folders_and_keeps_the_users_words() {
    let lab = Lab::workspace();
    lab.write("problems/a/main.rs", printing("1")).write("problems/a/solutions/b.rs", printing("1"));
    lab.judge("list").says("added a, a--b");
    let manifest = lab
        .read("problems/Cargo.toml")
        .replace("[[bin]]\nname = \"a\"", "# mine\n[[bin]]\nname = \"a\" # too");
    lab.write("problems/Cargo.toml", manifest.replace("[dependencies]", "[dependencies] # none yet"));

    fs::rename(lab.path("problems/a"), lab.path("problems/z")).unwrap();
    let awkward = ["1A", "build", "v1.0 (copy)", "z--b", "迷宫"];
    for name in awkward.into_iter().chain(["z"]) {
        lab.write(&format!("problems/{name}/main.rs"), printing("1")).case(
            &format!("cases/{name}/1"),
            "",
            "1",
        );
    }
    lab.test("--all-solutions").gives("AC AC AC AC AC AC AC").says("removed a, a--b");
    let manifest = lab.read("problems/Cargo.toml");
    assert!(["# mine", "# too", "# none yet"].iter().all(|comment| manifest.contains(comment)), "{manifest}");
    lab.judge("list").never_says("Cargo.toml");
}

#[test]
fn a_rebuild_by_another_judge_leaves_a_run_its_own_binary() {
    let lab = Lab::workspace();
    let waiting = format!(
        "{{ std::fs::write({started:?}, \"\").unwrap(); while !std::path::Path::new({go:?}).exists() {{ std::thread::sleep(std::time::Duration::from_millis(20)) }} 1 }}",
        started = lab.path("started"),
        go = lab.path("go")
    );
    lab.write("problems/a/main.rs", printing(&waiting)).case("cases/a/1", "", "1").case("cases/a/2", "", "1");
    let first = lab.start("-j 1 --time-limit 100");
    assert!(crate::support::eventually(|| lab.path("started").exists()));
    lab.write("problems/a/main.rs", printing("2")).test("").gives("WA WA");
    lab.write("go", "");
    first.wait_for("passed: 2 AC", 1);
}

#[test]
fn the_last_rust_problem_leaves_the_manifest_too() {
    let lab = Lab::workspace();
    lab.write("problems/a/main.rs", SUM_RS)
        .write("problems/b/main.sh", "cat")
        .case("cases/b/1", "", "")
        .judge("list");
    fs::remove_dir_all(lab.path("problems/a")).unwrap();
    lab.judge("list").says("removed a");
    lab.write("problems/Cargo.toml", "[broken").test("b").gives("AC");
}
