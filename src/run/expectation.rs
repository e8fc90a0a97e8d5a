//! What a solution is meant to come to.

use std::collections::BTreeSet;

use crate::verdict::Verdict;

/// Every promise has to hold.
#[derive(Clone, Debug)]
pub struct Expectation(pub Vec<Promise>);

#[derive(Clone, Debug)]
pub struct Promise {
    /// The cases that it is about, by their place in the suite; `None` is all of them.
    pub scope: Option<BTreeSet<usize>>,
    /// Every case gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these, unless there are none.
    pub required: Vec<Verdict>,
}

impl Promise {
    /// `None` stands for the solution as a whole, which is in every scope.
    pub fn covers(&self, case: Option<usize>) -> bool {
        self.scope.as_ref().zip(case).is_none_or(|(scope, case)| scope.contains(&case))
    }
}

impl Expectation {
    pub fn to_pass() -> Self {
        Self::to_get(Verdict::Accepted, false)
    }

    /// On a part of the cases the failure may not show, so there it is only permitted.
    pub fn to_get(verdict: Verdict, on_all_cases: bool) -> Self {
        let required = Vec::from_iter(Some(verdict).filter(|verdict| on_all_cases && verdict.is_failure()));
        Self(vec![Promise {
            scope: None,
            permitted: vec![verdict, Verdict::Accepted, Verdict::Unchecked],
            required,
        }])
    }

    pub fn is_to_pass(&self) -> bool {
        self.verdicts() == [Verdict::Accepted]
    }

    pub fn permits(&self, case: Option<usize>, verdict: Verdict) -> bool {
        self.0.iter().all(|promise| !promise.covers(case) || promise.permitted.contains(&verdict))
    }

    /// The first promise whose required verdict is not among `results`.
    pub fn unmet(&self, results: impl Iterator<Item = (Option<usize>, Verdict)> + Clone) -> Option<&Promise> {
        self.0.iter().filter(|promise| !promise.required.is_empty()).find(|promise| {
            !results
                .clone()
                .any(|(case, verdict)| promise.covers(case) && promise.required.contains(&verdict))
        })
    }

    /// The verdicts that the solution as a whole may get.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let required = self.0.iter().flat_map(|promise| &promise.required);
        let candidates: BTreeSet<Verdict> = match required.clone().next() {
            Some(_) => required.copied().collect(),
            None => std::iter::once(Verdict::Accepted).chain(Verdict::FAILURES).collect(),
        };
        let everywhere = || self.0.iter().filter(|promise| promise.scope.is_none());
        candidates
            .into_iter()
            .filter(|verdict| everywhere().all(|promise| promise.permitted.contains(verdict)))
            .collect()
    }
}
