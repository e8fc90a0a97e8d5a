//! The Python bundler puts the text of the solver's own modules above it, with an importer that finds them there.
//!
//! Only the interpreter knows where an import leads, so `scan.py` asks it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use judge_base::files;
use judge_toolchain::{Language, Profile, Tools};
use serde::Deserialize;

use super::source::{Refusal, SourceFile, SourceReader, identity};
use super::{Bundle, Site, tool};

const IMPORTER: &str = include_str!("importer.py");
const INSTALL: &str = "_install_modules";

/// A position is a line, counted from 1, and a byte in it.
type Position = (usize, usize);

/// `scan.py` prints this as JSON.
#[derive(Deserialize)]
pub struct ImportScan {
    modules: Vec<Module>,
    imports: Vec<ExternalImport>,
    refusals: Vec<Refusal>,
    warnings: Vec<Refusal>,
    /// The modules can be put into the solver at this position.
    header_end: Position,
}

#[derive(Deserialize)]
struct Module {
    /// The file of the module `util.add` is `util/add.py`.
    file: String,
    /// A namespace package has no path.
    path: Option<PathBuf>,
    docstrings: Vec<(Position, Position)>,
}

/// An external import names a package that is not the user's.
#[derive(Deserialize)]
struct ExternalImport {
    file: PathBuf,
    line: usize,
    name: String,
    kind: PackageKind,
    path: PathBuf,
    /// The import is under no `if` or `try`, and in no function of a library.
    is_certain: bool,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum PackageKind {
    Standard,
    Installed,
}

impl ImportScan {
    /// Scans the solver, and leaves out the modules in `supplied`.
    pub fn of(solver: &Path, python: &Language, tools: &Tools, supplied: &[PathBuf]) -> Result<Self> {
        let mut args = python.flags(Profile::Normal).to_os();
        args.extend(["-B", "-c", include_str!("scan.py")].map(OsString::from));
        args.push(solver.into());
        let context =
            || format!("cannot list the imports of {}; that takes Python 3.8", files::shown(solver));
        let output = tool::output(python, None, &args, tools).with_context(context)?;
        let mut scan: Self =
            serde_json::from_str(output.lines().last().unwrap_or_default()).with_context(context)?;
        let is_supplied = |path: &PathBuf| supplied.iter().any(|other| identity(other) == identity(path));
        scan.modules.retain(|module| !module.path.as_ref().is_some_and(is_supplied));
        Ok(scan)
    }

    /// `language` is the name of the solver's row.
    pub fn bundle(
        &self,
        solver: SourceFile,
        language: &str,
        site: Option<&Site>,
        reader: &mut SourceReader,
    ) -> Result<Bundle, Refusal> {
        if let Some(refusal) = self.refusals.first() {
            return Err(refusal.clone());
        }
        let mut warnings = Vec::from_iter(self.warnings.iter().map(Refusal::to_string));
        let mut named = BTreeSet::new();
        for import in &self.imports {
            let Some(reason) = import.objection(language, site) else { continue };
            let refusal = Refusal { file: import.file.clone(), line: Some(import.line), reason };
            if import.is_certain && site.is_some() {
                return Err(refusal);
            }
            warnings.extend(named.insert(&import.name).then(|| refusal.to_string()));
        }
        warnings.dedup();
        let mut texts = Vec::new();
        for module in &self.modules {
            let source = module.path.as_ref().map(|path| reader.source(path)).transpose()?;
            source.iter().try_for_each(|source| check_encoding(source, &source.text))?;
            texts.push(source.map(|source| source.text).unwrap_or_default());
        }
        check_encoding(&solver, &texts.concat())?;
        let mut text = self.join(&solver.text, &texts);
        let is_too_long =
            site.and_then(|site| site.settings.source_limit).is_some_and(|limit| text.len() as u64 > limit.0);
        let reads_docstrings = text.split("__doc__").skip(1).any(|after| !after.starts_with(" = "));
        if is_too_long && !reads_docstrings {
            let shorter =
                self.modules.iter().zip(texts).map(|(module, text)| module.without_docstrings(text));
            text = self.join(&solver.text, &Vec::from_iter(shorter));
        }
        Ok(Bundle { warnings, ..Bundle::of_text(text) })
    }

    /// `texts` holds the text of each module.
    fn join(&self, solver: &str, texts: &[String]) -> String {
        if texts.is_empty() {
            return solver.to_owned();
        }
        let entry = |(module, text): (&Module, &String)| {
            format!("\n{}: {},\n", serde_json::Value::from(module.file.as_str()), literal(text))
        };
        let entries: String = self.modules.iter().zip(texts).map(entry).collect();
        let (header, rest) = solver.split_at_checked(offset(solver, self.header_end)).unwrap_or((solver, ""));
        let gap = if header.is_empty() { "" } else { "\n" };
        format!("{header}{gap}{IMPORTER}\n\n{INSTALL}({{\n{entries}\n}})\ndel {INSTALL}\n\n{rest}")
    }
}

impl Module {
    fn without_docstrings(&self, mut text: String) -> String {
        for &(start, end) in self.docstrings.iter().rev() {
            let range = offset(&text, start)..offset(&text, end);
            if text.get(range.clone()).is_some() {
                text.replace_range(range, "\"\"");
            }
        }
        text
    }
}

fn offset(text: &str, (line, column): Position) -> usize {
    text.split_inclusive('\n').take(line - 1).map(str::len).sum::<usize>() + column
}

impl ExternalImport {
    /// Says why the import may fail on `site`.
    fn objection(&self, language: &str, site: Option<&Site>) -> Option<String> {
        let name = &self.name;
        let settings = site.map(|site| &site.settings);
        let site_name = site.map_or("the site", |site| &site.name);
        if self.kind == PackageKind::Standard {
            let is_rejected = settings?.rejects.as_ref()?.contains(&format!("import {name}"));
            return is_rejected
                .then(|| format!("{site_name} has no module `{name}`; remove it, or catch the ImportError"));
        }
        if settings.and_then(|site| site.packages.get(language)).is_some_and(|offered| offered.contains(name))
        {
            return None;
        }
        let table = site.map_or("the site's table in judge.toml".to_owned(), Site::table);
        Some(format!(
            "`{name}` is installed on this machine, and {site_name} is not known to have it.\n\
             If it is pure Python, copy {} beside the solver or into a folder on PYTHONPATH to inline it.\n\
             If the site has it, list it in `packages.{language}` under {table}.",
            files::shown(&self.path),
        ))
    }
}

/// A bundle is UTF-8, so an encoding that `source` declares must not change the meaning of `text`.
fn check_encoding(source: &SourceFile, text: &str) -> Result<(), Refusal> {
    let declared = |line: &str| {
        let (_, rest) = line.trim_start().strip_prefix('#')?.split_once("coding")?;
        Some(rest.strip_prefix([':', '='])?.trim_start().to_lowercase().replace(['-', '_'], ""))
    };
    let is_other = |line| declared(line).is_some_and(|encoding| !encoding.starts_with("utf8"));
    match source.text.lines().take(2).position(is_other).filter(|_| !text.is_ascii()) {
        Some(index) => Err(Refusal {
            line: Some(index + 1),
            ..Refusal::of(&source.path, "a bundle is UTF-8; remove this line")
        }),
        None => Ok(()),
    }
}

/// Returns a Python string of a newline and then `text`. It is raw wherever the quotes in `text` allow.
fn literal(text: &str) -> String {
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    match ["'''", "\"\"\""].into_iter().find(|quotes| !text.contains(quotes)) {
        Some(quotes) => format!("r{quotes}\n{text}{end}{quotes}"),
        None => format!("'''\n{}{end}'''", text.replace('\\', r"\\").replace("'''", r"\'\'\'")),
    }
}
