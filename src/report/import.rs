//! Says what an import read in a statement, and what it left.

use std::io;

use judge_base::files;
use judge_base::limits::Time;
use judge_base::text::{counted, visible};
use judge_engine::import::Imported;
use judge_engine::operations::import::{KeptSetting, NoSpec, Report, Written};
use judge_engine::workspace::hints;
use judge_inputs::spec::{Origin, Source};

use super::terminal::{self, BOLD, YELLOW, paint};
use super::{Remark, placed};

const MOST_LISTED: usize = 10;

pub fn print(report: &Report) -> io::Result<()> {
    terminal::print(&summary(report))?;
    advice(report).iter().for_each(Remark::eprint);
    Ok(())
}

fn summary(report: &Report) -> String {
    let problem = &report.problem;
    let mut lines = Vec::new();
    if report.is_new {
        lines.extend(problem.sources().map(|(_, path)| format!("created {}", files::shown(path))));
    }
    let settings: Vec<String> =
        report.settings.iter().filter(|line| !line.starts_with("title ")).map(visible).collect();
    lines.extend((!settings.is_empty()).then(|| format!("set {}", settings.join(", "))));
    lines.extend(kept_lines(report));
    lines.extend(placed::render(&report.samples).lines().map(String::from));
    lines.extend(report.interactions.iter().map(|path| format!("sample to read: {}", files::shown(path))));
    lines.push(file_line(&report.statement));
    match &report.spec {
        Ok((_, written)) if written.is_kept => lines.push(file_line(written)),
        Ok((source, written)) => lines.extend(spec_lines(source, &file_line(written))),
        Err(_) => {}
    }
    let title = visible(problem.settings.title.as_deref().unwrap_or_default());
    let heading = format!("{}  {title}", paint(BOLD, visible(&problem.name)));
    format!("{}\n  {}\n", heading.trim_end(), lines.join("\n  "))
}

/// Returns the summary for a reader who has the problem in view.
pub fn brief(report: &Report) -> String {
    let spec = report.spec.as_ref().ok().filter(|(_, written)| !written.is_kept);
    let mut lines = vec![visible(&report.problem.name)];
    lines.extend(placed::render(&report.samples).lines().map(String::from));
    lines.extend(spec.iter().flat_map(|(source, _)| spec_lines(source, "input.spec")));
    lines.extend(kept_lines(report));
    lines.join("\n")
}

fn kept_lines(report: &Report) -> impl Iterator<Item = String> {
    report.kept_settings.iter().map(|KeptSetting { own, stated }| {
        paint(YELLOW, visible(format!("kept your {own}, where the statement has {stated}")))
    })
}

fn file_line(written: &Written) -> String {
    let path = files::shown(&written.path);
    if written.is_kept { paint(YELLOW, format!("kept your {path}")) } else { format!("wrote {path}") }
}

fn spec_lines(source: &Source, file: &str) -> Vec<String> {
    let mut remarks = Vec::from_iter(source.is_layout_guessed.then(|| ("guessed", "the layout".to_owned())));
    remarks.extend(source.constraints.iter().filter_map(|constraint| match &constraint.origin {
        Origin::Statement => None,
        Origin::Repaired(note) => Some(("repaired", format!("{} ({note})", constraint.text))),
        Origin::Guess => Some(("guessed", constraint.text.clone())),
    }));
    remarks.extend(source.unread.iter().map(|sentence| ("unread", sentence.clone())));
    let is_whole = remarks.iter().all(|(label, _)| *label == "repaired");
    let extent = if is_whole { "read whole" } else { "read in part" };
    let summary = format!("{file}: {}, {extent}", counted(source.constraints.len(), "constraint"));
    let remarks = remarks
        .iter()
        .map(|(label, text)| format!("  {} {}", paint(YELLOW, format!("{label:8}")), visible(text)));
    [summary].into_iter().chain(remarks).collect()
}

pub fn advice(report: &Report) -> Vec<Remark> {
    let problem = &report.problem;
    let mut advice = Vec::new();
    let mut note = |text: &str| advice.push(Remark::new("note", text));
    let is_spec_kept = report.spec.as_ref().is_ok_and(|(_, written)| written.is_kept);
    if is_spec_kept || report.statement.is_kept || !report.kept_settings.is_empty() {
        note("`judge import --force` replaces what was kept");
    }
    match report.spec {
        Err(NoSpec::Interactive) if problem.lacks_interactor() => note(&hints::interactive(&problem.name)),
        Err(NoSpec::NoClass) => note("no input.spec was written, since the solver is no class"),
        Err(NoSpec::NotUnderstood) => {
            note("no input.spec was written, since the format of the input was not understood")
        }
        _ => {}
    }
    if problem.settings.time_limit.is_none() && !problem.is_leetcode() {
        let usual = Time(problem.settings.limits().time);
        note(&format!("no time limit was found, so it is {usual}; problem.toml takes `time-limit`"));
    }
    if report.samples.is_empty() && report.interactions.is_empty() {
        note("no sample was found in the statement");
    }
    if problem.lacks_checker() {
        note(&hints::missing_checker(&problem.name));
    }
    if let [first, ..] = &report.rejections[..] {
        let count = counted(report.rejections.len(), "case");
        let warning = format!("input.spec rejects {count} of yours, first {}: {}", first.case, first.reason);
        advice.push(Remark::new("warning", warning));
    }
    advice
}

/// Warns of the files in a folder or a zip that made no case.
pub fn unpaired(imported: &Imported) -> Vec<Remark> {
    let listed = imported.unpaired.iter().take(MOST_LISTED).map(|(file, lack)| format!("{file}: {lack}"));
    let more = imported.unpaired.len().checked_sub(MOST_LISTED).filter(|&more| more > 0);
    let all = listed.chain(more.map(|more| counted(more, "more file")));
    all.map(|text| Remark::new("warning", format!("could not pair {text}"))).collect()
}
