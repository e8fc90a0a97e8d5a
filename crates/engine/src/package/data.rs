//! Reads the cases in a package's data/, each with the settings that it inherits from its groups.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_base::files;
use judge_toolchain::WorkFiles;

use super::metadata::Metadata;
use super::yaml::{self, Value};
use crate::check::{Comparison, Dialect, Spacing, Tolerance};
use crate::workspace::{CaseFiles, Epsilon, cases};

pub struct TestCase {
    pub case: CaseFiles,
    /// The submission gets these arguments.
    pub args: Vec<String>,
    pub validator_flags: Vec<String>,
    input_flags: Value,
    /// The case's `.files` folder, if it has one.
    pub files: WorkFiles,
}

impl TestCase {
    /// Returns the arguments for the input validator called `name`.
    pub fn input_flags(&self, name: &str) -> Vec<String> {
        let own = match &self.input_flags {
            Value::Object(map) if map.contains_key("flags") => {
                map.get("flags").filter(|_| map.get("name").is_none_or(|named| named == name))
            }
            Value::Object(map) => map.get(name),
            for_all => Some(for_all),
        };
        [own.map(yaml::words).unwrap_or_default(), self.args.clone()].concat()
    }
}

/// Reads the cases in the given folders of data/, in the order in which the format runs them.
pub fn read(
    package: &Path,
    groups: &[&str],
    metadata: &Metadata,
    warn: &dyn Fn(&str),
) -> Result<Vec<TestCase>> {
    let data = package.join("data");
    let mut inputs = Vec::new();
    for folder in groups.iter().map(|group| data.join(group)) {
        inputs.extend(cases::walk(&folder, warn).collect::<Result<Vec<_>>>()?);
    }
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    inputs.sort_by_cached_key(|path| path.with_extension(""));

    let mut documents: HashMap<PathBuf, Value> = HashMap::new();
    let mut test_cases = Vec::new();
    for input in inputs {
        let folders = input.ancestors().skip(1).take_while(|folder| folder.starts_with(&data));
        let of_groups =
            folders.flat_map(|folder| ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name)));
        let nearest_first: Vec<PathBuf> =
            std::iter::once(input.with_extension("yaml")).chain(of_groups).collect();
        for path in &nearest_first {
            if !documents.contains_key(path) {
                documents.insert(path.clone(), yaml::read(path, |text| metadata.expand(text))?);
            }
        }
        let setting = |keys: &[&str]| {
            let found =
                nearest_first.iter().find_map(|path| keys.iter().find_map(|key| documents[path].get(key)));
            found.unwrap_or(&Value::Null)
        };
        let flags = setting(&["output_validator_args", "output_validator_flags"]);
        test_cases.push(TestCase {
            args: yaml::words(setting(&["args"])),
            validator_flags: [
                metadata.validator_flags.clone(),
                yaml::words(flags.get("flags").unwrap_or(flags)),
            ]
            .concat(),
            input_flags: setting(&["input_validator_args", "input_validator_flags"]).clone(),
            files: WorkFiles {
                copies: Vec::from_iter(Some(input.with_extension("files")).filter(|path| path.is_dir())),
                ..WorkFiles::default()
            },
            case: CaseFiles {
                name: cases::name_below(&data, &input),
                answer: Some(input.with_extension("ans")),
                input,
            },
        });
    }
    Ok(test_cases)
}

pub fn check_answers(test_cases: &[TestCase]) -> Result<()> {
    for answer in test_cases.iter().flat_map(|test_case| &test_case.case.answer) {
        ensure!(answer.is_file(), "{} is missing", files::shown(answer));
    }
    Ok(())
}

/// Returns the comparison that the default output validator makes with `flags`.
pub fn default_validator(flags: &[String], metadata: &Metadata) -> Result<Comparison> {
    let dialect = if metadata.is_legacy { Dialect::KattisLegacy } else { Dialect::Kattis };
    let mut comparison = Comparison { spacing: Spacing::Tokens, ignore_case: true, tolerance: None, dialect };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let (is_absolute, is_relative) = match flag.as_str() {
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.spacing = Spacing::Exact;
                continue;
            }
            "float_absolute_tolerance" => (true, false),
            "float_relative_tolerance" => (false, true),
            "float_tolerance" => (true, true),
            _ => bail!("the default output validator has no flag `{flag}`"),
        };
        let value = flags.next().with_context(|| format!("`{flag}` lacks its number"))?;
        let Epsilon(epsilon) = value.parse().map_err(|reason| anyhow!("{flag}: {reason}"))?;
        let Tolerance { absolute, relative } = comparison.tolerance.get_or_insert_default();
        for (bound, _) in
            [(absolute, is_absolute), (relative, is_relative)].into_iter().filter(|(_, is_set)| *is_set)
        {
            *bound = epsilon;
        }
    }
    Ok(comparison)
}

pub fn name_other_folders(package: &Path, warn: &dyn Fn(&str)) -> Result<()> {
    let folders = files::entries(&package.join("data"))?
        .into_iter()
        .filter(|path| path.is_dir())
        .map(|path| files::name(&path));
    for folder in folders.filter(|name| {
        !["sample", "secret", "invalid_input", "invalid_output", "valid_output"].contains(&name.as_str())
    }) {
        warn(&format!("skipped data/{folder}: that folder is not supported"));
    }
    Ok(())
}
