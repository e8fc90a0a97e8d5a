//! Reading tokens, with errors that say what was expected and where.

use std::convert::TryFrom; // Not in the prelude of edition 2015, which DOMjudge compiles.
use std::fmt::{self, Debug, Display};
use std::io::{self, BufRead, BufReader, Read};
use std::ops::RangeInclusive;

/// Reads whitespace-separated tokens. It holds one line and never waits for the next before it must, so it suits
/// interactive problems too. Each call costs O(the bytes that it passes). CRLF and a UTF-8 BOM are fine.
///
/// ```
/// let mut input = algo::scan::Scanner::new("2\nx".as_bytes());
/// assert_eq!(input.integer("the count", 1..=9)?, 2);
/// let error = input.integer("an item", 1..=9).unwrap_err();
/// assert_eq!(error.to_string(), r#"line 2: expected an item (1 to 9), found "x""#);
/// # Ok::<(), algo::scan::Error>(())
/// ```
pub struct Scanner<R> {
    source: BufReader<R>,
    line: Vec<u8>,
    line_number: usize,
    /// How much of `line` has been passed.
    at: usize,
    crosses_lines: bool,
}

impl<R: Read> Scanner<R> {
    /// A scanner for which the end of a line is whitespace like any other. It buffers `source` itself.
    ///
    /// ```
    /// let mut input = algo::scan::Scanner::new("\n\n  7".as_bytes());
    /// assert_eq!(input.integer("a digit", 0..=9).unwrap(), 7);
    /// ```
    pub fn new(source: R) -> Self {
        let source = BufReader::with_capacity(1 << 16, source);
        Self { source, line: Vec::new(), line_number: 0, at: 0, crosses_lines: true }
    }

    /// A scanner for validators: it stays on a line until [`end_line`](Self::end_line).
    ///
    /// ```
    /// let mut input = algo::scan::Scanner::by_lines("1\n2".as_bytes());
    /// assert!(input.integer("x", 0..=9).is_ok());
    /// assert!(input.integer("y", 0..=9).is_err());
    /// ```
    pub fn by_lines(source: R) -> Self {
        Self { crosses_lines: false, ..Self::new(source) }
    }

    /// The next token, as `parse` reads it. If there is none, or `parse` refuses it, the error names `what`.
    ///
    /// ```
    /// let mut input = algo::scan::Scanner::new("2.5".as_bytes());
    /// let length = input.token("a length", |token| std::str::from_utf8(token).ok()?.parse::<f64>().ok());
    /// assert_eq!(length.unwrap(), 2.5);
    /// ```
    #[inline]
    pub fn token<T>(
        &mut self,
        what: impl Display,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T, Error> {
        // The cells of a grid are tokens of one byte, and need no loop.
        if let Some(&[b' ', byte @ b'!'..=b'~', b' ']) = self.line.get(self.at..self.at + 3) {
            self.at += 2;
            return parse(&[byte]).ok_or_else(|| self.unexpected(&what, self.at - 1));
        }
        let mut start = self.pass();
        while start == self.at {
            if !self.may_cross() || !self.read_line()? {
                return Err(self.unexpected(&what, self.at));
            }
            start = self.pass();
        }
        parse(&self.line[start..self.at]).ok_or_else(|| self.unexpected(&what, start))
    }

    /// The next token as an integer in `range`, of any type up to 64 bits.
    ///
    /// ```
    /// let mut input = algo::scan::Scanner::new("-3 300".as_bytes());
    /// assert_eq!(input.integer("a change", -9..=9).unwrap(), -3);
    /// assert!(input.integer("a byte", 0..=u8::MAX).is_err());
    /// ```
    #[inline]
    pub fn integer<T>(&mut self, what: &str, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        self.token(format_args!("{what} ({} to {})", range.start(), range.end()), |token| {
            T::try_from(parse_integer(token)?).ok().filter(|value| range.contains(value))
        })
    }

    /// Checks that this line holds no more tokens, and leaves it.
    ///
    /// ```
    /// let mut input = algo::scan::Scanner::by_lines("1\n2".as_bytes());
    /// input.integer("x", 0..=9)?;
    /// input.end_line()?;
    /// assert_eq!(input.integer("y", 0..=9)?, 2);
    /// # Ok::<(), algo::scan::Error>(())
    /// ```
    pub fn end_line(&mut self) -> Result<(), Error> {
        if self.line.is_empty() {
            self.read_line()?;
        }
        self.expect_blank("the end of the line")?;
        self.line.clear();
        self.at = 0;
        Ok(())
    }

    /// Checks that only whitespace is left.
    ///
    /// ```
    /// use algo::scan::Scanner;
    ///
    /// assert!(Scanner::new(" \n\n".as_bytes()).end().is_ok());
    /// assert!(Scanner::new(" \n\n0".as_bytes()).end().is_err());
    /// ```
    pub fn end(mut self) -> Result<(), Error> {
        loop {
            self.expect_blank("the end of the input")?;
            if !self.read_line()? {
                return Ok(());
            }
        }
    }

    /// Passes the line's next token, if any, and returns where it starts.
    #[inline]
    fn pass(&mut self) -> usize {
        let mut at = self.at;
        while self.line.get(at).is_some_and(|&byte| is_blank(byte)) {
            at += 1;
        }
        let start = at;
        while self.line.get(at).is_some_and(|&byte| !is_blank(byte)) {
            at += 1;
        }
        self.at = at;
        start
    }

    fn may_cross(&self) -> bool {
        self.crosses_lines || self.line.is_empty()
    }

    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        let found = self.source.read_until(b'\n', &mut self.line)? > 0;
        let bom = "\u{feff}".as_bytes();
        self.at = if self.line_number == 0 && self.line.starts_with(bom) { bom.len() } else { 0 };
        self.line_number += usize::from(found);
        Ok(found)
    }

    fn expect_blank(&mut self, what: &str) -> Result<(), Error> {
        match self.pass() {
            start if start == self.at => Ok(()),
            start => Err(self.unexpected(&what, start)),
        }
    }

    #[cold]
    fn unexpected(&self, what: &dyn Display, start: usize) -> Error {
        let found = match std::str::from_utf8(&self.line[start..self.at]) {
            Ok("") if self.line.is_empty() => "the end of the input".to_string(),
            Ok("") => "the end of the line".to_string(),
            Ok(token) => match token.char_indices().nth(20) {
                Some((cut, _)) => format!("{:?}... ({} bytes)", &token[..cut], token.len()),
                None => format!("{token:?}"),
            },
            Err(_) => "text that is not UTF-8".to_string(),
        };
        Error(format!("line {}: expected {what}, found {found}", self.line_number.max(1)))
    }
}

#[inline]
fn is_blank(byte: u8) -> bool {
    byte <= b' ' && byte.is_ascii_whitespace()
}

#[inline]
fn parse_integer(token: &[u8]) -> Option<i128> {
    let (sign, digits) = token.strip_prefix(b"-").map_or((1, token), |digits| (-1, digits));
    let magnitude = digits.iter().try_fold(0u64, |value, &digit| {
        value.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
    })?;
    (!digits.is_empty()).then_some(sign * i128::from(magnitude))
}

/// What is wrong with an input, in one line. Returned from `main`, it prints that line and the exit status is 1.
///
/// ```
/// let error = algo::scan::Error::from(format!("node {} is its own parent", 3));
/// assert_eq!(format!("{error:?}"), "node 3 is its own parent");
/// ```
pub struct Error(String);

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self(message.to_string())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(error.to_string())
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

// `main` prints its error with `Debug`.
impl Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
