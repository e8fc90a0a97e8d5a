//! The formulas and the code within a line of text.

pub const ZERO_WIDTH_SPACE: char = '\u{200b}';

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Prose,
    Formula,
    Code,
}

pub struct Span<'a> {
    pub kind: Kind,
    /// The text with its delimiters.
    pub source: &'a str,
    pub inner: &'a str,
}

/// A delimiter stands before those that it starts with.
const DELIMITERS: [(Kind, &str, &str); 8] = [
    (Kind::Formula, "$$$$$$", "$$$$$$"),
    (Kind::Formula, "$$$", "$$$"),
    (Kind::Formula, "$$", "$$"),
    (Kind::Formula, "$", "$"),
    (Kind::Formula, "\\(", "\\)"),
    (Kind::Formula, "\\[", "\\]"),
    (Kind::Code, "``", "``"),
    (Kind::Code, "`", "`"),
];

const FOOTNOTE_MARKS: [&str; 12] =
    ["\\dagger", "\\ddagger", "\\dag", "\\ddag", "\\ast", "\\S", "\\P", "∗", "†", "‡", "§", "¶"];

/// Old pages and copies have these signs in their formulas.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 16] = [
    ("≤≦⩽", " \\le "), ("≥≧⩾", " \\ge "), ("≠", " \\ne "), ("−–", "-"), ("⋅·", " \\cdot "), ("×", " \\times "),
    ("…", " \\ldots "), ("⋯", " \\cdots "), ("⋮", " \\vdots "), ("∣", "|"), ("∑", " \\sum "), ("∈", " \\in "),
    ("∗", "*"), ("′", "'"), ("＜", "<"), ("＞", ">"),
];

/// Cuts `text` into spans. A delimiter that its paragraph does not close is prose.
pub fn spans(text: &str) -> Vec<Span<'_>> {
    let prose = |source| Span { kind: Kind::Prose, source, inner: source };
    // Codeforces has three dollars around a formula, so that one is money.
    let is_money = |open: &str| open == "$" && text.matches("$$$").nth(1).is_some();
    let usable: Vec<_> =
        DELIMITERS.iter().filter(|(_, open, _)| text.contains(open) && !is_money(open)).collect();
    // A search that failed is not repeated, which keeps the time linear.
    let mut searched = vec![0; usable.len()];
    let mut spans = Vec::new();
    let mut start = 0;
    let mut at = 0;
    while let Some(skipped) =
        text.as_bytes()[at..].iter().position(|byte| matches!(byte, b'$' | b'`' | b'\\'))
    {
        at += skipped;
        let rest = &text[at..];
        let Some(row) = usable.iter().position(|(_, open, _)| rest.starts_with(open)) else {
            at += if rest.starts_with('\\') && rest[1..].starts_with(['$', '`', '\\']) { 2 } else { 1 };
            continue;
        };
        let &(kind, open, close) = usable[row];
        let inside = &rest[open.len()..];
        match if at < searched[row] { Err(0) } else { length(inside, close, kind) } {
            Ok(length) if is_meant(open, &text[..at], inside.split_at(length)) => {
                let source = &rest[..open.len() + length + close.len()];
                spans.extend([prose(&text[start..at]), Span { kind, source, inner: &inside[..length] }]);
                at += source.len();
                start = at;
            }
            Ok(_) if open == "$" => at += 1,
            Ok(length) | Err(length) => {
                searched[row] = searched[row].max(at + length);
                at += open.len();
            }
        }
    }
    spans.push(prose(&text[start..]));
    spans.retain(|span| !span.source.is_empty());
    spans
}

/// Whether `open` is meant as a delimiter, given the text before it, up to the closing one, and from there on.
fn is_meant(open: &str, before: &str, (inner, after): (&str, &str)) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    match open {
        // Markdown also writes `a\[i\]` for `a[i]`.
        "\\[" => before.is_empty() || before.ends_with(['\n', '>', ' ']),
        // A dollar sign may be money, or a character in quotes.
        "$" => {
            let is_quoted =
                ['\'', '"'].iter().any(|&quote| before.ends_with(quote) && inner.starts_with(quote));
            let is_money = inner.starts_with(is_digit) && after[1..].starts_with(is_digit);
            !is_quoted && !is_money
        }
        _ => true,
    }
}

/// Returns the length of `text` before `close`, or else how far it was searched.
fn length(text: &str, close: &str, kind: Kind) -> Result<usize, usize> {
    let bytes = text.as_bytes();
    let mut depth = 0;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        if depth <= 0 && byte == close.as_bytes()[0] && bytes[at..].starts_with(close.as_bytes()) {
            return Ok(at);
        }
        match byte {
            b'\n' if bytes.get(at + 1) == Some(&b'\n') && close != "$$" => break,
            b'<' if bytes[at..].starts_with(b"</p>") || bytes[at..].starts_with(b"</span>") => break,
            b'\\' if kind == Kind::Formula => at += 1,
            b'{' if kind == Kind::Formula => depth += 1,
            b'}' if kind == Kind::Formula => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    Err(at)
}

/// Builds the text of a block.
#[derive(Default)]
pub struct Marked {
    done: String,
    /// Text that has not been searched for formulas yet.
    pending: String,
    ends_in_formula: bool,
}

impl Marked {
    /// Returns `text` as a block has it.
    pub fn from(text: &str) -> String {
        Self { pending: text.into(), ..Self::default() }.finish()
    }

    pub fn text(&mut self, text: &str) {
        self.pending.push_str(text);
    }

    pub fn formula(&mut self, tex: &str) {
        self.flush();
        let is_padded = |end: Option<char>| end.is_some_and(char::is_whitespace);
        if is_padded(tex.chars().next()) {
            self.prose(" ");
        }
        self.add_formula(tex);
        if is_padded(tex.chars().next_back()) {
            self.prose(" ");
        }
    }

    /// Adds a subscript or an exponent to the formula or the text before it.
    pub fn script(&mut self, script: &str) {
        if is_footnote_mark(script) {
            return;
        }
        self.flush();
        if self.ends_in_formula { self.add_formula(script) } else { self.prose(script) }
    }

    pub fn code(&mut self, code: &str) {
        self.flush();
        let code = code.replace(is_space, " ");
        // Two pieces of code in a row would read as one with a longer delimiter.
        if self.done.ends_with('`') && !code.is_empty() {
            self.done.push(' ');
        }
        match code.contains('`') {
            _ if code.is_empty() => return,
            true => self.done.extend(["`` ", &code, " ``"]),
            false => self.done.extend(["`", &code, "`"]),
        }
        self.ends_in_formula = false;
    }

    pub fn finish(&mut self) -> String {
        self.flush();
        std::mem::take(self).done.trim().into()
    }

    fn flush(&mut self) {
        for span in spans(&std::mem::take(&mut self.pending)) {
            match span.kind {
                Kind::Prose => self.prose(span.inner),
                Kind::Formula => self.add_formula(span.inner),
                Kind::Code => self.code(span.inner),
            }
        }
    }

    fn prose(&mut self, text: &str) {
        for c in text.chars().filter(|&c| c != ZERO_WIDTH_SPACE) {
            match c {
                '$' if !self.done.ends_with('\\') => self.done.push_str("\\$"),
                '`' => self.done.push('\''),
                _ if !is_space(c) => self.done.push(c),
                _ if !self.done.ends_with(' ') => self.done.push(' '),
                _ => {}
            }
            self.ends_in_formula = false;
        }
    }

    fn add_formula(&mut self, tex: &str) {
        let tex = tex.replace("\\$", "\\textdollar ").replace(['$', ZERO_WIDTH_SPACE], "");
        let tex =
            if tex.is_ascii() || is_footnote_mark(&tex) { tex } else { tex.chars().map(as_tex).collect() };
        let tex = tex.split_whitespace().collect::<Vec<_>>().join(" ");
        // A backslash at the end was a space, and would now hide the dollar sign.
        let tex = tex.trim_end_matches(['\\', ' ']);
        if tex.is_empty() || is_footnote_mark(tex) {
            return;
        }
        // Formulas that touch become one, since `$$` would open another.
        if std::mem::replace(&mut self.ends_in_formula, true) {
            self.done.pop();
            let ends_in_command = self.done.trim_end_matches(char::is_alphabetic).ends_with('\\');
            if ends_in_command && tex.starts_with(char::is_alphabetic) {
                self.done.push(' ');
            }
        } else {
            self.done.push('$');
        }
        self.done.extend([tex, "$"]);
    }
}

fn as_tex(c: char) -> String {
    SIGNS.iter().find(|(signs, _)| signs.contains(c)).map_or_else(|| c.into(), |(_, tex)| tex.to_string())
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}

fn is_footnote_mark(tex: &str) -> bool {
    let Some(raised) = tex.trim_start_matches("{}").strip_prefix('^') else { return false };
    let marks = raised.replace("\\text", "").replace(['{', '}', ' '], "");
    marks == "*" || FOOTNOTE_MARKS.iter().fold(marks, |rest, mark| rest.replace(mark, "")).is_empty()
}
