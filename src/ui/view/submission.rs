//! Shows what a submission would send where, and all that speaks against it.

use judge_base::files;
use judge_engine::operations::bundle;
use judge_engine::run::Standing;
use judge_engine::search::probe;
use judge_remote::Details as Destination;
use serde::Serialize;

use super::Headline;
use super::details::{Details, Explanation};
use super::search::{Finding, standing_of};
use crate::report::{self, Remark, proof};
use crate::ui::open_problem::Layout;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Submission {
    pub id: u64,
    problem: String,
    headlines: Vec<Headline>,
    pub remarks: Vec<Remark>,
    findings: Vec<Finding>,
    /// `order` says what goes where. It is empty where nothing can be sent.
    order: Vec<Remark>,
    is_proved: bool,
    pub lacks_site: bool,
    bundle: String,
    path: String,
}

impl Submission {
    pub fn of(bundled: &bundle::Report, layout: &Layout) -> Self {
        let failure = proof::failure_of(bundled).map(|failure| {
            let mut details = Details::of(&failure.outcome, Explanation::default());
            details.explanation.remarks.extend(proof::in_debug_build(failure));
            let case = failure.case.as_ref();
            let small = case.filter(|case| case.input.metadata().is_ok_and(|file| file.len() < 1 << 16));
            let input = small.and_then(|case| files::read_clean(&case.input).ok()).unwrap_or_default();
            let title = case.map_or("the bundle".into(), |case| format!("the bundle on {}", case.name));
            Finding::unsaved(&title, details.with_pictures(&input, layout))
        });
        Self {
            id: 0,
            problem: bundled.choice.problem.name.clone(),
            headlines: Vec::from_iter(
                proof::passed(bundled).map(|text| Headline::new(Standing::AsExpected, &text)),
            ),
            remarks: proof::remarks(bundled),
            findings: Vec::from_iter(failure),
            order: Vec::new(),
            is_proved: bundled.standing() == Standing::AsExpected,
            lacks_site: bundled.choice.site.is_none(),
            bundle: bundled.bundle.upload.text.clone(),
            path: files::shown(&bundled.path),
        }
    }

    pub fn add_probe(&mut self, probed: &probe::Report, bundled: &bundle::Report, layout: &Layout) {
        if probed.findings.is_empty() {
            self.headlines.push(Headline::new(standing_of(probed), &report::probe::brief_conclusion(probed)));
            return;
        }
        self.headlines.push(Headline::new(Standing::Failed, &report::probe::headline(probed)));
        self.findings.extend(probed.findings.iter().map(|one| Finding::of(one, probed.brute_cases, layout)));
        self.remarks.extend(proof::differences(bundled));
    }

    pub fn add_order(&mut self, bundled: &bundle::Report, destination: &Destination) {
        self.order = report::submit::what_goes_where(bundled, destination);
    }

    pub fn add_error(&mut self, error: &anyhow::Error) {
        self.remarks.push(Remark::new("error", format!("{error:#}")));
    }
}
