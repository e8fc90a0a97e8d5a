//! A request names one problem's programs by role, and the cases to judge them on.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use judge_base::files::{extension, shown};
use judge_base::limits::Limits;
use judge_base::verdict::Verdict;
use judge_inputs::spec::OutputRule;
use judge_process::Command;
use judge_toolchain::{Built, Profile, Sandbox, Source, WorkFiles, command_in_current_folder};

use crate::check::Comparison;
use crate::run::{Expectation, Jury, Rules};
use crate::workspace::{CaseFiles, Code, Expected, Helper, Problem};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Solution(String),
    Helper(Helper),
    /// A package may have several input validators, so each has a name.
    InputValidator(String),
    /// A package's grader adds up the results of a group.
    Grader,
}

impl Role {
    /// Returns the role of a bundle that is being proved.
    pub fn bundle() -> Self {
        Self::Solution("bundle".into())
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Solution(name) | Self::InputValidator(name) => name,
            Self::Helper(helper) => helper.stem(),
            Self::Grader => "grader",
        }
    }
}

/// Says how a program is made.
#[derive(Clone)]
pub enum Recipe {
    Source(Source),
    /// A folder with a `run` script, and perhaps a `build` script to run first.
    Scripts(PathBuf),
    Ready(Built),
}

#[derive(Clone)]
pub struct Request {
    pub name: String,
    /// This is `None` for a package, and for a problem that cannot be read.
    pub problem: Option<Problem>,
    pub programs: Vec<(Role, Recipe)>,
    /// These rules lack the checker and the interactor, which are among the programs and have yet to be built.
    pub rules: Rules,
    /// The expectations by solution. A solution that has none has to pass.
    pub expectations: BTreeMap<String, Expectation>,
    pub cases: Vec<CaseFiles>,
    pub has_every_case: bool,
    /// The names of all the problem's cases, whichever are picked, where subtasks need them.
    pub subtask_cases: Vec<String>,
    /// The profile in which the solutions are built and run.
    pub profile: Profile,
    /// Where this is set, all programs and their compilers are confined.
    pub sandbox: Option<Arc<Sandbox>>,
    /// The files that each program has in its working folder.
    pub files: HashMap<Role, WorkFiles>,
}

impl Request {
    pub fn named(name: &str) -> Self {
        let rules = Rules::plain(Limits::DEFAULT, Comparison::default());
        Self {
            name: name.into(),
            problem: None,
            programs: Vec::new(),
            rules,
            expectations: BTreeMap::new(),
            cases: Vec::new(),
            has_every_case: true,
            subtask_cases: Vec::new(),
            profile: Profile::Normal,
            sandbox: None,
            files: HashMap::new(),
        }
    }

    /// Makes a request for these solutions of `problem`, and for each of `helpers` that the problem has.
    pub fn new<'a>(
        problem: &Problem,
        solutions: impl IntoIterator<Item = &'a str>,
        helpers: &[Helper],
    ) -> Result<Self> {
        let mut request = Self::named(&problem.name);
        let settings = &problem.settings;
        let [input, output] = [&settings.input_file, &settings.output_file].map(|name| Some(name.clone()?.0));
        let files = WorkFiles { input, output, copies: Vec::new() };
        let is_judged = helpers.contains(&Helper::Checker);
        problem.check_task(is_judged).with_context(|| shown(&problem.folder.join("problem.toml")))?;
        request.files.insert(Role::bundle(), files.clone());
        for name in solutions {
            request.files.insert(Role::Solution(name.into()), files.clone());
            let recipe = match &problem.solution(name)?.code {
                Code::File(path) => Recipe::Source(problem.source(path)),
                Code::Command(command) => Recipe::Ready(Ok(command_in_current_folder(command)?.into())),
            };
            if request.programs.iter().all(|(role, _)| role.name() != name) {
                request.programs.push((Role::Solution(name.into()), recipe));
            }
        }
        for (&helper, path) in problem.helpers.iter().filter(|(helper, _)| helpers.contains(helper)) {
            // A helper that is in no language may be built already.
            let ready = judge_toolchain::command(vec![path.into()], &problem.folder, None).ok();
            let recipe = match ready.filter(|_| ["", "exe"].contains(&extension(path).as_str())) {
                Some(command) => Recipe::Ready(Ok(command.into())),
                None => Recipe::Source(Source::new(path.clone(), Limits::JURY.memory)),
            };
            request.programs.push((Role::Helper(helper), recipe));
        }
        if problem.is_official(Helper::Generator) {
            let input = Some("seeds.txt".into());
            let output = Some("in/0000.txt".into());
            request
                .files
                .insert(Role::Helper(Helper::Generator), WorkFiles { input, output, copies: Vec::new() });
        }
        let mut rules =
            Rules { any_order: settings.any_order, ..Rules::plain(settings.limits(), settings.comparison()) };
        rules.has_several_answers = problem.lacks_checker();
        let spec = problem.spec.as_deref().filter(|_| !problem.is_leetcode());
        rules.output_rule = spec.and_then(OutputRule::load).map(Arc::new);
        rules.jury = Jury {
            protocol: problem.protocol(),
            scale: settings.scale(),
            passes: settings.passes(),
            ..rules.jury
        };
        Ok(Self { problem: Some(problem.clone()), rules, sandbox: problem.sandbox(), ..request })
    }

    /// Makes a request that comes to one JE with `error`, so that the other problems of a run are judged all the
    /// same.
    pub fn unreadable(name: &str, error: &anyhow::Error) -> Self {
        let fault = Verdict::JudgeError.because(format!("{error:#}"));
        Self {
            programs: vec![(Role::Solution("main".into()), Recipe::Ready(Err(fault)))],
            ..Self::named(name)
        }
    }

    pub(super) fn profile_of(&self, role: &Role) -> Profile {
        if matches!(role, Role::Solution(_)) { self.profile } else { Profile::Normal }
    }

    /// Puts a command that is not built from a source into the request's sandbox, if there is one.
    pub(super) fn confine(&self, command: Command) -> Command {
        self.sandbox.iter().fold(command, |command, sandbox| sandbox.confine(command))
    }

    /// Sets the cases, and takes each solution's expectation from `[expect]`.
    pub fn on(self, cases: Vec<CaseFiles>, has_every_case: bool) -> Self {
        let expected = self.problem.iter().flat_map(|problem| &problem.settings.expect);
        let expectation = |expected: &Expected| match *expected {
            Expected::Verdict(verdict) => Expectation::to_get(verdict, has_every_case),
            Expected::Points(points) => Expectation::to_score(points),
        };
        let expectations = expected.map(|(name, expected)| (name.clone(), expectation(expected))).collect();
        Self { cases, has_every_case, expectations, ..self }
    }

    /// Has the subtasks scored. The request must still have all of the problem's cases.
    pub fn with_subtasks(self) -> Result<Self> {
        let Some(problem) = self.problem.as_ref().filter(|problem| !problem.settings.subtasks.0.is_empty())
        else {
            return Ok(self);
        };
        let subtask_cases: Vec<String> = self.cases.iter().map(|case| case.name.clone()).collect();
        problem
            .settings
            .subtasks
            .check_cases(&subtask_cases)
            .with_context(|| shown(&problem.folder.join("problem.toml")))?;
        Ok(Self { subtask_cases, ..self })
    }
}
