//! Formulas that a copy gives two or three times over: as they are shown, as MathML, and as TeX.

use super::{first_line, is_invisible};

/// In characters, of a formula as it is shown.
const LONGEST: usize = 200;
/// A formula as it is shown has only the spaces that its TeX asks for.
const MOST_SPACES: usize = 6;

/// These commands show nothing of their own.
const SILENT: &str = "left,right,big,Big,bigl,bigr,Bigl,Bigr,mathrm,mathit,mathbf,mathtt,mathsf,mathbb,mathcal,text,\
    texttt,textrm,textbf,textit,operatorname,rm,tt,bf,it,frac,dfrac,tfrac,sqrt,displaystyle,limits,quad,qquad,overline";

pub fn line(text: &str) -> (String, &str) {
    let (mut source, rest) = first_line(text);
    let mut line = String::new();
    while let Some(c) = source.chars().next() {
        let is_in_word =
            c.is_ascii_alphanumeric() && line.ends_with(|last: char| last.is_ascii_alphanumeric());
        match (!is_in_word).then(|| formula(source)).flatten() {
            Some((tex, after)) => {
                line.extend(["$", tex, "$"]);
                source = after;
            }
            None => {
                line.push(c);
                source = &source[c.len_utf8()..];
            }
        }
    }
    (line, rest)
}

/// Returns the TeX of the longest formula that `text` starts with, and the rest.
fn formula(text: &str) -> Option<(&str, &str)> {
    let first = text.chars().next().filter(|&first| first != ' ')?;
    let is_shown =
        |c: char| !matches!(c, '\\' | '_' | '^' | '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let mut formula = None;
    let mut spaces = 0;
    for (end, next) in text.char_indices().skip(1).take(LONGEST) {
        let (shown, rest) = text.split_at(end);
        let tex_first = rest.trim_start_matches(' ').chars().next().unwrap_or(' ');
        if tex_first == first || "\\{-|".contains(tex_first) {
            formula = repeats(shown, rest).or(formula);
        }
        spaces += usize::from(next == ' ');
        if !is_shown(next) || spaces > MOST_SPACES {
            break;
        }
    }
    formula
}

/// Returns the TeX among the repeats of `shown` that `text` starts with, and the rest.
fn repeats<'a>(shown: &str, text: &'a str) -> Option<(&'a str, &'a str)> {
    let is_marked_up = |tex: &str| tex.contains(['\\', '_', '^']);
    // MathJax puts the TeX last, and KaTeX puts it in the middle.
    let as_mathjax = || split_tex(strip_twin(text, shown)?, shown);
    let as_katex = || {
        let (tex, rest) = split_tex(text, shown)?;
        Some((tex, strip_twin(rest, shown)?))
    };
    let as_pair = || split_tex(text, shown).filter(|(tex, _)| is_marked_up(tex));
    let (tex, rest) = as_katex().or_else(as_mathjax).or_else(as_pair)?;
    let suffix = rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let is_whole = ["", "s", "st", "nd", "rd", "th"].contains(&suffix) || tex.trim() != shown;
    // Three equal words in a row are no formula.
    let has_spaces = text[..text.len() - rest.len()].contains(' ') || shown.contains(' ');
    (is_whole && (!has_spaces || tex.trim() != shown.trim())).then(|| (tex.trim(), rest))
}

/// Strips `shown` as the other renderer gives it. The parts of a fraction may change places there.
fn strip_twin<'a>(text: &'a str, shown: &str) -> Option<&'a str> {
    let mut wanted: Vec<char> = shown.chars().filter(|&c| !is_invisible(c)).collect();
    let mut chars = text.chars();
    while !wanted.is_empty() {
        let c = chars.next()?;
        if !is_invisible(c) && c != '√' {
            wanted.swap_remove(wanted.iter().position(|&other| other == c)?);
        }
    }
    Some(chars.as_str().trim_start_matches(crate::inline::ZERO_WIDTH_SPACE))
}

/// Returns the TeX at the start of `text` that would be shown as `shown`, and the rest.
fn split_tex<'a>(text: &'a str, shown: &str) -> Option<(&'a str, &'a str)> {
    if text.starts_with('}') {
        return None;
    }
    let shown: String = shown.chars().filter(|&c| !is_invisible(c) && c != '√').collect();
    let mut wanted = shown.as_str();
    let mut rest = text;
    let mut depth = 0;
    while !wanted.is_empty() || depth > 0 {
        let token = token(rest)?;
        rest = &rest[token.len()..];
        let name = token.strip_prefix('\\');
        let mut after = wanted.chars();
        let next = after.next();
        match (token, name) {
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            (" " | "_" | "^" | "~", _) | (_, Some(" " | "," | ";" | "!" | ":")) => {}
            (_, Some(name)) if SILENT.split(',').any(|silent| silent == name) => {}
            (_, Some("hspace")) => rest = rest.split_once('}')?.1,
            (_, Some("bmod")) => wanted = wanted.strip_prefix("mod")?,
            _ if wanted.starts_with(name.unwrap_or(token)) => wanted = &wanted[name.unwrap_or(token).len()..],
            (_, Some(_)) if next.is_some_and(|c| !c.is_ascii_alphanumeric()) => wanted = after.as_str(),
            _ if matches!(
                (token, next),
                ("-", Some('−')) | ("|", Some('∣')) | ("*", Some('∗')) | ("'", Some('′'))
            ) =>
            {
                wanted = after.as_str();
            }
            _ => return None,
        }
    }
    (!shown.is_empty() && depth == 0).then(|| text.split_at(text.len() - rest.len()))
}

/// Returns the command or the character that `tex` starts with.
fn token(tex: &str) -> Option<&str> {
    let first = tex.chars().next()?;
    let after = &tex[first.len_utf8()..];
    let name = match after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()) {
        _ if first != '\\' => 0,
        0 => after.chars().next()?.len_utf8(),
        letters => letters,
    };
    Some(&tex[..first.len_utf8() + name])
}
