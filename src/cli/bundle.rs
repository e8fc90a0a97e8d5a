//! `judge bundle`, and the first half of `judge submit`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Status;
use super::options::Invocation;
use crate::bundle::Bundle;
use crate::files::{self, About};
use crate::pipeline::Pipeline;
use crate::report::{self, proof, terminal};
use crate::run::{Engine, Standing};
use crate::sites::Site;
use crate::text;
use crate::workspace::hints;
use crate::workspace::{Problem, Workspace};

const EXAMPLES: &str = "\
Examples:
  judge bundle maze -o maze.rs
  judge bundle word-ladder       for the site in its problem.toml
  judge bundle maze --site codeforces | xclip -selection clipboard";

/// Make a solver and its libraries into one file, and judge that
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Write it to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Neither compile nor judge it
    #[arg(long)]
    no_verify: bool,
}

#[derive(clap::Args)]
pub struct Choice {
    /// The problem [default: the one whose folder you are in]
    problem: Option<String>,
    /// Take this solution
    #[arg(long, value_name = "NAME", default_value = "main")]
    solution: String,
    /// acwing, atcoder, codeforces, cses, domjudge, kattis, leetcode, luogu, or one from judge.toml
    /// [default: by the problem's url]
    #[arg(long)]
    site: Option<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let chosen = args.choice.load()?;
    let Some(bundle) = chosen.bundle()? else { return Ok(Status::Failed) };
    let output = args.output.as_deref().filter(|path| *path != Path::new("-"));
    if let Some(path) = output {
        let is_source = chosen.workspace.relies_on(path) || bundle.is_made_from(path);
        ensure!(
            !is_source,
            "{} is a source file, a case or a setting; choose another for -o",
            files::shown(path)
        );
    }
    if args.no_verify {
        chosen.excess(&bundle).iter().for_each(|excess| terminal::warn(excess));
    } else if let status @ (Status::Failed | Status::Trouble) = chosen.prove(&bundle)? {
        terminal::note("--no-verify gives the bundle all the same");
        return Ok(status);
    }
    match output {
        Some(path) => files::replace(&std::path::absolute(path).writing(path)?, &bundle.text)?,
        None if io::stdout().is_terminal() => terminal::print(&(text::visible_lines(&bundle.text) + "\n"))?,
        None => terminal::print_raw(bundle.text.as_bytes())?,
    }
    output.iter().for_each(|path| terminal::eprint(&format!("wrote {}\n", files::shown(path))));
    Ok(Status::Passed)
}

/// What a [`Choice`] names.
pub struct Chosen<'a> {
    pub workspace: Workspace,
    pub problem: Problem,
    pub site: Option<Site>,
    pub solution: &'a str,
}

impl Choice {
    pub fn load(&self) -> Result<Chosen<'_>> {
        let workspace = Workspace::find()?;
        let mut problem = workspace.problem_or_current(self.problem.as_deref())?;
        let site = workspace.config.site_for(&problem.settings, self.site.as_deref())?;
        problem.settings.form = problem.settings.form.or(site.as_ref().and_then(|site| site.settings.form));
        Ok(Chosen { workspace, problem, site, solution: &self.solution })
    }
}

impl Chosen<'_> {
    /// `None` once it has said why there can be none.
    pub fn bundle(&self) -> Result<Option<Bundle>> {
        let made = Bundle::of(&self.problem, self.solution, self.site.as_ref(), &self.workspace)?;
        match &made {
            Ok(bundle) => bundle.warnings.iter().for_each(|warning| terminal::warn(warning)),
            Err(refusal) => terminal::error(&format!("cannot bundle {refusal}")),
        }
        Ok(made.ok())
    }

    fn excess(&self, bundle: &Bundle) -> Option<String> {
        bundle.excess(self.site.as_ref()?)
    }

    /// Says on stderr how the bundle fares, since stdout is for the bundle itself.
    pub fn prove(&self, bundle: &Bundle) -> Result<Status> {
        if let Some(excess) = self.excess(bundle) {
            terminal::error(&excess);
            return Ok(Status::Failed);
        }
        let problem = &self.problem;
        let engine = Engine::new(None)?;
        let proof = report::with_progress(|events| {
            bundle.prove(problem, self.solution, Pipeline::new(&self.workspace, &engine, events))
        })?;
        let row = proof.row().context("the bundle was not judged")?;
        let target = proof::target(bundle, proof.standard.as_deref(), self.site.as_ref());
        match row.standing() {
            Standing::AsExpected => terminal::eprint(&proof::passed(bundle, row, target)),
            Standing::Unknown if problem.lacks_interactor() && row.outcomes.is_empty() => {
                terminal::warn(&format!("the bundle compiles, but {}", hints::missing_interactor(problem)));
                return Ok(Status::Passed);
            }
            Standing::Unknown => {
                let folder = files::shown(&problem.cases);
                terminal::error(&format!(
                    "nothing proves the bundle: {folder} has no case with an expected output"
                ));
            }
            Standing::Failed | Standing::JudgeError => {
                terminal::eprint(&proof::failed(row, |case| {
                    Invocation::default().test(&[&problem.name], self.solution, case, &[])
                }));
                let target = target.map(|target| format!(" ({target})")).unwrap_or_default();
                terminal::note(&format!("the bundle{target} is kept in {}", files::shown(&bundle.path)));
            }
        }
        Ok(row.standing().into())
    }
}
