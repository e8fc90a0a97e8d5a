//! Reads files as people save them, and writes them whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf, is_separator};
use std::time::SystemTime;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::NamedTempFile;

use crate::file_system::{self, when_free};

pub const DRAFT_PREFIX: &str = ".judge-draft-";

const CHUNK: usize = 64 << 10;

/// Returns `path` as the user would type it from the current folder.
pub fn shown(path: &Path) -> String {
    let here = file_system::current_folder().unwrap_or_default();
    let nearby = here.ancestors().take(3).enumerate().find_map(|(steps_up, base)| {
        base.parent()?;
        Some(Path::new(&"../".repeat(steps_up)).join(path.strip_prefix(base).ok()?))
    });
    match nearby {
        Some(path) if path.as_os_str().is_empty() => ".".to_owned(),
        nearby => {
            let bytes = nearby.as_deref().unwrap_or(path).as_os_str().as_encoded_bytes().iter();
            crate::text::visible(Vec::from_iter(
                bytes.map(|&byte| if is_separator(byte.into()) { b'/' } else { byte }),
            ))
        }
    }
}

/// Names the file in an error.
pub trait About<T> {
    fn reading(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<anyhow::Error>> About<T> for Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(Into::into).with_context(|| format!("cannot read {}", shown(path)))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(Into::into).with_context(|| format!("cannot write {}", shown(path)))
    }
}

/// Copies text, dropping a BOM, decoding UTF-16 that has one, and turning CRLF into LF.
pub fn copy_clean(from: impl Read, to: impl Write) -> io::Result<()> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(from);
    let mut from = BufReader::with_capacity(CHUNK, decoded);
    let mut to = BufWriter::with_capacity(CHUNK, to);
    // CRs are held back until it is clear whether they end a line. Text that was converted twice has two.
    let mut returns = 0;
    loop {
        let chunk = from.fill_buf()?;
        match chunk.first() {
            Some(b'\r') => {}
            Some(b'\n') => returns = 0,
            _ => (0..std::mem::take(&mut returns)).try_for_each(|_| to.write_all(b"\r"))?,
        }
        if chunk.is_empty() {
            return to.flush();
        }
        let end = memchr::memchr(b'\r', chunk);
        to.write_all(&chunk[..end.unwrap_or(chunk.len())])?;
        returns += u64::from(end.is_some());
        let used = end.map_or(chunk.len(), |end| end + 1);
        from.consume(used);
    }
}

/// Reads a whole file, cleaned as by [`copy_clean`].
pub fn read_clean(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| copy_clean(file, &mut bytes)).reading(path)?;
    Ok(bytes)
}

/// Reads a settings or source file, which has to be UTF-8 once it is cleaned.
pub fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read_clean(path)?).context("it is not UTF-8 text").reading(path)
}

/// Reads a source as [`read_text`] does, but replaces bytes that are not UTF-8.
pub fn read_lossy(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_clean(path)?).into_owned())
}

/// Writes `text` to `path` and returns that path. A file that has the text already is left alone, so that it is not
/// compiled again.
pub fn update(path: &Path, text: &str) -> Result<PathBuf> {
    if fs::read(path).ok().as_deref() != Some(text.as_bytes()) {
        replace(path, text)?;
    }
    Ok(path.to_owned())
}

/// An open case file, positioned at its start.
pub struct OpenFile {
    pub file: File,
    pub path: PathBuf,
    pub size: u64,
}

impl OpenFile {
    pub fn verbatim(path: &Path) -> Result<Self> {
        let file = File::open(path).reading(path)?;
        Ok(Self { size: file.metadata().reading(path)?.len(), file, path: path.to_owned() })
    }

    /// Opens the file itself if it is clean already, and otherwise a clean copy that is made at `spare`.
    pub fn clean(path: &Path, spare: &Path) -> Result<Self> {
        let mut original = Self::verbatim(path)?;
        if original.is_clean().reading(path)? {
            return Ok(original);
        }
        File::create(spare).and_then(|copy| copy_clean(original.file, copy)).writing(spare)?;
        Self::verbatim(spare)
    }

    fn is_clean(&mut self) -> io::Result<bool> {
        let mut chunk = vec![0; CHUNK.min(self.size as usize)];
        let mut seen = 0;
        let mut clean = true;
        while clean && seen < self.size {
            let length = self.file.read(&mut chunk)?;
            let marked = seen == 0
                && matches!(chunk[..], [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
            clean = length > 0 && !marked && memchr::memchr(b'\r', &chunk[..length]).is_none();
            seen += length as u64;
        }
        self.file.rewind()?;
        Ok(clean)
    }
}

/// Makes a hidden file in `folder`, which vanishes unless it is persisted under a real name.
pub fn draft_in(folder: &Path) -> Result<NamedTempFile> {
    fs::create_dir_all(folder).writing(folder)?;
    // A draft gets the usual permissions, not those of a temporary file.
    let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, create).writing(folder)
}

fn draft_of(path: &Path, mut contents: impl Read) -> Result<NamedTempFile> {
    let mut draft = draft_in(path.parent().unwrap_or(Path::new(".")))?;
    io::copy(&mut contents, draft.as_file_mut()).writing(path)?;
    Ok(draft)
}

/// Replaces `path` in one step, so that a kill or a full disk leaves the old contents. Its mode stays.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace_from(path, contents.as_ref())
}

/// Replaces `path` as [`replace`] does, with contents of any size.
pub fn replace_from(path: &Path, mut contents: impl Read) -> Result<()> {
    let target = file_system::real_path(path).unwrap_or_else(|_| path.to_owned());
    // A device or a pipe is written to, not replaced.
    if target.exists() && !target.is_file() {
        return File::create(path)
            .and_then(|mut device| io::copy(&mut contents, &mut device))
            .map(drop)
            .writing(path);
    }
    let draft = draft_of(&target, contents)?;
    if let Ok(old) = target.metadata() {
        draft.as_file().set_permissions(old.permissions()).writing(path)?;
    }
    let mut draft = draft.into_temp_path();
    rename(&draft, &target).writing(path)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Moves a file or a folder, in place of any file at `to`.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    when_free(|| fs::rename(from, to))
}

/// Writes over the old bytes of one of the judge's own files, and returns the file at its start. Truncating or
/// replacing a file makes ext4 send it to the disk at once, which takes milliseconds.
pub fn rewrite(path: &Path, contents: &[u8]) -> Result<File> {
    let write = || {
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.write_all(contents)?;
        file.set_len(contents.len() as u64)?;
        file.rewind().map(|()| file)
    };
    write().writing(path)
}

/// Returns a temporary file that has `contents` and no name, positioned at its start.
pub fn unnamed(contents: &[u8]) -> Result<File> {
    let write = |mut file: File| file.write_all(contents).and_then(|()| file.rewind()).map(|()| file);
    tempfile::tempfile().and_then(write).context("cannot make a temporary file")
}

/// Writes `path` in one step unless it exists, and says whether it did.
pub fn create(path: &Path, contents: impl AsRef<[u8]>) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    draft_of(path, contents.as_ref())?
        .persist_noclobber(path)
        .map_err(|failure| failure.error)
        .writing(path)?;
    Ok(true)
}

/// Lists the entries of `folder` that are not hidden, in natural order. A missing folder holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing.reading(folder)?,
    };
    let mut names =
        listing.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>().reading(folder)?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort_by(|a, b| crate::text::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

/// A file's stamp changes whenever the file is written or replaced, whatever date it is given.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Stamp {
    pub changed: SystemTime,
    size: u64,
}

impl Stamp {
    pub fn of(metadata: &fs::Metadata) -> Self {
        Self { changed: file_system::change_time(metadata), size: metadata.len() }
    }
}

/// Returns the folder in which this user's programs keep their caches.
pub fn user_cache() -> Option<PathBuf> {
    let mut chosen =
        ["XDG_CACHE_HOME", "LOCALAPPDATA"].into_iter().filter_map(std::env::var_os).map(PathBuf::from);
    chosen.find(|path| path.is_absolute()).or_else(|| Some(std::env::home_dir()?.join(".cache")))
}

/// Returns the last part of `path`.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns the last part of `path`, without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns the extension of `path`, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(bytes: &[u8]) -> Vec<u8> {
        let mut clean = Vec::new();
        copy_clean(bytes, &mut clean).unwrap();
        clean
    }

    #[test]
    fn only_line_ends_and_marks_change() {
        assert_eq!(cleaned(b"\xef\xbb\xbfa\r\nb\rc\xff\r\r\n\r"), b"a\nb\rc\xff\n\r");
        assert_eq!(cleaned(b"\xff\xfea\0\r\0\n\0"), b"a\n");
        assert_eq!(cleaned(b"\xfe\xff\0a\0\r\0\n"), b"a\n");
    }

    #[test]
    fn a_replaced_file_keeps_its_mode() {
        let file = NamedTempFile::new().unwrap();
        file_system::make_executable(file.path()).unwrap();
        let mode = fs::metadata(&file).unwrap().permissions();
        replace(file.path(), "new").unwrap();
        assert_eq!(fs::metadata(&file).unwrap().permissions(), mode);
    }

    #[test]
    fn a_line_end_may_straddle_two_chunks() {
        assert_eq!(cleaned(&b"a\r\n".repeat(CHUNK)), b"a\n".repeat(CHUNK));
    }
}
