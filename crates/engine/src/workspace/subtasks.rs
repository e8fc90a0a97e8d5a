//! Reads a problem's `[subtasks]`, and tells which cases each is scored on.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, bail, ensure};
use judge_base::text;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::cases::CasePattern;
use super::task::Points;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { points = 20 }")]
pub struct Subtask {
    pub points: Points,
    /// `cases` holds names, folders and globs. The default is the folder that has the subtask's name.
    cases: Option<Vec<String>>,
    #[serde(default)]
    needs: Vec<String>,
}

/// The subtasks stand by name, in the order in which they are written.
#[derive(Clone, Debug, Default)]
pub struct Subtasks(pub Vec<(String, Subtask)>);

impl<'de> Deserialize<'de> for Subtasks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Subtasks {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a table with lines such as `small = { points = 20 }`")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Self)
    }
}

impl Subtasks {
    pub fn total(&self) -> f64 {
        self.0.iter().map(|(_, subtask)| subtask.points.0).sum()
    }

    /// Returns `name` and the subtasks that it needs, in turn.
    fn with_needs<'a>(&'a self, name: &'a String) -> impl Iterator<Item = &'a (String, Subtask)> {
        let mut names = vec![name];
        let mut done = 0;
        while let Some(&next) = names.get(done) {
            for need in
                self.0.iter().filter(|(other, _)| other == next).flat_map(|(_, subtask)| &subtask.needs)
            {
                names.extend((!names.contains(&need)).then_some(need));
            }
            done += 1;
        }
        self.0.iter().filter(move |(name, _)| names.contains(&name))
    }

    /// Returns the `cases` that the subtask `name` is scored on: its own, and those of the subtasks that it needs.
    pub fn cases_of<'a>(&self, name: &String, cases: &'a [String]) -> Vec<&'a String> {
        let patterns: Vec<_> =
            self.with_needs(name).flat_map(patterns).map(|one| CasePattern::new(one)).collect();
        cases.iter().filter(|case| patterns.iter().any(|pattern| pattern.matches(case))).collect()
    }

    /// Returns the names of the subtasks that have `case` as one of their own.
    pub fn having(&self, case: &str) -> BTreeSet<&String> {
        let has_it = |entry: &&(String, Subtask)| {
            patterns(entry).iter().any(|pattern| CasePattern::new(pattern).matches(case))
        };
        self.0.iter().filter(has_it).map(|(name, _)| name).collect()
    }

    pub(super) fn check_needs(&self) -> Result<()> {
        let names = || self.0.iter().map(|(name, _)| name.as_str());
        if let Some(need) =
            self.0.iter().flat_map(|(_, one)| &one.needs).find(|need| names().all(|name| name != *need))
        {
            bail!("`needs` names `{need}`, which is no subtask; {}", text::suggestion(need, names()));
        }
        Ok(())
    }

    /// A pattern that matches nothing would give points for nothing.
    pub fn check_cases(&self, cases: &[String]) -> Result<()> {
        for entry @ (name, subtask) in &self.0 {
            let is_only_needs = subtask.cases.is_none() && !subtask.needs.is_empty();
            let unmatched = patterns(entry).iter().find(|pattern| {
                let pattern = CasePattern::new(pattern);
                !cases.iter().any(|case| pattern.matches(case))
            });
            if let Some(pattern) = unmatched.filter(|_| !is_only_needs) {
                bail!("the subtask `{name}` wants the cases `{pattern}`, and there are none");
            }
            ensure!(!self.cases_of(name, cases).is_empty(), "the subtask `{name}` has no case");
        }
        Ok(())
    }
}

fn patterns((name, subtask): &(String, Subtask)) -> &[String] {
    subtask.cases.as_deref().unwrap_or(std::slice::from_ref(name))
}
