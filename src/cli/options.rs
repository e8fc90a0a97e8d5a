//! Defines the flags that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use clap::parser::ValueSource;
use judge_base::files::About;
use judge_base::limits::{Size, Time};
use judge_base::{file_system, text};
use judge_engine::check::{Protocol, Spacing};
use judge_engine::search::Subject;
use judge_engine::session::Session;
use judge_engine::workspace::{Epsilon, FileName, Helper, Problem, Settings};
use judge_toolchain::Profile;
use judge_toolchain::sites::Form;

use crate::report::{Format, Style, Verbosity};

/// What problem.toml says, said for one run.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct Overrides {
    /// CPU time for a case: 2s, 1500ms
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Peak resident memory: 256MiB, 1GB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Size of the output: 64MiB
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Size>,
    /// How whitespace counts: lines, tokens or exact
    #[arg(long, value_name = "MODE")]
    compare: Option<Spacing>,
    /// Let upper and lower case match
    #[arg(long)]
    ignore_case: bool,
    /// Let numbers be off by this much, absolutely or relatively
    #[arg(long, value_name = "EPSILON")]
    tolerance: Option<Epsilon>,
    /// Let numbers be off by this much
    #[arg(long, value_name = "EPSILON")]
    abs_tolerance: Option<Epsilon>,
    /// Let numbers be off by this share of the expected value
    #[arg(long, value_name = "EPSILON")]
    rel_tolerance: Option<Epsilon>,
    /// The source of a program that decides whether an output is right
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// The source of a program that the solver talks to
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// How the checker and the interactor are called: testlib, kattis, cms or atcoder
    #[arg(long, value_name = "NAME")]
    protocol: Option<Protocol>,
    /// What a solution is: program, or leetcode for a class with no main
    #[arg(long)]
    form: Option<Form>,
    /// The file that the solver reads in place of stdin
    #[arg(long, value_name = "NAME")]
    input_file: Option<FileName>,
    /// The file that the solver writes in place of stdout
    #[arg(long, value_name = "NAME")]
    output_file: Option<FileName>,
    /// Build with overflow checks, assertions, sanitizers and backtraces
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    pub sandbox: SandboxFlags,
}

#[derive(Clone, Default, clap::Args)]
pub struct SandboxFlags {
    /// Keep programs and compilers from your files, the answers, the network and other processes
    #[arg(long, overrides_with = "no_sandbox")]
    sandbox: bool,
    /// Run them with all your rights
    #[arg(long)]
    no_sandbox: bool,
}

impl SandboxFlags {
    pub fn choice(&self) -> Option<bool> {
        (self.sandbox || self.no_sandbox).then_some(self.sandbox)
    }
}

impl Overrides {
    pub fn profile(&self) -> Profile {
        if self.debug { Profile::Checked } else { Profile::Normal }
    }

    pub fn subject(&self, mut problem: Problem, solution: &str) -> Result<Subject> {
        self.apply(&mut problem)?;
        Ok(Subject { problem, solution: solution.into(), profile: self.profile(), bundle: None })
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let flags = Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            ignore_case: self.ignore_case.then_some(true),
            tolerance: self.tolerance,
            abs_tolerance: self.abs_tolerance,
            rel_tolerance: self.rel_tolerance,
            protocol: self.protocol,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            sandbox: self.sandbox.choice(),
            form: self.form,
            ..Settings::default()
        };
        problem.settings = flags.over(&problem.settings);
        for (role, path) in [(Helper::Checker, &self.checker), (Helper::Interactor, &self.interactor)] {
            if let Some(path) = path {
                problem.helpers.insert(role, existing(path)?);
            }
        }
        Ok(())
    }
}

#[derive(Default, clap::Args)]
pub struct Against {
    /// Take the answers from this solution or source file, in place of the brute
    #[arg(long, value_name = "SOLUTION|FILE")]
    against: Option<String>,
}

impl Against {
    pub fn apply(&self, mut subject: Subject) -> Result<Subject> {
        if let Some(typed) = &self.against {
            subject.problem.set_reference(typed)?;
            let solution = &subject.solution;
            ensure!(
                subject.problem.reference != *solution,
                "`{solution}` cannot be held against itself; --solution names the one to test"
            );
        }
        Ok(subject)
    }
}

/// Returns the absolute form of a path that the user typed.
pub fn existing(path: &Path) -> Result<PathBuf> {
    file_system::real_path(path).reading(path)
}

#[derive(Default, clap::Args)]
pub struct Jobs {
    /// How many cases run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    /// Starts a session that Ctrl-C stops.
    pub fn session(&self) -> Result<Session> {
        Session::new(self.jobs.map(usize::from), judge_process::cancel_on_interrupt()?)
    }
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// What goes to stdout
    #[arg(long, default_value = "human")]
    format: Format,
    /// Show only what failed, with no details
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
    /// Show a line for every case, and more failures in full
    #[arg(short, long)]
    verbose: bool,
}

impl Output {
    pub fn style(&self) -> Style<'static> {
        let verbosity = match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        Style {
            format: self.format,
            verbosity,
            side_by_side: false,
            started: Instant::now(),
            rerun: None,
            accept: None,
            packages: None,
        }
    }
}

/// `Invocation` holds the flags that the user gave, for writing a command that does the like again.
#[derive(Default)]
pub struct Invocation {
    flags: Vec<(String, Vec<String>)>,
}

impl Invocation {
    pub fn new(definition: &clap::Command, matches: &ArgMatches) -> Self {
        let mut flags = Vec::new();
        if let Some((name, matches)) = matches.subcommand() {
            for arg in definition.find_subcommand(name).into_iter().flat_map(clap::Command::get_arguments) {
                let Some(long) = arg.get_long() else { continue };
                let id = arg.get_id().as_str();
                if matches.try_contains_id(id).is_ok()
                    && matches.value_source(id) == Some(ValueSource::CommandLine)
                {
                    let values =
                        matches.get_raw(id).into_iter().flatten().filter(|_| arg.get_action().takes_values());
                    flags.push((
                        long.to_owned(),
                        values.map(|value| value.to_string_lossy().into()).collect(),
                    ));
                }
            }
        }
        Self { flags }
    }

    /// Returns the `judge test` of one solution on one case, or on all, with the flags that bear on its verdict.
    pub fn test(&self, targets: &[&str], solution: &str, case: Option<&str>, except: &[&str]) -> String {
        let pattern = case.map(glob::Pattern::escape);
        let mut words = [&["test"], targets].concat();
        if solution != "main" {
            words.extend(["--solution", solution]);
        }
        words.extend(pattern.iter().flat_map(|pattern| ["--case", pattern]));
        self.again(&words, &[except, &["solution", "against", "jobs", "color"]].concat())
    }

    /// Returns `judge WORDS`, with the user's flags but those in `except`.
    pub fn again(&self, words: &[&str], except: &[&str]) -> String {
        let mut line: Vec<String> = words.iter().map(|word| word.to_string()).collect();
        for (flag, values) in self.flags.iter().filter(|(flag, _)| !except.contains(&flag.as_str())) {
            line.push(format!("--{flag}"));
            line.extend_from_slice(values);
        }
        format!("{} {}", own_name(), text::command_line(&line))
    }
}

/// Returns how the user starts the judge.
fn own_name() -> &'static str {
    let is_under_cargo = std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == "judge");
    if is_under_cargo { "cargo run --bin judge --" } else { "judge" }
}
