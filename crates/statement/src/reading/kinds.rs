//! The lines that say what a value is made of, from `madeof(s, …)` and `oneof(x, …)`.
//!
//! After the subject, each argument is a number, a quoted text, or a `span("a", "z")`.

use super::formula::{Expr, Name};
use super::names::Scope;

pub fn lines(scope: &Scope, is_made_of: bool, subject: &Expr, choices: &[Expr]) -> Option<Vec<String>> {
    let mut lines = Vec::new();
    for (index, subscripts) in scope.references(subject)? {
        let variable = scope.variable(index);
        let name = variable.name();
        if !subscripts.iter().all(|one| scope.is_running(one)) {
            let picked = scope.resolve(&Expr::Name(Name { stem: name, subscripts }))?;
            let value = |choice| {
                Some(if variable.is_text { Expr::Quoted(word(choice)?) } else { Expr::Number(word(choice)?) })
            };
            let equalities = choices.iter().map(|choice| Some(format!("{picked} = {}", value(choice)?)));
            lines.push(equalities.collect::<Option<Vec<_>>>()?.join(" or "));
            continue;
        }
        let is_character = scope.is_character(&(index, subscripts));
        let are_letters = words(choices).is_some_and(|words| words.iter().all(|word| word.len() == 1));
        if is_character || (is_made_of && !variable.is_array()) {
            lines.push(format!("{name} in [{}]", class(choices)?));
        } else if let Some(line) = of_numbers(&name, choices) {
            lines.push(line);
        } else if !is_made_of || (are_letters && !variable.is_text) {
            lines.extend(of_words(&name, choices)?);
        } else {
            lines.push(format!("{name} in [{}]", class(choices)?));
        }
    }
    Some(lines)
}

/// Returns the line that makes `name` one of `choices`, if they are all numbers.
pub fn of_numbers(name: &str, choices: &[Expr]) -> Option<String> {
    let mut numbers = words(choices)?.iter().map(|word| word.parse().ok()).collect::<Option<Vec<i64>>>()?;
    numbers.sort_unstable();
    numbers.dedup();
    Some(match (numbers.first()?, numbers.last()?) {
        (least, most) if least == most => format!("{name} = {least}"),
        (least, most) if most.abs_diff(*least) < numbers.len() as u64 => {
            format!("{least} <= {name} <= {most}")
        }
        _ => format!("{name} in {}", Expr::List('{', numbers.into_iter().map(Expr::number).collect())),
    })
}

/// Returns the lines that make the text `name` one of `choices`.
pub fn of_words(name: &str, choices: &[Expr]) -> Option<Vec<String>> {
    let Some(words) = words(choices) else {
        return Some(vec![format!("{name} in [{}]", class(choices)?), format!("len({name}) = 1")]);
    };
    let words: Vec<String> = words.into_iter().map(|word| Expr::Quoted(word).to_string()).collect();
    Some(vec![format!("{name} in {}", words.join(" "))])
}

/// Returns the lines that make each of `texts` a permutation of `word`.
pub fn anagram(texts: &Expr, word: &str) -> Option<Vec<String>> {
    let letters: Vec<Expr> = word.chars().map(|letter| Expr::Quoted(letter.into())).collect();
    let class = class(&letters).filter(|class| class.len() == word.len())?;
    let lines = |text: &Name| {
        [
            format!("{text} in [{class}]"),
            format!("len({text}) = {}", word.len()),
            format!("distinct(letters({text}))"),
        ]
    };
    Some(texts.names().into_iter().flat_map(lines).collect())
}

fn word(choice: &Expr) -> Option<String> {
    match choice {
        Expr::Quoted(word) => Some(word.clone()),
        // An unmarked letter, as in "consists of a and b", was taken for a name.
        Expr::Name(name) if name.subscripts.is_empty() => Some(name.stem.clone()),
        _ => choice.as_integer().map(|number| number.to_string()),
    }
}

fn span(choice: &Expr) -> Option<(u8, u8)> {
    let letter = |end: &Expr| <[u8; 1]>::try_from(word(end)?.as_bytes()).ok().map(|[letter]| letter);
    match choice {
        Expr::Call(function, ends) if function == "span" => letter(ends.first()?).zip(letter(ends.last()?)),
        _ => letter(choice).map(|letter| (letter, letter)),
    }
}

/// Returns the choices as words, unless one is a span of letters.
fn words(choices: &[Expr]) -> Option<Vec<String>> {
    let of_choice = |choice: &Expr| match (word(choice), span(choice)) {
        (Some(word), _) => Some(vec![word]),
        (_, Some((first @ b'0'..=b'9', last))) => {
            Some((first..=last).map(|digit| char::from(digit).into()).collect())
        }
        _ => None,
    };
    Some(choices.iter().map(of_choice).collect::<Option<Vec<_>>>()?.concat())
}

/// Returns the text between the brackets of a class.
pub fn class(choices: &[Expr]) -> Option<String> {
    let mut spans = choices.iter().map(span).collect::<Option<Vec<_>>>()?;
    // At the end, these signs cannot be taken for a negation, a list or a range.
    spans.sort_by_key(|(first, _)| b",|^-".iter().position(|sign| sign == first));
    let mut class = String::new();
    for (index, &(first, last)) in spans.iter().enumerate() {
        match (char::from(first), char::from(last)) {
            _ if spans[..index].iter().any(|&(start, end)| start <= first && last <= end) => {}
            (first, last) if first != last => class.extend([first, '-', last]),
            (sign @ (']' | '\\' | '^'), _) => class.extend(['\\', sign]),
            (letter, _) => class.push(letter),
        }
    }
    Some(class)
}
