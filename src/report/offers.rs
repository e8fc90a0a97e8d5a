//! Shows the inputs that a probe offers for checking by hand.

use judge_base::files;
use judge_base::text::{self, visible_lines};
use judge_engine::search::Offer;
use judge_engine::search::probe::Report;

use super::diff::Gutter;
use super::probe::{labelled, unread_lines};
use super::terminal::{BOLD, DIM, PLAIN, YELLOW, heading, paint};

const MOST_LINES: usize = 3;

pub fn introduction(report: &Report) -> String {
    let mut text =
        "\nOnly you can tell whether these answers are right. Each input is of a kind that no case is.\n"
            .to_owned();
    if let Some(doubt) = &report.offers_doubt {
        text += &labelled("doubt", "they may be illegal, since input.spec is not certain");
        text += &unread_lines(&doubt.unread);
    }
    text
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
