//! This module precompiles `<bits/stdc++.h>`, which is most of the time that a C++ solver takes to build.
//!
//! What is precompiled is the source's preamble: its own directives, up to that include. The compiler
//! gets the result by `-include`, and then the source as it is, where the include finds nothing left to do.

mod background;
mod make;
mod preamble;
mod store;
mod substitute;

pub use background::{Pause, pause_warm_up, serve_if_warm_up, warm_up};
pub use store::folder as store_folder;
pub use substitute::write as write_substitute;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use judge_base::cancel::Cancel;
use judge_process::Command;
use serde::{Deserialize, Serialize};

use super::fingerprint::{Fingerprint, digest, hash, identity};
use super::search::SearchPath;
use super::{cache, depfile, toolchain};
use preamble::Preamble;

/// A header's folder holds these files. Both gcc and clang take `X.gch` in place of `-include X`.
const TEXT: &str = "preamble.h";
const COMPILED: &str = "preamble.h.gch";
const RESET: &str = "reset.h";

/// These variables bear on which compiler runs and which headers it finds.
const VARIABLES: [&str; 4] = ["CPATH", "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH"];
/// These options have the compiler read something before the source.
const FORCED_INPUT: [&str; 5] = ["-include", "--include", "-imacros", "--imacros", "@"];
const LINKER_OPTIONS: [&str; 6] = ["-l", "-L", "-Wl,", "-static", "-no-pie", "-fuse-ld="];

/// The mode says when a missing header is made.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Never,
    Background,
    BeforeBuild,
}

impl Mode {
    fn current() -> Self {
        match std::env::var("JUDGE_PRECOMPILE").as_deref() {
            Ok("never") => Self::Never,
            Ok("wait") => Self::BeforeBuild,
            _ => Self::Background,
        }
    }
}

/// This is a precompiled header that a source could use, whether it is made yet or not.
#[derive(Serialize, Deserialize)]
pub struct PrecompiledHeader {
    /// The key covers all that decides what the header holds, apart from the state of the system's headers.
    key: String,
    compiler: Command,
    preamble: Preamble,
}

impl PrecompiledHeader {
    /// `compiler` is the row's `precompile` command, with the folder that it runs in.
    pub fn of(source: &Path, mut compiler: Command, flags: &[OsString]) -> Option<Self> {
        let starts_with = |word: &OsStr, options: &[&str]| {
            options.iter().any(|option| word.as_encoded_bytes().starts_with(option.as_bytes()))
        };
        let root = PathBuf::from(compiler.folder.as_ref()?);
        // `-include` would reach a second source too.
        let has_other_input = !SearchPath::of_command(flags, &root).1.is_empty()
            || compiler.args.iter().any(|word| starts_with(word, &FORCED_INPUT));
        if Mode::current() == Mode::Never || has_other_input {
            return None;
        }
        let preamble = Preamble::read(source)?;
        compiler.args.retain(|word| word.len() <= 2 || !starts_with(word, &LINKER_OPTIONS));
        let search = SearchPath::of_command(&compiler.args, &root).0;
        let key = digest((
            (&compiler.executable, toolchain::executables(&compiler, &root)),
            (&compiler.args, search.own_folders().collect::<Vec<_>>()),
            VARIABLES.map(|name| std::env::var_os(name).filter(|_| !compiler.clean_env)),
            (preamble.header(), substitute::text()),
        ));
        Some(Self { key, compiler, preamble })
    }

    /// Says whether a build can use the header now.
    pub fn prepare_for_build(&self, cancel: &Cancel) -> bool {
        if Mode::current() == Mode::BeforeBuild {
            let _ = make::if_missing(self, cancel, &|| false);
        }
        let is_ready = self.is_ready();
        if is_ready {
            store::mark_used(&self.folder());
        }
        is_ready
    }

    /// Returns a line for the compiler's warnings, if making the header has failed.
    pub fn failure_note(&self) -> Option<String> {
        let reason = store::reason_of_failure(&self.folder())?;
        let cause = reason.lines().find(|line| !line.contains("  from ") && !line.starts_with("In file"))?;
        Some(format!("note: builds are slow, since <bits/stdc++.h> cannot be precompiled: {cause}\n"))
    }

    pub fn options(&self) -> impl Iterator<Item = OsString> {
        [TEXT, RESET].into_iter().flat_map(|name| ["-include".into(), self.folder().join(name).into()])
    }

    /// Returns the make rule that lists the header's inputs, which gcc leaves out of a build's own.
    pub fn deps(&self) -> PathBuf {
        self.folder().join(cache::DEPS)
    }

    /// Returns what the compiler would have said of `source` without the header, or `None` if the header may be the
    /// cause of the message or of the failure.
    pub fn restate(&self, message: &str, succeeded: bool, source: &Path, build: &Path) -> Option<String> {
        let folder = self.folder();
        let source = source.to_string_lossy();
        let [theirs, ours] = [&folder, build].map(|folder| folder.join(cache::HEADERS).display().to_string());
        let text = folder.join(TEXT).display().to_string();
        let message = self.preamble.relocate(&message.replace(&theirs, &ours), &text, &source);
        let signs = [&*self.key, "internal compiler error", "PLEASE submit a bug", "PCH", "precompiled"];
        let is_suspect = signs.iter().any(|sign| message.contains(sign));
        (!is_suspect && (succeeded || message.contains(&*source))).then_some(message)
    }

    /// Gives up a header that failed a build which then succeeded without it.
    pub fn discard(&self) {
        store::mark_failed(&self.folder(), "the compiler refuses the result");
    }

    fn folder(&self) -> PathBuf {
        store::folder().join(&self.key)
    }

    fn root(&self) -> &Path {
        self.compiler.folder.as_deref().unwrap_or_default().as_ref()
    }

    fn search(&self) -> SearchPath {
        SearchPath::of_command(&self.compiler.args, self.root()).0
    }

    fn inputs(&self) -> Option<Vec<PathBuf>> {
        let mut inputs = depfile::read(&self.deps(), self.root())?;
        let own = self.folder();
        inputs.retain(|path| !path.starts_with(&own));
        Some(inputs)
    }

    fn inputs_state(&self) -> Option<u64> {
        Fingerprint::of((), &self.inputs()?, &self.search()).value
    }

    /// The stamp covers the header's own files too, since gcc would read a damaged one without a check.
    fn stamp(&self, inputs_state: Option<u64>) -> Option<u64> {
        let own = [TEXT, COMPILED, RESET, cache::DEPS].map(|name| identity(&self.folder().join(name)));
        Some(hash((inputs_state?, own)))
    }

    fn is_ready(&self) -> bool {
        cache::is_stamped(&self.folder(), self.stamp(self.inputs_state()))
    }

    fn is_missing(&self) -> bool {
        !store::failed_lately(&self.folder()) && !self.is_ready()
    }
}
