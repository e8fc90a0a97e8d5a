//! A formula of a statement, which prints as input.spec would spell it.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub stem: String,
    /// Each is TeX without spaces.
    pub subscripts: Vec<String>,
}

impl Name {
    pub fn plain(stem: &str) -> Self {
        Self { stem: stem.into(), subscripts: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(String),
    Name(Name),
    Quoted(String),
    Negative(Box<Expr>),
    /// The sign is one of `+ - × / % ^`.
    Binary(char, Box<Expr>, Box<Expr>),
    /// `|x|` is a call of `abs`, and `∑x` one of `sum`.
    Call(String, Vec<Expr>),
    /// A tuple, a set or an interval, after its opening bracket.
    List(char, Vec<Expr>),
    /// Lists of values, with one of `< ≤ > ≥ = ≠ ∈` between each two.
    Chain(Vec<Vec<Expr>>, Vec<char>),
}

impl Expr {
    pub fn name(stem: &str) -> Self {
        Self::Name(Name::plain(stem))
    }

    pub fn number(value: impl ToString) -> Self {
        Self::Number(value.to_string())
    }

    pub fn call(function: &str, arguments: impl Into<Vec<Self>>) -> Self {
        Self::Call(function.into(), arguments.into())
    }

    pub fn with(self, sign: char, other: Self) -> Self {
        let shift = |sign: char, value: &Self| match sign {
            '+' => value.as_integer(),
            '-' => value.as_integer()?.checked_neg(),
            _ => None,
        };
        // `n-1+1` is `n`.
        if let Self::Binary(own, base, value) = &self
            && let Some(total) =
                shift(*own, value).zip(shift(sign, &other)).and_then(|(a, b)| a.checked_add(b))
        {
            let sign = if total < 0 { '-' } else { '+' };
            let shifted = Self::Binary(sign, base.clone(), Self::number(total.unsigned_abs()).into());
            return if total == 0 { (**base).clone() } else { shifted };
        }
        Self::Binary(sign, self.into(), other.into())
    }

    pub fn compared(self, relation: char, other: Self) -> Self {
        Self::Chain(vec![vec![self], vec![other]], vec![relation])
    }

    pub fn as_name(&self) -> Option<&Name> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    pub fn as_integer(&self) -> Option<i64> {
        match self {
            Self::Number(digits) => digits.parse().ok(),
            Self::Negative(inner) => inner.as_integer().map(|value| -value),
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Negative(inner) => vec![inner],
            Self::Binary(_, left, right) => vec![left, right],
            Self::Call(_, all) | Self::List(_, all) => all.iter().collect(),
            Self::Chain(sides, _) => sides.iter().flatten().collect(),
            _ => Vec::new(),
        }
    }

    /// Returns the names in the order in which they are written.
    pub fn names(&self) -> Vec<&Name> {
        self.parts().into_iter().filter_map(Self::as_name).collect()
    }

    /// Returns this and all that lies in it.
    pub fn parts(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children().into_iter().flat_map(Self::parts)).collect()
    }

    /// Returns a copy with `change` applied to each part that lies directly in this one.
    pub fn map(&self, change: &mut dyn FnMut(&Self) -> Option<Self>) -> Option<Self> {
        let mut each = |all: &[Self]| all.iter().map(&mut *change).collect::<Option<Vec<_>>>();
        Some(match self {
            Self::Call(function, all) => Self::Call(function.clone(), each(all)?),
            Self::List(bracket, all) => Self::List(*bracket, each(all)?),
            Self::Chain(sides, relations) => {
                Self::Chain(sides.iter().map(|side| each(side)).collect::<Option<_>>()?, relations.clone())
            }
            Self::Negative(inner) => Self::Negative(change(inner)?.into()),
            Self::Binary(sign, left, right) => change(left)?.with(*sign, change(right)?),
            _ => self.clone(),
        })
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Binary('+' | '-', ..) => 1,
            Self::Binary('^', ..) => 4,
            Self::Binary(..) => 2,
            Self::Negative(_) => 3,
            _ => 5,
        }
    }

    /// Prints this, in brackets if it binds less tightly than `least`.
    fn operand(&self, least: u8) -> String {
        if self.precedence() < least { format!("({self})") } else { self.to_string() }
    }
}

pub fn joined(all: &[Expr]) -> String {
    all.iter().map(Expr::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.stem)?;
        self.subscripts.iter().try_for_each(|subscript| write!(formatter, "[{subscript}]"))
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(digits) => write!(formatter, "{digits}"),
            Self::Name(name) => write!(formatter, "{name}"),
            Self::Quoted(text) => {
                write!(formatter, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            Self::Negative(inner) => write!(formatter, "-{}", inner.operand(4)),
            Self::Binary(sign, left, right) => {
                let own = self.precedence();
                let left = left.operand(own + u8::from(*sign == '^'));
                let sign = match sign {
                    '×' => "*".into(),
                    '%' => " % ".into(),
                    _ => sign.to_string(),
                };
                write!(formatter, "{left}{sign}{}", right.operand(own + 1))
            }
            Self::Call(function, all) if function == "floor" => write!(formatter, "⌊{}⌋", joined(all)),
            Self::Call(function, all) => write!(formatter, "{function}({})", joined(all)),
            Self::List('(', all) => write!(formatter, "({})", joined(all)),
            Self::List('[', all) => write!(formatter, "[{}]", joined(all)),
            Self::List(_, all) => write!(formatter, "{{{}}}", joined(all)),
            Self::Chain(sides, relations) => {
                for (index, side) in sides.iter().enumerate() {
                    let relation = match relations.get(index) {
                        Some('≤') => " <= ".into(),
                        Some('≥') => " >= ".into(),
                        Some('≠') => " != ".into(),
                        other => other.map(|sign| format!(" {sign} ")).unwrap_or_default(),
                    };
                    write!(formatter, "{}{relation}", joined(side))?;
                }
                Ok(())
            }
        }
    }
}
