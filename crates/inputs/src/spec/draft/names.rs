//! A layout as the lines of a spec.

use super::Fit;
use super::layout::{Count, Layout, Line, Part};

const SIZES: [&str; 4] = ["n", "m", "k", "q"];
const ARRAYS: [&str; 5] = ["a", "b", "c", "d", "e"];
const OTHERS: [&str; 10] = ["x", "y", "z", "u", "v", "w", "p", "r", "f", "g"];

#[derive(Default)]
struct Writer {
    text: String,
    depth: usize,
    used: Vec<String>,
    singles: Vec<String>,
    opens_fixed_counts: bool,
}

pub fn write(layout: &Layout, fit: Fit) -> String {
    let mut writer = Writer { opens_fixed_counts: fit == Fit::Loose, ..Writer::default() };
    if layout.has_sub_tests {
        writer.text = "t\nrepeat t:\n".into();
        writer.depth = 1;
    }
    for part in &layout.parts {
        match part {
            Part::Line(line) => writer.line(*line, false),
            Part::Repeat(count, lines) => {
                writer.repeat(*count, |writer| lines.iter().for_each(|line| writer.line(*line, true)))
            }
            Part::Either(count, widths) => writer.repeat(*count, |writer| {
                writer.put("either:");
                for (tag, &width) in widths {
                    let tag = String::from_utf8_lossy(tag);
                    let mut items = vec![if tag.bytes().all(|letter| letter.is_ascii_digit()) {
                        tag.into()
                    } else {
                        format!("\"{tag}\"")
                    }];
                    items.extend((0..width).map(|_| writer.name(&OTHERS)));
                    writer.put(&format!("    {}", items.join(" ")));
                }
            }),
        }
    }
    writer.text
}

impl Writer {
    fn put(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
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

    fn line(&mut self, line: Line, is_repeated: bool) {
        let choices: &[&str] = if is_repeated && line.array.is_none() { &OTHERS } else { &SIZES };
        let mut items: Vec<String> = (0..line.singles).map(|_| self.name(choices)).collect();
        if !is_repeated {
            self.singles.extend(items.clone());
        }
        if let Some(count) = line.array {
            let count = self.count(count, items.last());
            items.push(format!("{}[{count}]", self.name(&ARRAYS)));
        }
        self.put(&items.join(" "));
    }

    fn repeat(&mut self, count: Count, body: impl FnOnce(&mut Self)) {
        let count = self.count(count, None);
        self.put(&format!("repeat {count}:"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }
}
