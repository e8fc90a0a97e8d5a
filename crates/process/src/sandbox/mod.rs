//! Confines a launcher's programs with Landlock, seccomp and resource limits.
//!
//! A filter of system calls takes longer to install than a small case takes to run. So the launcher
//! itself gives up, once, all that neither it nor its programs need, and they inherit that. Landlock is
//! applied to each program alone, which also keeps it from signalling its launcher. `fallback.rs`
//! makes up for what the Landlock of an older kernel lacks.

mod fallback;
mod files;
mod syscalls;

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};

use judge_base::limits::GIB;
use landlock::ABI;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use crate::Policy;
use fallback::SignalFilter;

const NO_LANDLOCK: &str = "it takes Linux 5.13 or later, with Landlock switched on";
const LARGEST_FILE: u64 = GIB;
/// This many threads may come on top of those that the machine has when a launcher starts.
const SPARE_THREADS: u64 = 4096;

/// Programs keep the variables whose names start like this. None of them holds a secret.
const VARIABLES: [&str; 12] = [
    "PATH",
    "LANG",
    "LC_",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "GOROOT",
    "DOTNET_EnableWriteXorExecute",
    "RUSTUP_TOOLCHAIN",
    "RUST_BACKTRACE",
    "ONLINE_JUDGE",
    "JUDGE_LAUNCHER",
    "TZ",
];

/// Checks that this system can confine programs. The error says what it lacks.
pub fn check_sandbox() -> Result<(), String> {
    syscalls::filters(false).map_err(|_| "the judge has no filter of system calls for this processor")?;
    files::version().map(drop).ok_or_else(|| NO_LANDLOCK.into())
}

pub struct Sandbox {
    policy: Policy,
    version: ABI,
    signals: Option<SignalFilter>,
    /// The last ruleset, with the work folder that it was made for.
    ruleset: Option<(PathBuf, OwnedFd)>,
}

impl Sandbox {
    /// Restricts this process for good, unless `entered` shows that this has been done.
    pub fn enter(entered: Option<Self>, policy: Policy) -> io::Result<Self> {
        match entered {
            None => {
                let version = files::version().ok_or_else(|| io::Error::other(NO_LANDLOCK))?;
                restrict_launcher(version, policy.is_compiler)?;
                let signals =
                    (version < ABI::V6).then(SignalFilter::new).transpose().map_err(io::Error::other)?;
                Ok(Self { policy, version, signals, ruleset: None })
            }
            Some(old) if old.policy.is_compiler == policy.is_compiler => {
                Ok(Self { policy, ruleset: None, ..old })
            }
            Some(_) => Err(io::Error::other("a launcher cannot confine both compilers and programs")),
        }
    }

    pub fn is_for_compiler(&self) -> bool {
        self.policy.is_compiler
    }

    /// Returns the restriction for a program that may write in `work`. It is valid until the next call.
    pub fn restriction(&mut self, executable: &Path, work: &Path) -> io::Result<Restriction> {
        // The first Landlock lets no file move to another folder, as rustc moves a library. That is no fault of a source.
        if self.version == ABI::V1 && executable.ends_with("cargo") {
            return Err(io::Error::other("in the sandbox it takes Linux 5.19 or later"));
        }
        let ruleset = match self.ruleset.take().filter(|(folder, _)| folder == work) {
            Some(current) => current,
            None => {
                // SAFETY: a launcher has one thread.
                ["HOME", "TMPDIR"].iter().for_each(|name| unsafe { std::env::set_var(name, work) });
                (work.into(), files::ruleset(self.version, &self.policy, work)?)
            }
        };
        Ok(Restriction { ruleset: self.ruleset.insert(ruleset).1.as_raw_fd(), signals: self.signals.clone() })
    }
}

/// A new process applies a restriction to itself before `exec`.
pub struct Restriction {
    ruleset: RawFd,
    signals: Option<SignalFilter>,
}

impl Restriction {
    /// Restricts this process, and keeps from the program any descriptor that the judge has inherited.
    pub fn apply(&mut self) -> io::Result<()> {
        // SAFETY: both calls take plain numbers.
        let has_failed = unsafe {
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) != 0
                || libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset, 0) != 0
        };
        if has_failed {
            return Err(io::Error::last_os_error());
        }
        self.signals.as_mut().map_or(Ok(()), SignalFilter::apply)
    }
}

fn restrict_launcher(version: ABI, is_for_compiler: bool) -> io::Result<()> {
    for (name, _) in std::env::vars_os() {
        if !VARIABLES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes())) {
            // SAFETY: a launcher has one thread.
            unsafe { std::env::remove_var(name) };
        }
    }
    // The kernel counts all the user's threads, so this only backs up the watchdog's own count.
    let load = std::fs::read_to_string("/proc/loadavg")?;
    let threads = load.split(['/', ' ']).nth(4).and_then(|count| count.parse::<u64>().ok());
    let most_threads = threads.map_or(u64::MAX, |threads| threads + SPARE_THREADS);
    for (resource, most) in [(Resource::Fsize, LARGEST_FILE), (Resource::Nproc, most_threads)] {
        let most = Some(getrlimit(resource).current.map_or(most, |own| own.min(most)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    // This also sets no_new_privs, so that not even root regains a capability by `exec`.
    let mut filters = syscalls::filters(is_for_compiler).map_err(io::Error::other)?;
    if version < ABI::V3 {
        filters.push(fallback::truncation_filter().map_err(io::Error::other)?);
    }
    filters.iter().try_for_each(|filter| seccompiler::apply_filter(filter)).map_err(io::Error::other)
}
