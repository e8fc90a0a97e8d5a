//! Tells which folders are problems, and which of them the user means.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use judge_base::{file_system, files, text};

use super::{Helper, NOT_PROBLEMS, Problem, Workspace};

/// A problem may lie this many folders deep.
pub(super) const DEEPEST: usize = 6;

impl Workspace {
    /// Returns the names in natural order.
    pub fn problem_names(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for folder in files::entries(&self.problems_folder())?.iter().filter(|_| self.has_config) {
            names.extend(self.problems_at(&files::name(folder)));
        }
        Ok(names)
    }

    pub fn has_problem(&self, name: &str) -> bool {
        self.problems_at(name) == [name]
    }

    /// Returns the problem called `name`, or the problems that are grouped in the folder of that name.
    fn problems_at(&self, name: &str) -> Vec<String> {
        let parts: Vec<&str> = name.split('/').collect();
        let is_plain = parts.iter().all(|part| {
            !part.is_empty() && !part.starts_with('.') && file_system::fault_of_name(part).is_none()
        }) && !NOT_PROBLEMS.contains(&parts[0]);
        if !self.has_config
            || !is_plain
            || self.is_inside_problem(name)
            || !self.problems_folder().join(name).is_dir()
        {
            return Vec::new();
        }
        let found = self.problems_below(name, DEEPEST.saturating_sub(parts.len()));
        // Any other folder in problems/ is a problem that lacks its solver.
        if found.is_empty() && parts.len() == 1 { vec![name.into()] } else { found }
    }

    pub(super) fn is_inside_problem(&self, name: &str) -> bool {
        name.match_indices('/').any(|(end, _)| self.looks_like_problem(&name[..end]))
    }

    fn problems_below(&self, name: &str, depth: usize) -> Vec<String> {
        if self.looks_like_problem(name) {
            return vec![name.into()];
        }
        let inner = files::entries(&self.problems_folder().join(name)).unwrap_or_default();
        let inner = inner.iter().filter(|path| depth > 0 && path.is_dir());
        inner
            .flat_map(|path| self.problems_below(&format!("{name}/{}", files::name(path)), depth - 1))
            .collect()
    }

    fn looks_like_problem(&self, name: &str) -> bool {
        let is_program = |path: &PathBuf| {
            let mut stems = ["main", "brute"].into_iter().chain(Helper::ALL.map(Helper::stem));
            path.extension().is_some() && stems.any(|stem| files::stem(path).eq_ignore_ascii_case(stem))
        };
        let entries = files::entries(&self.problems_folder().join(name)).unwrap_or_default();
        entries.iter().any(|path| {
            is_program(path) || ["problem.toml", "solutions"].contains(&&*files::name(path).to_lowercase())
        })
    }

    /// Returns the problem that `path` lies in, under problems/ or cases/; or those in it, where it groups some.
    fn problems_around(&self, path: &Path) -> Vec<String> {
        let folders = [self.problems_folder(), self.cases_folder()];
        let Some(inner) = folders.iter().find_map(|folder| path.strip_prefix(folder).ok()) else {
            return Vec::new();
        };
        let found = inner
            .ancestors()
            .map(|above| self.problems_at(&file_system::with_slashes(&above.to_string_lossy())))
            .find(|names| !names.is_empty());
        found.unwrap_or_default()
    }

    /// Returns the problems that `target` stands for: the first of these readings that fits any.
    pub fn resolve(&self, target: &str) -> Result<Vec<String>> {
        let by_name = self.problems_at(file_system::with_slashes(target).trim_end_matches('/'));
        let by_path = || {
            file_system::real_path(target)
                .ok()
                .filter(|path| path.is_dir())
                .map(|folder| self.problems_around(&folder))
        };
        if let Some(names) = [Some(by_name), by_path()].into_iter().flatten().find(|names| !names.is_empty())
        {
            return Ok(names);
        }
        let names = self.problem_names()?;
        let typed = target.to_lowercase();
        let matching = |is_meant: &dyn Fn(&str) -> bool| -> Vec<String> {
            let fits = |name: &&String| {
                is_meant(&name.to_lowercase())
                    || name.rsplit_once('/').is_some_and(|(_, last)| is_meant(&last.to_lowercase()))
            };
            names.iter().filter(fits).cloned().collect()
        };
        let pattern = glob::Pattern::new(&typed).ok().filter(|_| typed.contains(['*', '?', '[']));
        let by_glob = matching(&|name| pattern.as_ref().is_some_and(|pattern| pattern.matches(name)));
        let by_prefix = matching(&|name| name.starts_with(&format!("{}-", typed.trim_end_matches('-'))));
        let labelled = matching(&|name| name == typed || name.ends_with(&format!("-{typed}")));
        let made = |name: &String| {
            self.problems_folder().join(name).metadata().and_then(|it| it.created().or(it.modified())).ok()
        };
        let by_label = Vec::from_iter(labelled.into_iter().max_by_key(made));
        // In a contest `a` is cf-1-a, and not a-plus-b.
        let readings =
            if typed.len() <= 2 { [by_glob, by_label, by_prefix] } else { [by_glob, by_prefix, by_label] };
        readings.into_iter().find(|names| !names.is_empty()).with_context(|| {
            match Path::new(target).is_file() {
                true => format!(
                    "`{target}` is no source of a problem; only `judge test` takes such a file, and alone"
                ),
                false => format!(
                    "there is no problem `{target}`; {}",
                    text::suggestion(target, names.iter().map(String::as_str))
                ),
            }
        })
    }

    /// Returns each problem of `targets` once, in natural order. No target stands for the current folder's, or else
    /// all.
    pub fn resolve_all(&self, targets: &[String]) -> Result<Vec<String>> {
        let mut names =
            targets.iter().map(|target| self.resolve(target)).collect::<Result<Vec<_>>>()?.concat();
        if targets.is_empty() {
            names = self.problems_around(&file_system::current_folder()?);
        }
        if names.is_empty() {
            return self.problem_names();
        }
        names.sort_by(|a, b| text::natural_order(a, b));
        names.dedup();
        Ok(names)
    }

    /// Returns the one problem that `target` stands for.
    pub fn problem(&self, target: &str) -> Result<Problem> {
        match &self.resolve(target)?[..] {
            [name] => Problem::load(self, name),
            names => bail!(
                "`{target}` is {}; name one: {}",
                text::counted(names.len(), "problem"),
                text::shortened(&names.join(", "), 200)
            ),
        }
    }

    /// Returns the problem that `path` lies in, under problems/ or cases/.
    pub fn problem_holding(&self, path: &Path) -> Option<String> {
        let holds = |name: &String| {
            [self.problems_folder(), self.cases_folder()]
                .iter()
                .any(|folder| path.starts_with(folder.join(name)))
        };
        self.problems_around(path).into_iter().find(holds)
    }

    pub fn current_problem(&self) -> Option<String> {
        self.problem_holding(&file_system::current_folder().ok()?)
    }

    pub(super) fn target_or_current(&self, target: Option<&str>) -> Result<String> {
        target
            .map(String::from)
            .or_else(|| self.current_problem())
            .context("name a problem, or go into its folder")
    }

    /// With no target and no current problem, a workspace's only problem is meant.
    pub fn problem_or_current(&self, target: Option<&str>) -> Result<Problem> {
        let only =
            |error| self.problem_names()?.try_into().map(|[only]: [String; 1]| only).map_err(|_| error);
        self.problem(&self.target_or_current(target).or_else(only)?)
    }

    /// Reads the words of `judge COMMAND [PROBLEM] [OTHER]`. Inside a problem's folder, a lone word that is no
    /// problem's name is OTHER.
    pub fn problem_and<'a>(
        &self,
        first: Option<&'a str>,
        second: Option<&'a str>,
    ) -> Result<(Problem, Option<&'a str>)> {
        let is_other = |word: &str| {
            second.is_none() && !self.has_problem(word) && word != "." && self.current_problem().is_some()
        };
        let (target, other) = if first.is_some_and(is_other) { (None, first) } else { (first, second) };
        Ok((self.problem_or_current(target)?, other))
    }
}
