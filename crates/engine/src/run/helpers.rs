//! Runs a problem's generator, its validator, and the solution that gives the answers.

use std::fs::File;
use std::io::{self, Write};

use anyhow::{Result, bail};
use judge_base::cancel::Cancel;
use judge_base::limits::Limits;
use judge_base::verdict::Fault;
use judge_base::{files, text};
use judge_process::{Cause, Ended, Exit, Launchers};
use judge_toolchain::Program;

use super::adapter::Adapter;
use super::{Engine, stage};
use crate::check::{fault_of_run, trouble};

/// A workspace's validator may follow either convention.
pub const VALIDATOR_APPROVALS: [i32; 2] = [0, 42];

type Streams<'a> = (Option<&'a File>, &'a mut dyn Write);

impl Engine {
    /// Runs `program` for its output. The inner error is the program's own fault.
    pub fn produce(
        &self,
        program: &Program,
        limits: &Limits,
        (input, output): Streams,
        cancel: &Cancel,
    ) -> Result<Result<(), Fault>> {
        let adapter = input.map_or(Ok(Adapter::Plain), |mut case| Adapter::new(program, &mut case))?;
        let input = adapter.input().or(input);
        self.overlap.shared(|| produce(&self.launchers, program, limits, (input, output), cancel)).0
    }

    /// Runs `gen SEED SIZE`. AtCoder's generator is given the seed in a file, and no size.
    pub fn generate(
        &self,
        generator: &Program,
        seed: u64,
        size: u64,
        cancel: &Cancel,
    ) -> Result<Result<Vec<u8>, Fault>> {
        let mut args = [seed, size].map(|n| n.to_string()).to_vec();
        let mut seeds = None;
        if let Some(name) = generator.files.as_ref().and_then(|files| files.input.clone()) {
            args = vec![name];
            seeds = Some(files::unnamed(format!("{seed}\n").as_bytes())?);
        }
        let generator = generator.clone().with_args(args);
        let mut input = Vec::new();
        let limits = Limits { output: None, ..Limits::JURY };
        Ok(self.produce(&generator, &limits, (seeds.as_ref(), &mut input), cancel)?.map(|()| input))
    }

    /// Runs `validator`. The inner error says why `input` is illegal. `approvals` are the exit statuses that say it
    /// is legal.
    pub fn validate(
        &self,
        validator: &Program,
        approvals: &[i32],
        input: &File,
        cancel: &Cancel,
    ) -> Result<Result<(), String>> {
        let (ended, _) = self
            .overlap
            .shared(|| run(&self.launchers, validator, &Limits::JURY, (Some(input), &mut io::sink()), cancel))
            .0?;
        Ok(match ended.facts.exit {
            _ if ended.facts.stop.is_some() => {
                bail!("the validator failed: {}", trouble(&ended, &Limits::JURY))
            }
            Exit::Code(code) if approvals.contains(&code) => Ok(()),
            // A failed `assert` aborts, and is the plainest way to reject.
            Exit::Crash { cause, .. } if cause != Cause::Abort => {
                bail!("the validator failed: {}", trouble(&ended, &Limits::JURY))
            }
            exit if ended.stderr.trim().is_empty() => Err(exit.to_string()),
            _ => Err(text::shortened(ended.stderr.trim(), 1000)),
        })
    }
}

/// Works as [`Engine::produce`] does, for a caller that has the launchers and cannot borrow the engine.
pub fn produce(
    launchers: &Launchers,
    program: &Program,
    limits: &Limits,
    streams: Streams,
    cancel: &Cancel,
) -> Result<Result<(), Fault>> {
    let (ended, missing) = run(launchers, program, limits, streams, cancel)?;
    Ok(fault_of_run(program, &ended, limits).or(missing).map_or(Ok(()), Err))
}

fn run(
    launchers: &Launchers,
    program: &Program,
    limits: &Limits,
    (input, output): Streams,
    cancel: &Cancel,
) -> Result<(Ended, Option<Fault>)> {
    let sink = (output, limits.output_given(0));
    stage::run(&mut launchers.lease(&program.command)?, (program, limits.into()), input, sink, cancel)
}
