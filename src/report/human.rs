//! `--format human` prints a line for each solution as it finishes, then the first failures and a summary.

use std::io;

use judge_engine::run::{Event, Results, Row, Standing};

use super::line::Columns;
use super::summary::Tally;
use super::{Progress, Style, Subscriber, Verbosity, failure, margin, matrix, score, terminal};

pub struct Human<'a> {
    style: Style<'a>,
    columns: Columns,
    suites_shown: usize,
}

impl<'a> Human<'a> {
    pub fn new(style: Style<'a>) -> Self {
        Self { style, columns: Columns::fitting(&[], style.verbosity), suites_shown: 0 }
    }

    fn overview(&mut self, results: &Results) -> String {
        let Style { verbosity, side_by_side, packages, .. } = self.style;
        let plan = packages.and_then(|plans| plans.get(self.suites_shown));
        self.suites_shown += 1;
        if side_by_side && verbosity > Verbosity::Quiet {
            return matrix::render(results, verbosity)
                + &score::table(results)
                + &plan.map(|plan| margin::render(plan, results)).unwrap_or_default();
        }
        let is_shown = |row: &Row| verbosity > Verbosity::Quiet || row.standing() > Standing::AsExpected;
        let scores = |row| {
            if verbosity > Verbosity::Quiet { score::lines(results, row).render() } else { String::new() }
        };
        results
            .rows()
            .filter(is_shown)
            .map(|row| self.columns.render(row, verbosity) + &scores(row))
            .collect()
    }
}

impl Subscriber for Human<'_> {
    fn on_event(&mut self, event: &Event, progress: &Progress) -> io::Result<()> {
        let Style { verbosity, rerun, accept, started, .. } = self.style;
        match event {
            Event::Running(suites) => self.columns = Columns::fitting(suites, verbosity),
            Event::SuiteFinished(results) => {
                let overview = self.overview(results);
                progress.suspend(|| terminal::print(&overview))?;
            }
            Event::Finished(run) => {
                let details = match verbosity {
                    Verbosity::Quiet => String::new(),
                    Verbosity::Normal => failure::first_few(run, 3, rerun, accept),
                    Verbosity::Verbose => {
                        failure::of_passes(run, 20) + &failure::first_few(run, 20, rerun, None)
                    }
                };
                terminal::print(&(details + &Tally::of(run).sentence(started.elapsed())))?;
            }
            _ => {}
        }
        Ok(())
    }
}
