//! Gives names to the values of a drafted layout.

use super::Fit;
use super::layout::{Count, DraftLayout, Line, Part};
use crate::spec::source::{Field, Item};

const SIZES: [&str; 4] = ["n", "m", "k", "q"];
const ARRAYS: [&str; 5] = ["a", "b", "c", "d", "e"];
const OTHERS: [&str; 10] = ["x", "y", "z", "u", "v", "w", "p", "r", "f", "g"];

#[derive(Default)]
struct Namer {
    used: Vec<String>,
    singles: Vec<String>,
    opens_fixed_counts: bool,
}

pub fn items(layout: &DraftLayout, fit: Fit) -> Vec<Item> {
    let mut namer = Namer { opens_fixed_counts: fit == Fit::Loose, ..Namer::default() };
    let items = layout.parts.iter().map(|part| namer.part(part)).collect();
    if layout.has_sub_tests {
        vec![Item::Line(vec![Field::Value("t".into())]), Item::Repeat("t".into(), items)]
    } else {
        items
    }
}

impl Namer {
    fn part(&mut self, part: &Part) -> Item {
        match part {
            Part::Line(line) => self.line(*line, false),
            Part::Repeat(count, lines) => Item::Repeat(
                self.count(*count, None),
                lines.iter().map(|line| self.line(*line, true)).collect(),
            ),
            Part::Either(count, widths) => {
                let count = self.count(*count, None);
                let branches = widths.iter().map(|(tag, &width)| self.branch(tag, width));
                Item::Repeat(count, vec![Item::Either(branches.collect())])
            }
        }
    }

    fn branch(&mut self, tag: &[u8], width: usize) -> Vec<Field> {
        let values = (0..width).map(|_| Field::Value(self.name(&OTHERS)));
        [Field::Word(String::from_utf8_lossy(tag).into())].into_iter().chain(values).collect()
    }

    fn line(&mut self, line: Line, is_repeated: bool) -> Item {
        let choices: &[&str] = if is_repeated && line.array.is_none() { &OTHERS } else { &SIZES };
        let names: Vec<String> = (0..line.singles).map(|_| self.name(choices)).collect();
        if !is_repeated {
            self.singles.extend(names.clone());
        }
        let length = line.array.map(|count| self.count(count, names.last()));
        let array = length.map(|length| Field::Array(self.name(&ARRAYS), length));
        Item::Line(names.into_iter().map(Field::Value).chain(array).collect())
    }

    fn name(&mut self, choices: &[&str]) -> String {
        let numbered = (2..).flat_map(|number| choices.iter().map(move |name| format!("{name}{number}")));
        let name = choices
            .iter()
            .map(|name| name.to_string())
            .chain(numbered)
            .find(|name| !self.used.contains(name));
        self.used.extend(name.clone());
        name.unwrap_or_default()
    }

    fn count(&mut self, count: Count, own: Option<&String>) -> String {
        let single = |index: usize| self.singles.get(index).cloned().unwrap_or_default();
        match count {
            Count::Plus(index, 0) => single(index),
            Count::Plus(index, number) => format!("{}{number:+}", single(index)),
            Count::Twice(index) => format!("2*{}", single(index)),
            Count::PowerOfTwo(index) => format!("2^{}", single(index)),
            Count::Fixed(count) if !self.opens_fixed_counts => count.to_string(),
            Count::Rising => "i".into(),
            Count::Falling(index) => format!("{}-i", single(index)),
            Count::Own => own.cloned().unwrap_or_default(),
            Count::Fixed(_) | Count::Open => self.name(&SIZES) + "?",
        }
    }
}
