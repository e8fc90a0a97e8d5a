//! Keeps the last lines of an interaction, both directions in order.

use std::collections::VecDeque;

use judge_process::Side;

const LINES_KEPT: usize = 12;
const LONGEST_LINE: usize = 400;

#[derive(Debug, Default)]
pub struct Transcript {
    /// The last lines, each with its newline if it had one.
    pub lines: VecDeque<(Side, Vec<u8>)>,
    /// This many lines came before `lines`.
    pub skipped: u64,
}

impl Transcript {
    pub fn record(&mut self, side: Side, mut said: &[u8]) {
        if let Some(cut) = memchr::memrchr_iter(b'\n', said).nth(LINES_KEPT) {
            let whole_lines = self.lines.drain(..).filter(|(_, line)| line.ends_with(b"\n")).count();
            self.skipped += (whole_lines + memchr::memchr_iter(b'\n', &said[..=cut]).count()) as u64;
            said = &said[cut + 1..];
        }
        for piece in said.split_inclusive(|&byte| byte == b'\n') {
            if !self.lines.back().is_some_and(|(speaker, line)| *speaker == side && !line.ends_with(b"\n")) {
                self.lines.push_back((side, Vec::new()));
            }
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(piece.iter().take(LONGEST_LINE.saturating_sub(line.len())));
                if piece.ends_with(b"\n") && !line.ends_with(b"\n") {
                    line.push(b'\n');
                }
            }
            if self.lines.len() > LINES_KEPT {
                self.lines.pop_front();
                self.skipped += 1;
            }
        }
    }
}
