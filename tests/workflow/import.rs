use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;

use crate::lab;

fn zip(entries: &[(impl AsRef<str>, impl AsRef<str>)]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, text) in entries {
        let (mut entry, config) = archive
            .new_file(name.as_ref())
            .compression_method(rawzip::CompressionMethod::DEFLATE)
            .start()
            .unwrap();
        let mut writer =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(text.as_ref().as_bytes()).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// Replaces `old` wherever it stands, since the writer makes no bad archives.
fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let places: Vec<usize> = memchr::memmem::find_iter(&bytes, old).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at..at + old.len()].copy_from_slice(new));
    bytes
}

#[test]
fn importing_twice_changes_nothing_and_overwrites_nothing() {
    let lab = lab();
    lab.case("cases/p/1", "mine\n", "mine\n").case("cases/p/kept", "c\n", "c\n");
    let entries = [
        ("t/1.in", "a\r\n"),
        ("t/1.ans", "a\r\n"),
        ("t/02", "b"),
        ("t/02.a", "b"),
        ("t/3.in", "c\n"),
        ("t/3.out", "no"),
        ("t/4.in", "d"),
    ];
    lab.write("t.zip", zip(&entries));
    lab.judge("import p t.zip")
        .exits(0)
        .says("2 cases added: 1-2, 02")
        .says("answer differs: kept")
        .says("t/4.in: no answer");
    let before = lab.files("cases");
    lab.judge("import p t.zip").exits(0).says("2 cases already there").never_says("added");
    assert_eq!(lab.files("cases"), before);
    lab.test("p").gives("AC AC AC AC");
}

#[test]
fn an_import_that_was_cut_off_is_completed() {
    let lab = lab();
    lab.case("from/1", "a", "a")
        .write("cases/p/1.out", "a")
        .write("cases/p/.judge-draft-x", "")
        .judge("import p from")
        .exits(0);
    assert_eq!(lab.files("cases/p"), ["1.in", "1.out"]);
}

#[test]
fn a_kattis_package_gives_its_data() {
    let lab = lab();
    for (name, text) in [
        ("sample/1.in", "s"),
        ("sample/1.ans", "s"),
        ("sample/1.out", "shown"),
        ("secret/g/1.in", "t"),
        ("secret/g/1.ans", "t"),
        ("invalid_input/1.in", ""),
    ] {
        lab.write(&format!("pkg/data/{name}"), text);
    }
    lab.judge("import p pkg").exits(0).says("invalid_input/1.in: outside");
    assert_eq!(lab.test("p").gives("AC AC").column("case"), "sample/1 secret/g/1");
}

const PROBLEM_XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem><judging>
  <testset name="pretests"><test-count>7</test-count></testset>
  <testset name="tests"><time-limit>1000</time-limit> <test-count>2</test-count></testset>
</judging><assets><checker><testset><test-count>9</test-count></testset></checker></assets></problem>"#;

/// A Polygon package in `root`, with `tests` in its tests/.
fn polygon(root: &str, tests: &[&str]) -> Vec<(String, String)> {
    let others = [
        "files/tests/checker-tests/01",
        "files/tests/checker-tests/01.a",
        "files/tests/validator-tests/01",
        "statements/english/example.01",
        "statements/english/example.01.a",
    ];
    let paths = tests.iter().map(|name| format!("tests/{name}")).chain(others.map(String::from));
    let files = paths.map(|path| (format!("{root}{path}"), path.replace(".a", "")));
    files.chain([(format!("{root}problem.xml"), PROBLEM_XML.into())]).collect()
}

#[test]
fn a_polygon_package_gives_only_its_tests() {
    for root in ["", "sum-7/", "problems/sum/"] {
        let lab = lab();
        lab.write("t.zip", zip(&polygon(root, &["01", "01.a", "02", "02.a"])));
        lab.judge("import p t.zip").exits(0).never_says("warning");
        assert_eq!(lab.files("cases/p"), ["01.in", "01.out", "02.in", "02.out"]);
        assert_eq!(lab.read("cases/p/01.in"), "tests/01");
    }
}

#[test]
fn tests_that_polygon_has_not_generated_are_missed_aloud() {
    for (tests, status, whole) in [(&[][..], 2, 0), (&["01", "02"], 2, 0), (&["01", "01.a"], 0, 1)] {
        let lab = lab();
        let run = lab.write("t.zip", zip(&polygon("", tests))).judge("import p t.zip");
        run.exits(status).says(&format!("lists 2 tests, and tests/ has {whole} with")).says("doall.sh");
        assert_eq!(lab.files("cases").len(), 2 * whole);
    }
}

#[test]
fn the_problems_of_a_contest_are_not_mixed() {
    let lab = lab();
    let of_polygon = ["problems/a/", "problems/b/"].map(|root| polygon(root, &["01", "01.a"])).concat();
    let of_kattis =
        ["a/data/sample/1.in", "a/data/sample/1.ans", "b/data/secret/1.in", "b/data/secret/1.ans"];
    for archive in [zip(&of_polygon), zip(&of_kattis.map(|path| (format!("problems/{path}"), path)))] {
        lab.write("t.zip", archive)
            .judge("import p t.zip")
            .exits(2)
            .says("2 problems (problems/a/, problems/b/)");
    }
    assert!(lab.files("cases").is_empty());
}

#[test]
fn usaco_files_pair_up() {
    let lab = lab();
    lab.write("t.zip", zip(&[("I.1", "a"), ("I.10", "b"), ("O.1", "a"), ("O.10", "b")]));
    lab.judge("import p t.zip").exits(0);
    assert_eq!(lab.test("p").gives("AC AC").column("case"), "1 10");
}

/// In each, a sound case comes before the fault.
#[test]
fn an_unsafe_or_damaged_zip_is_refused_whole() {
    let lab = lab();
    let long = "7".repeat(0x1234);
    let ending_in = |name: &str| {
        let input = format!("{name}.in");
        let answer = format!("{name}.out");
        zip(&[("1.in", "a"), ("1.out", "a"), (&input, &long), (&answer, "answer"), ("README.md", "words")])
    };
    let good = ending_in("xx/2");
    let with_bad_crc = |text: &str| {
        let mut crc = flate2::Crc::new();
        crc.update(text.as_bytes());
        patched(good.clone(), &crc.sum().to_le_bytes(), &(!crc.sum()).to_le_bytes())
    };
    let mut renamed = good.clone();
    renamed[memchr::memmem::rfind(&good, b"2.in").unwrap()] = b'3';
    let mut overcounted = good.clone();
    let end = memchr::memmem::rfind(&good, b"PK\x05\x06").unwrap();
    overcounted[end + 8..end + 12].copy_from_slice(&[6, 0, 6, 0]);
    for (archive, complaint) in [
        (patched(good.clone(), b"xx/", b"../"), "points outside"),
        (patched(good.clone(), b"xx/", b"..\\"), "points outside"),
        (patched(good.clone(), b"xx/", b"/x/"), "points outside"),
        (patched(good.clone(), b"xx/", b"x\0/"), "cannot name a file"),
        (ending_in(&"x".repeat(300)), "cannot name a file"),
        (ending_in("__MACOSX"), "cannot name a case"),
        (patched(good.clone(), &0x1234u32.to_le_bytes(), &0x7000_0000u32.to_le_bytes()), "is over 1 GiB"),
        (patched(good.clone(), &0x1234u32.to_le_bytes(), &9u32.to_le_bytes()), "cannot unpack xx/2.in"),
        (with_bad_crc(&long), "cannot unpack xx/2.in"),
        (with_bad_crc("answer"), "cannot unpack xx/2.out"),
        (with_bad_crc("words"), "cannot unpack README.md"),
        (renamed, "the name of xx/3.in is damaged"),
        (overcounted, "cut short"),
        (good[..good.len() / 2].to_vec(), "neither a folder nor a whole zip"),
        (zip(&[("README.md", "")]), "found no case"),
    ] {
        lab.write("t.zip", archive).judge("import p t.zip").exits(2).says(complaint);
        assert!(lab.files("cases").is_empty(), "{complaint}");
    }
    lab.write("t.zip", good).judge("import p t.zip").exits(0).says("2 cases added");
}

#[test]
fn a_zip_with_any_byte_changed_gives_all_of_its_cases_or_none() {
    let good = zip(&[("1.in", "a\n"), ("1.out", "b\n"), ("2.in", "c\n"), ("2.out", "d\n")]);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let lab = lab();
        let mut archive = good.clone();
        let at = random.usize(..good.len());
        archive[at] ^= random.u8(1..);
        let run = lab.write("t.zip", archive).judge("import p t.zip");
        let texts: String =
            lab.files("cases").iter().map(|file| lab.read(&format!("cases/{file}"))).collect();
        assert!(["", "a\nb\nc\nd\n"].contains(&texts.as_str()), "byte {at}: {texts:?}");
        run.exits(if texts.is_empty() { 2 } else { 0 });
    }
}

#[test]
fn an_unsafe_or_unreadable_folder_is_refused_whole() {
    let lab = lab();
    lab.case("from/1", "a", "a").write("from/2.out", "b");
    let input = lab.path("from/2.in");
    for (target, complaint) in [("../judge.toml", "points outside"), ("nowhere", "cannot read from/2.in")] {
        symlink(target, &input).unwrap();
        lab.judge("import p from").exits(2).says(complaint);
        fs::remove_file(&input).unwrap();
    }
    lab.write("from/2.in", "b").shell("chmod 0 from/2.in").exits(0);
    // Root reads it all the same.
    if fs::read(&input).is_err() {
        lab.judge("import p from").exits(2).says("cannot read from/2.in");
    }
    assert!(lab.files("cases").is_empty());
}
