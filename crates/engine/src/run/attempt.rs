//! Judges one solver on one case, from opening the files to the verdict.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use judge_base::cancel::Cancel;
use judge_base::files::{self, About};
use judge_base::verdict::{Ruling, Verdict};
use judge_process::{Budget, Clipped, Conversation, Ended, Launchers, Output, Side, Spool, Stop, Usage};
use judge_toolchain::Program;

use super::adapter::Adapter;
use super::open_case::OpenCase;
use super::stage::{self, Stage};
use super::{Case, Evidence, Outcome, Transcript};
use crate::check::{Difference, Excerpt, JuryFiles, Location, Protocol, blame, fault_of_run, heap_fault};

pub struct Attempt<'a> {
    pub launchers: &'a Launchers,
    pub solver: &'a Program,
    pub case: &'a Case,
    /// The solver may run this many times its time limit, unless the rules allow more.
    pub overtime: f64,
    pub cancel: &'a Cancel,
}

/// One run of the solver, with the ruling on it.
pub struct Pass {
    pub ended: Ended,
    pub ruling: Ruling,
    pub evidence: Evidence,
}

impl Attempt<'_> {
    /// Judges the case. For a TLE, also returns the overlap with other cases that could explain it.
    pub fn make(&self, on_message: &mut dyn FnMut(Side, &[u8])) -> Result<(Outcome, Option<Duration>)> {
        let launcher = self.launchers.lease(&self.solver.command)?;
        let rules = &self.case.rules;
        let mut case = OpenCase::new(self.case, launcher)?;
        let mut usages = Vec::new();
        let mut pass = loop {
            let mut pass = match &rules.jury.interactor {
                Some(tester) if rules.jury.protocol == Protocol::AtCoder => {
                    self.run(&mut case, Some(tester))?
                }
                Some(interactor) => self.interact(&mut case, interactor, on_message)?,
                None => self.run(&mut case, None)?,
            };
            usages.push(pass.ended.facts.usage);
            // An interactor may ask for a pass before the solver fails.
            if !pass.ended.facts.succeeded() {
                break pass;
            }
            match case.next_pass(rules, usages.len(), pass.ruling.verdict)? {
                Ok(true) => continue,
                Ok(false) => {}
                Err(fault) => pass.ruling = fault.into(),
            }
            break pass;
        };
        if pass.ruling.verdict == Verdict::Accepted {
            pass = self.second_run(&mut case)?.unwrap_or(pass);
        }
        if let Some(message) = pass.ruling.message.as_mut().filter(|_| rules.jury.passes > 1) {
            message.insert_str(0, &format!("pass {}: ", usages.len()));
        }
        pass.evidence.earlier_passes = usages.len() - 1;
        let facts = pass.ended.facts;
        let outcome =
            Outcome { usage: usages.into_iter().reduce(Usage::greatest), ..self.conclude(pass, &mut case)? };
        let overlap_to_blame = match facts.stop {
            _ if outcome.verdict != Verdict::TimeLimit => None,
            // At the very worst, all the time spent beside others was lost.
            _ if facts.usage.cpu > case.limits.time => Some(facts.usage.cpu - case.limits.time),
            // Many short waits may have been waits for a judge that was short of a core.
            Some(Stop::Idle { stuck: false }) => Some(case.limits.time / 10),
            _ => None,
        };
        Ok((outcome, overlap_to_blame))
    }

    /// Runs the solver once and rules on its output. A `tester` starts the solver itself, and prints the output.
    fn run(&self, case: &mut OpenCase, tester: Option<&Program>) -> Result<Pass> {
        let rules = &self.case.rules;
        let mut evidence = Evidence::default();
        let mut spool = Spool::new(case.launcher.scratch("output"), case.answer.as_ref());
        let sink = (&mut spool as _, case.limits.output_given(0));
        let tested = tester
            .map(|tester| self.solver.clone().map_command(|inner| tester.command.clone().around(&inner)));
        let solver = (tested.as_ref().unwrap_or(self.solver), rules.budget(self.overtime));
        let adapter = Adapter::new(self.solver, &mut case.input.file)?;
        let input = adapter.input().unwrap_or(&case.input.file);
        let (ended, missing) = stage::run(&mut case.launcher, solver, Some(input), sink, self.cancel)?;
        let fault = fault_of_run(self.solver, &ended, &case.limits).or(missing);
        let is_compared = rules.jury.checker.is_none() && tester.is_none();
        if fault.is_none() && is_compared && spool.is_the_expected_output() {
            return Ok(Pass { ended, ruling: Verdict::Accepted.into(), evidence });
        }
        let mut output = spool.into_output()?;
        let is_silent = output.seek(io::SeekFrom::End(0))? == 0;
        let output_hint =
            (is_silent && !rules.verbatim).then(|| stage::output_hint(self.solver, &case.launcher)).flatten();
        if let Some(folder) = &rules.keeps_outputs {
            case.keep(&mut output, folder)?;
        }
        let tested =
            tester.map(|_| rules.jury.protocol.ruling("tester", (&ended, &case.limits), "", &case.feedback));
        let mut ruling = match (fault, tested) {
            (Some(fault), _) => fault.into(),
            // The solver shares the tester's stderr, so a checker's score is the surer one.
            (None, Some(ruling)) if ruling.verdict != Verdict::Accepted || rules.jury.checker.is_none() => {
                ruling
            }
            (None, _) => self.judge_output(case, &mut output, &adapter, &mut evidence)?,
        };
        if let Some(rule) = rules.output_rule.as_ref().filter(|_| ruling.verdict == Verdict::Unchecked) {
            output.rewind()?;
            let violation = rule.violation(&mut output, rules.comparison.ignore_case)?;
            ruling = violation.map_or(ruling, |message| Verdict::WrongAnswer.because(message).into());
        }
        if let Some(message) = ruling.message.as_mut().filter(|_| ruling.verdict.is_failure()) {
            stage::input_hint(self.solver)
                .into_iter()
                .chain(output_hint)
                .for_each(|hint| *message += &format!("\n{hint}"));
        }
        if (ruling.verdict != Verdict::Accepted || ruling.award.is_some()) && evidence.difference.is_none() {
            evidence.output = Some(Excerpt::around(&mut output, 0).context("cannot read the output")?);
        }
        Ok(Pass { ended, ruling, evidence })
    }

    pub(super) fn judge_output(
        &self,
        case: &mut OpenCase,
        output: &mut Output,
        adapter: &Adapter,
        evidence: &mut Evidence,
    ) -> Result<Ruling> {
        let rules = &self.case.rules;
        Ok(match (&rules.jury.checker, &mut case.answer) {
            (Some(checker), _) => self.check(case, checker, output.path()?)?,
            (None, Some(answer)) => {
                evidence.difference =
                    adapter.difference(rules, &mut case.input.file, &mut answer.file, output)?;
                let wrong = |difference: &Difference| {
                    let may_be_right = rules.has_several_answers && difference.output.size > 0;
                    let verdict = if may_be_right { Verdict::Unchecked } else { Verdict::WrongAnswer };
                    verdict.because(&difference.message).into()
                };
                evidence.difference.as_ref().map_or(Verdict::Accepted.into(), wrong)
            }
            (None, None) => Verdict::Unchecked.because("there is no expected output and no checker").into(),
        })
    }

    /// Returns the ruling on the file at `path`, as if the solver had printed it.
    pub fn judge_file(&self, path: &Path) -> Result<Ruling> {
        let launcher = self.launchers.lease(&self.solver.command)?;
        let mut spool = Spool::new(launcher.scratch("output"), None);
        File::open(path).and_then(|mut file| io::copy(&mut file, &mut spool)).reading(path)?;
        let mut case = OpenCase::new(self.case, launcher)?;
        self.judge_output(&mut case, &mut spool.into_output()?, &Adapter::Plain, &mut Evidence::default())
    }

    fn check(&self, case: &mut OpenCase, checker: &Program, output: &Path) -> Result<Ruling> {
        let rules = &self.case.rules;
        let files = case.jury_files(output)?;
        let checker = self.with_arguments(checker, &files);
        let stdin = File::open(output).reading(output)?;
        let checker = (&checker, (&rules.jury.limits).into());
        let mut stdout = Clipped::default();
        let (ended, _) =
            stage::run(&mut case.launcher, checker, Some(&stdin), (&mut stdout, u64::MAX), self.cancel)?;
        Ok(rules.jury.protocol.ruling(
            "checker",
            (&ended, &rules.jury.limits),
            &stdout.into_text(),
            &files.feedback,
        ))
    }

    fn interact(
        &self,
        case: &mut OpenCase,
        interactor: &Program,
        on_message: &mut dyn FnMut(Side, &[u8]),
    ) -> Result<Pass> {
        let rules = &self.case.rules;
        Adapter::check_can_interact(self.solver)?;
        let result = case.launcher.scratch("result");
        files::rewrite(&result, b"")?;
        let files = case.jury_files(&result)?;
        let ours = rules.budget(self.overtime);
        // When both wait, the solver has to be the one that is stopped first.
        let theirs = Budget { idle: ours.idle + Duration::from_secs(2), ..Budget::from(&rules.jury.limits) };
        let interactor = &self.with_arguments(interactor, &files);
        let output_limit = case.limits.output_given(0);
        let stages = [
            Stage::new(self.solver, &case.launcher, output_limit)?,
            Stage::new(interactor, &case.launcher, u64::MAX)?,
        ];
        let conversation = Conversation {
            solver: (&stages[0].program.command, ours),
            interactor: (&stages[1].program.command, theirs),
            output_limit,
            approvals: rules.jury.protocol.approvals(),
        };
        let mut transcript = Transcript::default();
        let mut record = |side, message: &[u8]| {
            transcript.record(side, message);
            on_message(side, message);
        };
        let ended = conversation.run(
            [&mut *case.launcher, &mut *self.launchers.lease(&interactor.command)?],
            &mut record,
            self.cancel,
        )?;

        let ruling = rules.jury.protocol.ruling(
            "interactor",
            (&ended.interactor, &rules.jury.limits),
            "",
            &files.feedback,
        );
        let mut ruling = blame(&ended.log, fault_of_run(self.solver, &ended.solver, &case.limits), ruling);
        if ruling.verdict == Verdict::Accepted
            && let Some(checker) = &rules.jury.checker
        {
            let checked = self.check(case, checker, &result)?;
            ruling = Ruling { award: checked.award.or(ruling.award), ..checked };
        }
        if let Some(folder) = &rules.keeps_outputs {
            case.keep(&mut File::open(&result).reading(&result)?, folder)?;
        }
        let transcript =
            Some(transcript).filter(|_| ruling.verdict != Verdict::Accepted || ruling.award.is_some());
        Ok(Pass { ended: ended.solver, ruling, evidence: Evidence { transcript, ..Evidence::default() } })
    }

    fn with_arguments(&self, jury: &Program, files: &JuryFiles) -> Program {
        let rules = &self.case.rules;
        let jury =
            jury.clone().map_command(|command| command.with_writable(&files.feedback.with_file_name("")));
        jury.with_args(rules.jury.protocol.arguments(files)).with_args(&rules.jury.args)
    }

    fn conclude(&self, Pass { ended, ruling, mut evidence }: Pass, case: &mut OpenCase) -> Result<Outcome> {
        let (mut ruling, score) = self.case.rules.jury.scale.settle(ruling);
        let mut location = None;
        if ruling.verdict != Verdict::Accepted {
            evidence.input = Some(Excerpt::around(&mut case.input.file, 0).reading(&case.input.path)?);
        } else {
            evidence = Evidence::default();
        }
        if ![Verdict::Accepted, Verdict::JudgeError].contains(&ruling.verdict) {
            ruling = heap_fault(self.solver, &ended, &case.limits).map_or(ruling, Ruling::from);
            location = Location::of_crash(&ended.stderr, &self.solver.inputs);
        }
        if ruling.verdict == Verdict::RuntimeError
            && let Some(Location { file, line, .. }) = &location
            && let Some(message) = &mut ruling.message
            && !message.contains(&format!("{}:{line}", files::name(file)))
        {
            *message += &format!(", at {}:{line}", files::shown(file));
        }
        let has_evidence = evidence.input.is_some() || !ended.stderr.is_empty();
        Ok(Outcome {
            score,
            kept: case.kept(&self.case.rules.jury.sought).map(Into::into),
            location: location.map(Box::new),
            evidence: has_evidence.then(|| {
                Evidence {
                    stderr: ended.stderr,
                    is_trace: Adapter::prints_to_stderr(self.solver),
                    ..evidence
                }
                .into()
            }),
            ..Outcome::new(ruling)
        })
    }
}
