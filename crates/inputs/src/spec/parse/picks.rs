//! In LeetCode's form, `nums[i]` and `edges[i][0]` are names of a parameter's parts. Subscripts that pick values, as
//! in `nums[0]` and `nums[i+1]`, are set apart first, so that they stay subscripts of those names.

use super::lex::{self, Token, Tokens};
use super::signature::INDICES;
use super::subscripts::is_usual_index;
use crate::leetcode::{Signature, is_spelling_of};
use crate::spec::model::At;

/// The subscripts after this symbol take the place of those before it. No text spells it.
pub const OWN_SUBSCRIPTS: &str = "@";

pub fn set_apart(line: &[(Token, At)], signature: &Signature, source: &str) -> Tokens {
    let is_parameter = |name: &str| signature.parameters().any(|(own, _)| own == name);
    let has_class = line.iter().any(|(token, _)| matches!(token, Token::Class(_)));
    let mut result = Vec::new();
    let mut rest = line;
    while let [first @ (token, at), after @ ..] = rest {
        result.push(first.clone());
        rest = after;
        let Token::Name(written) = token else { continue };
        let Some((name, kind)) = signature.parameters().find(|(name, _)| is_spelling_of(name, written))
        else {
            continue;
        };
        let depth = kind.innermost().1;
        let (mut subscripts, after) = subscripts(rest);
        // A last number names an item of a row, unless the subscripts before it are numbers too.
        let column = match subscripts[..] {
            [.., [(Token::Number(_), _)], _] => None,
            [[(Token::Number(_), _)]] if !has_fixed_length(name, source) => None,
            [.., [column @ (Token::Number(_), _)]] if subscripts.len() == depth => Some(column),
            _ => None,
        };
        subscripts.truncate(subscripts.len() - usize::from(column.is_some()));
        let runs = |(level, subscript): (usize, &&[(Token, At)])| match subscript {
            [(Token::Name(index), _)] => {
                let is_repeated = subscripts[..level]
                    .iter()
                    .any(|earlier| earlier.len() == 1 && earlier[0].0 == subscript[0].0);
                *index == INDICES[level.min(2)]
                    || (is_usual_index(index) && !is_parameter(index) && !is_repeated)
            }
            _ => false,
        };
        if has_class || (subscripts.len() <= depth && subscripts.iter().enumerate().all(runs)) {
            continue;
        }
        let symbol = |symbol| (Token::Symbol(symbol), *at);
        if let Some(column) = column {
            let indices = (0..depth - 1).map(|level| (Token::Name(INDICES[level.min(2)].into()), *at));
            result
                .extend(indices.chain([column.clone()]).flat_map(|index| [symbol("["), index, symbol("]")]));
        }
        result.push(symbol(OWN_SUBSCRIPTS));
        for subscript in subscripts {
            result.extend(
                [vec![symbol("[")], set_apart(subscript, signature, source), vec![symbol("]")]].concat(),
            );
        }
        rest = after;
    }
    result
}

type Slice<'a> = &'a [(Token, At)];

/// Returns what stands in each pair of square brackets at the start of `tokens`, and all that follows them.
fn subscripts(mut tokens: Slice<'_>) -> (Vec<Slice<'_>>, Slice<'_>) {
    let mut found = Vec::new();
    while let [(Token::Symbol("["), _), ..] = tokens {
        let mut depth = 0;
        let Some(close) = tokens.iter().position(|(token, _)| {
            depth += i32::from(*token == Token::Symbol("[")) - i32::from(*token == Token::Symbol("]"));
            depth == 0
        }) else {
            break;
        };
        found.push(&tokens[1..close]);
        tokens = &tokens[close + 1..];
    }
    (found, tokens)
}

/// Returns whether a line such as `len(name) = 2` or `name = [x, y]` makes the list a row, whose items have names.
fn has_fixed_length(name: &str, source: &str) -> bool {
    let mut lines = source.lines().filter_map(|line| lex::tokens(line, 1).ok());
    lines.any(|(tokens, _)| {
        let is_list = |pair: &[(Token, At)]| {
            matches!(&pair[0].0, Token::Name(written) if is_spelling_of(name, written)) && pair[1].0 != Token::Symbol("[")
        };
        let is_fixed = matches!(
            tokens[..],
            [.., (Token::Symbol("="), _), (Token::Number(_), _)] | [_, (Token::Symbol("="), _), (Token::Symbol("["), _), ..]
        );
        let has_length = tokens.iter().any(|(token, _)| matches!(token, Token::Name(word) if ["len", "length", "size"].contains(&word.as_str())));
        is_fixed && (has_length || tokens[1].0 == Token::Symbol("=")) && tokens.windows(2).any(is_list)
    })
}
