//! Filters system calls for what Landlock does not check in older kernels.

use std::collections::BTreeMap;
use std::io;

use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompRule};

use super::syscalls::compile;

/// In a filter, this value stands for the id of a program that has not started yet. No process has an id so large.
const OWN_ID: i32 = 0x7fff_fff0;
const F_SETOWN_EX: i32 = 15;

/// Makes a rule that holds when all `tests` do. Each test is the index of an argument, a comparison and a value.
fn rule(tests: &[(u8, SeccompCmpOp, i32)]) -> Result<SeccompRule, BackendError> {
    let conditions = tests.iter().cloned().map(|(argument, comparison, value)| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, (value as u32).into())
    });
    SeccompRule::new(conditions.collect::<Result<_, _>>()?)
}

/// Before Linux 6.2, `O_TRUNC` empties a file without the right to write it, unless it is opened for writing.
pub fn truncation_filter() -> Result<BpfProgram, BackendError> {
    let calls = [
        (libc::SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, 1),
    ];
    let mask = MaskedEq((libc::O_TRUNC | libc::O_WRONLY | libc::O_RDWR) as u64);
    let mut refused = BTreeMap::new();
    for (call, flags) in calls {
        // The mode with both bits set opens a file for neither reading nor writing.
        let rules = [libc::O_RDONLY, libc::O_WRONLY | libc::O_RDWR]
            .map(|mode| rule(&[(flags, mask.clone(), libc::O_TRUNC | mode)]));
        refused.insert(call, rules.into_iter().collect::<Result<_, _>>()?);
    }
    compile(refused, SeccompAction::Allow, SeccompAction::Errno(libc::EACCES as u32))
}

/// Before Linux 6.12, Landlock does not check signals. A filter cannot tell whose child a process is, so this
/// one lets signals go only to the program's first process and to the sender's own process group.
#[derive(Clone)]
pub struct SignalFilter(BpfProgram);

impl SignalFilter {
    /// Compiles the filter. The launcher calls this once.
    pub fn new() -> Result<Self, BackendError> {
        let launcher = rustix::process::getpid().as_raw_pid();
        let to_another = (0, Ne, OWN_ID);
        // These have the kernel send a signal when a descriptor is ready.
        let by_descriptor = vec![
            rule(&[(1, Eq, libc::F_SETOWN)])?,
            rule(&[(1, Eq, F_SETOWN_EX)])?,
            rule(&[(1, Eq, libc::F_SETFL), (2, MaskedEq(libc::O_ASYNC as u64), libc::O_ASYNC)])?,
        ];
        let refused = BTreeMap::from([
            (libc::SYS_kill, vec![rule(&[to_another.clone(), (0, Ne, -OWN_ID), (0, Ne, 0)])?]),
            (libc::SYS_tkill, vec![rule(std::slice::from_ref(&to_another))?]),
            (libc::SYS_tgkill, vec![rule(&[to_another])?]),
            (libc::SYS_fcntl, by_descriptor),
            // The launcher's group is the only other one in the session.
            (libc::SYS_setpgid, vec![rule(&[(1, Eq, launcher)])?]),
        ]);
        compile(refused, SeccompAction::Allow, SeccompAction::Errno(libc::EPERM as u32)).map(Self)
    }

    /// Installs the filter. The new process calls this before `exec`, so it allocates nothing.
    pub fn apply(&mut self) -> io::Result<()> {
        let own = rustix::process::getpid().as_raw_pid();
        for instruction in self.0.iter_mut().filter(|one| (one.k as i32).unsigned_abs() == OWN_ID as u32) {
            instruction.k = (own * (instruction.k as i32).signum()) as u32;
        }
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}
