//! A draft for a LeetCode signature, which has constraints only.

use super::{Fit, class, guesses, marked};
use crate::leetcode::{Signature, Type};
use crate::spec::model::{Kind, Spec};
use crate::spec::parse::{item, length};
use crate::spec::walk::Values;

const HEADING: &str =
    "# Drafted from the cases. Put the statement's limits in place of the lines marked as guesses.\n";

pub fn draft(inputs: &[&[u8]], layout: &Signature, fit: Fit) -> Option<String> {
    let read = |lines: &[String]| {
        let spec = Spec::parse_unbounded(&lines.join("\n"), Some(layout)).ok()?;
        let values = inputs.iter().map(|input| spec.read(input).ok()).collect::<Option<Vec<_>>>()?;
        Some((spec, values))
    };
    let texts = layout.parameters().filter(|(_, kind)| matches!(kind.innermost().0, Type::Text | Type::Char));
    let mut texts: Vec<String> = texts.map(|(name, kind)| item(name, kind.innermost().1)).collect();
    texts.sort();
    texts.dedup();
    let (spec, values) = read(&Vec::from_iter(texts.iter().map(|text| format!("{text} in [ -~]"))))?;
    let mut known: Vec<String> =
        texts.iter().map(|text| format!("{text} in [{}]", class(&letters(text, &spec, &values)))).collect();
    for choices in equalities(layout) {
        let holds = |line: &String| read(&[&known[..], std::slice::from_ref(line)].concat()).is_some();
        let first = choices.into_iter().find(holds);
        known.extend(first);
    }
    let mut lines: Vec<String> = Vec::new();
    for line in guesses::constraints(known.join("\n"), inputs, Some(layout), fit)?.into_iter().chain(known) {
        lines.extend((!lines.contains(&line)).then_some(line));
    }
    let text = format!("{HEADING}{}", marked(&lines));
    Spec::parse_for(&text, Some(layout)).is_ok().then_some(text)
}

/// All that the variables called `name` hold, or the alphabet if that is nothing.
fn letters(name: &str, spec: &Spec, values: &[Values]) -> Vec<u8> {
    let mut letters = Vec::new();
    for (var, column) in
        values.iter().flat_map(|values| spec.vars.iter().zip(&values.0)).filter(|(var, _)| var.name == name)
    {
        match &var.kind {
            Kind::Word(words) => {
                letters.extend(column.numbers.iter().flat_map(|&place| words[place as usize].bytes()))
            }
            _ => letters.extend(&column.letters),
        }
    }
    if letters.is_empty() { (b'a'..=b'z').collect() } else { letters }
}

/// What the lengths of each list may equal, the likeliest first.
fn equalities(layout: &Signature) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    let mut earlier = Vec::new();
    for (name, kind) in layout.first.parameters.iter().filter(|(_, kind)| matches!(kind, Type::List(_))) {
        all.push(earlier.iter().map(|other| format!("{} = {other}", length(name, 0))).collect());
        earlier.push(length(name, 0));
        if kind.innermost().1 == 2 {
            let row = length(name, 1);
            let counts = [length(name, 0), "2".into(), "3".into(), format!("{name}_columns")];
            all.push(counts.map(|count| format!("{row} = {count}")).into());
        }
    }
    all
}
