//! The details are all that is known of one run on one input, be that a case, a finding or a bundle's failure.

use std::io::Cursor;

use judge_base::files;
use judge_base::text::visible;
use judge_engine::check::{Excerpt, Location};
use judge_engine::run::{Hotspot, Outcome, SubTest};
use judge_engine::search::Finding;
use judge_inputs::spec::Picture;
use judge_process::Side;
use serde::Serialize;

use super::text::Text;
use crate::report::terminal::plain;
use crate::report::{Remark, evidence, failure};
use crate::ui::open_problem::Layout;

const MOST_PICTURES: usize = 6;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    verdict: Option<&'static str>,
    message: String,
    #[serde(flatten)]
    pub explanation: Explanation,
    pub input: Option<Text>,
    pub answer: Option<Text>,
    pub output: Option<Text>,
    /// Each line says whether the solver wrote it.
    conversation: Option<Vec<(bool, String)>>,
    conversation_skipped: u64,
    stderr: String,
    is_trace: bool,
    pictures: Vec<Picture>,
    /// This line of problem.toml would let the output pass.
    remedy: Option<&'static str>,
}

/// An explanation is what the judge found out after the verdict.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub remarks: Vec<Remark>,
    pub places: Vec<Place>,
    sub_test: Option<FailingSubTest>,
}

#[derive(Clone, Serialize)]
pub struct Place {
    label: String,
    file: String,
    line: usize,
    code: String,
}

#[derive(Clone, Serialize)]
struct FailingSubTest {
    #[serde(skip)]
    number: usize,
    sentence: String,
    input: Text,
}

impl Explanation {
    pub fn add_place(&mut self, label: &str, Location { file, line, code, in_library }: &Location) {
        self.places.push(Place {
            label: label.into(),
            file: files::shown(file),
            line: *line,
            code: plain(code.trim()),
        });
        in_library.iter().for_each(|inner| self.add_place("in the library", inner));
    }

    pub fn add_diagnosis(&mut self, outcome: &Outcome) {
        self.remarks.push(Remark::new("debug build", failure::diagnosis(outcome)));
        outcome.location.iter().for_each(|location| self.add_place("crash", location));
    }

    pub fn add_hotspot(&mut self, hotspot: &Hotspot) {
        self.add_place(&evidence::share_of_time(hotspot), &hotspot.location);
    }

    pub fn add_sub_test(&mut self, sub_test: &SubTest) {
        let sentence = evidence::how_it_fails(sub_test);
        self.sub_test =
            Some(FailingSubTest { number: sub_test.number, sentence, input: Text::of_part(&sub_test.input) });
    }
}

impl Details {
    pub fn of(outcome: &Outcome, mut explanation: Explanation) -> Self {
        let label = if outcome.usage.is_none() { "error" } else { "crash" };
        outcome.location.iter().for_each(|location| explanation.add_place(label, location));
        let mut details = Self {
            verdict: Some(outcome.verdict.code()),
            message: plain(outcome.message.as_deref().unwrap_or_default()),
            explanation,
            ..Self::default()
        };
        let Some(evidence) = &outcome.evidence else { return details };
        details.input = evidence.input.as_ref().map(Text::of);
        details.output = evidence.output.as_ref().map(Text::of);
        if let Some(difference) = &evidence.difference {
            [details.answer, details.output] = Text::of_difference(difference).map(Some);
            details.remedy = difference.remedy;
        }
        if let Some(transcript) = &evidence.transcript {
            let said = |(side, line): &(Side, Vec<u8>)| {
                let text = line.strip_suffix(b"\n").map_or_else(|| visible(line) + "  (no newline)", visible);
                (*side == Side::Solver, text)
            };
            details.conversation = Some(transcript.lines.iter().map(said).collect());
            details.conversation_skipped = transcript.skipped;
        }
        Self { stderr: plain(&evidence.stderr), is_trace: evidence.is_trace, ..details }
    }

    pub fn of_finding(finding: &Finding, explanation: Explanation, layout: &Layout) -> Self {
        let details = Self::of(&finding.observation.outcome, explanation);
        let answer = details.answer.clone().or_else(|| text_of(finding.observation.answer.as_ref()?));
        Self { answer, ..details }.with_input(&finding.input.text, layout)
    }

    pub fn with_input(self, input: &[u8], layout: &Layout) -> Self {
        Self { input: text_of(input), ..self }.with_pictures(input, layout)
    }

    /// Where a sub-test is known to fail, only its own pictures are drawn.
    pub fn with_pictures(self, input: &[u8], layout: &Layout) -> Self {
        let failing = self.explanation.sub_test.as_ref().map(|sub_test| sub_test.number);
        let pictures = layout.spec.iter().flat_map(|spec| spec.pictures(input));
        let wanted = pictures
            .filter(|picture| picture.sub_test.zip(failing).is_none_or(|(own, failing)| own == failing));
        Self { pictures: wanted.take(MOST_PICTURES).collect(), ..self }
    }
}

pub fn text_of(bytes: &[u8]) -> Option<Text> {
    Excerpt::long_start(&mut Cursor::new(bytes)).ok().map(|excerpt| Text::of(&excerpt))
}
