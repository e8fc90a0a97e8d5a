//! Shows what a probe or a stress test came to.

use std::path::PathBuf;

use judge_base::verdict::Fault;
use judge_engine::run::{Outcome, Standing};
use judge_engine::search::probe::{self, Reported};
use judge_engine::search::{self, Saved, stress};
use judge_engine::workspace::Problem;
use serde::Serialize;

use super::Headline;
use super::card::Texts;
use super::details::{Details, Explanation, text_of};
use crate::report::{self, Remark, offers, plot, svg};
use crate::ui::open_problem::Layout;

const MOST_LINES_OFFERED: usize = 3;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    pub id: u64,
    pub headline: Option<Headline>,
    pub remarks: Vec<Remark>,
    pub findings: Vec<Finding>,
    pub growth: Option<Growth>,
    pub offers: Vec<Offer>,
    pub offers_doubts: Vec<Remark>,
}

#[derive(Serialize)]
pub struct Finding {
    title: String,
    details: Details,
    /// These are the input and the answer of a finding that is no case. The page learns only whether there are any.
    #[serde(rename = "isAside", serialize_with = "is_some")]
    pub aside: Option<(PathBuf, Option<PathBuf>)>,
}

#[derive(Serialize)]
pub struct Growth {
    sentence: String,
    /// Each panel is an SVG document.
    panels: [String; 2],
}

#[derive(Serialize)]
pub struct Offer {
    details: Details,
    texts: Texts,
}

/// A probe that checked no answer, or left gaps, has not shown the solver to be right.
pub fn standing_of(probed: &probe::Report) -> Standing {
    match &probed.findings[..] {
        [] if probed.tally.checked > 0 && report::probe::gaps(probed, "").is_empty() => Standing::AsExpected,
        [] => Standing::Unknown,
        _ => Standing::Failed,
    }
}

fn is_some<T, S: serde::Serializer>(option: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(option.is_some())
}

impl Finding {
    pub fn unsaved(title: &str, details: Details) -> Self {
        Self { title: title.into(), details, aside: None }
    }

    fn new(details: Details, saved: Option<&Saved>) -> Self {
        match saved.cloned() {
            Some(Saved::Case { name, .. }) => Self::unsaved(&format!("saved as {name}"), details),
            Some(Saved::Aside { input, answer }) => {
                Self { aside: Some((input, answer)), ..Self::unsaved("perhaps illegal", details) }
            }
            None => Self::unsaved("not saved", details),
        }
    }

    pub fn of(reported: &Reported, brute_cases: Option<usize>, layout: &Layout) -> Self {
        let mut explanation = Explanation::default();
        reported.diagnosis.iter().for_each(|outcome| explanation.add_diagnosis(outcome));
        reported.hotspot.iter().for_each(|hotspot| explanation.add_hotspot(hotspot));
        explanation.remarks.extend(report::probe::remarks(reported, brute_cases));
        Self::new(Details::of_finding(&reported.finding, explanation, layout), reported.saved.as_ref())
    }
}

impl Search {
    pub fn of_error(error: Remark) -> Self {
        Self { remarks: vec![error], ..Self::default() }
    }

    pub fn of_fault(fault: Fault) -> Self {
        let details = Details::of(&Outcome::new(fault), Explanation::default());
        Self { findings: vec![Finding::unsaved("the solver cannot run", details)], ..Self::default() }
    }

    pub fn of_probe(probed: &probe::Report, problem: &Problem, layout: &Layout) -> Self {
        let gaps = report::probe::gaps(probed, "`judge probe --duration` gives it longer");
        let mut remarks = report::probe::tried(probed, &problem.settings.limits());
        remarks.extend(gaps.into_iter().map(|gap| Remark::new("warning", gap)));
        Self {
            headline: Some(Headline::new(standing_of(probed), &report::probe::headline(probed))),
            remarks,
            findings: probed
                .findings
                .iter()
                .map(|one| Finding::of(one, probed.brute_cases, layout))
                .collect(),
            growth: probed.growth.as_ref().map(|growth| Growth {
                sentence: format!("{}, on {}", plot::sentence(growth), growth.shape),
                panels: svg::render_apart(growth),
            }),
            offers: probed.offers.iter().map(|offer| Offer::of(offer, layout)).collect(),
            offers_doubts: offers::doubts(probed),
            ..Self::default()
        }
    }

    pub fn of_stress(
        stressed: &stress::Report,
        start: &stress::Start,
        problem: &Problem,
        layout: &Layout,
    ) -> Self {
        let Some(found) = &stressed.found else {
            let headline = Headline::new(Standing::AsExpected, &report::stress::passed(stressed, start));
            return Self { headline: Some(headline), ..Self::default() };
        };
        let details = |finding, remarks| {
            let mut details = Details::of_finding(finding, Explanation::default(), layout);
            details.explanation.remarks = remarks;
            details
        };
        let first = details(&found.finding, report::stress::remarks(found, stressed.brute_cases));
        let smaller = found.guess.as_ref().map(|guess| {
            Finding::unsaved(
                "a smaller input",
                details(&guess.finding, report::stress::why_unsaved(guess, &problem.name)),
            )
        });
        Self {
            headline: Some(Headline::new(Standing::Failed, &report::stress::headline(found))),
            remarks: Vec::from_iter(
                found.saved.as_ref().err().map(|error| Remark::new("error", format!("{error:#}"))),
            ),
            findings: [Finding::new(first, found.saved.as_ref().ok())].into_iter().chain(smaller).collect(),
            ..Self::default()
        }
    }
}

impl Offer {
    fn of(search::Offer { input, output, lines }: &search::Offer, layout: &Layout) -> Self {
        let mut details = Details::default().with_input(input, layout);
        details.output = text_of(output);
        lines
            .iter()
            .take(MOST_LINES_OFFERED)
            .for_each(|line| details.explanation.add_place("no case runs", line));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { details, texts: Texts { input: text(input), answer: Some(text(output)) } }
    }
}
