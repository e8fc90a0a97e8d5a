//! The backend for Linux and macOS.
//!
//! ```text
//! judge ── socket ──> launcher ──> program ──> its children
//!   ^                                 │
//!   └──────── stdout, stderr ─────────┘
//! ```
//!
//! A launcher is this executable started again. It exists because a child's peak memory starts from
//! its parent's, so the parent has to be small; because it can count and end a whole tree; and
//! because it sees its socket close even when the judge dies by SIGKILL. The judge opens a program's
//! three streams and passes them over.

mod background;
mod fork_server;
mod keys;
mod launcher;
mod monitor;
#[cfg_attr(all(target_os = "linux", not(feature = "portable-unix")), path = "linux.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "portable-unix"), path = "portable.rs")]
mod os;
mod pipes;
mod signals;
mod snapshot;
mod spawn;
mod supervisor;
#[cfg_attr(target_os = "linux", path = "procfs.rs")]
#[cfg_attr(target_os = "macos", path = "libproc.rs")]
mod table;
mod tree;
mod wire;

pub use background::{detach, free_space, lower_priority, run_pausable, start_detached, started_as};
pub use fork_server::ForkServer;
pub use keys::{Keys, read_stdin};
pub use launcher::{Launcher, Running};
pub use os::anonymous_file;
pub use pipes::{InputPipe, NULL_DEVICE, Pipe, Stream, Watch, copy_written, is_regular_file, stream, wait};
pub use signals::describe_crash;
pub use supervisor::serve_if_launcher;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::process::{Resource, getrlimit};

/// Returns the largest stack that the user's limits let a program have. On macOS its executable decides.
pub fn stack_ceiling() -> u64 {
    getrlimit(Resource::Stack).maximum.filter(|_| cfg!(target_os = "linux")).unwrap_or(u64::MAX)
}

/// Lets the programs that the judge starts with no launcher have this much stack, as far as the system allows.
pub fn allow_stack(bytes: u64) {
    let limit = getrlimit(Resource::Stack);
    let current = Some(bytes.min(limit.maximum.unwrap_or(u64::MAX)));
    let _ = rustix::process::setrlimit(Resource::Stack, rustix::process::Rlimit { current, ..limit });
}

/// Returns how many cases can run at once before the judge runs out of file descriptors.
pub fn most_jobs() -> usize {
    const RESERVED: u64 = 8;
    const PER_JOB: u64 = 24;
    let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    (descriptors.saturating_sub(RESERVED) / PER_JOB).clamp(1, 1024) as usize
}

/// Readies this process to be the judge, and runs `main`.
pub fn run_as_judge<T: Send>(main: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    // A write past `ulimit -f` is then an error like any other. Unlike ignoring the signal, a handler is not inherited.
    signal_hook::flag::register(libc::SIGXFSZ, Arc::new(false.into()))?;
    Ok(main())
}

/// Has Ctrl-C set `flag`, or end the judge where the flag is set already.
pub fn on_interrupt(flag: Arc<AtomicBool>) -> std::io::Result<()> {
    signal_hook::flag::register_conditional_shutdown(libc::SIGINT, super::INTERRUPTED, flag.clone())?;
    signal_hook::flag::register(libc::SIGINT, flag).map(drop)
}
