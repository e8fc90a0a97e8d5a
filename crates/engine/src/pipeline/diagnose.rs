//! Finds the line of a crash, by running the case again in a debug build.

use std::sync::Arc;

use anyhow::Result;
use judge_base::verdict::Verdict;
use judge_toolchain::Profile;

use super::{Pipeline, Prepared, Recipe, Request, Role};
use crate::run::{Activity, Case, Diagnosis, Events, Row, Rules};

/// Returns the variables that make a debug build say where it crashed. The user's own options come last, and so win.
pub(super) fn debug_env() -> impl Iterator<Item = (String, String)> {
    let trace = "stack_trace_format=\"    #%n %L\"";
    let address =
        format!("detect_leaks=0:quarantine_size_mb=16:handle_abort=1:handle_sigill=1:print_legend=0:{trace}");
    let with_own = |(name, ours): (&str, String)| {
        (name.to_owned(), format!("{ours}:{}", std::env::var(name).unwrap_or_default()))
    };
    let sanitizers = [("ASAN_OPTIONS", address), ("UBSAN_OPTIONS", format!("print_stacktrace=1:{trace}"))];
    sanitizers.into_iter().map(with_own).chain([("RUST_BACKTRACE".into(), "1".into())])
}

impl Pipeline<'_> {
    /// Returns a request for the debug build of `solution` alone, unless it has none or `request` is for that
    /// already.
    pub fn in_debug_build(&self, request: &Request, solution: &str) -> Option<Request> {
        let role = Role::Solution(solution.into());
        let languages = &self.workspace.config.languages;
        let has_debug_build = |recipe: &Recipe| matches!(recipe, Recipe::Source(source) if languages.of_source(source).is_some_and(|(_, row)| row.debug_flags.is_some()));
        let mut checked = Request { profile: Profile::Checked, ..request.clone() };
        checked.programs.retain(|(other, recipe)| *other == role && has_debug_build(recipe));
        (request.profile == Profile::Normal && !checked.programs.is_empty()).then_some(checked)
    }

    /// Runs the first crash in `row` again in the debug build, if the crash names no line and there is such a build.
    pub(super) fn diagnose(&self, prepared: &Prepared, row: Row) -> Result<Option<Diagnosis>> {
        let crash = row.unexpected().find(|(_, outcome)| outcome.verdict == Verdict::RuntimeError);
        let Some((Some(case), _)) = crash.filter(|(_, outcome)| outcome.location.is_none()) else {
            return Ok(None);
        };
        let role = Role::Solution(row.solution.name.clone());
        let Some(request) = self.in_debug_build(&prepared.request, &row.solution.name) else {
            return Ok(None);
        };
        let case = &row.suite.cases[case];
        self.events.busy(Activity::Diagnosing { problem: request.name.clone(), case: case.name.clone() });
        let silent = Pipeline { events: &Events::default(), ..*self };
        let Ok(solver) = silent.prepare(request)?.program(&role) else { return Ok(None) };
        let rules = Arc::new(Rules { limits: case.rules.limits.for_debug_build(), ..(*case.rules).clone() });
        let outcome = self.engine.judge(&solver, &Case { rules, ..case.clone() }, self.cancel)?;
        Ok(Some(Diagnosis {
            problem: row.suite.problem.clone(),
            solution: row.solution.name.clone(),
            case: case.name.clone(),
            outcome,
        }))
    }
}
