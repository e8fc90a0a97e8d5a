//! The overview is what the page gets at each change. It stays small however many cases there are.

use std::collections::VecDeque;

use judge_base::files;
use judge_base::limits::{Limits, Size, Time};
use judge_base::text::{number, visible};
use judge_base::verdict::Verdict;
use judge_engine::workspace::{History, Problem, Submitted, Workspace, hints};
use serde::Serialize;

use super::Headline;
use super::details::{Details, Explanation};
use super::search::Search;
use super::submission::Submission;
use crate::report::Remark;
use crate::report::terminal::plain;
use crate::ui::controller::Kind;
use crate::ui::open_problem::{OpenCase, OpenProblem};
use crate::ui::state::State;

/// This many failures are listed also from beyond the rows that the page has asked for.
const FURTHER_FAILURES: usize = 20;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview<'a> {
    version: u64,
    root: &'a str,
    companion_port: Option<u16>,
    problems: &'a [Listed],
    problem: Option<Shown<'a>>,
    jobs: &'a [Progress],
    search: Option<&'a Search>,
    submission: &'a Option<Submission>,
    messages: &'a VecDeque<Message>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub name: String,
    title: String,
    verdict: Option<&'static str>,
    is_outdated: bool,
    submitted: Option<Submitted>,
}

#[derive(Clone, Serialize)]
pub struct Progress {
    pub kind: Kind,
    pub problem: String,
    pub activity: String,
    pub done: usize,
    /// This is 0 where the end is not known.
    pub total: usize,
    /// These are the notes and warnings of a search or a plan, which its report will have too.
    pub remarks: Vec<Remark>,
}

#[derive(Serialize)]
pub struct Message {
    pub id: u64,
    #[serde(flatten)]
    pub remark: Remark,
    /// The message is about a change to this problem's cases, which can be undone.
    pub undo: Option<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown<'a> {
    name: &'a str,
    revision: u64,
    title: String,
    url: Option<&'a str>,
    limits: String,
    solver: String,
    solution: &'a str,
    solutions: Vec<&'a str>,
    is_template: bool,
    can_generate: bool,
    can_check: bool,
    headline: Option<&'a Headline>,
    remarks: Vec<Remark>,
    fault: Option<Details>,
    warnings: String,
    scores: Vec<Vec<String>>,
    case_count: usize,
    rows: Vec<Row<'a>>,
    /// This is the first case that fails, or else the first that is not checked.
    first_failure: Option<&'a str>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    version: u64,
    verdict: Option<&'static str>,
    score: Option<String>,
    /// Time and memory each have their figure, and their share of the limit.
    usage: Option<[(String, f64); 2]>,
}

impl Listed {
    /// A problem that cannot be read is listed all the same, and says why once it is opened.
    pub fn read(workspace: &Workspace, name: String) -> Self {
        let Ok(problem) = workspace.problem(&name) else {
            let verdict = Some(Verdict::JudgeError.code());
            return Self { name, title: String::new(), verdict, is_outdated: false, submitted: None };
        };
        let history = History::load(workspace, &problem);
        let (verdict, is_outdated) = history.verdict(workspace, &problem).unzip();
        Self {
            name,
            title: title(&problem),
            verdict: verdict.map(Verdict::code),
            is_outdated: is_outdated == Some(true),
            submitted: history.submitted(),
        }
    }
}

/// `rows` is how many cases the page lists.
pub fn of(state: &State, rows: usize) -> Overview<'_> {
    Overview {
        version: state.version,
        root: &state.root,
        companion_port: state.companion_port,
        problems: &state.problems,
        problem: state.open.as_ref().map(|open| shown(open, rows)),
        jobs: &state.jobs,
        search: state.open.as_ref().and_then(|open| state.searches.get(&open.name)),
        submission: &state.submission,
        messages: &state.messages,
    }
}

fn title(problem: &Problem) -> String {
    visible(problem.settings.title.as_deref().unwrap_or_default())
}

fn shown(open: &OpenProblem, rows: usize) -> Shown<'_> {
    let named =
        Shown { name: &open.name, revision: open.revision, solution: &open.solution, ..Shown::default() };
    let problem = match &open.problem {
        Ok(problem) => problem,
        Err(error) => return Shown { remarks: vec![Remark::new("error", plain(error))], ..named },
    };
    let limits = problem.settings.limits();
    let verdict = |case: &OpenCase| case.outcome.as_ref().map(|outcome| outcome.verdict);
    let fails =
        |case: &&OpenCase| verdict(case).is_some_and(|one| one.is_failure() || one == Verdict::JudgeError);
    let is_unchecked = |case: &&OpenCase| verdict(case) == Some(Verdict::Unchecked);
    let first_failure = open.cases.iter().find(fails).or_else(|| open.cases.iter().find(is_unchecked));
    let (listed, further) = open.cases.split_at(rows.min(open.cases.len()));
    let listed = listed.iter().chain(further.iter().filter(fails).take(FURTHER_FAILURES));
    let solver = problem.solution(&open.solution).ok().and_then(|solution| solution.file());
    let lack = problem.lacks_interactor().then(|| Remark::new("warning", hints::interactive(&problem.name)));
    Shown {
        title: title(problem),
        url: problem.settings.url.as_deref(),
        limits: format!("{}, {}", Time(limits.time), Size(limits.memory)),
        solver: solver.map(files::shown).unwrap_or_default(),
        solutions: problem.solutions.iter().map(|solution| &*solution.name).collect(),
        is_template: open.is_template,
        can_generate: problem.can_generate(),
        can_check: problem.has_brute() || problem.has_jury(),
        headline: open.headline.as_ref(),
        remarks: open.remarks.iter().cloned().chain(lack).collect(),
        fault: open.fault.as_ref().map(|outcome| Details::of(outcome, Explanation::default())),
        warnings: plain(&open.warnings),
        scores: open
            .scores
            .0
            .iter()
            .map(|cells| cells.iter().skip(1).map(|cell| plain(cell)).collect())
            .collect(),
        case_count: open.cases.len(),
        rows: listed.map(|case| row(case, &limits)).collect(),
        first_failure: first_failure.map(|case| &*case.files.name),
        ..named
    }
}

fn row<'a>(OpenCase { files, version, outcome, .. }: &'a OpenCase, limits: &Limits) -> Row<'a> {
    let usage = outcome.as_ref().and_then(|outcome| outcome.usage);
    Row {
        name: &files.name,
        version: *version,
        verdict: outcome.as_ref().map(|outcome| outcome.verdict.code()),
        score: outcome.as_ref().and_then(|outcome| outcome.score).map(number),
        usage: usage.map(|usage| {
            [
                (Time(usage.cpu).to_string(), usage.cpu.div_duration_f64(limits.time)),
                (Size(usage.memory).to_string(), usage.memory as f64 / limits.memory as f64),
            ]
        }),
    }
}
