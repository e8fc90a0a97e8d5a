//! Judges an input that has no answer. A checker or an interactor that reads ANSWER would blame a right solver.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use judge_base::cancel::Cancel;
use judge_base::verdict::Verdict;

use super::evaluate::Solver;
use crate::run::{Case, Jury, Outcome};
use crate::workspace::{Problem, cases};

const CASES_TRIED: usize = 3;
/// `NONSENSE` is an output that no problem wants. A checker that compares with an empty ANSWER may pass it all the
/// same.
const NONSENSE: &[u8] = b"-987654321 nonsense\n";

/// Tells whether the checker rules otherwise on the smallest cases once their answers are withheld. An interactor that
/// does so is an error, since the solver cannot run without it.
pub fn reads_answer(solver: &Solver, problem: &Problem, cancel: &Cancel) -> Result<bool> {
    if !problem.has_jury() {
        return Ok(false);
    }
    let nonsense = solver.engine.scratch_file(NONSENSE)?;
    let answered = cases::small(&problem.cases).into_iter().filter(|case| case.answer.is_some());
    for files in answered.take(CASES_TRIED) {
        let with = Case::new(files, solver.rules.clone());
        let without = Case { answer: None, ..with.clone() };
        if solver.rules.jury.interactor.is_some() || solver.rules.jury.passes > 1 {
            let passes = |case| {
                anyhow::Ok(solver.engine.judge(&solver.program, case, cancel)?.verdict == Verdict::Accepted)
            };
            ensure!(
                passes(&without)? || !passes(&with)?,
                "case {} passes only with its expected output, which a new input does not have",
                with.name
            );
            continue;
        }
        for output in with.answer.iter().chain([&nonsense.path]) {
            if ruling(solver, &with, output, cancel)? != ruling(solver, &without, output, cancel)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// A checker may read ANSWER only for some outputs, such as `NO`. So its rejection stands only if it says the same
/// with the solver's own output as ANSWER. Otherwise the outcome is UNCHECKED.
pub fn judge_without_answer(solver: &Solver, mut case: Case, cancel: &Cancel) -> Result<Outcome> {
    let Jury { checker, interactor, passes, .. } = &solver.rules.jury;
    let is_left_to_checker = checker.is_some() && interactor.is_none() && *passes == 1;
    if is_left_to_checker {
        let rules = Arc::make_mut(&mut case.rules);
        if solver.checker_reads_answer {
            rules.jury.checker = None;
        } else {
            rules.keeps_outputs = Some(solver.engine.scratch()?.into());
        }
    }
    if solver.keeps_output {
        Arc::make_mut(&mut case.rules).keeps_outputs = Some(solver.engine.scratch()?.into());
        return Ok(solver.engine.judge(&solver.program, &case, cancel)?);
    }
    let mut outcome = solver.engine.judge(&solver.program, &case, cancel)?;
    let kept = outcome.kept.take();
    if let Some(output) = kept.as_ref().and_then(|kept| kept.output.as_ref())
        && [Verdict::WrongAnswer, Verdict::JudgeError].contains(&outcome.verdict)
    {
        let with_own_output = Case { answer: Some(output.to_path_buf()), ..case.clone() };
        if ruling(solver, &with_own_output, output, cancel)? != ruling(solver, &case, output, cancel)? {
            return Ok(Outcome { usage: outcome.usage, ..Outcome::new(Verdict::Unchecked) });
        }
    }
    Ok(outcome)
}

fn ruling(solver: &Solver, case: &Case, output: &Path, cancel: &Cancel) -> Result<Verdict> {
    Ok(solver.engine.judge_file(case, output, cancel)?.verdict)
}
