//! Prints an interaction as it happens.

use std::io;

use judge_base::text;
use judge_engine::run::Event;
use judge_process::Side;

use super::evidence::speaker;
use super::terminal::{self, paint};
use super::{Progress, Subscriber};

#[derive(Default)]
pub struct Live {
    /// `mid_line` is the side that has started a line and not ended it.
    mid_line: Option<Side>,
}

impl Live {
    pub fn end_line(&mut self) {
        if self.mid_line.take().is_some() {
            let _ = terminal::print("\n");
        }
    }
}

impl Subscriber for Live {
    fn on_event(&mut self, event: &Event, _: &Progress) -> io::Result<()> {
        let &Event::Message(side, ref message) = event else { return Ok(()) };
        if self.mid_line != Some(side) {
            self.end_line();
        }
        let (sign, colour) = speaker(side);
        let mut shown = String::new();
        for piece in message.split_inclusive(|&byte| byte == b'\n') {
            let opening = if self.mid_line.is_none() { format!("{sign} ") } else { String::new() };
            let line = piece.strip_suffix(b"\n");
            shown += &paint(colour, opening + &text::visible(line.unwrap_or(piece)));
            shown.extend(line.map(|_| '\n'));
            self.mid_line = line.is_none().then_some(side);
        }
        // The verdict is still worth having when the reader has left.
        let _ = terminal::print(&shown);
        Ok(())
    }
}
