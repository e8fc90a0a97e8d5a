//! A suite says which solutions run on which cases, and by what rules.

use std::path::PathBuf;
use std::sync::Arc;

use judge_base::limits::Limits;
use judge_inputs::spec::OutputRule;
use judge_process::Budget;
use judge_toolchain::{Program, WorkFiles};

use super::{Baseline, Expectation, Group, Outcome};
use crate::check::{AnyOrder, Comparison, Protocol, Scale};
use crate::workspace::CaseFiles;

/// The rules by which a case is judged.
#[derive(Clone, Debug)]
pub struct Rules {
    pub limits: Limits,
    pub comparison: Comparison,
    /// Where it is set, outputs compare as JSON values, as those of a LeetCode class always do.
    pub any_order: Option<AnyOrder>,
    /// A LeetCode class runs once more on each of these inputs, after all of them in one process.
    pub run_together: Vec<PathBuf>,
    /// Whether an output that differs from the answer may be right all the same.
    pub has_several_answers: bool,
    /// The rule judges an output that neither an answer nor a checker does.
    pub output_rule: Option<Arc<OutputRule>>,
    pub jury: Jury,
    pub extras: Extras,
    /// The folder in which outputs outlast their case, if they do.
    pub keeps_outputs: Option<PathBuf>,
    /// A solver may run this many times its time limit, so that one can tell by how much it misses.
    pub overtime: f64,
    /// If this is set, case files are used byte for byte, with no care for CRLF or a BOM.
    pub verbatim: bool,
}

/// The problem's own programs that rule on a solver, and how they are called.
#[derive(Clone, Debug)]
pub struct Jury {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub protocol: Protocol,
    pub args: Vec<String>,
    pub limits: Limits,
    pub scale: Scale,
    /// The solver may run this often on a case, each time on the `nextpass.in` of the run before.
    pub passes: usize,
    /// The texts to look for in judgemessage.txt.
    pub sought: Arc<[String]>,
}

/// The arguments and files that a package's case gives the solver beside its input.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub args: Vec<String>,
    pub files: WorkFiles,
}

impl Rules {
    pub fn plain(limits: Limits, comparison: Comparison) -> Self {
        Self {
            limits,
            comparison,
            any_order: None,
            run_together: Vec::new(),
            has_several_answers: false,
            output_rule: None,
            jury: Jury {
                checker: None,
                interactor: None,
                protocol: Protocol::default(),
                args: Vec::new(),
                limits: Limits { time: limits.for_reference().time, ..Limits::JURY },
                scale: Scale::default(),
                passes: 1,
                sought: [].into(),
            },
            extras: Extras::default(),
            keeps_outputs: None,
            overtime: 1.0,
            verbatim: false,
        }
    }

    /// Returns whether the solver passed the time limit, but by so little that it was not stopped.
    pub fn is_near_miss(&self, outcome: &Outcome) -> bool {
        (self.limits.time..self.budget(1.0).cpu).contains(&outcome.usage().cpu)
    }

    pub(super) fn budget(&self, overtime: f64) -> Budget {
        let usual = Budget::from(&self.limits);
        Budget { cpu: usual.cpu.max(self.limits.time.mul_f64(self.overtime.max(overtime))), ..usual }
    }
}

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub rules: Arc<Rules>,
    /// An urgent case runs ahead of the others.
    pub urgent: bool,
    /// The solution that printed the answer, where one did.
    pub answer_source: Option<Box<str>>,
}

impl Case {
    pub fn new(CaseFiles { name, input, answer }: CaseFiles, rules: Arc<Rules>) -> Self {
        Self { name, input, answer, rules, urgent: false, answer_source: None }
    }

    pub fn files(&self) -> CaseFiles {
        CaseFiles { name: self.name.clone(), input: self.input.clone(), answer: self.answer.clone() }
    }

    /// Returns the folder that the case lies in, such as `secret/large` for `secret/large/1`.
    pub fn group(&self) -> Option<&str> {
        self.name.rsplit_once('/').map(|(group, _)| group)
    }
}

#[derive(Clone)]
pub struct Solution {
    pub name: String,
    /// The error says why the solution cannot be run at all.
    pub program: Result<Program, Outcome>,
    /// The compiler's warnings.
    pub warnings: String,
    pub expectation: Expectation,
}

/// In a suite, every solution is to run on every case.
#[derive(Clone, Default)]
pub struct Suite {
    pub problem: String,
    pub solutions: Vec<Solution>,
    pub cases: Vec<Case>,
    /// This is set where groups of cases earn points.
    pub groups: Option<Arc<Group>>,
    /// This is set where scores are held against earlier ones.
    pub baseline: Option<Arc<Baseline>>,
}

impl Suite {
    /// Returns whether one TLE decides a solution, since no score and no margin depends on its other cases.
    pub(super) fn is_pass_or_fail(&self) -> bool {
        let has_margin = self.cases.first().is_some_and(|case| case.rules.overtime > 1.0);
        self.groups.is_none() && self.baseline.is_none() && !has_margin
    }
}
