//! A problem has its settings, its solutions and the programs that help to judge it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use judge_base::{file_system, files, text};
use judge_inputs::leetcode::{Outline, is_prefix_answer};
use judge_toolchain::sites::{Form, Site, SiteBuild};
use judge_toolchain::{Sandbox, Source, unknown_language};

use super::settings::read_toml;
use super::{Settings, Workspace, cases, tools};
use crate::check::Protocol;

pub const SPEC_FILE: &str = "input.spec";
pub const STATEMENT_FILE: &str = "statement.md";

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub folder: PathBuf,
    pub cases: PathBuf,
    pub settings: Settings,
    /// `solutions` has `main` first and `brute` last.
    pub solutions: Vec<SolutionSource>,
    /// `reference` names the solution that gives a search its answers: the brute, unless the user names another.
    pub reference: String,
    pub helpers: BTreeMap<Helper, PathBuf>,
    /// `spec` is the path of the problem's input.spec.
    pub spec: Option<PathBuf>,
    /// Each grader comes with the extensions of its language.
    pub(super) graders: Vec<(PathBuf, Vec<String>)>,
    /// `stacks` holds the size of the site's stack, by the extension of a source.
    stacks: BTreeMap<String, u64>,
    /// `root` is the root of the problem's workspace.
    root: PathBuf,
    /// `language` holds the name and the extensions of the language that the settings choose.
    language: Option<(String, Vec<String>)>,
}

#[derive(Clone, Debug)]
pub struct SolutionSource {
    pub name: String,
    pub code: Code,
}

#[derive(Clone, Debug)]
pub enum Code {
    /// The path is absolute.
    File(PathBuf),
    Command(String),
}

impl SolutionSource {
    pub fn file(&self) -> Option<&Path> {
        match &self.code {
            Code::File(path) => Some(path),
            Code::Command(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Helper {
    Generator,
    Validator,
    Checker,
    Interactor,
}

impl Helper {
    pub const ALL: [Self; 4] = [Self::Generator, Self::Validator, Self::Checker, Self::Interactor];
    pub const JURY: [Self; 2] = [Self::Checker, Self::Interactor];

    /// Returns the name of the helper's file, without the extension.
    pub fn stem(self) -> &'static str {
        match self {
            Self::Generator => "gen",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }
}

impl Problem {
    pub(super) fn load(workspace: &Workspace, name: &str) -> Result<Self> {
        let folder = workspace.problems_folder().join(name);
        let is_source = |path: &&PathBuf| workspace.config.languages.of(path).is_some();
        let entries = files::entries(&folder)?;
        let named = |wanted: &str| entries.iter().find(|path| files::name(path).eq_ignore_ascii_case(wanted));
        let source = |stem: &str| -> Result<Option<PathBuf>> {
            let mut found =
                entries.iter().filter(is_source).filter(|path| files::stem(path).eq_ignore_ascii_case(stem));
            match (found.next(), found.next()) {
                (Some(one), Some(other)) => Err(clash(stem, one, other)),
                (one, _) => Ok(one.cloned()),
            }
        };

        let others = named("solutions").map_or(Ok(Vec::new()), |folder| files::entries(folder))?;
        let others = others.iter().filter(is_source).map(|path| (files::stem(path), path.clone()));
        let [main, brute] = [("main", source("main")?), ("brute", source("brute")?)]
            .map(|(name, path)| path.map(|path| (name.to_owned(), path)));
        let mut solutions: Vec<SolutionSource> = Vec::new();
        for (name, path) in main.into_iter().chain(others).chain(brute) {
            if let Some(twin) =
                solutions.iter().find(|solution| solution.name == name).and_then(SolutionSource::file)
            {
                return Err(clash(&name, twin, &path));
            }
            solutions.push(SolutionSource { name, code: Code::File(path) });
        }

        let mut helpers = BTreeMap::new();
        for role in Helper::ALL {
            helpers.extend(source(role.stem())?.map(|path| (role, path)));
        }
        let mut own: Settings =
            named("problem.toml").map_or(Ok(Settings::default()), |path| read_toml(path))?;
        let site = workspace.config.known_site(&own);
        own.form = own.form.or(site.as_ref().and_then(|site| site.settings.form));
        let settings = own.over(&workspace.config.defaults);
        if settings.objective.is_some() || settings.protocol == Some(Protocol::AtCoder) {
            // The problem's own checker or interactor stands in for both of theirs.
            let has_jury = Helper::JURY.iter().any(|role| helpers.contains_key(role));
            for (role, path) in
                tools::find(&folder).filter(|(role, _)| !has_jury || *role == Helper::Generator)
            {
                helpers.entry(role).or_insert(path);
            }
        }
        Ok(Self {
            name: name.into(),
            language: chosen_language(workspace, &settings)
                .with_context(|| files::shown(&folder.join("problem.toml")))?,
            graders: graders(workspace, &folder, &settings)
                .with_context(|| files::shown(&folder.join("problem.toml")))?,
            stacks: site.map(|site| stacks(workspace, &site)).unwrap_or_default(),
            cases: workspace.cases_folder().join(name),
            root: workspace.root.clone(),
            folder,
            settings,
            solutions,
            reference: "brute".into(),
            helpers,
            spec: named(SPEC_FILE).cloned(),
        })
    }

    /// Makes a problem of one solver and a folder of cases, with no folder of its own.
    pub fn loose(workspace: &Workspace, name: String, code: Code, cases: PathBuf) -> Result<Self> {
        let solutions = vec![SolutionSource { name: "main".into(), code }];
        let settings = workspace.config.defaults.clone();
        let language = chosen_language(workspace, &settings)?;
        Ok(Self {
            name,
            folder: cases.clone(),
            cases,
            settings,
            solutions,
            reference: "brute".into(),
            helpers: BTreeMap::new(),
            spec: None,
            graders: Vec::new(),
            stacks: BTreeMap::new(),
            root: workspace.root.clone(),
            language,
        })
    }

    /// Returns the path of the problem's file `name`, in the letter case that it has if it exists.
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        let found = files::entries(&self.folder)?
            .into_iter()
            .find(|path| files::name(path).eq_ignore_ascii_case(name));
        Ok(found.unwrap_or_else(|| self.folder.join(name)))
    }

    pub fn with_cases(self, cases: PathBuf) -> Self {
        Self { cases, ..self }
    }

    /// Puts a solution, or any source file, in the place of the brute.
    pub fn set_reference(&mut self, typed: &str) -> Result<()> {
        ensure!(
            self.has_answers(),
            "the solutions of {} print no answer that another could be held against",
            self.name
        );
        let file = file_system::real_path(typed).ok().filter(|path| path.is_file());
        let Some(file) = file.filter(|_| self.solution(typed).is_err()) else {
            self.reference = self.solution(typed)?.name.clone();
            return Ok(());
        };
        let known = self.solutions.iter().find(|solution| solution.file() == Some(&file));
        self.reference = known.map_or_else(|| files::name(&file), |solution| solution.name.clone());
        if known.is_none() {
            self.solutions.push(SolutionSource { name: self.reference.clone(), code: Code::File(file) });
        }
        Ok(())
    }

    pub fn solution(&self, name: &str) -> Result<&SolutionSource> {
        self.solutions.iter().find(|solution| solution.name == name).with_context(|| {
            if name == "main" {
                return self.why_no_solver();
            }
            format!("{} has no solution `{name}`; {}", self.name, self.suggest_solution(name))
        })
    }

    fn suggest_solution(&self, typed: &str) -> String {
        text::suggestion(typed, self.solutions.iter().map(|solution| solution.name.as_str()))
    }

    fn why_no_solver(&self) -> String {
        let entries = files::entries(&self.folder).unwrap_or_default();
        match entries
            .iter()
            .find(|path| files::stem(path).eq_ignore_ascii_case("main") && path.extension().is_some())
        {
            Some(path) => unknown_language(path),
            None => format!(
                "{} has no solver: main.rs, main.cpp, main.py or the like",
                files::shown(&self.folder)
            ),
        }
    }

    /// Returns how the solution in `path` is built.
    pub fn source(&self, path: &Path) -> Source {
        let chosen =
            self.language.as_ref().filter(|(_, extensions)| extensions.contains(&files::extension(path)));
        Source {
            language: chosen.map(|(name, _)| name.clone()),
            stack: self.stacks.get(&files::extension(path)).copied(),
            sandbox: self.sandbox(),
            outline: self
                .is_leetcode()
                .then(|| Outline::read(path, self.settings.entry.as_deref()))
                .flatten()
                .filter(|_| self.grader_of(path).is_none())
                .map(|outline| Outline { answers_in_prefix: self.answers_in_prefix(), ..outline }.into()),
            ..Source::new(path.into(), self.settings.limits().memory)
        }
        .with_grader(self.grader_of(path).map(Into::into))
    }

    /// Only the answers show this of a LeetCode problem, and a new input has none yet.
    fn answers_in_prefix(&self) -> bool {
        let answers = cases::small(&self.cases).into_iter().filter_map(|case| case.answer).take(10);
        answers.flat_map(|path| files::read_clean(&path)).any(|answer| is_prefix_answer(&answer))
    }

    /// Returns `None` unless `path` is a solution in a language that has one.
    pub fn grader_of(&self, path: &Path) -> Option<&Path> {
        let (grader, _) =
            self.graders.iter().find(|(_, extensions)| extensions.contains(&files::extension(path)))?;
        self.helpers.values().all(|helper| helper != path).then_some(grader)
    }

    /// Returns `None` unless the problem's settings ask for a sandbox.
    pub fn sandbox(&self) -> Option<Arc<Sandbox>> {
        self.settings.sandbox.filter(|&is_wanted| is_wanted)?;
        let folders = ["cases", "problems", ".judge", ".git"].map(|name| self.root.join(name));
        let hidden = folders
            .into_iter()
            .chain([self.cases.clone()])
            .chain(self.sources().map(|(_, path)| path.into()));
        Some(Arc::new(Sandbox { root: self.root.clone(), hidden: hidden.collect() }))
    }

    /// Tells whether a solution with no `main` is run through a driver.
    pub fn is_leetcode(&self) -> bool {
        self.settings.form == Some(Form::Leetcode)
    }

    /// An `[expect]` entry that names no solution would never be checked.
    pub fn check_expectations(&self) -> Result<()> {
        if let Some(name) = self.settings.expect.keys().find(|name| self.solution(name).is_err()) {
            let settings = files::shown(&self.folder.join("problem.toml"));
            bail!(
                "{settings}: [expect] names `{name}`, which is no solution; {}",
                self.suggest_solution(name)
            );
        }
        Ok(())
    }

    /// Tells whether a checker or an interactor decides, so that a case needs no answer.
    pub fn has_jury(&self) -> bool {
        Helper::JURY.iter().any(|role| self.helpers.contains_key(role))
    }

    pub fn is_interactive(&self) -> bool {
        self.helpers.contains_key(&Helper::Interactor)
    }

    pub fn can_generate(&self) -> bool {
        self.spec.is_some() || self.helpers.contains_key(&Helper::Generator)
    }

    /// Tells whether a brute can give the answers. With an interactor there are none.
    pub fn has_brute(&self) -> bool {
        self.solution(&self.reference).is_ok() && self.has_answers()
    }

    /// Tells whether the problem is known to be interactive and has no interactor, so that it cannot be run.
    pub fn lacks_interactor(&self) -> bool {
        self.settings.interactive == Some(true) && !self.helpers.contains_key(&Helper::Interactor)
    }

    /// Tells whether several answers are right, and no program is there to tell them from wrong ones.
    pub fn lacks_checker(&self) -> bool {
        self.settings.several_answers == Some(true) && !self.has_jury()
    }

    /// Returns every source file, each with the name of its solution or role.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &Path)> {
        let solutions =
            self.solutions.iter().filter_map(|solution| Some((solution.name.as_str(), solution.file()?)));
        solutions.chain(self.helpers.iter().map(|(role, path)| (role.stem(), path.as_path())))
    }
}

fn chosen_language(workspace: &Workspace, settings: &Settings) -> Result<Option<(String, Vec<String>)>> {
    let Some(name) = &settings.language else { return Ok(None) };
    let languages = &workspace.config.languages;
    let row = languages.named(name).with_context(|| {
        format!(
            "there is no language `{name}`; {}",
            text::suggestion(name, languages.iter().map(|(name, _)| name))
        )
    })?;
    Ok(Some((name.to_lowercase(), row.extensions().map(str::to_lowercase).collect())))
}

fn stacks(workspace: &Workspace, site: &Site) -> BTreeMap<String, u64> {
    let of_language = |(name, build): (&String, &SiteBuild)| {
        let stack = build.stack?.0;
        Some(
            workspace
                .config
                .languages
                .named(name)?
                .extensions()
                .map(move |extension| (extension.into(), stack)),
        )
    };
    site.settings.build.iter().filter_map(of_language).flatten().collect()
}

fn graders(workspace: &Workspace, folder: &Path, settings: &Settings) -> Result<Vec<(PathBuf, Vec<String>)>> {
    let mut graders: Vec<(PathBuf, Vec<String>)> = Vec::new();
    for path in settings.grader.0.iter().map(|name| folder.join(name)) {
        ensure!(path.is_file(), "the grader {} is missing", files::shown(&path));
        let (name, row) = workspace.config.languages.of(&path).with_context(|| unknown_language(&path))?;
        let extensions = row.extensions().map(str::to_lowercase).collect();
        ensure!(graders.iter().all(|(_, others)| *others != extensions), "`grader` lists two for {name}");
        graders.push((path, extensions));
    }
    Ok(graders)
}

fn clash(name: &str, one: &Path, other: &Path) -> anyhow::Error {
    anyhow::anyhow!("{} and {} are both `{name}`; rename one", files::shown(one), files::shown(other))
}
