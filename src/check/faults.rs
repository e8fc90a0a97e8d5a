//! What the facts of a run say, before anyone looks at its output.

use crate::limits::{Limits, Size, Time};
use crate::process::{Ended, Exit, Stop, Talk};
use crate::program::Program;
use crate::text;
use crate::verdict::{Fault, Verdict};

const RECURSION: &str = "; is a recursion too deep, or endless?";

/// The limit that `program` broke, or how it crashed. `limits.output` is the one that was in force.
pub fn fault_of_run(program: &Program, ended: &Ended, limits: &Limits) -> Option<Fault> {
    let (facts, usage) = (&ended.facts, &ended.facts.usage);
    let (time_limit, memory_limit) = (Time(limits.time), Size(limits.memory));
    let crashed = facts.stop.is_none() && facts.exit != Exit::Code(0);
    let heap_ran_out =
        crashed && program.out_of_memory.as_ref().is_some_and(|sign| ended.stderr.contains(sign));
    Some(if ended.flooded {
        Verdict::OutputLimit.because(format!("printed more than {}", Size(limits.output_given(0))))
    } else if let Some(Stop::Memory { mostly_stack }) = facts.stop {
        let hint = if mostly_stack { RECURSION } else { "" };
        Verdict::MemoryLimit.because(format!("stopped on passing the limit of {memory_limit}{hint}"))
    } else if usage.memory > limits.memory {
        // The stack ends at the limit.
        let overflowed =
            facts.exit == Exit::Signal(libc::SIGSEGV) || ended.stderr.contains("overflowed its stack");
        let hint = if overflowed { RECURSION } else { "" };
        Verdict::MemoryLimit
            .because(format!("used {}; the limit is {memory_limit}{hint}", Size(usage.memory)))
    } else if heap_ran_out {
        Verdict::MemoryLimit.because(format!("ran out of heap under the limit of {memory_limit}"))
    } else if facts.stop == Some(Stop::Cpu) {
        Verdict::TimeLimit.because(format!("stopped after {}; the limit is {time_limit}", Time(usage.cpu)))
    } else if usage.cpu > limits.time {
        Verdict::TimeLimit.because(format!("took {}; the limit is {time_limit}", Time(usage.cpu)))
    } else if let Some(Stop::Idle { .. }) = facts.stop {
        let (wall, cpu) = (Time(usage.wall), Time(usage.cpu));
        Verdict::TimeLimit.because(format!("idle: stopped after {wall}, having used only {cpu} of CPU"))
    } else if crashed {
        Verdict::RuntimeError.because(match crash_line(&ended.stderr) {
            Some(line) => format!("{}: {}", facts.exit, text::shortened(&line, 300)),
            None => facts.exit.to_string(),
        })
    } else {
        return None;
    })
}

/// How a checker, an interactor or another of the problem's own programs went wrong, in a few words.
pub fn trouble(ended: &Ended, limits: &Limits) -> String {
    let fault = fault_of_run(&Program::default(), ended, limits);
    fault.map_or_else(|| ended.facts.exit.to_string(), |fault| fault.message)
}

/// Gives the verdict of an interaction to the side that failed first.
/// `solver` is the fault of its run, and `ruling` what the interactor made of it.
pub fn blame(talk: &Talk, solver: Option<Fault>, ruling: Option<Fault>) -> Option<Fault> {
    let is_idle = |ended: &Ended| matches!(ended.facts.stop, Some(Stop::Idle { .. }));
    // An interactor may run out of time on what a solver that has failed already left behind.
    let outlasted = talk.interactor.facts.stop == Some(Stop::Cpu);
    if ruling.is_some() && !outlasted && (!talk.solver_left_first || is_idle(&talk.interactor)) {
        return ruling;
    }
    match solver {
        Some(mut fault) if fault.verdict == Verdict::TimeLimit && is_idle(&talk.solver) => {
            fault.message += if talk.solver_was_deaf {
                "; the solver keeps writing and does not read the replies"
            } else if talk.solver_left_first {
                "; both sides were waiting to read: is the output flushed after every query?"
            } else {
                "; the interactor had finished, but the solver did not exit"
            };
            Some(fault)
        }
        solver => solver.or(ruling),
    }
}

/// The line of stderr that best says why a program died.
fn crash_line(stderr: &str) -> Option<String> {
    const SIGNS: [&str; 7] = [
        "has overflowed its stack",
        "memory allocation of",
        "Exception in thread",
        "runtime error:",
        "SUMMARY: ",
        "Assertion",
        "what():",
    ];
    let lines: Vec<&str> = stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if let Some((index, place)) =
        lines.iter().enumerate().find_map(|(index, line)| Some((index, &line[line.find("panicked at ")?..])))
    {
        return Some(format!("{place} {}", lines.get(index + 1).unwrap_or(&"")));
    }
    let telling = lines.iter().find(|line| SIGNS.iter().any(|sign| line.contains(sign)));
    telling.or(lines.last()).map(|line| line.to_string())
}
