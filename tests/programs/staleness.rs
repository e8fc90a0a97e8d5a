//! What is judged is built from the contents that are on disk.

use std::fs;
use std::os::unix::fs::symlink;
use std::time::{Duration, SystemTime};

use crate::support::{Lab, Run, has};

const PRINTS_N: &str = "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\\n\", N); }\n";

fn lab() -> Lab {
    let lab = Lab::workspace();
    lab.case("cases/p/1", "", "1");
    lab
}

impl Lab {
    /// As `cp -p` or unpacking leaves a file: always with the same old date.
    fn restore(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000);
        fs::File::open(self.write(name, contents).path(name)).unwrap().set_modified(long_ago).unwrap();
        self
    }

    fn rename(&self, from: &str, to: &str) -> &Self {
        fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }
}

fn rust_printing(value: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {value}); }}\n")
}

#[test]
fn a_file_or_a_folder_swapped_during_the_build_is_built_again() {
    for swap in ["mv old/n.h inc/n.h", "mv inc gone; mv old inc"] {
        let lab = lab();
        lab.restore("old/n.h", "#define N 2")
            .write("inc/n.h", "#define N 1")
            .write("problems/p/main.c", PRINTS_N);
        lab.write("cc.sh", format!("gcc \"$@\"; [ $1 = --version ] || [ ! -e old/n.h ] || {{ {swap}; }}"));
        lab.write("judge.toml", "[languages.c]\ntool = 'sh cc.sh'\nflags = '-I inc'");
        lab.test("").gives("WA");
        lab.test("").gives("WA");
    }
}

#[test]
fn a_new_header_that_hides_another_or_is_asked_for_counts() {
    let lab = lab();
    lab.write("judge.toml", "[languages.c]\nflags = '-Ifirst -I second'").write("second/n.h", "#define N 1");
    lab.write("problems/p/main.c", PRINTS_N).test("").gives("AC");
    lab.write("first/n.h", "#define N 2").test("").gives("WA");
    lab.write("problems/p/n.h", "#if __has_include(<deep/more.h>)\n#define N 2\n#else\n#define N 1\n#endif");
    lab.write("second/deep/other.h", "").test("").gives("AC");
    lab.write("second/deep/more.h", "").test("").gives("WA");
    lab.write("second/stdio.h", "#error hidden").test("").gives("CE");
}

#[test]
fn every_file_in_the_flags_and_the_search_variables_count() {
    let lab = lab();
    lab.write("judge.toml", "[languages.c]\nflags = 'extra.c'")
        .write("extra.c", "#include \"m.h\"\nint m = M;");
    lab.write("problems/p/main.c", PRINTS_N).write("m.h", "#define M 1");
    lab.write("one/n.h", "extern int m;\n#define N m").write("two/n.h", "#define N 2");
    let judge = |folder: &str| Run::of(lab.command("--format json").env("CPATH", folder));
    judge("one").gives("AC");
    lab.write("m.h", "#define M 2");
    judge("one").gives("WA");
    lab.write("m.h", "#define M 1");
    judge("one").gives("AC");
    judge("two").gives("WA");
}

#[test]
fn a_java_library_behind_a_link_counts_and_a_colon_does_no_harm() {
    if !has("javac") {
        return;
    }
    let lab = Lab::new();
    let main = "public class Main { public static void main(String[] a) { System.out.println(x.y.z.N.N); } }";
    lab.write("a: b/judge.toml", "").write("a: b/problems/p/Main.java", main).case("a: b/cases/p/1", "", "1");
    lab.write("a: b/problems/q/main.rs", rust_printing("1")).case("a: b/cases/q/1", "", "1");
    symlink(lab.path("library"), lab.path("a: b/problems/p/x")).unwrap();
    for (value, verdicts) in [(1, "AC AC"), (2, "WA AC")] {
        lab.write(
            "library/y/z/N.java",
            format!("package x.y.z; public class N {{ public static int N = {value}; }}"),
        );
        Run::of(lab.command("--format json").current_dir(lab.path("a: b"))).gives(verdicts);
    }
}

#[test]
fn pythons_own_bytecode_is_not_trusted() {
    if has("python3") {
        let lab = lab();
        lab.write("problems/p/main.py", "import n\nprint(n.N)").restore("problems/p/n.py", "N = 1");
        Run::of(lab.program("python3").arg("problems/p/main.py").env_remove("PYTHONDONTWRITEBYTECODE"))
            .exits(0);
        assert_eq!(lab.files("problems/p/__pycache__").len(), 1);
        lab.restore("problems/p/n.py", "N = 2").test("").gives("WA");
    }
}

#[test]
fn a_renamed_workspace_notices_an_older_rust_file() {
    let lab = Lab::new();
    lab.write("a/judge.toml", "").write("a/problems/p/main.rs", rust_printing("1")).case(
        "a/cases/p/1",
        "",
        "1",
    );
    Run::of(lab.command("--format json").current_dir(lab.path("a"))).gives("AC");
    lab.rename("a", "b").restore("b/problems/p/main.rs", rust_printing("2"));
    Run::of(lab.command("--format json").current_dir(lab.path("b"))).gives("WA");
}

#[test]
fn a_broken_neighbour_hides_no_new_module() {
    let lab = lab();
    lab.write("problems/p/main.rs", rust_printing("1")).case("cases/q/1", "", "");
    lab.write("problems/q/main.rs", "broken").test("").gives("AC CE");
    lab.write("problems/p/main.rs", rust_printing("n::N") + "mod n;");
    lab.write("problems/p/n.rs", "pub const N: u8 = 1;").test("").gives("AC CE");
    lab.write("problems/p/n.rs", "pub const N: u8 = 2;").test("").gives("WA CE");
    lab.write("problems/p/n/mod.rs", "").test("").gives("CE CE");
}

#[test]
fn a_path_dependency_and_a_variable_count() {
    let lab = lab();
    let manifest = |features: &str| {
        format!("[package]\nname = 'dep'\nedition = '2021'\n[features]\ndefault = [{features}]\ntwo = []")
    };
    lab.write("dep/Cargo.toml", manifest(""))
        .write("dep/src/lib.rs", "pub const N: u8 = 1 + cfg!(feature = \"two\") as u8;");
    lab.write("problems/p/main.rs", rust_printing("option_env!(\"SHOWN\").map_or(dep::N, |_| 2)"))
        .judge("list");
    let own =
        lab.read("problems/Cargo.toml").replace("[dependencies]", "[dependencies]\ndep.path = '../dep'");
    lab.write("problems/Cargo.toml", own).test("").gives("AC");
    Run::of(lab.command("--format json").env("SHOWN", "")).gives("WA");
    lab.test("").gives("AC");
    lab.write("dep/Cargo.toml", manifest("'two'")).test("").gives("WA");
}

#[test]
fn a_toolchain_that_rustup_replaces_is_used() {
    let lab = lab();
    let compiler = |value: u8| format!("printf '#!/bin/sh\\necho {value}' > \"$1\"; chmod +x \"$1\"");
    lab.write("bin/rustup", "#!/bin/sh\nexec sh \"$RUSTUP_HOME/toolchains/stable/bin/rustc\" \"$@\"");
    lab.shell("chmod +x bin/rustup; ln -s rustup bin/rustc").exits(0);
    lab.write("judge.toml", "[languages.rust]\ntool = 'bin/rustc'\ncompile = '{tool} {out}'")
        .write("a.rs", "");
    for (value, verdict) in [(1, "AC"), (2, "WA")] {
        lab.restore("home/toolchains/stable/bin/rustc", compiler(value));
        Run::of(lab.command("a.rs --cases cases --format json").env("RUSTUP_HOME", lab.path("home")))
            .gives(verdict);
    }
}

/// A program that prints the number in its library. The library is `files[0]`, unless `files[1]` hides it.
struct Project {
    main: (&'static str, String),
    files: &'static [&'static str],
    library: fn(u8) -> String,
}

/// `FUZZ_SEED` and `FUZZ_SCALE` make it a longer search.
#[test]
fn after_any_edits_the_verdict_is_that_of_a_build_from_nothing() {
    let setting = |name| std::env::var(name).map_or(1, |value| value.parse().unwrap());
    let c = Project {
        main: ("problems/p/main.c", PRINTS_N.into()),
        files: &["inc/n.h", "problems/p/n.h"],
        library: |value| format!("#define N {}\n", ["(", "1", "2"][usize::from(value)]),
    };
    let rust = Project {
        main: ("problems/p/main.rs", rust_printing("algo::N")),
        files: &["problems/lib/lib.rs"],
        library: |value| format!("pub const N: u8 = {};\n", ["(", "1", "2"][usize::from(value)]),
    };
    for Project { main, files, library } in [c, rust] {
        let lab = lab();
        let mut random = fastrand::Rng::with_seed(setting("FUZZ_SEED"));
        let mut steps = Vec::new();
        lab.write("judge.toml", "[languages.c]\nflags = '-I inc'")
            .write(main.0, &main.1)
            .write(files[0], library(1));
        let folder = files[0].rsplit_once('/').unwrap().0;
        let mut seen = std::collections::BTreeSet::new();
        for _ in 0..16 * setting("FUZZ_SCALE") {
            let file = files[random.usize(..files.len())];
            let value = [0, 1, 1, 2, 2][random.usize(..5)];
            let step = random.u8(..6);
            match step {
                0 => drop(lab.write(file, library(value))),
                1 => drop(lab.restore(file, library(value))),
                2 => drop(lab.restore("moved", library(value)).rename("moved", file)),
                3 => {
                    lab.restore(&files[0].replace(folder, "other"), library(value));
                    fs::remove_dir_all(lab.path(folder)).unwrap();
                    lab.rename("other", folder);
                }
                4 => drop(lab.restore(main.0, if value == 0 { "broken" } else { &main.1 })),
                _ => files[1..].iter().for_each(|file| drop(fs::remove_file(lab.path(file)))),
            }
            steps.push((step, file, value));
            let copy = Lab::new();
            lab.shell(&format!("cp -r . '{0}'; rm -rf '{0}/.judge'", copy.path("").display())).exits(0);
            let verdict = copy.test("").column("verdict");
            assert_eq!(lab.test("").column("verdict"), verdict, "{steps:?}");
            seen.insert(verdict);
        }
        assert!(seen.len() > 1, "every step gave {seen:?}");
    }
}
