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
use judge_toolchain::sites::name_from;

use super::spec::{self, Rejection};
use crate::pipeline::Pipeline;
use crate::workspace::case_writer::Placed;
use crate::workspace::scaffold::is_starter;
use crate::workspace::{Problem, SPEC_FILE, STATEMENT_FILE, Workspace};

pub struct Options {
    /// The name of the problem, which need not exist. With none, the statement's samples and title decide.
    pub problem: Option<String>,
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

    let name =
        options.problem.clone().map_or_else(|| name_for(workspace, &statement, options.page.url()), Ok)?;
    let found = find(workspace, &name, &statement)?;
    let is_new = found.is_none();
    let (name, changes) = match found {
        Some(problem) => (problem.name.clone(), settings::merge(&problem, &wanted, options.replaces)?),
        None => (workspace.create_problem(&name, &template, &wanted)?.name, settings::all_new(&wanted)),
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

/// Returns the problem that has the statement's samples and title, or else a new name. The easy and the hard version
/// of a problem may have the same samples.
fn name_for(workspace: &Workspace, statement: &Statement, url: Option<&str>) -> Result<String> {
    let title = statement.title.as_deref().unwrap_or_default();
    let is_this = |problem: &Problem| {
        let own = problem.settings.title.as_deref().unwrap_or_default();
        (own.ends_with(title) || title.ends_with(own)) && samples::has_all(problem, &statement.samples)
    };
    let mut problems = workspace.problem_names()?.into_iter().flat_map(|name| workspace.problem(&name));
    if let Some(problem) = problems.find(is_this) {
        return Ok(problem.name);
    }
    // With its letter at the end, `A. Tiles` can be called `a`.
    let labelled = [". ", " - "].into_iter().find_map(|gap| title.split_once(gap));
    let (label, title) = labelled.filter(|(label, _)| label.len() <= 4).unwrap_or(("", title));
    let sites = workspace.config.sites()?;
    let by_url = url.and_then(|url| sites.problem_name(url));
    Ok(workspace.free_name(&by_url.unwrap_or_else(|| name_from(title, label))))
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
