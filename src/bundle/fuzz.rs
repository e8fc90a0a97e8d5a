//! Damaged sources never bring a bundler down, and whatever Rust it does write parses.

use std::fs;
use std::path::Path;

use super::source::Reader;
use super::{include, rust};
use crate::fuzz;

/// Each holds a solver and a library, as `=== path` lines with the file's text below.
const PROGRAMS: [&str; 8] = [
    include_str!("../../tests/bundle/leetcode.txt"),
    include_str!("../../tests/bundle/programs/embedded.txt"),
    include_str!("../../tests/bundle/programs/extern_crate.txt"),
    include_str!("../../tests/bundle/programs/generated.txt"),
    include_str!("../../tests/bundle/programs/impls.txt"),
    include_str!("../../tests/bundle/programs/imports.txt"),
    include_str!("../../tests/bundle/programs/macros.txt"),
    include_str!("../../tests/bundle/programs/modules.txt"),
];

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// Changed bytes seldom leave code that parses; changed words and lines often do.
fn shuffled(text: &str, donors: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    let ends: &[char] = if random.bool() { &['\n'] } else { &[' ', ':', '(', '{', ';', '\n'] };
    let (mut pieces, donors): (Vec<_>, Vec<_>) =
        (text.split_inclusive(ends).collect(), donors.split_inclusive(ends).collect());
    let at = random.usize(..pieces.len());
    let donor = donors[random.usize(..donors.len())];
    match random.u8(..4) {
        0 => pieces[at] = "",
        1 => pieces[at] = donor,
        2 => pieces.insert(at, ["/* é */", "/// é\n", "// é\n", "\n\n"][random.usize(..4)]),
        _ => pieces.insert(at, donor),
    }
    pieces.concat().into_bytes()
}

#[test]
fn rust_survives_damage() {
    let mut random = fastrand::Rng::with_seed(fuzz::seed());
    let (mut bundled, donors) = (0, PROGRAMS.concat());
    for program in PROGRAMS {
        let folder = tempfile::tempdir().unwrap();
        let files = program.split("=== ").filter_map(|file| file.split_once('\n'));
        let files: Vec<_> = files.map(|(name, text)| (folder.path().join(name), text)).collect();
        files.iter().for_each(|(path, text)| write(path, text));
        for (path, text) in files.iter().filter(|(path, _)| path.extension().unwrap() == "rs") {
            for bytes in fuzz::mutants(&[text], 8) {
                let bytes = if random.u8(..4) == 0 { bytes } else { shuffled(text, &donors, &mut random) };
                write(path, &bytes);
                let request = rust::Request {
                    solver: &folder.path().join("a/main.rs"),
                    library: Some(&folder.path().join("lib/lib.rs")),
                    dependencies: &["alloc".to_owned()],
                    edition: [2015, 2021, 2024][random.usize(..3)],
                    for_leetcode: program == PROGRAMS[0],
                };
                let shown = String::from_utf8_lossy(&bytes);
                let outcome = std::panic::catch_unwind(|| rust::bundle(&request, &mut Reader::default()));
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

#[test]
fn c_survives_damage_and_changes_only_directives() {
    let samples = [
        "#ifndef A\n#define A\n #  include \"b.h\" // é\n#else\n#endif\n#pragma once\n#include <a.h>",
        "/* #include \"b.h\" */ auto s = R\"x(\n)\")x\"; int n = 1'000; char c = '\"'; // \\\n\"é\\\n\"",
    ];
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("b.h"), "#include \"a.h\"\nint b;");
    let path = folder.path().join("a.h");
    for bytes in fuzz::mutants(&samples, 500) {
        write(&path, &bytes);
        let Ok(inlined) = include::inline(&path, &[], &mut Reader::default()) else { continue };
        let source = Reader::default().source(&path).unwrap().text;
        assert!(
            inlined == source || source.contains("b.h") || source.contains("a.h") || source.contains("once")
        );
    }
}
