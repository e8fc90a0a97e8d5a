//! Runs `judge case`.

use std::sync::Arc;

use anyhow::Result;
use judge_base::files;
use judge_engine::operations::case::{self, Acceptance};
use judge_engine::session::Session;
use judge_engine::workspace::case_writer::CaseWriter;
use judge_engine::workspace::{History, Problem, Workspace};

use super::options::Jobs;
use super::{Status, text_source};
use crate::report::{self, cases, pager, placed, terminal};

const EXAMPLES: &str = "\
Examples:
  judge case show maze sample/1
  judge case accept maze probe/1 --from brute
  judge case rename maze probe/1 edge/corner
  judge case remove maze 'gen/*'
  judge case undo maze";

/// List, show, edit, accept, rename or remove cases, and undo that
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the cases, each with its size and the start of its input
    List(Target),
    /// Show the whole input, answer, output and stderr
    Show {
        #[command(flatten)]
        target: Target,
        /// Run this solution
        #[arg(long, value_name = "NAME", default_value = "main")]
        solution: String,
    },
    /// Open a case's input, and then its answer, in $EDITOR
    Edit(Target),
    /// Take the solver's output as the answer; with no CASE, of those that have none
    Accept {
        #[command(flatten)]
        target: Target,
        /// Take this solution's output
        #[arg(long, value_name = "SOLUTION", default_value = "main", alias = "solution")]
        from: String,
        /// Replace an answer that is there
        #[arg(long)]
        force: bool,
    },
    /// Give a case another name, or move several into a folder
    #[command(override_usage = "judge case rename [PROBLEM] <CASE> <NEW>")]
    Rename {
        #[arg(num_args = 2..=3, required = true, hide = true)]
        words: Vec<String>,
    },
    /// Remove cases; `undo` brings them back
    Remove(Target),
    /// Take back the last removal or replacement; repeat it to go further back
    Undo {
        /// [default: the problem whose folder you are in]
        problem: Option<String>,
    },
}

#[derive(clap::Args)]
struct Target {
    /// [default: the problem whose folder you are in]
    problem: Option<String>,
    /// A case, a folder of cases, or a glob
    case: Option<String>,
}

impl Target {
    fn resolve(&self, workspace: &Workspace) -> Result<(Problem, Option<&str>)> {
        workspace.problem_and(self.problem.as_deref(), self.case.as_deref())
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Arc::new(Workspace::find()?);
    match &args.action {
        Action::List(target) => {
            let (problem, pattern) = target.resolve(&workspace)?;
            let history = History::load(&workspace, &problem);
            terminal::print(&cases::list(&case::select(&problem, pattern, &terminal::warn)?, &history)?)?;
        }
        Action::Show { target, solution } => show(&workspace, target, solution.clone())?,
        Action::Edit(target) => {
            let (problem, pattern) = target.resolve(&workspace)?;
            let chosen = case::select_one(&problem, pattern, &terminal::warn)?;
            let is_changed = case::edit(&problem, &chosen, text_source::open_in_editor)?;
            say(if is_changed { "changed" } else { "left as it was" }, &[chosen.name])?;
        }
        Action::Accept { target, from, force } => {
            let (problem, pattern) = target.resolve(&workspace)?;
            let pattern = pattern.map(String::from);
            let options = Acceptance { problem, pattern, solution: from.clone(), replaces: *force };
            accept(&Jobs::default().session()?, &workspace, options)?;
        }
        Action::Rename { words } => {
            let (problem, names) = words.split_at(words.len() - 2);
            let problem = workspace.problem_or_current(problem.first().map(String::as_str))?;
            say("renamed to", &case::rename(&workspace, &problem, &names[0], &names[1])?)?;
        }
        Action::Remove(target) => {
            let (problem, Some(pattern)) = target.resolve(&workspace)? else {
                anyhow::bail!("name the cases to remove; '*' is all of them");
            };
            say("removed", &case::remove(&problem, pattern)?)?;
            terminal::note("`judge case undo` takes that back");
        }
        Action::Undo { problem } => {
            let undone =
                CaseWriter::open(&workspace.problem_or_current(problem.as_deref())?.cases)?.undo()?;
            say("restored", &undone.restored)?;
            if let Some(folder) = undone.displaced {
                terminal::note(&format!("the newer text is kept in {}", files::shown(&folder)));
            }
        }
    }
    Ok(Status::Passed)
}

pub fn accept(session: &Session, workspace: &Arc<Workspace>, options: Acceptance) -> Result<()> {
    let job = session.start(workspace, move |pipeline| case::accept(pipeline, &options));
    say("accepted", &report::with_progress(job)?)
}

fn show(workspace: &Arc<Workspace>, target: &Target, solution: String) -> Result<()> {
    let (problem, pattern) = target.resolve(workspace)?;
    let chosen = case::select(&problem, pattern, &terminal::warn)?;
    let session = Jobs::default().session()?;
    let job = session.start(workspace, {
        let chosen = chosen.clone();
        move |pipeline| case::judge(pipeline, &problem, &solution, chosen)?.collect()
    });
    let outcomes: Vec<_> = report::with_progress(job)?;
    pager::page(|out| chosen.iter().zip(&outcomes).try_for_each(|(case, ran)| cases::whole(out, case, ran)))
}

fn say(fate: &str, names: &[String]) -> Result<()> {
    Ok(terminal::print(&placed::line(fate, names))?)
}
