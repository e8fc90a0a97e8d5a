//! Some settings say what kind of task a problem is, and not all of them go together.

use std::str::FromStr;

use anyhow::{Result, bail};
use judge_base::verdict::Verdict;
use serde::Deserialize;

use super::{Helper, Problem};
use crate::check::Protocol;

/// `FileName` is the name of a file in a solver's working folder.
#[derive(Clone, Debug)]
pub struct FileName(pub String);

impl FromStr for FileName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_plain = |c: char| c.is_alphanumeric() || "._-+ ".contains(c);
        match text.chars().all(is_plain) && (1..=200).contains(&text.len()) && !text.starts_with('.') {
            true => Ok(Self(text.into())),
            false => Err(format!("`{text}` is not a plain file name; write it like \"shell.in\"")),
        }
    }
}

/// `Graders` holds paths from the problem's folder.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "OneOrMore")]
pub struct Graders(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "write it like \"grader.cpp\", or [\"grader.cpp\", \"grader.py\"]")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl From<OneOrMore> for Graders {
    fn from(written: OneOrMore) -> Self {
        Self(match written {
            OneOrMore::One(path) => vec![path],
            OneOrMore::More(paths) => paths,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Points(pub f64);

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let points = text.trim().parse().ok().filter(|points| (0.0..=1e15).contains(points));
        points
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a number of points; write it like 20 or 12.5"))
    }
}

/// `Expected` is a value under `[expect]`.
#[derive(Clone, Copy, Debug)]
pub enum Expected {
    Verdict(Verdict),
    Points(f64),
}

impl FromStr for Expected {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let verdict =
            || text.parse().map(Self::Verdict).map_err(|reason| format!("{reason}, or a number of points"));
        text.parse().map_or_else(|_| verdict(), |Points(points)| Ok(Self::Points(points)))
    }
}

impl Problem {
    /// Returns the protocol that the problem's settings name, or that its kind of task implies.
    pub fn protocol(&self) -> Protocol {
        self.settings.protocol.unwrap_or(match self.settings.passes() {
            2.. => Protocol::Kattis,
            _ if Helper::JURY.iter().any(|&helper| self.is_official(helper)) => Protocol::AtCoder,
            _ => Protocol::default(),
        })
    }

    /// Tells whether what a solution prints on an input is an answer to hold others against.
    pub(super) fn has_answers(&self) -> bool {
        !self.helpers.contains_key(&Helper::Interactor)
            && self.settings.passes() == 1
            && self.settings.objective.is_none()
    }

    /// Refuses settings that do not go together. `is_judged` is false where solutions are only run.
    pub fn check_task(&self, is_judged: bool) -> Result<()> {
        let settings = &self.settings;
        let is_interactive = self.helpers.contains_key(&Helper::Interactor);
        settings.subtasks.check_needs()?;
        let subtasks = &settings.subtasks.0;
        let expects_points = settings.expect.values().any(|expected| matches!(expected, Expected::Points(_)));
        let has_files = settings.input_file.is_some() || settings.output_file.is_some();
        let has_passes = settings.passes() > 1;
        let lacks_jury = is_judged && !self.has_jury();
        let conflicts = [
            (has_files && is_interactive, "`input-file` and `output-file` do not go with an interactor"),
            (expects_points && subtasks.is_empty(), "[expect] gives points, and there are no [subtasks]"),
            (settings.objective.is_some() && !subtasks.is_empty(), "`objective` does not go with [subtasks]"),
            (
                settings.objective.is_some() && lacks_jury,
                "`objective` needs a checker that gives scores, or AtCoder's tools/",
            ),
            (has_passes && lacks_jury, "`passes` needs a checker or an interactor that writes nextpass.in"),
            (has_passes && self.protocol() != Protocol::Kattis, "`passes` needs `protocol = \"kattis\"`"),
            (
                is_interactive && self.protocol() == Protocol::Cms,
                "`protocol = \"cms\"` is for checkers, and not for an interactor",
            ),
        ];
        conflicts.into_iter().find(|(is_met, _)| *is_met).map_or(Ok(()), |(_, conflict)| bail!(conflict))
    }
}
