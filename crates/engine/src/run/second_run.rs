//! LeetCode runs all cases in one process, so a class that passes a small case runs it again after the others.

use std::io::Write;

use anyhow::Result;
use judge_base::files;
use judge_base::verdict::Verdict;
use judge_inputs::leetcode::KEPT_STATE;
use judge_process::{Ended, Spool};

use super::Evidence;
use super::adapter::Adapter;
use super::attempt::{Attempt, Pass};
use super::open_case::OpenCase;
use super::stage;
use crate::check::fault_of_run;

impl Attempt<'_> {
    /// Returns the wrong answer or the crash that comes of state which the solver keeps between cases.
    pub(super) fn second_run(&self, case: &mut OpenCase) -> Result<Option<Pass>> {
        let Some(adapter) = Adapter::for_second_run(self.solver, self.case, &case.input.file)? else {
            return Ok(None);
        };
        let mut answers = Vec::new();
        let ended = self.run_calls(case, &adapter, &mut answers)?;
        let mut evidence = Evidence::default();
        if let Some(fault) = fault_of_run(self.solver, &ended, &case.limits) {
            // The limits are for one case, and a crash may be another case's own.
            if fault.verdict != Verdict::RuntimeError || !self.runs_each_case_alone(case)? {
                return Ok(None);
            }
            let message =
                format!("it crashes only after other cases in one process, as on LeetCode: {fault}");
            return Ok(Some(Pass { ended, ruling: fault.verdict.because(message).into(), evidence }));
        }

        let last = answers.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let mut spool = Spool::new(case.launcher.scratch("output"), None);
        spool.write_all(&[last, b"\n"].concat())?;
        let mut ruling = self.judge_output(case, &mut spool.into_output()?, &adapter, &mut evidence)?;
        ruling.message = ruling.message.map(|message| format!("{message}\n{KEPT_STATE}"));
        Ok((ruling.verdict == Verdict::WrongAnswer).then_some(Pass { ended, ruling, evidence }))
    }

    /// Returns whether the solver ends cleanly on each case of the second run, in a process of its own.
    fn runs_each_case_alone(&self, case: &mut OpenCase) -> Result<bool> {
        for input in self.case.rules.run_together.iter().flat_map(|path| files::read_clean(path)) {
            // A case that does not fit the class took no part in the second run.
            let Ok(adapter) = Adapter::new(self.solver, &mut &input[..]) else { continue };
            if !self.run_calls(case, &adapter, &mut std::io::sink())?.facts.succeeded() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn run_calls(&self, case: &mut OpenCase, adapter: &Adapter, output: &mut dyn Write) -> Result<Ended> {
        let solver = (self.solver, self.case.rules.budget(self.overtime));
        let sink = (output, case.limits.output_given(0));
        Ok(stage::run(&mut case.launcher, solver, adapter.input(), sink, self.cancel)?.0)
    }
}
