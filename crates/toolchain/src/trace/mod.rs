//! A traced build tells where in its source it runs. It appends lines to the file that `JUDGE_TRACE` names.
//!
//! | profile | its lines |
//! | --- | --- |
//! | `Sampled` | Every 10 ms: a line that starts with `Sample` or `Timeout`, and the frames from the innermost on. |
//! | `Counted` | At its end, for each site that ran: how often, a space, and the site. |
//!
//! A frame or a site is an address in the executable, or else a text that names a file and a line.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use judge_base::files::{self, About};

use super::language::Words;
use super::tool::{self, COMPILER_BUDGET, Tools};
use super::{Build, Builder, Bundler, Language, Languages, Profile, Source, digest};

pub const TRACE_VARIABLE: &str = "JUDGE_TRACE";
pub const SAMPLE_STARTS: [&str; 2] = ["Sample", "Timeout"];

const RUNTIME: &str = include_str!("runtime.c");
const PYTHON: &str = include_str!("sitecustomize.py");
const JAVA: &str = include_str!("JudgeSampler.java");

/// Stable Rust has no switch of its own for coverage that works without LLVM's tools.
const RUST_COUNTED: &str = "-Copt-level=0 -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-trace-pc -Cllvm-args=-sanitizer-coverage-prune-blocks=0";
/// A compiled loop has to stop for a sample, which it does only at a safepoint.
const JAVA_SAMPLED: &str =
    "-Djava.system.class.loader=JudgeSampler -XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000";

impl Languages {
    /// Tells whether `source` has a build in `profile`.
    pub fn can_build(&self, source: &Source, profile: Profile) -> bool {
        let Some((_, row)) = self.of_source(source) else { return false };
        match (profile, row.bundler) {
            (Profile::Normal, _) => true,
            (Profile::Checked, _) => row.debug_flags.is_some(),
            // A program in the sandbox can reach neither the tracer nor the trace.
            _ if source.sandbox.is_some() => false,
            (_, Some(Bundler::C | Bundler::Cpp | Bundler::Rust)) => cfg!(target_os = "linux"),
            (_, Some(Bundler::Python)) | (Profile::Sampled, Some(Bundler::Java)) => true,
            _ => false,
        }
    }
}

impl Builder<'_> {
    fn tracer_folder(&self) -> PathBuf {
        self.cache.join("tracer").join(digest((RUNTIME, PYTHON, JAVA)))
    }

    /// Returns `row` with the flags that put the tracer into a build in `profile`.
    pub(super) fn with_tracer(&self, mut row: Language, profile: Profile) -> Language {
        let folder = self.tracer_folder();
        let runtime = folder.join("runtime.o").display().to_string();
        let (always, counted, path) = match row.bundler {
            Some(Bundler::C | Bundler::Cpp) => ("-g1", "-O0 -fsanitize-coverage=trace-pc", runtime),
            Some(Bundler::Rust) => {
                ("-Cdebuginfo=line-tables-only -Cstrip=none", RUST_COUNTED, format!("-Clink-arg={runtime}"))
            }
            Some(Bundler::Java) => (JAVA_SAMPLED, "", format!("-Xbootclasspath/a:{}", folder.display())),
            _ => return row,
        };
        let counted = if profile == Profile::Counted { counted } else { "" };
        let flags = always.split_whitespace().chain(counted.split_whitespace()).map(String::from);
        row.flags.get_or_insert_with(Words::default).0.extend(flags.chain([path]));
        // Such a build is too rare to be worth a header of its own.
        row.precompile = None;
        row
    }

    /// Makes the tracer for the language of `source`, unless it is there.
    pub(super) fn make_tracer(&self, source: &Source, tools: &Tools) -> Result<()> {
        let folder = self.tracer_folder();
        let (_, row) = self.languages.of_source(source).context("the language has no tracer")?;
        let (file, text, made, compiler): (_, _, _, &[&str]) = match row.bundler {
            Some(Bundler::Python) => {
                return files::update(&folder.join("sitecustomize.py"), PYTHON).map(drop);
            }
            Some(Bundler::Java) => ("JudgeSampler.java", JAVA, "JudgeSampler.class", &["javac", "-d"]),
            _ => ("runtime.c", RUNTIME, "runtime.o", &["cc", "-O2", "-fPIC", "-c", "-o"]),
        };
        let _lock = super::cache::LockedFolder::lock(folder.clone(), tools.cancel)?;
        if folder.join(made).exists() {
            return Ok(());
        }
        let source = files::update(&folder.join(file), text)?;
        let output = if row.bundler == Some(Bundler::Java) { folder.clone() } else { folder.join(made) };
        let words = compiler.iter().map(OsString::from).chain([output.into(), source.into()]).collect();
        let ended =
            tools.run(tool::command(words, &self.root, None)?, Some(COMPILER_BUDGET), &mut Vec::new());
        // A compiler that was stopped may have left half a file.
        if !ended.as_ref().is_ok_and(|ended| ended.facts.succeeded()) && folder.join(made).exists() {
            fs::remove_file(folder.join(made)).writing(&folder)?;
        }
        let ended = ended?;
        ensure!(ended.facts.succeeded(), "the tracer cannot be built: {}", ended.stderr.trim());
        Ok(())
    }

    /// Sets the variables that start the tracer in a build of `source`.
    pub(super) fn start_tracer(&self, source: &Source, mut build: Build) -> Build {
        let (Ok(program), true) = (&mut build.program, source.profile.is_traced()) else { return build };
        // A tracer starts with its interpreter.
        program.command.forkable = None;
        let env = &mut program.command.env;
        env.extend((source.profile == Profile::Sampled).then(|| ("JUDGE_SAMPLES".into(), "1".into())));
        env.push(("JUDGE_TRACED".into(), source.path.display().to_string()));
        let own = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let folders = [self.tracer_folder()].into_iter().chain(std::env::split_paths(&own));
        let path = std::env::join_paths(folders.filter(|folder| !folder.as_os_str().is_empty()));
        env.extend(path.ok().map(|path| ("PYTHONPATH".into(), path.display().to_string())));
        build
    }
}
