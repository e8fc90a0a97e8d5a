//! Defines verdicts, and the faults and rulings that carry them.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    JudgeError,
    Unchecked,
}

impl Verdict {
    /// The ways in which a solution can fail by its own fault.
    pub const FAILURES: [Self; 6] = [
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
    ];

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Unchecked => "UNCHECKED",
        }
    }

    pub fn is_failure(self) -> bool {
        Self::FAILURES.contains(&self)
    }

    pub fn because(self, message: impl Into<String>) -> Fault {
        Fault { verdict: self, message: message.into() }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.code())
    }
}

/// Reads the verdicts that a solution can be meant to get.
impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let verdicts = std::iter::once(Self::Accepted).chain(Self::FAILURES);
        crate::text::choose(text, verdicts.map(|verdict| (verdict.code(), verdict)))
    }
}

/// A verdict other than AC, with its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub verdict: Verdict,
    pub message: String,
}

impl Fault {
    /// Turns the fault of a generator, a brute or another helper called `name` into an error of the judge's.
    pub fn of_helper(self, name: &str) -> anyhow::Error {
        match self.verdict {
            Verdict::CompileError => anyhow::anyhow!("`{name}` does not compile:\n{self}"),
            Verdict::JudgeError => self.into(),
            verdict => anyhow::anyhow!("`{name}` did not run cleanly: {verdict}, {self}"),
        }
    }
}

/// The decision of a checker, or of the comparison, on one output.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub award: Option<Award>,
}

/// A number that a checker gave. The problem's `Scale` says what it is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    /// The checker accepted, and also wrote `Score = N` or score.txt.
    Score(f64),
    /// The checker gave testlib's `points` in place of a verdict.
    Points(f64),
    /// The checker gave a percentage with testlib's `_pc`.
    Percent(f64),
    /// The checker gave a share from 0 to 1, as CMS's outcome or in score_multiplier.txt.
    Share(f64),
}

impl From<Verdict> for Ruling {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, message: None, award: None }
    }
}

impl From<Fault> for Ruling {
    fn from(Fault { verdict, message }: Fault) -> Self {
        Self { verdict, message: Some(message), award: None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
