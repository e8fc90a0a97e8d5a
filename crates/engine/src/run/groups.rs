//! Adds up the scores of cases for groups: a problem's subtasks, or a package's test data groups.

use std::ops::RangeInclusive;
use std::sync::Arc;

use judge_base::text::number;
use judge_base::verdict::Verdict;

use super::Outcome;

/// The verdict and the score of a case or a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
    /// The failed case that costs most.
    pub cause: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Sum,
    Min,
    Max,
    Average,
    /// The group gets its full score if every member is accepted.
    PassFail,
}

/// A group's verdict where not all its members are accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OnFailure {
    #[default]
    First,
    Worst,
    Accept,
}

/// A package's own grader. The error says how it failed.
pub type Grader = Arc<dyn Fn(&[Grade]) -> Result<(Verdict, f64), String> + Send + Sync>;

#[derive(Clone)]
pub enum Member {
    /// A case is given by its index in the suite. `None` is a case that this run leaves out.
    Case(Option<usize>),
    Group(Group),
}

#[derive(Clone)]
pub struct Group {
    pub name: String,
    /// If this is set, reports give the group a line.
    pub is_listed: bool,
    /// The members stand in the order of their cases.
    pub members: Vec<Member>,
    /// The best score that the group can get, if there is one.
    pub full: Option<f64>,
    pub range: RangeInclusive<f64>,
    pub aggregation: Aggregation,
    /// The aggregate is multiplied by this factor.
    pub weight: f64,
    pub on_failure: OnFailure,
    pub accepts_if_any: bool,
    /// If this is set, the members after the first that fails are left out.
    pub stops_at_failure: bool,
    /// If this is set, all members but the last are left out.
    pub ignores_sample: bool,
    /// These cases have to be accepted for the group to score.
    pub requires: Vec<usize>,
    /// A grader takes the place of the aggregation and of the rules for the verdict.
    pub grader: Option<Grader>,
}

/// One solution's scores. `None` is a grade that its outcomes leave open.
pub struct Scorecard<'a> {
    pub total: Option<Grade>,
    /// Every group, the inner ones first.
    pub groups: Vec<(&'a Group, Option<Grade>)>,
    /// This says how a grader failed, or which score is out of its range.
    pub error: Option<String>,
    /// Says for each case in a group whether it can change a score, given the cases before it.
    counts: Vec<Option<bool>>,
}

impl Scorecard<'_> {
    pub fn can_skip(&self, case: usize) -> bool {
        self.counts[case] == Some(false)
    }

    pub fn needs(&self, case: usize) -> bool {
        self.counts[case] == Some(true)
    }

    pub fn listed(&self) -> impl Iterator<Item = (&Group, Option<Grade>)> {
        self.groups.iter().copied().filter(|(group, _)| group.is_listed)
    }
}

impl Group {
    /// Makes a group that sums the scores of `members`.
    pub fn new(name: &str, members: Vec<Member>) -> Self {
        Self {
            name: name.into(),
            is_listed: false,
            members,
            full: None,
            range: 0.0..=f64::INFINITY,
            aggregation: Aggregation::default(),
            weight: 1.0,
            on_failure: OnFailure::default(),
            accepts_if_any: false,
            stops_at_failure: false,
            ignores_sample: false,
            requires: Vec::new(),
            grader: None,
        }
    }

    /// Returns the indices of the cases in this group and in the groups inside it.
    pub fn cases(&self) -> Vec<usize> {
        let of_member = |member: &Member| match member {
            Member::Case(case) => Vec::from_iter(*case),
            Member::Group(group) => group.cases(),
        };
        self.members.iter().flat_map(of_member).collect()
    }

    /// Finds the group called `name`, which is this one or one inside it.
    pub fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            return Some(self);
        }
        self.members.iter().find_map(|member| match member {
            Member::Group(group) => group.find(name),
            Member::Case(_) => None,
        })
    }

    pub fn is_full(&self, score: f64) -> bool {
        self.full.is_some_and(|full| (score - full).abs() <= 1e-6)
    }

    /// Scores one solution. `outcomes` has an entry for each case of the suite, which is `None` if the case has not
    /// run.
    pub fn scorecard(&self, outcomes: &[Option<&Outcome>]) -> Scorecard<'_> {
        let mut card =
            Scorecard { total: None, groups: Vec::new(), error: None, counts: vec![None; outcomes.len()] };
        card.total = self.grade(outcomes, true, &mut card);
        card
    }

    /// Adds this group and its inner groups to `card`. `counts` is false where an outer group has stopped or has lost
    /// its score already. The cases can then be skipped, and the group gets no grade.
    fn grade<'a>(
        &'a self,
        outcomes: &[Option<&Outcome>],
        counts: bool,
        card: &mut Scorecard<'a>,
    ) -> Option<Grade> {
        let of_case = |case: usize| {
            let Outcome { verdict, score, .. } = *outcomes[case]?;
            let cause = verdict.is_failure().then_some(case);
            (verdict == Verdict::Accepted || verdict.is_failure()).then_some(Grade {
                verdict,
                score: score.unwrap_or(0.0),
                cause,
            })
        };
        let required = || self.requires.iter().map(|&case| of_case(case));
        let mut lost = required().flatten().find(|grade| grade.verdict.is_failure());
        let mut grades = Vec::new();
        let mut has_stopped = false;
        for member in &self.members {
            let counts = counts && lost.is_none() && !has_stopped;
            let grade = match *member {
                Member::Group(ref group) => group.grade(outcomes, counts, card),
                Member::Case(case) => case.and_then(|case| {
                    *card.counts[case].get_or_insert(false) |= counts;
                    of_case(case)
                }),
            };
            if counts {
                let failed = grade.filter(|grade| grade.verdict.is_failure());
                lost = failed.filter(|one| self.is_lost_by(one));
                has_stopped = failed.is_some() && self.stops_at_failure;
                grades.push(grade);
            }
        }
        for &case in &self.requires {
            *card.counts[case].get_or_insert(false) |= counts;
        }
        let grade = match (lost, Option::<Vec<Grade>>::from_iter(grades)) {
            _ if !counts => None,
            (Some(lost), _) => Some(Grade { score: 0.0, ..lost }),
            (None, Some(grades)) if required().all(|grade| grade.is_some()) => {
                match self.aggregate(&grades) {
                    Ok(grade) => Some(grade),
                    Err(error) => {
                        card.error.get_or_insert(error);
                        None
                    }
                }
            }
            _ => None,
        };
        card.groups.push((self, grade));
        grade
    }

    /// Returns whether one failed member leaves the group with nothing, whatever the others do.
    fn is_lost_by(&self, failed: &Grade) -> bool {
        let has_plain_verdict = self.on_failure == OnFailure::First && !self.accepts_if_any;
        let is_least = failed.score == 0.0 && *self.range.start() == 0.0 && !self.ignores_sample;
        match self.aggregation {
            Aggregation::PassFail => true,
            Aggregation::Min => is_least && has_plain_verdict && self.grader.is_none(),
            _ => false,
        }
    }

    fn aggregate(&self, grades: &[Grade]) -> Result<Grade, String> {
        let grades = &grades[if self.ignores_sample { grades.len().saturating_sub(1) } else { 0 }..];
        let failed = || grades.iter().filter(|grade| grade.verdict.is_failure());
        let scores = grades.iter().map(|grade| grade.score);
        let costliest = failed().min_by(|a, b| a.score.total_cmp(&b.score));
        let (verdict, score) = match &self.grader {
            _ if grades.is_empty() => (Verdict::Accepted, 0.0),
            Some(grader) => {
                grader(grades).map_err(|why| format!("the grader failed on {}: {why}", self.name))?
            }
            None => {
                use Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
                let mut worst_first = [RuntimeError, MemoryLimit, TimeLimit, OutputLimit].into_iter();
                let first = failed().next().map(|grade| grade.verdict);
                let failure = match self.on_failure {
                    _ if self.accepts_if_any && failed().count() < grades.len() => None,
                    OnFailure::First => first,
                    OnFailure::Worst => {
                        worst_first.find(|&worst| failed().any(|one| one.verdict == worst)).or(first)
                    }
                    OnFailure::Accept => None,
                };
                let score = match self.aggregation {
                    Aggregation::Sum => scores.sum(),
                    Aggregation::Min => scores.fold(f64::INFINITY, f64::min),
                    Aggregation::Max => scores.fold(f64::NEG_INFINITY, f64::max),
                    Aggregation::Average => scores.sum::<f64>() / grades.len() as f64,
                    Aggregation::PassFail => self.full.unwrap_or(0.0),
                };
                (failure.unwrap_or(Verdict::Accepted), score * self.weight)
            }
        };
        // Rounding lets three thirds make a whole.
        let score = if score.abs() < 1e6 { (score * 1e9).round() / 1e9 } else { score };
        let least = *self.range.start();
        let most = *self.range.end();
        if verdict == Verdict::Accepted
            && !grades.is_empty()
            && !(least - 1e-6..=most + 1e-6).contains(&score)
        {
            let [score, least, most] = [score, least, most].map(number);
            return Err(format!(
                "the score of {} is {score}, outside its range of {least} to {most}",
                self.name
            ));
        }
        Ok(Grade { verdict, score, cause: costliest.and_then(|grade| grade.cause) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::verdict::Verdict::{Accepted, TimeLimit, Unchecked, WrongAnswer};

    fn of_cases(cases: &[usize], aggregation: Aggregation, weight: f64) -> Group {
        let members = cases.iter().map(|&case| Member::Case(Some(case))).collect();
        Group { aggregation, weight, full: Some(weight), ..Group::new("", members) }
    }

    fn sum_of(groups: impl IntoIterator<Item = Group>) -> Group {
        Group::new("", groups.into_iter().map(Member::Group).collect())
    }

    /// Returns the total verdict and score, and the cases that can be skipped.
    fn graded(group: &Group, results: &[Option<(Verdict, f64)>]) -> (Option<(Verdict, f64)>, Vec<usize>) {
        let outcome = |(verdict, score)| Outcome { score: Some(score), ..Outcome::new(verdict) };
        let outcomes: Vec<_> = results.iter().map(|result| result.map(outcome)).collect();
        let card = group.scorecard(&Vec::from_iter(outcomes.iter().map(Option::as_ref)));
        let skipped = (0..results.len()).filter(|&case| card.can_skip(case)).collect();
        (card.total.map(|total| (total.verdict, total.score)), skipped)
    }

    const AC: Option<(Verdict, f64)> = Some((Accepted, 1.0));
    const WA: Option<(Verdict, f64)> = Some((WrongAnswer, 0.0));
    const TLE: Option<(Verdict, f64)> = Some((TimeLimit, 0.0));

    #[test]
    fn a_subtask_earns_its_least_share() {
        let task =
            sum_of([of_cases(&[0, 1], Aggregation::Min, 20.0), of_cases(&[1, 2, 3], Aggregation::Min, 80.0)]);
        assert_eq!(graded(&task, &[AC; 4]), (Some((Accepted, 100.0)), vec![]));
        assert_eq!(
            graded(&task, &[AC, AC, Some((WrongAnswer, 0.5)), AC]),
            (Some((WrongAnswer, 60.0)), vec![])
        );
        assert_eq!(graded(&task, &[AC, AC, TLE, None]), (Some((TimeLimit, 20.0)), vec![3]));
        // The second case still counts for the second subtask.
        assert_eq!(graded(&task, &[WA, None, None, None]), (None, vec![]));
        assert_eq!(graded(&task, &[AC, AC, AC, Some((Unchecked, 0.0))]), (None, vec![]));
        // A case is skipped only for one before it, so that timing has no say.
        assert_eq!(graded(&task, &[AC, AC, None, WA]), (Some((WrongAnswer, 20.0)), vec![]));
    }

    #[test]
    fn a_group_scores_only_after_those_that_it_requires() {
        let second = Group { requires: vec![0], ..of_cases(&[1, 2], Aggregation::Sum, 1.0) };
        let task = sum_of([Group { full: Some(5.0), ..of_cases(&[0], Aggregation::PassFail, 1.0) }, second]);
        assert_eq!(graded(&task, &[AC, WA, AC]), (Some((WrongAnswer, 6.0)), vec![]));
        assert_eq!(graded(&task, &[WA, AC, AC]), (Some((WrongAnswer, 0.0)), vec![1, 2]));
    }

    #[test]
    fn the_default_graders_modes_hold() {
        let plain = || of_cases(&[0, 1, 2, 3], Aggregation::Sum, 1.0);
        for (group, total, skipped) in [
            (Group { on_failure: OnFailure::Worst, ..plain() }, (TimeLimit, 2.0), vec![]),
            (Group { stops_at_failure: true, ..plain() }, (WrongAnswer, 1.0), vec![2, 3]),
            (
                Group { accepts_if_any: true, aggregation: Aggregation::Average, ..plain() },
                (Accepted, 0.5),
                vec![],
            ),
            (
                Group { on_failure: OnFailure::Accept, aggregation: Aggregation::Max, ..plain() },
                (Accepted, 1.0),
                vec![],
            ),
            (Group { ignores_sample: true, ..plain() }, (Accepted, 1.0), vec![]),
        ] {
            assert_eq!(graded(&group, &[AC, WA, TLE, AC]), (Some(total), skipped));
        }
        assert_eq!(graded(&Group { range: 0.0..=3.0, ..plain() }, &[AC; 4]).0, None);
    }
}
