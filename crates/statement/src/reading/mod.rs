//! From a statement's sections to its input.spec.
//!
//! ```text
//! text -> spelling, lex, parser, tokens -> sentences of words and formulas
//!      -> grammar, with phrases/         -> facts
//!      -> format, prose                  -> layouts, of which the samples choose one
//!      -> promises, constraints          -> lines, of which the samples settle which hold
//! ```

mod constraints;
mod drafted;
mod facts;
mod format;
mod formula;
mod grammar;
mod kinds;
mod layout;
mod lex;
mod names;
mod parser;
mod promises;
mod prose;
mod repair;
mod runs;
mod settle;
mod spelling;
mod terminals;
mod tokens;

use judge_inputs::leetcode::Signature;
use judge_inputs::spec::{self, Source};

use crate::Statement;
use layout::Layout;
use lex::Code;
use settle::Samples;

pub fn spec(statement: &Statement, signature: Option<&Signature>) -> Option<Source> {
    let sections = &statement.sections;
    let inputs: Vec<&[u8]> = statement.samples.iter().map(|sample| sample.input.as_bytes()).collect();
    let said = facts::read(sections, Code::Characters, &[]);
    if std::env::var("SAID").is_ok() { for s in &said { eprintln!("{} [{}] {:?}", s.text, s.is_understood, s.cues); for f in &s.facts { eprintln!("    {} {:?}", if f.is_hint {"hint"} else {""}, f.readings.iter().map(|r| formula::joined(r)).collect::<Vec<_>>()); } } for l in format::read(sections).into_iter().chain(prose::read(&said)) { eprintln!("{:?}", l.items()); } }
    let stated: Vec<Layout> = format::read(sections).into_iter().chain(prose::read(&said)).collect();
    let fitting = stated.iter().find_map(|layout| layout.fitted(&inputs));
    let is_layout_guessed = fitting.is_none();
    let mut layout = fitting.or_else(|| {
        let names = stated.first().map_or(&[][..], |layout| &layout.variables);
        Layout::of_draft(&spec::draft_layout(&inputs)?, names)?.fitted(&inputs)
    })?;
    promises::prepare(&mut layout, &said);
    let is_flattened = sections.is_copied && !said.iter().any(|sentence| sentence.text.contains('^'));
    let promises = promises::all(&layout, &said, is_flattened);
    let heading = Some("Read from the statement.".into());
    let bare = Source { heading, layout: layout.items()?, is_layout_guessed, ..Source::default() };
    Samples { inputs: &inputs, signature }.settle(bare, &promises, &said)
}
