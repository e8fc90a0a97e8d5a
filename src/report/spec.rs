//! Shows a draft of input.spec, or how the cases fare against one.

use std::io;

use judge_base::files;
use judge_base::text::{counted, visible, visible_lines};
use judge_engine::operations::spec::{Rejection, Report};
use judge_inputs::spec::{GUESS, Spec};

use super::probe::unread;
use super::remark;
use super::terminal::{self, BOLD, GREEN, RED, paint};

const MOST_SHOWN: usize = 20;

pub fn print(report: &Report) -> io::Result<()> {
    match report {
        Report::Drafted { text, path, cases } => {
            terminal::print(&format!("{}\n", visible_lines(text)))?;
            terminal::eprint(&format!("\nwrote {} from {}\n", files::shown(path), counted(*cases, "case")));
            Ok(())
        }
        Report::Checked { spec, cases, rejections } if rejections.is_empty() => print_pass(spec, *cases),
        Report::Checked { spec, cases, rejections } => {
            let line =
                |one: &Rejection| format!("{}  {}\n", paint(BOLD, visible(&one.case)), visible(&one.reason));
            let lines: String = rejections.iter().take(MOST_SHOWN).map(line).collect();
            let share = format!("{} of {}", rejections.len(), counted(*cases, "case"));
            terminal::print(&format!(
                "{lines}{}: input.spec rejects {share}\n",
                paint(RED.bold(), "failed")
            ))?;
            terminal::print(&remark::render(unread(&spec.unread)))
        }
    }
}

fn print_pass(spec: &Spec, cases: usize) -> io::Result<()> {
    let scale = spec.scale();
    let largest = match scale.unit {
        1 => scale.largest.to_string(),
        unit => (scale.largest as f64 / unit as f64).to_string(),
    };
    let sizes = visible(format!("{} goes up to {largest}", scale.name));
    let passed = paint(GREEN.bold(), "passed");
    terminal::print(&format!("{passed}: input.spec accepts {}; {sizes}\n", counted(cases, "case")))?;
    terminal::print(&remark::render(unread(&spec.unread)))?;
    if spec.has_guesses {
        terminal::note(&format!(
            "some lines are still marked `{GUESS}`; put in the statement's limits, and remove the marks"
        ));
    }
    Ok(())
}
