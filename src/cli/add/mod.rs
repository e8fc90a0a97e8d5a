//! `judge add`.

mod examples;
mod text_source;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};

use super::Status;
use crate::files::{self, About};
use crate::pipeline::{Helpers, Pipeline};
use crate::report::{self, placed, terminal};
use crate::run::Engine;
use crate::workspace::case_writer::{self, CaseText, CaseWriter, Placed};
use crate::workspace::hints;
use crate::workspace::{Helper, Problem, Workspace};
use text_source::TextSource;

const EXAMPLES: &str = "\
Examples:
  judge add maze                    paste the input, then the expected output
  judge add maze edge/walls --edit
  judge add maze --input big.txt --output big-answer.txt
  echo '1 1 0' | judge add maze --from brute
  judge add two-sum --examples statement.txt    each Input and Output in it
  judge add maze --generate 10 --size 50";

/// Add cases by paste, file, editor, statement or generator
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem that gets it [default: the one whose folder you are in]
    problem: Option<String>,
    /// Such as `big` or `edge/1`; with --examples or --generate, a folder [default: the next free number]
    name: Option<String>,
    /// The input; `-` is stdin [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The expected output; `-` is stdin [default: asked for on a terminal, else none]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Take the expected output from this solution [default with --generate: brute]
    #[arg(long, value_name = "SOLUTION", conflicts_with = "output")]
    from: Option<String>,
    /// Write in $EDITOR what no other flag gives
    #[arg(short, long)]
    edit: bool,
    /// Add the examples in the text of a statement; `-` is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["input", "output", "from", "edit", "generate", "force"])]
    examples: Option<PathBuf>,
    /// Add N new inputs from the generator, or from input.spec
    #[arg(long, value_name = "N", conflicts_with_all = ["input", "output", "edit"], value_parser = 1..=100_000)]
    generate: Option<i64>,
    /// The SIZE that the generator gets
    #[arg(long, value_name = "N", default_value = "10", requires = "generate")]
    size: u64,
    /// Replace a case of the same name
    #[arg(long)]
    force: bool,
    /// Add the input even if input.spec or the validator would reject it
    #[arg(long)]
    no_validate: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = Workspace::find()?;
    let (problem, name) = workspace.problem_and(args.problem.as_deref(), args.name.as_deref())?;
    let name = name.map(|name| name.strip_suffix(".in").unwrap_or(name));
    name.map(case_writer::check_name).transpose()?;
    let is_interactive = problem.helpers.contains_key(&Helper::Interactor);
    ensure!(
        args.from.is_none() || !is_interactive,
        "a solution of an interactive problem writes no answer; leave out --from"
    );
    args.from.as_deref().map(|from| problem.solution(from)).transpose()?;

    let placed = match args.generate {
        Some(count) => {
            ensure!(problem.can_generate(), hints::missing_generator(&problem));
            let reference = args.from.as_deref().or(problem.has_brute().then_some("brute"));
            with_helpers(&workspace, &problem, reference, args, |helpers| {
                helpers.generate(name.unwrap_or("gen"), count as usize, args.size)
            })?
        }
        None => add_given(&workspace, &problem, name, args)?,
    };
    terminal::print(&placed::render(&placed))?;
    Ok(Status::Passed)
}

/// `reference` names the solution that gives the answers.
fn with_helpers<T>(
    workspace: &Workspace,
    problem: &Problem,
    reference: Option<&str>,
    args: &Args,
    work: impl FnOnce(Helpers) -> Result<T>,
) -> Result<T> {
    let wanted = [args.generate.map(|_| Helper::Generator), (!args.no_validate).then_some(Helper::Validator)];
    let wanted = Vec::from_iter(wanted.into_iter().flatten());
    let engine = Engine::new(None)?;
    report::with_progress(|events| {
        work(Helpers::build(Pipeline::new(workspace, &engine, events), problem, reference, &wanted)?)
    })
}

/// One case, or the examples of a statement.
fn add_given(
    workspace: &Workspace,
    problem: &Problem,
    name: Option<&str>,
    args: &Args,
) -> Result<Vec<Placed>> {
    if let Some(path) = &args.examples {
        let found = examples::find(&TextSource::named(path).take("statement")?, problem, true)?;
        return examples::add(workspace, problem, name, &found, args);
    }
    let check_free = |writer: &CaseWriter| match name {
        Some(name) if !args.force && !writer.is_free(name, None) => {
            Err(anyhow!("{} has a case `{name}` already; --force replaces it", problem.name))
        }
        _ => Ok(()),
    };
    // Asked before the user types anything, and again once the folder is ours.
    check_free(&CaseWriter::open(&problem.cases)?)?;
    let (input, answer_from) = take_input(problem, args)?;
    if args.input.is_none() && args.output.is_none() && args.from.is_none() {
        let found = examples::find(&input, problem, false)?;
        if !found.is_empty() {
            return examples::add(workspace, problem, name, &found, args)
                .inspect_err(|_| keep(workspace, "unsaved.in", &input));
        }
    }
    let given_answer = answer_from.map(|from| from.take("expected output")).transpose();
    let given_answer = given_answer.inspect_err(|_| keep(workspace, "unsaved.in", &input))?;
    let given_answer = given_answer.filter(|answer| answer.size > 0 || args.output.is_some());

    let store = |helpers: Helpers| {
        helpers.validate(&input)?;
        let computed = helpers.answer(&input)?;
        let answer = computed.as_ref().or(given_answer.as_ref());
        let mut writer = CaseWriter::open(&problem.cases)?;
        check_free(&writer)?;
        let placed = match name {
            Some(name) => writer.put(name, &input, answer).map(|()| Placed::Added(name.into()))?,
            None => writer.offer(case_writer::numbered(""), &input, answer)?,
        };
        if let Placed::Contradicts(twin) = &placed {
            bail!(
                "case `{twin}` has this input with another answer; `judge add {} {twin} --force` replaces it",
                problem.name
            );
        }
        if answer.is_none() && !problem.has_jury() {
            helpers
                .pipeline
                .events
                .note("it has no expected output, so it will be run and shown, but not checked");
        }
        let placed = vec![placed];
        helpers.remember_answer_source(&placed);
        Ok(placed)
    };
    with_helpers(workspace, problem, args.from.as_deref(), args, store).inspect_err(|_| {
        let is_from_file = |path: &Option<PathBuf>| path.as_deref().is_some_and(|path| path.is_file());
        let typed =
            [("unsaved.in", Some(&input), &args.input), ("unsaved.out", given_answer.as_ref(), &args.output)];
        for (name, text, _) in typed.into_iter().filter(|(_, _, path)| !is_from_file(path)) {
            text.into_iter().for_each(|text| keep(workspace, name, text));
        }
    })
}

/// With it comes where the expected output is to be taken from.
fn take_input<'a>(problem: &Problem, args: &'a Args) -> Result<(CaseText, Option<TextSource<'a>>)> {
    let asked = || if args.edit { TextSource::Editor } else { TextSource::Stdin };
    let can_ask = args.edit || (io::stdin().is_terminal() && !problem.has_jury());
    let input_from = args.input.as_deref().map_or_else(asked, TextSource::named);
    let answer_from =
        args.output.as_deref().map(TextSource::named).or((can_ask && args.from.is_none()).then(asked));
    if let (TextSource::Stdin, Some(TextSource::Stdin), false) =
        (&input_from, &answer_from, io::stdin().is_terminal())
    {
        bail!("the input and the expected output cannot both come from one pipe; give a file for one");
    }
    let input = input_from.take("input")?;
    ensure!(
        input.size > 0 || args.input.is_some(),
        "the input is empty; `--input` with an empty file adds such a case"
    );
    Ok((input, answer_from))
}

/// What was typed or piped exists nowhere else.
fn keep(workspace: &Workspace, name: &str, text: &CaseText) {
    let path = workspace.cache().join(name);
    let saved = std::fs::create_dir_all(workspace.cache()).and_then(|()| File::create(&path)).writing(&path);
    match saved.and_then(|mut file| io::copy(&mut text.file()?, &mut file).writing(&path)) {
        Ok(_) => terminal::note(&format!("the text is kept in {}", files::shown(&path))),
        Err(error) => terminal::warn(&format!("{error:#}")),
    }
}
