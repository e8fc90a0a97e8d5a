//! Reads a paste from the terminal, with lines of any length.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use judge_base::cancel::Cancel;
use judge_engine::workspace::case_writer::CaseText;
use judge_process::desktop::{END_OF_INPUT, LONGEST_PASTED_LINE};
use judge_process::{Keys, Stdin};

use crate::report::terminal::{self, BOLD, paint};

const CTRL_D: u8 = 0x04;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const DELETE: u8 = 0x7f;

/// `other_ways` says how else a text with long lines can be given.
pub fn take(what: &str, other_ways: &str, cancel: &Cancel) -> Result<CaseText> {
    let keys = Keys::open().filter(Keys::stop_line_editing);
    let prompt = paint(BOLD, format!("Paste the {what},"));
    terminal::eprint(&format!("{prompt} then {END_OF_INPUT} on an empty line:\n"));
    let mut pasted = Vec::new();
    if keys.is_some() {
        let read = read_keys(&mut pasted, cancel);
        cancel.check()?;
        read?;
    } else {
        Stdin(cancel).read_to_end(&mut pasted).context("cannot read the terminal")?;
        ensure!(
            pasted.split(|&byte| byte == b'\n').all(|line| line.len() < LONGEST_PASTED_LINE),
            "this terminal cuts pasted lines off at {LONGEST_PASTED_LINE} bytes; use {other_ways}"
        );
    }
    if pasted.last().is_some_and(|&byte| byte != b'\n') {
        terminal::eprint("\n");
        pasted.push(b'\n');
    }
    CaseText::read(&pasted[..])
}

/// The keys are read one by one, since what follows Ctrl-D belongs to the next paste.
fn read_keys(pasted: &mut Vec<u8>, cancel: &Cancel) -> Result<()> {
    let mut key = [0];
    while Stdin(cancel).read(&mut key).context("cannot read the terminal")? == 1 {
        match key[0] {
            // Linux holds a Ctrl-D that was typed ahead as a zero.
            CTRL_D | 0 => break,
            BACKSPACE | DELETE => _ = erase_character(pasted),
            CTRL_U => while erase_character(pasted) {},
            byte => pasted.push(byte),
        }
    }
    Ok(())
}

/// Returns false at the start of a line.
fn erase_character(pasted: &mut Vec<u8>) -> bool {
    let last = pasted.iter().rposition(|byte| byte & 0xc0 != 0x80).filter(|&at| pasted[at] != b'\n');
    let Some(start) = last else { return false };
    pasted.truncate(start);
    let _ = terminal::print_raw(b"\x08 \x08");
    true
}
