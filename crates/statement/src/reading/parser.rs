//! Finds how far a formula reaches among the lexemes of a sentence, whether or not it is marked as one.

use super::formula::{Expr, Name};
use super::lex::{Atom, Lexeme};

const DEEPEST: usize = 12;
/// A formula may have this many lexemes, which bounds the depth of its tree.
const LONGEST: usize = 150;
const RELATIONS: &str = "<≤>≥=≠∈";
/// These look like a letter with a lowered subscript, and are English.
const SHORT_WORDS: [&str; 5] = ["an", "in", "on", "hi", "ok"];

#[derive(Clone, Copy)]
pub struct Parser<'a> {
    pub rest: &'a [Lexeme],
    /// The words that are known to be names, such as LeetCode's parameters.
    known: &'a [String],
    depth: usize,
}

/// Tells whether an unmarked word may be a name, as `n`, `x1` and `ai` may.
pub fn is_name(name: &Name, known: &[String]) -> bool {
    let stem = name.stem.as_str();
    let lowered = stem.trim_end_matches(['i', 'j']);
    let is_lowered = lowered.len() == 1 && !SHORT_WORDS.contains(&stem);
    let is_known = known.iter().any(|own| own == stem || own == lowered);
    stem.len() == 1
        || is_lowered
        || is_known
        || !name.subscripts.is_empty()
        || stem.contains(|c: char| !c.is_ascii_alphabetic())
}

impl<'a> Parser<'a> {
    pub fn new(lexemes: &'a [Lexeme], known: &'a [String]) -> Self {
        Self { rest: &lexemes[..lexemes.len().min(LONGEST)], known, depth: 0 }
    }

    /// Runs `read`, and goes back to where it started if that finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = Self { depth: self.depth + 1, ..*self };
        let found = (self.depth < 4 * DEEPEST).then(|| read(&mut copy)).flatten()?;
        self.rest = copy.rest;
        Some(found)
    }

    fn sign(&mut self, signs: &str) -> Option<char> {
        let [Lexeme { atom: Atom::Sign(sign), .. }, rest @ ..] = self.rest else { return None };
        signs.contains(*sign).then(|| self.rest = rest).map(|()| *sign)
    }

    /// Tells whether the next lexeme is a word of the prose, with a space before it.
    fn is_at_word(&self) -> bool {
        match self.rest {
            [Lexeme { atom: Atom::Name(name), is_marked: false, .. }, rest @ ..] => {
                let goes_on = match rest {
                    [Lexeme { atom: Atom::Sign('.' | '('), is_tight: true, .. }, next, ..] => next.is_tight,
                    _ => false,
                };
                !is_name(name, self.known) && !goes_on
            }
            _ => false,
        }
    }

    /// Reads `1 ≤ a < b`, or one value.
    pub fn chain(&mut self) -> Option<Expr> {
        // What is left of `{\color{red} k = 1}` has braces around a comparison.
        let braced = self.attempt(|this| {
            this.sign("{")?;
            this.chain().filter(|inner| matches!(inner, Expr::Chain(..)) && this.sign("}").is_some())
        });
        if braced.is_some() {
            return braced;
        }
        let mut sides = vec![vec![self.sum()?]];
        let mut relations = Vec::new();
        while let Some((relation, side)) = self.attempt(|this| Some((this.sign(RELATIONS)?, this.sum()?))) {
            relations.push(relation);
            sides.push(vec![side]);
        }
        if relations.is_empty() { sides.pop()?.pop() } else { Some(Expr::Chain(sides, relations)) }
    }

    fn sum(&mut self) -> Option<Expr> {
        let is_word = self.is_at_word();
        let mut sum = self.product()?;
        while let Some((sign, term)) = self.attempt(|this| {
            let is_spaced = !this.rest.first()?.is_tight;
            let sign = this.sign("+-")?;
            // Neither "from -5" nor "n - the length" is a difference.
            let is_negative = is_word && is_spaced && this.rest.first()?.is_tight;
            let is_span = matches!(this.rest.first()?.atom, Atom::Quoted(_));
            let is_dash = is_span
                || is_spaced && this.is_at_word() && !this.rest.first()?.is_tight && !this.precedes_sign();
            (sign == '+' || !(is_negative || is_dash)).then_some(())?;
            Some((sign, this.product()?))
        }) {
            sum = sum.with(sign, term);
        }
        Some(sum)
    }

    fn precedes_sign(&self) -> bool {
        self.rest.get(1).is_none_or(
            |next| matches!(next.atom, Atom::Sign(sign) if RELATIONS.contains(sign) || "+)".contains(sign)),
        )
    }

    fn product(&mut self) -> Option<Expr> {
        let mut was_word = self.is_at_word();
        let mut product = self.power()?;
        while let Some((sign, factor)) = self.attempt(|this| {
            if let Some(sign) = this.sign("×/%") {
                return Some((sign, this.power()?));
            }
            // The sign is left out of `2n` and `n(n-1)`, but "2nd" and "n (see below)" are no products.
            let next = this.rest.first()?;
            let follows_number = matches!(product, Expr::Number(_)) && next.is_marked;
            let is_factor = match &next.atom {
                Atom::Name(name) => {
                    !this.is_at_word() && (next.is_tight || (follows_number && name.stem.len() == 1))
                }
                atom => *atom == Atom::Sign('(') && (next.is_tight || next.is_marked),
            };
            let factor =
                (is_factor && !was_word && !matches!(product, Expr::Quoted(_))).then(|| this.power())??;
            (!matches!(factor, Expr::List(..))).then_some(('×', factor))
        }) {
            product = product.with(sign, factor);
            was_word = false;
        }
        Some(product)
    }

    fn power(&mut self) -> Option<Expr> {
        let negative = self.attempt(|this| {
            let is_marked = this.rest.first()?.is_marked;
            this.sign("-")?;
            (is_marked || this.rest.first()?.is_tight).then(|| this.power())?
        });
        if let Some(inner) = negative {
            return Some(Expr::Negative(inner.into()));
        }
        let base = self.attempt(Self::operand)?;
        Some(match self.attempt(|this| this.sign("^").and_then(|_| this.power())) {
            Some(exponent) => base.with('^', exponent),
            None => base,
        })
    }

    fn operand(&mut self) -> Option<Expr> {
        let (lexeme, rest) = self.rest.split_first()?;
        self.rest = rest;
        match &lexeme.atom {
            Atom::Number(digits) => Some(Expr::Number(digits.clone())),
            Atom::Quoted(text) => Some(Expr::Quoted(text.clone())),
            Atom::Name(name) => {
                let named = self.attempt(|this| this.function(name));
                Some(named.unwrap_or_else(|| Expr::Name(name.clone())))
            }
            Atom::Sign('∑') => Some(Expr::call("sum", [self.product()?])),
            Atom::Sign('|') => Some(Expr::call("abs", self.items("|")?)),
            Atom::Sign('⌊') => Some(Expr::call("floor", self.items("⌋")?)),
            Atom::Sign('⌈') => match &self.items("⌉")?[..] {
                [Expr::Binary('/', dividend, divisor)] => {
                    let raised = dividend.clone().with('+', (**divisor).clone()).with('-', Expr::number(1));
                    Some(Expr::call("floor", [raised.with('/', (**divisor).clone())]))
                }
                _ => None,
            },
            &Atom::Sign(open @ ('(' | '{' | '[')) => {
                let mut items = self.items(if open == '(' {
                    ")"
                } else if open == '{' {
                    "}"
                } else {
                    "]"
                })?;
                if items.len() == 1 && open != '[' { items.pop() } else { Some(Expr::List(open, items)) }
            }
            Atom::Sign(_) => None,
        }
    }

    /// Reads what follows a name and makes more of it: arguments, or `.length`.
    fn function(&mut self, name: &Name) -> Option<Expr> {
        let is_tight = self.rest.first()?.is_tight;
        match name.stem.as_str() {
            "frac" | "dfrac" | "tfrac" => Some(self.operand()?.with('/', self.operand()?)),
            "binom" | "dbinom" => {
                let count = self.operand()?;
                let pairs =
                    count.clone().with('×', count.with('-', Expr::number(1))).with('/', Expr::number(2));
                (self.operand()? == Expr::number(2)).then_some(pairs)
            }
            "min" | "max" | "gcd" if !is_tight || self.rest.first()?.atom != Atom::Sign('(') => {
                match self.operand()? {
                    Expr::List(_, arguments) => Some(Expr::call(&name.stem, arguments)),
                    _ => None,
                }
            }
            function if is_tight && function.len() > 2 && self.sign("(").is_some() => {
                let arguments = if self.sign(")").is_some() { Vec::new() } else { self.items(")")? };
                Some(Expr::call(function, arguments))
            }
            _ => {
                self.sign(".")?;
                let (member, rest) = self.rest.split_first()?;
                self.rest = rest;
                self.attempt(|this| this.sign("(").and(this.sign(")")));
                let is_length =
                    ["length", "size"].map(|word| Atom::Name(Name::plain(word))).contains(&member.atom);
                (is_length && member.is_tight).then(|| Expr::call("len", [Expr::Name(name.clone())]))
            }
        }
    }

    /// Reads values between commas, up to the sign `close`. A word of the prose is a value only beside others.
    fn items(&mut self, close: &str) -> Option<Vec<Expr>> {
        let is_word = self.is_at_word();
        let mut items = Vec::new();
        loop {
            items.push(if self.sign("…").is_some() { Expr::name("…") } else { self.sum()? });
            if self.sign(close).is_some() {
                let is_remark = close == ")" && is_word && matches!(items[..], [Expr::Name(_)]);
                return (!is_remark).then_some(items);
            }
            self.sign(",")?;
        }
    }
}
