//! Shows the problems of a workspace, as a table or as JSON. Fields may join, and none may change.

use std::io;

use judge_base::files;
use judge_base::limits::{Size, Time};
use judge_base::text::{shortened, visible};
use judge_base::verdict::Verdict;
use judge_engine::workspace::{Problem, Submitted};
use serde::Serialize;

use super::Table;
use super::json::print_line;
use super::terminal::{BOLD, DIM, GREEN, PLAIN, RED, badge, paint};

pub struct Entry {
    pub problem: Problem,
    pub cases: usize,
    /// The verdict comes with whether it is out of date.
    pub verdict: Option<(Verdict, bool)>,
    pub submitted: Option<Submitted>,
}

impl Entry {
    /// A site has the last word, where it has spoken.
    pub fn is_solved(&self) -> bool {
        match self.submitted {
            Some(Submitted::Accepted) => true,
            Some(Submitted::Rejected) => false,
            Some(Submitted::Sent) | None => self.verdict == Some((Verdict::Accepted, false)),
        }
    }

    fn cells(&self) -> Vec<String> {
        let problem = &self.problem;
        let limits = self.problem.settings.limits();
        let verdict = self.verdict.map(|(verdict, is_outdated)| match is_outdated {
            true => paint(DIM, format!("{verdict}, out of date")),
            false => badge(verdict),
        });
        let submitted = self.submitted.map(|submitted| match submitted {
            Submitted::Sent => paint(PLAIN, "sent"),
            Submitted::Accepted => paint(GREEN, "accepted"),
            Submitted::Rejected => paint(RED, "rejected"),
        });
        let programs: Vec<String> = problem.sources().map(|(_, path)| visible(files::name(path))).collect();
        vec![
            paint(BOLD, visible(&problem.name)),
            verdict.unwrap_or_default(),
            submitted.unwrap_or_default(),
            shortened(&visible(problem.settings.title.as_deref().unwrap_or_default()), 30),
            format!("{:>5}", self.cases),
            format!("{}, {}", Time(limits.time), Size(limits.memory)),
            programs.join(" "),
        ]
    }
}

pub fn table(entries: &[Entry]) -> String {
    let heads = ["problem", "verdict", "submitted", "title", "cases", "limits", "programs"]
        .map(|head| paint(DIM, head));
    Table([heads.into()].into_iter().chain(entries.iter().map(Entry::cells)).collect()).render()
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    problems: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    name: &'a str,
    verdict: Option<&'static str>,
    out_of_date: bool,
    submitted: Option<Submitted>,
    title: Option<&'a str>,
    url: Option<&'a str>,
    cases: usize,
}

pub fn print_json(entries: &[Entry]) -> io::Result<()> {
    let problems = entries.iter().map(|entry| Listed {
        name: &entry.problem.name,
        verdict: entry.verdict.map(|(verdict, _)| verdict.code()),
        out_of_date: entry.verdict.is_some_and(|(_, is_outdated)| is_outdated),
        submitted: entry.submitted,
        title: entry.problem.settings.title.as_deref(),
        url: entry.problem.settings.url.as_deref(),
        cases: entry.cases,
    });
    print_line(&Document { version: 1, problems: problems.collect() })
}
