//! Something that is ready to run, whatever it was written in.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::leetcode::{Calls, Interface};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub executable: OsString,
    pub args: Vec<OsString>,
    pub env: Vec<(String, String)>,
    /// Whether it gets, of the judge's environment, only what finds a toolchain.
    pub clean_env: bool,
    /// Where it runs; `None` is an empty scratch folder.
    pub folder: Option<OsString>,
    /// Set for each run, except a compiler's.
    pub quota: Option<Box<Quota>>,
    /// What its runtime writes to stderr when the heap runs out.
    #[serde(skip)]
    pub out_of_memory: Option<String>,
    /// The files that it was built from.
    #[serde(skip)]
    pub inputs: Arc<[PathBuf]>,
    /// Set where it runs in the sandbox.
    #[serde(skip)]
    pub policy: Option<Arc<Policy>>,
    /// Set where a driver runs it, which reads calls in place of the case.
    #[serde(skip)]
    pub interface: Option<Arc<Interface>>,
    /// Set where its working folder is not to be empty.
    #[serde(skip)]
    pub files: Option<Arc<WorkFiles>>,
}

/// What a program finds in its working folder, and what it is to leave there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorkFiles {
    /// The file that it reads in place of stdin.
    pub input: Option<String>,
    /// The file that it writes in place of stdout.
    pub output: Option<String>,
    /// Folders whose files are copied in. Of two files with one name, the later stays.
    pub copies: Vec<PathBuf>,
}

/// How much a program may write to files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Quota {
    /// The file that it writes in place of stdout, and the most bytes that this may have.
    pub output: Option<(OsString, u64)>,
    /// The bytes that it may add to all other files in its folders.
    pub others: u64,
    /// The folders that the judge has made for it, beside the launcher's empty one.
    pub folders: Vec<OsString>,
}

/// What a program in the sandbox may reach, beside the system and the empty folder that it is given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Policy {
    /// A compiler may also set the modes and dates of files, and start any number of processes.
    pub is_compiler: bool,
    pub read: Vec<OsString>,
    /// Folders in which it may see names.
    pub list: Vec<OsString>,
    pub write: Vec<OsString>,
    /// Left out of any folder that it may read.
    pub hidden: Vec<OsString>,
}

impl Program {
    pub fn new(executable: impl Into<OsString>) -> Self {
        Self { executable: executable.into(), ..Self::default() }
    }

    /// Lets it read and write in `folder`, if it is in the sandbox.
    pub fn with_writable(mut self, folder: &Path) -> Self {
        self.policy.iter_mut().for_each(|policy| Arc::make_mut(policy).write.push(folder.into()));
        self
    }

    /// With `files` on top of those that it has.
    pub fn with_files(mut self, files: &WorkFiles) -> Self {
        if *files != WorkFiles::default() {
            let own = Arc::make_mut(self.files.get_or_insert_default());
            own.input = files.input.clone().or(own.input.take());
            own.output = files.output.clone().or(own.output.take());
            own.copies.extend_from_slice(&files.copies);
        }
        self
    }

    /// As a program that is given the command of `inner`, and starts it.
    pub fn around(self, inner: &Self) -> Self {
        let mut policy = inner.policy.clone();
        for (joint, own) in policy.iter_mut().zip(&self.policy) {
            Arc::make_mut(joint).read.extend_from_slice(&own.read);
            Arc::make_mut(joint).hidden.retain(|path| !own.read.contains(path));
        }
        let args = [self.args, vec![inner.executable.clone()], inner.args.clone()].concat();
        Self { executable: self.executable, args, policy, ..inner.clone() }
    }

    /// What to add to `complaint`, its own, where the sandbox may be the cause.
    pub fn sandbox_hint(&self, complaint: &str) -> &'static str {
        let is_refusal =
            ["Permission denied", "Function not implemented", "Operation not permitted", "cross-device link"]
                .iter()
                .any(|sign| complaint.contains(sign));
        if self.policy.is_some() && is_refusal {
            "\nit ran in the sandbox, which --no-sandbox turns off"
        } else {
            ""
        }
    }

    /// What it reads in place of `case`, where a driver runs it.
    pub fn calls(&self, case: &mut dyn Read) -> Result<Option<Calls>> {
        self.interface.as_ref().map(|interface| interface.calls(case)).transpose()
    }

    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }
}
