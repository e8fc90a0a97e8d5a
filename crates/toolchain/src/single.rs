//! This module builds one source file by its language's row, unless the cache has the build.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use judge_base::file_system::{LIST_SEPARATOR, link_folder, path_from_bytes};
use judge_base::files::{self, About};
use judge_base::limits::MIB;
use judge_base::verdict::{Fault, Verdict};
use judge_process::{Command, Facts, Forkable, Policy, reserve_stack};

use super::cache::{self, LockedFolder};
use super::fallback::Fallback;
use super::fingerprint::{Fingerprint, digest};
use super::header::{self, PrecompiledHeader};
use super::language::{Placeholders, Words};
use super::search::SearchPath;
use super::tool::{self, COMPILER_BUDGET, Tools};
use super::{
    Build, Builder, Language, MOST_ATTEMPTS, Source, compile_fault, depfile, java, sandbox, toolchain,
};
use crate::Program;

/// A JVM takes this much beside its heap. A heap that left no room for it would turn garbage into MLE.
const RUNTIME_OVERHEAD: u64 = 40 * MIB;

pub fn build(builder: &Builder, source: &Source, tools: &Tools) -> Result<Build> {
    fs::File::open(&source.path).reading(&source.path)?;
    let mut fallbacks = builder.known_fallbacks(source);
    let known = fallbacks.len();
    loop {
        let build = build_with(builder, source, &fallbacks, tools)?;
        let Err(fault) = &build.program else {
            fallbacks[known..].iter().for_each(|fallback| builder.remember_fallback(fallback, source));
            return builder.check_grader(source, tools).map(|()| build);
        };
        let Some(fallback) = Fallback::for_failure(&fault.message, &fallbacks) else { return Ok(build) };
        fallbacks.push(fallback);
    }
}

pub fn build_with(
    builder: &Builder,
    source: &Source,
    fallbacks: &[&Fallback],
    tools: &Tools,
) -> Result<Build> {
    let mut language = builder.language_with(source, fallbacks)?;
    let driven = &builder.with_driver(source)?;
    let mut values = values_of(driven, &language);
    values.insert("{tool}", tools.of(&language)?);
    let grader = builder.join_grader(source, &mut language, &mut values)?;
    let language = &language;
    let allocator = builder.allow_own_allocator(source, language, &mut values, tools)?;
    let mut policy = builder.policy_for(source, language, &values["{flags}"]);
    policy.iter_mut().for_each(|policy| policy.read.extend(grader.iter().chain(&allocator).map(Into::into)));
    let mut compilation = Compilation {
        builder,
        source: driven,
        language,
        tools,
        values,
        inputs: vec![driven.path.clone()],
        renamed: None,
        policy,
        may_use_header: allocator.is_none(),
    };
    compilation.read_classes()?;
    let compile = language.compile.as_ref().filter(|compile| !compile.0.is_empty());
    let warnings = match compile.map(|compile| compilation.compile(compile)).transpose()? {
        Some(Err(fault)) => return Ok(Build { inputs: compilation.inputs.into(), ..Err(fault).into() }),
        Some(Ok(folder)) => cache::warnings(&folder),
        None => String::new(),
    };
    compilation
        .inputs
        .iter()
        .filter(|path| files::extension(path) == "py")
        .for_each(|path| remove_bytecode(path));
    let program = Program {
        out_of_memory: language.out_of_memory.clone(),
        inputs: compilation.inputs.as_slice().into(),
        ..compilation.runner()?.into()
    };
    Ok(Build { warnings, ..Ok(program).into() })
}

/// Returns the placeholders that are known before anything runs.
pub fn values_of(source: &Source, language: &Language) -> Placeholders {
    let one = |value: &dyn ToString| vec![OsString::from(value.to_string())];
    let mut values = Placeholders::from([
        ("{source}", std::iter::once(&source.path).chain(&source.companions).map(Into::into).collect()),
        ("{folder}", source.path.parent().into_iter().map(Into::into).collect()),
        ("{standard}", language.standard.iter().map(Into::into).collect()),
        ("{heap}", one(&(source.memory.saturating_sub(RUNTIME_OVERHEAD) / MIB).max(8))),
        ("{python-check}", one(&include_str!("python_check.py"))),
        ("{python-fork-server}", one(&include_str!("python_fork_server.py"))),
        ("{stack}", one(&(source.memory.min(source.stack.unwrap_or(u64::MAX)) / MIB).clamp(1, 1024))),
    ]);
    values.insert("{flags}", language.flags(source.profile).fill(&values));
    values
}

struct Compilation<'a> {
    builder: &'a Builder<'a>,
    source: &'a Source,
    language: &'a Language,
    tools: &'a Tools<'a>,
    values: Placeholders,
    /// The list of inputs is complete once the source is compiled.
    inputs: Vec<PathBuf>,
    /// Java's compiler gets a copy of the source, with this name and this text.
    renamed: Option<(String, String)>,
    policy: Option<Policy>,
    /// A precompiled header is not used with a second source, which it would reach too.
    may_use_header: bool,
}

impl Compilation<'_> {
    /// Fills in `{class}` and `{class-source}`, where the language has a use for them.
    fn read_classes(&mut self) -> Result<()> {
        let Language { compile, run, .. } = self.language;
        let path = &self.source.path;
        if [compile, run].into_iter().flatten().any(|words| words.mention("{class")) {
            let text = files::read_lossy(path)?;
            let classes = java::Classes::of(&text, &files::stem(path));
            let main = match &self.source.grader {
                Some(grader) => java::Classes::of(&files::read_text(grader)?, &files::stem(grader)).main,
                None => classes.main,
            };
            self.values.insert("{class}", vec![main.into()]);
            self.renamed = Some((format!("{}.java", classes.public), text));
        }
        Ok(())
    }

    fn command(&self, words: &Words) -> Result<Command> {
        self.command_with(words, &self.values)
    }

    fn command_with(&self, words: &Words, values: &Placeholders) -> Result<Command> {
        let command =
            tool::command(words.fill(values), &self.builder.root, self.language.install.as_deref())?;
        Ok(Command { clean_env: self.source.on_site.is_some(), ..command })
    }

    fn compiler(&self, words: &Words) -> Result<Command> {
        let compiler = match std::env::consts::OS {
            "windows" => self.compiler_with_ascii_paths(words)?,
            _ => self.command(words)?,
        };
        let home = self.builder.cache.join("sandbox-home");
        let Some(policy) = &self.policy else { return Ok(compiler) };
        // kotlinc needs the Java that its programs do.
        let runtime = self.language.run.iter().flat_map(|run| self.command(run));
        let runtime =
            runtime.flat_map(|command| sandbox::installation(command.executable.as_ref())).collect();
        let compiler = sandbox::confine_compiler(compiler, policy, &home, runtime);
        Ok(self.build_folder().into_iter().fold(compiler, |compiler, folder| compiler.with_writable(&folder)))
    }

    /// MinGW's linker cannot open a path that is not ASCII, as that of a user's home often is not.
    fn compiler_with_ascii_paths(&self, words: &Words) -> Result<Command> {
        let mut values = self.values.clone();
        let outputs = values.iter_mut().filter(|(name, _)| ["{build}", "{out}", "{deps}"].contains(name));
        for path in outputs.flat_map(|(_, paths)| paths).filter(|path| !path.is_ascii()) {
            *path = relative(path.as_ref(), &self.builder.root).into();
        }
        let mut compiler = self.command_with(words, &values)?;
        // The linker reads its objects from the temporary folder, whose path gcc makes absolute.
        let folder = self.build_folder().and_then(|folder| folder.into_os_string().into_string().ok());
        let better =
            folder.filter(|folder| folder.is_ascii() && !std::env::temp_dir().as_os_str().is_ascii());
        compiler.env.extend(better.map(|folder| ("TMP".into(), folder)));
        Ok(compiler)
    }

    fn runner(&self) -> Result<Command> {
        let mut command = self.command(self.language.run.as_ref().unwrap_or(&Words(vec!["{out}".into()])))?;
        if let Some(server) = self.language.fork_server.as_ref().filter(|server| !server.0.is_empty()) {
            let forkable = Forkable { replaced_args: command.args.clone(), server: self.command(server)? };
            command.forkable = Some(forkable.into());
        }
        Ok(self
            .policy
            .iter()
            .fold(command, |command, policy| sandbox::confine(command, policy, self.build_folder())))
    }

    fn build_folder(&self) -> Option<PathBuf> {
        self.values.get("{build}")?.first().map(PathBuf::from)
    }

    /// Points the placeholders at the build in `folder`.
    fn use_folder(&mut self, folder: &Path) {
        let renamed = self.renamed.as_ref().map_or("", |(name, _)| name);
        for (name, file) in [
            ("{build}", ""),
            ("{out}", cache::EXECUTABLE),
            ("{deps}", cache::DEPS),
            ("{headers}", cache::HEADERS),
            ("{class-source}", renamed),
        ] {
            self.values.insert(name, vec![folder.join(file).into()]);
        }
        self.values
            .entry("{class-source}")
            .or_default()
            .extend(self.source.companions.iter().map(Into::into));
        // A folder that would read as two in a class path goes by the name of a link.
        if let Some(own) =
            self.source.path.parent().filter(|own| own.to_string_lossy().contains(LIST_SEPARATOR))
        {
            let link = folder.join("source-folder");
            let _ = link_folder(own, &link);
            self.values.insert("{folder}", vec![link.into()]);
        }
    }

    /// Returns the folder of the build.
    fn compile(&mut self, compile: &Words) -> Result<Result<PathBuf, Fault>> {
        let compiler = self.command(compile)?;
        let root = &self.builder.root;
        let version = self.language.version.as_ref().filter(|version| !version.0.is_empty());
        let version = version.map(|words| self.command(words)).transpose()?;
        let recipe = (&compiler.args, toolchain::state(&compiler, version, root, self.tools)?);
        let (search, mut named) = SearchPath::of_command(&compiler.args, root);
        named.retain(|path| !path.starts_with(self.builder.allocator_folder()));
        named.extend(self.ask_for_inputs()?);
        let Source { path, profile, on_site, sandbox, last_flags, .. } = self.source;
        let slot = digest((path, profile, on_site.is_some(), sandbox.is_some(), last_flags));
        let slot = LockedFolder::lock(self.builder.cache.join("programs").join(slot), self.tools.cancel)?;
        if let Some(folder) = slot.latest()? {
            self.inputs = self.list_inputs(&folder, &search, &named);
            if cache::is_stamped(&folder, Fingerprint::of(recipe, &self.inputs, &search).value) {
                self.use_folder(&folder);
                return Ok(Ok(folder));
            }
        }
        let mut attempts = 1..MOST_ATTEMPTS;
        loop {
            let folder = slot.fresh()?;
            let started = SystemTime::now();
            self.read_classes()?;
            self.use_folder(&folder);
            let fault = self.run_compiler(compile, &folder)?;
            self.inputs = self.list_inputs(&folder, &search, &named);
            if let Some(fault) = fault {
                let _ = fs::remove_dir_all(&folder);
                self.inputs = search.mentioned_by(self.inputs.clone()).all();
                return Ok(Err(fault));
            }
            let fingerprint = Fingerprint::of(recipe, &self.inputs, &search);
            if !fingerprint.changed_since(started) {
                cache::stamp(&folder, fingerprint.value)?;
            } else if attempts.next().is_some() {
                continue;
            }
            return Ok(Ok(folder));
        }
    }

    fn run_compiler(&self, compile: &Words, folder: &Path) -> Result<Option<Fault>> {
        let copy = self.renamed.as_ref().map(|(name, text)| (folder.join(name), text));
        if let Some((path, text)) = &copy {
            fs::write(path, text).writing(path)?;
        }
        if compile.mention("{headers}") {
            header::write_substitute(&folder.join(cache::HEADERS))?;
        }
        let compiler = self.compiler(compile)?;
        let (facts, mut message) = self.run_with_header(compiler.clone(), folder)?;
        if facts.stop.is_some() {
            return Ok(Some(
                Verdict::CompileError.because("the compiler went past its limits: 120 s, 4 GiB"),
            ));
        }
        if let Some((path, _)) = copy {
            message = message.replace(&*path.to_string_lossy(), &self.source.path.to_string_lossy());
        }
        if facts.succeeded() {
            if self.language.reserve_stack == Some(true) {
                reserve_stack(&folder.join(cache::EXECUTABLE))?;
            }
            return cache::save_warnings(folder, &message).map(|()| None);
        }
        if message.trim().is_empty() {
            message = format!("the compiler failed: {}", facts.exit);
        }
        Ok(Some(compile_fault(&(message.trim_end().to_owned() + compiler.sandbox_hint(&message)))))
    }

    /// Compiles with the source's precompiled header where that is ready, and without it where that goes wrong.
    fn run_with_header(&self, compiler: Command, folder: &Path) -> Result<(Facts, String)> {
        let run = |compiler| -> Result<(Facts, String)> {
            let mut stdout = Vec::new();
            let ended = self.tools.run(compiler, Some(COMPILER_BUDGET), &mut stdout)?;
            Ok((
                ended.facts,
                judge_base::text::shortened(&String::from_utf8_lossy(&stdout), 8 << 10) + &ended.stderr,
            ))
        };
        let keep_deps =
            |header: &PrecompiledHeader| fs::copy(header.deps(), folder.join(cache::HEADER_DEPS)).is_ok();
        let header = self.builder.header_of(self.source, self.language).filter(|_| self.may_use_header);
        let Some(header) = header else { return run(compiler) };
        if !header.prepare_for_build(self.tools.cancel) || !keep_deps(&header) {
            let (facts, mut message) = run(compiler)?;
            message.extend(header.failure_note().filter(|_| facts.succeeded()));
            return Ok((facts, message));
        }
        let (facts, message) = run(compiler.clone().with_args(header.options()))?;
        if facts.stop.is_some() {
            return Ok((facts, message));
        }
        if let Some(message) = header.restate(&message, facts.succeeded(), &self.source.path, folder) {
            return Ok((facts, message));
        }
        let plain = run(compiler)?;
        if plain.0.succeeded() && !facts.succeeded() {
            header.discard();
        }
        Ok(plain)
    }

    /// Returns what the row's `list-inputs` prints. It runs for a cached build too, since a new file can join the list.
    fn ask_for_inputs(&self) -> Result<Vec<PathBuf>> {
        let mut listing = Vec::new();
        if let Some(command) = self.language.list_inputs.as_ref().filter(|command| !command.0.is_empty()) {
            self.tools.run(self.compiler(command)?, Some(COMPILER_BUDGET), &mut listing)?;
        }
        let paths =
            listing.split(|&byte| byte == b'\n').map(|line| self.builder.root.join(path_from_bytes(line)));
        Ok(paths.filter(|path| path.is_file()).collect())
    }

    /// `named` are the files in the compiler's command, and those that `list-inputs` printed.
    fn list_inputs(&self, folder: &Path, search: &SearchPath, named: &[PathBuf]) -> Vec<PathBuf> {
        let mut sources = [std::slice::from_ref(&self.source.path), &self.source.companions, named].concat();
        sources.sort();
        sources.dedup();
        let listed = depfile::read(&folder.join(cache::DEPS), &self.builder.root);
        // With several sources, the compiler lists what the last one includes and no more.
        if listed.as_ref().is_none_or(|listed| sources.iter().any(|source| !listed.contains(source))) {
            sources = search.mentioned_by(sources).found;
        }
        let mut inputs = listed.unwrap_or_default();
        inputs
            .extend(depfile::read(&folder.join(cache::HEADER_DEPS), &self.builder.root).unwrap_or_default());
        inputs.extend(sources);
        let mut seen = HashSet::new();
        let supplied = [folder.join(cache::HEADERS), header::store_folder()];
        inputs.retain(|path| !supplied.iter().any(|own| path.starts_with(own)) && seen.insert(path.clone()));
        inputs
    }
}

/// Returns `path` as seen from the folder `from`. On another drive it stays as it is.
fn relative(path: &Path, from: &Path) -> PathBuf {
    let mut steps_up = PathBuf::new();
    for above in from.ancestors() {
        if let Ok(rest) = path.strip_prefix(above) {
            return steps_up.join(rest);
        }
        steps_up.push("..");
    }
    path.into()
}

/// Python trusts the bytecode of a module whose source has the same size and date as it had.
fn remove_bytecode(source: &Path) {
    let prefix = files::stem(source) + ".";
    for cached in files::entries(&source.with_file_name("__pycache__")).unwrap_or_default() {
        if files::name(&cached).starts_with(&prefix) {
            let _ = fs::remove_file(cached);
        }
    }
}
