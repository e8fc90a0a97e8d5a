//! Reads how a scoring package's folders of cases add up to a score.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::metadata::Metadata;
use super::promises::matches;
use super::yaml::{self, Value};
use crate::check::Scale;
use crate::run::{Aggregation, Group, Member, OnFailure};

pub struct Scoring {
    pub root: Group,
    /// The scale of each case.
    pub scales: Vec<Scale>,
    /// The arguments of the package's own grader, by the groups that ask for it.
    pub custom: HashMap<String, Vec<String>>,
}

/// A case or a folder that lies directly in a folder.
enum Child<'a> {
    Case(usize),
    Folder(&'a str),
}

struct GroupReader<'a> {
    package: &'a Path,
    metadata: &'a Metadata,
    /// The names of the cases, in order.
    cases: &'a [&'a str],
    scales: Vec<Scale>,
    custom: HashMap<String, Vec<String>>,
    /// The cases that each group requires, for the groups that have been read.
    requires: HashMap<String, Vec<usize>>,
}

/// Reads a package's groups. Returns `None` for a pass-fail package.
pub fn read(package: &Path, metadata: &Metadata, cases: &[&str]) -> Result<Option<Scoring>> {
    if !metadata.is_scoring {
        return Ok(None);
    }
    let scales = vec![Scale::Ignored; cases.len()];
    let mut reader =
        GroupReader { package, metadata, cases, scales, custom: HashMap::new(), requires: HashMap::new() };
    let root = match metadata.is_legacy {
        true => reader.legacy("", &Value::Null)?,
        false => reader.current("secret", Some(100.0))?,
    };
    Ok(Some(Scoring { root, scales: reader.scales, custom: reader.custom }))
}

impl<'a> GroupReader<'a> {
    fn config(&self, folder: &str) -> Result<Option<Value>> {
        let paths = ["test_group.yaml", "testdata.yaml"]
            .map(|name| self.package.join("data").join(folder).join(name));
        paths
            .iter()
            .find(|path| path.is_file())
            .map(|path| yaml::read(path, |text| self.metadata.expand(text)))
            .transpose()
    }

    fn children(&self, folder: &str) -> Vec<Child<'a>> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut children = Vec::new();
        for (index, name) in self.cases.iter().enumerate().filter(|(_, name)| name.starts_with(&prefix)) {
            match name[prefix.len()..].find('/').map(|slash| &name[..prefix.len() + slash]) {
                None => children.push(Child::Case(index)),
                Some(inner) if matches!(children.last(), Some(Child::Folder(last)) if *last == inner) => {}
                Some(inner) => children.push(Child::Folder(inner)),
            }
        }
        children
    }

    /// Makes a group. Reports list the groups in `secret`, or `secret` itself where it has none.
    fn group(name: &str, members: Vec<Member>) -> Group {
        let is_listed = match name.strip_prefix("secret/") {
            Some(inner) => !inner.contains('/'),
            None => name == "secret" && members.iter().all(|member| matches!(member, Member::Case(_))),
        };
        Group { is_listed, ..Group::new(if name.is_empty() { "data" } else { name }, members) }
    }

    /// Reads a group in the legacy format, where every folder is a group and inherits the keys that it lacks.
    fn legacy(&mut self, folder: &str, above: &Value) -> Result<Group> {
        let own = self.config(folder)?.unwrap_or_default();
        let grading = &self.metadata.grading;
        let layers =
            [above, &own, grading].into_iter().flat_map(yaml::entries).filter(|(_, value)| !value.is_null());
        let config = Value::Object(layers.map(|(key, value)| (key.clone(), value.clone())).collect());
        let in_folder = || format!("data/{folder}");
        let score =
            |key| numbers(&config[key], 1).map(|found| found.first().copied()).with_context(in_folder);
        let accepted = score("accept_score")?.or(Some(1.0)).filter(|_| !self.metadata.has_custom_score);
        let scale = Scale::Legacy { accepted, rejected: score("reject_score")?.unwrap_or(0.0) };

        let mut members = Vec::new();
        for child in self.children(folder) {
            members.push(match child {
                Child::Folder(inner) => Member::Group(self.legacy(inner, &config)?),
                Child::Case(case) => {
                    self.scales[case] = scale;
                    Member::Case(Some(case))
                }
            });
        }
        let (least, most) = match numbers(&config["range"], 2).with_context(in_folder)?[..] {
            [least, most] => (least, most),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        };
        let mut group = Group {
            range: least..=most,
            full: Some(if grading["objective"] == "min" { least } else { most })
                .filter(|full| full.is_finite()),
            on_failure: OnFailure::Worst,
            stops_at_failure: config["on_reject"] != "continue" && config["on_reject"] != "grade",
            ..Self::group(folder, members)
        };
        let flags = yaml::words(&config["grader_flags"]);
        if config["grading"] == "custom" {
            self.custom.insert(group.name.clone(), flags);
            return Ok(group);
        }
        for flag in flags {
            match flag.as_str() {
                "sum" => group.aggregation = Aggregation::Sum,
                "min" => group.aggregation = Aggregation::Min,
                "max" => group.aggregation = Aggregation::Max,
                "avg" => group.aggregation = Aggregation::Average,
                "worst_error" | "no_errors" => group.on_failure = OnFailure::Worst,
                "first_error" => group.on_failure = OnFailure::First,
                "always_accept" => group.on_failure = OnFailure::Accept,
                "accept_if_any_accepted" => group.accepts_if_any = true,
                "ignore_sample" => group.ignores_sample = folder.is_empty(),
                _ => bail!("{}: the default grader has no flag `{flag}`", in_folder()),
            }
        }
        Ok(group)
    }

    /// Returns the `max_score` that `folder` states. The inner `None` means unbounded.
    fn stated_score(&self, folder: &str) -> Result<Option<Option<f64>>> {
        let config = self.config(folder)?.unwrap_or_default();
        match key(&config, "max_score", "score") {
            value if value == "unbounded" => Ok(Some(None)),
            value => Ok(numbers(value, 1)
                .with_context(|| format!("data/{folder}"))?
                .first()
                .map(|&most| Some(most))),
        }
    }

    /// Reads a group in the formats since 2023. If it states no score, it gets `share` of what its parent has left.
    fn current(&mut self, folder: &str, share: Option<f64>) -> Result<Group> {
        let config = self.config(folder)?.unwrap_or_default();
        let full = self.stated_score(folder)?.unwrap_or(share);
        let usual = if folder == "secret" { "sum" } else { "pass-fail" };
        let aggregation = match key(&config, "score_aggregation", "aggregation").as_str().unwrap_or(usual) {
            "sum" => Aggregation::Sum,
            "min" => Aggregation::Min,
            "pass-fail" if full.is_some() => Aggregation::PassFail,
            "pass-fail" => bail!("data/{folder} is pass-fail, so it needs a `max_score`"),
            other => bail!("data/{folder}: `{other}` is not one of pass-fail, sum, min"),
        };
        let requires = self.required_cases(folder, key(&config, "require_pass", "require-pass"))?;

        // Folders are groups where one of them has settings, and otherwise only hold cases.
        let mut children = self.children(folder);
        let mut stated = Vec::new();
        let mut has_groups = false;
        for child in &children {
            if let Child::Folder(inner) = child {
                has_groups |= self.config(inner)?.is_some();
                stated.extend(self.stated_score(inner)?);
            }
        }
        if !has_groups {
            children = self.cases_in(folder).into_iter().map(Child::Case).collect();
        }
        let share = full.map(|full| match aggregation {
            Aggregation::Sum => {
                (full - stated.iter().flatten().sum::<f64>()).max(0.0)
                    / (children.len() - stated.len()).max(1) as f64
            }
            _ => full,
        });
        let mut members = Vec::new();
        for child in children {
            members.push(match child {
                Child::Folder(inner) => Member::Group(self.current(inner, share)?),
                Child::Case(case) => {
                    let is_pass_fail = aggregation == Aggregation::PassFail;
                    self.scales[case] = if is_pass_fail { Scale::Forbidden } else { Scale::UpTo(share) };
                    Member::Case(Some(case))
                }
            });
        }
        Ok(Group {
            full,
            range: 0.0..=full.unwrap_or(f64::INFINITY),
            aggregation,
            accepts_if_any: aggregation == Aggregation::Sum,
            requires,
            ..Self::group(folder, members)
        })
    }

    fn cases_in(&self, group: &str) -> Vec<usize> {
        (0..self.cases.len())
            .filter(|&case| matches(&glob::Pattern::escape(group), self.cases[case]))
            .collect()
    }

    /// Returns the cases of the groups in `names`, and of the groups that those require in turn.
    fn required_cases(&mut self, folder: &str, names: &Value) -> Result<Vec<usize>> {
        let mut required = Vec::new();
        for name in yaml::words(names) {
            let cases = self.cases_in(&name);
            let first = self.cases_in(folder).first().copied();
            let is_earlier = cases.last().map_or(name == "sample", |&last| Some(last) < first);
            ensure!(is_earlier, "data/{folder} requires `{name}`, which is no group before it");
            required.extend(cases.iter().chain(self.requires.get(&name).into_iter().flatten()));
        }
        required.sort_unstable();
        required.dedup();
        self.requires.insert(folder.into(), required.clone());
        Ok(required)
    }
}

/// Looks up a key of a group. The drafts of 2023-07 have these keys under `scoring`, some by an older name.
fn key<'v>(config: &'v Value, name: &str, older: &str) -> &'v Value {
    let places = [&config[name], &config["scoring"][name], &config["scoring"][older]];
    places.into_iter().find(|value| !value.is_null()).unwrap_or(&Value::Null)
}

/// Reads `value`, which has to hold no number or exactly `count` numbers.
pub fn numbers(value: &Value, count: usize) -> Result<Vec<f64>> {
    let number = |word: &String| word.parse().ok().filter(|number: &f64| !number.is_nan());
    let numbers: Option<Vec<f64>> = yaml::words(value).iter().map(number).collect();
    let wanted = if count == 1 { "a number" } else { "two numbers" };
    let numbers = numbers.filter(|numbers| [0, count].contains(&numbers.len()));
    numbers.with_context(|| format!("`{}` has to be {wanted}", yaml::text(value)))
}
