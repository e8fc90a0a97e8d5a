//! A package's output validator, and its input validators.

use std::fs::File;

use anyhow::Result;
use rayon::prelude::*;

use super::data::{self, TestCase};
use super::programs::{Reader, Recipe, programs_in};
use crate::files::{self, About};

/// `None` for the default one. A package that cannot be judged at all comes out as unsupported.
pub fn of_output(reader: &Reader, cases: &[TestCase]) -> Result<Option<Recipe>> {
    let unsupported = |what: &str| Ok(Some(Recipe::Unsupported(format!("{what} is not supported"))));
    if let Some(what) = &reader.metadata.unsupported {
        return unsupported(what);
    }
    if cases.iter().any(|test| test.has_files) {
        return unsupported("a case with a .files folder");
    }
    let Some(name) = reader.metadata.validator_folder else { return Ok(None) };
    let folder = reader.package.join(name);
    let path = match &programs_in(&folder)?[..] {
        [only] if only.is_dir() || name == "output_validators" => only.clone(),
        _ if name == "output_validator" => folder,
        _ => return unsupported("more than one output validator"),
    };
    Ok(Some(match reader.validator(&path)? {
        Recipe::Unsupported(reason) => {
            Recipe::Unsupported(format!("its output validator cannot run: {reason}"))
        }
        recipe => recipe,
    }))
}

/// Returns a line for each input that is not as legal, or as illegal, as its folder says.
pub fn check_inputs(reader: &Reader, cases: &[TestCase], warn: &dyn Fn(&str)) -> Result<Vec<String>> {
    let (mut names, mut recipes, mut has_all) = (Vec::new(), Vec::new(), true);
    for folder in ["input_validators", "input_format_validators"] {
        for path in programs_in(&reader.package.join(folder))? {
            match reader.validator(&path)? {
                Recipe::Unsupported(reason) => {
                    has_all = false;
                    warn(&format!("skipped {folder}/{}: {reason}", files::name(&path)));
                }
                recipe => {
                    names.push(files::stem(&path));
                    recipes.push(recipe);
                }
            }
        }
    }
    let validators = names
        .iter()
        .zip(reader.build(recipes)?)
        .map(|(name, built)| Ok((name, built.map_err(|fault| fault.of_helper(name))?)));
    let validators = validators.collect::<Result<Vec<_>>>()?;
    let objection = |test: &TestCase| {
        for (name, validator) in &validators {
            let (validator, input) = (validator.clone().with_args(test.input_flags(name)), &test.case.input);
            let input = File::open(input).reading(input)?;
            if let Err(reason) =
                reader.engine.validate(&validator, &[42], &input, &reader.engine.interrupt)?
            {
                return Ok(Some(format!(
                    "the input validator `{name}` rejects {}: {reason}",
                    test.case.name
                )));
            }
        }
        Ok(None)
    };
    let mut flaws: Vec<String> =
        cases.par_iter().filter_map(|test| objection(test).transpose()).collect::<Result<_>>()?;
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
