//! Says what a submission will send where, and what came of it.

use std::path::Path;

use judge_base::files;
use judge_base::text::{visible, visible_lines};
use judge_engine::operations::{bundle, submit};
use judge_remote::Details;
use judge_remote::api::{Judgement, JudgementType};

use super::terminal::{DIM, GREEN, RED, YELLOW, paint};
use super::{Remark, Table};

pub fn order(bundled: &bundle::Report, details: &Details) -> String {
    let rows = what_goes_where(bundled, details).into_iter();
    Table(rows.map(|row| vec![paint(DIM, row.label), visible(row.text)]).collect()).render()
}

pub fn what_goes_where(bundled: &bundle::Report, details: &Details) -> Vec<Remark> {
    let bundle::Report { solver, path, bundle, .. } = bundled;
    let send = format!("{} as {} ({})", files::shown(solver), files::shown(path), bundle.size());
    let rows = [("send", send)].into_iter().chain(details.iter().cloned());
    rows.map(|(label, value)| Remark::new(label, value)).collect()
}

/// `saved` is the file that the bundle is kept in.
pub fn outcome(report: &submit::Report, saved: &Path) -> String {
    match report {
        submit::Report::Judged(judgement) => verdict(judgement),
        submit::Report::TakenByExtension => {
            "cph-submit has taken it; the verdict will be in your browser\n".into()
        }
        // The path and the address are given in any case: some sites take a file, and a tab can get lost.
        submit::Report::LeftToUser { page, is_copied, is_opened } => {
            let copied = if *is_copied { "on the clipboard, and in" } else { "in" };
            let opened = if *is_opened { "on the page that has opened:" } else { "at" };
            let saved = visible(saved.as_os_str().as_encoded_bytes());
            format!("The source is {copied} {saved}\nSubmit it {opened} {}\n", visible(page))
        }
    }
}

fn verdict(Judgement { kind, text, feedback }: &Judgement) -> String {
    let colour = match kind {
        JudgementType::Accepted => GREEN,
        JudgementType::Rejected => RED,
        JudgementType::JudgeError => YELLOW,
    };
    let feedback =
        feedback.as_ref().map(|feedback| visible_lines(feedback.trim()) + "\n").unwrap_or_default();
    format!("{}\n{feedback}", paint(colour.bold(), visible(text)))
}
