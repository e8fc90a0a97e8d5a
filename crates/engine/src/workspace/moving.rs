//! Moves problems with their cases, their history and their links.
//!
//! A move is many steps. They are written to a journal first, and each can be repeated, so that the next
//! `judge move` finishes one that was killed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use judge_base::file_system;
use judge_base::files::{self, About};
use serde::{Deserialize, Serialize};

use super::links::{self, Relink};
use super::{History, Workspace};

const JOURNAL: &str = ".judge-move.json";

#[derive(Serialize, Deserialize)]
pub struct Move {
    /// `command` holds the arguments of `judge move`. There is no problem where it was that of the current folder.
    pub command: (Option<String>, String),
    /// `folders` holds the old and the new name of each folder.
    pub folders: Vec<(String, String)>,
    /// `problems` holds the old and the new name of each problem in those.
    problems: Vec<(String, String)>,
    steps: Vec<Step>,
}

/// Paths start from the workspace's root, so that a copy of a workspace never changes the original.
#[derive(Clone, Serialize, Deserialize)]
enum Step {
    Relink(Relink),
    Rename { from: PathBuf, to: PathBuf },
}

impl Workspace {
    /// Returns the move that a kill has left half done.
    pub fn unfinished_move(&self) -> Result<Option<Move>> {
        let path = self.root.join(JOURNAL);
        let read = || serde_json::from_str(&files::read_text(&path)?).reading(&path);
        path.exists()
            .then(read)
            .transpose()
            .context("an earlier move was cut short; check it, and delete its journal")
    }

    pub fn plan_move(&self, problem: Option<&str>, to: &str) -> Result<Move> {
        let folders = self.new_names(&self.target_or_current(problem)?, to)?;
        let bases = [self.cases_folder(), self.problems_folder()];
        let mut problems = Vec::new();
        let mut renames = Vec::new();
        for (old, new) in &folders {
            problems.extend(
                self.resolve(old)?.into_iter().map(|name| (name.clone(), name.replacen(old, new, 1))),
            );
            renames.extend(bases.iter().map(|base| (base.join(old), base.join(new))));
        }
        renames.retain(|(from, _)| from.symlink_metadata().is_ok());

        let inner = |path: &Path| path.strip_prefix(&self.root).unwrap_or(path).to_owned();
        let roots = [self.root.clone(), self.cases_folder(), self.problems_folder()];
        let relinks = links::affected(&roots, &renames)
            .into_iter()
            .map(|link| Step::Relink(Relink { path: inner(&link.path), ..link }));
        let renames = renames.iter().map(|(from, to)| Step::Rename { from: inner(from), to: inner(to) });
        let steps = relinks.chain(renames).collect();
        Ok(Move { command: (problem.map(Into::into), to.into()), folders, problems, steps })
    }

    /// A step that fails takes back those before it.
    pub fn carry_out(&self, plan: &Move) -> Result<()> {
        let _lock = self.lock_problems()?;
        let journal = self.root.join(JOURNAL);
        files::replace(&journal, serde_json::to_vec(plan).writing(&journal)?)?;
        for (done, step) in plan.steps.iter().enumerate() {
            if let Err(error) = step.take(&self.root) {
                plan.steps[..done].iter().rev().try_for_each(|step| step.reversed().take(&self.root))?;
                fs::remove_file(&journal).writing(&journal)?;
                return Err(error);
            }
        }
        for (old, new) in &plan.problems {
            History::rename(self, old, new);
        }
        let moved: Vec<_> = plan.problems.iter().flat_map(|(_, new)| self.problem(new)).collect();
        let synced = self.sync_manifest(&moved, &|_| {});
        fs::remove_file(&journal).writing(&journal)?;
        synced.map(drop)
    }
}

impl Step {
    /// Does nothing where the step has been taken already.
    fn take(&self, root: &Path) -> Result<()> {
        match self {
            Self::Relink(Relink { path, old_target, new_target, is_folder }) => {
                let path = root.join(path);
                if fs::read_link(&path).is_ok_and(|target| target == *old_target) {
                    relink(&path, new_target, *is_folder).writing(&path)?;
                }
            }
            Self::Rename { from, to } => {
                let old = root.join(from);
                let new = root.join(to);
                if old.symlink_metadata().is_ok() && files::entries(&new)?.is_empty() {
                    fs::create_dir_all(new.with_file_name(""))
                        .and_then(|()| files::rename(&old, &new))
                        .writing(&new)?;
                }
                // The folders that this leaves empty go, but not problems/ or cases/.
                let groups = from.ancestors().skip(1).take_while(|above| above.components().count() > 1);
                groups.for_each(|group| _ = fs::remove_dir(root.join(group)));
            }
        }
        Ok(())
    }

    fn reversed(&self) -> Self {
        let mut step = self.clone();
        match &mut step {
            Self::Relink(link) => std::mem::swap(&mut link.old_target, &mut link.new_target),
            Self::Rename { from, to } => std::mem::swap(from, to),
        }
        step
    }
}

/// Replaces the link at `path` in one step.
fn relink(path: &Path, target: &Path, is_folder: bool) -> std::io::Result<()> {
    let draft = path.with_file_name(format!("{}link", files::DRAFT_PREFIX));
    let _ = fs::remove_file(&draft);
    if is_folder {
        file_system::link_folder(target, &draft)
    } else {
        file_system::link_file(target, &draft)
    }?;
    files::rename(&draft, path).inspect_err(|_| _ = fs::remove_file(&draft))
}
