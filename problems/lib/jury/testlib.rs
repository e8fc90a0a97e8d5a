//! How a checker or an interactor ends, by testlib's convention.

use algo::scan::Error;
use std::process::ExitCode;

/// Exit status 0 for a right answer and 1 for a wrong one; 3 when `judge` fails, which is never the solver's fault.
pub fn conclude(judge: impl FnOnce() -> Result<Result<String, Error>, Error>) -> ExitCode {
    let (status, message) = match judge() {
        Ok(Ok(praise)) => (0, praise),
        Ok(Err(fault)) => (1, fault.to_string()),
        Err(trouble) => (3, trouble.to_string()),
    };
    eprintln!("{message}");
    ExitCode::from(status)
}
