//! Shows the inputs that a probe offers for checking by hand.

use judge_base::files;
use judge_base::text::{self, visible_lines};
use judge_engine::search::Offer;
use judge_engine::search::probe::Report;

use super::diff::Gutter;
use super::probe::unread;
use super::terminal::{BOLD, DIM, PLAIN, YELLOW, heading, paint};
use super::{Remark, remark};

const MOST_LINES: usize = 3;

const INTRODUCTION: &str =
    "Only you can tell whether these answers are right. Your cases have no input like these.";

pub fn introduction(report: &Report) -> String {
    format!("\n{INTRODUCTION}\n{}", remark::render(doubts(report)))
}

pub fn doubts(report: &Report) -> Vec<Remark> {
    let Some(doubt) = &report.offers_doubt else { return Vec::new() };
    let first = Remark::new("doubt", "they may be illegal, since input.spec is not certain");
    [first].into_iter().chain(unread(&doubt.unread)).collect()
}

pub fn render(offer: &Offer, number: usize, count: usize) -> String {
    let gutter = Gutter::fitting(None);
    let shown = |name: &str, text: &[u8]| {
        let text = visible_lines(&String::from_utf8_lossy(text));
        heading(name, "") + &text.lines().map(|line| gutter.line(" ", None, line, PLAIN)).collect::<String>()
    };
    let mut block = format!("\n{} {}\n", paint(DIM, "──"), paint(BOLD, format!("check {number} of {count}")));
    block += &shown("input", &offer.input);
    block += &shown("your output", &offer.output);
    if let Some(first) = offer.lines.first() {
        block += &heading("no case runs", &files::shown(&first.file));
    }
    for location in offer.lines.iter().take(MOST_LINES) {
        let code = text::shortened(&visible_lines(location.code.trim()), gutter.room());
        block += &gutter.line(" ", Some(location.line as u64), &code, YELLOW);
    }
    block
}
