//! How constraints speak of a signature's parameters.
//!
//! Each way to write a part of one becomes a single name: `len(grid)`, `len(grid[i])`, `grid[i][j]`, `edges[i][0]`.

use std::collections::BTreeMap;

use crate::leetcode::{Signature, Type, is_spelling_of};
use crate::spec::model::{At, Mistake};
use crate::spec::parse::lex::Token;
use crate::spec::parse::subscripts::is_usual_index;
use crate::spec::parse::term::ONE_ELEMENT;

type Tokens = [(Token, At)];

/// The values of the nodes of all lists and trees.
pub const NODE_VALUE: &str = "Node.val";

pub struct References<'a> {
    pub layout: &'a Signature,
    /// Names that stand for others: `u` in `edges[i] = [u, v]`, or the items of a row.
    pub groups: BTreeMap<String, Vec<String>>,
    /// By parameter: how many items its innermost lists have, where a constraint tells them apart.
    pub widths: BTreeMap<String, usize>,
    /// Each use of such an item: its parameter and its place in the row.
    pub columns: Vec<(String, usize, At)>,
}

/// The usual subscript of each level. Deeper levels repeat the last.
pub const INDICES: [&str; 3] = ["i", "j", "k"];

/// `grid[i][j]` for a depth of two.
pub fn item(name: &str, depth: usize) -> String {
    (0..depth).fold(name.into(), |outer, level| format!("{outer}[{}]", INDICES[level.min(2)]))
}

pub fn length(name: &str, depth: usize) -> String {
    format!("len({})", item(name, depth))
}

/// Of a parameter whose items lie at `depth`.
pub fn column(name: &str, depth: usize, place: usize) -> String {
    format!("{}[{place}]", item(name, depth - 1))
}

/// A parameter with the subscripts that follow it.
struct Part<'a> {
    name: &'a str,
    kind: &'a Type,
    depth: usize,
    place: Option<usize>,
    /// The subscripts that are names.
    indices: Vec<String>,
    at: At,
}

impl<'a> References<'a> {
    pub fn new(layout: &'a Signature) -> Self {
        Self { layout, groups: BTreeMap::new(), widths: BTreeMap::new(), columns: Vec::new() }
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'a (String, Type)> + use<'a> {
        self.layout.parameters()
    }

    /// With a name for each part of a parameter. A line that only names the items of a row comes to nothing.
    pub fn named(&mut self, tokens: &Tokens) -> Result<Vec<(Token, At)>, Mistake> {
        let mut named = Vec::new();
        let mut rest = tokens;
        while let [(first, at), after @ ..] = rest {
            if let (Token::Name(word), [(Token::Symbol("("), _), inside @ ..]) = (first, after) {
                if let Some((part, [(Token::Symbol(")"), _), after @ ..])) =
                    self.part(inside).filter(|_| word == "len")
                {
                    self.check_indices(&part, tokens)?;
                    // Python's class takes a string where the others take a char, and one spec serves them all.
                    let is_one =
                        matches!(after, [(Token::Symbol("="), _), (Token::Number(one), _)] if one == "1");
                    if is_one && named.is_empty() && part.kind.innermost() == (&Type::Char, part.depth) {
                        return Ok(named);
                    }
                    named.extend(part.length()?);
                    rest = after;
                    continue;
                }
            } else if let Some((part, after)) = self.part(rest) {
                self.check_indices(&part, tokens)?;
                if let ([], [(Token::Symbol("="), _), (Token::Symbol("["), _), names @ ..]) =
                    (&named[..], after)
                {
                    return self.name_items(&part, names).map(|()| named);
                }
                match member(after) {
                    Some(("length" | "size", _)) => named.extend(part.length()?),
                    _ => named.extend(
                        part.subscripted(self.value(&part)).into_iter().map(|token| (token, part.at)),
                    ),
                }
                rest = member(after)
                    .filter(|(word, _)| ["length", "size", "val"].contains(word))
                    .map_or(after, |(_, after)| after);
                continue;
            } else if let Some(("val", after)) = member(after) {
                if !matches!(first, Token::Name(name) if name.to_lowercase().ends_with("node")) {
                    return Err(at.mistake("write `Node.val` for the value of each node"));
                }
                named.push((Token::Name(NODE_VALUE.into()), *at));
                rest = after;
                continue;
            }
            named.push((first.clone(), *at));
            rest = after;
        }
        Ok(named)
    }

    fn part<'t>(&self, tokens: &'t Tokens) -> Option<(Part<'a>, &'t Tokens)> {
        let [(Token::Name(written), at), rest @ ..] = tokens else { return None };
        // `N` is not `n`, and `x_1` is `x1` only if nothing else is.
        let is_same = |name: &str| name.len() > 1 && is_spelling_of(name, written);
        let exact = self.parameters().find(|(name, _)| name == written);
        let (name, kind) = exact.or_else(|| self.parameters().find(|(name, _)| is_same(name)))?;
        let mut part = Part { name, kind, depth: 0, place: None, indices: Vec::new(), at: *at };
        let mut rest = rest;
        while let [(Token::Symbol("["), _), (index, _), (Token::Symbol("]"), _), after @ ..] = rest {
            match index {
                Token::Name(index) => part.indices.push(index.clone()),
                Token::Number(place) if part.depth + 1 == kind.innermost().1 => {
                    part.place = Some(place.parse().ok()?)
                }
                _ => break,
            }
            part.depth += 1;
            rest = after;
        }
        Some((part, rest))
    }

    /// Refuses the subscripts that pick an item, or that the type has no room for. A string has room for one more on
    /// a `line` that gives its characters.
    fn check_indices(&self, part: &Part, line: &Tokens) -> Result<(), Mistake> {
        let (innermost, depth) = part.kind.innermost();
        let is_of_letters =
            *innermost == Type::Text && line.iter().any(|(token, _)| matches!(token, Token::Class(_)));
        if part.depth > depth + usize::from(is_of_letters) {
            return Err(part.at.mistake(format!(
                "`{0}` has too many subscripts here; the characters of a string are given as in `{0} in [01]`",
                part.name
            )));
        }
        let is_free = |(level, index): (usize, &String)| {
            let is_parameter = self.parameters().any(|(name, _)| name == index);
            *index == INDICES[level.min(2)]
                || (is_usual_index(index) && !is_parameter && !part.indices[..level].contains(index))
        };
        if part.indices.iter().enumerate().all(is_free) { Ok(()) } else { Err(part.at.mistake(ONE_ELEMENT)) }
    }

    /// A list stands for its innermost items.
    fn value(&mut self, &Part { name, kind, place, at, .. }: &Part) -> String {
        self.columns.extend(place.map(|place| (name.into(), place, at)));
        let depth = kind.innermost().1;
        place.map_or_else(|| item(name, depth), |place| column(name, depth, place))
    }

    /// `tokens` follow the bracket in `edges[i] = [u, v]`.
    fn name_items(
        &mut self,
        &Part { name, kind, depth, at, .. }: &Part,
        tokens: &Tokens,
    ) -> Result<(), Mistake> {
        let names: Vec<&String> = tokens
            .iter()
            .filter_map(|(token, _)| if let Token::Name(name) = token { Some(name) } else { None })
            .collect();
        let is_list = tokens.len() == 2 * names.len()
            && tokens.iter().skip(1).step_by(2).all(|(token, _)| matches!(token, Token::Symbol("," | "]")))
            && (0..names.len()).all(|index| !names[..index].contains(&names[index]));
        let is_as_before = self.widths.get(name).is_none_or(|&width| width == names.len());
        if depth + 1 != kind.innermost().1 || names.is_empty() || !is_list || !is_as_before {
            return Err(at.mistake("this names the items of an innermost list, as in `edges[i] = [u, v]`"));
        }
        self.widths.insert(name.into(), names.len());
        for (place, own) in names.into_iter().enumerate() {
            self.groups.entry(own.clone()).or_default().push(column(name, depth + 1, place));
        }
        Ok(())
    }
}

impl Part<'_> {
    /// `name` with this part's subscripts after it, which are checked once the whole comparison is known.
    fn subscripted(&self, name: String) -> Vec<Token> {
        let bracketed = |index: &String| [Token::Symbol("["), Token::Name(index.clone()), Token::Symbol("]")];
        [Token::Name(name)].into_iter().chain(self.indices.iter().flat_map(bracketed)).collect()
    }

    fn length(&self) -> Result<Vec<(Token, At)>, Mistake> {
        let (innermost, depth) = self.kind.innermost();
        let own =
            self.place.map_or_else(|| item(self.name, self.depth), |place| column(self.name, depth, place));
        let tokens = match innermost {
            _ if self.depth < depth => self.subscripted(length(self.name, self.depth)),
            Type::Text if self.depth == depth => [
                vec![Token::Name("len".into()), Token::Symbol("(")],
                self.subscripted(own),
                vec![Token::Symbol(")")],
            ]
            .concat(),
            _ => return Err(self.at.mistake(format!("`{own}` is no list and no string, and has no length"))),
        };
        Ok(tokens.into_iter().map(|token| (token, self.at)).collect())
    }
}

/// The word of `.word`, and what follows it.
fn member(tokens: &Tokens) -> Option<(&str, &Tokens)> {
    match tokens {
        [
            (Token::Symbol("."), _),
            (Token::Name(word), _),
            (Token::Symbol("("), _),
            (Token::Symbol(")"), _),
            rest @ ..,
        ]
        | [(Token::Symbol("."), _), (Token::Name(word), _), rest @ ..] => Some((word, rest)),
        _ => None,
    }
}
