//! On Windows a program's runtime writes CRLF for each LF. On a site it would not, so the judge undoes that.

use std::fs::File;
use std::io::{self, Read, Write};

/// Copies a file that a program has written, as it would be on a site.
pub fn copy_written(mut file: File, to: &mut dyn Write) -> io::Result<()> {
    let mut line_ends = LineEnds::default();
    let mut chunk = vec![0; 64 << 10];
    let mut converted = Vec::new();
    while let count @ 1.. = file.read(&mut chunk)? {
        converted.clear();
        line_ends.convert(&chunk[..count], &mut converted);
        to.write_all(&converted)?;
    }
    to.write_all(line_ends.held_back())
}

/// Drops one CR before each LF, in a stream that comes in chunks.
#[derive(Default)]
pub struct LineEnds {
    holds_return: bool,
}

impl LineEnds {
    pub fn convert(&mut self, chunk: &[u8], to: &mut Vec<u8>) {
        let Some(&first) = chunk.first() else { return };
        to.extend((self.holds_return && first != b'\n').then_some(b'\r'));
        self.holds_return = chunk.ends_with(b"\r");
        let mut start = 0;
        for at in memchr::memmem::find_iter(chunk, b"\r\n") {
            to.extend_from_slice(&chunk[start..at]);
            start = at + 1;
        }
        to.extend_from_slice(&chunk[start..chunk.len() - usize::from(self.holds_return)]);
    }

    /// Returns a CR at the end of the last chunk, since only the next byte tells whether it ends a line.
    pub fn held_back(&self) -> &'static [u8] {
        if self.holds_return { b"\r" } else { b"" }
    }
}

#[test]
fn text_mode_is_undone_wherever_the_chunks_end() {
    let written = "\na\n\nb\r\nc\r\rd\r";
    for size in 1..8 {
        let mut line_ends = LineEnds::default();
        let mut read = Vec::new();
        written
            .replace('\n', "\r\n")
            .as_bytes()
            .chunks(size)
            .for_each(|chunk| line_ends.convert(chunk, &mut read));
        assert_eq!([&read, line_ends.held_back()].concat(), written.as_bytes());
    }
}
