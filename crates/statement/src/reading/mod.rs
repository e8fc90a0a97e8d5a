//! From a statement's sections to its input.spec.

use judge_inputs::leetcode::Signature;
use judge_inputs::spec::Source;

use crate::Statement;

pub fn spec(_statement: &Statement, _signature: Option<&Signature>) -> Option<Source> {
    None
}
