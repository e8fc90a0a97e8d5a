//! A package's output validator, and its input validators.

use std::fs::File;

use anyhow::{Result, bail, ensure};
use judge_base::files::{self, About};
use judge_base::verdict::Verdict;
use judge_toolchain::WorkFiles;
use rayon::prelude::*;

use super::data::{self, TestCase};
use super::programs::{MaybeProgram, ProgramReader, is_checktestdata, programs_in};
use crate::pipeline::{Pipeline, Prepared, Request, Role};
use crate::run::Case;

/// Returns the output validator, or `None` for the default one. A package that cannot be judged at all comes out as
/// unsupported.
pub fn of_output(reader: &ProgramReader) -> Result<Option<MaybeProgram>> {
    let unsupported = |what: &str| Ok(Some(Err(format!("{what} is not supported"))));
    if let Some(what) = &reader.metadata.unsupported {
        return unsupported(what);
    }
    let Some(name) = reader.metadata.validator_folder else { return Ok(None) };
    let folder = reader.package.join(name);
    let path = match &programs_in(&folder)?[..] {
        [only] if only.is_dir() || name == "output_validators" => only.clone(),
        _ if name == "output_validator" => folder,
        _ => return unsupported("more than one output validator"),
    };
    Ok(Some(reader.validator(&path)?.map_err(|reason| format!("its output validator cannot run: {reason}"))))
}

/// Returns the program in graders/.
pub fn grader(reader: &ProgramReader) -> Result<MaybeProgram> {
    match &programs_in(&reader.package.join("graders"))?[..] {
        [only] => Ok(reader.validator(only)?.map_err(|reason| format!("its grader cannot run: {reason}"))),
        _ => bail!("it has `grading: custom`, which needs one program in graders/"),
    }
}

/// Adds the input validators that can run here, and says whether those are all.
pub fn add_of_input(reader: &ProgramReader, request: &mut Request, warn: &dyn Fn(&str)) -> Result<bool> {
    let mut has_all = true;
    for folder in ["input_validators", "input_format_validators"] {
        for path in programs_in(&reader.package.join(folder))? {
            let name = format!("{folder}/{}", files::name(&path));
            match reader.validator(&path)? {
                Ok(ready) => ready.add_to(request, Role::InputValidator(name)),
                Err(reason) => {
                    has_all = false;
                    warn(&format!("skipped {name}: {reason}"));
                }
            }
        }
    }
    Ok(has_all)
}

/// Returns a line for each input that is not as legal, or as illegal, as its folder says.
pub fn check_inputs(
    reader: &ProgramReader,
    prepared: &Prepared,
    has_all: bool,
    cases: &[&TestCase],
    warn: &dyn Fn(&str),
) -> Result<Vec<String>> {
    let Pipeline { engine, cancel, .. } = reader.pipeline;
    let mut validators = Vec::new();
    for (role, _) in
        prepared.request.programs.iter().filter(|(role, _)| matches!(role, Role::InputValidator(_)))
    {
        let name = files::stem(role.name().as_ref());
        validators.push((
            prepared.program(role).map_err(|fault| fault.of_helper(&name))?,
            name,
            is_checktestdata(role.name().as_ref()),
        ));
    }
    let objection = |test: &TestCase| {
        for (validator, name, is_script) in &validators {
            let (args, approval) = if *is_script { (Vec::new(), 0) } else { (test.input_flags(name), 42) };
            // A validator with a `run` script has a folder of its own, which the case's files have to join.
            let own =
                validator.command.folder.iter().filter(|_| !test.files.copies.is_empty()).map(Into::into);
            let files =
                WorkFiles { copies: own.chain(test.files.copies.clone()).collect(), ..WorkFiles::default() };
            let validator = validator.clone().with_args(args).with_files(&files);
            let input = File::open(&test.case.input).reading(&test.case.input)?;
            if let Err(reason) = engine.validate(&validator, &[approval], &input, cancel)? {
                return Ok(Some(format!(
                    "the input validator `{name}` rejects {}: {reason}",
                    test.case.name
                )));
            }
        }
        Ok(None)
    };
    let mut flaws: Vec<String> = engine
        .pool
        .install(|| cases.par_iter().filter_map(|test| objection(test).transpose()).collect::<Result<_>>())?;
    let invalid = data::read(reader.package, &["invalid_input"], reader.metadata, warn)?;
    if !has_all && !invalid.is_empty() {
        warn("skipped data/invalid_input: an input validator is missing");
        return Ok(flaws);
    }
    for test in &invalid {
        flaws.extend(
            objection(test)?.is_none().then(|| format!("no input validator rejects {}", test.case.name)),
        );
    }
    Ok(flaws)
}

/// Returns a line for each of `cases` whose .out file is not as right, or as wrong, as its folder says.
pub fn check_outputs(pipeline: Pipeline, cases: &[Case]) -> Result<Vec<String>> {
    let flaw = |case: &Case| {
        let output = case.input.with_extension("out");
        // A pipe could be waited on for ever.
        ensure!(output.is_file(), "{} is missing, or is no file", files::shown(&output));
        let ruling = pipeline.engine.judge_file(case, &output, pipeline.cancel)?;
        let name = &case.name;
        let said = ruling.message.unwrap_or_default();
        Ok(match (ruling.verdict, name.starts_with("valid_output/")) {
            (Verdict::JudgeError, _) => bail!("on {name}, {said}"),
            (Verdict::Accepted, false) => Some(format!("the output validator accepts {name}")),
            (Verdict::WrongAnswer, true) => Some(format!("the output validator rejects {name}: {said}")),
            _ => None,
        })
    };
    pipeline.engine.pool.install(|| cases.par_iter().filter_map(|case| flaw(case).transpose()).collect())
}
