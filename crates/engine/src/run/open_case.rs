//! A case's files while it is judged, and the feedback folder that lasts over its passes.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::Result;
use judge_base::files::{About, OpenFile};
use judge_base::limits::{Limits, MIB};
use judge_base::verdict::{Fault, Verdict};
use judge_process::Lease;
use tempfile::{NamedTempFile, TempPath};

use super::{Case, Kept, Rules};
use crate::check::{JuryFiles, Protocol, Stream};

pub struct OpenCase<'a> {
    /// The launcher's scratch folder holds the case's temporary files.
    pub launcher: Lease<'a>,
    /// The input of the current pass.
    pub input: OpenFile,
    pub answer: Option<OpenFile>,
    pub limits: Limits,
    pub feedback: PathBuf,
    has_feedback: bool,
    output: Option<TempPath>,
}

impl<'a> OpenCase<'a> {
    pub fn new(case: &Case, launcher: Lease<'a>) -> Result<Self> {
        let rules = &case.rules;
        let feedback = launcher.scratch("feedback");
        let open = |path: &Path, spare: &str| match rules.verbatim {
            true => OpenFile::verbatim(path),
            false => OpenFile::clean(path, &launcher.scratch(spare)),
        };
        let input = open(&case.input, "input")?;
        let answer = case.answer.as_deref().map(|path| open(path, "answer")).transpose()?;
        let output = Some(rules.limits.output_given(answer.as_ref().map_or(0, |answer| answer.size)));
        let has_feedback = rules.jury.protocol == Protocol::Kattis
            && (rules.jury.checker.is_some() || rules.jury.interactor.is_some());
        if has_feedback {
            let _ = fs::remove_dir_all(&feedback);
            fs::create_dir(&feedback).writing(&feedback)?;
        }
        let limits = Limits { output, ..rules.limits };
        Ok(Self { launcher, input, answer, limits, feedback, has_feedback, output: None })
    }

    /// A checker or an interactor gets copies, since it may take any of its arguments for a file to write.
    pub fn jury_files<'o>(&self, output: &'o Path) -> Result<JuryFiles<'o>> {
        let copy = |original: Option<&OpenFile>, name: &str| {
            let path = self.launcher.scratch(name);
            let _ = fs::remove_file(&path);
            let mut copy = File::create_new(&path).writing(&path)?;
            if let Some(mut file) = original.map(|original| &original.file) {
                file.rewind().and_then(|()| io::copy(&mut file, &mut copy)).writing(&path)?;
            }
            anyhow::Ok(path)
        };
        let input = copy(Some(&self.input), "case.in")?;
        let answer = copy(self.answer.as_ref(), "case.ans")?;
        Ok(JuryFiles { input, answer, output, feedback: self.feedback.clone() })
    }

    /// Takes `nextpass.in` as the input, and says whether there was one. The inner error is the jury's.
    pub fn next_pass(&mut self, rules: &Rules, done: usize, last: Verdict) -> Result<Result<bool, Fault>> {
        let path = self.feedback.join("nextpass.in");
        if !self.has_feedback || !path.is_file() {
            return Ok(Ok(false));
        }
        let complaint = match last {
            Verdict::WrongAnswer => "rejected the output, and also wrote nextpass.in".to_owned(),
            Verdict::Accepted if rules.jury.passes == 1 => {
                "wrote nextpass.in, but the problem has one pass; problem.toml takes `passes = 2`, \
                 and problem.yaml `type: multi-pass`"
                    .to_owned()
            }
            Verdict::Accepted if done == rules.jury.passes => format!("asks for more than {done} passes"),
            Verdict::Accepted => {
                let next = self.launcher.scratch(&format!("pass-{done}.in"));
                fs::rename(&path, &next).writing(&next)?;
                self.input = OpenFile::verbatim(&next)?;
                return Ok(Ok(true));
            }
            _ => return Ok(Ok(false)),
        };
        Ok(Err(Verdict::JudgeError.because(format!("the checker failed: it {complaint}"))))
    }

    /// Copies `output` into `folder`, for the outcome to have.
    pub fn keep(&mut self, output: &mut dyn Stream, folder: &Path) -> Result<()> {
        let mut copy = NamedTempFile::new_in(folder).writing(folder)?;
        output.rewind().and_then(|()| io::copy(output, &mut copy)).writing(folder)?;
        self.output = Some(copy.into_temp_path());
        Ok(())
    }

    pub fn kept(&mut self, sought: &[String]) -> Option<Kept> {
        let mut message = Vec::new();
        if self.has_feedback && !sought.is_empty() {
            let file = File::open(self.feedback.join("judgemessage.txt"));
            let _ = file.and_then(|file| file.take(8 * MIB).read_to_end(&mut message));
        }
        let found = sought.iter().filter(|text| memchr::memmem::find(&message, text.as_bytes()).is_some());
        let kept = Kept { output: self.output.take(), found: found.cloned().collect() };
        (kept.output.is_some() || !kept.found.is_empty()).then_some(kept)
    }
}
