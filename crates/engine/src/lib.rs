//! All that the judge does. Nothing here prints: work sends events, and returns a report.

pub mod check;
pub mod import;
pub mod operations;
pub mod package;
pub mod pipeline;
pub mod run;
pub mod search;
pub mod session;
pub mod watch;
pub mod workspace;
