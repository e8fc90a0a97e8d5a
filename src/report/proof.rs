//! Says how a bundle fared.

use judge_base::files;
use judge_base::limits::Time;
use judge_base::text::visible;
use judge_base::verdict::Verdict;
use judge_engine::operations::bundle::{Failure, Proof, Report};
use judge_engine::run::Standing;
use judge_engine::workspace::hints;

use super::terminal::{self, GREEN, paint};
use super::{Remark, failure, remark};

pub const DEBUG_CRASH: &str =
    "only the debug build stops here; the normal one goes on, and may answer wrongly";
const FRESH_MEMORY: &str = "only the debug build answers so, where fresh memory holds other bytes; is a variable read before it is set?";

/// Prints to stderr, since stdout is for the bundle. `unbundled` gives the command that judges the solution itself
/// on a case, in the debug build or not.
pub fn print(report: &Report, unbundled: impl Fn(Option<&str>, bool) -> String) {
    terminal::eprint(&passed(report).unwrap_or_default());
    if let Some(failure @ Failure { case, outcome, is_of_debug_build }) = failure_of(report) {
        let name = case.as_ref().map(|case| &*case.name);
        let title = format!("{} bundle  {}", report.choice.problem.name, name.unwrap_or_default());
        let input = case.as_ref().map(|case| files::shown(&case.input)).unwrap_or_default();
        terminal::eprint(&failure::render(&visible(title.trim_end()), outcome, &input));
        terminal::eprint(&remark::render(in_debug_build(failure)));
        terminal::eprint(&failure::command_hint("unbundled", &unbundled(name, *is_of_debug_build)));
    }
    remarks(report).iter().for_each(Remark::eprint);
}

pub fn failure_of(report: &Report) -> Option<&Failure> {
    report.proof.as_ref()?.failure.as_ref().filter(|_| report.standing() > Standing::AsExpected)
}

/// Says all but that the bundle passed, and how it failed.
pub fn remarks(report: &Report) -> Vec<Remark> {
    let Report { choice, excess, proof, .. } = report;
    let mut remarks = Vec::from_iter(excess.iter().map(|excess| Remark::new("error", excess)));
    let Some(row) = proof.as_ref().and_then(Proof::row) else { return remarks };
    let mut say = |label, text| remarks.push(Remark::new(label, text));
    match if report.standing() == Standing::Failed { Standing::Failed } else { row.standing() } {
        Standing::AsExpected => {}
        Standing::Unknown if report.is_only_compiled() => {
            say(
                "warning",
                format!("the bundle compiles, but {}", hints::missing_interactor(&choice.problem)),
            );
        }
        Standing::Unknown if row.is_undecided() => {
            let hint = hints::missing_checker(&choice.problem.name);
            say("warning", format!("the bundle runs, but its output differs from the expected one: {hint}"));
        }
        Standing::Unknown => {
            let folder = files::shown(&choice.problem.cases);
            say("error", format!("nothing proves the bundle: {folder} has no case with an expected output"));
        }
        Standing::Failed | Standing::JudgeError => {
            match failure_of(report) {
                Some(Failure { case: Some(_), .. }) => remarks.extend(differences(report)),
                Some(_) => {}
                None => remarks.extend(
                    row.broken_promise()
                        .map(|breach| Remark::new("error", format!("the bundle is meant to {breach}"))),
                ),
            }
            let target = target(report).map(|target| format!(" ({target})")).unwrap_or_default();
            remarks.push(Remark::new(
                "note",
                format!("the bundle{target} is kept in {}", files::shown(&report.path)),
            ));
        }
    }
    remarks
}

/// Says why a failure of the bundle may not show in `judge test`.
pub fn differences(Report { choice, proof, .. }: &Report) -> impl Iterator<Item = Remark> {
    let site = choice.site.as_ref().map_or("the site", |site| &site.name);
    let differences = proof.iter().flat_map(|proof| &proof.differences);
    differences
        .map(move |difference| Remark::new("note", format!("it was judged as on {site}, where {difference}")))
}

/// Returns words such as `Rust 2015 for domjudge`, or `c++23 for codeforces`.
fn target(Report { choice, bundle, proof, .. }: &Report) -> Option<String> {
    let standard = proof.as_ref().and_then(|proof| proof.standard.as_deref());
    let language = if bundle.edition().is_some() { "Rust " } else { "" };
    let runtime = Some(bundle.upload.language.clone()).filter(|name| name == "pypy");
    let built = standard.map(|name| format!("{language}{}", name.replace("++2b", "++23"))).or(runtime);
    let words = [built, choice.site.as_ref().map(|site| format!("for {}", site.name))];
    words.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
}

pub fn passed(report: &Report) -> Option<String> {
    let row = report
        .proof
        .as_ref()?
        .row()
        .filter(|row| [row.standing(), report.standing()] == [Standing::AsExpected; 2])?;
    let count = |verdict| row.results().filter(|(_, outcome)| outcome.verdict == verdict).count();
    let mut parts = vec![format!("{} AC", count(Verdict::Accepted))];
    parts.extend(
        Some(count(Verdict::Unchecked)).filter(|count| *count > 0).map(|count| format!("{count} UNCHECKED")),
    );
    parts.extend(super::score::total(row));
    parts.extend(row.slowest().map(|time| format!("slowest {}", Time(time))));
    parts.push(report.bundle.size().to_string());
    parts.extend(target(report));
    Some(format!("{}: {}\n", paint(GREEN.bold(), "the bundle passed"), visible(parts.join(", "))))
}

/// Explains a failure that only the debug build has.
pub fn in_debug_build(failure: &Failure) -> Option<Remark> {
    let note = match failure.outcome.verdict {
        Verdict::WrongAnswer => FRESH_MEMORY,
        _ => DEBUG_CRASH,
    };
    failure.is_of_debug_build.then(|| Remark::new("note", note))
}
