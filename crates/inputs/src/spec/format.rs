//! A format says how the letters of a text are arranged.

use super::history::History;
use super::numeral::Numeral;

pub const BRACKETS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];

#[derive(Clone, Debug, PartialEq)]
pub enum Format {
    DistinctLetters,
    /// Each bracket has its partner, and the pairs nest. Other letters are free.
    Balanced,
    /// The text has a run of letters from each class in turn.
    Classes(Vec<Class>),
    Numeral(Numeral),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub letters: Vec<u8>,
    /// The run has at least so many letters, and at most `most` if there is a limit.
    pub least: usize,
    pub most: Option<usize>,
}

/// Returns the bracket that closes `letter`, if that is one that opens.
pub fn closer_of(letter: u8) -> Option<u8> {
    BRACKETS.iter().find(|[opener, _]| *opener == letter).map(|[_, closer]| *closer)
}

pub fn is_bracket(letter: u8) -> bool {
    BRACKETS.as_flattened().contains(&letter)
}

impl Format {
    /// Returns the least length, and the greatest if there is one.
    pub fn lengths(&self, alphabet: &[u8]) -> (usize, Option<usize>) {
        match self {
            Self::DistinctLetters => (0, Some(alphabet.len())),
            Self::Balanced => (0, None),
            Self::Classes(classes) => {
                (classes.iter().map(|class| class.least).sum(), classes.iter().map(|class| class.most).sum())
            }
            Self::Numeral(Numeral { least, most, .. }) => (least.0.len(), Some(most.0.len())),
        }
    }

    pub fn accepts(&self, text: &[u8], history: &History) -> bool {
        match self {
            Self::DistinctLetters => (0..text.len()).all(|index| !text[..index].contains(&text[index])),
            Self::Balanced => is_balanced(text),
            Self::Classes(classes) => matches(classes, text),
            Self::Numeral(numeral) => numeral.accepts(text, history),
        }
    }
}

fn is_balanced(text: &[u8]) -> bool {
    let mut awaited = Vec::new();
    for &letter in text.iter().filter(|&&letter| is_bracket(letter)) {
        match closer_of(letter) {
            Some(closer) => awaited.push(closer),
            None if awaited.pop() == Some(letter) => {}
            None => return false,
        }
    }
    awaited.is_empty()
}

fn matches(classes: &[Class], text: &[u8]) -> bool {
    // For each offset, this says whether the classes so far can end there.
    let mut ends: Vec<bool> = (0..=text.len()).map(|end| end == 0).collect();
    for class in classes {
        let mut run_start = 0;
        let mut latest_start = None;
        let can_end = |end: usize| {
            if end > 0 && !class.letters.contains(&text[end - 1]) {
                run_start = end;
            }
            latest_start = end.checked_sub(class.least).filter(|&start| ends[start]).or(latest_start);
            latest_start
                .is_some_and(|start| start >= run_start && class.most.is_none_or(|most| end - start <= most))
        };
        ends = (0..=text.len()).map(can_end).collect();
    }
    ends[text.len()]
}
