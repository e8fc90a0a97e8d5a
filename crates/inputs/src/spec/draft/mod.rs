//! A spec from inputs alone: a layout that fits them, and constraints that all of them meet.

mod guesses;
mod layout;
mod names;
mod search;
mod signature;

use std::collections::BTreeSet;

use super::model::{Kind, Spec};
use super::plain;
use super::source::GUESS;
use super::walk::Replay;
use crate::leetcode::Signature;
use layout::Input;

const HEADING: &str = "# Drafted from the cases. Check the layout, and put the statement's limits in place of the lines marked as guesses.\n";

/// The layout that any lines of tokens have.
const ANY_LINES: &str = "repeat n?:\n    a[m?]\n";

/// How closely a draft keeps to its inputs.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// No limit is wider than the values that were seen.
    Tight,
    /// Values and counts may be lower than any that was seen. This is for inputs that a validator will filter.
    Loose,
}

/// The text of a spec that accepts all of `inputs`, if a layout is found.
pub fn draft(inputs: &[&[u8]], signature: Option<&Signature>, fit: Fit) -> Option<String> {
    if let Some(signature) = signature {
        return signature::draft(inputs, signature, fit);
    }
    let layout = layout(inputs, fit)?;
    let kinds = kinds(&layout, inputs)?;
    let guesses =
        [guesses::constraints(format!("{layout}{}", kinds.join("\n")), inputs, None, fit)?, kinds].concat();
    let text = format!("{HEADING}{layout}\n{}", marked(&guesses));
    Spec::parse(&text).is_ok().then_some(text)
}

fn marked(guesses: &[String]) -> String {
    let width = guesses.iter().map(String::len).max().unwrap_or(0);
    guesses.iter().map(|guess| format!("{guess:width$}  {GUESS}\n")).collect()
}

pub fn layout(inputs: &[&[u8]], fit: Fit) -> Option<String> {
    let split: Vec<Input> = inputs
        .iter()
        .map(|input| plain::filled_lines(input).map(|line| plain::tokens(line).collect()).collect())
        .collect();
    let layout = search::cheapest(&split).map(|layout| names::write(&layout, fit));
    layout.or((fit == Fit::Loose).then(|| ANY_LINES.into()))
}

/// `layout` with all that counts nothing read as text, and the variables for which that is so.
pub fn accepting_any_token(layout: &str) -> Option<(Spec, Vec<usize>)> {
    let mut spec = Spec::parse_unbounded(layout, None).ok()?;
    let open: Vec<usize> = (0..spec.vars.len())
        .filter(|&var| spec.vars[var].kind == Kind::Integer && !spec.is_count(var))
        .collect();
    open.iter().for_each(|&var| spec.vars[var].kind = Kind::Text((b'!'..=b'~').collect()));
    Some((spec, open))
}

/// The lines that make names text or real numbers.
fn kinds(layout: &str, inputs: &[&[u8]]) -> Option<Vec<String>> {
    let (spec, open) = accepting_any_token(layout)?;
    let values = inputs.iter().map(|input| spec.read(input).ok()).collect::<Option<Vec<_>>>()?;
    let kind = |&var: &usize| {
        let tokens = values.iter().flat_map(|values| {
            let mut replay = Replay::new(values);
            std::iter::from_fn(move || Some(replay.take(var).ok()?.1))
        });
        kind(&spec.vars[var].name, &tokens.collect::<Vec<_>>())
    };
    Some(open.iter().filter_map(kind).collect())
}

fn kind(name: &str, tokens: &[&[u8]]) -> Option<String> {
    let all = |test: &dyn Fn(&[u8]) -> bool| tokens.iter().all(|token| token.len() <= 20 && test(token));
    let is_round = |token: &[u8]| token.iter().skip(1).all(|&digit| digit == b'0');
    let is_bits =
        all(&|token| token.len() > 3 && token.iter().all(|digit| b"01".contains(digit))) && !all(&is_round);
    if !is_bits && all(&|token| plain::integer(token).is_some()) {
        return None;
    }
    let places =
        tokens.iter().filter_map(|token| token.iter().rev().position(|&letter| letter == b'.')).max();
    if let Some(places) =
        places.filter(|&places| places <= 15 && all(&|token| plain::real(token, places as u32).is_some()))
    {
        return Some(format!("decimals({name}) <= {places}"));
    }
    let words: BTreeSet<&[u8]> = tokens.iter().copied().collect();
    let are_words = all(&|word| word.len() > 2 && word.iter().all(u8::is_ascii_alphabetic));
    if are_words && (2..=4).contains(&words.len()) && tokens.len() >= 3 * words.len() {
        let words: Vec<String> =
            words.iter().map(|word| format!("\"{}\"", String::from_utf8_lossy(word))).collect();
        return Some(format!("{name} in {}", words.join(" ")));
    }
    Some(format!("{name} in [{}]", class(&Vec::from_iter(words).concat())))
}

/// What stands in brackets for all of `seen`.
fn class(seen: &[u8]) -> String {
    let mut is_seen = [false; 256];
    seen.iter().for_each(|&letter| is_seen[usize::from(letter)] = true);
    let mut letters = (0..=u8::MAX).filter(|&letter| is_seen[usize::from(letter)]).collect::<Vec<_>>();
    let mut class = String::new();
    for (first, last) in [(b'a', b'z'), (b'A', b'Z'), (b'0', b'9')] {
        let (inside, outside): (Vec<u8>, Vec<u8>) =
            letters.iter().partition(|letter| (first..=last).contains(letter));
        if let [first, _, _, _, .., last] = inside[..] {
            class += &format!("{}-{}", char::from(first), char::from(last));
            letters = outside;
        }
    }
    // At the end, these signs cannot be taken for a negation, a list or a range.
    letters.sort_by_key(|letter| b",|^-".iter().position(|sign| sign == letter));
    class.extend(letters.iter().flat_map(|letter| {
        b"]\\^".contains(letter).then_some('\\').into_iter().chain([char::from(*letter)])
    }));
    class
}
