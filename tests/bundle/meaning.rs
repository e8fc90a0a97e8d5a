//! Rust that could mean something else once it is one file, built without cargo.

use crate::lab_of;

const MANIFEST: &str = "=== Cargo.toml\n[package]\nname = 'problems'\nedition = '2021'\n[lib]\nname = 'algo'\npath = 'lib/lib.rs'\n";

#[test]
fn features_stay_as_cargo_sets_them() {
    let lab = lab_of(&format!(
        r#"{MANIFEST}[features]
default = ["big"]
big = ["wide"]
wide = []
off = []
=== a/main.rs
#[cfg_attr(feature = "wide", derive(Debug))]
struct Unit;
fn main() {{
    let feature = "big";
    assert!(cfg!(all(feature = "default", not(feature = "off"))) && include!("flag.rs"));
    assert_eq!(format!("{{:?}} {{}} {{}}", Unit, algo::M, feature), "Unit 100 big");
    println!("ok");
}}
=== a/flag.rs
cfg!(feature = "big")
=== lib/lib.rs
#[cfg(feature = "wide")]
pub const M: u64 = 100;
#[cfg(not(feature = "wide"))]
pub const M: u64 = 12345;
"#
    ));
    lab.test("a").gives("AC");
    lab.judge("bundle a --site domjudge").exits(0).never_says("12345");
    lab.write("problems/a/main.rs", "\nmacro_rules! on { ($name:literal) => { cfg!(feature = $name) }; }");
    lab.judge("bundle a").exits(1).says("main.rs:2: a feature that goes through a macro");
}

#[test]
fn a_cargo_profile_proves_nothing() {
    let lab = lab_of(&format!(
        "{MANIFEST}[profile.release]\noverflow-checks = true\n=== lib/lib.rs\n=== a/main.rs\n\
         fn main() {{ if std::panic::catch_unwind(|| std::hint::black_box(255u8) + 1).is_err() {{ println!(\"ok\"); }} }}\n"
    ));
    lab.test("a").gives("AC");
    lab.judge("bundle a").exits(1).says("WA");
}

const SHOW: &str = "macro_rules! show { ($e:expr) => { stringify!($e) }; }\n\
                    macro_rules! pass { ($e:expr) => { show!($e) }; }\n\
                    macro_rules! trace { ($e:expr) => { eprintln!(\"{} {} {}\", line!(), stringify!($e), $e) }; }\n";

fn library(body: &str) -> String {
    format!(
        "=== a/main.rs\nfn main() {{ algo::run(); println!(\"ok\"); }}\n\
         === lib/lib.rs\n{SHOW}const N: u8 = 1;\npub fn run() {{ {body} }}\n"
    )
}

#[test]
fn stringify_sees_what_was_written() {
    let lab = lab_of(&library(
        r#"assert_eq!(stringify!(crate::N), "crate::N"); assert_eq!(pass!(N), "N"); trace!(crate::N);
           assert!(N == 1, "{} {}", module_path!(), show!(crate::N));"#,
    ));
    lab.test("a").gives("AC");
    lab.judge("bundle a").exits(0).never_says("warning");
}

#[test]
fn a_library_is_compacted_only_to_fit_the_limit() {
    let lab = lab_of(&library(&format!(
        "{}let text: &'static str = \"a  b\n  c\"; let (a, b) = (4, &2);\n\
         assert!(a / *b == 2 && a - -1 == 5 && text.len() == 8); assert_eq!(show!(N + N), \"N + N\");",
        "    // A line of comment that takes up room.\n".repeat(50)
    )));
    lab.judge("bundle a --site kattis").exits(0).says("takes up room");
    lab.write("judge.toml", "sites.kattis.source-limit = '1KiB'");
    lab.judge("bundle a --site kattis").exits(0).says("fn main() { algo").never_says("takes up room");
}

#[test]
fn what_would_see_the_bundling_is_named_with_its_line() {
    for (body, name) in [
        ("let _ = module_path!();", "module_path!"),
        ("let _ = line!();", "line!"),
        ("std::any::type_name::<u8>();", "type_name"),
    ] {
        let run = lab_of(&library(body)).judge("bundle a --no-verify");
        run.exits(0).says(&format!("lib.rs:5: `{name}` may give another value"));
    }
}

#[test]
fn the_proof_shows_a_rewritten_path_that_is_printed() {
    let lab = lab_of(&library(r#"print!("{} ", pass!(crate::N));"#));
    lab.case("cases/a/1", "", "crate::N ok\n").test("a").gives("AC");
    lab.judge("bundle a").exits(1).says("WA").says("crate::algo::N");
}
