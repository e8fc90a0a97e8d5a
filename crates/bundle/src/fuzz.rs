//! Damaged sources never crash a bundler, and whatever Rust it does write parses. Inlined C
//! is compared with the preprocessor.

use std::fs;
use std::path::Path;
use std::process::Command;

use judge_base::fuzz;
use judge_base::limits::Size;
use judge_toolchain::Language;
use judge_toolchain::sites::SiteSettings;

use super::source::SourceReader;
use super::{c, rust};

/// Each program holds a solver and a library, as `=== path` lines with the file's text below.
const PROGRAMS: [&str; 9] = [
    include_str!("../../../tests/bundle/leetcode.txt"),
    include_str!("../../../tests/bundle/programs/embedded.txt"),
    include_str!("../../../tests/bundle/programs/extern_crate.txt"),
    include_str!("../../../tests/bundle/programs/generated.txt"),
    include_str!("../../../tests/bundle/programs/impls.txt"),
    include_str!("../../../tests/bundle/programs/imports.txt"),
    include_str!("../../../tests/bundle/programs/macros.txt"),
    include_str!("../../../tests/bundle/programs/methods.txt"),
    include_str!("../../../tests/bundle/programs/modules.txt"),
];

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// Changed bytes seldom leave code that parses; changed words and lines often do.
fn shuffled(text: &str, corpus: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    let ends: &[char] = if random.bool() { &['\n'] } else { &[' ', ':', '(', '{', ';', '\n'] };
    let mut pieces: Vec<_> = text.split_inclusive(ends).collect();
    let corpus: Vec<_> = corpus.split_inclusive(ends).collect();
    let at = random.usize(..pieces.len());
    let piece = corpus[random.usize(..corpus.len())];
    match random.u8(..4) {
        0 => pieces[at] = "",
        1 => pieces[at] = piece,
        2 => pieces.insert(at, ["/* é */", "/// é\n", "// é\n", "\n\n"][random.usize(..4)]),
        _ => pieces.insert(at, piece),
    }
    pieces.concat().into_bytes()
}

#[test]
fn rust_survives_damage() {
    let mut random = fastrand::Rng::with_seed(fuzz::seed());
    let mut bundled = 0;
    let corpus = PROGRAMS.concat();
    for program in PROGRAMS {
        let folder = tempfile::tempdir().unwrap();
        let files = program.split("=== ").filter_map(|file| file.split_once('\n'));
        let files: Vec<_> = files.map(|(name, text)| (folder.path().join(name), text)).collect();
        files.iter().for_each(|(path, text)| write(path, text));
        for (path, text) in files.iter().filter(|(path, _)| path.extension().unwrap() == "rs") {
            for bytes in fuzz::mutants(&[text], 8) {
                let bytes = if random.u8(..4) == 0 { bytes } else { shuffled(text, &corpus, &mut random) };
                write(path, &bytes);
                let edition = [2015, 2021][usize::from(random.u8(..4) > 0)];
                let one = |file: &str| rust::Crate {
                    name: "algo".to_owned(),
                    root_file: folder.path().join(file),
                    edition,
                    features: ["big".to_owned()].into(),
                    ..rust::Crate::default()
                };
                let dependencies = [("algo".to_owned(), 1), ("alloc".to_owned(), 2)].into();
                let solver = rust::Crate { dependencies, ..one("a/main.rs") };
                let input = rust::RustInput {
                    crates: vec![
                        solver,
                        one("lib/lib.rs"),
                        rust::Crate { is_external: true, ..Default::default() },
                    ],
                    edition: [2015, 2021, 2024][random.usize(..3)],
                    size_limit: random.bool().then_some(0),
                    for_leetcode: program == PROGRAMS[0],
                };
                let shown = String::from_utf8_lossy(&bytes);
                let outcome = std::panic::catch_unwind(|| rust::bundle(&input, &mut SourceReader::default()));
                if let Ok(bundle) = outcome.unwrap_or_else(|_| panic!("a panic on\n{shown}")) {
                    let parsed =
                        syn::parse_file(&bundle.program).map_err(|error| (error.span().start(), error));
                    assert!(parsed.is_ok(), "{:?} from\n{shown}\nin\n{}", parsed.err(), bundle.program);
                    bundled += 1;
                }
            }
            write(path, text);
        }
    }
    assert!(bundled > 20, "only {bundled} damaged programs got past the parser");
}

/// Returns what the preprocessor makes of `file`, without blanks, if it has no complaint.
fn preprocessed(file: &Path, flags: &[&str]) -> Option<String> {
    let mut command = Command::new("cc");
    let output = command.args(["-E", "-P", "-std=gnu2x", "-Werror"]).args(flags).arg(file).output().unwrap();
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).split_whitespace().collect())
}

/// Compares the bundle of `solver`, alone in a folder, with its source. Says whether the source is valid.
#[track_caller]
fn means_the_same(solver: &Path, flags: &[&str], shown: &str) -> bool {
    let options = c::PreprocessorOptions::new(&Language::default(), "NO_PATH", &[], Path::new(""));
    // Every other source is over its limit, so that its headers are compacted.
    let source_limit = shown.len().is_multiple_of(2).then_some(Size(0));
    let site = SiteSettings { source_limit, ..SiteSettings::default() };
    let inlined = c::inline(solver, &options, &site, &mut SourceReader::default());
    let Some(wanted) = preprocessed(solver, flags) else { return false };
    let text = inlined.unwrap_or_else(|refusal| panic!("{refusal}, on\n{shown}")).text;
    let alone = tempfile::tempdir().unwrap();
    write(&alone.path().join("bundle.c"), &text);
    let got = preprocessed(&alone.path().join("bundle.c"), flags);
    assert_eq!(got, Some(wanted), "with {flags:?}, from\n{shown}\nas\n{text}");
    true
}

#[test]
fn damaged_c_keeps_its_meaning() {
    let samples = [
        "#ifndef A\n#define A\n #  include \"b.h\" // é\n#else\nno\n#endif\nx\n#include \"b.h\"",
        "/* #include \"b.h\" */ auto s = R\"x(\n#include \"b.h\"\n)\")x\"; int n = 1'000; char c = '\"'; // \\\n\
         #include \"b.h\"\n\"é\\\n\"\n#include \"b.h\"\n",
    ];
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("b.h"), "int b;");
    let solver = folder.path().join("a.c");
    let is_valid = |text: &String| {
        write(&solver, text);
        means_the_same(&solver, &[], text)
    };
    let texts = fuzz::mutants(&samples, 150).filter_map(|bytes| String::from_utf8(bytes).ok());
    let valid = texts.filter(is_valid).count();
    assert!(valid > 20, "only {valid} damaged sources got past the preprocessor");
}

const HEADERS: usize = 4;

/// Returns words, includes of the headers from `first` on, and conditions around more of the same.
fn random_lines(random: &mut fastrand::Rng, first: usize, depth: usize) -> String {
    const CONDITIONS: [&str; 8] = [
        "defined A",
        "!B",
        "LOCAL",
        "!defined(LOCAL)",
        "defined(LOCAL) || A",
        "B && !LOCAL",
        "__has_include(\"3.h\")",
        "__has_include(\"none.h\")",
    ];
    let line = |_| match random.u8(..12) {
        0..5 if first < HEADERS => format!("#include \"{}.h\"\n", random.usize(first..HEADERS)),
        5..8 if depth < 2 => {
            let mut text = String::new();
            for directive in ["if", "elif", "elif"].into_iter().take(random.usize(1..4)) {
                let condition = CONDITIONS[random.usize(..CONDITIONS.len())];
                text += &format!("#{directive} {condition}\n{}", random_lines(random, first, depth + 1));
            }
            format!("{text}#else\n{}#endif\n", random_lines(random, first, depth + 1))
        }
        8 => {
            ["#undef A\n", "#define B 1\n", "#define LOCAL 1\n", "#undef G3\n"][random.usize(..4)].to_owned()
        }
        _ => format!("word{}\n", random.u16(..)),
    };
    (0..3 - depth).map(line).collect()
}

#[test]
fn headers_of_every_kind_keep_their_meaning() {
    let mut random = fastrand::Rng::with_seed(fuzz::seed());
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..fuzz::rounds(25) {
        let solver = random_lines(&mut random, 0, 0) + &random_lines(&mut random, 0, 0);
        write(&folder.path().join("main.c"), &solver);
        let mut shown = solver;
        for number in 0..HEADERS {
            let body = format!("header{number}\n{}", random_lines(&mut random, number + 1, 1));
            let guarded = format!("#ifndef G{number}\n#define G{number}\n{body}#endif\n");
            let kinds = [format!("#pragma once\n{body}"), format!("{guarded}after{number}\n"), guarded, body];
            let text = &kinds[random.usize(..kinds.len())];
            write(&folder.path().join(format!("{number}.h")), text);
            shown += &format!("=== {number}.h\n{text}");
        }
        for flags in [&[][..], &["-DA"], &["-DA", "-DB"]] {
            assert!(means_the_same(&folder.path().join("main.c"), flags, &shown), "{shown}");
        }
    }
}
