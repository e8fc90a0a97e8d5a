//! Turns a package's programs, each a file or a folder, into recipes for the pipeline.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use judge_base::file_system::make_executable;
use judge_base::files::{self, About};
use judge_base::limits::{MIB, Size};
use judge_toolchain::{Builder, Source, WorkFiles, digest};

use super::entry_point::ProgramSources;
use super::languages::Chooser;
use super::metadata::Metadata;
use super::promises::Terms;
use crate::pipeline::{Pipeline, Recipe, Request, Role};
use crate::workspace::cases;

const LARGEST_PROGRAM: u64 = 64 * MIB;

/// The error says why the program is not supported here.
pub type MaybeProgram = Result<PackageProgram, String>;

pub struct PackageProgram {
    recipe: Recipe,
    files: WorkFiles,
    /// The tool that builds or runs the program.
    pub tool: String,
}

impl PackageProgram {
    fn bare(recipe: Recipe) -> Self {
        Self { recipe, files: WorkFiles::default(), tool: String::new() }
    }

    pub fn add_to(self, request: &mut Request, role: Role) {
        request.files.insert(role.clone(), self.files);
        request.programs.push((role, self.recipe));
    }
}

pub struct ProgramReader<'a> {
    pub package: &'a Path,
    pub metadata: &'a Metadata,
    pub builder: &'a Builder<'a>,
    pub pipeline: Pipeline<'a>,
    pub languages: Chooser<'a>,
}

/// The contents of a program's files, by their paths inside it.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

impl ProgramReader<'_> {
    pub fn validator(&self, path: &Path) -> Result<MaybeProgram> {
        let files = read(path)?;
        if is_checktestdata(path) {
            return self.checktestdata(path, &files);
        } else if !["build", "run"].iter().any(|script| files.contains_key(Path::new(script))) {
            return self.recipe(path, files, None);
        }
        let copy = self.pipeline.engine.scratch()?.join(digest(path));
        write(&self.expanded(&files), &copy)?;
        // A zip or a Windows checkout loses the mode bits.
        for script in
            files.iter().filter(|(name, text)| text.starts_with(b"#!") || name.extension().is_none())
        {
            make_executable(&copy.join(script.0)).writing(&copy)?;
        }
        Ok(Ok(PackageProgram::bare(Recipe::Scripts(copy))))
    }

    /// Makes a validator of a `.ctd` script. It is run by `checktestdata`, or by its port to Python, `pyctd`.
    fn checktestdata(&self, path: &Path, files: &Files) -> Result<MaybeProgram> {
        let script = self.copy_of(&self.expanded(files))?.join(files::name(path));
        let command = |tool: &str| {
            judge_toolchain::command(vec![tool.into(), script.clone().into()], &self.builder.root, None).ok()
        };
        let found = command("checktestdata").or_else(|| command("pyctd"));
        let lacking = "it needs checktestdata, or the `pyctd` that `pip install checktestdata` gives";
        Ok(found.map(|command| PackageProgram::bare(Recipe::Ready(Ok(command.into())))).ok_or(lacking.into()))
    }

    fn copy_of(&self, files: &Files) -> Result<PathBuf> {
        let copy = self.builder.cache.join("packages").join(digest(files));
        write(files, &copy).map(|()| copy)
    }

    pub fn submission(&self, path: &Path, terms: &Terms) -> Result<MaybeProgram> {
        self.recipe(path, read(path)?, Some(terms))
    }

    fn recipe(&self, path: &Path, own: Files, terms: Option<&Terms>) -> Result<MaybeProgram> {
        let code = terms.and_then(|terms| terms.language.as_deref());
        let choice = match self.languages.choose(&own, code, terms.is_some()) {
            Ok(choice) => choice,
            Err(reason) => return Ok(Err(reason)),
        };
        let language = choice.name;
        let row = choice.row;
        let mut all = own.clone();
        if terms.is_some() {
            let code = row.package_name.as_deref().unwrap_or(language);
            let folders = [code, "default"].map(|name| self.package.join("include").join(name));
            all.extend(
                folders
                    .iter()
                    .find(|folder| folder.is_dir())
                    .map(|folder| read(folder))
                    .transpose()?
                    .unwrap_or_default(),
            );
        }
        let all = self.expanded(&all);
        // An interpreter would import a neighbour called `queue.py` in place of its own module.
        let is_interpreted = row.run.as_ref().is_some_and(|run| run.mention("{source}"));
        let folder = if all != own || is_interpreted {
            self.copy_of(&all)?
        } else {
            if path.is_dir() { path } else { path.parent().unwrap_or(path) }.to_owned()
        };

        // Where `language` overrides the extension, a lone file is the source whatever it is called.
        let is_source = |name: &&PathBuf| {
            let is_of_row = || row.extensions().any(|extension| extension == files::extension(name));
            let is_of_language = self.builder.languages.of(name).is_some_and(|(other, _)| other == language);
            is_of_language || is_of_row() || (own.len() == 1 && own.contains_key(*name))
        };
        let sources: Vec<&PathBuf> = all.keys().filter(is_source).collect();
        let (own_sources, included) = sources.iter().partition(|name| own.contains_key(**name));
        let candidates = ProgramSources { own: own_sources, included, texts: &all, is_interpreted };
        let Some(entry) = candidates.entry_point(terms.and_then(|terms| terms.entrypoint.as_deref())) else {
            return Ok(Err("its entry point is unclear".into()));
        };
        let companions = sources.iter().filter(|&&name| name != entry && row.finds_modules != Some(true));
        let memory = if terms.is_some() { self.metadata.memory } else { self.metadata.validation.memory };
        let source = Source {
            companions: companions.map(|name| folder.join(name)).collect(),
            language: Some(language.into()),
            standard: choice.standard.clone(),
            ..Source::new(folder.join(entry), memory)
        };
        // Copying takes time on every case, so files that only a compiler reads are left out.
        let is_data =
            |name: &PathBuf| is_interpreted || !(is_source(&name) || files::extension(name).starts_with('h'));
        let copy = (all.len() > 1 && all.keys().any(is_data)).then(|| self.copy_of(&all)).transpose()?;
        let files = WorkFiles { copies: Vec::from_iter(copy), ..WorkFiles::default() };
        Ok(Ok(PackageProgram { recipe: Recipe::Source(source), files, tool: choice.describe() }))
    }

    fn expanded(&self, files: &Files) -> Files {
        let expand = |bytes: &Vec<u8>| {
            String::from_utf8(bytes.clone())
                .map_or_else(|binary| binary.into_bytes(), |text| self.metadata.expand(text).into())
        };
        files.iter().map(|(name, bytes)| (name.clone(), expand(bytes))).collect()
    }
}

pub fn is_checktestdata(path: &Path) -> bool {
    files::extension(path) == "ctd"
}

/// Lists the programs in `folder`, without the notes and headers that lie among them.
pub fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::entries(folder)?;
    paths.retain(|path| {
        !["h", "hpp", "md", "txt", "yaml"].contains(&files::extension(path).as_str())
            && files::name(path) != "__pycache__"
    });
    Ok(paths)
}

fn read(program: &Path) -> Result<Files> {
    let base = if program.is_dir() { program } else { program.parent().unwrap_or(program) };
    let mut files = Files::new();
    let mut total = 0;
    for path in cases::walk(program, &|_| {}) {
        let path = path?;
        total += path.metadata().reading(&path)?.len();
        ensure!(total <= LARGEST_PROGRAM, "{} is over {}", files::shown(program), Size(LARGEST_PROGRAM));
        files.insert(path.strip_prefix(base)?.to_owned(), fs::read(&path).reading(&path)?);
    }
    Ok(files)
}

/// Writes the files that `folder` lacks. Its name stands for its contents, so those that it has are right.
fn write(files: &Files, folder: &Path) -> Result<()> {
    for (name, bytes) in files.iter().filter(|(name, _)| !folder.join(name).exists()) {
        files::replace(&folder.join(name), bytes)?;
    }
    Ok(())
}
