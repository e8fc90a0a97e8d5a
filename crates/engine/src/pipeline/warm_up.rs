//! Precompiles headers ahead of time, where nobody waits for them.

use judge_toolchain::{Profile, Source};

use crate::workspace::{Problem, Workspace};

/// Starts to precompile the headers that the solvers' plain, debug and site builds will want, and returns at once.
pub fn warm_up<'a>(workspace: &Workspace, problems: impl IntoIterator<Item = &'a Problem>) {
    let builds = |problem: &Problem| {
        let plain = problem.source(problem.solutions.first()?.file()?);
        let (language, row) = workspace.config.languages.of_source(&plain)?;
        row.precompile.as_ref()?;
        let site = workspace.config.site_for(&problem.settings, None).ok()?;
        let on_site = site.and_then(|site| site.settings.build.get(language).cloned()).unwrap_or_default();
        Some([
            plain.clone(),
            Source { profile: Profile::Checked, ..plain.clone() },
            Source { on_site: Some(on_site), ..plain },
        ])
    };
    workspace.builder().warm_up(&problems.into_iter().filter_map(builds).flatten().collect::<Vec<_>>());
}
