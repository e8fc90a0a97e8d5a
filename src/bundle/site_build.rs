//! Builds a bundle as its site would, as nearly as this machine's compiler can.

use anyhow::Result;

use super::{Bundle, Refusal};
use crate::build::{Built, Languages, SiteBuild, Source};
use crate::files;
use crate::pipeline::{Pipeline, Prepared, Recipe, Request, Role};
use crate::program::Program;
use crate::verdict::Verdict;

impl Bundle {
    /// Builds `source` beside the programs of `request`. Also returns the standard or the edition that was used.
    pub(super) fn build_as_site(
        &self,
        source: Source,
        request: &Request,
        pipeline: Pipeline,
    ) -> Result<(Prepared, Option<String>)> {
        let own_standard =
            pipeline.workspace.config.languages.named(&self.language).and_then(|row| row.standard.clone());
        let mut on_site = self.site_build()?;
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
            let fault = built.as_ref().err().filter(|fault| !fault.message.contains(&self.file_name));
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
                let checked = built.and_then(|program| self.check_headers(program));
                prepared.builds.entry(role).and_modify(|build| build.program = checked);
                return Ok((prepared, on_site.standard.or(own_standard)));
            }
        }
    }

    fn site_build(&self) -> Result<SiteBuild> {
        let mut build = self.build.clone();
        build.standard = self.edition.map(|edition| edition.to_string()).or(build.standard);
        for folder in &self.external.folders {
            let built_in =
                Languages::new(Default::default())?.named(&self.language).map(|row| row.flags(false));
            let flags = build.flags.get_or_insert(built_in.unwrap_or_default());
            flags.0.extend(["-isystem".to_owned(), folder.to_string_lossy().into_owned()]);
        }
        Ok(build)
    }

    fn check_headers(&self, program: Program) -> Built {
        let Some((name, path, place)) = self.external.unavailable(&program.inputs) else {
            return Ok(program);
        };
        let folder = path.ancestors().nth(name.split('/').count()).unwrap_or(path);
        let reason = format!(
            "`{name}` is installed on this machine, and the site is not known to have it.\n\
             To leave it out, include it under `#ifdef LOCAL`.\n\
             To inline it, add `-I {}` to `flags` under [languages.{}] in judge.toml.\n\
             If the site has it, list it in `headers` under the site's table there.",
            files::shown(folder),
            self.language,
        );
        Err(Verdict::CompileError.because(Refusal { reason, ..place.clone() }.to_string()))
    }
}
