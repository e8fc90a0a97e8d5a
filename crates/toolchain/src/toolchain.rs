//! This module finds which compiler a command comes to, also behind a wrapper script or a version manager's shim.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf, is_separator};

use anyhow::Result;
use judge_base::file_system::real_path;
use judge_base::files::{self, Stamp};
use judge_base::limits::KIB;
use judge_process::Command;

use super::fingerprint::{hash, identity};
use super::tool::{self, Tools};

/// Variables whose names start like this bear on what a compiler makes of the same files.
const COMPILER_VARIABLES: [&str; 14] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "GCC_",
    "RUSTC",
    "RUSTUP_TOOLCHAIN",
    "CARGO_PROFILE_",
    "CARGO_BUILD_",
    "CLASSPATH",
    "JAVA_",
    "JDK_",
    "GO",
    "CGO_",
];

/// A wrapper is followed this many scripts deep.
const DEEPEST_SCRIPT: usize = 3;
const LONGEST_SCRIPT: u64 = 64 * KIB;
const SCRIPT_EXTENSIONS: [&str; 3] = ["sh", "cmd", "bat"];
/// A script's line that has one of these passes its arguments on.
const ARGUMENT_SIGNS: [&str; 4] = ["$@", "${@", "$*", "%*"];

/// Returns a hash that changes when `compiler`, run in `root`, could make something else of the same files.
/// `version` is a command that asks it, which sees through a shim that chooses a compiler as it runs.
pub fn state(compiler: &Command, version: Option<Command>, root: &Path, tools: &Tools) -> Result<u64> {
    let is_relevant = |name: &OsStr| {
        COMPILER_VARIABLES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    };
    let mut variables: Vec<_> = std::env::vars_os().filter(|(name, _)| is_relevant(name)).collect();
    variables.sort();
    // Asking through rustup's proxy takes 20 ms, and its files say as much.
    let choice = match is_rustup_proxy(compiler) {
        true => hash(rustup_files(root).iter().map(|path| identity(path)).collect::<Vec<_>>()),
        false if is_installed_compiler(compiler) => 0,
        false => hash(version.map(|command| tools.ask(command)).transpose()?),
    };
    Ok(hash((executables(compiler, root), choice, variables)))
}

/// Says whether `compiler` is one of those that are slow to ask, and lies in its own installation, where no shim does.
fn is_installed_compiler(compiler: &Command) -> bool {
    const INSTALLATIONS: [(&str, &str); 2] =
        [("clang", "../lib/clang"), ("kotlinc", "../lib/kotlin-compiler.jar")];
    real_path(&compiler.executable).is_ok_and(|real| {
        let is_it = |(name, part): &(&str, &str)| {
            files::name(&real).starts_with(name) && real.with_file_name(part).exists()
        };
        INSTALLATIONS.iter().any(is_it)
    })
}

pub fn is_rustup_proxy(compiler: &Command) -> bool {
    let executable = Path::new(&compiler.executable);
    ["cargo", "rustc"].contains(&files::stem(executable).as_str())
        && executable.with_file_name(format!("rustup{EXE_SUFFIX}")).exists()
}

fn rustup_files(root: &Path) -> Vec<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".rustup"));
    let home = std::env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(usual).unwrap_or_default();
    let installed = files::entries(&home.join("toolchains")).unwrap_or_default();
    let compilers = installed.iter().map(|toolchain| toolchain.join(format!("bin/rustc{EXE_SUFFIX}")));
    let overrides = root
        .ancestors()
        .flat_map(|folder| ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name)));
    compilers.chain([home.join("settings.toml")]).chain(overrides).collect()
}

/// Returns the files that run when `compiler` does: those that its command starts with, as in `ccache g++`, and
/// those that the scripts among them name.
pub fn executables(compiler: &Command, root: &Path) -> BTreeMap<PathBuf, Option<Stamp>> {
    let mut level = vec![PathBuf::from(&compiler.executable)];
    for word in compiler.args.iter().take_while(|word| !word.as_encoded_bytes().starts_with(b"-")) {
        level.extend(tool::find(word, root, None));
        level.extend(Some(root.join(word)).filter(|path| has_script_extension(path)));
    }
    let mut found = BTreeMap::new();
    for _ in 0..=DEEPEST_SCRIPT {
        level.retain(|path| found.insert(path.clone(), identity(path)).is_none());
        level = level.iter().flat_map(|path| named_by_script(path, root)).collect();
    }
    found
}

fn has_script_extension(path: &Path) -> bool {
    SCRIPT_EXTENSIONS.contains(&files::extension(path).as_str())
}

/// Returns the tools that the script at `path` names, or none if it is no script.
fn named_by_script(path: &Path, root: &Path) -> Vec<PathBuf> {
    let read = |length: u64| {
        let mut bytes = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    };
    if !has_script_extension(path) && read(2) != "#!" {
        return Vec::new();
    }
    let mut named = Vec::new();
    for line in read(LONGEST_SCRIPT).lines().filter(|line| !line.trim_start().starts_with('#')) {
        let starts_a_tool = ARGUMENT_SIGNS.iter().any(|sign| line.contains(sign));
        let line = line.replace(['"', '\'', '{', '}'], "");
        for word in line.split(|c: char| c.is_whitespace() || "=;()`|&".contains(c)).map(expanded) {
            if word.contains(is_separator) {
                // A path may start from the script's own folder, as `$(dirname $0)/gcc` does.
                let beside = path.with_file_name(word.trim_start_matches(is_separator));
                named.extend(
                    [root.join(&word), beside].iter().flat_map(|one| tool::find(one.as_ref(), root, None)),
                );
            } else if starts_a_tool && word.starts_with(char::is_alphabetic) {
                named.extend(tool::find(word.as_ref(), root, None));
            }
        }
    }
    named
}

/// Replaces the environment's variable that `word` starts with by its value.
fn expanded(word: &str) -> String {
    let Some(after_sign) = word.strip_prefix('$') else { return word.into() };
    let rest = after_sign.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    std::env::var(&after_sign[..after_sign.len() - rest.len()]).unwrap_or_default() + rest
}
