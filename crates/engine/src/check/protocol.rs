//! The conventions for calling a checker or an interactor, and for reading its decision.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use judge_base::limits::Limits;
use judge_base::text;
use judge_base::verdict::{Award, Ruling, Verdict};
use judge_process::{Ended, Exit, Facts, Stop};

const LONGEST_MESSAGE: usize = 1000;

/// Runtimes print these texts for a crash that exits with 0 (in a thread), 1 or 2, which testlib takes for a
/// decision.
const CRASHES: [&str; 7] = [
    "Traceback (most recent call last):",
    "Exception in thread ",
    "Error: Could not find or load main class",
    "goroutine ",
    "Node.js v",
    "SUMMARY: AddressSanitizer",
    "SUMMARY: UndefinedBehaviorSanitizer",
];

/// testlib and its variants print these texts when they do not accept. Some variants always exit with 0.
const REJECTIONS: [&str; 6] = [
    "wrong answer",
    "wrong output format",
    "unexpected eof",
    "FAIL ",
    "translate:wrong",
    "translate:partial",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
    /// AtCoder's `vis` and `tester` follow this protocol.
    AtCoder,
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text::choose(
            text,
            [
                ("testlib", Self::Testlib),
                ("kattis", Self::Kattis),
                ("cms", Self::Cms),
                ("atcoder", Self::AtCoder),
            ],
        )
    }
}

/// The files that a checker or an interactor is pointed to.
pub struct JuryFiles<'a> {
    pub input: PathBuf,
    /// This file is empty where the case has no answer.
    pub answer: PathBuf,
    /// A checker reads this file, and a testlib interactor writes it.
    pub output: &'a Path,
    pub feedback: PathBuf,
}

impl Protocol {
    /// Returns the arguments of a checker or an interactor. Both take the same.
    pub fn arguments(self, JuryFiles { input, answer, output, feedback }: &JuryFiles) -> Vec<OsString> {
        match self {
            Self::Testlib => [input, *output, answer].map(Into::into).into(),
            Self::Kattis => [input, answer, &feedback.join("")].map(Into::into).into(),
            Self::Cms => [input, answer, *output].map(Into::into).into(),
            Self::AtCoder => [input, *output].map(Into::into).into(),
        }
    }

    /// Returns the exit statuses of an interactor that has not rejected.
    pub fn approvals(self) -> &'static [i32] {
        if self == Self::Kattis { &[42] } else { &[0, 7] }
    }

    /// Reads the decision of a program whose `role` is "checker" or "interactor". Only a checker has a `stdout`.
    pub fn ruling(
        self,
        role: &str,
        (ended, limits): (&Ended, &Limits),
        stdout: &str,
        feedback: &Path,
    ) -> Ruling {
        let failed =
            |reason: &str| Ruling::from(Verdict::JudgeError.because(format!("the {role} failed: {reason}")));
        let crashed = || failed(&(super::trouble(ended, limits) + &self.crash_hint(role, ended)));
        let decided = |verdict, message: &str| {
            let silence =
                (verdict != Verdict::Accepted).then(|| format!("the {role} rejected it without a message"));
            let message =
                Some(text::shortened(message.trim(), LONGEST_MESSAGE)).filter(|text| !text.is_empty());
            Ruling { verdict, message: message.or(silence), award: None }
        };
        // Only the Kattis protocol can say that an output is right and worth nothing.
        let awarded = |award, value: f64, message: &str| {
            let verdict = if value == 0.0 { Verdict::WrongAnswer } else { Verdict::Accepted };
            Ruling { award: Some(award), ..decided(verdict, message) }
        };
        let stderr = &ended.stderr;
        let Facts { stop: None, exit: Exit::Code(code), .. } = ended.facts else {
            return crashed();
        };
        let line_with =
            |starts: &[&str]| stderr.lines().find(|line| starts.iter().any(|start| line.starts_with(start)));
        let points = testlib_points(stderr, code)
            .filter(|_| self == Self::Testlib && line_with(&REJECTIONS).is_none());
        let scored = [stdout, stderr].into_iter().find_map(|text| Some((score_line(text)?, text)));
        if line_with(&CRASHES).is_some() && matches!((self, code), (Self::Testlib, 0..=2) | (Self::Cms, _)) {
            return crashed();
        } else if let Some((award, value)) = points {
            // testlib's `_pc` exits with the points themselves, so the status alone could read as AC.
            return awarded(award, value, stderr);
        }
        match (self, code) {
            (Self::Testlib, 7) => failed("exit status 7 gives points, but it does not say `points X`"),
            (Self::Testlib | Self::AtCoder, 0) => match (line_with(&REJECTIONS), scored) {
                (Some(line), _) if self == Self::Testlib => {
                    let hint =
                        if line.starts_with("translate:") { "; is it `protocol = \"cms\"`?" } else { "" };
                    failed(&format!(
                        "exit status 0 accepts, but it says `{}`{hint}",
                        text::shortened(line, 200)
                    ))
                }
                (_, Some((0.0, text))) => awarded(Award::Score(0.0), 0.0, &last_lines(text)),
                (_, Some((score, _))) => awarded(Award::Score(score), score, ""),
                _ if self == Self::AtCoder => {
                    failed(&format!("it does not say `Score = N`\n{}", last_lines(stderr)))
                }
                _ => decided(Verdict::Accepted, stderr),
            },
            (Self::Cms, 0) => match stdout.lines().next().and_then(finite) {
                Some(share) => awarded(Award::Share(share), share, cms_message(stderr)),
                None => failed("the first line of its stdout is not a number"),
            },
            (Self::Testlib, 1 | 2 | 4 | 8) => decided(Verdict::WrongAnswer, stderr),
            (Self::Testlib, 42 | 43) => failed("exit status 42 or 43 needs `protocol = \"kattis\"`"),
            (Self::Kattis, 42 | 43) => {
                let ruling = match code {
                    42 => decided(Verdict::Accepted, &messages(feedback).unwrap_or_default()),
                    _ => decided(Verdict::WrongAnswer, messages(feedback).as_ref().unwrap_or(stderr)),
                };
                score_file(feedback).map_or_else(|reason| failed(&reason), |award| Ruling { award, ..ruling })
            }
            (Self::Kattis, 0) => failed("exit status 0, where the Kattis protocol wants 42 or 43"),
            _ => crashed(),
        }
    }

    /// Explains a crash that the solver's output may have set off, which is the usual way for a first checker to go
    /// wrong.
    fn crash_hint(self, role: &str, ended: &Ended) -> String {
        let cause = match ended.stderr.to_lowercase() {
            _ if ended.facts.stop == Some(Stop::Cpu) && role == "interactor" => {
                return "\nif the solver never stops asking, have the interactor limit the queries".into();
            }
            _ if ended.facts.stop.is_some() => return String::new(),
            said if said.contains("assertion") => "a failed assertion",
            said if ["traceback", "exception", "panic", "what():"].iter().any(|sign| said.contains(sign)) => {
                "an exception"
            }
            _ => return String::new(),
        };
        let rejection = match self {
            Self::Testlib => "exit with status 1",
            Self::Kattis => "exit with status 43",
            Self::Cms | Self::AtCoder => "give a score of 0",
        };
        format!(
            "\n{cause} counts as the {role}'s own fault; if the solver wrote something wrong, print why and {rejection}"
        )
    }
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite())
}

/// Reads the points in `partially correct (5) ...` or `points 0.5 ...`. A rejection may start with "points 1 and 2"
/// too, so the second counts only with an exit status that can go with it.
fn testlib_points(stderr: &str, code: i32) -> Option<(Award, f64)> {
    stderr.lines().find_map(|line| {
        let after = |start| finite(line.strip_prefix(start)?.split([')', ' ']).next()?);
        let percent = after("partially correct (").map(|value| (Award::Percent(value), value));
        let points = after("points ").filter(|_| matches!(code, 0 | 7));
        percent.or(points.map(|value| (Award::Points(value), value)))
    })
}

/// Reads the last line `Score = N`, which may follow testlib's `ok`.
fn score_line(text: &str) -> Option<f64> {
    let score = |line: &str| {
        finite(line.trim().trim_start_matches("ok ").strip_prefix("Score")?.trim_start().strip_prefix('=')?)
    };
    text.lines().rev().find_map(score)
}

/// Returns the last lines up to the score, where AtCoder's tools say why they reject.
fn last_lines(text: &str) -> String {
    let mut lines: Vec<&str> = text.trim().lines().collect();
    lines.truncate(lines.iter().rposition(|line| score_line(line).is_some()).map_or(usize::MAX, |at| at + 1));
    lines[lines.len().saturating_sub(3)..].join("\n")
}

fn cms_message(stderr: &str) -> &str {
    match stderr.lines().next().unwrap_or_default().trim() {
        "translate:success" | "translate:partial" => "",
        "translate:wrong" => "the output is not correct",
        message => message,
    }
}

fn start_of(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(4 * LONGEST_MESSAGE as u64).read_to_end(&mut bytes)).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim().to_owned())
}

/// Reads the score files in `feedback`. The error says what is wrong with them.
fn score_file(feedback: &Path) -> Result<Option<Award>, String> {
    let read = |name: &str| {
        let not_a_number =
            |text: &str| format!("its {name} holds `{}`, which is no number", text::shortened(text, 40));
        start_of(&feedback.join(name))
            .map(|text| finite(&text).ok_or_else(|| not_a_number(&text)))
            .transpose()
    };
    match (read("score.txt")?, read("score_multiplier.txt")?) {
        (Some(_), Some(_)) => Err("it wrote both score.txt and score_multiplier.txt".into()),
        (score, share) => Ok(score.map(Award::Score).or(share.map(Award::Share))),
    }
}

fn messages(feedback: &Path) -> Option<String> {
    let mut messages = Vec::from_iter(
        ["judgemessage.txt", "teammessage.txt"].iter().filter_map(|name| start_of(&feedback.join(name))),
    );
    messages.retain(|message| !message.is_empty());
    messages.dedup();
    (!messages.is_empty()).then(|| messages.join("\n"))
}
