//! Decides what a problem may be called, and the names that a move gives.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use judge_base::file_system::fault_of_name;
use judge_base::files;

use super::targets::DEEPEST;
use super::{NOT_PROBLEMS, Workspace, manifest};

const LONGEST_NAME: usize = 64;

impl Workspace {
    pub fn check_new_name(&self, name: &str) -> Result<()> {
        let parts = Vec::from_iter(name.split('/'));
        let lowered = name.to_ascii_lowercase();
        let is_plain = |part: &&str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        };
        let is_reserved = NOT_PROBLEMS.iter().any(|folder| parts[0].eq_ignore_ascii_case(folder))
            || manifest::RESERVED_BINS.contains(&lowered.as_str())
            || parts[1..].iter().any(|part| part.eq_ignore_ascii_case("solutions"));
        let reason = if !parts.iter().all(is_plain) {
            "it also names a Cargo binary, so it starts with an ASCII letter or digit and has only those, - and _"
        } else if parts.iter().any(|part| part.len() > LONGEST_NAME) {
            "it is longer than 64 characters"
        } else if parts.len() > DEEPEST {
            "it lies more than 5 folders deep"
        } else if name.contains("--") {
            "`--` joins a problem's name to that of a solution"
        } else if is_reserved {
            "Cargo or the judge uses that name"
        } else if let Some(fault) = parts.iter().find_map(|part| fault_of_name(part)) {
            fault
        } else if self.is_inside_problem(name) {
            "it would lie inside another problem"
        } else {
            return check_free(&self.problems_folder().join(name));
        };
        bail!("`{name}` cannot name a problem: {reason}")
    }

    /// Returns `name`, or where that is taken, `name` with a number.
    pub fn free_name(&self, name: &str) -> String {
        let mut names =
            std::iter::once(name.to_owned()).chain((2..10_000).map(|number| format!("{name}-{number}")));
        names.find(|name| self.check_new_name(name).is_ok()).unwrap_or(name.into())
    }

    /// Returns the old and the new name of each folder that `judge move FROM TO` moves. As with `mv`, they go into `to`
    /// where that is a folder of problems, or ends in a slash.
    pub(super) fn new_names(&self, from: &str, to: &str) -> Result<Vec<(String, String)>> {
        let problems = self.resolve(from)?;
        let folder = from.trim_end_matches('/');
        let is_group = problems.iter().all(|name| name.starts_with(&format!("{folder}/")));
        let sources = if is_group { vec![folder.to_owned()] } else { problems };
        let is_into = to.ends_with('/')
            || sources.len() > 1
            || self.problems_folder().join(to).is_dir() && !self.has_problem(to);
        let mut moves: Vec<(String, String)> = Vec::new();
        for old in sources {
            let last = old.rsplit('/').next().unwrap_or_default();
            let new = if is_into { format!("{}/{last}", to.trim_end_matches('/')) } else { to.to_owned() };
            let new = new.trim_start_matches("./").to_owned();
            self.check_new_name(&new)?;
            ensure!(!new.starts_with(&format!("{old}/")), "`{old}` cannot move into itself");
            ensure!(
                moves.iter().all(|(_, other)| !other.eq_ignore_ascii_case(&new)),
                "two problems would be called `{new}`"
            );
            let cases = self.cases_folder().join(&new);
            if !files::entries(&cases)?.is_empty() {
                check_free(&cases)?;
            }
            moves.push((old, new));
        }
        Ok(moves)
    }
}

/// Refuses a name that is taken in any letter case, for the sake of file systems that ignore case.
fn check_free(path: &Path) -> Result<()> {
    let neighbours = files::entries(&path.with_file_name(""))?;
    match neighbours.iter().find(|other| files::name(other).eq_ignore_ascii_case(&files::name(path))) {
        Some(taken) => bail!("{} exists already", files::shown(taken)),
        None => Ok(()),
    }
}
