//! The command line has a file for each command.

mod add;
mod bundle;
mod case;
mod completions;
mod debug;
mod file_target;
mod history;
mod import;
mod init;
mod list;
mod listen;
mod r#move;
mod new;
mod offers;
mod options;
mod paste;
mod probe;
mod run;
mod select;
mod spec;
mod stress;
mod submit;
mod test;
mod text_source;
mod ui;
mod verify;
mod watch;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use judge_base::cancel::Cancelled;
use judge_base::verdict::{Fault, Verdict};
use judge_engine::run::Standing;
use judge_engine::workspace::Workspace;

use crate::report::terminal;
use options::Invocation;

/// The help has at most 23 lines of 80 columns, so that it fits a small terminal with the prompt.
const HELP: &str = "\
{usage-heading} judge [COMMAND] [OPTIONS]     `judge maze` is `judge test maze`
{subcommands}
`judge COMMAND --help` has examples and flags. Also: --color WHEN, --version.
Exit status: 0 as expected, 1 a solution failed, 2 could not judge, 130 Ctrl-C.";

/// A command's examples, which are its `after_help`, come first.
const COMMAND_HELP: &str = "{about}{after-help}\n\n{usage-heading} {usage}\n\n{all-args}";

/// A local judge for competitive programming
#[derive(Parser)]
#[command(name = "judge", version, help_template = HELP, max_term_width = 110, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colours
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Test(test::Args),
    Ui(ui::Args),
    Run(run::Args),
    Debug(debug::Args),
    List(list::Args),
    History(history::Args),
    Init(init::Args),
    New(new::Args),
    Move(r#move::Args),
    Add(add::Args),
    Case(case::Args),
    Import(import::Args),
    Listen(listen::Args),
    Spec(spec::Args),
    Probe(probe::Args),
    Stress(stress::Args),
    Bundle(bundle::Args),
    Submit(submit::Args),
    Verify(verify::Args),
    Completions(completions::Args),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Passed = 0,
    Failed = 1,
    Trouble = 2,
    Interrupted = 130,
}

impl Status {
    /// Returns the status for a solver that cannot run.
    fn of_fault(fault: &Fault) -> Self {
        if fault.verdict == Verdict::CompileError { Self::Failed } else { Self::Trouble }
    }
}

impl From<Standing> for Status {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::AsExpected => Self::Passed,
            Standing::Failed => Self::Failed,
            Standing::Unknown | Standing::JudgeError => Self::Trouble,
        }
    }
}

pub fn main() -> ExitCode {
    let status = judge_process::run_as_judge(dispatch).unwrap_or_else(|error| Err(error.into()));
    ExitCode::from(status.unwrap_or_else(|error| complain(&error)) as u8)
}

fn dispatch() -> Result<Status> {
    let mut definition = Cli::command().mut_subcommands(|command| command.help_template(COMMAND_HELP));
    let words = with_default_command(std::env::args_os().collect(), &definition);
    let mut matches = definition.try_get_matches_from_mut(&words).unwrap_or_else(|error| error.exit());
    let spelled_out = file_target::spelled_out(words.clone(), &definition, &matches)?;
    if spelled_out != words {
        matches = definition.try_get_matches_from_mut(spelled_out).unwrap_or_else(|error| error.exit());
    }
    let cli = Cli::from_arg_matches(&matches)?;
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let invocation = Invocation::new(&definition, &matches);
    match cli.command {
        Command::Test(args) if args.watch => watch::run(&args, &invocation, None),
        Command::Test(args) => test::run(&args, &invocation),
        Command::Ui(args) => ui::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Debug(args) => debug::run(&args),
        Command::List(args) => list::run(&args),
        Command::History(args) => history::run(&args),
        Command::Init(args) => init::run(&args),
        Command::New(args) => new::run(&args),
        Command::Move(args) => r#move::run(&args),
        Command::Add(args) => add::run(&args),
        Command::Case(args) => case::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Listen(args) => listen::run(&args),
        Command::Spec(args) => spec::run(&args),
        Command::Probe(args) => probe::run(&args, &invocation),
        Command::Stress(args) => stress::run(&args, &invocation),
        Command::Bundle(args) => bundle::run(&args),
        Command::Submit(args) => submit::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    }
}

/// Puts `test` in where no command is named. `help COMMAND` becomes `COMMAND --help`, and takes no line of the help.
fn with_default_command(mut words: Vec<OsString>, definition: &clap::Command) -> Vec<OsString> {
    if words.get(1).is_some_and(|word| word == "help") {
        words.remove(1);
        words.push("--help".into());
    }
    let word = |index: usize| words.get(index).and_then(|word| word.to_str()).unwrap_or_default();
    let first = match word(1) {
        "--color" => word(3),
        option if option.starts_with("--color=") => word(2),
        first => first,
    };
    let is_command = definition.find_subcommand(first).is_some();
    if !is_command
        && !["-h", "--help", "-V", "--version"].contains(&first)
        && !is_mistyped_command(first, definition)
    {
        words.insert(words.len().min(1), "test".into());
    }
    words
}

/// A mistyped command is left to clap, which suggests the command. A problem of that name comes first.
fn is_mistyped_command(word: &str, definition: &clap::Command) -> bool {
    let is_near = |name: &str| word.len() > 2 && strsim::damerau_levenshtein(word, name) == 1;
    let is_problem = || Workspace::find().is_ok_and(|workspace| workspace.resolve(word).is_ok());
    definition.get_subcommands().any(|command| is_near(command.get_name()))
        && !Path::new(word).is_file()
        && !is_problem()
}

fn complain(error: &anyhow::Error) -> Status {
    if error.is::<Cancelled>() {
        terminal::eprint("interrupted\n");
        return Status::Interrupted;
    }
    if !is_closed_pipe(error) {
        terminal::error(&format!("{error:#}"));
    }
    Status::Trouble
}

/// A reader such as `head` has all that it wanted.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().count() == 1
        && error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
