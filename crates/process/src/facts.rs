//! What a program may use, and what it did.

use std::fmt;
use std::time::Duration;

use judge_base::limits::Limits;
use serde::{Deserialize, Serialize};

use crate::Command;

/// All that a backend is told about a run.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub command: Command,
    pub budget: Option<Budget>,
}

/// Where a launcher steps in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Budget {
    pub cpu: Duration,
    /// Time spent neither running nor queued for a core, which load therefore does not add to.
    pub idle: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// Whether the stack may grow to `memory`.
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
    /// Why the launcher ended it, if it did.
    pub stop: Option<Stop>,
    pub usage: Usage,
}

impl Facts {
    pub fn succeeded(&self) -> bool {
        self.stop.is_none() && self.exit == Exit::Code(0)
    }
}

/// Of a whole process tree.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    /// `stuck` tells one long wait from many short ones.
    Idle {
        stuck: bool,
    },
    Memory {
        mostly_stack: bool,
    },
    /// It had too many at once, in the sandbox.
    Processes {
        most: usize,
    },
    /// It wrote more than `most` bytes to files.
    Files {
        most: u64,
    },
    /// The judge asked for it.
    Asked,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// `code` is the system's own: a signal, or an exception.
    Crash {
        cause: Cause,
        code: i32,
    },
}

/// Why the system ended a program.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    /// It gave up by itself, as after a failed `assert`.
    Abort,
    /// On Unix, a stack overflow is one too.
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
