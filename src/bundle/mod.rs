//! A solution as the one file that a site takes, and the suite that proves that file.

#[cfg(test)]
mod fuzz;
mod include;
mod package;
mod proof;
mod rust;
mod site;
mod source;

pub use site::{Site, host, web_address};
pub use source::Refusal;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::build::{Classes, Language};
use crate::files;
use crate::limits::Size;
use crate::workspace::{Form, Workspace};
use package::Manifest;
use source::{Reader, identity};

#[derive(Default)]
pub struct Bundle {
    /// What is sent.
    pub text: String,
    pub file_name: String,
    /// The judge's name for its language.
    pub language: String,
    pub main_class: Option<String>,
    pub edition: Option<u16>,
    /// What the user should know before sending it.
    pub warnings: Vec<String>,
    /// `text` with what the site adds to it, where the site adds anything.
    completed: Option<String>,
    /// The dependencies that it is built with.
    crates: Vec<package::Dependency>,
    sources: Vec<PathBuf>,
}

impl Bundle {
    /// The inner error is the solution's fault.
    pub fn of(solver: &Path, site: Option<&Site>, workspace: &Workspace) -> Result<Result<Self, Refusal>> {
        let known = workspace.config.languages.of(solver);
        let (name, language) =
            known.with_context(|| format!("{} is in no known language", files::shown(solver)))?;
        let mut reader = Reader::default();
        let whole = |text| Self { text, ..Self::default() };
        let made = match name {
            "rust" => Self::of_rust(solver, site, &Manifest::read(workspace)?, &mut reader),
            "c" | "cpp" => {
                include::inline(solver, &include_folders(language, workspace), &mut reader).map(whole)
            }
            _ => reader.source(solver).map(|source| whole(source.text)),
        };
        Ok(made.map(|mut bundle| {
            let classes = (name == "java").then(|| Classes::of(&bundle.text, "Main"));
            let stem = classes.as_ref().map_or("main", |classes| &classes.public);
            bundle.file_name = format!("{stem}.{}", language.extensions().next().unwrap_or_default());
            if let Some(site) =
                site.filter(|site| site.settings.form == Some(Form::Leetcode) && name != "rust")
            {
                bundle
                    .warnings
                    .push(format!("{} wants no `main`, and only a Rust solver's is taken out", site.name));
            }
            Self {
                language: name.to_owned(),
                main_class: classes.map(|classes| classes.main),
                sources: reader.paths,
                ..bundle
            }
        }))
    }

    fn of_rust(
        solver: &Path,
        site: Option<&Site>,
        manifest: &Manifest,
        reader: &mut Reader,
    ) -> Result<Self, Refusal> {
        let edition = site.and_then(|site| site.settings.edition).unwrap_or(manifest.edition).0;
        let request = rust::Request {
            solver,
            library: manifest.library.as_deref(),
            dependencies: &manifest.dependencies.keys().cloned().collect::<Vec<_>>(),
            edition,
            for_leetcode: site.is_some_and(|site| site.settings.form == Some(Form::Leetcode)),
        };
        let made = rust::bundle(&request, reader)?;
        let completed = request.for_leetcode.then_some(made.program);
        let mut bundle = Self { text: made.text, completed, edition: Some(edition), ..Self::default() };
        for used in made.dependencies {
            let dependency = &manifest.dependencies[&used.name];
            let name = &dependency.key;
            match site {
                Some(site) if site.offers(name) => {}
                _ if used.is_conditional => continue,
                Some(site) => {
                    let reason = format!(
                        "{} does not offer the crate `{name}`; if it does, list it in `crates` under {}",
                        site.name,
                        site.table()
                    );
                    return Err(Refusal { reason, ..used.place });
                }
                None => bundle
                    .warnings
                    .push(format!("the bundle needs the crate `{name}`, which few sites offer")),
            }
            bundle.crates.push(dependency.clone());
        }
        bundle
            .crates
            .extend(made.driver_dependencies.iter().map(|used| manifest.dependencies[&used.name].clone()));
        Ok(bundle)
    }

    pub fn size(&self) -> Size {
        Size(self.text.len() as u64)
    }

    /// Why it is too long for `site`, if it is.
    pub fn excess(&self, site: &Site) -> Option<String> {
        let (Size(size), Size(limit)) = (self.size(), site.settings.source_limit?);
        (size > limit)
            .then(|| format!("the bundle has {size} bytes, and {} takes at most {limit}", site.name))
    }

    pub fn is_made_from(&self, file: &Path) -> bool {
        self.sources.iter().any(|source| identity(source) == identity(file))
    }
}

/// The user's own `-I` folders. The system's headers are on the site too.
fn include_folders(language: &Language, workspace: &Workspace) -> Vec<PathBuf> {
    let words: Vec<&String> =
        [&language.flags, &language.compile].into_iter().flatten().flat_map(|words| &words.0).collect();
    let folders = words.iter().enumerate().filter_map(|(index, word)| match word.strip_prefix("-I")? {
        "" => words.get(index + 1).map(|next| next.as_str()),
        folder => Some(folder),
    });
    folders
        .filter(|folder| !Path::new(folder).starts_with("/usr"))
        .map(|folder| workspace.root.join(folder))
        .collect()
}
