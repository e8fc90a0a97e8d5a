//! Expressions as they are written, before their names mean anything.

use super::lex::{self, Token};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{At, Mistake};

const FUNCTIONS: [&str; 9] = ["min", "max", "abs", "gcd", "len", "sum", "count", "decimals", "letters"];

#[derive(Clone, Debug)]
pub struct Term {
    pub form: Form,
    pub at: At,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// Its digits, and how many of them follow the point.
    Number(i128, u32),
    /// A name, and the subscripts in square brackets after it.
    Name(String, Vec<Term>),
    Quoted(String),
    /// `|x|` is a call of `|`, `⌊x⌋` one of `⌊`, and `\frac{a}{b}` one of `frac`.
    Call(String, Vec<Term>),
    Binary(Op, Box<Term>, Box<Term>),
    /// The meaning of this part is settled: an expression, and the power of ten by which it is too large.
    Resolved(Expr, u32),
}

/// The values that a line gives its subscript, as `(1 <= i <= n)` and `a_1, ..., a_n` do.
#[derive(Clone, Debug)]
pub struct Span {
    pub index: String,
    pub first: Term,
    /// A list may end with its dots.
    pub last: Option<Term>,
}

impl Term {
    pub fn integer(value: i128, at: At) -> Self {
        Self { form: Form::Number(value, 0), at }
    }

    pub fn named(name: &str, at: At) -> Self {
        Self { form: Form::Name(name.into(), Vec::new()), at }
    }

    /// Reads a subscript that is part of a name, such as the `i+1` of `a_{i+1}`.
    pub fn from_subscript(text: &str, at: At) -> Option<Self> {
        let mut tokens = lex::tokens(text, at.line).ok()?.0;
        tokens.iter_mut().for_each(|(_, own)| *own = at);
        let mut cursor = Cursor::new(&tokens, at);
        cursor.term().ok().filter(|_| cursor.rest.is_empty())
    }

    /// Returns the token that a literal such as `"add"` or `-1` stands for.
    pub fn word(&self) -> Option<String> {
        match &self.form {
            Form::Quoted(word) => Some(word.clone()),
            Form::Number(number, 0) => Some(number.to_string()),
            Form::Binary(Op::Sub, zero, number) => match (&zero.form, &number.form) {
                (Form::Number(0, 0), Form::Number(number, 0)) => Some(format!("-{number}")),
                _ => None,
            },
            _ => None,
        }
    }

    /// Two terms are the same if they are written alike, wherever they stand.
    pub fn is_same(&self, other: &Self) -> bool {
        let are_same =
            |a: &[Self], b: &[Self]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same(b));
        match (&self.form, &other.form) {
            (Form::Number(a, scale), Form::Number(b, same)) => a == b && scale == same,
            (Form::Name(a, inner), Form::Name(b, same)) | (Form::Call(a, inner), Form::Call(b, same)) => {
                a == b && are_same(inner, same)
            }
            (Form::Binary(op, a, b), Form::Binary(same, c, d)) => op == same && a.is_same(c) && b.is_same(d),
            _ => false,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.names().is_empty()
    }

    /// The stem and the one subscript of `a_1` or `a[1]`.
    fn element(&self) -> Option<(&str, String)> {
        let Form::Name(name, subscripts) = &self.form else { return None };
        match &subscripts[..] {
            [subscript] => Some((name, subscript.name().map(String::from).or_else(|| subscript.word())?)),
            [] => (name.rsplit_once('_').or_else(|| name.split_at_checked(name.len().checked_sub(1)?)))
                .map(|(stem, subscript)| (stem, subscript.into())),
            _ => None,
        }
    }

    pub fn with(self, op: Op, other: Self) -> Self {
        Self { at: self.at, form: Form::Binary(op, self.into(), other.into()) }
    }

    /// Itself and all that is in it.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match &self.form {
            Form::Call(_, arguments) => arguments.iter().flat_map(Self::parts).collect(),
            Form::Binary(_, a, b) => [a.parts(), b.parts()].concat(),
            _ => Vec::new(),
        };
        [vec![self], inner].concat()
    }

    pub fn name(&self) -> Option<&str> {
        if let Form::Name(name, _) = &self.form { Some(name) } else { None }
    }

    pub fn names(&self) -> Vec<&str> {
        self.parts().into_iter().filter_map(Self::name).collect()
    }

    pub fn arguments_of(&self, function: &str) -> Option<&[Self]> {
        match &self.form {
            Form::Call(name, arguments) if name == function => Some(arguments),
            _ => None,
        }
    }
}

/// The tokens of a line that are still to be read.
pub struct Cursor<'a> {
    pub rest: &'a [(Token, At)],
    /// Just past the line.
    pub end: At,
    /// The spans of the lists with dots that have been read.
    pub spans: Vec<Span>,
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a [(Token, At)], end: At) -> Self {
        Self { rest, end, spans: Vec::new() }
    }

    pub fn at(&self) -> At {
        self.rest.first().map_or(self.end, |(_, at)| *at)
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.rest.first().map(|(token, _)| token)
    }

    pub fn advance(&mut self) -> Option<&'a Token> {
        let token = self.peek()?;
        self.rest = &self.rest[1..];
        Some(token)
    }

    pub fn eat(&mut self, symbol: &'static str) -> bool {
        self.peek() == Some(&Token::Symbol(symbol)) && self.advance().is_some()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        matches!(self.peek(), Some(Token::Name(name)) if name == word) && self.advance().is_some()
    }

    pub fn expect(&mut self, symbol: &'static str) -> Result<(), Mistake> {
        if self.eat(symbol) { Ok(()) } else { Err(self.at().mistake(format!("expected `{symbol}`"))) }
    }

    /// Reads terms between commas. `a_1, ..., a_n` becomes one term, whose subscript has a span.
    pub fn list(&mut self) -> Result<Vec<Term>, Mistake> {
        let mut terms = vec![self.term()?];
        while self.eat(",") {
            let at = self.at();
            if !self.eat("...") {
                terms.push(self.term()?);
                continue;
            }
            let has_last = self.eat(",") || matches!(self.peek(), Some(Token::Name(_)));
            let last = has_last.then(|| self.term()).transpose()?;
            let span = fold_elements(&mut terms, last.as_ref()).ok_or_else(|| {
                at.mistake("dots stand for all of one array, as in `a_1, ..., a_n`; or write `a_i`")
            })?;
            self.spans.push(span);
        }
        Ok(terms)
    }

    pub fn term(&mut self) -> Result<Term, Mistake> {
        let mut term = self.product()?;
        while let Some(op) = self.operator(&[("+", Op::Add), ("-", Op::Sub)]) {
            term = term.with(op, self.product()?);
        }
        Ok(term)
    }

    fn operator(&mut self, choices: &[(&'static str, Op)]) -> Option<Op> {
        choices.iter().find(|(symbol, _)| self.eat(symbol)).map(|(_, op)| *op)
    }

    fn product(&mut self) -> Result<Term, Mistake> {
        let mut term = self.power()?;
        let mut follows_division = false;
        loop {
            // `2n` and `n(n-1)`.
            let is_factor = match self.peek() {
                Some(Token::Name(name)) => name != "in" && matches!(term.form, Form::Number(..)),
                next => next == Some(&Token::Symbol("(")),
            };
            let at = self.at();
            let written = self.operator(&[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)]);
            let Some(op) = written.or(is_factor.then_some(Op::Mul)) else { return Ok(term) };
            let factor = self.power()?;
            if written.is_none() && follows_division {
                return Err(at.mistake("is this part of the divisor? Write `a / (2*n)` or `a / 2 * n`"));
            }
            if written.is_none() && term.name().is_some() && factor.name().is_some() {
                return Err(at.mistake("write a product as `a * i`, and each value as `a_i`"));
            }
            follows_division = op != Op::Mul;
            term = term.with(op, factor);
        }
    }

    fn power(&mut self) -> Result<Term, Mistake> {
        let at = self.at();
        if self.eat("-") {
            return Ok(Term { form: Form::Number(0, 0), at }.with(Op::Sub, self.power()?));
        }
        let base = self.atom()?;
        Ok(if self.eat("^") { base.with(Op::Pow, self.power()?) } else { base })
    }

    fn atom(&mut self) -> Result<Term, Mistake> {
        let at = self.at();
        let form = match self.advance() {
            Some(Token::Number(text)) => {
                let wrong = || at.mistake("this number does not fit in 128 bits; write it as in `10^100`");
                number(text).or_else(|| long_number(text, at)).ok_or_else(wrong)?
            }
            Some(Token::Quoted(text)) => Form::Quoted(text.clone()),
            Some(Token::Symbol("(")) => return self.term().and_then(|term| self.expect(")").map(|()| term)),
            Some(Token::Symbol("|")) => {
                Form::Call("|".into(), vec![self.term().and_then(|term| self.expect("|").map(|()| term))?])
            }
            Some(Token::Symbol("⌊")) => {
                Form::Call("⌊".into(), vec![self.term().and_then(|term| self.expect("⌋").map(|()| term))?])
            }
            Some(Token::Name(name)) if ["frac", "dfrac", "tfrac"].contains(&name.as_str()) => {
                Form::Call("frac".into(), vec![self.atom()?, self.atom()?])
            }
            Some(Token::Name(name)) if FUNCTIONS.contains(&name.as_str()) && self.eat("(") => {
                let arguments = self.list()?;
                self.expect(")")?;
                Form::Call(name.clone(), arguments)
            }
            Some(Token::Name(name))
                if name == "sum" && matches!(self.peek(), Some(Token::Name(_) | Token::Symbol("|"))) =>
            {
                Form::Call(name.clone(), vec![self.product()?])
            }
            Some(Token::Name(name)) => return self.subscripted(name, at),
            _ => return Err(at.mistake("expected a number or a name")),
        };
        Ok(Term { form, at })
    }

    /// Reads the subscripts of `a[i][j]`, and `s.length` as `len(s)`.
    fn subscripted(&mut self, name: &str, at: At) -> Result<Term, Mistake> {
        let mut subscripts = Vec::new();
        loop {
            if self.eat(super::picks::OWN_SUBSCRIPTS) {
                subscripts.clear();
            }
            if !self.eat("[") {
                break;
            }
            subscripts.push(self.term()?);
            self.expect("]")?;
        }
        let term = Term { form: Form::Name(name.into(), subscripts), at };
        if let [(Token::Symbol("."), _), (Token::Name(word), _), rest @ ..] = self.rest
            && word == "length"
        {
            self.rest = rest;
            return Ok(Term { form: Form::Call("len".into(), vec![term]), at });
        }
        Ok(term)
    }
}

/// Replaces the `a_1, a_2` at the end of `terms`, which dots and `last` follow, by one term for each value.
fn fold_elements(terms: &mut Vec<Term>, last: Option<&Term>) -> Option<Span> {
    let mut head = terms.pop()?;
    let (stem, number) = head.element()?;
    let stem = stem.to_owned();
    let mut first: u8 = number.parse().ok()?;
    let is_before =
        |term: &Term, next: u8| term.element() == Some((&stem, (i32::from(next) - 1).to_string()));
    while let Some(earlier) = terms.pop_if(|term| is_before(term, first)) {
        head = earlier;
        first -= 1;
    }
    if terms.last().and_then(Term::element).is_some_and(|(other, _)| other == stem) {
        return None;
    }
    let at = head.at;
    let mut span = Span { index: format!("{first}..."), first: Term::integer(first.into(), at), last: None };
    if let Some(last) = last {
        let (_, subscript) = last.element().filter(|(other, _)| *other == stem)?;
        span.last = Some(Term::from_subscript(&subscript, last.at)?);
        span.index += &subscript;
    }
    terms.push(Term { form: Form::Name(stem, vec![Term::named(&span.index, at)]), at });
    Some(span)
}

pub const ONE_ELEMENT: &str =
    "this holds for each value, and cannot pick some; a comparison can, as in `a_1 = 1` or `a_i < a_{i+1}`";

fn number(text: &str) -> Option<Form> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let shift = i64::from(exponent.parse::<i32>().ok()?) - i64::try_from(fraction.len()).ok()?;
    let places = u32::try_from(shift.abs()).ok()?;
    let power = 10i128.checked_pow(places)?;
    Some(if shift < 0 { Form::Number(digits, places) } else { Form::Number(digits.checked_mul(power)?, 0) })
}

/// Reads `1e100` as `1 * 10^100`.
fn long_number(text: &str, at: At) -> Option<Form> {
    let (factor, exponent) = text.split_once(['e', 'E'])?;
    let power = Term::integer(10, at).with(Op::Pow, Term::integer(exponent.parse().ok()?, at));
    Some(Term::integer(factor.parse().ok()?, at).with(Op::Mul, power).form)
}
