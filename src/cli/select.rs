//! Which problems, solutions and cases `judge test` is asked for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use glob::Pattern;

use super::options::existing;
use crate::report::terminal;
use crate::workspace::{Case, Code, Failures, Problem, Solution, Workspace, cases};
use crate::{files, text};

#[derive(clap::Args)]
pub struct Selection {
    /// Problems, or with --cases one source file [default: all at the root, the current one in its folder]
    #[arg(value_name = "PROBLEM")]
    pub targets: Vec<String>,
    /// Judge this solution in place of the main one
    #[arg(long, value_name = "NAME", conflicts_with = "command")]
    solution: Option<String>,
    /// Judge every solution, side by side
    #[arg(long, conflicts_with_all = ["solution", "command"])]
    pub all_solutions: bool,
    /// Only cases with this name, pattern or folder; may be repeated
    #[arg(long = "case", value_name = "GLOB", allow_hyphen_values = true)]
    patterns: Vec<String>,
    /// Only the cases that failed last time
    #[arg(long)]
    failed: bool,
    /// Only the I-th of N equal parts of the cases
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Take the cases from this folder; needs no workspace
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// Judge this command, split as a shell would but run with none
    #[arg(long, value_name = "CMD", requires = "cases", conflicts_with = "targets")]
    command: Option<String>,
}

#[derive(Clone, Copy)]
struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Self { index: index - 1, count })
            }
            _ => Err("write it like 2/3, counting from 1"),
        }
    }
}

impl Selection {
    pub fn workspace(&self) -> Result<Workspace> {
        if self.cases.is_some() || self.targets.iter().any(|target| Path::new(target).is_file()) {
            Workspace::find_or_bare()
        } else {
            Workspace::find()
        }
    }

    pub fn is_every_case(&self) -> bool {
        self.patterns.is_empty() && !self.failed && self.shard.is_none()
    }

    /// With all their solutions, which [`Self::narrow`] then chooses from.
    pub fn problems(&self, workspace: &Workspace) -> Result<Vec<Problem>> {
        if let Some(folder) = &self.cases {
            return Ok(vec![self.problem_for(folder, workspace)?]);
        }
        let names = match workspace.problem_holding(&std::env::current_dir()?) {
            _ if !self.targets.is_empty() => self.targets.clone(),
            Some(current) => vec![current],
            None => workspace.problem_names()?,
        };
        ensure!(!names.is_empty(), "there are no problems yet; `judge new NAME` makes one");
        let mut problems = names.iter().map(|name| workspace.problem(name)).collect::<Result<Vec<_>>>()?;
        problems.sort_by(|a, b| text::natural_order(&a.name, &b.name));
        problems.dedup_by(|a, b| a.name == b.name);
        Ok(problems)
    }

    fn problem_for(&self, folder: &Path, workspace: &Workspace) -> Result<Problem> {
        let cases = existing(folder)?;
        ensure!(cases.is_dir(), "--cases wants a folder, and {} is a file", files::shown(folder));
        let (name, code) = match (&self.command, &self.targets[..]) {
            (Some(command), _) => (files::name(&cases), Code::Command(command.clone())),
            (None, [name]) if workspace.has_problem(name) => {
                return Ok(Problem { cases, ..workspace.problem(name)? });
            }
            (None, [file]) => (files::stem(Path::new(file)), Code::File(existing(Path::new(file))?)),
            (None, _) => bail!("--cases goes with one source file, or with --command"),
        };
        let (solutions, settings) =
            (vec![Solution { name: "main".into(), code }], workspace.config.defaults.clone());
        Ok(Problem { name, folder: cases.clone(), cases, settings, solutions, helpers: BTreeMap::new() })
    }

    /// Keeps the solutions that are asked for. Of several problems, those that lack them are left out.
    pub fn narrow(&self, problems: Vec<Problem>) -> Result<Vec<Problem>> {
        let (mut narrowed, mut lacks) = (Vec::new(), Vec::new());
        for problem in problems {
            problem.check_expectations()?;
            if self.all_solutions && !problem.solutions.is_empty() {
                narrowed.push(problem);
                continue;
            }
            match problem.narrowed_to(self.solution.as_deref().unwrap_or("main")) {
                Ok(problem) => narrowed.push(problem),
                Err(lack) => lacks.push(lack),
            }
        }
        if !lacks.is_empty() && (narrowed.is_empty() || !self.targets.is_empty()) {
            return Err(lacks.swap_remove(0));
        }
        if self.solution.is_none() {
            lacks.iter().for_each(|lack| terminal::warn(&format!("{lack:#}")));
        }
        Ok(narrowed)
    }

    /// The chosen cases of each problem.
    pub fn cases(
        &self,
        workspace: &Workspace,
        problems: &[Problem],
        failures: &[Failures],
    ) -> Result<Vec<Vec<Case>>> {
        let mut lists = Vec::new();
        for problem in problems {
            let found = cases::find(&problem.cases, &terminal::warn)?;
            if found.is_empty() {
                let hint = match workspace.orphaned_cases() {
                    _ if self.cases.is_some() => "a case is NAME.in with NAME.out".to_owned(),
                    Some(folder) => {
                        format!("{} belongs to no problem, and may need renaming", files::shown(&folder))
                    }
                    None => "`judge add` adds one".to_owned(),
                };
                terminal::warn(&format!("there are no cases in {}; {hint}", files::shown(&problem.cases)));
            }
            lists.push(found);
        }
        self.keep_matching(&mut lists)?;
        if self.failed {
            keep_failed(&mut lists, problems, failures);
        }
        if let Some(Shard { index, count }) = self.shard {
            let mut turns = (0..count).cycle();
            lists.iter_mut().for_each(|cases| cases.retain(|_| turns.next() == Some(index)));
            if lists.iter().all(Vec::is_empty) {
                terminal::warn("there are fewer cases than shards, and this shard gets none");
            }
        }
        Ok(lists)
    }

    fn keep_matching(&self, lists: &mut [Vec<Case>]) -> Result<()> {
        let filters: Vec<Filter> = self.patterns.iter().map(|typed| Filter::new(typed)).collect();
        let names = || lists.iter().flatten().map(|case| case.name.as_str());
        if let Some(Filter { typed, .. }) =
            filters.iter().find(|filter| !lists.iter().flatten().any(|case| filter.takes(case)))
        {
            bail!("no case matches `{typed}`; {}", text::suggestion(typed, names()));
        }
        if !filters.is_empty() {
            lists.iter_mut().for_each(|cases| cases.retain(|case| filters.iter().any(|one| one.takes(case))));
        }
        Ok(())
    }
}

fn keep_failed(lists: &mut [Vec<Case>], problems: &[Problem], failures: &[Failures]) {
    let has_failed = |place: usize, case: &Case| {
        problems[place].solutions.iter().any(|solution| failures[place].contains(&solution.name, &case.name))
    };
    if !lists.iter().enumerate().any(|(place, cases)| cases.iter().any(|case| has_failed(place, case))) {
        return terminal::note("no case failed last time, so all of them run");
    }
    lists.iter_mut().enumerate().for_each(|(place, cases)| cases.retain(|case| has_failed(place, case)));
}

struct Filter<'a> {
    typed: &'a str,
    pattern: Option<Pattern>,
    file: Option<PathBuf>,
}

impl<'a> Filter<'a> {
    fn new(typed: &'a str) -> Self {
        Self {
            typed: typed.trim_end_matches('/'),
            pattern: Pattern::new(typed).ok(),
            file: Path::new(typed).canonicalize().ok(),
        }
    }

    fn takes(&self, Case { name, input, .. }: &Case) -> bool {
        self.file.as_ref() == Some(input)
            || name.strip_prefix(self.typed).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            || self.pattern.as_ref().is_some_and(|pattern| pattern.matches(name))
    }
}
