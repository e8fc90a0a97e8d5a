//! Finds the line of a crash or a TLE, by running the case again in another build.

use std::fs::File;
use std::sync::Arc;

use anyhow::Result;
use judge_base::verdict::Verdict;
use judge_toolchain::Profile;

use super::{Pipeline, Prepared, Recipe, Request, Role};
use crate::run::{Activity, Case, Diagnosis, Events, Outcome, Results, Row, Rules, SlowLine, Solution};
use crate::workspace::History;

/// Returns the variables that make a debug build say where it crashed. The user's own options come last, and so win.
pub(super) fn debug_env() -> impl Iterator<Item = (String, String)> {
    let trace = "stack_trace_format=\"    #%n %L\"";
    // By default only the first 4 KiB of what `malloc` gives are filled with a pattern.
    let memory = "detect_leaks=0:quarantine_size_mb=16:max_malloc_fill_size=16777216";
    let address = format!("{memory}:handle_abort=1:handle_sigill=1:print_legend=0:{trace}");
    let with_own = |(name, ours): (&str, String)| {
        (name.to_owned(), format!("{ours}:{}", std::env::var(name).unwrap_or_default()))
    };
    let sanitizers = [("ASAN_OPTIONS", address), ("UBSAN_OPTIONS", format!("print_stacktrace=1:{trace}"))];
    sanitizers.into_iter().map(with_own).chain([("RUST_BACKTRACE".into(), "1".into())])
}

impl Pipeline<'_> {
    /// Returns a request for `solution` alone in `profile`, unless it has no such build or `request` is not for the
    /// normal one.
    pub fn in_profile(&self, request: &Request, solution: &str, profile: Profile) -> Option<Request> {
        let role = Role::Solution(solution.into());
        let languages = &self.workspace.config.languages;
        let has_build = |recipe: &Recipe| match recipe {
            Recipe::Source(source) => languages.can_build(source, profile),
            _ => false,
        };
        let mut other = Request { profile, ..request.clone() };
        other.programs.retain(|(own, recipe)| *own == role && has_build(recipe));
        (request.profile == Profile::Normal && !other.programs.is_empty()).then_some(other)
    }

    /// Samples the solver of `row` on the first case that it was too slow for.
    pub(super) fn slow_line(&self, prepared: &Prepared, row: Row) -> Result<Option<SlowLine>> {
        let slow = row.unexpected().find(|(_, outcome)| outcome.verdict == Verdict::TimeLimit);
        let Some((Some(case), _)) = slow else { return Ok(None) };
        let case = &row.suite.cases[case];
        let Ok(input) = File::open(&case.input) else { return Ok(None) };
        Ok(self.hotspot(&prepared.request, &row.solution.name, &input)?.map(|hotspot| SlowLine {
            problem: row.suite.problem.clone(),
            solution: row.solution.name.clone(),
            case: case.name.clone(),
            hotspot,
        }))
    }

    /// Runs the first crash in `row` again in the debug build, if the crash names no line and there is such a build.
    pub(super) fn diagnose(&self, prepared: &Prepared, row: Row) -> Result<Option<Diagnosis>> {
        let crash = row.unexpected().find(|(_, outcome)| outcome.verdict == Verdict::RuntimeError);
        let Some((Some(case), _)) = crash.filter(|(_, outcome)| outcome.location.is_none()) else {
            return Ok(None);
        };
        let case = &row.suite.cases[case];
        Ok(self.in_debug_build(prepared, &row.solution.name, case)?.map(|outcome| Diagnosis {
            problem: row.suite.problem.clone(),
            solution: row.solution.name.clone(),
            case: case.name.clone(),
            outcome,
        }))
    }

    /// Fails the cases on which a search saw only the debug build crash, for as long as it does. The normal build
    /// would pass them.
    pub(super) fn repeat_debug_findings(
        &self,
        prepared: &Prepared,
        history: &mut History,
        results: &mut Results,
    ) -> Result<()> {
        let is_main = |solution: &Solution| solution.name == "main" && solution.program.is_ok();
        let Some(main) = results.suite.solutions.iter().position(is_main) else { return Ok(()) };
        for (case, known) in results.suite.cases.iter().zip(&mut results.outcomes[main]) {
            if history.is_debug_finding(&case.name)
                && let Some(outcome) = self.in_debug_build(prepared, "main", case)?
            {
                history.record_debug_finding(&case.name, outcome.is_fault_of_debug_build());
                *known = outcome.is_fault_of_debug_build().then(|| {
                    let message = outcome.message.as_deref().unwrap_or_default();
                    Outcome { message: Some(format!("in the debug build, {message}").into()), ..outcome }
                });
            }
        }
        Ok(())
    }

    /// Returns `None` where the solution has no such build.
    fn in_debug_build(&self, prepared: &Prepared, solution: &str, case: &Case) -> Result<Option<Outcome>> {
        let Some(request) = self.in_profile(&prepared.request, solution, Profile::Checked) else {
            return Ok(None);
        };
        self.events.busy(Activity::Diagnosing { problem: request.name.clone(), case: case.name.clone() });
        let silent = Pipeline { events: &Events::default(), ..*self };
        let Ok(solver) = silent.prepare(request)?.solution(solution) else { return Ok(None) };
        let rules = Arc::new(Rules { limits: case.rules.limits.for_debug_build(), ..(*case.rules).clone() });
        Ok(Some(self.engine.judge(&solver, &Case { rules, ..case.clone() }, self.cancel)?))
    }
}
