//! Changes the user's files as the page asks. The watcher sees each change, and the problem is judged again.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use judge_base::cancel::Cancel;
use judge_base::files;
use judge_engine::operations::add::{self, NewCases};
use judge_engine::operations::case::{self, Acceptance};
use judge_engine::operations::import::{self, Page, add_setting};
use judge_engine::operations::spec;
use judge_engine::pipeline::Pipeline;
use judge_engine::session::Session;
use judge_engine::workspace::case_writer::{CaseText, CaseWriter};
use judge_engine::workspace::{CaseFiles, Problem, SPEC_FILE, Workspace, cases};
use serde::Deserialize;
use toml_edit::DocumentMut;

use super::controller::Order;
use super::open_problem::problem_named;
use super::state::Shared;
use super::view::card::Texts;
use super::view::statement::spec_text;
use crate::report::{self, Remark, placed};

#[derive(Deserialize)]
#[serde(tag = "edit", rename_all = "kebab-case")]
pub enum Edit {
    /// With no `problem`, the statement makes one, or finds its own.
    Import {
        problem: Option<String>,
        html: String,
        text: String,
    },
    NewProblem {
        name: String,
    },
    NewBrute {
        problem: String,
    },
    /// With an empty `name`, the case gets the next free number.
    AddCase {
        problem: String,
        name: String,
        texts: Texts,
        validates: bool,
    },
    /// `base` is what the user began to edit, or `None` for a case that is known to be gone.
    SaveCase {
        problem: String,
        name: String,
        texts: Texts,
        base: Option<Texts>,
        validates: bool,
    },
    KeepFinding {
        problem: String,
        index: usize,
    },
    /// `version` is that of the card on which the user has seen the output.
    Accept {
        problem: String,
        case: String,
        version: u64,
        replaces: bool,
    },
    Rename {
        problem: String,
        case: String,
        name: String,
    },
    Remove {
        problem: String,
        case: String,
    },
    Undo {
        problem: String,
    },
    /// This writes the setting that would let the output of `case` pass.
    Relax {
        problem: String,
        case: String,
    },
    SaveSpec {
        problem: String,
        text: String,
        base: String,
    },
    DraftSpec {
        problem: String,
    },
}

/// `Conflict` is the error for a file that has changed since the user began to edit it.
#[derive(Debug)]
pub struct Conflict;

impl fmt::Display for Conflict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("it has changed on disk since you began to edit it")
    }
}

impl std::error::Error for Conflict {}

pub struct Editor<'a> {
    workspace: Arc<Workspace>,
    shared: &'a Shared,
    orders: &'a Sender<Order>,
    stop: &'a Cancel,
}

impl<'a> Editor<'a> {
    pub fn new(shared: &'a Shared, orders: &'a Sender<Order>, stop: &'a Cancel) -> Result<Self> {
        Ok(Self { workspace: Workspace::find()?.into(), shared, orders, stop })
    }

    pub fn carry_out(&self, edit: Edit) -> Result<()> {
        match edit {
            Edit::Import { problem, html, text } => {
                self.import(problem, Page::at(text.trim()).unwrap_or(Page::Copy { html, text }))?
            }
            Edit::NewProblem { name } => {
                let template = self.workspace.template(None)?;
                let problem = self.workspace.create_problem(name.trim(), &template, &DocumentMut::new())?;
                self.open(&problem)?;
            }
            Edit::NewBrute { problem } => {
                let path = self.workspace.add_starter(&self.problem(&problem)?, "brute", None)?;
                self.say(
                    "done",
                    format!("created {}; write a slow and sure solver in it", files::shown(&path)),
                );
            }
            Edit::AddCase { problem, name, texts, validates } => {
                let name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
                let problem = self.problem(&problem)?;
                self.add(
                    add::Options { problem, name, from: None, replaces: false, validates },
                    new_case(&texts)?,
                )?;
            }
            Edit::SaveCase { problem: changed, name, texts, base, validates } => {
                let problem = self.problem(&changed)?;
                let stored = case_named(&problem, &name).ok().map(|files| Texts::read(&files));
                ensure!(stored == base.map(Some), Conflict);
                let options =
                    add::Options { problem, name: Some(name.clone()), from: None, replaces: true, validates };
                let case = new_case(&texts)?;
                self.run(move |pipeline| add::run(pipeline, &options, &case))?;
                self.offer_undo(changed, "changed", &[name]);
            }
            Edit::KeepFinding { problem, index } => self.keep_finding(self.problem(&problem)?, index)?,
            Edit::Accept { problem: changed, case, version, replaces } => {
                let solution = self.shared.read().open_named(&changed)?.solution_seen(&case, version)?;
                let problem = self.problem(&changed)?;
                let pattern = Some(case_named(&problem, &case)?.name);
                let options = Acceptance { problem, pattern, solution, replaces };
                let accepted = self.run(move |pipeline| case::accept(pipeline, &options))?;
                self.offer_undo(changed, "accepted", &accepted);
            }
            Edit::Rename { problem, case, name } => {
                let problem = self.problem(&problem)?;
                let names =
                    case::rename(&self.workspace, &problem, &case_named(&problem, &case)?.name, name.trim())?;
                self.offer_undo(problem.name, "renamed to", &names);
            }
            Edit::Remove { problem, case } => {
                let problem = self.problem(&problem)?;
                let names = case::remove(&problem, &case_named(&problem, &case)?.name)?;
                self.offer_undo(problem.name, "removed", &names);
            }
            Edit::Undo { problem } => {
                let undone = CaseWriter::open(&self.problem(&problem)?.cases)?.undo()?;
                let kept = undone
                    .displaced
                    .map(|folder| format!("the newer text is kept in {}", files::shown(&folder)));
                self.say("done", placed::line("restored", &undone.restored) + &kept.unwrap_or_default());
            }
            Edit::Relax { problem, case } => {
                let outcome = self
                    .shared
                    .read()
                    .open_named(&problem)?
                    .case(&case)
                    .and_then(|case| case.outcome.clone());
                let remedy = outcome.and_then(|outcome| outcome.evidence?.difference.as_ref()?.remedy);
                let remedy = remedy.context("no setting is known that would let it pass")?;
                add_setting(&self.problem(&problem)?, remedy)?;
                self.say("done", format!("problem.toml now has {remedy}"));
            }
            Edit::SaveSpec { problem, text, base } => {
                let problem = self.problem(&problem)?;
                ensure!(spec_text(&problem)? == base, Conflict);
                files::replace(&problem.file(SPEC_FILE)?, ended(&text))?;
            }
            Edit::DraftSpec { problem } => {
                let problem = self.problem(&problem)?;
                self.run(move |pipeline| spec::run(pipeline, &problem))?;
            }
        }
        Ok(())
    }

    pub fn problem(&self, name: &str) -> Result<Problem> {
        problem_named(&self.workspace, name)
    }

    pub fn import(&self, problem: Option<String>, page: Page) -> Result<()> {
        let problem = problem.map(|name| self.problem(&name)).transpose()?.map(|problem| problem.name);
        let options = import::Options { problem, page, language: None, replaces: false };
        let report = self.run(move |pipeline| import::run(pipeline, &options))?;
        self.say("done", report::import::brief(&report));
        self.tell(report::import::advice(&report));
        self.open(&report.problem)
    }

    pub fn import_cases(&self, problem: &Problem, path: &Path) -> Result<()> {
        let imported = judge_engine::import::cases(problem, path, &|warning| self.say("warning", warning))?;
        self.tell(report::import::unpaired(&imported));
        ensure!(!imported.placed.is_empty(), "found no case; a case is NAME.in with NAME.out");
        self.say("done", placed::render(&imported.placed));
        Ok(())
    }

    fn keep_finding(&self, problem: Problem, index: usize) -> Result<()> {
        let aside = self
            .shared
            .read()
            .searches
            .get(&problem.name)
            .and_then(|search| search.findings.get(index)?.aside.clone());
        let (input, answer) = aside.context("that finding is gone")?;
        let case = NewCases::One {
            input: CaseText::open(&input)?,
            answer: answer.as_deref().map(CaseText::open).transpose()?,
        };
        self.add(add::Options { problem, name: None, from: None, replaces: false, validates: false }, case)
    }

    fn add(&self, options: add::Options, case: NewCases) -> Result<()> {
        let placed = self.run(move |pipeline| add::run(pipeline, &options, &case))?;
        self.say("done", placed::render(&placed));
        Ok(())
    }

    fn open(&self, problem: &Problem) -> Result<()> {
        self.workspace.sync_manifest([problem], &|_| {})?;
        let order = Order::Open { problem: problem.name.clone(), solution: None };
        self.orders.send(order).ok().context("the judge has stopped")
    }

    /// An edit has a session of its own, so that it waits for no run and no search.
    fn run<T: Send + 'static>(
        &self,
        operation: impl FnOnce(Pipeline) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let session = Session::new(Some(1), self.stop.clone())?;
        let job = session.start(&self.workspace, operation);
        let report = job.wait(Duration::MAX).context("the edit has no report")?;
        self.tell(job.events.try_iter().filter_map(|event| Remark::of_event(&event)));
        report
    }

    fn offer_undo(&self, problem: String, verb: &str, cases: &[String]) {
        let remark = Remark::new("done", placed::line(verb, cases));
        self.shared.change(|state| state.add_message(remark, Some(problem)));
    }

    fn say(&self, label: &'static str, text: impl Into<String>) {
        self.tell([Remark::new(label, text)]);
    }

    fn tell(&self, remarks: impl IntoIterator<Item = Remark>) {
        self.shared.change(|state| remarks.into_iter().for_each(|remark| state.tell(remark)));
    }
}

/// The page gives a whole name, and never a path or a pattern.
fn case_named(problem: &Problem, name: &str) -> Result<CaseFiles> {
    let found = cases::find(&problem.cases, &|_| {})?.into_iter().find(|case| case.name == name);
    found.with_context(|| format!("{} has no case `{name}`", problem.name))
}

fn new_case(Texts { input, answer }: &Texts) -> Result<NewCases> {
    let text = |text: &String| CaseText::read(ended(text).as_bytes()).context("cannot store the case");
    Ok(NewCases::One { input: text(input)?, answer: answer.as_ref().map(text).transpose()? })
}

/// Few people type the last newline, and a solver that reads by lines may need it.
fn ended(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n") }
}
