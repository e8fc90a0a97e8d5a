//! A program's output: in memory while it is small, and in a file beyond that.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::About;

pub struct Spool {
    path: PathBuf,
    memory: Cursor<Vec<u8>>,
    file: Option<File>,
}

impl Spool {
    const MOST_IN_MEMORY: usize = 256 << 10;

    pub fn new(path: PathBuf) -> Self {
        Self { path, memory: Cursor::default(), file: None }
    }

    /// The output as a file, for another program to read.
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

impl Write for Spool {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.memory.get_ref().len() + chunk.len() <= Self::MOST_IN_MEMORY {
            return self.memory.write(chunk);
        }
        self.spill()?.write(chunk)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Spool {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.file {
            Some(file) => file.read(buffer),
            None => self.memory.read(buffer),
        }
    }
}

impl Seek for Spool {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        match &mut self.file {
            Some(file) => file.seek(to),
            None => self.memory.seek(to),
        }
    }
}
