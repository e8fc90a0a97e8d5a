//! Guesses which names are text or real numbers, and what the text is made of.

use std::collections::BTreeSet;

use crate::leetcode::{Signature, Type};
use crate::spec::model::{Kind, Spec};
use crate::spec::parse::item;
use crate::spec::plain;
use crate::spec::source::Source;
use crate::spec::walk::{Replay, Values};

/// Returns a constraint for each name that needs a kind and has none in `source`.
pub fn missing(source: &Source, inputs: &[&[u8]], signature: Option<&Signature>) -> Option<Vec<String>> {
    match signature {
        Some(signature) => of_parameters(source, inputs, signature),
        None => of_tokens(source, inputs),
    }
}

/// Makes text of every number that is no count, so that `spec` takes any token for it.
pub fn accepting_any_token(mut spec: Spec) -> Spec {
    for var in 0..spec.vars.len() {
        if spec.vars[var].is_number() && !spec.is_count(var) {
            spec.vars[var].kind = Kind::Text((b'!'..=b'~').collect());
        }
    }
    spec
}

/// Removes the constraints that do not compile from `source`, and compiles the others.
fn compile_what_can_be(source: &mut Source, signature: Option<&Signature>) -> Option<Spec> {
    loop {
        match source.compile_unbounded(signature) {
            Ok(spec) => return Some(spec),
            Err(error) => source.constraints.remove(error.constraint?),
        };
    }
}

fn of_tokens(source: &Source, inputs: &[&[u8]]) -> Option<Vec<String>> {
    let spec = compile_what_can_be(&mut source.clone(), None)?;
    let lenient = accepting_any_token(spec.clone());
    let values = super::read_unchecked(&lenient, inputs)?;
    let mut lines = Vec::new();
    for (var, own) in spec.vars.iter().enumerate().filter(|(var, own)| own.kind != lenient.vars[*var].kind) {
        let name = &own.name;
        let tokens = tokens(name, &lenient, &values);
        let is_compared = !own.comparisons.is_empty() || spec.predicates_of(var).next().is_some();
        let are_integers = tokens.iter().all(|token| plain::integer(token).is_some());
        let line = match (&own.kind, decimals(&tokens)) {
            _ if is_measured(name, source) => format!("{name} in [{}]", class(&tokens.concat())),
            _ if are_integers && (is_compared || !are_long_or_binary(&tokens)) => continue,
            (&Kind::Real(stated), Some(places)) if places <= stated => continue,
            (_, Some(places)) => format!("decimals({name}) <= {places}"),
            _ => text(name, &tokens),
        };
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    Some(lines)
}

/// Tells whether a constraint asks for the length or the letters of `name`, which only text has.
fn is_measured(name: &str, source: &Source) -> bool {
    source.constraints.iter().any(|constraint| {
        let arguments = constraint.text.split("len(").skip(1);
        let mut rests = arguments.filter_map(|argument| argument.strip_prefix(name));
        rests.any(|rest| !rest.starts_with(char::is_alphanumeric))
    })
}

/// Returns the texts of all variables that are called `name`.
fn tokens<'a>(name: &str, spec: &Spec, values: &'a [Values]) -> Vec<&'a [u8]> {
    let vars = (0..spec.vars.len()).filter(|&var| spec.vars[var].name == name);
    let of_var = |var| {
        values.iter().flat_map(move |values| {
            let mut replay = Replay::new(values);
            std::iter::from_fn(move || Some(replay.take(var).ok()?.1))
        })
    };
    vars.flat_map(of_var).collect()
}

/// Tells whether tokens that could be integers look more like strings of digits.
fn are_long_or_binary(tokens: &[&[u8]]) -> bool {
    let is_binary = |token: &&[u8]| token.len() > 3 && token.iter().all(|digit| b"01".contains(digit));
    let is_round = |token: &&[u8]| token.iter().skip(1).all(|&digit| digit == b'0');
    tokens.iter().any(|token| token.len() > 20)
        || (tokens.iter().all(is_binary) && !tokens.iter().all(is_round))
}

/// Returns the most decimals that a token has, if all are real numbers and some has a point.
fn decimals(tokens: &[&[u8]]) -> Option<u32> {
    let places = tokens.iter().filter_map(|token| token.iter().rev().position(|&letter| letter == b'.'));
    let places = places.max().filter(|&places| places <= 15)? as u32;
    tokens.iter().all(|token| token.len() <= 30 && plain::real(token, places).is_some()).then_some(places)
}

/// Returns a list of words if a few keep coming back, and otherwise a class of characters.
fn text(name: &str, tokens: &[&[u8]]) -> String {
    let words: BTreeSet<&[u8]> = tokens.iter().copied().collect();
    let is_word = |word: &&[u8]| (3..=20).contains(&word.len()) && word.iter().all(u8::is_ascii_alphabetic);
    if words.iter().all(is_word) && (2..=4).contains(&words.len()) && tokens.len() >= 3 * words.len() {
        let words: Vec<String> =
            words.iter().map(|word| format!("\"{}\"", String::from_utf8_lossy(word))).collect();
        return format!("{name} in {}", words.join(" "));
    }
    format!("{name} in [{}]", class(&Vec::from_iter(words).concat()))
}

fn of_parameters(source: &Source, inputs: &[&[u8]], signature: &Signature) -> Option<Vec<String>> {
    let texts =
        signature.parameters().filter(|(_, kind)| matches!(kind.innermost().0, Type::Text | Type::Char));
    let names: BTreeSet<String> = texts.map(|(name, kind)| item(name, kind.innermost().1)).collect();
    let any_text = |name: &String| format!("{name} in [ -~]");
    // A second kind for a name does not compile, so the lines that stay are those of the names that have none.
    let mut lenient = source.clone().with_guesses(names.iter().map(any_text));
    let spec = compile_what_can_be(&mut lenient, Some(signature))?;
    let values = super::read_unchecked(&spec, inputs)?;
    let is_untyped = |name: &&String| lenient.guesses().any(|guess| guess == any_text(name));
    let line = |name: &String| format!("{name} in [{}]", class(&letters(name, &spec, &values)));
    Some(names.iter().filter(is_untyped).map(line).collect())
}

/// Returns the characters of the parameter's item `name`, in whichever place of a row it stands.
fn letters(name: &str, spec: &Spec, values: &[Values]) -> Vec<u8> {
    let parameter = |name: &str| name.split('[').next().map(String::from);
    let columns = values.iter().flat_map(|values| spec.vars.iter().zip(&values.0));
    let mut letters = Vec::new();
    for (var, column) in columns.filter(|(var, _)| parameter(&var.name) == parameter(name)) {
        match &var.kind {
            Kind::Word(words) => {
                letters.extend(column.numbers.iter().flat_map(|&place| words[place as usize].bytes()))
            }
            _ => letters.extend(&column.letters),
        }
    }
    letters
}

/// Returns the text between the brackets of a class that has all of `seen`.
fn class(seen: &[u8]) -> String {
    if seen.is_empty() {
        return "a-z".into();
    }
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
