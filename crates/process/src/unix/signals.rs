//! Interprets the signal that ended a program.

use crate::{Cause, Exit};

pub fn killed_by(signal: i32) -> Exit {
    let cause = match signal {
        libc::SIGABRT => Cause::Abort,
        libc::SIGSEGV => Cause::InvalidAccess,
        libc::SIGBUS if cfg!(target_os = "macos") => Cause::InvalidAccess,
        _ => Cause::Other,
    };
    Exit::Crash { cause, code: signal }
}

pub fn describe_crash(signal: i32) -> String {
    let meaning = match signal {
        libc::SIGSEGV | libc::SIGBUS => " (invalid memory access)",
        libc::SIGFPE => " (integer division by zero or overflow)",
        libc::SIGILL => " (illegal instruction)",
        _ => "",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("killed by {name}{meaning}"),
        None => format!("killed by signal {signal}"),
    }
}
