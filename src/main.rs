//! The `judge` executable: the command line and the reports.
#![deny(unsafe_code)]

mod cli;
mod report;

fn main() -> std::process::ExitCode {
    judge_process::serve_if_launcher().or_else(judge_toolchain::serve_if_warm_up).unwrap_or_else(cli::main)
}
