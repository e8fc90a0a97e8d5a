//! Classes of characters, such as the `[a-z]` of `s in [a-z]`.

use super::lex::{Token, unescaped};
use super::term::Cursor;
use crate::spec::format::Class;
use crate::spec::model::{At, Mistake};

/// Reads a sequence of classes, such as `[A-G][#b]?[0-9]`. One class alone stands for a text of any length.
pub fn sequence(cursor: &mut Cursor, may_have_spaces: bool) -> Result<Vec<Class>, Mistake> {
    let mut classes = Vec::new();
    while let [(Token::Class(class), at), ..] = cursor.rest {
        cursor.advance();
        let is_alone = classes.is_empty() && !matches!(cursor.peek(), Some(Token::Class(_)));
        let usual = if is_alone { (0, None) } else { (1, Some(1)) };
        let (least, most) = repetition(cursor)?.unwrap_or(usual);
        classes.push(Class { letters: letters(class, may_have_spaces, *at)?, least, most });
    }
    Ok(classes)
}

/// Reads `?`, `*`, `+`, `{2}` or `{1,3}`, as the least and the greatest number of letters.
fn repetition(cursor: &mut Cursor) -> Result<Option<(usize, Option<usize>)>, Mistake> {
    let at = cursor.at();
    let signs = [("?", (0, Some(1))), ("*", (0, None)), ("+", (1, None))];
    if !cursor.eat("(") {
        return Ok(signs.into_iter().find(|(sign, _)| cursor.eat(sign)).map(|(_, counts)| counts));
    }
    let counts: Option<Vec<u32>> = cursor.list()?.iter().map(|count| count.word()?.parse().ok()).collect();
    cursor.expect(")")?;
    match counts.unwrap_or_default()[..] {
        [count] => Ok(Some((count as usize, Some(count as usize)))),
        [least, most] if least <= most => Ok(Some((least as usize, Some(most as usize)))),
        _ => {
            Err(at
                .mistake("write how often a class stands as `{2}` or `{1,3}`, or give `len` on another line"))
        }
    }
}

/// The characters of `class`, which is the text between the brackets.
fn letters(class: &str, may_have_spaces: bool, at: At) -> Result<Vec<u8>, Mistake> {
    unescaped(class, at)?;
    if let Some(advice) = other_notation(class) {
        return Err(at.mistake(advice));
    }
    // Spaces that only set characters apart, as in `[. #]` or `[ a-z ]`, mean nothing.
    if !may_have_spaces && class.starts_with(' ') != class.ends_with(' ') {
        return Err(at.mistake("a text is one token, and has no spaces; for a line of words write `w[k?]`"));
    }
    let mut rest = class.as_bytes();
    let mut letters = Vec::new();
    while let Some((first, after)) = character(rest) {
        let last;
        (last, rest) = after.strip_prefix(b"-").and_then(character).unwrap_or((first, after));
        // `[+-/]` is meant as three signs, where `[!-~]` is a range.
        let is_of_signs =
            first < last && b'!' < first && last < b'~' && [first, last].iter().all(u8::is_ascii_punctuation);
        if first > last || !last.is_ascii() || is_of_signs {
            return Err(at.mistake(
                "expected ASCII characters, and ranges that rise, such as `[a-z]`; a `-` itself goes last",
            ));
        }
        for letter in first..=last {
            if (letter.is_ascii_graphic() || (letter == b' ' && may_have_spaces))
                && !letters.contains(&letter)
            {
                letters.push(letter);
            }
        }
    }
    // The first letter is the one that shrinking prefers, and a space is hard to see.
    letters.sort_by_key(|&letter| letter == b' ');
    if letters.is_empty() { Err(at.mistake("expected characters, such as `[a-z]`")) } else { Ok(letters) }
}

fn character(text: &[u8]) -> Option<(u8, &[u8])> {
    match text {
        [b'\\', letter, rest @ ..] | [letter, rest @ ..] => Some((*letter, rest)),
        [] => None,
    }
}

/// What to write instead, if `class` is a negation, an interval or a list rather than bare characters.
fn other_notation(class: &str) -> Option<String> {
    let is_arrows = ['v', '<', '>'].iter().all(|&arrow| class.contains(arrow));
    if class.starts_with('^') && class.len() > 1 && !is_arrows {
        return Some("list the characters that may occur, as in `[b-z]`; a `^` itself goes last".into());
    }
    let is_word = |text: &str| text.ends_with(|c: char| c.is_ascii_alphanumeric());
    if let Some((least, most)) = class.split_once(',').or(class.split_once(".."))
        && is_word(most)
        && least.trim().parse::<i64>().is_ok()
    {
        let most = most.trim_start_matches(['.', ' ']);
        return Some(format!(
            "brackets hold characters; for a range of numbers write `{least} <= x <= {most}`"
        ));
    }
    let is_item =
        |text: &str| is_word(text.trim()) && text.trim().starts_with(|c: char| c.is_ascii_alphanumeric());
    let is_parted_by = |sign: &str| class.contains(sign) && class.split(sign).all(is_item);
    let is_quoted = |quote| class.len() > 2 && class.starts_with(quote) && class.ends_with(quote);
    let is_list = class.matches(',').count() > 1 || [",", "..", "...", "|"].into_iter().any(is_parted_by);
    (is_list || is_quoted('\'') || is_quoted('"')).then(|| {
        "write the characters with nothing between them, as in `[LR]` or `[a-zA-Z]`; a sign that is one of them goes last".into()
    })
}
