//! An expectation says which verdicts and scores a solution is meant to get.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use judge_base::text::number;
use judge_base::verdict::Verdict;

use super::Scorecard;

/// An expectation is met when every one of its promises holds.
#[derive(Clone, Debug)]
pub struct Expectation(pub Vec<Promise>);

#[derive(Clone, Debug)]
pub struct Promise {
    /// The indices of the cases that the promise is about. `None` means all cases.
    pub scope: Option<BTreeSet<usize>>,
    /// Every case gets one of these verdicts.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these verdicts, unless the list is empty.
    pub required: Vec<Verdict>,
    /// The checker says this on some case.
    pub message: Option<String>,
    pub score: Option<ScorePromise>,
}

#[derive(Clone, Debug)]
pub enum ScorePromise {
    /// The score of the named group, or else the total score, lies in `range`.
    Within { group: Option<String>, range: RangeInclusive<f64> },
    /// The solution is accepted as a whole, with less than the full score.
    Partial,
}

impl ScorePromise {
    /// Returns the group that the promise is about, or `None` for the total score.
    pub fn group(&self) -> Option<&str> {
        match self {
            Self::Within { group, .. } => group.as_deref(),
            Self::Partial => None,
        }
    }

    /// Says how the group's `card` breaks the promise, as the end of the sentence "is meant to ...".
    pub fn breach(&self, card: &Scorecard) -> Option<String> {
        let (root, total) = *card.groups.last()?;
        match self {
            Self::Partial => match total? {
                total if root.is_full(total.score) => Some("score a part, but scored all".into()),
                total if total.verdict.is_failure() => {
                    Some(format!("score a part, but got {}", total.verdict))
                }
                _ => None,
            },
            Self::Within { group, range } => {
                let score = total?.score;
                // People write a third as 33.33.
                let is_kept = (range.start() - 0.005..=range.end() + 0.005).contains(&score);
                let most = if range.start() < range.end() {
                    format!(" to {}", number(*range.end()))
                } else {
                    String::new()
                };
                let place = group.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
                (!is_kept).then(|| {
                    format!("score {}{most}{place}, but scored {}", number(*range.start()), number(score))
                })
            }
        }
    }
}

impl Promise {
    /// Returns a promise that any solution keeps if it compiles.
    pub fn open() -> Self {
        let failures = Verdict::FAILURES.into_iter().filter(|&verdict| verdict != Verdict::CompileError);
        let permitted = failures.chain([Verdict::Accepted, Verdict::Unchecked]).collect();
        Self { scope: None, permitted, required: Vec::new(), message: None, score: None }
    }

    /// Returns whether the promise asks for anything but a score.
    fn is_about_cases(&self) -> bool {
        let mut failures = Self::open().permitted.into_iter().filter(|verdict| verdict.is_failure());
        !self.required.is_empty()
            || self.message.is_some()
            || failures.any(|one| !self.permitted.contains(&one))
    }

    /// Returns whether `case` is in the scope. `None` stands for the solution as a whole, which is in every scope.
    pub fn covers(&self, case: Option<usize>) -> bool {
        self.scope.as_ref().zip(case).is_none_or(|(scope, case)| scope.contains(&case))
    }
}

impl Expectation {
    pub fn to_pass() -> Self {
        Self::to_get(Verdict::Accepted, false)
    }

    /// Expects `verdict`. On a part of the cases a failure may not show, so there it is only permitted.
    pub fn to_get(verdict: Verdict, on_all_cases: bool) -> Self {
        let required = Vec::from_iter(Some(verdict).filter(|verdict| on_all_cases && verdict.is_failure()));
        Self(vec![Promise {
            permitted: vec![verdict, Verdict::Accepted, Verdict::Unchecked],
            required,
            ..Promise::open()
        }])
    }

    pub fn to_score(points: f64) -> Self {
        Self(vec![Promise {
            score: Some(ScorePromise::Within { group: None, range: points..=points }),
            ..Promise::open()
        }])
    }

    pub fn scores(&self) -> impl Iterator<Item = &ScorePromise> {
        self.0.iter().filter_map(|promise| promise.score.as_ref())
    }

    pub fn is_partial(&self) -> bool {
        self.scores().any(|promise| matches!(promise, ScorePromise::Partial))
    }

    /// Returns whether, after a failure, only the cases that can change the score bear on the expectation.
    pub fn follows_score(&self) -> bool {
        self.is_to_pass() || !self.0.iter().any(Promise::is_about_cases)
    }

    pub fn is_to_pass(&self) -> bool {
        self.verdicts() == [Verdict::Accepted] && !self.is_partial()
    }

    pub fn permits(&self, case: Option<usize>, verdict: Verdict) -> bool {
        self.0.iter().all(|promise| !promise.covers(case) || promise.permitted.contains(&verdict))
    }

    /// Returns the first promise whose required verdict is not among `results`.
    pub fn unmet(&self, results: impl Iterator<Item = (Option<usize>, Verdict)> + Clone) -> Option<&Promise> {
        self.0.iter().filter(|promise| !promise.required.is_empty()).find(|promise| {
            !results
                .clone()
                .any(|(case, verdict)| promise.covers(case) && promise.required.contains(&verdict))
        })
    }

    /// Returns the verdicts that the solution as a whole may get.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let required = self.0.iter().flat_map(|promise| &promise.required);
        let candidates: BTreeSet<Verdict> = match required.clone().next() {
            Some(_) => required.copied().collect(),
            None if self.is_partial() => [Verdict::Accepted].into(),
            None => std::iter::once(Verdict::Accepted).chain(Verdict::FAILURES).collect(),
        };
        let everywhere = || self.0.iter().filter(|promise| promise.scope.is_none());
        candidates
            .into_iter()
            .filter(|verdict| everywhere().all(|promise| promise.permitted.contains(verdict)))
            .collect()
    }
}
