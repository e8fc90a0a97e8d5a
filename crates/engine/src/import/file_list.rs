//! Reads a folder or a zip as a list of files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use judge_base::file_system;
use judge_base::files::{self, About};
use judge_base::limits::{GIB, Size};
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};

use crate::workspace::case_writer::{CaseText, LARGEST_FILE};
use crate::workspace::cases;

const MOST_FILES: usize = 250_000;
const LARGEST_TOTAL: u64 = 4 * GIB;

pub struct FileList {
    archive: Option<ZipArchive<FileReader>>,
    entries: Vec<Entry>,
}

struct Entry {
    /// The name is relative, with `/` between its parts.
    name: String,
    size: u64,
    place: Storage,
}

enum Storage {
    OnDisk(PathBuf),
    InArchive(ZipArchiveEntryWayfinder, CompressionMethod),
    /// The text says what the entry is instead of a readable file.
    Unusable(&'static str),
}

impl FileList {
    pub fn open(path: &Path, warn: &dyn Fn(&str)) -> Result<Self> {
        let path = file_system::real_path(path).reading(path)?;
        if path.is_dir() {
            return Ok(Self { entries: list_folder(&path, warn)?, archive: None });
        }
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let archive =
            ZipArchive::from_file(File::open(&path).reading(&path)?, &mut buffer).map_err(|_| {
                anyhow::anyhow!("{} is neither a folder nor a whole zip file", files::shown(&path))
            })?;
        let entries = list_archive(&archive, &mut buffer)
            .with_context(|| format!("{} is refused", files::shown(&path)))?;
        Ok(Self { archive: Some(archive), entries })
    }

    pub fn names(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.name.as_str()).collect()
    }

    /// Reads the wanted files, and all others of a zip, to the end, so that a fault shows before anything
    /// is written.
    pub fn verify(&self, wanted: impl Iterator<Item = usize>) -> Result<()> {
        let mut entries: Vec<&Entry> = wanted.map(|index| &self.entries[index]).collect();
        for Entry { name, size, place } in &entries {
            if let Storage::Unusable(reason) = place {
                bail!("{name} {reason}");
            }
            ensure!(*size <= LARGEST_FILE, "{name} is over {}", Size(LARGEST_FILE));
        }
        if self.archive.is_some() {
            entries =
                self.entries.iter().filter(|entry| matches!(entry.place, Storage::InArchive(..))).collect();
        }
        let total = entries.iter().fold(0, |total, entry| entry.size.saturating_add(total));
        ensure!(total <= LARGEST_TOTAL, "its files come to over {}", Size(LARGEST_TOTAL));
        entries.into_iter().try_for_each(|entry| {
            self.with_contents(entry, |bytes| Ok(io::copy(bytes, &mut io::sink())?)).map(drop)
        })
    }

    pub fn read(&self, index: usize) -> Result<CaseText> {
        self.with_contents(&self.entries[index], |bytes| CaseText::read(bytes))
    }

    fn with_contents<T>(&self, entry: &Entry, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let Entry { name, size, place } = entry;
        match (place, &self.archive) {
            (Storage::OnDisk(path), _) => read(&mut File::open(path).reading(path)?).reading(path),
            (&Storage::InArchive(wayfinder, method), Some(archive)) => {
                let unpack = || {
                    let entry = archive.get_entry(wayfinder)?;
                    let unpacked: Box<dyn Read> = match method {
                        CompressionMethod::DEFLATE => {
                            Box::new(flate2::read::DeflateDecoder::new(entry.reader()))
                        }
                        _ => Box::new(entry.reader()),
                    };
                    // A size that was understated fails the check, and is not unpacked any further.
                    read(&mut entry.verifying_reader(unpacked.take(size + 1)))
                };
                unpack().with_context(|| format!("cannot unpack {name}"))
            }
            (Storage::Unusable(reason), _) => bail!("{name} {reason}"),
            _ => bail!("{name} cannot be read"),
        }
    }
}

fn list_folder(folder: &Path, warn: &dyn Fn(&str)) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for path in cases::walk(folder, warn) {
        let path = path?;
        ensure!(
            entries.len() < MOST_FILES,
            "{} is refused: it has over {MOST_FILES} files",
            files::shown(folder)
        );
        entries.push(Entry {
            name: file_system::with_slashes(&path.strip_prefix(folder)?.to_string_lossy()),
            size: path.metadata().reading(&path)?.len(),
            place: match file_system::real_path(&path).reading(&path)?.starts_with(folder) {
                true => Storage::OnDisk(path),
                false => Storage::Unusable("is a link that points outside it"),
            },
        });
    }
    Ok(entries)
}

fn list_archive(archive: &ZipArchive<FileReader>, buffer: &mut [u8]) -> Result<Vec<Entry>> {
    let mut header_buffer = vec![0; 2 * usize::from(u16::MAX)];
    let mut listing = archive.entries(buffer);
    let mut entries = Vec::new();
    let mut count = 0;
    while let Some(entry) = listing.next_entry()? {
        count += 1;
        ensure!(count.max(archive.entries_hint()) <= MOST_FILES as u64, "it has over {MOST_FILES} entries");
        let name = String::from_utf8_lossy(entry.file_path().as_ref()).replace('\\', "/");
        let is_absolute = name.starts_with('/') || name.as_bytes().get(1) == Some(&b':');
        ensure!(!is_absolute && name.split('/').all(|part| part != ".."), "{name} points outside the folder");
        // No checksum covers a name, but each is stored twice.
        let stored = archive.get_entry(entry.wayfinder()).with_context(|| format!("cannot unpack {name}"))?;
        let twin = stored.local_header(&mut header_buffer)?.file_path();
        ensure!(
            String::from_utf8_lossy(twin.as_ref()).replace('\\', "/") == name,
            "the name of {name} is damaged"
        );
        let parts: Vec<&str> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
        if name.ends_with('/') || parts.iter().any(|part| cases::is_hidden(part.as_ref())) {
            continue;
        }
        let place = match entry.compression_method() {
            _ if entry.mode().is_symlink() => {
                Storage::Unusable("is a link; unpack the archive and import the folder")
            }
            _ if entry.flags().is_encrypted() => {
                Storage::Unusable("is encrypted; unpack the archive and import the folder")
            }
            method @ (CompressionMethod::STORE | CompressionMethod::DEFLATE) => {
                Storage::InArchive(entry.wayfinder(), method)
            }
            _ => Storage::Unusable("is not packed with deflate; unpack the archive and import the folder"),
        };
        entries.push(Entry { name: parts.join("/"), size: entry.uncompressed_size_hint(), place });
    }
    ensure!(count >= archive.entries_hint(), "its list of files is cut short");
    Ok(entries)
}
