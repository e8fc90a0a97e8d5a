//! Shortens the headers of a bundle that is over its site's limit.

use std::path::Path;

use judge_base::files;
use judge_base::limits::Size;

use super::directives::{is_blank, tokens};

/// `text` without comments, indentation and empty lines. The preprocessor sees the same tokens and gaps.
pub fn compact(text: &str) -> String {
    let mut output = String::new();
    let mut has_gap = false;
    let mut starts_line = true;
    for (_, token) in tokens(text) {
        match token {
            "\n" if starts_line => {}
            "\n" => (starts_line, output) = (true, output + token),
            "\\\n" => {}
            _ if is_blank(token) => has_gap = true,
            _ => {
                output.extend([if has_gap && !starts_line { " " } else { "" }, token]);
                has_gap = false;
                starts_line = false;
            }
        }
    }
    output
}

/// Names the largest of the inlined `headers`.
pub fn advice<'a>(headers: impl Iterator<Item = (usize, &'a Path)>) -> Option<String> {
    let mut headers = Vec::from_iter(headers);
    headers.sort();
    let largest = headers.iter().rev().take(5);
    let listed =
        Vec::from_iter(largest.map(|(size, path)| format!("{} ({})", files::name(path), Size(*size as u64))));
    (!listed.is_empty()).then(|| {
        format!(
            "A header is inlined whole, so include only those that you use. The largest are {}.",
            listed.join(", ")
        )
    })
}
