//! Folds a list with dots, such as `a_1, a_2, …, a_n`, into one name whose subscript is a run.

use super::formula::Name;
use super::lex::{Atom, Lexeme};

/// The subscripts from `first` to `last`.
#[derive(Debug, PartialEq)]
pub struct Run<'a> {
    pub first: &'a str,
    /// The sign between the values, where it is a comparison.
    pub order: Option<char>,
    pub last: &'a str,
}

const ORDERS: [char; 4] = ['<', '≤', '>', '≥'];

impl<'a> Run<'a> {
    /// Reads a subscript such as `1…n` or `1…<n`.
    pub fn of(subscript: &'a str) -> Option<Self> {
        let (first, last) = subscript.split_once('…')?;
        let order = last.chars().next().filter(|sign| ORDERS.contains(sign));
        Some(Self { first, order, last: last.trim_start_matches(ORDERS) })
    }

    /// Returns the number of subscripts, as TeX.
    pub fn count(&self) -> Option<String> {
        let first: i64 = self.first.parse().ok()?;
        let shift =
            self.last.rfind(['+', '-']).and_then(|sign| Some((sign, self.last[sign..].parse::<i64>().ok()?)));
        let (base, shift) = shift.map_or((self.last, 0), |(sign, shift)| (&self.last[..sign], shift));
        let shift = shift.checked_sub(first)?.checked_add(1)?;
        Some(match base.parse::<i64>() {
            Ok(last) => last.checked_add(shift)?.to_string(),
            Err(_) if shift == 0 => base.into(),
            Err(_) => format!("{base}{shift:+}"),
        })
    }
}

pub fn fold(lexemes: Vec<Lexeme>) -> Vec<Lexeme> {
    let mut folded: Vec<Lexeme> = Vec::new();
    let mut rest = &lexemes[..];
    while let [lexeme, after @ ..] = rest {
        rest = after;
        match (lexeme.atom == Atom::Sign('…')).then(|| fold_at(&mut folded, after)).flatten() {
            Some(after) => rest = after,
            None => folded.push(lexeme.clone()),
        }
    }
    folded
}

fn separator(lexeme: &Lexeme) -> Option<char> {
    let Atom::Sign(sign) = lexeme.atom else { return None };
    (",+".contains(sign) || ORDERS.contains(&sign)).then_some(sign)
}

/// Returns a name with its subscripts. Copying has lowered the subscript of `a1` into the name.
fn element(lexeme: &Lexeme) -> Option<Name> {
    let Atom::Name(name) = &lexeme.atom else { return None };
    let stem = name.stem.trim_end_matches(|c: char| c.is_ascii_digit());
    match &name.stem[stem.len()..] {
        _ if !name.subscripts.is_empty() => Some(name.clone()),
        "" => None,
        digits => Some(Name { stem: stem.into(), subscripts: vec![digits.into()] }),
    }
}

/// Folds the dots that stand between `before` and `after`, and returns what is left of `after`.
fn fold_at<'a>(before: &mut Vec<Lexeme>, after: &'a [Lexeme]) -> Option<&'a [Lexeme]> {
    let sign = before.last().and_then(separator);
    let mut start = before.len().checked_sub(1 + usize::from(sign.is_some()))?;
    let mut first = element(&before[start])?;
    let number =
        |name: &Name| name.subscripts.concat().replace(|c: char| !c.is_ascii_digit(), "").parse::<u32>().ok();
    while let Some(index) =
        start.checked_sub(1 + usize::from(start > 0 && separator(&before[start - 1]).is_some()))
        && let Some(earlier) = element(&before[index])
        && earlier.stem == first.stem
        && number(&earlier) < number(&first)
    {
        start = index;
        first = earlier;
    }
    let (last, end, rest) = last_element(&first, &after[usize::from(separator(after.first()?).is_some())..])?;
    let name = run_between(&first, &last, sign.filter(|sign| ORDERS.contains(sign)))?;
    let head = Lexeme { span: before[start].span.start..end, ..before[start].clone() };
    before.truncate(start);
    if sign == Some('+') {
        before.push(Lexeme { atom: Atom::Sign('∑'), ..head.clone() });
    }
    before.push(Lexeme { atom: Atom::Name(name), is_marked: true, ..head });
    Some(rest)
}

/// Also returns where the element ends in the text, and the lexemes after it.
fn last_element<'a>(first: &Name, lexemes: &'a [Lexeme]) -> Option<(Name, usize, &'a [Lexeme])> {
    let [Lexeme { atom: Atom::Name(name), span, .. }, rest @ ..] = lexemes else { return None };
    if !name.subscripts.is_empty() {
        // The `a_{n-1}` of `…, a_{n-1}, a_n` is not yet the last.
        let following = &rest[usize::from(rest.first().and_then(separator).is_some())..];
        let is_penultimate = name.subscripts.last().is_some_and(|subscript| subscript.ends_with("-1"));
        let later = is_penultimate.then(|| last_element(first, following)).flatten();
        return later.or((name.stem == first.stem).then(|| (name.clone(), span.end, rest)));
    }
    let subscript = name.stem.strip_prefix(&first.stem).filter(|subscript| !subscript.is_empty())?;
    let last = |subscript: String| Name { stem: first.stem.clone(), subscripts: vec![subscript] };
    Some(match rest {
        [
            Lexeme { atom: Atom::Sign(sign @ ('-' | '+')), is_tight: true, .. },
            Lexeme { atom: Atom::Number(shift), span, .. },
            rest @ ..,
        ] => (last(format!("{subscript}{sign}{shift}")), span.end, rest),
        _ => (last(subscript.into()), span.end, rest),
    })
}

/// Returns the name for all the values from `first` to `last`, which differ in one subscript.
fn run_between(first: &Name, last: &Name, order: Option<char>) -> Option<Name> {
    let mut firsts = first.subscripts.clone();
    let mut lasts = last.subscripts.clone();
    // `A_{11}` to `A_{1W}` has two subscripts with no comma between them.
    if let ([one], [other]) = (&first.subscripts[..], &last.subscripts[..])
        && let Some((row, column @ ("0" | "1"))) = one.split_at_checked(one.len().saturating_sub(1))
        && let Some(width) = other.strip_prefix(row).filter(|width| !row.is_empty() && !width.is_empty())
    {
        firsts = vec![row.into(), column.into()];
        lasts = vec![row.into(), width.into()];
    }
    let position = (0..firsts.len()).rfind(|&position| firsts.get(position) != lasts.get(position))?;
    let order = order.map(String::from).unwrap_or_default();
    firsts[position] = format!("{}…{order}{}", firsts[position], lasts.get(position)?);
    Some(Name { stem: first.stem.clone(), subscripts: firsts })
}
