//! This crate knows languages and sites, and builds programs from source files.

mod allocator;
mod cache;
mod cargo;
mod cargo_messages;
mod depfile;
mod driver;
mod fallback;
mod fingerprint;
mod grader;
mod harness;
mod header;
mod java;
mod language;
mod program;
mod sandbox;
mod search;
mod single;
pub mod sites;
mod source_hashes;
mod tool;
mod toolchain;
mod trace;

pub use driver::{solution_of_wrapper, wrap_for_cargo};
pub use fingerprint::{digest, hash};
pub use grader::grader_headers;
pub use harness::fault_of_harness;
pub use header::{Pause, pause_warm_up, serve_if_warm_up};
pub use java::Classes;
pub use language::{Bundler, Language, Languages, unknown_language};
pub use program::{Program, WorkFiles};
pub use sandbox::Sandbox;
pub use sites::SiteBuild;
pub use tool::{Tools, command, command_in_current_folder};
pub use trace::{SAMPLE_STARTS, TRACE_VARIABLE};

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use judge_base::cancel::Cancel;
use judge_base::file_system;
use judge_base::verdict::{Fault, Verdict};
use judge_inputs::leetcode::Outline;
use judge_process::{Command, Launchers, Policy};
use rayon::prelude::*;

use fallback::Fallback;

/// A build starts over when a source changes meanwhile, but not for ever.
const MOST_ATTEMPTS: usize = 3;

/// The fault is CE, or JE where the source is not to blame.
pub type Built = Result<Program, Fault>;

#[derive(Clone, Debug)]
pub struct Build {
    pub program: Built,
    /// The inputs are the files that the build read. After a failure they are all that could mend it, even missing
    /// ones.
    pub inputs: Arc<[PathBuf]>,
    /// The warnings are what the compiler said of a program that it built all the same.
    pub warnings: String,
}

impl Build {
    /// Puts the solver's own source first among its program's inputs, which tells it from its libraries.
    fn with_first_input(mut self, source: &Path) -> Self {
        if let Ok(program) = &mut self.program {
            let others = program.inputs.iter().filter(|path| *path != source).cloned();
            program.inputs = std::iter::once(source.to_owned()).chain(others).collect();
        }
        self
    }
}

impl From<Built> for Build {
    fn from(program: Built) -> Self {
        let inputs = program.as_ref().map(|program| program.inputs.clone()).unwrap_or_default();
        Self { program, inputs, warnings: String::new() }
    }
}

/// The profile says what a build is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Profile {
    /// The program is optimised, as on a site.
    #[default]
    Normal,
    /// The program checks for overflow and bad indices, and says where it crashes. Users know this as the debug build.
    Checked,
    /// The program is optimised, and its stack is sampled as it runs.
    Sampled,
    /// The program counts how often each part of it runs.
    Counted,
    /// The program is not optimised, and has the symbols that a debugger needs.
    Debugged,
}

impl Profile {
    fn is_traced(self) -> bool {
        matches!(self, Self::Sampled | Self::Counted)
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    /// The path is absolute.
    pub path: PathBuf,
    /// These other files go to the compiler with the source.
    pub companions: Vec<PathBuf>,
    /// The grader is the companion whose `main` calls the source.
    pub grader: Option<PathBuf>,
    /// This row builds the source, whatever its extension is.
    pub language: Option<String>,
    /// This standard takes the place of the row's.
    pub standard: Option<String>,
    /// The program will run under this memory limit, which some runtimes have to be told.
    pub memory: u64,
    /// The site's stack has this size, where it is known.
    pub stack: Option<u64>,
    pub profile: Profile,
    /// These flags come after the row's.
    pub last_flags: Vec<String>,
    /// If this is set, the source is built as a site would build it: without the user's flags and environment.
    pub on_site: Option<SiteBuild>,
    /// If this is set, the source is built and run in the sandbox.
    pub sandbox: Option<Arc<Sandbox>>,
    /// If this is set, cargo builds the source.
    pub bin: Option<CargoBin>,
    /// If this is set, the source is a LeetCode class, which is built with a driver.
    pub outline: Option<Arc<Outline>>,
}

impl Source {
    pub fn new(path: PathBuf, memory: u64) -> Self {
        Self {
            path,
            companions: Vec::new(),
            grader: None,
            language: None,
            standard: None,
            memory,
            stack: None,
            profile: Profile::Normal,
            last_flags: Vec::new(),
            on_site: None,
            sandbox: None,
            bin: None,
            outline: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct CargoBin {
    pub manifest: PathBuf,
    pub name: String,
}

impl Languages {
    /// Returns the row that `source` names, or else that of its extension.
    pub fn of_source<'a>(&'a self, source: &'a Source) -> Option<(&'a str, &'a Language)> {
        let named = source.language.as_deref().and_then(|name| Some((name, self.named(name)?)));
        named.or(self.of(&source.path))
    }
}

pub struct Builder<'a> {
    pub languages: &'a Languages,
    /// Compilers run in this folder.
    pub root: PathBuf,
    pub cache: PathBuf,
}

impl Builder<'_> {
    /// The error says what is missing, and how to get it.
    pub fn check_installed(&self, language: &Language) -> Result<()> {
        let commands = [&language.compile, &language.run].into_iter().flatten();
        let commands = tool::chosen(language, &self.root).into_iter().chain(commands);
        let mut names = commands.filter_map(|words| words.0.first()).filter(|name| !name.contains('{'));
        names.try_for_each(|name| {
            tool::command(vec![name.into()], &self.root, language.install.as_deref()).map(drop)
        })
    }

    /// Returns the row that `source` is built by.
    fn language_of(&self, source: &Source) -> Result<Language> {
        let (name, row) = self.languages.of_source(source).with_context(|| unknown_language(&source.path))?;
        let mut row =
            source.on_site.as_ref().map_or_else(|| Ok(row.clone()), |site| row.on_site(name, site))?;
        row.standard = source.standard.clone().or(row.standard);
        let row = if source.outline.is_some() { row.with_driver_flags() } else { row };
        let row = row
            .with_last_flags(source.profile, &Vec::from_iter(source.last_flags.iter().map(String::as_str)));
        Ok(if source.profile.is_traced() { self.with_tracer(row, source.profile) } else { row })
    }

    fn language_with(&self, source: &Source, fallbacks: &[&Fallback]) -> Result<Language> {
        let row = self.language_of(source)?;
        Ok(fallbacks.iter().fold(row, |row, fallback| fallback.apply(row, source.profile)))
    }

    /// Returns `None` outside the sandbox.
    fn policy_for(&self, source: &Source, language: &Language, flags: &[OsString]) -> Option<Policy> {
        let mut policy = source.sandbox.as_ref()?.policy_for(source, language, flags, &self.root);
        policy.read.extend(self.driver_files(source).into_iter().map(Into::into));
        Some(policy)
    }

    /// Has the precompiled headers that `sources` lack made in the background, and returns at once. Only the first
    /// few are made, so the most urgent source comes first.
    pub fn warm_up(&self, sources: &[Source]) {
        let header = |source: &Source| {
            let language = self.language_with(source, &self.known_fallbacks(source)).ok()?;
            self.header_of(&self.with_driver(source).ok()?, &language)
        };
        header::warm_up(sources.iter().filter_map(header));
    }

    /// Returns the precompiled header that a build of `source` could use. Headers are made outside the sandbox, so
    /// a build in it gets none.
    fn header_of(&self, source: &Source, language: &Language) -> Option<header::PrecompiledHeader> {
        let precompile = language
            .precompile
            .as_ref()
            .filter(|_| source.companions.is_empty() && source.sandbox.is_none())?;
        let mut values = single::values_of(source, language);
        values.insert("{tool}", language.tool.as_ref().map(|tool| tool.to_os()).unwrap_or_default());
        let compiler = tool::command(precompile.fill(&values), &self.root, None).ok()?;
        let folder = Some(self.root.clone().into());
        let clean_env = source.on_site.is_some();
        header::PrecompiledHeader::of(
            &source.path,
            Command { folder, clean_env, ..compiler },
            &values["{flags}"],
        )
    }

    /// Builds whatever has changed, on the current thread pool, and hands each result to `done` with its key.
    pub fn build<K: Sync>(
        &self,
        sources: &[(K, Source)],
        launchers: &Launchers,
        cancel: &Cancel,
        done: &(dyn Fn(&K, Build) + Sync),
    ) {
        let tools = tool::Tools::new(&self.root, launchers, cancel);
        // One run of cargo builds all that it can. In the sandbox each program has its own rights.
        let mut batches: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, (key, source)) in sources.iter().enumerate() {
            let batch = source
                .bin
                .as_ref()
                .filter(|_| source.sandbox.is_none())
                .map(|bin| (&bin.manifest, source.profile))
                .ok_or(index);
            batches.entry(batch).or_default().push((key, source));
        }
        batches.into_values().collect::<Vec<_>>().into_par_iter().with_max_len(1).for_each(|batch| {
            let first = batch[0].1;
            let sources = batch.iter().map(|(_, source)| *source);
            let tracer = if first.profile.is_traced() { self.make_tracer(first, &tools) } else { Ok(()) };
            let builds = tracer.and_then(|()| match &first.bin {
                Some(bin) => cargo::Cargo::new(self, &bin.manifest, first, &tools)
                    .and_then(|cargo| cargo.build(sources)),
                None => single::build(self, first, &tools).map(|build| [(first.path.clone(), build)].into()),
            });
            let builds: Result<HashMap<PathBuf, Build>, Fault> = builds.map_err(judge_error);
            for (key, source) in batch.iter().filter(|_| !cancel.is_set()) {
                let build = builds
                    .as_ref()
                    .map_or_else(|fault| Err(fault.clone()).into(), |all| all[&source.path].clone());
                let mut build = self.finish_driven(source, build, &tools).with_first_input(&source.path);
                // The frames of any other build are larger than they are on the site.
                if let Some(program) =
                    build.program.as_mut().ok().filter(|_| source.profile == Profile::Normal)
                {
                    program.command.stack = source.stack.filter(|&stack| stack < source.memory);
                }
                done(key, self.start_tracer(source, build));
            }
        });
    }
}

fn judge_error(error: anyhow::Error) -> Fault {
    Verdict::JudgeError.because(format!("{error:#}"))
}

/// Returns CE with the compiler's message, unless that message blames the machine.
fn compile_fault(message: &str) -> Fault {
    const NOT_THE_SOURCE: &[&str] = &[
        "No space left on device",
        "Disk quota exceeded",
        "Read-only file system",
        "File size limit exceeded",
        "File too large",
        // How a linker meets a full disk, and a compiler the end of memory.
        "ld terminated with signal",
        "Killed signal terminated program",
        "Too many open files",
        "linker `cc` not found",
        "rustup could not choose",
        "linker `link.exe` not found",
        // What stands in for a compiler on macOS, until one is installed.
        "xcode-select: ",
        "xcrun: error",
        "Unable to locate a Java Runtime",
    ];
    let is_machine = NOT_THE_SOURCE.iter().any(|sign| message.contains(sign));
    if is_machine { Verdict::JudgeError } else { Verdict::CompileError }.because(with_short_paths(message))
}

fn with_short_paths(message: &str) -> String {
    let here =
        file_system::current_folder().ok().filter(|here| here.parent().is_some()).map(|here| here.join(""));
    let Some(here) = here.map(|here| here.to_string_lossy().into_owned()) else {
        return message.trim_end().into();
    };
    let spellings = BTreeSet::from([file_system::with_slashes(&here), here]);
    spellings.iter().fold(message.trim_end().to_owned(), |message, here| message.replace(here, ""))
}
