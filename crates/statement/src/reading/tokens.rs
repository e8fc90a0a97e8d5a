//! Splits a text into sentences, and a sentence into words, signs and whole formulas.

use std::ops::Range;

use super::formula::Expr;
use super::lex::{Atom, Code, Lexeme, lex};
use super::parser::{Parser, is_name};
use super::spelling;

/// A token such as `a` is both a word and a formula, and the phrase that fits decides.
#[derive(Clone, Debug)]
pub struct Token {
    /// The word in lower case, or the sign. It is empty for what can only be a formula.
    pub word: String,
    pub formula: Option<Expr>,
    /// The word as it is written.
    pub name: Option<String>,
    span: Range<usize>,
    is_marked: bool,
    is_tight: bool,
}

#[derive(Debug)]
pub struct Sentence {
    pub text: String,
    /// The tokens outside brackets.
    pub tokens: Vec<Token>,
    /// What stands in each pair of brackets.
    pub asides: Vec<Vec<Token>>,
}

/// Reads text that is one formula and has no marks: a subscript, or what a phrase means.
pub fn formula(text: &str) -> Option<Expr> {
    let lexemes = lex(&format!("`{}", spelling::plain(text)), Code::Formulas);
    let [token] = <[Token; 1]>::try_from(tokens(&lexemes, &[])).ok()?;
    token.formula
}

pub fn sentences(text: &str, code: Code, known: &[String]) -> Vec<Sentence> {
    let text = spelling::plain(text);
    let tokens = tokens(&lex(&text, code), known);
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (index, token) in tokens.iter().enumerate() {
        depth = (depth + usize::from(token.word == "(")).saturating_sub(usize::from(token.word == ")"));
        let next = tokens.get(index + 1);
        let is_stop =
            [".", "!", "?"].contains(&&*token.word) && depth == 0 && next.is_none_or(|next| !next.is_tight);
        let is_title = index > 0 && ["mr", "mrs", "ms", "dr", "st", "ie"].contains(&&*tokens[index - 1].word);
        let is_character = !token.is_tight && next.is_some_and(|next| ["or", "and"].contains(&&*next.word));
        if (is_stop && !is_title && !is_character) || next.is_none() {
            let end = next.map_or(text.len(), |next| next.span.start);
            let quoted = text[tokens[start].span.start..end].replace('$', "");
            sentences.push(sentence(quoted.trim(), &tokens[start..=index]));
            start = index + 1;
        }
    }
    sentences
}

fn sentence(text: &str, tokens: &[Token]) -> Sentence {
    let mut outside: Vec<Token> = Vec::new();
    let mut asides = Vec::new();
    for token in tokens {
        match (token.word == ")").then(|| outside.iter().rposition(|open| open.word == "(")).flatten() {
            // The "(i ≠ j)" after a formula is its condition.
            Some(open) if is_condition(&outside[open + 1..]) => outside[open].word = "if".into(),
            Some(open) => asides.push(trimmed(outside.drain(open..).skip(1).collect())),
            None => outside.push(token.clone()),
        }
    }
    Sentence { text: text.into(), tokens: trimmed(outside), asides }
}

fn is_condition(aside: &[Token]) -> bool {
    let [Token { formula: Some(only), .. }] = aside else { return false };
    ["i != j", "i = j"].contains(&&*only.to_string())
}

fn trimmed(mut tokens: Vec<Token>) -> Vec<Token> {
    while tokens.pop_if(|token| [".", ",", ";", ":", "!"].contains(&&*token.word)).is_some() {}
    tokens
}

fn tokens(mut lexemes: &[Lexeme], known: &[String]) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = lexemes.first() {
        let mut parser = Parser::new(lexemes, known);
        let available = parser.rest.len();
        let mut formula = parser.chain();
        let count = if formula.is_some() { available - parser.rest.len() } else { 1 };
        let word = match &first.atom {
            _ if count > 1 => String::new(),
            Atom::Name(name) if name.subscripts.is_empty() && (!first.is_marked || name.stem.len() > 1) => {
                formula =
                    formula.filter(|_| first.is_marked || (is_name(name, known) && !is_article(lexemes)));
                name.stem.to_lowercase()
            }
            Atom::Number(digits) => digits.clone(),
            Atom::Sign(sign) => sign.to_string(),
            _ => String::new(),
        };
        let span = first.span.start..lexemes[count - 1].span.end;
        let name = match (&first.atom, &formula) {
            (_, Some(Expr::Call(function, _))) => Some(function.clone()),
            (Atom::Name(name), _) if count == 1 => Some(name.stem.clone()),
            _ => None,
        };
        tokens.push(Token {
            word,
            formula,
            name,
            span,
            is_marked: first.is_marked,
            is_tight: first.is_tight,
        });
        lexemes = &lexemes[count..];
        join_lists(&mut tokens);
        join_last(&mut tokens);
    }
    tokens
}

/// Tells the word "a" from the name `a`, which only a few words can follow.
fn is_article(lexemes: &[Lexeme]) -> bool {
    const AFTER_NAME: &str =
        "and or is are of in has with that which over does consists contains denotes to such";
    let [Lexeme { atom: Atom::Name(own), .. }, next, ..] = lexemes else { return false };
    let follows_name = match &next.atom {
        Atom::Name(word) => AFTER_NAME.split(' ').any(|known| known == word.stem),
        Atom::Sign(_) => !next.is_marked,
        _ => false,
    };
    ["a", "A", "I"].contains(&&*own.stem) && !follows_name
}

/// Makes one chain of `1 ≤ a, b`, when `b` ends `tokens` and stands in the same formula.
fn join_last(tokens: &mut Vec<Token>) {
    if let [.., chain, comma, Token { formula: Some(value), span, .. }] = &mut tokens[..]
        && let Some(Expr::Chain(sides, relations)) = &mut chain.formula
        && let ([least, values], ['<' | '≤']) = (&mut sides[..], &relations[..])
        && (comma.word == "," && comma.is_marked)
        && !matches!(value, Expr::Chain(..) | Expr::List(..))
        && (least[0].names().is_empty() && !value.names().is_empty())
    {
        values.push(value.clone());
        chain.span.end = span.end;
        tokens.truncate(tokens.len() - 2);
    }
}

/// Makes one chain of `1 ≤ a, b ≤ n` and of `|x|, |y| ≤ 9`, when their last part ends `tokens`.
fn join_lists(tokens: &mut Vec<Token>) {
    let Some(Expr::Chain(mut sides, mut relations)) = tokens.last().and_then(|last| last.formula.clone())
    else {
        return;
    };
    let direction = |relation: char| ["<≤", ">≥"].iter().position(|signs| signs.contains(relation));
    let is_constant = |side: &[Expr]| side.iter().all(|value| value.names().is_empty());
    if is_constant(&sides[0]) {
        return;
    }
    let mut start = tokens.len() - 1;
    let mut listed = Vec::new();
    let mut listed_from = start;
    while let [.., before, comma] = &tokens[..listed_from]
        && comma.word == ","
    {
        // Between two marked formulas, a comma of the prose is no part of a list unless a chain opens it.
        let is_inside = comma.is_marked || !tokens[start].is_marked;
        match &before.formula {
            Some(Expr::Chain(opening, signs)) => {
                let has_ends = is_constant(&opening[0]) || matches!(opening[0][0], Expr::Negative(_));
                let is_open =
                    opening.last().is_some_and(|side| !is_constant(side) && !side.contains(&sides[0][0]));
                let is_closed =
                    signs.len() > 1 && (relations.len() > 1 || listed.is_empty() || !is_constant(&sides[1]));
                let goes_on = direction(signs[0]).is_some() && direction(signs[0]) == direction(relations[0]);
                if has_ends && is_open && goes_on && !is_closed {
                    let mut whole = opening.clone();
                    let middle =
                        [whole.pop().unwrap_or_default(), std::mem::take(&mut listed), sides.remove(0)];
                    sides = [whole, vec![middle.concat()], sides].concat();
                    relations = [signs.clone(), relations].concat();
                    start = listed_from - 2;
                }
                break;
            }
            Some(value) if !value.names().is_empty() && !["i", "j"].contains(&&*value.to_string()) => {
                listed.insert(0, value.clone());
                listed_from -= 2;
                if is_inside && start == listed_from + 2 {
                    sides[0].splice(0..0, listed.drain(..));
                    start = listed_from;
                }
            }
            _ => break,
        }
    }
    let end = tokens[tokens.len() - 1].span.end;
    tokens.truncate(start + 1);
    let first = &mut tokens[start];
    first.word.clear();
    first.formula = Some(Expr::Chain(sides, relations));
    first.span.end = end;
}
