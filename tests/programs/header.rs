//! A precompiled `<bits/stdc++.h>` changes nothing but the wait.

use std::fs;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use crate::support::{Lab, Run, eventually, has};

const INCLUDE: &str = "#include <bits/stdc++.h>\n";

/// The compiler logs its commands. The oldest standard has the smallest header.
fn lab(compiler: &str, flags: &str) -> Lab {
    let lab = Lab::new();
    lab.write("cxx.sh", format!("echo \"$@\" >> log; exec {compiler} \"$@\"")).case("cases/p/1", "", "1");
    lab.write(
        "judge.toml",
        format!("[languages.cpp]\ntool = 'sh cxx.sh'\nstandard = 'c++98'\nflags = '{flags}'"),
    );
    lab
}

impl Lab {
    /// Judges a solver that starts with `top` and prints `value`.
    fn prints(&self, top: &str, value: &str, mode: &str) -> Run {
        self.write("problems/p/main.cpp", format!("{top}int main() {{ std::cout << ({value}); }}\n"));
        Run::of(self.write("log", "").command("--format json").env("JUDGE_PRECOMPILE", mode))
    }

    /// Whether the build that counted had a header.
    fn used_header(&self) -> bool {
        self.read("log").lines().last().unwrap().contains("-include")
    }

    fn headers(&self) -> Vec<PathBuf> {
        let names = self.files("../cache").into_iter().filter(|name| name.ends_with(".gch"));
        names.map(|name| self.path("../cache").join(name)).collect()
    }
}

#[test]
fn what_comes_before_the_include_keeps_its_effect() {
    let lab = lab("g++", "-O2 -Werror=invalid-pch");
    let is_checked = "sizeof(std::vector<int>) > 3 * sizeof(void*)";
    lab.prints(INCLUDE, is_checked, "wait").gives("WA");
    assert!(lab.used_header());
    lab.prints(&format!("#define _GLIBCXX_DEBUG\n{INCLUDE}"), is_checked, "wait").gives("AC");
    assert!(lab.used_header());

    // Read a second time, this would define N otherwise.
    let once = format!("#ifdef N\n#undef N\n#define N 2\n#else\n#define N 1\n#endif\n{INCLUDE}");
    lab.prints(&once, "N", "wait").gives("AC");
    lab.prints("#include <iostream>\n", "std::map<int, int>().empty()", "wait").gives("CE");
    assert_eq!(lab.headers().len(), 2);
}

#[test]
fn pragmas_give_the_very_same_program() {
    let target = if cfg!(target_arch = "x86_64") { "#pragma GCC target(\"popcnt\")\n" } else { "" };
    let top = format!(
        "#pragma GCC optimize(\"Ofast\")\n{target}{INCLUDE}\
         #if defined __FAST_MATH__ || defined __POPCNT__\nint seen = 1;\n#endif\n\
         double sum(std::vector<double>& v) {{ return std::accumulate(v.begin(), v.end(), 0.0) / 3; }}\n"
    );
    let [plain, quick] = ["never", "wait"].map(|mode| {
        let lab = lab("g++", "-O2 -Werror=invalid-pch");
        lab.prints(&top, "1", mode).gives("AC");
        assert_eq!(lab.used_header(), mode == "wait");
        let program = lab.files(".judge").into_iter().find(|name| name.ends_with("/program")).unwrap();
        fs::read(lab.path(".judge").join(program)).unwrap()
    });
    assert!(plain == quick);
}

#[test]
fn messages_are_those_of_a_plain_build() {
    for compiler in ["g++", "clang++"].into_iter().filter(|compiler| has(compiler)) {
        let lab = lab(compiler, "");
        let top = format!("// a\n#define A\n\n{INCLUDE}");
        let [plain, quick] =
            ["never", "wait"].map(|mode| lab.prints(&top, "std::vector<void>().size()", mode));
        assert!(lab.used_header());
        assert_eq!(quick.gives("CE").says("main.cpp:4:").column("message"), plain.column("message"));
    }
}

#[test]
fn the_users_own_header_wins_as_soon_as_it_is_there() {
    let lab = lab("g++", "-I inc");
    let own = "#include <iostream>\n#define N 2\n";
    let otherwise = "#ifndef N\n#define N 1\n#endif\n";
    let quoted = format!("#include \"bits/stdc++.h\"\n{otherwise}");
    lab.write("inc/other.h", "").prints(&quoted, "N", "wait").gives("AC");
    assert!(lab.used_header());
    for path in ["problems/p/bits/stdc++.h", "inc/bits/stdc++.h"] {
        lab.write(path, own).prints(&quoted, "N", "wait").gives("WA");
        assert!(!lab.used_header());
        fs::remove_file(lab.path(path)).unwrap();
    }
}

#[test]
fn a_header_that_is_damaged_refused_or_impossible_is_done_without() {
    let lab = lab("g++", "");
    lab.prints(INCLUDE, "1", "wait").gives("AC");
    fs::File::options()
        .write(true)
        .open(&lab.headers()[0])
        .unwrap()
        .write_all_at(&[7; 4096], 1 << 20)
        .unwrap();
    // After two problems, no process in the background makes the header again.
    lab.write("problems/q/main.py", "").prints(INCLUDE, "2", "").says("\"WA\"");
    fs::remove_dir_all(lab.path("problems/q")).unwrap();
    assert!(!lab.read("log").contains("-include"));

    lab.write("cxx.sh", format!("case \"$*\" in *-include*) exit 1; esac; {}", lab.read("cxx.sh")));
    let before = lab.headers();
    lab.prints(INCLUDE, "1", "wait").gives("AC");
    assert!(lab.read("log").contains("draft") && lab.headers().iter().all(|header| before.contains(header)));

    fs::remove_dir_all(lab.path("../cache")).unwrap();
    lab.write("../cache", "no folder").prints(INCLUDE, "2", "wait").gives("WA");
}

#[test]
fn libcxx_is_given_the_header() {
    if has("clang++") {
        let lab = lab("clang++", "-stdlib=libc++");
        lab.write("judge.toml", lab.read("judge.toml").replace("c++98", "c++17"));
        for (mode, value) in [("never", "std::gcd(2, 3)"), ("wait", "std::gcd(3, 4)")] {
            lab.prints(INCLUDE, &format!("{value} * !!_LIBCPP_VERSION"), mode).gives("AC");
            assert_eq!(lab.used_header(), mode == "wait");
        }
    }
}

#[test]
fn the_first_problem_starts_one_process_for_its_headers() {
    let lab = lab("g++", "");
    lab.write("start.cpp", INCLUDE).write("judge.toml", lab.read("judge.toml") + "\ntemplate = 'start.cpp'");
    // At the lowest priority, a real compiler would make no headway beside the other tests.
    lab.write("cxx.sh", "nice > priority; while [ -e hold ]; do sleep 0.05; done; exit 1").write("hold", "");
    let new = |name: &str| {
        Run::of(lab.command(&format!("new {name} --lang cpp")).env_remove("JUDGE_PRECOMPILE")).exits(0);
    };
    new("a");
    assert!(eventually(|| fs::read(lab.path("priority")).is_ok_and(|priority| priority == b"19\n")));
    ["b", "c"].into_iter().for_each(new);

    // The workspace's path is among a process's arguments, as an array of bytes.
    let root =
        serde_json::to_string(lab.path("").components().as_path().as_os_str().as_encoded_bytes()).unwrap();
    let count = || {
        let commands =
            fs::read_dir("/proc").unwrap().flatten().flat_map(|one| fs::read(one.path().join("cmdline")));
        let commands = commands.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        commands.filter(|line| line.starts_with("judge-precompile") && line.contains(&root)).count()
    };
    assert_eq!(count(), 1);
    fs::remove_file(lab.path("hold")).unwrap();
    assert!(eventually(|| count() == 0));
    assert!(!lab.files("../cache").iter().any(|name| name.contains("claim")));
}

#[test]
fn a_library_before_the_include_is_precompiled_with_it() {
    let lab = lab("g++", "-I inc -Werror=invalid-pch");
    let top = format!("#include <library/all>\n{INCLUDE}");
    lab.write("inc/library/all", "#include \"library/n.hpp\"\n");
    lab.write("inc/library/n.hpp", "#pragma once\nconst int n = 1;\n").prints(&top, "n", "wait").gives("AC");
    assert!(lab.used_header());
    lab.write("inc/library/n.hpp", "#pragma once\nconst int n = 2;\n").prints(&top, "n", "wait").gives("WA");

    let packed = format!("{top}struct Two {{ char a; int b; }};\n");
    lab.write("inc/library/n.hpp", "#pragma once\n#pragma pack(1)\n")
        .prints(&packed, "sizeof(Two) == 5", "wait")
        .gives("AC");
    assert!(!lab.used_header());
    lab.judge("-v").says("cannot be precompiled: inc/library/n.hpp has a pragma");
}

#[test]
fn a_workspace_that_goes_away_does_not_spoil_a_header_for_others() {
    for (fault, is_given_up) in [("exit 1", true), ("mv \"$PWD\" \"$PWD.gone\"; exit 1", false)] {
        let lab = Lab::new();
        lab.write(
            "w/judge.toml",
            format!("[languages.cpp]\ntool = 'true'\nprecompile = '''sh -c '{fault}' x'''"),
        );
        lab.write("w/problems/p/main.cpp", "#include <bits/stdc++.h>\n")
            .shell("cd w && JUDGE_PRECOMPILE=wait judge");
        assert!(lab.path("../cache/judge/headers").is_dir());
        assert_eq!(lab.files("../cache").iter().any(|name| name.ends_with("/failed")), is_given_up);
    }
}
