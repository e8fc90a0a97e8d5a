//! The text form of values: tokens on lines. Spacing, empty lines and line ends are free.

use std::io::Write;

use judge_base::text;

use super::model::{Kind, Node, Spec};
use super::walk::{Replay, State, Stop, Values, Visitor};

/// The lines that hold something.
pub fn filled_lines(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    input.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty())
}

pub fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// The number of the line that is the `filled`th to hold something, or of the one after the last. All count from 1.
pub fn line_number(input: &[u8], filled: usize) -> usize {
    let lines = input.split(|&byte| byte == b'\n').zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
    let (seen, number) = lines.take(filled).fold((0, 0), |(seen, _), (_, number)| (seen + 1, number));
    number + usize::from(seen < filled)
}

/// An integer with no `+` and no leading zeros.
#[inline]
pub fn integer(token: &[u8]) -> Option<i128> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let magnitude = match digits {
        [] | [b'0', _, ..] => return None,
        _ if digits.len() > 18 => {
            str::from_utf8(digits).ok().filter(|_| digits[0].is_ascii_digit())?.parse().ok()?
        }
        _ => {
            let mut value = 0;
            for &digit in digits {
                if !digit.is_ascii_digit() {
                    return None;
                }
                value = value * 10 + u64::from(digit - b'0');
            }
            i128::from(value)
        }
    };
    Some(if digits.len() < token.len() { -magnitude } else { magnitude })
}

/// Times ten to the power `places`.
pub fn real(token: &[u8], places: u32) -> Option<i128> {
    let text = str::from_utf8(token).ok()?;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    integer(whole.as_bytes()).filter(|_| fraction.len() <= places as usize)?;
    format!("{whole}{fraction:0<width$}", width = places as usize).parse().ok()
}

#[inline]
pub fn write_value(output: &mut Vec<u8>, kind: &Kind, number: i128, letters: &[u8]) {
    match (kind, u64::try_from(number.unsigned_abs())) {
        (Kind::Text(_), _) => output.extend_from_slice(letters),
        (Kind::Word(words), _) => output.extend_from_slice(words[number as usize].as_bytes()),
        (&Kind::Real(places @ 1..), _) => {
            let sign = if number < 0 { "-" } else { "" };
            let unit = 10u128.pow(places);
            let size = number.unsigned_abs();
            let _ = write!(output, "{sign}{}.{:0width$}", size / unit, size % unit, width = places as usize);
        }
        (_, Ok(mut rest)) => {
            let mut digits = [b'-'; 21];
            let mut start = 21;
            while start == 21 || rest > 0 {
                start -= 1;
                digits[start] = b'0' + (rest % 10) as u8;
                rest /= 10;
            }
            output.extend_from_slice(&digits[start - usize::from(number < 0)..]);
        }
        _ => output.extend_from_slice(number.to_string().as_bytes()),
    }
}

/// As far as reading got.
pub struct Reading {
    pub values: Values,
    /// With the place of its line among those that hold something.
    pub stop: Option<(usize, Stop)>,
    /// Where in the input each sub-test starts, and last where they end.
    pub borders: Vec<usize>,
}

impl Spec {
    pub fn write(&self, values: &Values) -> Vec<u8> {
        if let Some(json) = &self.json {
            return json.write(self, values);
        }
        let mut writer = Writer { spec: self, replay: Replay::new(values), output: Vec::new() };
        // Values come only from a walk of the same spec, so this one cannot end early.
        let _ = self.walk(&mut writer);
        writer.output
    }

    pub(super) fn read_layout(&self, input: &[u8]) -> Reading {
        let mut reader = Reader {
            spec: self,
            input,
            at: 0,
            is_in_line: false,
            lines: 0,
            values: Values::empty(self),
            borders: Vec::new(),
        };
        let stop = self.walk(&mut reader).err().map(|stop| (reader.lines + 1, stop));
        Reading { values: reader.values, stop, borders: reader.borders }
    }
}

struct Writer<'a> {
    spec: &'a Spec,
    replay: Replay<'a>,
    output: Vec<u8>,
}

impl Visitor for Writer<'_> {
    #[inline]
    fn value(&mut self, var: usize, _: &mut State) -> Result<i128, Stop> {
        let (number, letters) = self.replay.take(var)?;
        let own = &self.spec.vars[var];
        if !own.is_hidden {
            write_value(&mut self.output, &own.kind, number, letters);
            self.output.push(b' ');
        }
        Ok(number)
    }

    fn more_values(&mut self, var: usize, count: usize, _: &mut State) -> usize {
        let numbers = self.replay.peek(var, count);
        for &number in numbers {
            write_value(&mut self.output, &Kind::Integer, number, &[]);
            self.output.push(b' ');
        }
        self.replay.used[var].0 += numbers.len();
        numbers.len()
    }

    fn end_line(&mut self) -> Result<(), Stop> {
        self.output.pop_if(|last| *last == b' ');
        self.output.push(b'\n');
        Ok(())
    }

    fn empty_lines(&mut self, count: usize) {
        self.output.resize(self.output.len() + count, b'\n');
    }
}

struct Reader<'a> {
    spec: &'a Spec,
    input: &'a [u8],
    at: usize,
    /// Whether a token of the current line has been read.
    is_in_line: bool,
    lines: usize,
    values: Values,
    borders: Vec<usize>,
}

impl<'a> Reader<'a> {
    /// Empty at the end of a line that has been started, and at the end of the input.
    #[inline]
    fn token(&mut self) -> &'a [u8] {
        let input = self.input;
        while self.at < input.len()
            && input[self.at].is_ascii_whitespace()
            && !(self.is_in_line && input[self.at] == b'\n')
        {
            self.at += 1;
        }
        let start = self.at;
        while self.at < input.len() && !input[self.at].is_ascii_whitespace() {
            self.at += 1;
        }
        self.is_in_line = true;
        &input[start..self.at]
    }

    /// The count of the block that follows `var`, by what is left of the line or the input.
    fn hidden_count(&self, var: usize) -> usize {
        let rest = &self.input[self.at..];
        match self.spec.vars[var + 1].block.map(|block| &self.spec.blocks[block]) {
            Some(block) if !block.is_array => {
                let lines = block.body.iter().filter(|node| matches!(node, Node::EndLine)).count();
                filled_lines(rest).count().div_ceil(lines.max(1))
            }
            _ => {
                let rest = if self.is_in_line { rest } else { rest.strip_prefix(b"\n").unwrap_or(rest) };
                rest.split(|&byte| byte == b'\n').next().map_or(0, |line| tokens(line).count())
            }
        }
    }

    #[cold]
    fn misfit(&self, var: usize, token: &[u8], state: &State) -> Stop {
        let own = &self.spec.vars[var];
        let name = match own.block.filter(|&block| self.spec.blocks[block].is_array) {
            Some(block) => format!(
                "value {} of {} of `{}`",
                state.round(self.spec, Some(block)).0 + 1,
                state.counts[block],
                own.name
            ),
            None => format!("`{}`", own.name),
        };
        let wanted = match &own.kind {
            Kind::Word(words) => format!("`{}`", words.join("` or `")),
            _ if token.is_empty() => name,
            Kind::Text(alphabet) => {
                let stray = token.iter().position(|letter| !alphabet.contains(letter)).unwrap_or_default();
                let letter = text::visible(&token[stray..=stray]);
                let alphabet = text::visible(alphabet);
                return Stop::Wrong(format!(
                    "character {} of {name} is `{letter}`, which is not in [{alphabet}]",
                    stray + 1
                ));
            }
            Kind::Real(places) if own.has_all_decimals => {
                format!("a number with {places} decimals for {name}")
            }
            Kind::Real(places) => format!("a number with at most {places} decimals for {name}"),
            _ => format!("an integer for {name}"),
        };
        let found = match token {
            [] if self.input[self.at..].trim_ascii().is_empty() => "the end of the input".into(),
            [] => "the end of the line".into(),
            _ => shown(token),
        };
        Stop::Wrong(format!("expected {wanted}, found {found}; the line is {}", self.spec.quote(own.at.line)))
    }
}

pub fn shown(token: &[u8]) -> String {
    format!("`{}`", text::shortened(&text::visible(&token[..token.len().min(100)]), 40))
}

impl Visitor for Reader<'_> {
    #[inline]
    fn value(&mut self, var: usize, state: &mut State) -> Result<i128, Stop> {
        let own = &self.spec.vars[var];
        let token = if own.is_hidden { &[] } else { self.token() };
        let number = match &own.kind {
            _ if own.is_hidden => Some(self.hidden_count(var) as i128),
            Kind::Integer | Kind::Position => integer(token),
            Kind::Real(places) => {
                let written = token.iter().rev().position(|&letter| letter == b'.').unwrap_or(0);
                real(token, *places).filter(|_| !own.has_all_decimals || written == *places as usize)
            }
            Kind::Word(words) => {
                words.iter().position(|word| word.as_bytes() == token).map(|index| index as i128)
            }
            Kind::Text(alphabet) => {
                let allowed = alphabet.iter().fold(0u128, |set, letter| set | 1 << letter);
                let fits = !token.is_empty()
                    && token.iter().all(|&letter| letter < 128 && allowed >> letter & 1 == 1);
                fits.then(|| self.values.0[var].letters.extend_from_slice(token))
                    .map(|()| token.len() as i128)
            }
        };
        let Some(number) = number else { return Err(self.misfit(var, token, state)) };
        self.values.0[var].numbers.push(number);
        Ok(number)
    }

    fn more_values(&mut self, var: usize, count: usize, _: &mut State) -> usize {
        let mut numbers = std::mem::take(&mut self.values.0[var].numbers);
        let before = numbers.len();
        numbers.reserve(count.min(self.input.len() - self.at));
        while numbers.len() - before < count {
            let start = self.at;
            let Some(number) = integer(self.token()) else {
                self.at = start;
                break;
            };
            numbers.push(number);
        }
        self.values.0[var].numbers = numbers;
        self.values.0[var].numbers.len() - before
    }

    fn end_line(&mut self) -> Result<(), Stop> {
        // An empty array needs no line.
        if self.is_in_line {
            if let extra @ [_, ..] = self.token() {
                return Err(Stop::Wrong(format!("expected the end of the line, found {}", shown(extra))));
            }
            self.is_in_line = false;
            self.lines += 1;
        }
        Ok(())
    }

    fn start_block(&mut self, block: usize, _: &mut State) -> Result<(), Stop> {
        self.borders.extend((Some(block) == self.spec.sub_tests).then_some(self.at));
        Ok(())
    }

    #[inline]
    fn end_round(&mut self, block: Option<usize>, _: &State) -> Result<(), Stop> {
        if block.is_none() {
            if let extra @ [_, ..] = self.token() {
                return Err(Stop::Wrong(format!("expected the end of the input, found {}", shown(extra))));
            }
        } else if block == self.spec.sub_tests {
            self.borders.push(self.at);
        }
        Ok(())
    }
}
