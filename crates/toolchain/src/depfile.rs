//! This module reads the list of files that a compiler has read, which gcc, rustc and cargo all write as a make rule.

use std::fs;
use std::path::{Path, PathBuf};

use judge_base::file_system::path_from_bytes;

/// Returns the prerequisites of the first rule. Relative ones start from `root`.
pub fn read(path: &Path, root: &Path) -> Option<Vec<PathBuf>> {
    let text = fs::read(path).ok()?;
    let mut rest = &text[memchr::memmem::find(&text, b": ")? + 1..];
    let mut names = vec![Vec::new()];
    loop {
        let (byte, length) = match rest {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => break,
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            [b'\\', b'\n', ..] => (None, 2),
            [b' ', ..] => (None, 1),
            [b'\\', escaped @ (b' ' | b'#' | b':'), ..] | [b'$', escaped @ b'$', ..] => (Some(*escaped), 2),
            [byte, ..] => (Some(*byte), 1),
        };
        match byte {
            Some(byte) => names.last_mut()?.push(byte),
            None => names.push(Vec::new()),
        }
        rest = &rest[length..];
    }
    names.retain(|name| !name.is_empty());
    Some(names.into_iter().map(|name| root.join(path_from_bytes(&name))).collect())
}

#[test]
fn a_rule_from_windows_is_read_whole() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "C:\\b\\p.exe: C:\\my\\ code\\a.c \\\r\n C\\:/x.h\r\nx.h:\r\n").unwrap();
    assert_eq!(read(file.path(), Path::new("")).unwrap(), [r"C:\my code\a.c", "C:/x.h"].map(PathBuf::from));
}
