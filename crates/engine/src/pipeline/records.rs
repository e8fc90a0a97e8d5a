//! Reads a heuristic contest's earlier scores before a run, and adds the run's own after it.

use anyhow::Result;
use judge_base::verdict::Verdict;
use judge_toolchain::Profile;

use super::Request;
use crate::run::{Baseline, Outcome, Results};
use crate::workspace::Helper;
use crate::workspace::scores::{self, Entry, Scores};

pub struct Records {
    scores: Scores,
    /// The key of each case's input among the scores.
    keys: Vec<String>,
}

impl Records {
    /// Reads the earlier scores. Returns `None` unless the problem has an objective.
    pub fn open(request: &Request) -> Result<Option<(Self, Baseline)>> {
        let Some(scores) = request.problem.as_ref().and_then(Scores::of) else { return Ok(None) };
        let keys =
            request.cases.iter().map(|case| scores::key_of(&case.input)).collect::<Result<Vec<_>>>()?;
        let known = scores.best()?;
        let best = keys.iter().map(|key| known.get(key).copied()).collect();
        let last_of = |name: &str| {
            let last = scores.last(name)?;
            anyhow::Ok((name.to_owned(), keys.iter().map(|key| last.get(key).copied()).collect()))
        };
        let last = request.programs.iter().map(|(role, _)| last_of(role.name())).collect::<Result<_>>()?;
        let baseline = Baseline { objective: scores.objective, best, last };
        Ok(Some((Self { scores, keys }, baseline)))
    }

    /// Scores from a debug build, or from a checker that is not the problem's, are not to be compared.
    pub fn is_comparable(request: &Request) -> bool {
        let is_own = |problem: &crate::workspace::Problem| {
            Helper::JURY
                .iter()
                .filter_map(|role| problem.helpers.get(role))
                .all(|path| path.starts_with(&problem.folder))
        };
        request.profile == Profile::Normal && request.problem.as_ref().is_some_and(is_own)
    }

    pub fn add(&self, results: &Results) -> Result<()> {
        for row in results.rows() {
            let judged = row.results().filter(|(_, outcome)| outcome.verdict != Verdict::JudgeError);
            let entries = judged.filter_map(|(case, Outcome { score, kept, .. })| {
                let output = kept.as_ref().and_then(|kept| kept.output.as_deref());
                Some(Entry {
                    case: &row.suite.cases[case?].name,
                    key: &self.keys[case?],
                    score: *score,
                    output,
                })
            });
            if let entries @ [_, ..] = &entries.collect::<Vec<_>>()[..] {
                self.scores.record(&row.solution.name, entries)?;
            }
        }
        Ok(())
    }
}
