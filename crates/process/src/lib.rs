//! Runs programs and reports what happened, without judging it.
//!
//! The files of this folder are the same on every system. They stand on a backend, `unix/` or `windows/`, which gives them:
//!
//! - a `Launcher`, which starts one [`Launch`] at a time on three streams, and holds it to its budget;
//! - the `Running` program, to stop and to get the [`Facts`] of, once all its processes are gone;
//! - a `Pipe` from a program, an `InputPipe` to it, and `wait`, for whichever of these is ready first;
//! - a `ForkServer`, where the system has forks.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod backend;
mod capture;
mod command;
mod conversation;
pub mod desktop;
mod facts;
mod forking;
mod party;
mod pool;
mod quota;
#[cfg_attr(any(not(target_os = "linux"), feature = "portable-unix"), path = "no_sandbox.rs")]
mod sandbox;
mod spool;
mod stack;
mod stdin;
mod watchdog;
mod work_folder;

pub use backend::{
    Keys, Launcher, allow_stack, copy_written, free_space, lower_priority, most_jobs, run_as_judge,
    run_pausable, serve_if_launcher, stack_ceiling, start_detached, started_as,
};
pub use capture::{Clipped, Ended};
pub use command::{Command, Policy, Quota};
pub use conversation::{Conversation, Side, Step};
use facts::Launch;
pub use facts::{Budget, Cause, Exit, Facts, Stop, Usage};
pub use forking::{ForkServers, Forkable};
pub use pool::{Launchers, Lease};
pub use sandbox::check_sandbox;
pub use spool::{Output, Spool};
pub use stack::reserve_stack;
pub use stdin::Stdin;

use std::time::Duration;

use judge_base::cancel::Cancel;

/// Differences in CPU time that are smaller than this mean nothing.
pub const CPU_STEP: Duration = Duration::from_micros(if cfg!(windows) { 15_625 } else { 1000 });

const SCRATCH_PREFIX: &str = "judge-scratch-";
const INTERRUPTED: i32 = 130;

/// Returns a flag that Ctrl-C sets. A second Ctrl-C ends the judge on the spot.
pub fn cancel_on_interrupt() -> std::io::Result<Cancel> {
    let cancel = Cancel::default();
    backend::on_interrupt(cancel.flag()).map(|()| cancel)
}
