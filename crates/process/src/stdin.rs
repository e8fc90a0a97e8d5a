//! Reads the judge's own stdin in a way that Ctrl-C can end.

use std::io::{self, Read};

use judge_base::cancel::Cancel;

use super::backend;

/// Reads the judge's stdin. A read fails once the cancel is set, and takes nothing that is typed after that.
pub struct Stdin<'a>(pub &'a Cancel);

impl Read for Stdin<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        backend::read_stdin(buffer, self.0)
    }
}
