//! In the sandbox, a program and its compiler have to reach a toolchain and their own sources.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_base::{file_system, files};
use judge_process::{Command, Policy};

use super::search::SearchPath;
use super::{Language, Source};

const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "h++", "inc", "ipp", "tcc"];

#[derive(Debug)]
pub struct Sandbox {
    /// The root is the workspace or the package. A source may use headers and modules anywhere in it.
    pub root: PathBuf,
    /// The answers and the programs of others are hidden.
    pub hidden: Vec<PathBuf>,
}

impl Sandbox {
    /// Confines a command that has no source. It may read the files that it names, and the folder that it runs in.
    pub fn confine(&self, command: Command) -> Command {
        let folder = PathBuf::from(command.folder.clone().unwrap_or_default());
        let named = command.args.iter().map(|word| folder.join(word)).filter(|path| path.is_file());
        let tools = std::iter::once(command.executable.clone().into())
            .chain(interpreter(command.executable.as_ref()));
        let read = tools.flat_map(|tool: PathBuf| installation(&tool)).chain(named).chain([folder.clone()]);
        Command { policy: Some(Arc::new(self.policy(read.collect()))), ..command }
    }

    fn policy(&self, read: Vec<PathBuf>) -> Policy {
        let hidden = self.hidden.iter().filter(|path| !(path.is_file() && read.contains(path)));
        Policy {
            hidden: hidden.map(Into::into).collect(),
            read: read.into_iter().map(Into::into).collect(),
            ..Policy::default()
        }
    }

    /// Returns the policy for both the build and the run of `source`. Paths in `flags` and `toolchain` start from
    /// `root`.
    pub(super) fn policy_for(
        &self,
        source: &Source,
        language: &Language,
        flags: &[OsString],
        root: &Path,
    ) -> Policy {
        let (search, mut read) = SearchPath::of_command(flags, root);
        let folder = source.path.with_file_name("");
        let own: Vec<PathBuf> = std::iter::once(&source.path).chain(&source.companions).cloned().collect();
        let real =
            |paths: &[PathBuf]| -> Vec<PathBuf> { paths.iter().flat_map(file_system::real_path).collect() };
        let near = real(&[self.root.clone(), folder.clone()]);
        let hidden = real(&self.hidden);
        // What a source mentions is its author's choice, so only code counts, and only nearby.
        let is_library = |path: &PathBuf| {
            let extension = files::extension(path);
            HEADERS.into_iter().chain(language.extensions()).any(|known| known == extension)
                && near.iter().any(|folder| path.starts_with(folder))
                && !hidden.contains(path)
        };
        read.extend(real(&search.mentioned_by(own.clone()).found).into_iter().filter(is_library));
        read.extend(own.into_iter().chain(search.own_folders().cloned()));
        let home = std::env::home_dir().unwrap_or_default();
        read.extend(
            language
                .toolchain
                .iter()
                .flatten()
                .map(|path| path.strip_prefix("~/").map_or(root.join(path), |rest| home.join(rest))),
        );
        // A compiler's wrapper starts other tools.
        let tools =
            ["PATH", "LD_LIBRARY_PATH", "JAVA_HOME", "GOROOT"].into_iter().filter_map(std::env::var_os);
        read.extend(
            tools
                .flat_map(|list| Vec::from_iter(std::env::split_paths(&list)))
                .filter(|path| path.is_absolute()),
        );
        Policy { list: vec![folder.into()], ..self.policy(read) }
    }
}

/// Puts `command` under `policy`, and lets it read its own installation and `more`.
pub(super) fn confine(command: Command, policy: &Policy, more: impl IntoIterator<Item = PathBuf>) -> Command {
    let mut policy = policy.clone();
    policy.read.extend(installation(command.executable.as_ref()).into_iter().chain(more).map(Into::into));
    Command { policy: Some(Arc::new(policy)), ..command }
}

/// Confines a compiler as [`confine`] does. It may write in `home`, where it can keep a cache of its own.
pub(super) fn confine_compiler(
    mut compiler: Command,
    policy: &Policy,
    home: &Path,
    mut more: Vec<PathBuf>,
) -> Command {
    let _ = std::fs::create_dir_all(home);
    let mut env = vec![("HOME", home.to_owned())];
    if ["rustc", "cargo"].contains(&files::stem(compiler.executable.as_ref()).as_str()) {
        let [rustup, cargo] = [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo")].map(|(name, usual)| {
            (
                name,
                std::env::var_os(name)
                    .map_or(std::env::home_dir().unwrap_or_default().join(usual), PathBuf::from),
            )
        });
        more.extend(
            ["registry", "git", "config", "config.toml"]
                .map(|name| cargo.1.join(name))
                .into_iter()
                .chain([rustup.1.clone()]),
        );
        more.extend(
            home.ancestors()
                .flat_map(|folder| ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name))),
        );
        env.extend([rustup, cargo]);
    }
    compiler.env.extend(env.into_iter().map(|(name, path)| (name.into(), path.to_string_lossy().into())));
    confine(compiler, &Policy { is_compiler: true, ..policy.clone() }, more).with_writable(home)
}

/// Returns the interpreter that a script's `#!` line names.
fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    std::fs::File::open(script).and_then(|file| file.take(256).read_to_end(&mut start)).ok()?;
    Some(String::from_utf8_lossy(start.strip_prefix(b"#!")?).split_whitespace().next()?.into())
}

/// Returns the files that come with `executable`: for PREFIX/bin/NAME that is PREFIX, unless private files may lie
/// there.
pub(super) fn installation(executable: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    let of_one = |path: PathBuf| match path.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent)
    {
        Some(prefix) if prefix.join("lib").is_dir() => {
            match home.starts_with(prefix) || prefix == home.join(".local") {
                true => ["bin", "include", "lib", "lib64", "libexec"].map(|name| prefix.join(name)).into(),
                false => vec![prefix.into()],
            }
        }
        _ => vec![path],
    };
    // A virtual environment's Python is a link, and needs both places.
    [executable.into()].into_iter().chain(file_system::real_path(executable)).flat_map(of_one).collect()
}
