//! The files that a build depends on, and whether they have changed.

use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::files;

/// The prerequisites in a dependency file, which gcc, rustc and cargo all write as a make rule.
pub fn listed_in(deps_file: &Path, root: &Path) -> Option<Vec<PathBuf>> {
    let text = fs::read(deps_file).ok()?;
    let mut rest = &text[memchr::memmem::find(&text, b": ")? + 1..];
    let mut names = vec![Vec::new()];
    loop {
        let (byte, length) = match rest {
            [] | [b'\n', ..] => break,
            [b'\\', b'\n', ..] => (None, 2),
            [b' ', ..] => (None, 1),
            [b'\\', escaped @ (b' ' | b'#'), ..] | [b'$', escaped @ b'$', ..] => (Some(*escaped), 2),
            [byte, ..] => (Some(*byte), 1),
        };
        match byte {
            Some(byte) => names.last_mut()?.push(byte),
            None => names.push(Vec::new()),
        }
        rest = &rest[length..];
    }
    Some(
        names
            .into_iter()
            .filter(|name| !name.is_empty())
            .map(|name| root.join(OsString::from_vec(name)))
            .collect(),
    )
}

/// For compilers that list nothing: `source`, and the files like it in its folder that it names, in turn.
pub fn named_by(source: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(source.parent().unwrap_or(source)).max_depth(3).sort_by_file_name();
    let mut others: Vec<PathBuf> = walk.into_iter().flatten().map(|entry| entry.into_path()).collect();
    others.retain(|other| other != source && other.extension() == source.extension());
    let (mut found, mut read) = (vec![source.to_owned()], 0);
    while let Some(path) = found.get(read) {
        let text = fs::read(path).unwrap_or_default();
        let words: Vec<&[u8]> =
            text.split(|&byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_').collect();
        found.extend(others.extract_if(.., |other| words.contains(&files::stem(other).as_bytes())));
        read += 1;
    }
    found
}

/// Changes when `recipe` or any of `inputs` does. `None` where one of them is gone.
pub fn fingerprint(recipe: impl Hash, inputs: &[PathBuf]) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    recipe.hash(&mut hasher);
    for path in inputs {
        path.hash(&mut hasher);
        // The system's headers are hundreds, and only an upgrade changes them.
        if path.starts_with("/usr/include") || path.starts_with("/usr/lib") {
            identity(path)?.hash(&mut hasher);
        } else {
            fs::read(path).ok()?.hash(&mut hasher);
        }
    }
    Some(hasher.finish())
}

/// When a file was modified, and its size.
pub fn identity(path: impl AsRef<Path>) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Whether a save came while the compiler was at work, so that it may have read either version.
pub fn changed_since(started: SystemTime, inputs: &[PathBuf]) -> bool {
    let during = started..=SystemTime::now();
    inputs.iter().filter_map(identity).any(|(modified, _)| during.contains(&modified))
}

pub fn digest(value: impl Hash) -> String {
    format!("{:016x}", fingerprint(value, &[]).unwrap_or_default())
}
