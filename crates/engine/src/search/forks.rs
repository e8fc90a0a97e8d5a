//! Lets a search fork its scripts, and confirms what it finds by ordinary runs.

use std::sync::{Arc, MutexGuard, PoisonError};

use anyhow::Result;
use judge_base::files;
use judge_base::verdict::Verdict;
use judge_process::ForkServers;
use judge_toolchain::Program;

use super::brute::TooMuchForBrute;
use super::{Finding, Saved, Search};

/// A wrong answer that depends on random numbers or a hash order gets this many runs to show again.
const CONFIRMATIONS: usize = 10;

impl Search<'_> {
    fn fork_servers(&self) -> MutexGuard<'_, Option<Arc<ForkServers>>> {
        self.fork_servers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn with_forks<T>(&self, work: impl FnOnce() -> T) -> T {
        let servers = self.fork_servers().clone();
        self.pipeline.engine.launchers.with_fork_servers(servers, work)
    }

    fn has_forked(&self, program: &Program) -> bool {
        self.fork_servers().as_ref().is_some_and(|servers| servers.has_forked(&program.command))
    }

    /// Returns the finding as ordinary runs show it. Where they do not, the search goes on without forks.
    pub(super) fn confirm(&self, finding: Finding, index: usize) -> Result<Option<Finding>> {
        let mut judged = [&self.solver.program].into_iter().chain(&self.solver.rules.jury.checker);
        let is_output_forked = judged.any(|program| self.has_forked(program));
        let is_answer_forked =
            self.brute.as_ref().is_some_and(|brute| self.has_forked(&brute.checked.program));
        // Only an ordinary run crashes or breaks a limit.
        if finding.verdict() != Verdict::WrongAnswer || !(is_output_forked || is_answer_forked) {
            return Ok(Some(finding));
        }
        let tally = self.tally().clone();
        for _ in 0..CONFIRMATIONS {
            let observed = self.evaluate(&finding.input, index);
            *self.tally() = tally.clone();
            match observed {
                Ok(observation) if observation.outcome.verdict.is_failure() => {
                    return Ok(Some(Finding { observation, ..finding }));
                }
                // The solver's failure was that of an ordinary run, so it is the solver that is unsteady.
                Ok(observation) if !is_output_forked && observation.answer == finding.observation.answer => {
                    return Ok(Some(finding));
                }
                Err(error) if !error.is::<TooMuchForBrute>() => return Err(error),
                _ => {}
            }
        }
        *self.fork_servers() = None;
        if let Saved::Aside { input, .. } = self.set_aside("unconfirmed", &finding)? {
            self.pipeline.events.warn(&format!(
                "{} got WA with a forked interpreter, and then passed {CONFIRMATIONS} ordinary runs. Look for random \
                 numbers or a hash order. The search goes on without forks",
                files::shown(&input)
            ));
        }
        Ok(None)
    }
}
