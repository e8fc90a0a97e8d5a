use std::io::Write;

use crate::lab;

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, text) in entries {
        let (mut entry, config) =
            archive.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
        let mut writer =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(text.as_bytes()).unwrap();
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

#[test]
fn what_is_unsafe_or_broken_is_refused_whole() {
    let lab = lab();
    let long = "7".repeat(0x1234);
    let good = zip(&[("xx/1.in", &long), ("xx/1.out", "a")]);
    for (archive, complaint) in [
        (patched(good.clone(), b"xx/", b"../"), "points outside"),
        (patched(good.clone(), b"xx/", b"..\\"), "points outside"),
        (patched(good.clone(), b"xx/", b"/x/"), "points outside"),
        (patched(good.clone(), &0x1234u32.to_le_bytes(), &0x7000_0000u32.to_le_bytes()), "is over 1 GiB"),
        (patched(good.clone(), &0x1234u32.to_le_bytes(), &9u32.to_le_bytes()), "cannot unpack"),
        (good[..good.len() / 2].to_vec(), "neither a folder nor a whole zip"),
        (zip(&[("README.md", "")]), "found no case"),
    ] {
        lab.write("t.zip", archive).judge("import p t.zip").exits(2).says(complaint);
    }
    lab.write("from/1.out", "");
    std::os::unix::fs::symlink("../judge.toml", lab.path("from/1.in")).unwrap();
    lab.judge("import p from").exits(2).says("points outside");
    assert!(lab.files("cases").is_empty());
}
