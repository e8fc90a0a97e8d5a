//! A heuristic contest's scores, held against the best known and against the last run.

use std::collections::HashMap;

use super::{Results, Row};
use crate::check::Objective;

/// The scores that were known before this run, by the indices of the cases.
pub struct Baseline {
    pub objective: Objective,
    pub best: Vec<Option<f64>>,
    /// Each solution's last score on each case. The inner `None` is a case that failed.
    pub last: HashMap<String, Vec<Option<Option<f64>>>>,
}

/// The scores of one solution on the cases that it ran on.
#[derive(Debug, PartialEq)]
pub struct Ranking {
    /// The sum of the scores of the accepted cases.
    pub total: f64,
    /// The mean of each score relative to the best, where a failure counts as 0.
    pub relative: f64,
    /// The number of earlier bests that the solution has beaten.
    pub new_bests: usize,
    pub change: Option<ScoreChange>,
    /// The accepted cases that are short of the best, the furthest first.
    pub losses: Vec<Loss>,
}

/// The change since the last run, on the cases that the solution had run on before.
#[derive(Debug, Default, PartialEq)]
pub struct ScoreChange {
    /// The change in the total of the cases that were accepted both times.
    pub total: f64,
    pub relative: f64,
    pub better: usize,
    pub worse: usize,
}

#[derive(Debug, PartialEq)]
pub struct Loss {
    pub case: usize,
    pub score: f64,
    pub best: f64,
    pub last: Option<f64>,
    pub relative: f64,
}

impl Baseline {
    /// Returns the best score of a case among the earlier best and `scores`.
    pub fn best_with(&self, case: usize, scores: impl IntoIterator<Item = f64>) -> Option<f64> {
        self.objective.best(self.best[case].into_iter().chain(scores))
    }
}

impl Results {
    /// Returns the best score known for a case, this run included.
    pub fn best(&self, case: usize) -> Option<f64> {
        let scores = self.outcomes.iter().filter_map(|row| row[case].as_ref()?.score);
        self.suite.baseline.as_ref()?.best_with(case, scores)
    }

    /// Ranks `row`. Returns `None` unless there is an objective and the row ran on a case.
    pub fn ranking(&self, row: Row) -> Option<Ranking> {
        let baseline = self.suite.baseline.as_ref()?;
        let objective = baseline.objective;
        let last = baseline.last.get(&row.solution.name);
        let mut ranking =
            Ranking { total: 0.0, relative: 0.0, new_bests: 0, change: None, losses: Vec::new() };
        let mut count = 0;
        let mut compared = 0;
        for (case, score) in row.results().filter_map(|(case, outcome)| Some((case?, outcome.score))) {
            let best = self.best(case);
            let last = last.and_then(|last| last[case]);
            let relative_of = |score: Option<f64>| {
                score.zip(best).map_or(0.0, |(score, best)| objective.relative(score, best))
            };
            let is_better = |a: Option<f64>, b: Option<f64>| {
                a.is_some_and(|a| b.is_none_or(|b| objective.is_better(a, b)))
            };
            let relative = relative_of(score);
            count += 1;
            ranking.total += score.unwrap_or(0.0);
            ranking.relative += relative;
            ranking.new_bests +=
                usize::from(baseline.best[case].is_some() && is_better(score, baseline.best[case]));
            if let Some((score, best)) = score.zip(best).filter(|_| relative < 1.0) {
                ranking.losses.push(Loss { case, score, best, last: last.flatten(), relative });
            }
            if let Some(last) = last {
                let change = ranking.change.get_or_insert_default();
                compared += 1;
                change.total += score.zip(last).map_or(0.0, |(score, last)| score - last);
                change.relative += relative - relative_of(last);
                change.better += usize::from(is_better(score, last));
                change.worse += usize::from(is_better(last, score));
            }
        }
        ranking.relative /= f64::from(count);
        ranking.change.iter_mut().for_each(|change| change.relative /= f64::from(compared));
        ranking.losses.sort_by(|a, b| a.relative.total_cmp(&b.relative));
        (count > 0).then_some(ranking)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{Outcome, Suite, tests};
    use judge_base::verdict::Verdict;

    #[test]
    fn a_run_is_held_against_the_bests_and_the_last_one() {
        let last = vec![Some(Some(100.0)), Some(Some(20.0)), Some(Some(5.0)), None];
        let baseline = Baseline {
            objective: Objective::Min,
            best: vec![Some(50.0), Some(20.0), Some(5.0), None],
            last: [("main".into(), last)].into(),
        };
        let suite = Suite { baseline: Some(baseline.into()), ..tests::suite("p", 4, Verdict::Accepted) };
        let outcome = |score: Option<f64>| {
            Some(Outcome { score, ..Outcome::new(score.map_or(Verdict::WrongAnswer, |_| Verdict::Accepted)) })
        };
        let results = Results {
            suite: suite.into(),
            outcomes: vec![[Some(200.0), Some(10.0), None, Some(7.0)].map(outcome).into()],
        };
        let wanted = Ranking {
            total: 217.0,
            relative: 2.25 / 4.0,
            new_bests: 1,
            change: Some(ScoreChange { total: 90.0, relative: -0.25, better: 1, worse: 2 }),
            losses: vec![Loss { case: 0, score: 200.0, best: 50.0, last: Some(100.0), relative: 0.25 }],
        };
        assert_eq!(results.ranking(results.rows().next().unwrap()), Some(wanted));
    }
}
