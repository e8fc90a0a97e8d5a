//! Runs `judge add`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use judge_base::cancel::Cancel;
use judge_base::files::{self, About};
use judge_engine::operations::add::{self, NewCases, Options, find_examples};
use judge_engine::session::Session;
use judge_engine::workspace::case_writer::{CaseText, Placed};
use judge_engine::workspace::{Workspace, cases};

use super::Status;
use super::options::Jobs;
use super::text_source::TextSource;
use crate::report::{self, placed, terminal};

const EXAMPLES: &str = "\
Examples:
  judge add maze                    paste the input, then the expected output
  judge add maze edge/walls --edit
  judge add maze --input big.txt --output big-answer.txt
  echo '1 1 0' | judge add maze --from brute
  judge add two-sum --examples statement.txt    each Input and Output in it
  judge add maze --generate 10 --size 50";

/// Add cases by paste, file, editor, statement or generator
#[derive(Default, clap::Args)]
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
    /// The watch passes its own choice on.
    #[arg(skip)]
    sandbox: Option<bool>,
}

impl Args {
    pub fn for_problem(problem: String, sandbox: Option<bool>) -> Self {
        Self { problem: Some(problem), sandbox, ..Self::default() }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    run_in(&Jobs::default().session()?, args)
}

pub fn run_in(session: &Session, args: &Args) -> Result<Status> {
    let workspace = Arc::new(Workspace::find()?);
    let (mut problem, name) = workspace.problem_and(args.problem.as_deref(), args.name.as_deref())?;
    problem.settings.sandbox = args.sandbox.or(problem.settings.sandbox);
    let options = Options {
        problem,
        name: name.map(|name| name.strip_suffix(".in").unwrap_or(name).into()),
        from: args.from.clone(),
        replaces: args.force,
        validates: !args.no_validate,
    };
    options.check()?;
    let adding = Adding { session, workspace, options };
    let placed = if let Some(count) = args.generate {
        adding.add(NewCases::Generated { count: count as usize, size: args.size }.into())?
    } else if let Some(path) = &args.examples {
        let statement = TextSource::named(path).take("statement", &session.stop)?;
        adding.add(NewCases::Examples(find_examples(&statement, &adding.options.problem, true)?).into())?
    } else {
        adding.add_given(args)?
    };
    terminal::print(&placed::render(&placed))?;
    Ok(Status::Passed)
}

struct Adding<'a> {
    session: &'a Session,
    workspace: Arc<Workspace>,
    options: Options,
}

impl Adding<'_> {
    fn add(&self, cases: Arc<NewCases>) -> Result<Vec<Placed>> {
        let options = self.options.clone();
        report::with_progress(
            self.session.start(&self.workspace, move |pipeline| add::run(pipeline, &options, &cases)),
        )
    }

    /// Adds one case, or the examples of a paste that turns out to be a statement.
    fn add_given(&self, args: &Args) -> Result<Vec<Placed>> {
        let Self { session, workspace, options } = self;
        // A name that is taken is refused before the user types anything.
        options.open_for_one()?;
        let (input, answer_from) = take_input(options, args, &session.stop)?;
        let keep_input = |_: &_| keep(workspace, "unsaved.in", &input);
        if args.input.is_none() && args.output.is_none() && args.from.is_none() {
            let examples = find_examples(&input, &options.problem, false)?;
            if !examples.is_empty() {
                return self.add(NewCases::Examples(examples).into()).inspect_err(keep_input);
            }
        }
        let answer = answer_from.map(|from| from.take("expected output", &session.stop)).transpose();
        let answer =
            answer.inspect_err(keep_input)?.filter(|answer| answer.size > 0 || args.output.is_some());
        let case = Arc::new(NewCases::One { input, answer });
        let placed = self.add(case.clone());
        if let (Err(_), NewCases::One { input, answer }) = (&placed, &*case) {
            let texts =
                [("unsaved.in", Some(input), &args.input), ("unsaved.out", answer.as_ref(), &args.output)];
            for (name, text, path) in texts {
                let is_from_file = path.as_ref().is_some_and(|path| path.is_file());
                text.filter(|_| !is_from_file).into_iter().for_each(|text| keep(workspace, name, text));
            }
        }
        placed
    }
}

/// Returns the input, and where the expected output is to be taken from.
fn take_input<'a>(
    Options { problem, name, .. }: &Options,
    args: &'a Args,
    cancel: &Cancel,
) -> Result<(CaseText, Option<TextSource<'a>>)> {
    let cases = if args.edit { cases::find(&problem.cases, &|_| {})? } else { Vec::new() };
    let old = cases.into_iter().find(|case| Some(&case.name) == name.as_ref());
    let (old_input, old_answer) = old.map(|case| (Some(case.input), case.answer)).unwrap_or_default();
    let asked = |old| if args.edit { TextSource::Editor(old) } else { TextSource::Stdin };
    let can_ask = args.edit || (io::stdin().is_terminal() && !problem.has_jury());
    let input_from = args.input.as_deref().map_or_else(|| asked(old_input), TextSource::named);
    let answer_from = args
        .output
        .as_deref()
        .map(TextSource::named)
        .or((can_ask && args.from.is_none()).then(|| asked(old_answer)));
    if let (TextSource::Stdin, Some(TextSource::Stdin), false) =
        (&input_from, &answer_from, io::stdin().is_terminal())
    {
        bail!("the input and the expected output cannot both come from one pipe; give a file for one");
    }
    let input = input_from.take("input", cancel)?;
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
