//! Runs `judge import`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use judge_base::cancel::Cancel;
use judge_base::files;
use judge_engine::operations::import::{self, Options, Page};
use judge_engine::pipeline;
use judge_engine::session::Session;
use judge_engine::workspace::{Problem, Workspace};
use judge_process::{Stdin, desktop};

use super::options::Jobs;
use super::{Status, paste};
use crate::report::{self, Remark, placed, terminal};

const EXAMPLES: &str = "\
Examples:
  judge import maze page.html      samples, limits and input.spec
  judge import maze -              paste the statement, or pipe it
  judge import labyrinth https://cses.fi/problemset/task/1193 --lang cpp
  judge import maze ~/Downloads/tests.zip";

/// Read a statement, or add the cases in a folder or a zip
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "judge import [OPTIONS] [PROBLEM] <FROM>")]
pub struct Args {
    /// The problem; a statement makes it if there is none [default: the one whose folder you are in, or the statement's title]
    problem: Option<String>,
    /// A statement: a file, a URL, or `-` for stdin. Or cases: a folder, a zip, or the file of cph, cph-ng,
    /// cargo-compete or leetgo
    #[arg(value_name = "FROM")]
    path: Option<PathBuf>,
    /// The language of the solver, if the problem is made [default: judge.toml's, or rust]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Replace your own settings, input.spec and statement.md with the statement's
    #[arg(long)]
    force: bool,
}

impl Args {
    /// A single word is FROM. clap's own way to leave out the first word refuses a flag between the two.
    fn problem_and_path(&self) -> Result<(Option<&str>, &Path)> {
        match (self.problem.as_deref(), &self.path) {
            (problem, Some(path)) => Ok((problem, path)),
            (Some(path), None) => Ok((None, Path::new(path))),
            (None, None) => bail!("say what to import: a statement, a URL, `-`, a folder or a zip"),
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let (problem, path) = args.problem_and_path()?;
    let workspace = Workspace::find()?;
    if judge_engine::import::holds_cases(path) {
        ensure!(
            args.lang.is_none() && !args.force,
            "--lang and --force are for a statement, and not for cases"
        );
        return import_cases(&workspace.problem_or_current(problem)?, path);
    }
    let problem = problem.map(String::from).or_else(|| workspace.current_problem());
    let session = Jobs::default().session()?;
    let page = page(path, &session.stop)?;
    import_statement(
        &session,
        workspace,
        Options { problem, page, language: args.lang.clone(), replaces: args.force },
    )
}

/// The statement completes the `current` problem only if that has no samples, since it may well be the next problem's.
pub fn from_clipboard(session: &Session, current: Option<&String>) -> Result<Status> {
    let text =
        desktop::paste().context("cannot read the clipboard; on Linux that takes wl-paste, xclip or xsel")?;
    let page = Page::read(text, "the clipboard")?;
    let workspace = Workspace::find()?;
    let lacks_samples =
        |name: &&String| workspace.problem(name).is_ok_and(|problem| !problem.cases.join("sample").exists());
    let problem = current.filter(lacks_samples).cloned();
    import_statement(session, workspace, Options { problem, page, language: None, replaces: false })
}

fn page(path: &Path, cancel: &Cancel) -> Result<Page> {
    let page = match path.to_str() {
        Some("-") if io::stdin().is_terminal() => paste::take("statement", "a pipe or a file", cancel)
            .and_then(|pasted| Page::read(pasted.file()?, "the paste")),
        Some("-") => Page::read(Stdin(cancel), "stdin"),
        typed => typed.and_then(Page::at).map_or_else(|| Page::open(path), Ok),
    };
    cancel.check()?;
    page
}

fn import_statement(session: &Session, workspace: Workspace, options: Options) -> Result<Status> {
    let workspace = Arc::new(workspace);
    let report =
        report::with_progress(session.start(&workspace, move |pipeline| import::run(pipeline, &options)))?;
    report::import::print(&report)?;
    pipeline::warm_up(&workspace, [&report.problem]);
    Ok(Status::Passed)
}

fn import_cases(problem: &Problem, path: &Path) -> Result<Status> {
    let imported = judge_engine::import::cases(problem, path, &terminal::warn)?;
    report::import::unpaired(&imported).iter().for_each(Remark::eprint);
    ensure!(!imported.placed.is_empty(), "found no case in {}", files::shown(path));
    terminal::print(&placed::render(&imported.placed))?;
    Ok(Status::Passed)
}
