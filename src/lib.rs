//! This crate has the command line, the reports and the page. They are a library only so that cargo can compile them beside the
//! engine.
#![deny(unsafe_code)]

mod cli;
mod report;
mod ui;

#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    judge_process::serve_if_launcher().or_else(judge_toolchain::serve_if_warm_up).unwrap_or_else(cli::main)
}
