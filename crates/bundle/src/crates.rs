//! This module decides for each crate of a Rust solver whether it is inlined, left to the site, or refused.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use judge_base::files;
use judge_toolchain::Language;
use judge_toolchain::sites::Form;

use super::metadata::{self, CargoPackage};
use super::package::{Dependency, Manifest};
use super::rust::{self, Crate, RustInput};
use super::site_build::SiteSetup;
use super::source::{Refusal, SourceReader};
use super::{Bundle, Setting, Site};

pub struct Crates<'a> {
    manifest: Manifest,
    /// Each package has the index of its crate. The first is the solver's own.
    packages: Vec<CargoPackage>,
    site: Option<&'a Site>,
}

impl<'a> Crates<'a> {
    pub fn resolve(rust: &Language, setting: Setting<'a>) -> Result<Self> {
        let manifest = Manifest::read(setting.package)?;
        let resolved =
            manifest.has_dependencies.then(|| metadata::packages(&manifest.path, rust, setting.tools));
        let context = || format!("cannot resolve the dependencies of {}", files::shown(&manifest.path));
        let packages = resolved.transpose().with_context(context)?.unwrap_or_default();
        Ok(Self { manifest, packages, site: setting.site })
    }

    /// `is_class` says that a driver runs the solver.
    pub fn bundle(
        &self,
        solver: &Path,
        is_class: bool,
        reader: &mut SourceReader,
    ) -> Result<Bundle, Refusal> {
        let settings = self.site.map(|site| &site.settings);
        let edition = settings.and_then(|site| site.edition).unwrap_or(self.manifest.edition).0;
        let for_leetcode = is_class || settings.is_some_and(|site| site.form == Some(Form::Leetcode));
        let size_limit = settings.and_then(|site| site.source_limit).map(|limit| limit.0);
        let made = rust::bundle(
            &RustInput { crates: self.graph(solver), edition, for_leetcode, size_limit },
            reader,
        )?;
        let mut warnings = made.warnings;
        if self.manifest.has_build_script {
            warnings
                .push("no site runs a build script, so the bundle lacks any `cfg` that yours sets".into());
        }
        let mut needed = Vec::from_iter(made.driver_dependencies.iter().map(|used| used.id));
        for used in made.dependencies {
            if !self.is_offered(used.id) {
                let refusal = Refusal { reason: self.explain(used.id, used.through), ..used.refusal };
                match (used.is_conditional, self.site) {
                    (true, _) => continue,
                    (_, Some(_)) => return Err(refusal),
                    (_, None) => warnings.push(refusal.to_string()),
                }
            }
            needed.push(used.id);
        }
        let on_site = SiteSetup {
            completed: (for_leetcode && !is_class).then_some(made.program),
            edition: Some(edition),
            crates: needed.into_iter().map(|id| Dependency::on(&self.packages[id])).collect(),
            ..SiteSetup::default()
        };
        Ok(Bundle { on_site, warnings, ..Bundle::of_text(made.text) })
    }

    fn graph(&self, solver: &Path) -> Vec<Crate> {
        let own = |name: &str, root_file: &Path| Crate {
            name: name.to_owned(),
            root_file: root_file.to_owned(),
            edition: self.manifest.edition.0,
            features: self.manifest.features.clone(),
            dependencies: self.packages.first().map_or_else(BTreeMap::new, |own| own.dependencies.clone()),
            ..Crate::default()
        };
        let dependency = |(id, package): (usize, &CargoPackage)| Crate {
            name: package.crate_name(),
            root_file: package.library().map(|library| library.src_path.clone()).unwrap_or_default(),
            edition: package.library().and_then(|library| library.edition.parse().ok()).unwrap_or(2015),
            features: package.features.clone(),
            dependencies: package.dependencies.clone(),
            is_external: obstacle(package).is_some() || self.is_offered(id),
            is_proc_macro: package.is_proc_macro(),
            is_downloaded: package.source.is_some(),
        };
        let mut crates = vec![own("", solver)];
        crates.extend(self.packages.iter().enumerate().skip(1).map(dependency));
        if let Some((name, root_file)) = &self.manifest.library {
            let id = crates.len();
            crates[rust::SOLVER].dependencies.insert(name.clone(), id);
            crates.push(own(name, root_file));
        }
        crates
    }

    /// The user's own crate or fork may only share its name with the site's, so it is inlined if it can be.
    fn is_offered(&self, id: usize) -> bool {
        let package = &self.packages[id];
        self.site.is_some_and(|site| site.offers(&package.name))
            && (package.is_from_crates_io() || obstacle(package).is_some())
            && self.has_own_name(id)
    }

    /// A site has one version of a crate, under the crate's own name.
    fn has_own_name(&self, id: usize) -> bool {
        let package = &self.packages[id];
        let mut edges = self.packages.iter().flat_map(|user| &user.dependencies);
        self.packages[..id].iter().all(|nearer| nearer.name != package.name)
            && edges.all(|(name, &target)| target != id || *name == package.crate_name())
    }

    fn explain(&self, id: usize, through: Option<usize>) -> String {
        let package = &self.packages[id];
        let name = &self.packages[id].name;
        let user = through.map_or("this".to_owned(), |user| format!("`{}`", self.packages[user].name));
        let obstacle = obstacle(package).unwrap_or_default();
        let fact = format!("{user} needs the crate `{name}`, which {obstacle} and so cannot be inlined");
        match self.site {
            None => format!("{fact}; few sites offer it"),
            Some(site) if site.offers(name) => {
                format!(
                    "{fact}.\n{} offers one version of it, under its own name: depend on it in that way.",
                    site.name
                )
            }
            Some(site) => format!(
                "{fact}.\n{} is not known to offer it. Do without it, or if the site has it, list it in `crates` under {}.",
                site.name,
                site.table()
            ),
        }
    }
}

/// Says why `package` cannot be inlined.
fn obstacle(package: &CargoPackage) -> Option<&'static str> {
    let proc_macro = package.is_proc_macro().then_some("is a procedural macro");
    proc_macro.or(package.has_build_script().then_some("has a build script"))
}
