//! Decides which side of an interaction is to blame for its verdict.

use judge_base::verdict::{Fault, Ruling, Verdict};
use judge_process::{Side, Step};

/// Returns the ruling on an interaction. `solver` is the fault of the solver's run, and `ruling` is the interactor's.
pub fn blame(log: &[Step], solver: Option<Fault>, ruling: Ruling) -> Ruling {
    let Some(mut solver) = solver else { return ruling };
    if solver.verdict == Verdict::JudgeError {
        return solver.into();
    }
    let is_logged = |step| log.contains(&step);
    let has_stalled = is_logged(Step::Stalled(Side::Solver));
    let ruling_stands = if is_logged(Step::Stalled(Side::Interactor)) {
        // The interactor hung, which is the cause only if the solver was waiting for it.
        has_stalled
    } else {
        // Otherwise the interactor saw no more than that the solver's output ended too early, or it was cut short.
        is_logged(Step::Exited(Side::Interactor)) && !is_logged(Step::InteractorStarved)
    };
    if ruling_stands && ruling.verdict != Verdict::Accepted {
        return ruling;
    }
    if has_stalled {
        let earlier = log.iter().take_while(|&&step| step != Step::Stalled(Side::Solver));
        solver.message += if is_logged(Step::RepliesUnread) {
            "; the solver keeps writing and does not read the replies"
        } else if earlier.copied().any(|step| step == Step::Exited(Side::Interactor)) {
            "; the interactor had finished, but the solver did not exit"
        } else {
            "; both sides were waiting to read: is the output flushed after every query?"
        };
    }
    solver.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::verdict::Verdict::{
        Accepted, JudgeError, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
    };
    use judge_process::Side::{Interactor, Solver};
    use judge_process::Step::{Exited, InteractorStarved, RepliesUnread, Stalled};

    fn blamed(log: &[Step], solver: Option<Verdict>, ruling: Verdict) -> Ruling {
        blame(log, solver.map(|verdict| verdict.because("")), ruling.into())
    }

    #[test]
    fn the_order_of_the_two_exits_never_matters() {
        for solver in [None, Some(RuntimeError), Some(TimeLimit)] {
            for ruling in [Accepted, WrongAnswer, JudgeError] {
                for log in [[Exited(Solver), Exited(Interactor)], [Exited(Interactor), Exited(Solver)]] {
                    let wanted = solver.filter(|_| ruling == Accepted).unwrap_or(ruling);
                    assert_eq!(blamed(&log, solver, ruling).verdict, wanted);
                }
            }
        }
    }

    #[test]
    fn the_side_that_failed_first_is_blamed() {
        let table: [(&[Step], _, _, _); 7] = [
            (&[Exited(Solver), InteractorStarved], RuntimeError, JudgeError, RuntimeError),
            (
                &[Exited(Solver), InteractorStarved, Exited(Interactor)],
                RuntimeError,
                WrongAnswer,
                RuntimeError,
            ),
            (
                &[InteractorStarved, Exited(Interactor), Exited(Solver)],
                RuntimeError,
                WrongAnswer,
                RuntimeError,
            ),
            (&[Stalled(Solver), Stalled(Interactor)], TimeLimit, JudgeError, JudgeError),
            (&[Exited(Solver), Stalled(Interactor)], RuntimeError, JudgeError, RuntimeError),
            (&[Exited(Interactor), Exited(Solver)], JudgeError, WrongAnswer, JudgeError),
            (&[], OutputLimit, JudgeError, OutputLimit),
        ];
        for (log, solver, ruling, verdict) in table {
            assert_eq!(blamed(log, Some(solver), ruling).verdict, verdict, "{log:?}");
        }
    }

    #[test]
    fn a_stall_is_explained() {
        let table: [(&[Step], _); 3] = [
            (&[Stalled(Solver), InteractorStarved, Exited(Interactor)], "flushed"),
            (&[Stalled(Solver), RepliesUnread], "does not read"),
            (&[Exited(Interactor), Stalled(Solver)], "did not exit"),
        ];
        for (log, hint) in table {
            assert!(blamed(log, Some(TimeLimit), Accepted).message.unwrap().contains(hint), "{log:?}");
        }
    }
}
