//! Matches tokens against the rows of the phrase files, and returns what the rows say that they mean.
//!
//! A file has rules. A rule is its name and a colon, and then indented rows: `PATTERN => TEMPLATE; TEMPLATE`.
//!
//! | in a pattern | matches |
//! | --- | --- |
//! | `word`, `a/b` | that word; one of those words. Each Chinese character is a word. |
//! | `(a b\|c)`, `[a b\|c]` | one of the sequences; one of them or nothing |
//! | `<rule>`, `<rule2>`, `<_rule>` | a rule or a terminal; the same under a second name; the same, with its meaning dropped |
//!
//! A match means a list of texts. A template makes one for each that its `{rule}` means; `{rule,}` joins them with
//! commas, and `{quality@names}` puts the names for the `@` in each quality. What no template names is passed on.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;

use super::terminals;
use super::tokens::Token;

const FILES: [&str; 5] = [
    include_str!("phrases/layout.txt"),
    include_str!("phrases/promises.txt"),
    include_str!("phrases/remarks.txt"),
    include_str!("phrases/leetcode.txt"),
    include_str!("phrases/chinese.txt"),
];

/// Stands for the `@` of a template, which a statement's own `@` must not be taken for.
const SUBJECT: &str = "\u{1}";

/// No phrase is tried on a longer sentence.
const MOST_TOKENS: usize = 160;

static RULES: LazyLock<HashMap<&str, Vec<Row>>> = LazyLock::new(load);

struct Row {
    pattern: Vec<Element>,
    templates: Vec<String>,
}

enum Element {
    Words(Vec<&'static str>),
    /// The name under which the meaning is kept, and the rule.
    Rule(&'static str, &'static str),
    Choice(Vec<Vec<Element>>),
}

#[derive(Clone)]
pub struct Match {
    pub end: usize,
    /// How often tokens were passed over unread. Of two matches, the one with fewer wins, and else the earlier row.
    pub skipped: usize,
    pub meaning: Rc<[String]>,
}

/// A row that has matched up to some element.
#[derive(Clone)]
struct Progress {
    end: usize,
    skipped: usize,
    captures: Vec<(&'static str, Rc<[String]>)>,
}

pub struct Matcher<'a> {
    tokens: &'a [Token],
    known: HashMap<(&'static str, usize), Rc<[Match]>>,
}

impl<'a> Matcher<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        Self { tokens, known: HashMap::new() }
    }

    /// Returns what all the tokens mean by `rule`.
    pub fn whole(&mut self, rule: &'static str) -> Option<Rc<[String]>> {
        let end = self.tokens.len();
        let matches = (end <= MOST_TOKENS).then(|| self.matches(rule, 0))?;
        matches.iter().find(|found| found.end == end).map(|found| found.meaning.clone())
    }

    /// Returns the meaning of the longest match of `rule` at each place where one starts, with no overlaps.
    pub fn search(&mut self, rule: &'static str) -> Vec<Rc<[String]>> {
        let mut found = Vec::new();
        let mut start = 0;
        while start < self.tokens.len() {
            let longest = self.matches(rule, start).iter().max_by_key(|one| one.end).cloned();
            start = longest.as_ref().map_or(0, |one| one.end).max(start + 1);
            found.extend(longest.map(|one| one.meaning));
        }
        found
    }

    /// Returns where the first match of `rule` starts.
    pub fn first(&mut self, rule: &'static str) -> Option<usize> {
        (0..self.tokens.len()).find(|&start| !self.matches(rule, start).is_empty())
    }

    fn matches(&mut self, rule: &'static str, start: usize) -> Rc<[Match]> {
        if let Some(known) = self.known.get(&(rule, start)) {
            return known.clone();
        }
        let Some(rows) = RULES.get(rule) else { return terminals::matches(rule, self.tokens, start).into() };
        // A list is a rule that ends in itself, so the length of a match bounds the depth of these calls.
        let mut found: Vec<Match> = Vec::new();
        for row in rows {
            let begun = Progress { end: start, skipped: 0, captures: Vec::new() };
            for done in self.sequence(&row.pattern, vec![begun]) {
                if found.iter().all(|other| other.end != done.end || other.skipped > done.skipped) {
                    found.retain(|other| other.end != done.end);
                    found.push(Match {
                        end: done.end,
                        skipped: done.skipped,
                        meaning: row.meaning(&done).into(),
                    });
                }
            }
        }
        self.known.entry((rule, start)).or_insert(found.into()).clone()
    }

    fn sequence(&mut self, elements: &'static [Element], mut states: Vec<Progress>) -> Vec<Progress> {
        for element in elements {
            if states.is_empty() {
                break;
            }
            states = self.step(element, states);
        }
        states
    }

    fn step(&mut self, element: &'static Element, mut states: Vec<Progress>) -> Vec<Progress> {
        let mut next = Vec::new();
        match element {
            Element::Words(words) => {
                states.retain_mut(|state| {
                    state.end += 1;
                    self.tokens.get(state.end - 1).is_some_and(|token| words.contains(&&*token.word))
                });
                return states;
            }
            Element::Choice(sequences) => {
                for sequence in sequences {
                    next.extend(self.sequence(sequence, states.clone()));
                }
            }
            Element::Rule(name, rule) => {
                for state in states {
                    for found in self.matches(rule, state.end).iter() {
                        let mut captures = state.captures.clone();
                        captures.push((name, found.meaning.clone()));
                        next.push(Progress {
                            end: found.end,
                            skipped: state.skipped + found.skipped,
                            captures,
                        });
                    }
                }
            }
        }
        if next.len() > 1 {
            next.sort_by_key(|state| (std::cmp::Reverse(state.end), state.skipped));
            next.dedup_by_key(|state| state.end);
        }
        next
    }
}

impl Row {
    fn meaning(&self, done: &Progress) -> Vec<String> {
        let mut used = Vec::new();
        let mut meaning: Vec<String> =
            self.templates.iter().flat_map(|template| fill(template, done, &mut used)).collect();
        let passed_on =
            done.captures.iter().filter(|(name, _)| !name.starts_with('_') && !used.contains(name));
        meaning.extend(passed_on.flat_map(|(_, texts)| texts.iter().cloned()));
        meaning
    }
}

fn fill<'a>(template: &'a str, done: &Progress, used: &mut Vec<&'a str>) -> Vec<String> {
    let Some((before, (field, after))) =
        template.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return vec![template.into()];
    };
    let mut captured = |name: &'a str| -> Vec<String> {
        used.push(name);
        done.captures
            .iter()
            .filter(|(own, _)| *own == name)
            .flat_map(|(_, texts)| texts.iter().cloned())
            .collect()
    };
    let values = if let Some(name) = field.strip_suffix(',') {
        let joined = captured(name).join(", ");
        // Values may have no names, but no other fact does without a part.
        Vec::from_iter((!joined.is_empty() || before == "values(").then_some(joined))
    } else if let Some((qualities, subjects)) = field.split_once(SUBJECT) {
        let subject = match subjects {
            "?length" => format!("len({SUBJECT})"),
            pronoun if pronoun.starts_with('?') => pronoun.into(),
            names => format!("each({})", captured(names).join(", ")),
        };
        captured(qualities).iter().map(|quality| quality.replace(SUBJECT, &subject)).collect()
    } else {
        captured(field)
    };
    let ends = fill(after, done, used);
    values.iter().flat_map(|value| ends.iter().map(move |end| format!("{before}{value}{end}"))).collect()
}

fn load() -> HashMap<&'static str, Vec<Row>> {
    let mut rules: HashMap<&str, Vec<Row>> = HashMap::new();
    let mut rule = "";
    for line in FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.trim_start().starts_with('#'))
    {
        if let Some(row) = line.strip_prefix("    ") {
            let (mut pattern, templates) = row.split_once("=>").unwrap_or((row, ""));
            let templates = templates.split(';').map(str::trim).filter(|template| !template.is_empty());
            let templates = templates.map(|template| template.replace('@', SUBJECT)).collect();
            rules.entry(rule).or_default().push(Row { pattern: elements(&mut pattern), templates });
        } else if let Some(name) = line.strip_suffix(':') {
            rule = name;
        }
    }
    rules
}

/// Reads a pattern up to the end of its sequence.
fn elements(pattern: &mut &'static str) -> Vec<Element> {
    let mut sequence = Vec::new();
    loop {
        *pattern = pattern.trim_start();
        let Some(first) = pattern.chars().next().filter(|first| !"|)]".contains(*first)) else {
            return sequence;
        };
        if "([".contains(first) {
            // Of two ways to match, the one that leaves an optional part out comes first.
            let mut choices = Vec::from_iter((first == '[').then(Vec::new));
            while !pattern.starts_with([')', ']']) {
                *pattern = &pattern[1..];
                choices.push(elements(pattern));
            }
            *pattern = &pattern[1..];

            sequence.push(Element::Choice(choices));
            continue;
        }
        let word;
        (word, *pattern) = pattern.split_at(pattern.find(|c| " |()[]".contains(c)).unwrap_or(pattern.len()));
        sequence.push(match word.strip_prefix('<').and_then(|name| name.strip_suffix('>')) {
            Some(name) => Element::Rule(
                name,
                name.trim_start_matches('_').trim_end_matches(|c: char| c.is_ascii_digit()),
            ),
            None if word.split('/').all(|one| one.is_ascii() || one.chars().count() == 1) => {
                Element::Words(word.split('/').collect())
            }
            None => Element::Choice(word.split('/').map(characters).collect()),
        });
    }
}

fn characters(word: &'static str) -> Vec<Element> {
    word.split_inclusive(|c: char| !c.is_ascii()).map(|character| Element::Words(vec![character])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn references(elements: &[Element], found: &mut Vec<(&'static str, &'static str)>) {
        for element in elements {
            match element {
                Element::Rule(name, rule) => found.push((name, rule)),
                Element::Choice(sequences) => sequences.iter().for_each(|inner| references(inner, found)),
                Element::Words(_) => {}
            }
        }
    }

    #[test]
    fn each_row_names_only_rules_that_exist_and_captures_that_it_makes() {
        for (own, row) in RULES.iter().flat_map(|(own, rows)| rows.iter().map(move |row| (own, row))) {
            let mut found = Vec::new();
            references(&row.pattern, &mut found);
            for (_, rule) in &found {
                assert!(RULES.contains_key(rule) || terminals::NAMES.contains(rule), "{own}: <{rule}>");
            }
            let mut used = Vec::new();
            let nothing = Progress { end: 0, skipped: 0, captures: Vec::new() };
            row.templates.iter().for_each(|template| drop(fill(template, &nothing, &mut used)));
            for name in used {
                assert!(found.iter().any(|(own, _)| *own == name), "{own}: {{{name}}}");
            }
        }
    }
}
