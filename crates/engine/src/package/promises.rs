//! Reads what a submission's folder and submissions.yaml promise of it.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use judge_base::verdict::Verdict;

use super::groups;
use super::yaml::{self, Value};
use crate::run::{Expectation, Promise, ScorePromise};

/// These keys of a rule do not name a group of cases.
const SETTINGS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

/// The promises and the settings of one submission.
#[derive(Default)]
pub struct Terms {
    pub promises: Vec<Promise>,
    /// The submission's time on these cases bounds the time limit from below.
    pub lower_bound: BTreeSet<usize>,
    /// This is true where the submission bounds the time limit from above.
    pub must_time_out: bool,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
}

impl Terms {
    /// Collects the terms of the submission `name`, such as `accepted/a.cc`. `rules` is submissions.yaml, and `cases`
    /// are the names of the cases.
    pub fn of(name: &str, rules: &Value, cases: &[&str], is_legacy: bool) -> Result<Self> {
        let folder = name.split('/').next().unwrap_or_default();
        let mut own = folder_rule(folder, is_legacy);
        // A rule under the folder's bare name replaces keys of the usual one; all others add to it.
        own.extend(yaml::entries(&rules[folder]).map(|(key, value)| (key.clone(), value.clone())));
        let own = Value::Object(own);
        let others = yaml::entries(rules).filter(|(pattern, _)| *pattern != folder && matches(pattern, name));

        let mut terms = Self::default();
        for rule in std::iter::once(&own).chain(others.map(|(_, rule)| rule)) {
            terms.language = rule.get("language").map(yaml::text).or(terms.language);
            terms.entrypoint = rule.get("entrypoint").map(yaml::text).or(terms.entrypoint);
            terms.add(rule, None, cases.len())?;
            terms.add_score(rule, None)?;
            for (group, inner) in yaml::entries(rule).filter(|(key, _)| !SETTINGS.contains(&key.as_str())) {
                let scope: BTreeSet<usize> =
                    (0..cases.len()).filter(|&case| matches(group, cases[case])).collect();
                if !inner.is_object() || (scope.is_empty() && inner.get("required").is_some()) {
                    bail!("`{group}` is neither a key of the format nor a group that has cases");
                }
                let depth = group.trim_end_matches('/').split('/').count();
                let named = |&case: &usize| Vec::from_iter(cases[case].split('/').take(depth)).join("/");
                for name in scope.iter().map(named).collect::<BTreeSet<_>>() {
                    terms.add_score(inner, Some(name))?;
                }
                terms.add(inner, Some(scope), cases.len())?;
            }
        }
        Ok(terms)
    }

    fn add(&mut self, rule: &Value, scope: Option<BTreeSet<usize>>, cases: usize) -> Result<()> {
        let message = rule["message"].as_str().filter(|text| !text.is_empty()).map(String::from);
        self.promises.extend(message.map(|text| Promise {
            scope: scope.clone(),
            message: Some(text),
            ..Promise::open()
        }));
        let mut permitted = rule.get("permitted").map(yaml::words);
        let mut required = yaml::words(&rule["required"]);
        let timing = &rule["use_for_time_limit"];
        if timing == "lower" {
            permitted.get_or_insert_with(|| ["AC", "WA", "RTE"].map(String::from).into());
        } else if timing == "upper" && required.is_empty() {
            required.push("TLE".into());
        }
        if permitted.is_none() && required.is_empty() {
            return Ok(());
        }
        let permitted =
            verdicts(&permitted.unwrap_or_else(|| ["AC", "WA", "TLE", "RTE"].map(String::from).into()))?;
        let promise = Promise { scope, permitted, required: verdicts(&required)?, ..Promise::open() };
        if !yaml::is_false(timing) {
            self.must_time_out |= promise.required == [Verdict::TimeLimit];
            if !promise.permitted.contains(&Verdict::TimeLimit) {
                self.lower_bound.extend((0..cases).filter(|&case| promise.covers(Some(case))));
            }
        }
        self.promises.push(promise);
        Ok(())
    }

    fn add_score(&mut self, rule: &Value, group: Option<String>) -> Result<()> {
        let bounds = groups::numbers(&rule["score"], if rule["score"].is_array() { 2 } else { 1 })?;
        if let Some((&least, &most)) = bounds.first().zip(bounds.last()) {
            let score = Some(ScorePromise::Within { group, range: least..=most });
            self.promises.push(Promise { score, ..Promise::open() });
        }
        Ok(())
    }

    pub fn expectation(&self) -> Expectation {
        Expectation(self.promises.clone())
    }
}

/// Returns the folder's meaning, as the rule that submissions.yaml would need for it.
fn folder_rule(folder: &str, is_legacy: bool) -> serde_json::Map<String, Value> {
    let (permitted, required) = match (folder, is_legacy) {
        ("accepted", _) => ("AC", ""),
        ("wrong_answer", _) => ("AC WA", "WA"),
        ("time_limit_exceeded", true) => ("AC WA TLE", "TLE"),
        ("time_limit_exceeded", false) => ("AC TLE", "TLE"),
        ("run_time_error", true) => ("AC WA TLE RTE", "RTE"),
        ("run_time_error", false) => ("AC RTE", "RTE"),
        ("rejected", _) => ("AC WA TLE RTE", "WA TLE RTE"),
        ("brute_force", _) => ("AC TLE RTE", "TLE RTE"),
        _ => return Default::default(),
    };
    // In the legacy format only the accepted submissions set the limit.
    let is_timed = !is_legacy || folder != "wrong_answer";
    let keys = [
        ("permitted", permitted.into()),
        ("required", required.into()),
        ("use_for_time_limit", is_timed.to_string().into()),
    ];
    keys.into_iter().map(|(key, value): (&str, Value)| (key.to_owned(), value)).collect()
}

fn verdicts(names: &[String]) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for name in names {
        verdicts.extend_from_slice(match name.as_str() {
            "AC" => &[Verdict::Accepted],
            "WA" => &[Verdict::WrongAnswer],
            "TLE" => &[Verdict::TimeLimit],
            "RTE" => &[Verdict::RuntimeError, Verdict::MemoryLimit, Verdict::OutputLimit],
            _ => bail!("`{name}` is not one of AC, WA, TLE, RTE"),
        });
    }
    Ok(verdicts)
}

/// Returns whether `pattern`, with `*` and `{a,b}`, matches `path` or a folder above it.
pub fn matches(pattern: &str, path: &str) -> bool {
    if let Some((before, rest)) = pattern.rsplit_once('{')
        && let Some((choices, after)) = rest.split_once('}')
    {
        return choices.split(',').any(|choice| matches(&format!("{before}{}{after}", choice.trim()), path));
    }
    let mut parts = path.split('/');
    pattern.trim_end_matches('/').split('/').all(|wanted| {
        parts.next().is_some_and(|part| glob::Pattern::new(wanted).is_ok_and(|wanted| wanted.matches(part)))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const CASES: [&str; 3] = ["sample/1", "secret/easy/1", "secret/hard/1"];

    #[test]
    fn a_submission_can_be_kept_out_of_the_time_limit() {
        let is_timed = |name, rules: Value, is_legacy| {
            !Terms::of(name, &rules, &["secret/1"], is_legacy).unwrap().lower_bound.is_empty()
        };
        assert!(is_timed("wrong_answer/a.c", Value::Null, false));
        assert!(!is_timed("wrong_answer/a.c", Value::Null, true));
        for (word, expected) in [("false", false), ("No", false), ("true", true), ("lower", true)] {
            let rules = json!({"accepted": {"use_for_time_limit": word}});
            assert_eq!(is_timed("accepted/a.c", rules, false), expected, "{word}");
        }
    }

    #[test]
    fn a_folder_promises_more_in_the_later_formats() {
        for (is_legacy, permits_wa) in [(true, true), (false, false)] {
            let terms = Terms::of("time_limit_exceeded/a.py", &Value::Null, &CASES, is_legacy).unwrap();
            assert_eq!(terms.expectation().permits(Some(0), Verdict::WrongAnswer), permits_wa);
            assert!(terms.must_time_out && terms.lower_bound.is_empty());
        }
    }

    #[test]
    fn a_rule_for_a_group_holds_on_its_cases_only() {
        let rules = json!({"time_*/{a,b}.py": {"secret/easy": {"permitted": ["AC"]}}});
        let terms = Terms::of("time_limit_exceeded/b.py", &rules, &CASES, false).unwrap();
        assert_eq!(
            [0, 1, 2].map(|case| terms.expectation().permits(Some(case), Verdict::TimeLimit)),
            [true, false, true]
        );
        assert_eq!(terms.lower_bound, [1].into());
    }
}
