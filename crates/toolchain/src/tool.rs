//! This module finds compilers and interpreters, and runs them.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use judge_base::cancel::Cancel;
use judge_base::file_system::{self, EXECUTABLE_ENDINGS, is_executable, path_from_bytes};
use judge_base::limits::{GIB, MIB};
use judge_process::{Budget, Command, Ended, Launchers};

use super::Language;
use super::language::{Placeholders, Words};

/// This budget stops a compiler that reads `/dev/zero` or expands templates for ever.
pub const COMPILER_BUDGET: Budget = Budget {
    cpu: Duration::from_secs(120),
    idle: Duration::from_secs(120),
    memory: 4 * GIB,
    deep_stack: false,
};

/// Splits `line` as a shell would split it.
pub fn command_in_current_folder(line: &str) -> Result<Command> {
    let words = Words::try_from(line.to_owned()).map_err(|reason| anyhow!("--command: {reason}"))?;
    let here = file_system::current_folder().context("cannot read the current folder")?;
    Ok(Command { folder: Some(here.clone().into()), ..command(words.to_os(), &here, None)? })
}

/// Looks the executable up once, rather than on every case.
pub fn command(words: Vec<OsString>, folder: &Path, install: Option<&str>) -> Result<Command> {
    let (name, args) = words.split_first().context("the command is empty")?;
    Ok(Command::new(find(name, folder, install)?).with_args(args))
}

pub(super) fn find(name: &OsStr, folder: &Path, install: Option<&str>) -> Result<PathBuf> {
    let executable = |path: PathBuf| {
        let with = |ending: &&str| PathBuf::from(OsString::from_iter([path.as_os_str(), ending.as_ref()]));
        EXECUTABLE_ENDINGS.iter().map(with).find(|path| is_executable(path))
    };
    let shown = name.display();
    let beside = folder.join(name);
    if name.to_string_lossy().contains(is_separator) {
        let trouble = if beside.exists() { "is not an executable file" } else { "does not exist" };
        return executable(beside).with_context(|| format!("`{shown}` {trouble}"));
    }
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let found =
        std::env::split_paths(&search_path).find_map(|place| executable(folder.join(place).join(name)));
    found.with_context(|| match install {
        Some(advice) => format!("`{shown}` is not installed: {advice}"),
        None if executable(beside).is_some() => {
            format!("`{shown}` is not on PATH; did you mean `./{shown}`?")
        }
        None => format!("`{shown}` is not installed, or not on PATH"),
    })
}

/// Returns the row's `tool`, or its `other-tool` where only that is installed.
pub fn chosen<'a>(language: &'a Language, root: &Path) -> Option<&'a Words> {
    let is_installed = |words: &Words| command(words.to_os(), root, None).is_ok();
    match (&language.tool, &language.other_tool) {
        (Some(tool), Some(other)) if !is_installed(tool) && is_installed(other) => Some(other),
        (tool, _) => tool.as_ref(),
    }
}

/// An answer is what a tool said of itself.
#[derive(Clone, Hash)]
pub struct Answer {
    succeeded: bool,
    pub stdout: Vec<u8>,
    stderr: String,
}

pub struct Tools<'a> {
    /// The tools run in this folder.
    pub root: &'a Path,
    launchers: &'a Launchers,
    pub cancel: &'a Cancel,
    /// The answers are kept by the words of their command.
    answers: Mutex<HashMap<Vec<OsString>, Answer>>,
}

impl<'a> Tools<'a> {
    pub fn new(root: &'a Path, launchers: &'a Launchers, cancel: &'a Cancel) -> Self {
        Self { root, launchers, cancel, answers: Mutex::default() }
    }

    /// Runs `command` through a launcher, so that a compiler no more outlives the judge than a solver does.
    pub fn run(&self, command: Command, budget: Option<Budget>, stdout: &mut dyn Write) -> Result<Ended> {
        let mut command = Command { folder: Some(self.root.into()), ..command };
        let mut launcher = self.launchers.lease(&command)?;
        // A compiler that is killed cannot clear its temporary files away. The sandbox sets its own.
        let scratch = launcher.folder().to_str().filter(|_| command.policy.is_none());
        if let Some(scratch) = scratch {
            // The program's own values come later, and so win.
            command.env.splice(..0, ["TMPDIR", "TMP"].map(|name| (name.into(), scratch.into())));
        }
        launcher.run(&command, budget, None, (stdout, 64 * MIB), self.cancel)
    }

    /// Runs `command` once, however many builds want its answer.
    pub fn ask(&self, command: Command) -> Result<Answer> {
        let words: Vec<_> = std::iter::once(&command.executable).chain(&command.args).cloned().collect();
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers.get(&words) {
            return Ok(answer.clone());
        }
        let mut stdout = Vec::new();
        let ended = self.run(command, Some(COMPILER_BUDGET), &mut stdout)?;
        let answer = Answer { succeeded: ended.facts.succeeded(), stdout, stderr: ended.stderr };
        answers.insert(words, answer.clone());
        Ok(answer)
    }

    /// Returns what `{tool}` stands for in `language`.
    pub fn of(&self, language: &Language) -> Result<Vec<OsString>> {
        let mut words = chosen(language, self.root).map(Words::to_os).unwrap_or_default();
        let Some(name) = words.first_mut() else { return Ok(words) };
        *name = find(name, self.root, language.install.as_deref())?.into();
        let Some(locate) = language.locate.as_ref().filter(|locate| !locate.0.is_empty()) else {
            return Ok(words);
        };

        let asking = command(locate.fill(&Placeholders::from([("{tool}", words.clone())])), self.root, None)?;
        let answer = self.ask(asking)?;
        ensure!(answer.succeeded, "`{}` does not start: {}", words[0].display(), answer.stderr.trim());
        let located = path_from_bytes(answer.stdout.trim_ascii()).into();
        // Its options stay; the words of a wrapper such as `uv run python` do not.
        let options = words.iter().skip_while(|word| !word.as_encoded_bytes().starts_with(b"-"));
        Ok(std::iter::once(located).chain(options.cloned()).collect())
    }
}
