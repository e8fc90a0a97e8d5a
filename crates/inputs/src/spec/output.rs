//! The lines of a spec that hold for every token that the solver prints, such as `0 <= output < 998244353`.

use std::io::{self, BufReader, Read};
use std::path::Path;

use judge_base::files;

use super::model::{Kind, Mistake, Spec};
use super::parse::is_constraint_on;

pub const OUTPUT: &str = "output";
/// An output is checked in pieces of about this many bytes, so that memory does not grow with it.
const PIECE: u64 = 1 << 16;

/// The rule is a spec of its own, whose one array is the output.
#[derive(Clone, Debug)]
pub struct OutputRule {
    spec: Box<Spec>,
    is_json: bool,
}

impl OutputRule {
    /// Returns the rule in the spec at `path`, unless there is none or it has a mistake.
    pub fn load(path: &Path) -> Option<Self> {
        Self::set_apart(&files::read_text(path).ok()?, false).ok()??.1.into()
    }

    /// Returns the other lines of `source`, and its rule, if it has one. All lines keep their numbers.
    pub(super) fn set_apart(source: &str, is_json: bool) -> Result<Option<(String, Self)>, Mistake> {
        let uses: Vec<Option<bool>> = source.lines().map(|line| is_constraint_on(line, OUTPUT)).collect();
        // A name of the layout is one of the input's.
        if uses.contains(&Some(false)) || !uses.contains(&Some(true)) {
            return Ok(None);
        }
        let lines = |is_of_output: bool| -> String {
            let kept = source
                .lines()
                .zip(&uses)
                .map(|(line, used)| (used.is_some() == is_of_output).then_some(line));
            kept.flat_map(|line| [line.unwrap_or_default(), "\n"]).collect()
        };
        let spec =
            Spec::parse_unbounded(&format!("{}{OUTPUT}[tokens?]", lines(true)), None).map_err(|mistake| {
                mistake.at.mistake(
                    "`output` takes only constants, as in `0 <= output < 10^9` or `output in \"Yes\" \"No\"`",
                )
            })?;
        Ok(Some((lines(false), Self { spec: spec.into(), is_json })))
    }

    /// Returns how `output` breaks the rule, if it does.
    pub fn violation(&self, output: impl Read, ignores_case: bool) -> io::Result<Option<String>> {
        let mut output = BufReader::new(output);
        loop {
            let mut piece = Vec::new();
            output.by_ref().take(PIECE).read_to_end(&mut piece)?;
            if piece.is_empty() {
                return Ok(None);
            }
            let rest = output
                .by_ref()
                .take(PIECE)
                .bytes()
                .take_while(|byte| !matches!(byte, Ok(byte) if self.separates(*byte)));
            piece.extend(rest.collect::<io::Result<Vec<u8>>>()?);
            let tokens = piece.split(|&byte| self.separates(byte)).filter(|token| !token.is_empty());
            let line = Vec::from_iter(tokens.map(|token| self.spelled(token, ignores_case))).join(&b' ');
            if let (false, Err(violation)) = (line.is_empty(), self.spec.read(&line)) {
                return Ok(Some(violation.message));
            }
        }
    }

    fn separates(&self, byte: u8) -> bool {
        byte.is_ascii_whitespace() || (self.is_json && b"[],\"".contains(&byte))
    }

    /// Returns `token` as the rule spells it.
    fn spelled<'a>(&'a self, token: &'a [u8], ignores_case: bool) -> &'a [u8] {
        let words = self.spec.vars.iter().filter(|_| ignores_case).flat_map(|var| match &var.kind {
            Kind::Word(words) => &words[..],
            _ => &[],
        });
        words.map(String::as_bytes).find(|word| word.eq_ignore_ascii_case(token)).unwrap_or(token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn violation(line: &str, output: &str, ignores_case: bool) -> Option<String> {
        let spec = Spec::parse(&format!("n\n1 <= n <= 9\n{line}")).unwrap();
        spec.output.unwrap().violation(output.as_bytes(), ignores_case).unwrap()
    }

    #[test]
    fn every_token_is_held_to_the_rule() {
        let rule = "output = -1 or 0 <= output < 100";
        let long = "10 99\n".repeat(30_000);
        assert_eq!(violation(rule, &format!("-1\r\n\n{long}"), false), None);
        assert_eq!(violation(rule, "", false), None);
        let message = violation(rule, &format!("{long}100"), false).unwrap();
        assert!(message.contains("output = 100") && message.contains("input.spec:3"), "{message}");
        assert!(violation("output in \"Yes\" \"No\"", "Yes\nNO", false).is_some());
        assert_eq!(violation("output in \"Yes\" \"No\"", "Yes\nNO", true), None);
    }

    #[test]
    fn a_name_of_the_layout_is_the_inputs() {
        let spec = Spec::parse("output\n1 <= output <= 9").unwrap();
        assert!(spec.output.is_none() && spec.read(b"10").is_err());
        assert!(Spec::parse("n\n1 <= n <= 9\noutput <= n").unwrap_err().message.contains("only constants"));
    }
}
