//! This module makes a precompiled header, once the compiler has shown that it would change no program.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use judge_base::cancel::Cancel;
use judge_base::files;
use judge_process::run_pausable;

use super::preamble::{BIG_HEADER, PRAGMA_MARK};
use super::{COMPILED, PrecompiledHeader, RESET, TEXT, VARIABLES, store, substitute};
use crate::cache::{self, LockedFolder};
use crate::tool::COMPILER_BUDGET;

/// One header is made at a time, among all judges. The compiler stands still while `should_pause`.
pub fn if_missing(
    header: &PrecompiledHeader,
    cancel: &Cancel,
    should_pause: &dyn Fn() -> bool,
) -> Result<()> {
    let _lock = LockedFolder::lock(store::folder(), cancel)?;
    if !header.is_missing() {
        return Ok(());
    }
    let _ = fs::remove_dir_all(header.folder());
    store::trim();
    ensure!(store::has_room(), "the disk is nearly full");
    let made = HeaderMaker { header, cancel, should_pause }.make();
    // The compiler runs in the workspace. That one has gone says nothing about the header, which others share.
    if let Err(error) = &made
        && !cancel.is_set()
        && header.root().is_dir()
    {
        store::mark_failed(&header.folder(), &error.to_string());
    }
    store::trim();
    made
}

struct HeaderMaker<'a> {
    header: &'a PrecompiledHeader,
    cancel: &'a Cancel,
    should_pause: &'a dyn Fn() -> bool,
}

/// The preprocessor makes these lines and macros of a text.
#[derive(PartialEq)]
struct Preprocessed {
    lines: Vec<String>,
    /// The macros are sorted.
    macros: Vec<String>,
}

impl HeaderMaker<'_> {
    fn make(&self) -> Result<()> {
        let header = self.header;
        let folder = self.header.folder();
        fs::create_dir(&folder)?;
        substitute::write(&folder.join(cache::HEADERS))?;
        let macros = self.check_repeatable()?.macros;
        fs::write(folder.join(RESET), header.preamble.reset(&macros))?;

        let inputs = header.inputs().context("the compiler lists no inputs")?;
        let inputs_state = header.inputs_state();
        let search = header.search();
        let is_users = |path: &&PathBuf| search.own_folders().any(|own| path.starts_with(own));
        inputs.iter().filter(is_users).try_for_each(|path| check_users_header(path))?;

        // The compiler of a judge that was killed may still write to its own draft.
        let draft = folder.join(format!("draft-{}", std::process::id()));
        fs::write(folder.join(TEXT), header.preamble.header())?;
        let (_, message) = self.compile(TEXT, &["-c".as_ref(), "-o".as_ref(), draft.as_ref()])?;
        // A warning about the preamble itself comes again with each build. One about a header would be lost.
        ensure!(!inputs.iter().any(|path| message.contains(&*path.to_string_lossy())), "{message}");
        File::options().write(true).open(&draft)?.sync_all()?;
        files::rename(&draft, &folder.join(COMPILED))?;
        cache::stamp(&folder, Some(header.stamp(inputs_state).context("a header is gone")?))
    }

    /// A build reads the preamble twice: in the header, and in the source. The second time has to reach
    /// the same pragmas, add no code and leave every macro as it was.
    fn check_repeatable(&self) -> Result<Preprocessed> {
        let probe = self.header.preamble.probe();
        let mut expected = self.preprocess("once.h", &probe)?;
        let pragmas = expected.lines.iter().filter(|line| line.starts_with(PRAGMA_MARK));
        expected.lines.extend(pragmas.cloned().collect::<Vec<_>>());
        ensure!(
            self.preprocess("twice.h", &probe.repeat(2))? == expected,
            "the lines up to the include cannot be read twice"
        );
        Ok(expected)
    }

    /// Preprocesses `text`, and writes the list of the files that were read.
    fn preprocess(&self, name: &str, text: &str) -> Result<Preprocessed> {
        fs::write(self.header.folder().join(name), text)?;
        let deps = self.header.deps();
        let lines_with = |option: &str| {
            let options = ["-E".as_ref(), option.as_ref(), "-MD".as_ref(), "-MF".as_ref(), deps.as_ref()];
            let (output, message) = self.compile(name, &options)?;
            ensure!(message.is_empty(), "{message}");
            Ok(output.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect())
        };
        let lines = lines_with("-P")?;
        let mut macros: Vec<_> = lines_with("-dM")?;
        // With these, one system header asks another for a part of itself.
        macros.retain(|line: &String| !line.starts_with("#define __need_"));
        macros.sort();
        Ok(Preprocessed { lines, macros })
    }

    /// Runs the compiler on a file in the header's folder, and returns its stdout and its stderr.
    fn compile(&self, name: &str, options: &[&OsStr]) -> Result<(String, String)> {
        let compiler = &self.header.compiler;
        let folder = self.header.folder();
        let stdout = tempfile::tempfile_in(&folder)?;
        let stderr = tempfile::tempfile_in(&folder)?;
        let mut command = Command::new(&compiler.executable);
        command.args(&compiler.args).arg("-idirafter").arg(folder.join(cache::HEADERS));
        command.args(["-x", "c++-header"]).arg(folder.join(name)).args(options);
        command.current_dir(self.header.root()).envs([("TMPDIR", &folder), ("TMP", &folder)]);
        for name in VARIABLES.iter().filter(|_| compiler.clean_env) {
            command.env_remove(name);
        }
        command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let status = run_pausable(command, COMPILER_BUDGET, self.cancel, self.should_pause)?;
        let message = contents(stderr)?;
        ensure!(status.success(), "{message}");
        Ok((contents(stdout)?, message))
    }
}

/// A header in the user's folders, such as a copy of a library, must set no state that precompiling loses.
fn check_users_header(path: &Path) -> Result<()> {
    let has_pragma = |line: &str| line.to_lowercase().contains("pragma") && !line.contains("pragma once");
    ensure!(!files::read_lossy(path)?.lines().any(has_pragma), "{} has a pragma", path.display());
    ensure!(!path.ends_with(BIG_HEADER), "{} is your own", path.display());
    Ok(())
}

fn contents(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
