//! The two conventions for calling a checker or an interactor, and for reading its decision.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;

use crate::files::About;
use crate::limits::Limits;
use crate::process::{Ended, Exit};
use crate::text;
use crate::verdict::{Fault, Verdict};

const LONGEST_MESSAGE: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text::choose(text, [("testlib", Self::Testlib), ("kattis", Self::Kattis)])
    }
}

/// The files that a checker or an interactor is pointed to.
pub struct JuryFiles<'a> {
    pub input: &'a Path,
    /// `/dev/null` where the case has none.
    pub answer: &'a Path,
    /// What a checker reads, and what a testlib interactor writes.
    pub output: &'a Path,
    pub feedback: PathBuf,
}

impl Protocol {
    /// Clears the way for a checker or an interactor, and returns its arguments. Both take the same.
    pub fn prepare(self, files: &JuryFiles) -> Result<Vec<OsString>> {
        Ok(match self {
            Self::Testlib => vec![files.input.into(), files.output.into(), files.answer.into()],
            Self::Kattis => {
                let _ = fs::remove_dir_all(&files.feedback);
                fs::create_dir(&files.feedback).writing(&files.feedback)?;
                vec![files.input.into(), files.answer.into(), files.feedback.join("").into()]
            }
        })
    }

    pub fn approval(self) -> Exit {
        Exit::Code(if self == Self::Kattis { 42 } else { 0 })
    }

    /// `None` where it accepted. `role` is "checker" or "interactor".
    pub fn ruling(self, role: &str, (ended, limits): (&Ended, &Limits), files: &JuryFiles) -> Option<Fault> {
        let code = match ended.facts.exit {
            exit if ended.facts.stop.is_none() && exit == self.approval() => return None,
            Exit::Code(code) if ended.facts.stop.is_none() => Some(code),
            _ => None,
        };
        let failed = |reason: &str| Some(Verdict::JudgeError.because(format!("the {role} failed: {reason}")));
        let message = match (self, code) {
            // Python and Java exit with 1 on an uncaught exception, which testlib reads as WA.
            (Self::Testlib, Some(1)) if shows_exception(&ended.stderr) => {
                return failed(&super::trouble(ended, limits));
            }
            (Self::Testlib, Some(1 | 2 | 4 | 8)) => ended.stderr.clone(),
            (Self::Testlib, Some(7)) => {
                return failed("it gave points (exit status 7), and scoring is not supported");
            }
            (Self::Testlib, Some(42 | 43)) => {
                return failed("exit status 42 or 43 needs `protocol = \"kattis\"`");
            }
            (Self::Kattis, Some(43)) => feedback(&files.feedback).unwrap_or_else(|| ended.stderr.clone()),
            (Self::Kattis, Some(0)) => {
                return failed("exit status 0, where the Kattis protocol wants 42 or 43");
            }
            _ => return failed(&super::trouble(ended, limits)),
        };
        Some(Verdict::WrongAnswer.because(match message.trim() {
            "" => format!("the {role} rejected it without a message"),
            message => text::shortened(message, LONGEST_MESSAGE),
        }))
    }
}

fn shows_exception(stderr: &str) -> bool {
    let opens_trace = |line: &str| {
        line == "Traceback (most recent call last):" || line.starts_with("Exception in thread \"")
    };
    stderr.lines().any(opens_trace)
}

fn feedback(folder: &Path) -> Option<String> {
    let mut messages = Vec::new();
    for name in ["judgemessage.txt", "teammessage.txt"] {
        let mut bytes = Vec::new();
        let _ = File::open(folder.join(name))
            .and_then(|file| file.take(4 * LONGEST_MESSAGE as u64).read_to_end(&mut bytes));
        messages.push(String::from_utf8_lossy(&bytes).trim().to_owned());
    }
    messages.retain(|message| !message.is_empty());
    messages.dedup();
    (!messages.is_empty()).then(|| messages.join("\n"))
}
