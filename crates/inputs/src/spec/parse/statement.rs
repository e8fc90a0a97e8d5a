//! What one line of constraints says, as it is written.

use super::class;
use super::lex::{Token, join_thousands, open_bracket};
use super::numbers::refuse_flattened;
use super::predicates::predicate;
use super::stocks::WrittenUse;
use super::term::{Cursor, Form, Span, Term};
use crate::spec::expr::Op;
use crate::spec::format::{Class, Format};
use crate::spec::model::{At, Kind, Mistake, Property, Relation};

/// Each with whether its sides change places.
const RELATIONS: [(&str, Relation, bool); 6] = [
    ("<", Relation::Less, false),
    ("<=", Relation::AtMost, false),
    (">", Relation::Less, true),
    (">=", Relation::AtMost, true),
    ("=", Relation::Equal, false),
    ("!=", Relation::Unequal, false),
];

const MOST_DECIMALS: i128 = super::numbers::MOST_DECIMALS as i128;

pub type Compared = (Term, Relation, Term);

#[derive(Clone)]
pub enum Statement {
    Comparison(Term, Relation, Term),
    /// All the comparisons of one of these alternatives hold.
    Or(Vec<Vec<Compared>>),
    Kind(Term, Kind),
    Format(Term, Format),
    Stock(Vec<WrittenUse>, At),
    Predicate(Property, Vec<Term>, At),
    /// `decimals(x) = 4` says that none of the decimals is left out.
    AllDecimals(Term),
    Span(Span),
}

impl Statement {
    /// Lists the two sides of each comparison in the statement.
    pub fn sides(&self) -> Vec<[&Term; 2]> {
        match self {
            Self::Comparison(left, _, right) => vec![[left, right]],
            Self::Or(alternatives) => {
                alternatives.iter().flatten().map(|(left, _, right)| [left, right]).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn is_word(token: &Token, word: &str) -> bool {
    matches!(token, Token::Name(name) if name == word)
}

fn has_relation(tokens: &[(Token, At)]) -> bool {
    tokens.iter().any(|(token, _)| RELATIONS.iter().any(|(symbol, ..)| *token == Token::Symbol(symbol)))
}

fn has_in(tokens: &[(Token, At)]) -> bool {
    tokens.iter().any(|(token, _)| is_word(token, "in"))
}

pub fn is_constraint(tokens: &[(Token, At)]) -> bool {
    let is_call = matches!(tokens, [(Token::Name(name), _), (Token::Symbol("("), _), ..] if name != "repeat");
    is_call || has_relation(tokens) || has_in(tokens)
}

/// Only in LeetCode's form `may_have_spaces`: elsewhere a text is one token.
pub fn parse(tokens: Vec<(Token, At)>, end: At, may_have_spaces: bool) -> Result<Vec<Statement>, Mistake> {
    let tokens = if has_in(&tokens) { tokens } else { join_thousands(&tokens)? };
    if let [(Token::Symbol("-"), dash), (_, next), ..] = &tokens[..]
        && next.column > dash.column + 1
    {
        return Err(
            dash.mistake("if this is a bullet, remove it; if it is a minus, remove the space after it")
        );
    }
    let mut statements = Vec::new();
    for part in take_asides(&tokens, &mut statements)?.split(|(token, _)| *token == Token::Symbol(";")) {
        let alternatives = split_at_word(part, "or");
        if alternatives.len() == 1 {
            conjunction(part, end, may_have_spaces, &mut statements)?;
            continue;
        }
        let read = |tokens| alternative(tokens, end);
        statements.push(Statement::Or(alternatives.into_iter().map(read).collect::<Result<_, _>>()?));
    }
    Ok(statements)
}

/// Splits `tokens` at each `word` that stands outside all brackets.
fn split_at_word<'a>(tokens: &'a [(Token, At)], word: &str) -> Vec<&'a [(Token, At)]> {
    let mut depth = 0;
    let is_joint = |(token, _): &(Token, At)| {
        depth += i32::from(*token == Token::Symbol("(")) - i32::from(*token == Token::Symbol(")"));
        depth == 0 && is_word(token, word)
    };
    tokens.split(is_joint).collect()
}

/// Reads constraints between commas and `and`. Returns where the first one after a comma starts.
fn conjunction(
    tokens: &[(Token, At)],
    end: At,
    may_have_spaces: bool,
    statements: &mut Vec<Statement>,
) -> Result<Option<At>, Mistake> {
    let mut after_comma = None;
    for part in split_at_word(tokens, "and") {
        if part.is_empty() && !tokens.is_empty() {
            return Err(end.mistake("expected a constraint on each side of `and`"));
        }
        let mut cursor = Cursor::new(part, end);
        while !cursor.rest.is_empty() {
            match (has_in(cursor.rest), has_relation(cursor.rest)) {
                (true, _) => membership(&mut cursor, statements, may_have_spaces)?,
                (_, true) => after_comma = after_comma.or(chain(&mut cursor, statements)?),
                _ => predicate(&mut cursor, statements)?,
            }
            if cursor.eat(",") {
                after_comma = after_comma.or(Some(cursor.at()));
            } else if !cursor.rest.is_empty() {
                return Err(cursor
                    .at()
                    .mistake("expected the end of the line; a remark needs a `#` before it"));
            }
        }
        statements.extend(cursor.spans.into_iter().map(Statement::Span));
    }
    Ok(after_comma)
}

/// Reads one side of an `or`.
fn alternative(tokens: &[(Token, At)], end: At) -> Result<Vec<Compared>, Mistake> {
    let at = tokens.first().map_or(end, |(_, at)| *at);
    let wrong = || at.mistake("expected comparisons on each side of `or`, as in `a = -1 or 1 <= a <= n`");
    let inside = match tokens {
        [before @ .., (Token::Symbol(")"), _)] if open_bracket(before) == Some(0) => Some(&before[1..]),
        _ => None,
    };
    if tokens.len() < 3 {
        return Err(wrong());
    }
    let mut statements = Vec::new();
    if let (Some(at), None) = (conjunction(inside.unwrap_or(tokens), end, false, &mut statements)?, inside) {
        return Err(at.mistake(
            "it is not clear how far the `or` reaches; write `and`, or put this on a line of its own",
        ));
    }
    let compared = |statement| match statement {
        Statement::Comparison(left, relation, right) => Ok((left, relation, right)),
        _ => Err(wrong()),
    };
    statements.into_iter().map(compared).collect()
}

/// Strips closing punctuation and brackets around the whole line. A `(1 <= i <= n)` at its end becomes a span.
fn take_asides<'a>(
    mut tokens: &'a [(Token, At)],
    statements: &mut Vec<Statement>,
) -> Result<&'a [(Token, At)], Mistake> {
    while let [before @ .., (Token::Symbol("." | ","), _)] = tokens {
        tokens = before;
    }
    let [before @ .., (Token::Symbol(")"), close)] = tokens else { return Ok(tokens) };
    let is_index = |(token, _): &(Token, At)| matches!(token, Token::Name(name) if is_aside_index(name));
    match open_bracket(before).map(|open| (&before[..open], &before[open + 1..])) {
        Some(([], inside)) if has_relation(inside) => Ok(inside),
        Some(([.., (word, _)], _)) if is_word(word, "or") || is_word(word, "and") => Ok(tokens),
        Some((outside, inside)) if has_relation(inside) && inside.iter().any(is_index) => {
            let spans = spans(Cursor::new(inside, *close)).ok_or_else(|| {
                inside[0].1.mistake("a constraint holds for each value, so these brackets can only give all the subscripts, as `(1 <= i <= n)` does; remove them if it does hold for each")
            })?;
            statements.extend(spans.into_iter().map(Statement::Span));
            take_asides(outside, statements)
        }
        _ => Ok(tokens),
    }
}

pub fn is_aside_index(name: &str) -> bool {
    name == "i" || name == "j"
}

/// Reads `1 <= i <= n, 0 <= j < m`. Returns `None` unless it says just where each subscript starts and ends.
fn spans(mut cursor: Cursor) -> Option<Vec<Span>> {
    let mut comparisons = Vec::new();
    while !cursor.rest.is_empty() {
        chain(&mut cursor, &mut comparisons).ok()?;
        cursor.eat(";");
    }
    let index = |term: &Term| term.name().filter(|name| is_aside_index(name)).map(String::from);
    let mut firsts = Vec::new();
    let mut lasts = Vec::new();
    for comparison in comparisons {
        let Statement::Comparison(small, relation @ (Relation::Less | Relation::AtMost), large) = comparison
        else {
            return None;
        };
        let gap = Term::integer((relation == Relation::Less).into(), small.at);
        match index(&small) {
            Some(index) => lasts.push((index, large.with(Op::Sub, gap))),
            None => firsts.push((index(&large)?, small.with(Op::Add, gap))),
        }
    }
    let span = |(index, first): (String, Term)| {
        let (_, last) = lasts.remove(lasts.iter().position(|(other, _)| *other == index)?);
        Some(Span { index, first, last: Some(last) })
    };
    firsts.into_iter().map(span).collect::<Option<_>>().filter(|_| lasts.is_empty())
}

/// Reads `1 <= l, r <= n`, and any chains that follow it after commas.
/// Returns where the second chain starts, if there is one.
fn chain(cursor: &mut Cursor, statements: &mut Vec<Statement>) -> Result<Option<At>, Mistake> {
    let mut second = None;
    let tokens = cursor.rest;
    let relation = |cursor: &mut Cursor| RELATIONS.into_iter().find(|(symbol, ..)| cursor.eat(symbol));
    let mut left = cursor.list()?;
    let mut next =
        Some(relation(cursor).ok_or_else(|| cursor.at().mistake("expected a comparison, such as `<=`"))?);
    let mut named: Vec<String> = Vec::new();
    let mut links = 0;
    // A list of names far inside a chain, as in `1 <= a <= n, m <= b <= 9`, may as well be where two chains meet.
    let mut doubtful: Option<At> = None;
    while let Some((_, this, is_turned)) = next {
        named.extend(left.iter().flat_map(Term::names).map(String::from));
        let mut right = cursor.list()?;
        next = relation(cursor);
        links += 1;
        let is_order = |relation| matches!(relation, Relation::Less | Relation::AtMost);
        let is_known = |term: &Term| term.names().iter().all(|name| named.iter().any(|one| one == name));
        // In `1 <= n <= 9, 1 <= m <= 9` and in `u != v, w <= 9` the comma starts another chain.
        let starts_over = right.len() > 1
            && next.is_some_and(|(_, next, turns)| {
                right.iter().any(is_known) || !is_order(this) || !is_order(next) || turns != is_turned
            });
        let following = match &right[..] {
            _ if !starts_over => right.clone(),
            [first, ..] if right.len() == 2 || is_known(first) => right.split_off(1),
            [.., last] if last.is_constant() => right.split_off(right.len() - 1),
            _ => return Err(right[1].at.mistake(TWO_CHAINS)),
        };
        if let Some(at) = doubtful.take().filter(|_| next.is_some() && !starts_over) {
            return Err(at.mistake(TWO_CHAINS));
        }
        if !starts_over && links > 1 {
            doubtful = right.get(1).map(|term| term.at);
        }
        if !starts_over && this == Relation::Unequal && next.is_some_and(|(_, next, _)| next == this) {
            return Err(right[0].at.mistake("say which pairs differ, as in `a != b; b != c; a != c`"));
        }
        for list in [&left, &right] {
            refuse_decimal_comma(list, this, tokens)?;
        }
        for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a.clone(), b.clone()))) {
            let (a, b) = if is_turned { (b, a) } else { (a, b) };
            statements.extend(comparison(a, this, b)?);
        }
        if starts_over {
            second = second.or(following.first().map(|term| term.at));
            named.clear();
            links = 0;
        }
        left = following;
    }
    Ok(second)
}

const TWO_CHAINS: &str =
    "it is not clear where one constraint ends and the next starts; put each on a line of its own";

/// Refuses a list that is more likely one number, such as `2,5*10^5`.
fn refuse_decimal_comma(list: &[Term], relation: Relation, tokens: &[(Token, At)]) -> Result<(), Mistake> {
    for pair in list.windows(2) {
        let at = pair[1].at;
        let is_tight = tokens.windows(3).any(|three| {
            matches!(three, [(Token::Number(_), _), (_, comma), (Token::Number(_), own)]
                if *own == at && comma.column + 1 == at.column)
        });
        if is_tight || (relation != Relation::Unequal && pair.iter().all(Term::is_constant)) {
            return Err(at.mistake("a comma makes a list; write a fraction with a point, as in `2.5*10^5`, and a choice as `x in {2, 5}`"));
        }
    }
    Ok(())
}

fn comparison(left: Term, relation: Relation, right: Term) -> Result<Vec<Statement>, Mistake> {
    let Some(names) = left.arguments_of("decimals") else {
        refuse_flattened(&left, relation, &right)?;
        return Ok(vec![Statement::Comparison(left, relation, right)]);
    };
    match (relation, &right.form) {
        (Relation::AtMost | Relation::Equal, &Form::Number(places @ 0..=MOST_DECIMALS, 0)) => {
            let kinds = names.iter().map(|name| Statement::Kind(name.clone(), Kind::Real(places as u32)));
            let exact = names.iter().filter(|_| relation == Relation::Equal).cloned();
            Ok(kinds.chain(exact.map(Statement::AllDecimals)).collect())
        }
        _ => Err(right.at.mistake(format!("write `decimals(x) <= 4`, with a number up to {MOST_DECIMALS}"))),
    }
}

fn membership(
    cursor: &mut Cursor,
    statements: &mut Vec<Statement>,
    may_have_spaces: bool,
) -> Result<(), Mistake> {
    let names = cursor.list()?;
    if !cursor.eat_word("in") {
        return Err(cursor.at().mistake("expected `in`, on a line without comparisons"));
    }
    let at = cursor.at();
    let kind = if let Some(Token::Class(_)) = cursor.peek() {
        let classes = class::sequence(cursor, may_have_spaces)?;
        let mut alphabet = Vec::new();
        for &letter in classes.iter().flat_map(|class| &class.letters) {
            alphabet.extend((!alphabet.contains(&letter)).then_some(letter));
        }
        if !matches!(classes[..], [Class { least: 0, most: None, .. }]) {
            statements.extend(
                names.iter().map(|name| Statement::Format(name.clone(), Format::Classes(classes.clone()))),
            );
        }
        Kind::Text(alphabet)
    } else {
        let mut words = Vec::new();
        while !cursor.rest.is_empty() {
            if let [(Token::Number(digits), start), after @ ..] = cursor.rest {
                let is_range = match after {
                    [(Token::Symbol("-"), dash), (_, next), ..] => {
                        dash.column == start.column + digits.len() || next.column > dash.column + 1
                    }
                    _ => false,
                };
                if is_range || digits.contains(['e', 'E']) {
                    return Err(start.mistake(
                        "list each value as the input has it, as in `x in {1, 2, 3}`, or write `1 <= x <= 3`",
                    ));
                }
            }
            if !["(", ")", ","].into_iter().any(|symbol| cursor.eat(symbol)) {
                let word = word(cursor)?
                    .ok_or_else(|| cursor.at().mistake("expected a word in quotes, or a number"))?;
                words.extend((!words.contains(&word)).then_some(word));
            }
        }
        if words.is_empty() {
            return Err(at.mistake("expected characters such as `[a-z]`, or words such as `\"L\" \"R\"`"));
        }
        Kind::Word(words)
    };
    statements.extend(names.into_iter().map(|name| Statement::Kind(name, kind.clone())));
    Ok(())
}

/// A token that the input has just as it is written: `"add"`, `1`, `-1`.
pub fn word(cursor: &mut Cursor) -> Result<Option<String>, Mistake> {
    let (word, rest) = match cursor.rest {
        [(Token::Quoted(word) | Token::Number(word), _), rest @ ..] => (word.clone(), rest),
        [(Token::Symbol("-"), _), (Token::Number(digits), _), rest @ ..] => (format!("-{digits}"), rest),
        _ => return Ok(None),
    };
    if word.is_empty() || word.contains(char::is_whitespace) {
        return Err(cursor.at().mistake("a word is one token: not empty, and without spaces"));
    }
    cursor.rest = rest;
    Ok(Some(word))
}
