//! A command says which program to start, and what it may do.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Forkable;

/// A clean environment keeps the variables whose names start like this. They find a toolchain, or let cargo download.
const TOOLCHAIN_VARIABLES: &[&str] = &[
    "PATH",
    "HOME",
    "TMP",
    "LANG",
    "LC_",
    "LD_LIBRARY_PATH",
    "XDG_",
    "SSL_CERT_",
    "JAVA_HOME",
    "GOROOT",
    "GOCACHE",
    "RUSTUP_",
    "CARGO_HOME",
    "CARGO_HTTP_",
    "CARGO_NET_",
    "CARGO_REGISTR",
    "PYENV_",
    "ASDF_",
    "MISE_",
    "JUDGE_",
    // macOS
    "SDKROOT",
    "DEVELOPER_DIR",
    // Windows
    "SYSTEM",
    "WINDIR",
    "COMSPEC",
    "PROGRAM",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "TEMP",
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Command {
    pub executable: OsString,
    pub args: Vec<OsString>,
    pub env: Vec<(String, String)>,
    /// If this is set, the program gets only those variables of the judge's environment that find a toolchain.
    pub clean_env: bool,
    /// The working folder. With `None`, it is an empty scratch folder.
    pub folder: Option<OsString>,
    /// A deep stack ends here, where that is below the limit on memory. Only Linux holds a program to it.
    pub stack: Option<u64>,
    /// Every run but a compiler's has a quota.
    pub quota: Option<Box<Quota>>,
    /// The program runs in the sandbox where this is set.
    #[serde(skip)]
    pub policy: Option<Arc<Policy>>,
    #[serde(skip)]
    pub forkable: Option<Arc<Forkable>>,
}

/// A quota says how much a program may write to files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Quota {
    /// The file that the program writes in place of stdout, and the most bytes that this may have.
    pub output: Option<(OsString, u64)>,
    /// The program may add this many bytes to all other files in its folders.
    pub others: u64,
    /// The folders that the judge has made for the program, beside the launcher's empty one.
    pub folders: Vec<OsString>,
}

/// A policy says what a program in the sandbox may reach, beside the system and the empty folder that it is given.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Policy {
    /// A compiler may also set the modes and dates of files, and start any number of processes.
    pub is_compiler: bool,
    pub read: Vec<OsString>,
    /// The program may see the names in these folders.
    pub list: Vec<OsString>,
    pub write: Vec<OsString>,
    /// These paths are left out of any folder that the program may read.
    pub hidden: Vec<OsString>,
}

impl Command {
    pub fn new(executable: impl Into<OsString>) -> Self {
        Self { executable: executable.into(), ..Self::default() }
    }

    pub(crate) fn to_std(&self) -> std::process::Command {
        let mut command = std::process::Command::new(&self.executable);
        if self.clean_env {
            let is_kept = |name: &OsStr| {
                let name = name.to_string_lossy().to_uppercase();
                TOOLCHAIN_VARIABLES.iter().any(|start| name.starts_with(start)) || name.ends_with("_PROXY")
            };
            command.env_clear().envs(std::env::vars_os().filter(|(name, _)| is_kept(name)));
            command.env("PYTHONNOUSERSITE", "1");
        }
        command.args(&self.args).envs(self.env.iter().cloned());
        command
    }

    /// Lets the program read and write in `folder`, if it is in the sandbox.
    pub fn with_writable(mut self, folder: &Path) -> Self {
        self.policy.iter_mut().for_each(|policy| Arc::make_mut(policy).write.push(folder.into()));
        self
    }

    /// Returns this command as a wrapper, which gets the words of `inner` as arguments and starts it.
    pub fn around(self, inner: &Self) -> Self {
        let mut policy = inner.policy.clone();
        for (joint, own) in policy.iter_mut().zip(&self.policy) {
            Arc::make_mut(joint).read.extend_from_slice(&own.read);
            Arc::make_mut(joint).hidden.retain(|path| !own.read.contains(path));
        }
        let args = [self.args, vec![inner.executable.clone()], inner.args.clone()].concat();
        Self { executable: self.executable, args, policy, forkable: None, ..inner.clone() }
    }

    /// Returns a hint to add to the program's `complaint`, where the sandbox may be the cause.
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

    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }
}
