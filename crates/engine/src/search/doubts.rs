//! Doubts are signs of a mistake that prove none. Each is said in a line.

use std::collections::HashMap;

use judge_base::limits::Time;
use judge_base::text;

use super::Search;
use super::contradiction::first_difference;
use crate::pipeline::Candidate;

/// A smaller constant is too often the answer by right.
const LEAST_MARKER: i128 = 100_000_000;
/// Only outputs and inputs of up to this many bytes are looked at.
const LARGEST: usize = 4 << 10;
/// A number with fewer digits may be exact.
const LEAST_ROUNDED_DIGITS: usize = 5;
/// The answers that are counted have at most this many bytes, and are of at most this many kinds.
const SHORT_ANSWER: usize = 16;
const MOST_ANSWERS: usize = 100;
/// Fewer answers than this may be alike by chance.
const LEAST_CHECKED: usize = 100;

/// The signs are what outputs and answers have shown, short of a failure.
#[derive(Clone, Default)]
pub struct Signs {
    /// This is the smallest input whose answer is a large constant of the source, with that constant.
    marker: Option<(Vec<u8>, i128)>,
    /// This is a real number with too few digits for the tolerance.
    rough: Option<String>,
    /// Whether some real number had more digits than that, and so shows that it was exact.
    has_finer: bool,
    most_digits: (usize, usize),
    /// This counts how often the brute has given each short answer.
    answers: HashMap<Vec<u8>, usize>,
    /// This is the smallest input on which the solver that was too slow answers otherwise.
    pub disagreement: Option<Disagreement>,
}

#[derive(Clone)]
pub struct Disagreement {
    pub input: Vec<u8>,
    pub output: Vec<u8>,
    pub earlier: Vec<u8>,
}

impl Search<'_> {
    /// Looks at an output that nothing has checked.
    pub(super) fn note_signs(&self, input: &Candidate, output: &[u8]) {
        if input.text.len() > LARGEST || output.len() > LARGEST {
            return;
        }
        let earlier =
            self.predecessor.as_ref().and_then(|earlier| earlier.try_answer(input, self.pipeline.cancel));
        let signs = &mut self.tally().signs;
        let is_smaller = |known: Option<&Vec<u8>>| known.is_none_or(|known| input.text.len() < known.len());
        if let Some(earlier) =
            earlier.filter(|earlier| !self.solver.rules.comparison.accepts(earlier, output))
            && is_smaller(signs.disagreement.as_ref().map(|known| &known.input))
        {
            signs.disagreement =
                Some(Disagreement { input: input.text.clone(), output: output.into(), earlier });
        }
        let given = String::from_utf8_lossy(&input.text);
        // An input with large numbers may add up to anything.
        let has_small_numbers = given.split(|c: char| !c.is_ascii_digit()).all(|digits| digits.len() < 5);
        for token in String::from_utf8_lossy(output).split_whitespace() {
            let marker = token.parse::<i128>().ok().filter(|value| self.markers.contains(&value.abs()));
            let marker = marker.filter(|value| value.abs() >= LEAST_MARKER && has_small_numbers);
            let gives_up = token == "-1" && self.markers.contains(&-1) && !given.contains('-');
            if let Some(marker) = marker.or(gives_up.then_some(-1))
                && is_smaller(signs.marker.as_ref().map(|(known, _)| known))
            {
                signs.marker = Some((input.text.clone(), marker));
            }
            if let Some(tolerance) = self.solver.rules.comparison.tolerance {
                signs.note_digits(token, tolerance.absolute, tolerance.relative);
            }
        }
    }

    /// Says so where nearly all answers were the same, since such inputs test little.
    pub(super) fn doubt_of_answers(&self) -> Option<String> {
        let tally = self.tally();
        let (answer, count) = tally.signs.answers.iter().max_by_key(|(_, count)| **count)?;
        let percent = 100 * count / tally.checked.max(1);
        (tally.checked >= LEAST_CHECKED && percent >= 90).then(|| {
            let answer = String::from_utf8_lossy(answer);
            format!("{percent}% of the answers were `{answer}`, so little else was tested; a generator can aim at others")
        })
    }

    /// A `brief` probe has tried less, so half the limit is reason enough for a doubt.
    pub(super) fn doubts(&self, is_brief: bool) -> Vec<String> {
        let mut doubts = Vec::from_iter(self.doubt_of_answers());
        let tally = self.tally();
        let shown = |input: &[u8]| {
            let text = String::from_utf8_lossy(input);
            text::shortened(&text.trim_end().replace('\n', " / "), 60)
        };
        if let Some(Disagreement { input, output, earlier }) = &tally.signs.disagreement {
            let (now, earlier) = first_difference(output, earlier);
            let input = shown(input);
            doubts.push(format!(
                "on `{input}` this solver answers `{now}`, and the one that was too slow `{earlier}`; one of them is wrong"
            ));
        }
        if let Some((input, marker)) = &tally.signs.marker {
            doubts.push(format!("on `{}` the answer is {marker}, a constant of the source", shown(input)));
        }
        if let Some(rough) = tally.signs.rough.as_ref().filter(|_| !tally.signs.has_finer) {
            doubts.push(format!("`{rough}` has too few digits for the tolerance"));
        }
        let limit = self.solver.rules.limits.time;
        let (most, share) =
            if is_brief { (limit / 2, "over half") } else { (limit * 3 / 4, "within a quarter of") };
        if tally.worst.cpu > most {
            doubts
                .push(format!("{} is {share} the limit, and the site may be slower", Time(tally.worst.cpu)));
        }
        doubts
    }
}

impl Signs {
    pub fn note_answer(&mut self, answer: &[u8]) {
        let answer = answer.trim_ascii();
        if answer.len() <= SHORT_ANSWER
            && (self.answers.len() < MOST_ANSWERS || self.answers.contains_key(answer))
        {
            *self.answers.entry(answer.into()).or_default() += 1;
        }
    }

    fn note_digits(&mut self, token: &str, absolute: f64, relative: f64) {
        let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((token, "0"));
        let (Some((_, decimals)), Ok(value), Ok(exponent)) =
            (mantissa.split_once('.'), token.parse::<f64>(), exponent.parse::<i32>())
        else {
            return;
        };
        let digits = mantissa.replace(['-', '.'], "").trim_start_matches('0').len();
        // A format fixes either the digits or the decimals, so a number with more of both shows that neither is fixed.
        if self.rough.is_some() && digits > self.most_digits.0 && decimals.len() > self.most_digits.1 {
            self.has_finer = true;
        }
        let rounding = 0.5 * 10f64.powi(exponent.saturating_sub(decimals.len() as i32));
        let is_rough = digits >= LEAST_ROUNDED_DIGITS && rounding > absolute.max(relative * value.abs());
        if is_rough && self.rough.is_none() && !decimals.ends_with(['0', '5']) {
            self.rough = Some(token.into());
            self.most_digits = (digits, decimals.len());
        }
    }
}
