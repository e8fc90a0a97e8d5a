//! Writes a large, regular input as a short Python program. A hack on Codeforces takes at most 256 KB of text.

/// A longer program is no easier to read or to send than the input.
const LONGEST: usize = 2000;
const LONGEST_PERIOD: usize = 4;
/// Fewer items than this are written out.
const SHORTEST_RUN: usize = 8;

/// Returns a program that prints `input`, if a short one is found.
pub fn printing(input: &[u8]) -> Option<String> {
    let input = str::from_utf8(input).ok().filter(|input| input.is_ascii())?;
    let lines: Vec<Vec<&str>> = input.lines().map(|line| line.split(' ').collect()).collect();
    let statements = in_runs(&lines, |round, count| {
        let print = |line: &Vec<Token>| Some(format!("print({})", arguments(line)?));
        let prints = round.iter().map(print).collect::<Option<Vec<_>>>()?.join("; ");
        Some(if count == 1 { prints } else { format!("for i in range({count}): {prints}") })
    })?;
    Some(statements.join("\n") + "\n")
}

/// A token goes up by its step from one round of a run to the next.
#[derive(Clone, Copy, PartialEq)]
struct Token<'a> {
    first: &'a str,
    step: i128,
}

fn integer(token: &str) -> Option<i128> {
    token.parse::<i64>().ok().filter(|number| number.to_string() == token).map(Into::into)
}

impl<'a> Token<'a> {
    fn between(first: &'a str, second: &str) -> Option<Self> {
        Some(Self { first, step: if first == second { 0 } else { integer(second)? - integer(first)? } })
    }

    fn is_in_round(&self, round: usize, token: &str) -> bool {
        match self.step {
            0 => token == self.first,
            step => integer(token) == integer(self.first).map(|first| first + step * round as i128),
        }
    }
}

/// Splits `items` into runs, and has `write` turn the first round and the number of rounds of each into code.
fn in_runs<'a>(
    mut items: &[Vec<&'a str>],
    write: impl Fn(&[Vec<Token<'a>>], usize) -> Option<String>,
) -> Option<Vec<String>> {
    let mut written: Vec<String> = Vec::new();
    while let Some(first) = items.first() {
        let runs = (1..=LONGEST_PERIOD).rev().filter_map(|period| run_at(items, period));
        let longest =
            runs.filter(|(_, count)| *count >= SHORTEST_RUN).max_by_key(|(round, count)| round.len() * count);
        let alone = || (vec![first.iter().map(|&first| Token { first, step: 0 }).collect()], 1);
        let (round, count) = longest.unwrap_or_else(alone);
        items = &items[round.len() * count..];
        written.push(write(&round, count)?);
        (written.iter().map(String::len).sum::<usize>() <= LONGEST).then_some(())?;
    }
    Some(written)
}

/// Returns the first round of the run with which `items` start, and its number of rounds.
fn run_at<'a>(items: &[Vec<&'a str>], period: usize) -> Option<(Vec<Vec<Token<'a>>>, usize)> {
    let steps = |(first, second): (&Vec<&'a str>, &Vec<&str>)| {
        first.iter().zip(second).map(|(first, second)| Token::between(first, second)).collect()
    };
    let round: Vec<Vec<Token>> =
        items.iter().zip(items.get(period..2 * period)?).map(steps).collect::<Option<_>>()?;
    let fits = |(index, items): &(usize, &[Vec<&str>])| {
        items.iter().zip(&round).all(|(item, tokens)| {
            item.len() == tokens.len()
                && item.iter().zip(tokens).all(|(own, token)| token.is_in_round(*index, own))
        })
    };
    let count = items.chunks_exact(period).enumerate().take_while(fits).count();
    Some((round, count))
}

/// Returns the arguments of the `print` for a line.
fn arguments(line: &[Token]) -> Option<String> {
    let values =
        |tokens: &[Token], index| tokens.iter().map(|token| value(token, index)).collect::<Option<Vec<_>>>();
    if line.iter().any(|token| token.step != 0) {
        return Some(values(line, "i")?.join(", "));
    }
    let tokens: Vec<Vec<&str>> = line.iter().map(|token| vec![token.first]).collect();
    let parts = in_runs(&tokens, |round, count| {
        let values = values(&round.concat(), "j")?.join(", ");
        Some(if count == 1 { values } else { format!("*[x for j in range({count}) for x in [{values}]]") })
    })?;
    Some(parts.join(", "))
}

fn value(token: &Token, index: &str) -> Option<String> {
    match (integer(token.first), token.step) {
        (Some(first), 0) => Some(first.to_string()),
        (Some(first), step) => Some(format!("{first}{step:+}*{index}")),
        (None, _) => text(token.first),
    }
}

/// Returns an expression for `token`, in which the long repeats of a few letters are products.
fn text(mut token: &str) -> Option<String> {
    let quoted = |text: &str| format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"));
    let mut parts = Vec::new();
    let mut plain = String::new();
    while !token.is_empty() {
        let repeats = |period| {
            Some((token.get(..period)?, token.len() - token.trim_start_matches(token.get(..period)?).len()))
        };
        let (unit, length) =
            (1..=26).rev().filter_map(repeats).max_by_key(|(unit, length)| length - unit.len())?;
        let is_run = length / unit.len() >= SHORTEST_RUN;
        if is_run {
            parts.extend((!plain.is_empty()).then(|| quoted(&std::mem::take(&mut plain))));
            parts.push(format!("{}*{}", quoted(unit), length / unit.len()));
        } else {
            plain += &token[..1];
        }
        token = &token[if is_run { length } else { 1 }..];
        (plain.len() + parts.len() <= LONGEST).then_some(())?;
    }
    parts.extend((!plain.is_empty() || parts.is_empty()).then(|| quoted(&plain)));
    Some(parts.join(" + "))
}
