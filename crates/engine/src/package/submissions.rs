//! Finds a package's submissions.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use judge_base::files;

use super::data::TestCase;
use super::metadata::Metadata;
use super::programs::programs_in;
use super::promises::{self, Terms};
use super::yaml;
use crate::run::{Promise, ScorePromise};

pub struct ExampleSubmission {
    pub name: String,
    pub path: PathBuf,
    pub terms: Terms,
}

pub fn find(
    package: &Path,
    metadata: &Metadata,
    cases: &[TestCase],
    warn: &dyn Fn(&str),
) -> Result<Vec<ExampleSubmission>> {
    let rules_path = package.join("submissions/submissions.yaml");
    let rules = yaml::read(&rules_path, |text| text)?;
    let names: Vec<&str> = cases.iter().map(|test| test.case.name.as_str()).collect();
    let mut found = Vec::new();
    for folder in files::entries(&package.join("submissions"))?.iter().filter(|path| path.is_dir()) {
        for path in programs_in(folder)? {
            let name = format!("{}/{}", files::name(folder), files::name(&path));
            let mut terms = Terms::of(&name, &rules, &names, metadata.is_legacy)
                .with_context(|| files::shown(&rules_path))?;
            if metadata.is_scoring && files::name(folder) == "partially_accepted" {
                terms.promises.push(Promise { score: Some(ScorePromise::Partial), ..Promise::open() });
            }
            if metadata.validator_folder.is_none() && terms.promises.iter().any(|one| one.message.is_some()) {
                warn(&format!(
                    "the `message` of {name} is not checked: each default validator words its own"
                ));
                terms.promises.retain(|promise| promise.message.is_none());
            }
            found.push(ExampleSubmission { name, path, terms });
        }
    }
    for (pattern, _) in yaml::entries(&rules)
        .filter(|(pattern, _)| !found.iter().any(|one| promises::matches(pattern, &one.name)))
    {
        warn(&format!("`{pattern}` in submissions.yaml matches no submission"));
    }
    Ok(found)
}
