//! Makes a working folder for one run, with the program's own files and those that replace its streams.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use judge_base::cancel::Cancel;
use judge_base::file_system::is_system;
use judge_base::files::{self, About};
use judge_base::limits::{GIB, MIB};
use judge_base::verdict::{Fault, Verdict};
use judge_process::{Budget, Clipped, Ended, Launcher, Lease, Quota, copy_written};
use judge_toolchain::Program;
use tempfile::TempDir;

use crate::workspace::cases;

/// A program's quota for files other than its output equals its output limit, kept within these bounds.
const LEAST_QUOTA: u64 = 256 * MIB;
const GREATEST_QUOTA: u64 = GIB;

/// A program with its working folder, which is removed when the stage is dropped.
pub struct Stage {
    pub program: Program,
    folder: Option<TempDir>,
}

impl Stage {
    pub fn new(program: &Program, launcher: &Launcher, output_limit: u64) -> Result<Self> {
        let mut stage = Self::with_files(program, launcher)?;
        let own = stage.folder.iter().map(|folder| folder.path().into());
        let writable = program.command.policy.iter().flat_map(|policy| policy.write.clone());
        let quota = Quota {
            output: stage.output_file().map(|(folder, name)| (folder.join(name).into(), output_limit)),
            others: output_limit.clamp(LEAST_QUOTA, GREATEST_QUOTA),
            folders: own.chain(writable).collect(),
        };
        stage.program.command.quota = Some(quota.into());
        Ok(stage)
    }

    /// Makes a folder with the program's files. Most programs have none, and run in the launcher's own empty folder.
    fn with_files(program: &Program, launcher: &Launcher) -> Result<Self> {
        let Some(wanted) = &program.files else {
            return Ok(Self { program: program.clone(), folder: None });
        };
        let folder = TempDir::with_prefix_in("stage", launcher.folder()).writing(launcher.folder())?;
        for source in &wanted.copies {
            for path in cases::walk(source, &|_| {}) {
                let path = path?;
                let copy = folder.path().join(path.strip_prefix(source)?);
                // A file that is there already may be read-only.
                let _ = fs::remove_file(&copy);
                fs::create_dir_all(copy.with_file_name(""))
                    .and_then(|()| fs::copy(&path, &copy))
                    .reading(&path)?;
            }
        }
        let mut program = program.clone().map_command(|command| command.with_writable(folder.path()));
        // A command names its files from the folder that it was meant to run in.
        if let Some(old) = program.command.folder.replace(folder.path().into()).map(PathBuf::from) {
            let named = program.command.args.iter_mut().filter(|word| old.join(word).is_file());
            named.for_each(|word| *word = old.join(&word).into());
        }
        Ok(Self { program, folder: Some(folder) })
    }

    /// Writes `input` to the input file, and says whether there is one.
    pub fn take_input(&self, input: &mut dyn Read) -> Result<bool> {
        let name = self.program.files.as_ref().and_then(|files| files.input.as_ref());
        let Some((folder, name)) = self.folder.as_ref().zip(name) else { return Ok(false) };
        let path = folder.path().join(name);
        File::create(&path).and_then(|mut file| io::copy(input, &mut file)).writing(&path)?;
        Ok(true)
    }

    fn output_file(&self) -> Option<(&Path, &str)> {
        Some((self.folder.as_ref()?.path(), self.program.files.as_ref()?.output.as_ref()?))
    }

    /// Copies the output file, if one is wanted, to `output`. The inner error says that it was not written.
    pub fn give_output(
        &self,
        ended: &mut Ended,
        (output, limit): (&mut dyn Write, u64),
    ) -> Result<Result<(), Fault>> {
        let Some((folder, name)) = self.output_file() else { return Ok(Ok(())) };
        let path = folder.join(name);
        // The name is looked up in the listing, since a site minds letter case where this file system may not.
        let written = files::entries(&path.with_file_name("")).unwrap_or_default();
        let metadata =
            path.symlink_metadata().ok().filter(|found| found.is_file() && written.contains(&path));
        let Some(metadata) = metadata else {
            let input = self.program.files.as_ref().and_then(|files| files.input.clone());
            let other =
                written.iter().map(|path| files::name(path)).find(|other| Some(other) != input.as_ref());
            let hint = other.map(|other| format!(", but `{other}` was")).unwrap_or_default();
            return Ok(Err(Verdict::WrongAnswer.because(format!("`{name}` was not written{hint}"))));
        };
        ended.flooded |= metadata.len() > limit;
        if !ended.flooded {
            copy_written(File::open(&path).reading(&path)?, output).context("cannot store the output")?;
        }
        Ok(Ok(()))
    }
}

/// Works as [`Launcher::run`] does, but uses `program`'s files in place of its streams where it has those. The fault
/// says that the output file is missing.
pub fn run(
    launcher: &mut Lease,
    (program, budget): (&Program, Budget),
    input: Option<&File>,
    (output, limit): (&mut dyn Write, u64),
    cancel: &Cancel,
) -> Result<(Ended, Option<Fault>)> {
    let stage = Stage::new(program, launcher, limit)?;
    let is_taken = input.map_or(Ok(false), |mut file| stage.take_input(&mut file))?;
    let input = input.filter(|_| !is_taken);
    if stage.output_file().is_none() {
        return Ok((
            launcher.run_or_fork((&stage.program.command, budget), input, (output, limit), cancel)?,
            None,
        ));
    }
    let mut stdout = Clipped::default();
    let mut ended =
        launcher.run(&stage.program.command, Some(budget), input, (&mut stdout, limit), cancel)?;
    let mut missing = stage.give_output(&mut ended, (output, limit))?.err();
    let stdout = stdout.into_text();
    if !stdout.is_empty() {
        missing.iter_mut().for_each(|fault| fault.message += "; what is printed to stdout is not judged");
        ended.stderr += &format!("[stdout]\n{stdout}");
    }
    Ok((ended, missing))
}

/// Returns a hint for a failed solver whose source misspells the input file, or never names it.
pub fn input_hint(solver: &Program) -> Option<String> {
    let name = solver.files.as_ref()?.input.as_ref()?;
    let sources = solver.inputs.iter().filter(|path| !is_system(path)).flat_map(fs::read);
    let texts: Vec<String> = sources.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
    let lines = texts.iter().flat_map(|text| text.lines());
    let quoted: Vec<&str> = lines.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)).collect();
    // Many templates add the extension themselves.
    let stem = files::stem(name.as_ref());
    if texts.is_empty() || quoted.iter().any(|text| text == name || *text == stem) {
        return None;
    }
    let is_near = |text: &&&str| strsim::levenshtein(&text.to_lowercase(), &name.to_lowercase()) <= 2;
    Some(match quoted.iter().find(is_near) {
        Some(other) => format!("the input is in `{name}`, but the source says `{other}`"),
        None => format!("the input is in `{name}`, which the source never names; stdin is empty"),
    })
}

/// Returns a hint for a solver that printed nothing and wrote a file.
pub fn output_hint(solver: &Program, launcher: &Launcher) -> Option<String> {
    let name = launcher
        .leftovers()
        .into_iter()
        .next()
        .filter(|_| solver.files.is_none() && solver.command.folder.is_none())?;
    Some(format!("it wrote the file `{name}`; if the problem wants that, set `output-file = \"{name}\"`"))
}
