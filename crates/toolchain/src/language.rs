//! A language is a row of data. Some rows are built in, and judge.toml changes them or adds others.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};
use judge_base::files;
use serde::Deserialize;

use crate::Profile;
use crate::sites::SiteBuild;

const FRESH_VARIABLES: &str = "-ftrivial-auto-var-init";

/// A command is split into words as a shell would split it. No shell ever runs it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Words(pub Vec<String>);

impl TryFrom<String> for Words {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        judge_base::text::split_command(&text).map(Self).ok_or("a quote is not closed")
    }
}

/// Each `{name}` stands for one word, or for several.
pub type Placeholders = BTreeMap<&'static str, Vec<OsString>>;

impl Words {
    pub fn mention(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
    }

    pub fn to_os(&self) -> Vec<OsString> {
        self.0.iter().map(Into::into).collect()
    }

    /// Fills in `values` in one pass, so that braces in a path stay as they are.
    pub fn fill(&self, values: &Placeholders) -> Vec<OsString> {
        let mut words = Vec::new();
        for template in &self.0 {
            if let Some(value) = values.get(template.as_str()) {
                words.extend_from_slice(value);
                continue;
            }
            let mut word = OsString::new();
            for piece in template.split_inclusive('}') {
                let (text, name) = piece.split_at(piece.rfind('{').unwrap_or(0));
                word.push(text);
                word.push(values.get(name).map_or_else(|| name.into(), |value| value.join(" ".as_ref())));
            }
            words.push(word);
        }
        words
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Language {
    pub extensions: Option<Vec<String>>,
    pub tool: Option<Words>,
    /// This tool takes the place of `tool` where that is not installed.
    pub other_tool: Option<Words>,
    /// This command prints the path of the real tool.
    pub locate: Option<Words>,
    /// This command prints something that differs between versions of the tool.
    pub version: Option<Words>,
    pub standard: Option<String>,
    pub flags: Option<Words>,
    pub debug_flags: Option<Words>,
    /// These flags are added to `flags` for `judge debug`.
    debugger_flags: Option<Words>,
    /// The note says what a debug build, or the build of a LeetCode class, cannot do.
    pub debug_note: Option<String>,
    /// These flags are added to `flags` for a LeetCode class.
    driver_flags: Option<Words>,
    /// These flags turn on the warnings that nearly always mean a fault. Only they are shown of a bundle.
    fault_warnings: Option<Words>,
    pub compile: Option<Words>,
    /// This command precompiles `<bits/stdc++.h>`. It is the C++ compiler with the options that `compile` gives it.
    pub precompile: Option<Words>,
    /// This command prints the files that a build reads, one a line.
    pub list_inputs: Option<Words>,
    pub run: Option<Words>,
    /// This command does the work of `run` many times over, as `ForkServer` in `process` describes.
    pub fork_server: Option<Words>,
    pub out_of_memory: Option<String>,
    /// The language's executables get a large stack on Windows and macOS. Go's would not start with one.
    pub reserve_stack: Option<bool>,
    pub install: Option<String>,
    /// The language's programs and its compiler may also read these folders in the sandbox.
    pub toolchain: Option<Vec<String>>,
    /// `judge new` starts from this file.
    pub template: Option<String>,
    /// A new solver's file has this stem in place of `main`.
    pub main_name: Option<String>,
    /// The tool finds a program's other files by itself, so it is given only the first.
    pub finds_modules: Option<bool>,
    /// The Kattis package format has this name for the language, if it differs from the row's.
    pub package_name: Option<String>,
    pub bundler: Option<Bundler>,
    /// The row is used only where it is named, and leaves its extensions to another row.
    pub by_name: Option<bool>,
    /// Whether a complete table in judge.toml takes its place, and inherits no command from it.
    replaceable: Option<bool>,
}

/// The bundler has the rules by which a solver becomes one file.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bundler {
    C,
    Cpp,
    Java,
    Kotlin,
    Python,
    Rust,
}

impl Language {
    fn over(self, base: Self) -> Self {
        let base = match base.replaceable == Some(true) && self.is_complete() {
            true => Self { bundler: base.bundler, package_name: base.package_name, ..Self::default() },
            false => base,
        };
        let mut row = Self {
            by_name: self.by_name.or(base.by_name.filter(|_| self.extensions.is_none())),
            // These three are true only of the `compile` or the `run` that they were written for.
            precompile: self.precompile.or(base.precompile.filter(|_| self.compile.is_none())),
            list_inputs: self.list_inputs.or(base.list_inputs.filter(|_| self.compile.is_none())),
            fork_server: self.fork_server.or(base.fork_server.filter(|_| self.run.is_none())),
            replaceable: base.replaceable,
            extensions: self.extensions.or(base.extensions),
            // Advice on getting one tool is wrong for another.
            install: self.install.or(base.install.filter(|_| self.tool.is_none())),
            other_tool: self.other_tool.or(base.other_tool.filter(|_| self.tool.is_none())),
            debug_note: self.debug_note.or(base.debug_note.filter(|_| self.debug_flags.is_none())),
            tool: self.tool.or(base.tool),
            locate: self.locate.or(base.locate),
            version: self.version.or(base.version),
            standard: self.standard.or(base.standard),
            flags: self.flags.or(base.flags),
            debug_flags: self.debug_flags.or(base.debug_flags),
            debugger_flags: self.debugger_flags.or(base.debugger_flags),
            driver_flags: self.driver_flags.or(base.driver_flags),
            fault_warnings: self.fault_warnings.or(base.fault_warnings),
            compile: self.compile.or(base.compile),
            run: self.run.or(base.run),
            reserve_stack: self.reserve_stack.or(base.reserve_stack),
            out_of_memory: self.out_of_memory.or(base.out_of_memory),
            toolchain: self.toolchain.or(base.toolchain),
            template: self.template.or(base.template),
            main_name: self.main_name.or(base.main_name),
            finds_modules: self.finds_modules.or(base.finds_modules),
            package_name: self.package_name.or(base.package_name),
            bundler: self.bundler.or(base.bundler),
        };
        if !row.uses_tool() {
            row.tool = None;
            row.version.take_if(|version| version.mention("{tool}"));
        }
        row
    }

    fn is_complete(&self) -> bool {
        self.extensions.is_some() && (self.compile.is_some() || self.run.is_some())
    }

    fn uses_tool(&self) -> bool {
        [&self.compile, &self.run].into_iter().flatten().any(|words| words.mention("{tool}"))
    }

    /// Returns the row called `name` as a site has it. It keeps only the user's choice of compiler and standard.
    pub(super) fn on_site(&self, name: &str, site: &SiteBuild) -> Result<Self> {
        let is_its_base = |base: &Self| base.replaceable == self.replaceable;
        let base = built_in()?.remove(name).filter(is_its_base).unwrap_or_else(|| self.clone());
        // Commands that name their own compiler cannot be replaced.
        let commands = if self.uses_tool() { &base } else { self };
        let is_turned_off = self.precompile.as_ref().is_some_and(|command| command.0.is_empty());
        let mut flags = site.flags.clone().or(base.flags.clone()).unwrap_or_default();
        flags.0.extend(self.fault_warnings.iter().flat_map(|warnings| warnings.0.clone()));
        // A site that sets fresh variables to zero forgives a solver that relies on it.
        let mut debug_flags = base.debug_flags.clone();
        if let Some(debug_flags) = debug_flags.as_mut().filter(|_| flags.mention(FRESH_VARIABLES)) {
            debug_flags.0.retain(|flag| !flag.starts_with(FRESH_VARIABLES));
        }
        Ok(Self {
            compile: commands.compile.clone(),
            precompile: commands.precompile.clone().filter(|_| !is_turned_off),
            list_inputs: commands.list_inputs.clone(),
            run: commands.run.clone(),
            tool: site.tool.clone().or(self.tool.clone()),
            other_tool: self.other_tool.clone(),
            locate: self.locate.clone(),
            version: self.version.clone(),
            toolchain: self.toolchain.clone(),
            install: self.install.clone(),
            driver_flags: self.driver_flags.clone(),
            standard: site.standard.clone().or(self.standard.clone()),
            flags: Some(flags),
            debug_flags,
            ..base
        })
    }

    /// Returns the lines of a compiler's `output` that are among the row's `fault-warnings`.
    pub fn faults_among<'a>(&self, output: &'a str) -> Vec<&'a str> {
        let flags = self.fault_warnings.as_ref().map_or(&[][..], |flags| &flags.0);
        let is_tagged =
            |line: &str, flag: &String| ["]", "="].iter().any(|end| line.contains(&format!("[{flag}{end}")));
        // GCC tags a `main` that has no type as it does a missing `return`.
        let lines = output.lines().filter(|line| !line.contains("forbids declaration"));
        lines.filter(|line| flags.iter().any(|flag| is_tagged(line, flag))).collect()
    }

    pub(super) fn with_driver_flags(self) -> Self {
        let flags = self.flags.iter().chain(&self.driver_flags).flat_map(|flags| flags.0.clone());
        Self { flags: Some(Words(flags.collect())), ..self }
    }

    /// Puts `more` after all other flags of a build in `profile`.
    pub(super) fn with_last_flags(mut self, profile: Profile, more: &[&str]) -> Self {
        let last = match profile {
            Profile::Checked => &mut self.debug_flags,
            Profile::Debugged => &mut self.debugger_flags,
            _ => &mut self.flags,
        };
        for &flag in more {
            last.get_or_insert_default().0.push(flag.into());
        }
        self
    }

    pub(super) fn has_sanitizers(&self, profile: Profile) -> bool {
        let flags = self.flags(profile).0;
        let mut lists = flags.iter().filter_map(|flag| flag.strip_prefix("-fsanitize="));
        lists.any(|list| list.contains("address") || list.contains("undefined"))
    }

    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        self.extensions.iter().flatten().map(|extension| extension.trim_start_matches('.'))
    }

    pub fn flags(&self, profile: Profile) -> Words {
        let added = match profile {
            Profile::Checked => self.debug_flags.as_ref(),
            Profile::Debugged => self.debugger_flags.as_ref(),
            _ => None,
        };
        Words(self.flags.iter().chain(added).flat_map(|flags| flags.0.clone()).collect())
    }
}

/// The rows that judge.toml names come first, and so win an extension.
#[derive(Clone, Debug)]
pub struct Languages(Vec<(String, Language)>);

impl Languages {
    pub fn new(changes: BTreeMap<String, Language>) -> Result<Self> {
        let mut built_in = built_in()?;
        let mut rows = Vec::new();
        for (name, change) in changes {
            let name = name.to_lowercase();
            let row = change.over(built_in.remove(&name).unwrap_or_default());
            if !row.is_complete() {
                bail!("[languages.{name}] is not built in, so it needs `extensions`, and `compile` or `run`");
            }
            rows.push((name, row));
        }
        rows.extend(built_in);
        Ok(Self(rows))
    }

    /// Returns the name and the row of the language that `source` is in.
    pub fn of(&self, source: &Path) -> Option<(&str, &Language)> {
        // The one extension whose letter case has a meaning.
        let is_old_cpp = source.extension().is_some_and(|extension| extension == "C");
        let extension = if is_old_cpp { "cpp".to_owned() } else { files::extension(source) };
        let mut rows = self.iter().filter(|(_, row)| row.by_name != Some(true));
        rows.find(|(_, row)| row.extensions().any(|known| known.eq_ignore_ascii_case(&extension)))
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, row)| row)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Language)> {
        self.0.iter().map(|(name, row)| (name.as_str(), row))
    }
}

fn built_in() -> Result<BTreeMap<String, Language>> {
    built_in_for(std::env::consts::OS)
}

fn built_in_for(system: &str) -> Result<BTreeMap<String, Language>> {
    let read = toml_edit::de::from_str::<BTreeMap<String, Language>>;
    let mut rows = read(include_str!("languages.toml"))?;
    let changes = match system {
        "windows" => include_str!("languages.windows.toml"),
        "macos" => include_str!("languages.macos.toml"),
        _ => "",
    };
    for (name, change) in read(changes)? {
        let row = rows.entry(name).or_default();
        *row = change.over(std::mem::take(row));
    }
    Ok(rows)
}

pub fn unknown_language(source: &Path) -> String {
    format!("{} is in no known language; add one under [languages] in judge.toml", files::shown(source))
}

#[test]
fn each_system_has_whole_rows_and_its_own_advice() {
    for system in ["windows", "macos"] {
        let rows = built_in_for(system).unwrap();
        assert!(rows.keys().eq(built_in_for("linux").unwrap().keys()));
        assert!(rows.values().all(|row| row.is_complete() && !row.install.as_ref().unwrap().contains("apt")));
        assert!(rows["cpp"].precompile.is_some() && rows["pypy"].by_name == Some(true));
    }
}
