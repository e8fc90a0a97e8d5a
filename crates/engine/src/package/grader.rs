//! A legacy package's own grader: a program that turns the results in a group into the group's.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use judge_base::cancel::Cancel;
use judge_base::limits::Limits;
use judge_base::verdict::Verdict;
use judge_base::{files, text};
use judge_process::Launchers;
use judge_toolchain::Program;

use crate::pipeline::Pipeline;
use crate::run::{self, Grade, Grader, Group, Member};

const CODES: [(&str, Verdict); 6] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("TLE", Verdict::TimeLimit),
    ("RTE", Verdict::RuntimeError),
    ("MLE", Verdict::MemoryLimit),
    ("OLE", Verdict::OutputLimit),
];

pub struct CustomGrader {
    program: Program,
    launchers: Arc<Launchers>,
    cancel: Cancel,
}

impl CustomGrader {
    pub fn new(program: Program, pipeline: Pipeline) -> Arc<Self> {
        Arc::new(Self {
            program,
            launchers: pipeline.engine.launchers.clone(),
            cancel: pipeline.cancel.clone(),
        })
    }

    /// Sets this grader on the groups that `flags` has arguments for.
    pub fn attach(self: &Arc<Self>, group: &mut Group, flags: &HashMap<String, Vec<String>>) {
        group.grader = flags.get(&group.name).map(|flags| self.clone().with_flags(flags.clone()));
        for member in &mut group.members {
            if let Member::Group(inner) = member {
                self.attach(inner, flags);
            }
        }
    }

    /// Returns a grader that runs the program only once for each list of results, since scores are asked for many
    /// times.
    fn with_flags(self: Arc<Self>, flags: Vec<String>) -> Grader {
        let known = Mutex::new(HashMap::new());
        Arc::new(move |grades: &[Grade]| {
            let line = |grade: &Grade| {
                // The format gives a grader no code for MLE or OLE.
                let code = CODES[..4]
                    .iter()
                    .find(|(_, verdict)| *verdict == grade.verdict)
                    .map_or("RTE", |code| code.0);
                format!("{code} {:?}\n", grade.score)
            };
            let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
            let entry = known.entry(grades.iter().map(line).collect::<String>());
            entry
                .or_insert_with_key(|input| self.grade(input, &flags).map_err(|error| format!("{error:#}")))
                .clone()
        })
    }

    fn grade(&self, input: &str, flags: &[String]) -> Result<(Verdict, f64)> {
        let program = self.program.clone().with_args(flags);
        let input = files::unnamed(input.as_bytes())?;
        let limits = Limits { output: Some(1 << 20), ..Limits::JURY };
        let mut output = Vec::new();
        run::produce(&self.launchers, &program, &limits, (Some(&input), &mut output), &self.cancel)??;
        let output = String::from_utf8_lossy(&output);
        let grade = output.trim().split_once(char::is_whitespace).and_then(|(code, score)| {
            let (_, verdict) = CODES.into_iter().find(|(known, _)| *known == code)?;
            Some((verdict, score.trim().parse().ok().filter(|score: &f64| score.is_finite())?))
        });
        grade.ok_or_else(|| {
            anyhow::anyhow!("it printed `{}`, not a verdict and a score", text::shortened(output.trim(), 80))
        })
    }
}
