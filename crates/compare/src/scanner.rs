//! A sliding window over a stream of any size.

use std::io::{self, Read};

/// A token longer than this is compared as text only, never as a number.
pub const LONGEST_NUMBER: usize = if cfg!(test) { 32 } else { 64 << 10 };

pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

pub fn is_blank(byte: u8) -> bool {
    is_space(byte) && byte != b'\n'
}

pub struct StreamScanner<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    start: usize,
    /// This many bytes of the stream came before `buffer`.
    passed: u64,
    exhausted: bool,
}

impl<'a> StreamScanner<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Self { source, buffer: Vec::new(), start: 0, passed: 0, exhausted: false }
    }

    /// Returns the bytes that come next: all that are left, or more than `LONGEST_NUMBER`.
    #[inline(always)]
    pub fn window(&mut self) -> io::Result<&[u8]> {
        if self.buffer.len() - self.start <= LONGEST_NUMBER && !self.exhausted {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        let mut filled = self.buffer.len() - self.start;
        self.buffer.copy_within(self.start.., 0);
        self.passed += self.start as u64;
        self.start = 0;
        while filled <= 2 * LONGEST_NUMBER && !self.exhausted {
            // The buffer starts small, since most outputs are, and is then read into without being cleared.
            if filled == self.buffer.len() {
                self.buffer.resize((8 * filled).clamp(LONGEST_NUMBER.min(1024), 4 * LONGEST_NUMBER), 0);
            }
            let count = self.source.read(&mut self.buffer[filled..])?;
            filled += count;
            self.exhausted = count == 0;
        }
        self.buffer.truncate(filled);
        Ok(())
    }

    #[inline(always)]
    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    #[inline(always)]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        self.skip(|_| false)
    }

    /// Skips bytes while `skipped` holds, and returns the one after them.
    #[inline(always)]
    pub fn skip(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            // This loop works straight on the buffer, since a refill is needed only where it ends.
            while let Some(&byte) = self.buffer.get(self.start) {
                if !skipped(byte) {
                    return Ok(Some(byte));
                }
                self.start += 1;
            }
            if self.window()?.is_empty() {
                return Ok(None);
            }
        }
    }

    pub fn offset(&self) -> u64 {
        self.passed + self.start as u64
    }
}

/// Returns the token at the start of `window`, cut off one byte past `LONGEST_NUMBER`. Its first `known` bytes have
/// been looked at already.
#[inline(always)]
pub fn leading_token(window: &[u8], known: usize) -> &[u8] {
    let window = &window[..window.len().min(LONGEST_NUMBER + 1)];
    let end = (known..window.len()).find(|&at| is_space(window[at]));
    &window[..end.unwrap_or(window.len())]
}
