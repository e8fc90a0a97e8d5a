//! Formulas that a copy breaks over lines. The hidden MathML of a formula comes as one token a line.

use super::{first_line, is_invisible, upright};

const MOST_TOKENS: usize = 250;

/// KaTeX stacks a script, or the parts of a fraction, between these.
const OPEN: &str = " \n";
const CLOSE_RAISED: &str = "\n ";
const CLOSE_LOWERED: &str = "\n\u{200b}\n ";

/// KaTeX starts a new line for each formula, gives its tokens, and then the formula as it is shown.
pub fn katex_line(mut text: &str) -> (String, &str) {
    let mut line = String::new();
    // An answer such as "No" may come before an explanation that starts with the same word.
    let is_word = |tex: &str| {
        tex.len() > 1 && first_line(text).0 == tex && tex.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    let mut formula = katex_formula(text).filter(|(tex, _)| !is_word(tex));
    loop {
        if let Some((tex, rest)) = formula {
            line.extend(["$", &tex, "$"]);
            text = rest;
        }
        let (prose, rest) = first_line(text);
        line.push_str(prose);
        text = rest;
        let goes_on =
            prose.ends_with([' ', '(', '[', '-', '"', '“', '/', '（']) || prose.ends_with(is_chinese);
        formula = goes_on.then(|| katex_formula(text)).flatten();
        if formula.is_none() {
            return (line, text);
        }
    }
}

fn is_chinese(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '，' | '、')
}

/// Returns the TeX of the longest formula that `text` starts with, and the rest.
fn katex_formula(text: &str) -> Option<(String, &str)> {
    let mut chars = Vec::new();
    let mut formula = None;
    for (token, rest) in tokens(text) {
        chars.extend(visible(token));
        formula = shown(rest, &chars).or(formula);
    }
    formula
}

/// Returns the lines at the start of `text` that may be tokens, each with what follows it.
fn tokens(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    let next = move || {
        let (line, rest) = text.split_once('\n')?;
        text = rest;
        let is_number = line.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',');
        let is_text = line.len() <= 40 && line.chars().all(|c| c.is_ascii_alphabetic() || " -.".contains(c));
        let is_token = line.chars().count() == 1
            || !line.is_empty() && (is_number || is_text)
            || visible(line).count() == 0 && !line.is_empty();
        is_token.then_some((line, rest))
    };
    std::iter::from_fn(next).take(MOST_TOKENS)
}

fn visible(token: &str) -> impl Iterator<Item = char> {
    token.chars().filter(|&c| !is_invisible(c)).map(upright)
}

/// The rows that KaTeX stacks at one place.
struct Stack {
    rows: Vec<String>,
    /// How many characters of the formula come before.
    start: usize,
    is_in_order: bool,
}

/// Reads a formula as it is shown, which has the characters of its tokens, though not always in their order.
fn shown<'a>(mut text: &'a str, wanted: &[char]) -> Option<(String, &'a str)> {
    let open = |start| Stack { rows: vec![String::new()], start, is_in_order: true };
    let mut stacks = vec![open(0)];
    let mut seen: Vec<char> = Vec::new();
    loop {
        let is_whole = seen.len() == wanted.len();
        let depth = stacks.len();
        let top = stacks.last_mut()?;
        if is_whole && depth == 1 && top.rows.len() == 1 && !text.starts_with(CLOSE_LOWERED) {
            break;
        }
        let close = [CLOSE_LOWERED, CLOSE_RAISED].into_iter().find(|close| text.starts_with(close));
        if let Some(close) = close.filter(|&close| depth > 1 || close == CLOSE_LOWERED) {
            text = &text[close.len()..];
            let mut stack = stacks.pop()?;
            stack.is_in_order = seen[stack.start..] == wanted[stack.start..seen.len()];
            // A stack at the very start of a formula has no line break before it.
            if stacks.is_empty() {
                stacks.push(open(0));
            }
            let row = stacks.last_mut()?.rows.last_mut()?;
            row.push_str(&stack.tex(row, close == CLOSE_LOWERED)?);
        } else if is_whole {
            return None;
        } else if let Some(rest) = text.strip_prefix(OPEN) {
            text = rest;
            stacks.push(open(seen.len()));
        } else {
            let c = text.chars().next()?;
            text = &text[c.len_utf8()..];
            match c {
                '\n' if top.rows.len() < 2 => top.rows.push(String::new()),
                ' ' => top.rows.last_mut()?.push(' '),
                _ if c != '\n' && is_invisible(c) => {}
                _ if wanted.contains(&c) => {
                    seen.push(c);
                    let escape = "{}%#&_$".contains(c).then_some('\\');
                    top.rows.last_mut()?.extend(escape.into_iter().chain([c]));
                }
                _ => return None,
            }
        }
    }
    let mut wanted = wanted.to_vec();
    wanted.sort_unstable();
    seen.sort_unstable();
    let tex = stacks.pop()?.rows.pop()?;
    (seen == wanted && !tex.trim().is_empty()).then_some((tex, text))
}

impl Stack {
    /// The rows come from the lowest up, whereas the tokens of a fraction start with its numerator.
    fn tex(&self, before: &str, is_lowered: bool) -> Option<String> {
        let has_base = before.ends_with(|c: char| c.is_alphanumeric() || ")]∑∏".contains(c));
        Some(match &self.rows[..] {
            [row] if is_lowered => format!("_{{{row}}}"),
            [row] => format!("^{{{row}}}"),
            [low, high] if has_base && self.is_in_order => format!("_{{{low}}}^{{{high}}}"),
            [low, high] => format!("\\frac{{{high}}}{{{low}}}"),
            _ => return None,
        })
    }
}

/// MathJax ends the line after each formula, and some browsers then give its tokens.
pub fn mathjax_line(mut text: &str) -> (String, &str) {
    let mut line = String::new();
    loop {
        let (piece, rest) = first_line(text);
        let (piece, rest) = without_tokens(piece, rest).unwrap_or((piece.into(), rest));
        line.push_str(&piece);
        text = rest;
        let is_over = piece.trim().is_empty() || piece.ends_with('.') && !piece.ends_with("..");
        let goes_on = piece.ends_with(['=', '≠', '∈']) || follows_formula(first_line(text).0);
        if is_over || !goes_on {
            return (line, text);
        }
    }
}

fn follows_formula(line: &str) -> bool {
    let starts = |signs: &[char], is_next: fn(char) -> bool| {
        line.strip_prefix(signs).is_some_and(|rest| rest.chars().next().is_none_or(is_next))
    };
    line.starts_with([')', ']', ',', ';', '，', '。', '、', '）', '”'])
        || line.len() > 1 && starts(&[' '], |next| next != ' ')
        || starts(&['.', ':', '?', '!', '"'], |next| " ),.;".contains(next)) && !line.starts_with("..")
        || line.len() > 1 && starts(&['-', '\''], char::is_alphabetic)
}

/// Returns `line` and what follows the tokens that repeat its end. Two numbers in a row are a power.
fn without_tokens<'a>(line: &str, after: &'a str) -> Option<(String, &'a str)> {
    let shown: String = visible(line).collect();
    let mut repeated = String::new();
    let mut formula = String::new();
    let mut found = None;
    let mut is_italic = false;
    for (token, rest) in tokens(after) {
        is_italic |= token.chars().any(|c| upright(c) != c);
        let token: String = visible(token).collect();
        let is_digit = |c: char| c.is_ascii_digit();
        if (formula.ends_with("10") || formula.ends_with('2'))
            && token.starts_with(is_digit)
            && token.len() < 3
        {
            formula.push('^');
        }
        formula.push_str(&token);
        repeated.push_str(&token);
        if !repeated.is_empty()
            && shown.ends_with(&repeated)
            && (is_italic || follows_formula(first_line(rest).0))
        {
            found = Some((repeated.chars().count(), formula.clone(), rest));
        }
    }
    let (length, formula, rest) = found?;
    let (start, _) = line.char_indices().rev().filter(|&(_, c)| !is_invisible(c)).nth(length - 1)?;
    Some((format!("{}{formula}", &line[..start]), rest))
}
