//! Shows what a probe found, for people and as JSON.

use std::io;

use judge_base::files;
use judge_base::limits::{Limits, Size, Time};
use judge_base::text::{self, counted, visible};
use judge_base::verdict::Fault;
use judge_engine::search::probe::{Report, Reported};
use judge_engine::search::{Doubt, Finding, Saved, Tally};
use serde::Serialize;

use super::json::{self, SourceLine, milliseconds};
use super::terminal::{DIM, GREEN, RED, YELLOW, paint};
use super::{Remark, evidence, failure, plot, remark};

/// `title` is safe to show already. `brute_cases` is the number of cases that the brute passed.
pub fn finding(reported: &Reported, title: &str, brute_cases: Option<usize>) -> String {
    let Reported { finding, diagnosis, hotspot, saved, .. } = reported;
    let path = saved.as_ref().map(|saved| files::shown(saved.input())).unwrap_or_default();
    let mut block = failure::render(title, &finding.observation.outcome, &path);
    block.extend(diagnosis.as_ref().map(failure::in_debug_build));
    block.extend(hotspot.as_ref().map(evidence::hotspot));
    block + &remark::render(remarks(reported, brute_cases))
}

pub fn remarks(reported: &Reported, brute_cases: Option<usize>) -> Vec<Remark> {
    let Reported { finding, shape, sizes, script, doubt, saved, .. } = reported;
    let mut remarks = Vec::new();
    if finding.observation.is_of_debug_build {
        remarks.push(Remark::new("note", super::proof::DEBUG_CRASH));
    }
    remarks.extend(answer_source(finding, brute_cases));
    remarks.push(Remark::new("shape", format!("{shape}, {sizes}")));
    remarks.extend(
        script.iter().map(|path| Remark::new("hack", format!("{} prints this input", files::shown(path)))),
    );
    let is_saved = saved.as_ref().and_then(Saved::case).is_some();
    remarks.extend(doubt.iter().flat_map(|doubt| reasons_for(doubt, is_saved)));
    remarks
}

/// Says why an input may be illegal.
pub(super) fn reasons_for(doubt: &Doubt, is_saved: bool) -> Vec<Remark> {
    let guesses = doubt.has_guesses.then_some("has lines that are marked as guesses");
    let unread_part = (!doubt.unread.is_empty()).then_some("does not hold all that the statement promises");
    let reasons = Vec::from_iter(guesses.into_iter().chain(unread_part)).join(", and ");
    let fate = if is_saved { "" } else { ", so it is not saved as a case" };
    let first = Remark::new("doubt", format!("this input may be illegal{fate}: input.spec {reasons}"));
    [first].into_iter().chain(unread(&doubt.unread)).collect()
}

pub fn unread(sentences: &[String]) -> impl Iterator<Item = Remark> {
    sentences.iter().map(|sentence| Remark::new("unread", sentence))
}

/// Says whose answer a finding expects, and how far that can be trusted.
pub(super) fn answer_source(finding: &Finding, brute_cases: Option<usize>) -> Option<Remark> {
    let text = match brute_cases.filter(|_| finding.observation.answer.is_some())? {
        0 => "the brute's, which no case has put to the test".into(),
        cases => format!("the brute's, which passes {}", counted(cases, "case")),
    };
    Some(Remark::new("answer", text))
}

/// Returns the plot, what was tried, and the last line.
pub fn conclusion(report: &Report, limits: &Limits) -> String {
    let plot = report.growth.as_ref().map(|growth| plot::render(growth) + "\n").unwrap_or_default();
    let gaps = in_yellow(gaps(report, "--duration gives it longer"));
    format!("{plot}{}{}\n{gaps}", remark::render(tried(report, limits)), headline(report))
}

/// Says what a probe that found nothing has tried.
pub fn tried(report: &Report, limits: &Limits) -> Vec<Remark> {
    if !report.findings.is_empty() {
        return Vec::new();
    }
    let Tally { worst, slowest, .. } = &report.tally;
    let time = format!("{} of {}", Time(worst.cpu), Time(limits.time));
    let memory = format!("{} of {}", Size(worst.memory), Size(limits.memory));
    vec![
        Remark::new(
            "tried",
            format!("small inputs, and up to {}: {}", report.greatest, report.shapes.join("; ")),
        ),
        Remark::new("worst", format!("{time} on {slowest}; {memory}")),
    ]
}

pub fn headline(report: &Report) -> String {
    let took = paint(DIM, format!("in {}", Time(report.elapsed)));
    if !report.findings.is_empty() {
        let name = |one: &Reported| format!("{} on {}", one.finding.verdict(), visible(&one.shape));
        let found: Vec<String> = report.findings.iter().map(name).collect();
        return format!("{}: {} {took}", paint(RED.bold(), "failed"), found.join("; "));
    }
    let Tally { inputs, checked, in_debug_build, .. } = report.tally;
    let mut parts = vec![counted(inputs, "input")];
    parts.extend(match in_debug_build {
        0 => None,
        count if count < inputs => Some(format!("{count} in the debug build too")),
        _ => Some("in the debug build too".into()),
    });
    parts.push(answers_checked(checked));
    format!("{} {took}: {}", paint(GREEN.bold(), "nothing found"), parts.join(", "))
}

/// Returns what a brief probe says where it has found nothing.
pub fn brief_conclusion(report: &Report) -> String {
    format!(
        "{}: {}, up to {}, slowest {}, {}\n{}",
        paint(GREEN.bold(), "a brief probe found nothing"),
        counted(report.tally.inputs, "input"),
        visible(&report.greatest),
        Time(report.tally.worst.cpu),
        answers_checked(report.tally.checked),
        in_yellow(gaps(report, "`judge probe` takes longer")),
    )
}

fn answers_checked(count: usize) -> String {
    if count == 0 { "no answer checked".into() } else { format!("{} checked", counted(count, "answer")) }
}

/// Lists what a probe that found nothing did not try, and its doubts. `advice` says how to give it more time.
pub fn gaps(report: &Report, advice: &str) -> Vec<String> {
    let mut gaps = Vec::new();
    if !report.findings.is_empty() {
        return gaps;
    }
    if report.shapes_left_out > 0 {
        gaps.push(format!(
            "there was no time for {}; {advice}",
            counted(report.shapes_left_out, "more shape")
        ));
    }
    if !report.unreached.is_empty() {
        gaps.push(format!("no input had {}", report.unreached.join(", or ")));
    }
    gaps.extend(report.doubts.iter().map(|doubt| format!("doubt: {doubt}")));
    gaps
}

fn in_yellow(lines: Vec<String>) -> String {
    lines.iter().map(|line| paint(YELLOW, visible(line)) + "\n").collect()
}

#[derive(Default, Serialize)]
struct Document<'a> {
    version: u32,
    findings: Vec<JsonFinding<'a>>,
    growth: Vec<JsonPoint>,
    exponent: Option<f64>,
    forecast_ms: Option<f64>,
    inputs: usize,
    answers_checked: usize,
    worst_cpu_ms: f64,
    shapes_left_out: usize,
    bounds_not_reached: &'a [String],
    doubts: Vec<String>,
    to_check: Vec<JsonOffer>,
}

#[derive(Serialize)]
struct JsonOffer {
    input: String,
    output: String,
    lines: Vec<usize>,
}

#[derive(Default, Serialize)]
struct JsonFinding<'a> {
    verdict: &'static str,
    shape: &'a str,
    case: Option<&'a str>,
    message: String,
    debug: bool,
    input: Option<String>,
    guessed: bool,
    unread: Vec<String>,
    location: Option<SourceLine>,
    generator: Option<String>,
}

#[derive(Serialize)]
struct JsonPoint {
    size: u64,
    cpu_ms: f64,
    memory_kib: u64,
}

pub fn print_json(report: &Report) -> io::Result<()> {
    let findings = report.findings.iter().map(
        |Reported { finding, shape, diagnosis, hotspot, script, doubt, saved, .. }| {
            let outcomes = [&finding.observation.outcome].into_iter().chain(diagnosis);
            let crash = outcomes.clone().find_map(|outcome| outcome.location.as_deref());
            let messages: Vec<&str> = outcomes.filter_map(|outcome| outcome.message.as_deref()).collect();
            JsonFinding {
                verdict: finding.verdict().code(),
                shape,
                case: saved.as_ref().and_then(Saved::case),
                input: saved.as_ref().map(|saved| saved.input().to_string_lossy().into()),
                guessed: doubt.as_ref().is_some_and(|doubt| doubt.has_guesses),
                unread: doubt.iter().flat_map(|doubt| &doubt.unread).map(visible).collect(),
                message: text::visible_lines(&messages.join("; in the debug build, ")),
                debug: finding.observation.is_of_debug_build,
                location: crash.or(hotspot.as_ref().map(|hotspot| &hotspot.location)).map(SourceLine::of),
                generator: script.as_ref().map(|path| path.to_string_lossy().into()),
            }
        },
    );
    let points = report.growth.iter().flat_map(|growth| &growth.points).map(|point| JsonPoint {
        size: point.size,
        cpu_ms: milliseconds(point.cpu),
        memory_kib: point.memory / 1024,
    });
    let fit = report.growth.as_ref().and_then(|growth| growth.fit);
    json::print_line(&Document {
        version: 1,
        findings: findings.collect(),
        growth: points.collect(),
        exponent: fit.map(|fit| (fit.exponent * 100.0).round() / 100.0),
        forecast_ms: fit.map(|fit| milliseconds(fit.forecast)),
        inputs: report.tally.inputs,
        answers_checked: report.tally.checked,
        worst_cpu_ms: milliseconds(report.tally.worst.cpu),
        shapes_left_out: report.shapes_left_out,
        bounds_not_reached: &report.unreached,
        doubts: report.doubts.iter().map(visible).collect(),
        to_check: Vec::from_iter(report.offers.iter().map(|offer| JsonOffer {
            input: String::from_utf8_lossy(&offer.input).into(),
            output: String::from_utf8_lossy(&offer.output).into(),
            lines: offer.lines.iter().map(|location| location.line).collect(),
        })),
    })
}

/// Prints the document for a solver that cannot run at all.
pub fn print_fault_as_json(fault: &Fault) -> io::Result<()> {
    let message = text::visible_lines(&fault.message);
    let finding = JsonFinding { verdict: fault.verdict.code(), message, ..JsonFinding::default() };
    json::print_line(&Document { version: 1, findings: vec![finding], ..Document::default() })
}
