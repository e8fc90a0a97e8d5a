//! Escapes, shortens and orders text that came from a user, a solver or a server.

use std::cmp::Ordering;
use std::fmt::Write;

/// Returns `bytes` as one line in which nothing is hidden and nothing can act as a terminal code.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_invisible(c) {
                shown.extend(c.escape_default());
            } else {
                shown.push(c);
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Escapes `text` as [`visible`] does, but keeps its line breaks and indentation.
pub fn visible_lines(text: &str) -> String {
    text.lines().map(|line| visible(line.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}

fn is_invisible(c: char) -> bool {
    let formatting = matches!(c,
        '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
        | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}');
    formatting || c.is_control() || (c.is_whitespace() && c != ' ')
}

/// Returns at most `length` characters of `text`, with `…` where more followed.
pub fn shortened(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Returns a count with its noun, such as `1 case` or `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Formats a score with no more decimals than a person reads: `20`, `33.33`, `0.0125`.
pub fn number(value: f64) -> String {
    let decimals = if value.abs() < 1.0 { 6 } else { 2 };
    format!("{:.decimals$}", value + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Returns the option that `text` names, in any letter case.
pub fn choose<T>(text: &str, options: impl IntoIterator<Item = (&'static str, T)>) -> Result<T, String> {
    let mut names = Vec::new();
    for (name, option) in options {
        if name.eq_ignore_ascii_case(text.trim()) {
            return Ok(option);
        }
        names.push(name);
    }
    Err(format!("`{text}` is not one of {}", names.join(", ")))
}

/// Returns advice for someone who typed `typed` where one of `names` was wanted.
pub fn suggestion<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    let wanted = typed.to_lowercase();
    let likeness = |name: &str| {
        let holds_it = wanted.len() > 2 && name.to_lowercase().contains(&wanted);
        strsim::jaro_winkler(&wanted, &name.to_lowercase()) + f64::from(u8::from(holds_it))
    };
    match names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "there are none yet".to_owned(),
        Some(nearest) if likeness(nearest) > 0.7 || names.len() > 8 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("choose from {}", names.join(", ")),
    }
}

/// Compares names in the order in which people count: `2` before `10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn runs(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| match run[0] {
            b'0'..=b'9' => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            b'/' => (0, 0, &[][..]),
            other => (other.to_ascii_lowercase(), 0, &[][..]),
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

/// Splits `command` as a shell would. Where paths have backslashes, those escape nothing.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    if !std::path::is_separator('\\') {
        return shlex::split(command);
    }
    let words = shlex::split(&command.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// Joins `words` into a line, quoted as a shell would need them typed.
pub fn command_line(words: &[String]) -> String {
    let quoted = words.iter().map(|word| shlex::try_quote(word).unwrap_or_default());
    quoted.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_hides_or_acts() {
        assert_eq!(visible(b"a\x1b[2J\t\xff\r"), r"a\u{1b}[2J\t\xff\r");
        assert_eq!(visible("é世\u{a0}\u{9b}\u{202e}"), r"é世\u{a0}\u{9b}\u{202e}");
    }

    #[test]
    fn names_sort_as_people_count() {
        let sorted = ["01", "1", "2", "10", "99999999999999999999999", "a/2", "a/10", "a-b", "B"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, sorted);
    }
}
