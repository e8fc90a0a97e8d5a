//! Changes the cases in a folder without losing any, and without adding one twice.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use judge_base::file_system::{self, when_free};
use judge_base::files::{self, About};
use judge_base::limits::{GIB, Size};
use tempfile::NamedTempFile;

use super::Problem;
use super::cases::{self, CaseFiles};
use super::undo::{self, Step, Undone};

pub const LARGEST_FILE: u64 = GIB;

/// `CaseText` is clean text that is on its way into a case. It has no name, so that no kill can leave it behind.
pub struct CaseText {
    file: File,
    digest: u64,
    pub size: u64,
}

impl CaseText {
    pub fn read(source: impl Read) -> Result<Self> {
        let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
        let mut source = source.take(LARGEST_FILE + 1);
        let digest = digest(&mut source, &mut file)?;
        ensure!(source.limit() > 0, "a case file can be at most {}", Size(LARGEST_FILE));
        Ok(Self { size: file.stream_position()?, file, digest })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).reading(path)?;
        ensure!(
            file.metadata()?.len() <= LARGEST_FILE,
            "{} is over {}",
            files::shown(path),
            Size(LARGEST_FILE)
        );
        Self::read(file).reading(path)
    }

    /// Returns the file, positioned at its start.
    pub fn file(&self) -> Result<&File> {
        (&self.file).rewind()?;
        Ok(&self.file)
    }
}

/// Returns the digest of the cleaned text, which also goes to `copy`.
fn digest(source: impl Read, copy: impl Write) -> io::Result<u64> {
    struct Tee<W>(DefaultHasher, W);

    impl<W: Write> Write for Tee<W> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write(bytes);
            self.1.write_all(bytes).map(|()| bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            self.1.flush()
        }
    }

    let mut tee = Tee(DefaultHasher::new(), copy);
    files::copy_clean(source, &mut tee)?;
    Ok(tee.0.finish())
}

fn digest_of_file(path: &Path) -> Result<u64> {
    File::open(path).and_then(|file| digest(file, io::sink())).reading(path)
}

/// `Placed` says what became of a case that was offered. Each holds the name of the case that has that input.
#[derive(Debug, PartialEq)]
pub enum Placed {
    Added(String),
    AlreadyThere(String),
    /// The case there has another answer, and is left as it is.
    Contradicts(String),
}

/// `CaseWriter` is a case folder, held by one judge at a time.
pub struct CaseWriter {
    folder: PathBuf,
    cases: Vec<CaseFiles>,
    /// `by_input` holds indices into `cases`, by the digest of the input.
    by_input: HashMap<u64, Vec<usize>>,
    /// The names are in lower case, for the sake of file systems that ignore it.
    names: HashSet<String>,
    /// `step` keeps all that this writer removes or replaces.
    step: Step,
    _lock: File,
}

impl CaseWriter {
    pub fn open(folder: &Path) -> Result<Self> {
        let lock = fs::create_dir_all(folder).and_then(|()| file_system::lock(folder)).writing(folder)?;
        // With the lock held, any draft is one that a kill left behind.
        for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
            if entry.file_type().is_file() && files::name(entry.path()).starts_with(files::DRAFT_PREFIX) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let mut writer = Self {
            folder: folder.into(),
            cases: Vec::new(),
            by_input: HashMap::new(),
            names: HashSet::new(),
            step: Step::next(folder),
            _lock: lock,
        };
        for case in cases::find(folder, &|_| {})? {
            writer.index(digest_of_file(&case.input)?, case);
        }
        Ok(writer)
    }

    fn index(&mut self, input: u64, case: CaseFiles) {
        self.names.insert(case.name.to_lowercase());
        self.by_input.entry(input).or_default().push(self.cases.len());
        self.cases.push(case);
    }

    pub fn input_path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.in"))
    }

    pub fn has_input(&self, input: &CaseText) -> bool {
        self.by_input.contains_key(&input.digest)
    }

    /// An answer that has no input yet holds its name too, unless it is `answer` itself: a write that was cut off.
    pub fn is_free(&self, name: &str, answer: Option<&CaseText>) -> bool {
        let is_ours =
            |path: &PathBuf| answer.is_some_and(|answer| digest_of_file(path).ok() == Some(answer.digest));
        !self.names.contains(&name.to_lowercase()) && self.answers_named(name).all(|path| is_ours(&path))
    }

    fn answers_named(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let paths =
            ["out", "ans", "OUT", "ANS"].map(|extension| self.folder.join(format!("{name}.{extension}")));
        paths.into_iter().filter(|path| path.exists())
    }

    /// Adds the case under the first of `names` that is free, unless its input is there already.
    pub fn offer(
        &mut self,
        names: impl IntoIterator<Item = String>,
        input: &CaseText,
        answer: Option<&CaseText>,
    ) -> Result<Placed> {
        self.offer_unless(|_| true, names, input, answer)
    }

    /// Works as [`Self::offer`], where only those cases count as being there whose names `is_twin` takes.
    pub fn offer_unless(
        &mut self,
        is_twin: impl Fn(&str) -> bool,
        names: impl IntoIterator<Item = String>,
        input: &CaseText,
        answer: Option<&CaseText>,
    ) -> Result<Placed> {
        let mut twins = self.by_input.get(&input.digest).cloned().unwrap_or_default();
        twins.retain(|&twin| is_twin(&self.cases[twin].name));
        for &twin in &twins {
            let case = &self.cases[twin];
            let known = case.answer.as_deref().map(digest_of_file).transpose()?;
            if answer.is_none_or(|answer| known == Some(answer.digest)) {
                return Ok(Placed::AlreadyThere(case.name.clone()));
            }
        }
        if let (Some(&twin), Some(answer)) = (twins.first(), answer) {
            let name = self.cases[twin].name.clone();
            if self.cases[twin].answer.is_some() {
                return Ok(Placed::Contradicts(name));
            }
            let path = self.cases[twin].input.with_extension("out");
            settle(draft(&path, answer)?, &path)?;
            self.cases[twin].answer = Some(path);
            return Ok(Placed::Added(name));
        }
        let name = names.into_iter().find(|name| self.is_free(name, answer)).context("no name is free")?;
        self.put(&name, input, answer)?;
        Ok(Placed::Added(name))
    }

    /// Writes the case, in place of any that has its name.
    pub fn put(&mut self, name: &str, input: &CaseText, answer: Option<&CaseText>) -> Result<()> {
        check_name(name)?;
        let input_path = self.input_path(name);
        let answer_path = self.folder.join(format!("{name}.out"));
        let drafts =
            (draft(&input_path, input)?, answer.map(|answer| draft(&answer_path, answer)).transpose()?);
        // An input is what makes a case, so the old one goes first and the new one comes last:
        // at no moment does an input stand with another's answer.
        if !self.is_free(name, answer) {
            let old = self.cases.iter().find(|case| case.name.to_lowercase() == name.to_lowercase());
            let old = cases::files_named(&self.folder, old.map_or(name, |case| &case.name));
            old.iter().try_for_each(|path| self.step.take(path))?;
            self.step.mark_new(name)?;
        }
        self.delete_answers(name)?;
        drafts.1.map_or(Ok(()), |draft| settle(draft, &answer_path))?;
        settle(drafts.0, &input_path)?;
        self.index(
            input.digest,
            CaseFiles { name: name.into(), input: input_path, answer: answer.map(|_| answer_path) },
        );
        Ok(())
    }

    /// Gives `case` another answer, and leaves its input file alone.
    pub fn set_answer(&mut self, case: &CaseFiles, answer: &CaseText) -> Result<()> {
        let path = case.input.with_extension("out");
        let draft = draft(&path, answer)?;
        self.step.copy(case)?;
        self.delete_answers(&case.name)?;
        settle(draft, &path)
    }

    pub fn remove(&mut self, case: &CaseFiles) -> Result<()> {
        cases::files_named(&self.folder, &case.name).iter().try_for_each(|path| self.step.take(path))?;
        // This fails, as it should, unless the folder is left empty.
        let _ = case.input.parent().filter(|folder| *folder != self.folder).map(fs::remove_dir);
        Ok(())
    }

    /// `name` has to be free.
    pub fn rename(&mut self, case: &CaseFiles, name: &str) -> Result<()> {
        let answer = case.answer.as_deref().map(CaseText::open).transpose()?;
        self.put(name, &CaseText::open(&case.input)?, answer.as_ref())?;
        self.remove(case)?;
        self.step.mark_new(name)
    }

    /// Keeps `case` as it is now, for an undo after the user has edited it.
    pub(crate) fn keep_copy(self, case: &CaseFiles) -> Result<()> {
        self.step.copy(case)
    }

    /// Takes back the last command that removed or replaced a case.
    pub fn undo(self) -> Result<Undone> {
        undo::undo(&self.folder)
    }

    /// The answers have to be kept elsewhere, or to be written again.
    fn delete_answers(&self, name: &str) -> Result<()> {
        self.answers_named(name).try_for_each(|path| when_free(|| fs::remove_file(&path)).writing(&path))
    }
}

impl Problem {
    /// Keeps a sample of an interactive problem for the user to read. A conversation is no case.
    pub fn add_interaction(&self, number: usize, input: &str, output: &str) -> Result<PathBuf> {
        let path = self.cases.join(format!("sample/{number}.interaction"));
        let input = input.trim_end();
        files::create(&path, format!("The interactor writes:\n{input}\n\nThe solver writes:\n{output}"))?;
        Ok(path)
    }
}

fn draft(path: &Path, text: &CaseText) -> Result<NamedTempFile> {
    let mut draft = files::draft_in(path.parent().unwrap_or(path))?;
    io::copy(&mut text.file()?, draft.as_file_mut()).writing(path)?;
    Ok(draft)
}

fn settle(draft: NamedTempFile, path: &Path) -> Result<()> {
    draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error).writing(path)
}

pub fn check_name(name: &str) -> Result<()> {
    if name.split('/').any(|part| part.is_empty() || cases::is_hidden(part.as_ref())) {
        bail!(
            "`{name}` cannot name a case: write it like `big` or `edge/1`, with no part that starts with a dot"
        );
    }
    match format!("{name}.in").split('/').find_map(file_system::fault_of_name) {
        Some(fault) => bail!("`{name}` cannot name a case: {fault}"),
        None => Ok(()),
    }
}

/// Returns `prefix` with 1, 2, 3 and so on.
pub fn numbered(prefix: &str) -> impl Iterator<Item = String> {
    (1u64..).map(move |number| format!("{prefix}{number}"))
}
