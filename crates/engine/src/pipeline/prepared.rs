//! A request whose programs are built.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use judge_base::verdict::{Fault, Verdict};
use judge_toolchain::{Build, Built, Program};

use super::{Request, Role};
use crate::check::Location;
use crate::run::{Aggregation, Case, Expectation, Group, Member, Outcome, Rules, Solution, Suite};
use crate::workspace::{CaseFiles, Helper, Subtasks, cases};

const MOST_RUN_TOGETHER: usize = 3;

pub struct Prepared {
    pub request: Request,
    pub builds: HashMap<Role, Build>,
    /// The time at which the builds began. A source that has changed since is not the one that runs.
    pub started: SystemTime,
}

impl Prepared {
    pub fn program(&self, role: &Role) -> Built {
        let missing = || Err(Verdict::JudgeError.because(format!("`{}` was not built", role.name())));
        self.builds.get(role).map_or_else(missing, |build| build.program.clone())
    }

    pub fn solution(&self, name: &str) -> Built {
        self.program(&Role::Solution(name.into()))
    }

    /// Returns a helper, or `None` where the problem has none. One that does not build is JE, never the solver's
    /// fault.
    pub fn helper(&self, helper: Helper) -> Result<Option<Program>, Fault> {
        self.builds.get(&Role::Helper(helper)).map(|build| build.program.clone()).transpose().map_err(
            |fault| {
                Verdict::JudgeError.because(format!(
                    "the {} cannot be built:\n{}",
                    helper.stem(),
                    fault.message
                ))
            },
        )
    }

    /// Returns the files that a verdict on `solution` rests on: its own, the checker's and the interactor's.
    pub fn sources_of_verdict(&self, solution: &str) -> impl Iterator<Item = &PathBuf> {
        let roles = Helper::JURY.map(Role::Helper).into_iter().chain([Role::Solution(solution.into())]);
        roles.filter_map(|role| self.builds.get(&role)).flat_map(|build| build.inputs.iter())
    }

    pub fn rules(&self) -> Result<Rules, Fault> {
        let mut rules = self.request.rules.clone();
        rules.jury.checker = self.helper(Helper::Checker)?;
        rules.jury.interactor = self.helper(Helper::Interactor)?;
        Ok(rules)
    }

    /// The request's cases move into the suite, since there may be too many to hold twice.
    pub fn take_suite(&mut self) -> Suite {
        let cases = std::mem::take(&mut self.request.cases);
        self.suite_on(cases)
    }

    pub fn suite_on(&self, cases: Vec<CaseFiles>) -> Suite {
        let request = &self.request;
        let rules = self.rules();
        let solution = |(role, _): &(Role, _)| {
            let Role::Solution(name) = role else { return None };
            let build = self.builds.get(role)?;
            let program = match (&build.program, &rules) {
                (Ok(program), Ok(_)) => Ok(program.clone()),
                (Ok(_), Err(fault)) => Err(Outcome::new(fault.clone())),
                (Err(fault), _) => {
                    let location = Location::of_compile_error(&fault.message, &build.inputs).map(Box::new);
                    Err(Outcome { location, ..Outcome::new(fault.clone()) })
                }
            };
            let expectation = request.expectations.get(name).cloned().unwrap_or_else(Expectation::to_pass);
            Some(Solution { name: name.clone(), program, warnings: build.warnings.clone(), expectation })
        };
        let solutions = request.programs.iter().filter_map(solution).collect();
        let of_class = request.problem.as_ref().filter(|problem| problem.is_leetcode());
        let small = of_class.iter().flat_map(|problem| cases::small(&problem.cases));
        let run_together = small.map(|case| case.input).take(MOST_RUN_TOGETHER).collect();
        let rules = Arc::new(Rules { run_together, ..rules.unwrap_or_else(|_| request.rules.clone()) });
        let problem = request.problem.as_ref().filter(|_| !request.subtask_cases.is_empty());
        let groups = problem.map(|problem| groups(&problem.settings.subtasks, request, &cases).into());
        let cases = cases.into_iter().map(|files| Case::new(files, rules.clone()));
        Suite { problem: request.name.clone(), solutions, cases: cases.collect(), groups, baseline: None }
    }
}

fn groups(subtasks: &Subtasks, request: &Request, cases: &[CaseFiles]) -> Group {
    let indices: HashMap<&String, usize> = cases.iter().map(|case| &case.name).zip(0..).collect();
    let groups = subtasks.0.iter().map(|(name, subtask)| {
        let cases = subtasks.cases_of(name, &request.subtask_cases).into_iter();
        Member::Group(Group {
            is_listed: true,
            full: Some(subtask.points.0),
            aggregation: Aggregation::Min,
            weight: subtask.points.0,
            ..Group::new(name, cases.map(|case| Member::Case(indices.get(case).copied())).collect())
        })
    });
    Group { full: Some(subtasks.total()), ..Group::new(&request.name, groups.collect()) }
}
