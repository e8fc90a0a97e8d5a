//! Adapts a case to the program that takes it. A LeetCode class reads calls, and its answers are JSON values.

use std::fs::File;
use std::io::{Read, Seek};

use anyhow::{Result, ensure};
use judge_base::files;
use judge_inputs::leetcode::Calls;
use judge_toolchain::Program;

use super::{Case, Rules};
use crate::check::{AnyOrder, Difference, ValueComparison};

/// An adapter presents one case to one program.
#[derive(Default)]
pub enum Adapter {
    /// The program reads the case as it is.
    #[default]
    Plain,
    Class(Calls),
}

impl Adapter {
    /// Reads `input` only if the program cannot take it as it is.
    pub fn new(program: &Program, input: &mut dyn Read) -> Result<Self> {
        let calls = program.interface.as_ref().map(|interface| interface.calls(input)).transpose()?;
        Ok(calls.map_or(Self::Plain, Self::Class))
    }

    /// Returns the adapter that makes the calls of other cases first, if `case` is one of those that run together.
    pub fn for_second_run(program: &Program, case: &Case, mut input: &File) -> Result<Option<Self>> {
        let Rules { jury, run_together, .. } = &*case.rules;
        let is_chosen = jury.passes == 1 && run_together.contains(&case.input);
        let Some(interface) = program.interface.as_ref().filter(|_| is_chosen) else { return Ok(None) };
        let earlier = run_together.iter().flat_map(|path| files::read_lossy(path)).map(String::into_bytes);
        input.rewind()?;
        Ok(Some(Self::Class(interface.calls_after(&Vec::from_iter(earlier), &mut input)?)))
    }

    pub fn check_can_interact(program: &Program) -> Result<()> {
        ensure!(program.interface.is_none(), "a class cannot talk to an interactor; give it a `main`");
        Ok(())
    }

    /// Returns whether the program's stderr also holds what it printed.
    pub fn prints_to_stderr(program: &Program) -> bool {
        program.interface.is_some()
    }

    /// Returns the file that the program reads in place of the case, if there is one.
    pub fn input(&self) -> Option<&File> {
        self.calls().map(|calls| &calls.file)
    }

    /// Compares the program's output with the answer.
    pub fn difference(
        &self,
        rules: &Rules,
        input: &mut File,
        answer: &mut File,
        output: &mut (impl Read + Seek),
    ) -> Result<Option<Difference>> {
        let Some(any_order) = rules.any_order.or(self.calls().map(|_| AnyOrder::None)) else {
            return Ok(Difference::find(&rules.comparison, answer, output)?);
        };
        let is_design = self.calls().is_some_and(|calls| calls.is_design);
        let comparison = ValueComparison { tolerance: rules.comparison.tolerance, any_order, is_design };
        comparison.difference(input, answer, output)
    }

    fn calls(&self) -> Option<&Calls> {
        match self {
            Self::Plain => None,
            Self::Class(calls) => Some(calls),
        }
    }
}
