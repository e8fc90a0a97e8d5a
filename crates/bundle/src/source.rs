//! This module reads source files for the bundlers, and has the refusal that points into one.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use judge_base::{file_system, files};
use serde::Deserialize;

/// One bundle may read this much in all. Every known site takes far less.
const MAX_BYTES: u64 = 16 << 20;
const MAX_FILES: usize = 4096;

/// A refusal says why a solution cannot be made into one file.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Refusal {
    pub file: PathBuf,
    pub line: Option<usize>,
    pub reason: String,
}

impl Refusal {
    pub fn of(file: &Path, reason: impl ToString) -> Self {
        Self { file: file.to_owned(), line: None, reason: reason.to_string() }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(out, "{}{line}: {}", files::shown(&self.file), self.reason)
    }
}

/// A source file's text has no BOM, and `\n` ends its lines.
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
}

impl SourceFile {
    pub fn refuse(&self, offset: usize, reason: impl Into<String>) -> Refusal {
        let line = line_at(self.text.as_bytes(), offset);
        Refusal { file: self.path.clone(), line: Some(line), reason: reason.into() }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    1 + bytes.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// The reader limits the number and the size of one bundle's files.
#[derive(Default)]
pub struct SourceReader {
    bytes: u64,
    pub paths: Vec<PathBuf>,
}

impl SourceReader {
    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>, Refusal> {
        let refuse = |reason: String| Refusal::of(path, reason);
        let unreadable = |error| refuse(format!("cannot be read: {error}"));
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(refuse("is not a file".into()));
        }
        self.bytes += metadata.len();
        self.paths.push(path.to_owned());
        if self.bytes > MAX_BYTES || self.paths.len() > MAX_FILES {
            let limit = format!("{} MiB or {MAX_FILES} files", MAX_BYTES >> 20);
            return Err(refuse(format!("takes the sources past the limit of {limit}")));
        }
        fs::read(path).map_err(unreadable)
    }

    /// Returns the text exactly as it is stored.
    pub fn text(&mut self, path: &Path) -> Result<String, Refusal> {
        utf8(self.bytes(path)?, path)
    }

    pub fn source(&mut self, path: &Path) -> Result<SourceFile, Refusal> {
        let mut clean = Vec::new();
        files::copy_clean(&self.bytes(path)?[..], &mut clean).map_err(|error| Refusal::of(path, error))?;
        Ok(SourceFile { path: path.to_owned(), text: utf8(clean, path)? })
    }
}

fn utf8(bytes: Vec<u8>, path: &Path) -> Result<String, Refusal> {
    String::from_utf8(bytes).map_err(|error| Refusal {
        line: Some(line_at(error.as_bytes(), error.utf8_error().valid_up_to())),
        ..Refusal::of(path, "this is not UTF-8; save the file as UTF-8")
    })
}

/// Returns the canonical path, where there is one.
pub fn identity(path: &Path) -> PathBuf {
    file_system::real_path(path).unwrap_or_else(|_| path.to_owned())
}
