//! Cuts the lines of a statement at its headings.

use crate::answer::is_sentence;
use crate::heading::{Heading, Role};

/// Further headings count as text.
pub const MOST_HEADINGS: usize = 500;

/// The lines below a heading.
pub struct Section<'a> {
    pub role: Role,
    pub number: Option<u32>,
    /// The line of the heading, without the text that follows it there.
    pub heading: &'a str,
    pub lines: Vec<&'a str>,
}

impl Section<'_> {
    fn first_line(&self) -> &str {
        let has_text = |line: &&str| !line.is_empty() && Fence::open(line).is_none();
        self.lines.iter().map(|line| line.trim()).find(has_text).unwrap_or_default()
    }

    /// A copy may break the sentence over lines, at each formula.
    fn starts_with_sentence(&self) -> bool {
        let text = self.lines.join(" ");
        is_sentence(self.first_line()) || is_sentence(&text) && text.trim_end().ends_with('.')
    }
}

/// The line that opens a code block of Markdown.
pub struct Fence<'a> {
    indent: &'a str,
    marks: &'a str,
    /// The block's language.
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    pub fn open(line: &'a str) -> Option<Self> {
        let (indent, text) = line.split_at(line.len() - line.trim_start_matches(' ').len());
        let (marks, info) = text.split_at(text.len() - text.trim_start_matches('`').len());
        (marks.len() >= 3 && !info.contains('`')).then_some(Self { indent, marks, info })
    }

    /// Returns how many of the lines after the fence are inside the block.
    pub fn length(&self, lines: &[&str]) -> usize {
        let closes = |fence: Fence| fence.marks.len() >= self.marks.len() && fence.info.trim().is_empty();
        lines.iter().take_while(|line| !Fence::open(line).is_some_and(closes)).count()
    }

    pub fn unindented<'b>(&self, line: &'b str) -> &'b str {
        line.strip_prefix(self.indent).unwrap_or(line)
    }
}

/// Returns the lines one by one, but each code block whole, with its fences.
pub fn pieces<'a, 'b>(mut lines: &'b [&'a str]) -> impl Iterator<Item = &'b [&'a str]> {
    std::iter::from_fn(move || {
        let length = Fence::open(lines.first()?).map_or(1, |fence| fence.length(&lines[1..]) + 2);
        lines.split_off(..length.min(lines.len()))
    })
}

/// The first section is the legend, which needs no heading.
pub fn sections<'a>(lines: &[&'a str]) -> Vec<Section<'a>> {
    let mut sections = vec![Section { role: Role::Legend, number: None, heading: "", lines: Vec::new() }];
    for piece in pieces(lines) {
        match piece {
            [line] => add_line(&mut sections, line),
            [_, inside @ .., _] if holds_example(inside) && !awaits_data(&sections) => {
                inside.iter().for_each(|line| add_line(&mut sections, line));
            }
            block => sections.last_mut().into_iter().for_each(|open| open.lines.extend(block)),
        }
    }
    sections
}

/// LeetCode puts the headings of an example inside its code block.
fn holds_example(lines: &[&str]) -> bool {
    let mut roles = lines.iter().filter_map(|line| Heading::read(line)).map(|heading| heading.role);
    roles.any(|role| matches!(role, Role::Input | Role::SampleInput))
        && roles.any(|role| matches!(role, Role::Output | Role::SampleOutput))
}

fn awaits_data(sections: &[Section]) -> bool {
    sections.last().is_some_and(|open| is_data(open.role) && open.first_line().is_empty())
}

fn is_data(role: Role) -> bool {
    matches!(role, Role::Input | Role::Output | Role::SampleInput | Role::SampleOutput)
}

fn add_line<'a>(sections: &mut Vec<Section<'a>>, line: &'a str) {
    match Heading::read(line).filter(|heading| starts_section(heading, sections)) {
        Some(Heading { role, number, rest, .. }) => {
            let heading = &line[..line.len() - rest.len()];
            sections.push(Section { role, number, heading, lines: vec![rest] });
        }
        None => sections.last_mut().into_iter().for_each(|open| open.lines.push(line)),
    }
}

fn starts_section(heading: &Heading, before: &[Section]) -> bool {
    let is_past = |wanted: fn(Role) -> bool| before.iter().any(|section| wanted(section.role));
    match heading.role {
        _ if before.len() > MOST_HEADINGS => false,
        // A word such as "problem" may well be a line of a sample.
        Role::Legend => heading.is_marked || !is_past(is_data),
        // A remark that starts with "Note:" belongs to the section that it stands in.
        Role::Notes | Role::Hints | Role::Explanation if !heading.rest.is_empty() => {
            is_past(Role::is_about_examples) || !before.last().is_some_and(is_description)
        }
        _ => true,
    }
}

fn is_description(section: &Section) -> bool {
    !is_data(section.role) || is_sentence(section.first_line())
}

/// Whether the input of an example is a list of arguments, or of calls to a class.
pub fn is_leetcode(sections: &[Section]) -> bool {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let Some(first) = sections.iter().position(|section| section.role == Role::Input) else { return false };
    let line = sections[first].first_line().trim_start_matches('`');
    let is_on_heading = sections[first].lines.first().is_some_and(|rest| !rest.is_empty());
    let has_arguments = line.split_once('=').is_some_and(|(name, _)| is_name(name.trim_end()));
    sections[..first].iter().any(|section| section.role == Role::Examples)
        && (has_arguments && (is_on_heading || !is_sentence(line))
            || line.starts_with("[\"")
            || is_on_heading && line.starts_with(['"', '[']))
}

/// Tells the "Input" and "Output" of an example from those that head the description of the formats.
pub fn mark_examples(sections: &mut [Section], has_no_formats: bool) {
    let is_input = |section: &Section| matches!(section.role, Role::Input | Role::SampleInput);
    let first_input = sections.iter().position(is_input).unwrap_or(0);
    // The legend may have an example of its own, before the formats.
    let is_format = sections.get(first_input).is_some_and(Section::starts_with_sentence)
        && sections[first_input..].iter().any(|section| section.role.is_about_examples());
    let start = if is_format && !has_no_formats { first_input } else { 0 };
    let mut is_example = has_no_formats;
    for section in &mut sections[start..] {
        match section.role {
            Role::Input if is_example => section.role = Role::SampleInput,
            Role::Output if is_example => section.role = Role::SampleOutput,
            role => is_example |= role.is_about_examples(),
        }
    }
}

/// Returns the text before the examples.
pub fn description(sections: &[Section]) -> String {
    let before = sections.iter().take_while(|section| section.role != Role::SampleInput);
    before.flat_map(|section| section.lines.iter().copied()).collect::<Vec<_>>().join("\n")
}
