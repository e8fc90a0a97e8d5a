//! Runs `judge new`.

use anyhow::Result;
use judge_base::files;
use judge_engine::pipeline;
use judge_engine::workspace::{Problem, Workspace};
use toml_edit::{DocumentMut, value};

use super::Status;
use crate::report::terminal;

const EXAMPLES: &str = "\
Examples:
  judge new two-sum
  judge new labyrinth --lang cpp --url https://cses.fi/problemset/task/1193
  judge new labyrinth --with brute,gen     also for a problem that exists";

/// Make a problem, or its brute, generator or checker
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Its name: ASCII letters, digits, - and _, with / between folders
    /// [default with --with: the one whose folder you are in]
    #[arg(required_unless_present = "with")]
    problem: Option<String>,
    /// rust, cpp, c, python, pypy, java, kotlin, go, or one from judge.toml [default: judge.toml's, or rust]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Its page, which tells `judge submit` where it goes
    #[arg(long)]
    url: Option<String>,
    /// Write working starters for these, in --lang, or else in the solver's language
    #[arg(long, value_name = "PROGRAM", value_delimiter = ',', value_parser = ["brute", "gen", "validator", "checker", "interactor"])]
    with: Vec<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Workspace::find()?;
    let wants_only_starters = !args.with.is_empty() && args.url.is_none();
    let is_known = |name: &str| workspace.resolve(name).is_ok_and(|names| names.len() == 1);
    let problem = match args.problem.as_deref() {
        Some(name) if !wants_only_starters || !is_known(name) => create(&workspace, name, args)?,
        target => workspace.problem_or_current(target)?,
    };
    for stem in &args.with {
        let path = workspace.add_starter(&problem, stem, args.lang.as_deref())?;
        terminal::print(&format!("created {}\n", files::shown(&path)))?;
    }
    register(&workspace, &workspace.problem(&problem.name)?)?;
    pipeline::warm_up(&workspace, [&problem]);
    Ok(Status::Passed)
}

fn create(workspace: &Workspace, name: &str, args: &Args) -> Result<Problem> {
    let mut settings = DocumentMut::new();
    if let Some(url) = &args.url {
        settings["url"] = value(url);
        workspace.config.sites()?.serving(url).inspect(|site| site.write_comparison(&mut settings));
    }
    let problem = workspace.create_problem(name, &workspace.template(args.lang.as_deref())?, &settings)?;
    terminal::print(&format!("created {}\n", register(workspace, &problem)?))?;
    Ok(problem)
}

/// Lets Cargo and rust-analyzer know of the problem, and returns its solver's path to show.
fn register(workspace: &Workspace, problem: &Problem) -> Result<String> {
    workspace.sync_manifest(std::slice::from_ref(problem), &|_| {})?;
    Ok(files::shown(problem.sources().next().map_or(&problem.folder, |(_, path)| path)))
}
