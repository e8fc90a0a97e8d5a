//! Sums up a whole run in numbers, and in one sentence.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_base::limits::Time;
use judge_base::text::counted;
use judge_base::verdict::Verdict;
use judge_engine::run::{Row, Run, Standing};

use super::terminal::{DIM, GREEN, RED, YELLOW, paint};

pub struct Tally {
    pub verdicts: BTreeMap<Verdict, usize>,
    standing: Standing,
    is_undecided: bool,
    expected_failures: usize,
    broken_promises: usize,
    other_scores: usize,
    skipped: usize,
    not_run: usize,
}

impl Tally {
    pub fn of(run: &Run) -> Self {
        let mut tally = Self {
            verdicts: BTreeMap::new(),
            standing: run.standing(),
            is_undecided: run.rows().any(Row::is_undecided),
            expected_failures: 0,
            broken_promises: 0,
            other_scores: 0,
            skipped: 0,
            not_run: 0,
        };
        for row in run.rows() {
            for (case, outcome) in row.results() {
                *tally.verdicts.entry(outcome.verdict).or_default() += 1;
                let was_meant =
                    outcome.verdict.is_failure() && row.solution.expectation.permits(case, outcome.verdict);
                tally.expected_failures += usize::from(was_meant);
            }
            let promises_score = row.solution.expectation.scores().next().is_some();
            *(if promises_score { &mut tally.other_scores } else { &mut tally.broken_promises }) +=
                usize::from(row.broken_promise().is_some());
            if row.solution.program.is_ok() {
                let skipped = row.skipped().len();
                tally.skipped += skipped;
                tally.not_run += row.outcomes.iter().filter(|outcome| outcome.is_none()).count() - skipped;
            }
        }
        tally
    }

    pub fn sentence(&self, elapsed: Duration) -> String {
        let headline = match self.standing {
            Standing::AsExpected => paint(GREEN.bold(), "passed"),
            Standing::Failed => paint(RED.bold(), "failed"),
            Standing::Unknown if self.is_undecided => paint(YELLOW.bold(), "undecided"),
            Standing::Unknown => paint(YELLOW.bold(), "nothing was checked"),
            Standing::JudgeError => paint(RED.bold(), "could not judge"),
        };
        let mut parts: Vec<String> =
            self.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
        for (count, part) in [
            (self.expected_failures, format!("{} as expected", counted(self.expected_failures, "failure"))),
            (
                self.broken_promises,
                format!("{} did not fail as expected", counted(self.broken_promises, "solution")),
            ),
            (
                self.other_scores,
                format!("{} did not score as expected", counted(self.other_scores, "solution")),
            ),
            (self.skipped, format!("{} skipped", self.skipped)),
            (self.not_run, format!("{} not run", self.not_run)),
        ] {
            parts.extend((count > 0).then_some(part));
        }
        let colon = if parts.is_empty() { "" } else { ": " };
        format!("{headline}{colon}{} {}\n", parts.join(", "), paint(DIM, format!("in {}", Time(elapsed))))
    }
}
