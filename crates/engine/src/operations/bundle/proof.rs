//! Proves a bundle: that very file, built as its site would build it, runs on all the problem's cases.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use judge_base::verdict::Verdict;
use judge_bundle::Bundle;
use judge_toolchain::Source;

use super::Choice;
use crate::pipeline::{Pipeline, Prepared, Recipe, Request, Role};
use crate::run::{Expectation, Results, Row, StopWhen};
use crate::workspace::{Expected, Helper, cases};

pub struct Proof {
    results: Arc<Results>,
    /// `standard` is the standard or the edition that the bundle was built in.
    pub standard: Option<String>,
}

impl Proof {
    pub fn row(&self) -> Option<Row<'_>> {
        self.results.rows().next()
    }
}

/// The bundle has to pass, unless `[expect]` gives its solution points: a part of the score is worth sending.
pub fn prove(pipeline: Pipeline, choice: &Choice, bundle: &Bundle, saved: &Path) -> Result<Proof> {
    let Choice { problem, solution, .. } = choice;
    let cases = cases::find(&problem.cases, &|oddity| pipeline.events.warn(oddity))?;
    let mut request = Request { cases, ..Request::new(problem, None, &Helper::JURY)? }.with_subtasks()?;
    if let Some(&Expected::Points(points)) = problem.settings.expect.get(solution) {
        request.expectations.insert(Role::bundle().name().into(), Expectation::to_score(points));
    }
    let folders = [pipeline.workspace.problems_folder(), pipeline.workspace.root.clone()];
    let lock = folders.iter().map(|folder| folder.join("Cargo.lock")).find(|lock| lock.exists());
    let source = bundle.source_on_site(saved, lock.as_deref(), request.rules.limits.memory)?;
    let (prepared, standard) = build(pipeline, bundle, source, &request)?;
    Ok(Proof { results: pipeline.run([prepared.suite()], StopWhen::OneFails)?.remove(0), standard })
}

/// Builds `source` beside the programs of `request`, without those of the site's options that the compiler lacks.
/// Also returns the standard or the edition that was used.
fn build(
    pipeline: Pipeline,
    bundle: &Bundle,
    source: Source,
    request: &Request,
) -> Result<(Prepared, Option<String>)> {
    let language = pipeline.workspace.config.languages.named(&bundle.upload.language);
    let own_standard = language.and_then(|row| row.standard.clone());
    let mut on_site = source.on_site.clone().unwrap_or_default();
    let role = Role::bundle();
    loop {
        let mut request = request.clone();
        request.programs.push((
            role.clone(),
            Recipe::Source(Source { on_site: Some(on_site.clone()), ..source.clone() }),
        ));
        let mut prepared = pipeline.prepare(request)?;
        let built = prepared.program(&role);
        // A compiler that fails and never names the source has stopped at its options.
        let fault = built.as_ref().err().filter(|fault| !fault.message.contains(&bundle.upload.file_name));
        let fault = fault.filter(|fault| fault.verdict == Verdict::CompileError);
        let complaint = fault.map_or("", |fault| &fault.message);
        let is_named = |word: &String| !word.is_empty() && complaint.contains(word);
        let is_tuning = |flag: &String| flag.starts_with("-f") || flag.starts_with("-m");
        if let Some(own) = &own_standard
            && let Some(lacked) = on_site.standard.take_if(|standard| is_named(standard))
        {
            pipeline
                .events
                .note(&format!("your compiler lacks the site's {lacked}, so the proof uses {own}"));
        } else if let Some(flags) = &mut on_site.flags
            && let Some(index) = flags.0.iter().position(|flag| is_tuning(flag) && is_named(flag))
        {
            let lacked = flags.0.remove(index);
            pipeline
                .events
                .note(&format!("your compiler lacks the site's {lacked}, so the proof goes without it"));
        } else {
            let checked = built.and_then(|program| bundle.check_headers(program));
            prepared.builds.entry(role).and_modify(|build| build.program = checked);
            return Ok((prepared, on_site.standard.or(own_standard)));
        }
    }
}
