//! Says what an import read in a statement, and what it left.

use std::io;

use judge_base::files;
use judge_base::text::{counted, visible};
use judge_engine::operations::import::{KeptSetting, NoSpec, Report, Written};
use judge_engine::workspace::hints;
use judge_inputs::spec::{Origin, Source};

use super::placed;
use super::terminal::{self, BOLD, YELLOW, paint};

pub fn print(report: &Report) -> io::Result<()> {
    let problem = &report.problem;
    let mut lines = Vec::new();
    if report.is_new {
        lines.extend(problem.sources().map(|(_, path)| format!("created {}", files::shown(path))));
    }
    let settings: Vec<String> =
        report.settings.iter().filter(|line| !line.starts_with("title ")).map(visible).collect();
    lines.extend((!settings.is_empty()).then(|| format!("set {}", settings.join(", "))));
    lines.extend(report.kept_settings.iter().map(|KeptSetting { own, stated }| {
        paint(YELLOW, visible(format!("kept your {own}, where the statement has {stated}")))
    }));
    lines.extend(placed::render(&report.samples).lines().map(String::from));
    lines.extend(report.interactions.iter().map(|path| format!("sample to read: {}", files::shown(path))));
    lines.push(file_line(&report.statement));
    match &report.spec {
        Ok((_, written)) if written.is_kept => lines.push(file_line(written)),
        Ok((source, written)) => lines.extend(spec_lines(source, written)),
        Err(_) => {}
    }
    let title = visible(problem.settings.title.as_deref().unwrap_or_default());
    let heading = format!("{}  {title}", paint(BOLD, visible(&problem.name)));
    terminal::print(&format!("{}\n  {}\n", heading.trim_end(), lines.join("\n  ")))?;
    print_advice(report);
    Ok(())
}

fn file_line(written: &Written) -> String {
    let path = files::shown(&written.path);
    if written.is_kept { paint(YELLOW, format!("kept your {path}")) } else { format!("wrote {path}") }
}

fn spec_lines(source: &Source, written: &Written) -> Vec<String> {
    let mut remarks = Vec::from_iter(source.is_layout_guessed.then(|| ("guessed", "the layout".to_owned())));
    remarks.extend(source.constraints.iter().filter_map(|constraint| match &constraint.origin {
        Origin::Statement => None,
        Origin::Repaired(note) => Some(("repaired", format!("{} ({note})", constraint.text))),
        Origin::Guess => Some(("guessed", constraint.text.clone())),
    }));
    remarks.extend(source.unread.iter().map(|sentence| ("unread", sentence.clone())));
    let is_whole = remarks.iter().all(|(label, _)| *label == "repaired");
    let extent = if is_whole { "read whole" } else { "read in part" };
    let summary =
        format!("{}: {}, {extent}", file_line(written), counted(source.constraints.len(), "constraint"));
    let remarks = remarks
        .iter()
        .map(|(label, text)| format!("  {} {}", paint(YELLOW, format!("{label:8}")), visible(text)));
    [summary].into_iter().chain(remarks).collect()
}

fn print_advice(report: &Report) {
    let problem = &report.problem;
    let is_spec_kept = report.spec.as_ref().is_ok_and(|(_, written)| written.is_kept);
    if is_spec_kept || report.statement.is_kept || !report.kept_settings.is_empty() {
        terminal::note("`judge import --force` replaces what was kept");
    }
    match report.spec {
        Err(NoSpec::Interactive) if problem.lacks_interactor() => {
            terminal::note(&hints::interactive(&problem.name))
        }
        Err(NoSpec::NoClass) => terminal::note("no input.spec was written, since the solver is no class"),
        Err(NoSpec::NotUnderstood) => {
            terminal::note("no input.spec was written, since the format of the input was not understood")
        }
        _ => {}
    }
    if report.samples.is_empty() && report.interactions.is_empty() {
        terminal::note("no sample was found in the statement");
    }
    if problem.lacks_checker() {
        terminal::note(&hints::missing_checker(&problem.name));
    }
    if let [first, ..] = &report.rejections[..] {
        let count = counted(report.rejections.len(), "case");
        terminal::warn(&format!(
            "input.spec rejects {count} of yours, first {}: {}",
            first.case, first.reason
        ));
    }
}
