//! A program's output: in memory while it is small, and in a file beyond that. For as long as it is
//! the very bytes of the expected output, as a right one mostly is, it is not stored at all.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use judge_base::file_system::read_exact_at;
use judge_base::files::{About, OpenFile};

const MOST_IN_MEMORY: usize = 256 << 10;

/// A spool takes a program's output while the program runs.
pub struct Spool<'a> {
    /// The expected output and the length written so far, for as long as the output has matched it.
    matched: Option<(&'a OpenFile, u64)>,
    buffer: Vec<u8>,
    stored: Output,
}

impl<'a> Spool<'a> {
    pub fn new(path: PathBuf, expected: Option<&'a OpenFile>) -> Self {
        let stored = Output { path, memory: Cursor::default(), file: None };
        Self { matched: expected.map(|file| (file, 0)), buffer: Vec::new(), stored }
    }

    pub fn is_the_expected_output(&self) -> bool {
        self.matched.is_some_and(|(expected, length)| length == expected.size)
    }

    pub fn into_output(mut self) -> Result<Output> {
        self.store_matched().writing(&self.stored.path)?;
        Ok(self.stored)
    }

    fn store_matched(&mut self) -> io::Result<()> {
        let Some((expected, length)) = self.matched.take() else { return Ok(()) };
        (&expected.file).rewind()?;
        let mut start =
            io::BufReader::with_capacity(MOST_IN_MEMORY.min(length as usize), (&expected.file).take(length));
        io::copy(&mut start, &mut self.stored).map(drop)
    }
}

impl Write for Spool<'_> {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        if let Some((expected, length)) = &mut self.matched {
            self.buffer.resize(self.buffer.len().max(chunk.len()), 0);
            let next = &mut self.buffer[..chunk.len()];
            if read_exact_at(&expected.file, next, *length).is_ok() && next == chunk {
                *length += chunk.len() as u64;
                return Ok(chunk.len());
            }
        }
        self.store_matched()?;
        self.stored.write(chunk)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A program's output, once it is all there.
pub struct Output {
    path: PathBuf,
    memory: Cursor<Vec<u8>>,
    file: Option<File>,
}

impl Output {
    /// Stores the output as a file for another program to read, and returns its path.
    pub fn path(&mut self) -> Result<&Path> {
        self.spill().map(drop).writing(&self.path)?;
        Ok(&self.path)
    }

    fn spill(&mut self) -> io::Result<&mut File> {
        let file = match self.file.take() {
            Some(file) => file,
            None => {
                // Truncating in place would make ext4 write the file out when it is closed.
                let _ = std::fs::remove_file(&self.path);
                let mut file = File::create_new(&self.path)?;
                file.write_all(self.memory.get_ref())?;
                file
            }
        };
        Ok(self.file.insert(file))
    }
}

impl Write for Output {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.memory.get_ref().len() + chunk.len() <= MOST_IN_MEMORY {
            return self.memory.write(chunk);
        }
        self.spill()?.write(chunk)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.file {
            Some(file) => file.read(buffer),
            None => self.memory.read(buffer),
        }
    }
}

impl Seek for Output {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        match &mut self.file {
            Some(file) => file.seek(to),
            None => self.memory.seek(to),
        }
    }
}
