//! This module decides an `#if` from the few macros that are known, where those are enough.

use std::collections::HashMap;

use judge_base::lexer::{self, Syntax};

/// The map holds what each known macro stands for on the site, or `None` for one that is not defined there.
pub type Known = HashMap<String, Option<String>>;

/// This limit bounds the recursion. A longer condition is left to the compiler.
const MAX_TOKENS: usize = 256;

/// Returns `None` where only the site's compiler can tell.
pub fn holds(condition: &str, known: &Known) -> Option<bool> {
    let tokens = lexer::code(condition, Syntax::Cpp);
    (tokens.len() <= MAX_TOKENS).then(|| value(&tokens, known))?
}

fn value(tokens: &[&str], known: &Known) -> Option<bool> {
    if find_outside_brackets(tokens, &["?"]).is_some() {
        return None;
    }
    for (operator, decisive) in [(["|", "|"], true), (["&", "&"], false)] {
        if let Some(at) = find_outside_brackets(tokens, &operator) {
            let sides = [&tokens[..at], &tokens[at + 2..]].map(|side| value(side, known));
            return if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) };
        }
    }
    let number = |text: &str| text.parse::<u64>().ok().map(|number| number != 0);
    match tokens {
        ["!", rest @ ..] => value(rest, known).map(|value| !value),
        ["defined", name] | ["defined", "(", name, ")"] => known.get(*name).map(Option::is_some),
        ["(", inside @ .., ")"] if find_outside_brackets(inside, &[")"]).is_none() => value(inside, known),
        [word] => known.get(*word).map_or(number(word), |text| text.as_deref().map_or(Some(false), number)),
        _ => None,
    }
}

fn find_outside_brackets(tokens: &[&str], wanted: &[&str]) -> Option<usize> {
    let mut depth = 0;
    (0..tokens.len()).find(|&at| {
        let is_found = depth == 0 && tokens[at..].starts_with(wanted);
        depth += i32::from(tokens[at] == "(") - i32::from(tokens[at] == ")");
        is_found
    })
}

#[test]
fn what_is_known_decides_and_nothing_else_does() {
    let known = Known::from([("NO".into(), None), ("YES".into(), Some("1".into()))]);
    for (condition, wanted) in [
        ("NO", Some(false)),
        ("!defined NO && (YES)", Some(true)),
        ("defined(NO) && OTHER > 2", Some(false)),
        ("NO && OTHER || YES", Some(true)),
        ("NO && (OTHER || YES)", Some(false)),
        ("NO || OTHER", None),
        ("(NO) == (NO)", None),
        ("!NO - 1", None),
        ("NO && YES ? 0 : 1", None),
        ("NO | YES", None),
    ] {
        assert_eq!(holds(condition, &known), wanted, "{condition}");
    }
}
