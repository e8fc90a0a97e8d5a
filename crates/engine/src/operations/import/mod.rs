//! Makes or completes a problem from its statement.

mod page;
mod samples;
mod settings;

pub use page::Page;
pub use settings::{KeptSetting, add_setting};

use std::path::PathBuf;

use anyhow::Result;
use judge_base::{file_system, files};
use judge_inputs::leetcode::Syntax;
use judge_inputs::spec::Source;
use judge_statement::Statement;

use super::spec::{self, Rejection};
use crate::pipeline::Pipeline;
use crate::workspace::case_writer::Placed;
use crate::workspace::scaffold::is_starter;
use crate::workspace::{Problem, SPEC_FILE, STATEMENT_FILE, Workspace};

pub struct Options {
    /// The name of the problem, which need not exist.
    pub problem: String,
    pub page: Page,
    /// The language of the solver, if the problem is made.
    pub language: Option<String>,
    /// Whether the user's own settings and files are replaced.
    pub replaces: bool,
}

pub struct Report {
    pub problem: Problem,
    pub is_new: bool,
    /// The lines that problem.toml has gained.
    pub settings: Vec<String>,
    pub kept_settings: Vec<KeptSetting>,
    pub samples: Vec<Placed>,
    /// The samples of an interactive problem, which are no cases.
    pub interactions: Vec<PathBuf>,
    pub statement: Written,
    pub spec: Result<(Source, Written), NoSpec>,
    /// The cases that the new input.spec rejects.
    pub rejections: Vec<Rejection>,
}

pub struct Written {
    pub path: PathBuf,
    /// Whether the user's own file stays in place of the new one.
    pub is_kept: bool,
}

/// This says why the statement brought no input.spec.
pub enum NoSpec {
    /// The hidden input of an interactive problem is not what its statement describes.
    Interactive,
    /// LeetCode's constraints speak of a class's parameters, and the solver has no class.
    NoClass,
    NotUnderstood,
}

pub fn run(pipeline: Pipeline, options: &Options) -> Result<Report> {
    let workspace = pipeline.workspace;
    let template = workspace.template(options.language.as_deref())?;
    let mut statement = options.page.statement(pipeline)?;
    statement.doubts.iter().for_each(|doubt| pipeline.events.warn(doubt));
    let wanted = settings::wanted(pipeline, &statement, options.page.url())?;

    let found = find(workspace, &options.problem, &statement)?;
    let is_new = found.is_none();
    let (name, changes) = match found {
        Some(problem) => (problem.name.clone(), settings::merge(&problem, &wanted, options.replaces)?),
        None => {
            (workspace.create_problem(&options.problem, &template, &wanted)?.name, settings::all_new(&wanted))
        }
    };
    let problem = workspace.problem(&name)?;
    workspace.sync_manifest([&problem], &|_| {})?;
    let (samples, interactions) = if statement.is_interactive {
        (Vec::new(), samples::add_interactions(&problem, &statement.samples)?)
    } else {
        (samples::add(&problem, &statement.samples)?, Vec::new())
    };
    let write = |name: &str, text: &str| write(workspace, problem.file(name)?, text, options.replaces);
    let written_statement = write(STATEMENT_FILE, &statement.markdown)?;
    if statement.samples.is_empty() {
        statement.samples = samples::stored(&problem);
    }
    let spec = match read_spec(pipeline, &problem, &statement) {
        Ok(source) => Ok((source.clone(), write(SPEC_FILE, &source.to_string())?)),
        Err(reason) => Err(reason),
    };
    let problem = workspace.problem(&name)?;
    let is_spec_new = spec.as_ref().is_ok_and(|(_, written)| !written.is_kept);
    // A class that is still to be pasted has no signature, so the cases cannot always be checked yet.
    let rejections = match (is_spec_new && !is_new).then(|| spec::run(pipeline, &problem)) {
        Some(Ok(spec::Report::Checked { rejections, .. })) => rejections,
        _ => Vec::new(),
    };
    pipeline.cancel.check()?;
    Ok(Report {
        problem,
        is_new,
        settings: changes.added,
        kept_settings: changes.kept,
        samples,
        interactions,
        statement: written_statement,
        spec,
        rejections,
    })
}

/// A short name such as `a` may as well be that of a new problem, so it counts only where a sample confirms it.
fn find(workspace: &Workspace, name: &str, statement: &Statement) -> Result<Option<Problem>> {
    let of_folder = file_system::real_path(name).ok().and_then(|folder| workspace.problem_holding(&folder));
    match workspace.has_problem(name).then(|| name.into()).or(of_folder) {
        Some(name) => workspace.problem(&name).map(Some),
        None => {
            Ok(workspace.problem(name).ok().filter(|problem| samples::has_any(problem, &statement.samples)))
        }
    }
}

fn read_spec(pipeline: Pipeline, problem: &Problem, statement: &Statement) -> Result<Source, NoSpec> {
    if statement.is_interactive {
        return Err(NoSpec::Interactive);
    }
    let mut solvers = problem.solutions.iter().filter_map(|solution| solution.file());
    let awaits_class = solvers.all(|path| is_starter(path) && Syntax::of(path).is_some());
    // With no usable class, the reader derives a signature from the examples.
    let signature = match (!awaits_class).then(|| pipeline.signature(problem)) {
        Some(Ok(None)) if statement.is_leetcode => return Err(NoSpec::NoClass),
        Some(Ok(signature)) => signature,
        Some(Err(_)) | None => None,
    };
    statement.spec(signature.as_ref()).ok_or(NoSpec::NotUnderstood)
}

fn write(workspace: &Workspace, path: PathBuf, text: &str, replaces: bool) -> Result<Written> {
    let is_replaceable =
        || files::read_text(&path).is_ok_and(|old| old == text || workspace.has_written(&old));
    let is_kept = !replaces && path.symlink_metadata().is_ok() && !is_replaceable();
    if !is_kept {
        files::update(&path, text)?;
        workspace.remember_writing(text);
    }
    Ok(Written { path, is_kept })
}
