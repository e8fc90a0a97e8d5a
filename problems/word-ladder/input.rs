//! Reads plain words, or what people paste from LeetCode: its test box, or an example from its statement.

use algo::scan::Error;

/// The first word, the last word and the list: lowercase, and all of one length.
pub fn read() -> Result<(String, String, Vec<String>), Error> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let mut input = Input { text: &text, rest: text.trim_start_matches('\u{feff}'), length: None };
    if text.contains('"') {
        input.pasted()
    } else {
        input.plain()
    }
}

struct Input<'a> {
    text: &'a str,
    rest: &'a str,
    /// The length of the first word, once it has been read.
    length: Option<usize>,
}

impl Input<'_> {
    fn plain(&mut self) -> Result<(String, String, Vec<String>), Error> {
        let (first, last) = (self.word("the first word", "")?, self.word("the last word", "")?);
        let mut list = Vec::with_capacity(self.rest.len() / (first.len() + 1) + 1);
        while !self.at_end() {
            list.push(self.word("a word", "")?);
        }
        Ok((first, last, list))
    }

    fn pasted(&mut self) -> Result<(String, String, Vec<String>), Error> {
        self.skip_all(&["Input", ":", "beginWord", "="]);
        let first = self.word("the first word", "\"")?;
        self.skip_all(&[",", "endWord", "="]);
        let last = self.word("the last word", "\"")?;
        self.skip_all(&[",", "wordList", "="]);
        if !self.skip("[") {
            return Err(self.unexpected("`[` and the list"));
        }
        let mut list = Vec::with_capacity(self.rest.len() / (first.len() + 1) + 1);
        while !self.skip("]") {
            if !list.is_empty() && !self.skip(",") {
                return Err(self.unexpected("`,` or `]`"));
            }
            list.push(self.word("a word", "\"")?);
        }
        if !self.at_end() {
            return Err(self.unexpected("the end of the input"));
        }
        Ok((first, last, list))
    }

    #[inline(always)]
    fn word(&mut self, what: &str, quote: &str) -> Result<String, Error> {
        self.skip_blanks();
        let inside = self.rest.strip_prefix(quote).unwrap_or("");
        let (word, after) = inside.split_at(inside.bytes().take_while(u8::is_ascii_lowercase).count());
        let whole = !quote.is_empty() || after.chars().next().map_or(true, char::is_whitespace);
        match after.strip_prefix(quote) {
            Some(rest)
                if whole && !word.is_empty() && word.len() == *self.length.get_or_insert(word.len()) =>
            {
                self.rest = rest;
                Ok(word.to_string())
            }
            _ => {
                let count = self.length.map_or(String::new(), |length| format!("{length} "));
                let quotes = if quote.is_empty() { "" } else { " in quotes" };
                Err(self.unexpected(&format!("{what} ({count}lowercase letters{quotes})")))
            }
        }
    }

    #[inline(always)]
    fn skip_blanks(&mut self) {
        // Web pages hold no-break spaces, but looking for those before every token would be slow.
        if !self.rest.as_bytes().first().is_some_and(u8::is_ascii_graphic) {
            self.rest = self.rest.trim_start();
        }
    }

    /// Passes `symbol` if it comes next.
    #[inline(always)]
    fn skip(&mut self, symbol: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn skip_all(&mut self, symbols: &[&str]) {
        for symbol in symbols {
            self.skip(symbol);
        }
    }

    fn at_end(&mut self) -> bool {
        self.skip_blanks();
        self.rest.is_empty()
    }

    #[cold]
    fn unexpected(&self, what: &str) -> Error {
        let passed = self.text.len() - self.rest.len();
        let (before, found) = match self.rest.split_whitespace().next() {
            Some(token) => {
                let shown: String = token.chars().take(20).collect();
                // The quotes of a pasted word read better unescaped.
                (&self.text[..passed], format!("`{}`", shown.escape_debug()).replace("\\\"", "\""))
            }
            None => (self.text.trim_end(), "the end of the input".to_string()),
        };
        format!("line {}: expected {what}, found {found}", 1 + before.matches('\n').count()).into()
    }
}
