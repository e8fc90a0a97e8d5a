//! A program is ready to run, whatever it was written in.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use judge_inputs::leetcode::Interface;
use judge_process::Command;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub command: Command,
    /// The program's runtime writes this text to stderr when the heap runs out.
    pub out_of_memory: Option<String>,
    /// The program was built from these files.
    pub inputs: Arc<[PathBuf]>,
    /// A LeetCode class has an interface, since its driver reads calls in place of the case.
    pub interface: Option<Arc<Interface>>,
    /// With `None`, the working folder is empty.
    pub files: Option<Arc<WorkFiles>>,
}

/// A program finds these files in its working folder, or is to leave them there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorkFiles {
    /// The program reads this file in place of stdin.
    pub input: Option<String>,
    /// The program writes this file in place of stdout.
    pub output: Option<String>,
    /// The files of these folders are copied in. Of two files with one name, the later stays.
    pub copies: Vec<PathBuf>,
}

impl From<Command> for Program {
    fn from(command: Command) -> Self {
        Self { command, ..Self::default() }
    }
}

impl Program {
    /// Returns the same program with its command changed.
    pub fn map_command(self, change: impl FnOnce(Command) -> Command) -> Self {
        Self { command: change(self.command), ..self }
    }

    pub fn with_args(self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.map_command(|command| command.with_args(args))
    }

    /// Adds `files` on top of those that the program has.
    pub fn with_files(mut self, files: &WorkFiles) -> Self {
        if *files != WorkFiles::default() {
            let own = Arc::make_mut(self.files.get_or_insert_default());
            own.input = files.input.clone().or(own.input.take());
            own.output = files.output.clone().or(own.output.take());
            own.copies.extend_from_slice(&files.copies);
        }
        self
    }
}
