//! A budget says what a program may use, and facts say what it did.

use std::fmt;
use std::time::Duration;

use judge_base::limits::Limits;
use serde::{Deserialize, Serialize};

use crate::Command;

/// A launch has all that a backend is told about a run.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub command: Command,
    pub budget: Option<Budget>,
}

/// A launcher stops a program that goes past its budget.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Budget {
    pub cpu: Duration,
    /// The limit on time spent neither running nor queued for a core, which load therefore does not add to.
    pub idle: Duration,
    /// The limit on resident memory, in bytes.
    pub memory: u64,
    /// If this is set, the stack may grow to `memory`.
    pub deep_stack: bool,
}

impl From<&Limits> for Budget {
    fn from(limits: &Limits) -> Self {
        Self {
            // Running a little over shows whether the limit was missed by a hair or by more.
            cpu: limits.time.mul_f64(1.1) + Duration::from_millis(20),
            idle: limits.time + Duration::from_secs(1),
            memory: limits.memory,
            deep_stack: true,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub exit: Exit,
    /// The reason why the launcher ended the program, if it did.
    pub stop: Option<Stop>,
    pub usage: Usage,
}

impl Facts {
    pub fn succeeded(&self) -> bool {
        self.stop.is_none() && self.exit == Exit::Code(0)
    }
}

/// The time and the memory that a whole process tree took.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// The peak resident memory, in bytes.
    pub memory: u64,
}

impl Usage {
    /// Returns the greater of the two in each measure.
    pub fn greatest(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    /// The program was idle for too long. `stuck` tells one long wait from many short ones.
    Idle {
        stuck: bool,
    },
    Memory {
        mostly_stack: bool,
    },
    /// The program had too many processes at once in the sandbox.
    Processes {
        most: usize,
    },
    /// The program wrote more than `most` bytes to files.
    Files {
        most: u64,
    },
    /// The judge asked for the program's end.
    Asked,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// The system ended the program. `code` is the number of a signal, or of an exception.
    Crash {
        cause: Cause,
        code: i32,
    },
}

/// Says why the system ended a program.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    /// The program gave up by itself, as after a failed `assert`.
    Abort,
    /// The program touched memory that it may not. On Unix, a stack overflow ends like this too.
    InvalidAccess,
    StackOverflow,
    Other,
}

impl Exit {
    pub fn cause(self) -> Option<Cause> {
        match self {
            Self::Code(_) => None,
            Self::Crash { cause, .. } => Some(cause),
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(formatter, "exit status {code}"),
            Self::Crash { code, .. } => formatter.write_str(&super::backend::describe_crash(code)),
        }
    }
}
