//! The `judge` executable. Its command line is the interface; this crate offers no other.
#![deny(unsafe_code)]

mod build;
mod bundle;
mod cancel;
mod check;
mod cli;
mod file_system;
mod files;
#[cfg(test)]
mod fuzz;
mod import;
mod leetcode;
mod limits;
mod loopback;
mod package;
mod pipeline;
#[allow(unsafe_code)]
mod process;
mod program;
mod report;
mod run;
mod search;
mod sites;
mod spec;
mod submit;
mod text;
mod verdict;
mod watch;
mod workspace;

#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    process::serve_if_launcher().or_else(build::serve_if_warm_up).unwrap_or_else(cli::main)
}
